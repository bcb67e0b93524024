//! LLVM's function attributes, as FIR states them.

use firabi_ir::{Attr, Attrs};

/// Whether a function or call has one of LLVM's function attributes, however MLIR spells it:
/// `noinline` is also `no_inline`, `llvm.noinline` and `passthrough = ["noinline"]`.
pub fn has_property(attrs: &Attrs, property: &str) -> bool {
    let is_property = |name: &str| {
        let letters = |name| str::bytes(name).filter(|&byte| byte != b'_');
        letters(name.strip_prefix("llvm.").unwrap_or(name)).eq(letters(property))
    };
    let passed = ["passthrough", "llvm.passthrough"].into_iter().flat_map(|name| attrs.array(name));
    passed.filter_map(|attr| attr.as_str()).any(is_property)
        || attrs.iter().any(|(name, value)| is_property(name.as_str()) && is_set(value))
}

pub fn is_set(flag: Attr) -> bool {
    flag.as_int() != Some(0)
}

/// Whether a function or a call says that it must be inlined.
pub fn is_inlining_forced(attrs: &Attrs) -> bool {
    ["inline_attr", "fir.inline_attr"].iter().any(|name| attrs.has_flag(name, "always_inline"))
        || has_property(attrs, "alwaysinline")
}
