//! The `llvm.*` attributes of arguments and results against their types. LLVM would refuse the same,
//! but with no position.

use crate::{Function, Type, TypeKind};

const OF_ADDRESSES: [&str; 13] = [
    "llvm.align",
    "llvm.byref",
    "llvm.byval",
    "llvm.dereferenceable",
    "llvm.dereferenceable_or_null",
    "llvm.nest",
    "llvm.noalias",
    "llvm.nocapture",
    "llvm.nonnull",
    "llvm.readnone",
    "llvm.readonly",
    "llvm.sret",
    "llvm.writeonly",
];

pub(super) fn check(function: &Function) -> Result<(), String> {
    for (what, types, lists) in [
        ("argument", function.inputs(), function.argument_attrs()),
        ("result", function.results(), function.result_attrs()),
    ] {
        for (at, (&ty, attrs)) in types.iter().zip(lists).enumerate() {
            if let Some((name, _)) = attrs.iter().find(|(name, _)| !may_have(ty, name.as_str())) {
                return Err(format!("has `{name}` on {what} {at}, whose type is `{ty}`"));
            }
        }
    }
    Ok(())
}

/// How a record or a descriptor travels is not known yet, so those may have anything.
fn may_have(ty: Type, attribute: &str) -> bool {
    let is_integer = ty.int_bits().is_some() || matches!(ty.kind(), TypeKind::Logical { .. });
    let is_real = ty.float_kind().is_some() || ty.complex_part().is_some();
    match attribute {
        "llvm.signext" | "llvm.zeroext" => !is_real && !ty.is_address(),
        _ => !(is_integer || is_real) || !OF_ADDRESSES.contains(&attribute),
    }
}
