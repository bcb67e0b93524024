//! Calls of the C library's functions on reals.

use firabi_abi::{Arch, Target};
use firabi_ir::{FloatKind, Op, Result, Type, TypeKind};

use super::{Code, Term};
use crate::layout::c_types::c_float;

impl Code<'_, '_> {
    /// Calls a function with the [current](super::Cursor::keep_fast_math_of) fast-math flags. No
    /// library has 16-bit reals, so those travel as `f32`.
    pub fn call_on_reals(&self, name: &str, arguments: &[Term], result: Type) -> Term<'_> {
        let arguments: Vec<_> = arguments.iter().map(|it| it.to(widened(it.ty())).value).collect();
        self.value(|b| {
            let call = self.callees.borrow_mut().call(b, name, &arguments, &[widened(result)]);
            self.add_fast_math(&mut b.body[call]);
            b.convert(b.body[call].result(), result)
        })
    }

    /// Calls the C function `stem`, in its version for the type of the first operand, in place of `op`.
    pub fn call_c_function(&self, stem: &str, op: &Op) -> Result<Term<'_>> {
        let (arguments, target) = (self.terms(&op.operands), self.layouts.target());
        let ty = arguments[0].ty();
        let suffix = match library_kind(ty) {
            FloatKind::F32 => "f",
            FloatKind::F64 => "",
            kind if c_float(kind) == target.long_double() => "l",
            FloatKind::F128 => "f128",
            _ => return Err(op.location.error(format!("{target} has no `{stem}` for `{ty}`"))),
        };
        self.keep_fast_math_of(op);
        Ok(self.call_on_reals(&format!("{stem}{suffix}"), &arguments, self.result_type(op)))
    }
}

/// Whether arithmetic in `ty` may be written out in place of a library's. The library must round as
/// its source says, whereas on most targets its compiler has fused multiplications and additions, or
/// has kept extra digits. Pinning a value must also be free.
pub fn can_imitate_library(target: &Target, ty: Type) -> bool {
    let lacks_sse = |feature| ["-sse", "-sse2", "+soft-float"].contains(&feature);
    target.arch() == Arch::X86_64
        && !target.features().split(',').any(lacks_sse)
        && [Type::F32, Type::F64].contains(&ty)
}

fn widened(ty: Type) -> Type {
    match *ty.kind() {
        TypeKind::Float(FloatKind::F16 | FloatKind::BF16) => Type::F32,
        TypeKind::Complex(part) => Type::new(TypeKind::Complex(widened(part))),
        _ => ty,
    }
}

/// The precision that a library works in for a real or complex type.
pub fn library_kind(ty: Type) -> FloatKind {
    widened(ty.complex_part().unwrap_or(ty)).float_kind().unwrap_or(FloatKind::F64)
}
