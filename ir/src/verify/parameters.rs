//! The `llvm.*` attributes of arguments and results. LLVM would refuse the same, but with no position.

use super::is_intrinsic;
use crate::{Attr, Attrs, Body, Function, Op, Type, TypeKind};

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Address,
    Integer,
    Any,
}

#[derive(Clone, Copy)]
enum Content {
    Flag,
    Type,
    Alignment(u32),
    Bytes,
}

/// What an attribute applies to, what it holds, and whether a result may have it.
fn rule(name: &str) -> Option<(Subject, Content, bool)> {
    use {Content::*, Subject::*};
    Some(match name {
        "sret" | "byval" | "byref" => (Address, Type, false),
        "align" => (Address, Alignment(1 << 14), true),
        "alignstack" => (Any, Alignment(256), false),
        "dereferenceable" | "dereferenceable_or_null" => (Address, Bytes, true),
        "noalias" | "nonnull" => (Address, Flag, true),
        "nest" | "nocapture" | "readnone" | "readonly" | "writeonly" => (Address, Flag, false),
        "signext" | "zeroext" => (Integer, Flag, true),
        "noext" | "inreg" | "noundef" => (Any, Flag, true),
        "nofree" | "returned" => (Any, Flag, false),
        _ => return None,
    })
}

/// One value has at most one of each set.
const EXCLUSIVE: [&[&str]; 5] = [
    &["llvm.byval", "llvm.byref", "llvm.nest", "llvm.sret"],
    &["llvm.byval", "llvm.byref", "llvm.nest", "llvm.inreg"],
    &["llvm.sret", "llvm.returned"],
    &["llvm.signext", "llvm.zeroext", "llvm.noext"],
    &["llvm.readnone", "llvm.readonly", "llvm.writeonly"],
];

impl Function {
    /// The error says what it "has". Until `is_final`, it is not known how records and descriptors
    /// travel, or where hidden arguments go. An intrinsic's signature is final from the start.
    #[doc(hidden)]
    pub fn check_parameters(&self, is_final: bool) -> Result<(), String> {
        check(
            [self.inputs(), self.results()],
            [self.argument_attrs(), self.result_attrs()],
            is_final || is_intrinsic(self.name),
        )
    }
}

impl Op {
    /// [`Function::check_parameters`] for a call, a dispatch or a launch.
    #[doc(hidden)]
    pub fn check_parameters(&self, body: &Body, is_final: bool) -> Result<(), String> {
        if !self.attrs.has("arg_attrs") && !self.attrs.has("res_attrs") {
            return Ok(());
        }
        let is_final = is_final || self.callee().is_some_and(is_intrinsic);
        let (inputs, results) = (body.types(self.call_arguments()), body.types(&self.results));
        check([&inputs, &results], [&self.argument_attrs(), &self.result_attrs()], is_final)
    }
}

fn check(
    [inputs, results]: [&[Type]; 2],
    [argument_attrs, result_attrs]: [&[Attrs]; 2],
    is_final: bool,
) -> Result<(), String> {
    for (what, types, lists) in
        [("argument", inputs, argument_attrs), ("result", results, result_attrs)]
    {
        for (at, (&ty, attrs)) in
            types.iter().zip(lists).enumerate().filter(|it| !it.1.1.is_empty())
        {
            for (name, value) in attrs.iter() {
                let Some((subject, content, suits_result)) =
                    name.as_str().strip_prefix("llvm.").and_then(rule)
                else {
                    continue;
                };
                let fault = if !suits(subject, ty, is_final) {
                    format!("whose type is `{ty}`")
                } else if what == "result" && !suits_result {
                    "but it is only for arguments".into()
                } else if let Some(wanted) = lack(content, value) {
                    format!("and it must be {wanted}")
                } else {
                    continue;
                };
                return Err(format!("has `{name}` on {what} {at}, {fault}"));
            }
            for set in EXCLUSIVE {
                let mut held = set.iter().filter(|name| attrs.has(name));
                if let Some((first, second)) = held.next().zip(held.next()) {
                    return Err(format!("has both `{first}` and `{second}` on {what} {at}"));
                }
            }
        }
    }
    for name in ["llvm.sret", "llvm.nest", "llvm.returned"] {
        let mut holders = (0..inputs.len()).zip(argument_attrs).filter(|it| it.1.has(name));
        let Some((at, _)) = holders.next() else { continue };
        let is_result = |ty: Type| matches!(*results, [result] if result == ty || result.is_address() && ty.is_address());
        let fault = match name {
            _ if holders.next().is_some() => "and on a later one",
            "llvm.sret" if at > 1 => "but it is only for the first or the second",
            "llvm.sret" if is_final && !results.is_empty() => "and a result as well",
            "llvm.returned" if is_final && !is_result(inputs[at]) => {
                "which is not of the result's type"
            }
            _ => continue,
        };
        return Err(format!("has `{name}` on argument {at}, {fault}"));
    }
    Ok(())
}

fn suits(subject: Subject, ty: Type, is_final: bool) -> bool {
    let found = match ty.kind() {
        TypeKind::Int { .. } | TypeKind::Index | TypeKind::Logical { .. } => Subject::Integer,
        TypeKind::Float(_) | TypeKind::Complex(_) => Subject::Any,
        _ if ty.is_address() => Subject::Address,
        _ if !is_final => return true,
        TypeKind::Char { len: Some(1), .. } => Subject::Integer,
        TypeKind::Box { .. } | TypeKind::MemRef { .. } => Subject::Address,
        _ => Subject::Any,
    };
    subject == Subject::Any || subject == found
}

/// What `value` should have been.
fn lack(content: Content, value: Attr) -> Option<String> {
    let number = value.as_int().and_then(|number| u32::try_from(number).ok());
    Some(match content {
        Content::Flag if value.as_int() == Some(0) => "left out, not false".into(),
        Content::Type if value.as_type().is_none() => "a type".into(),
        Content::Alignment(most)
            if !number.is_some_and(|it| it.is_power_of_two() && it <= most) =>
        {
            format!("a power of two up to {most}")
        }
        Content::Bytes if number.is_none() => "a number of bytes below 2^32".into(),
        _ => return None,
    })
}
