//! Floating-point code that keeps the fast-math flags of the operation that it replaces.

use firabi_abi::{Arch, Target};
use firabi_ir::{
    Attr, Builder, FloatKind, FloatPredicate, Op, OpKind, Result, Type, TypeKind, Value,
};

use super::c_types::c_float;
use super::callees::Callees;

/// The fast-math flags of one operation.
#[derive(Clone, Copy)]
pub struct Flags(Option<Attr>);

impl Flags {
    pub const NONE: Self = Self(None);

    pub fn of(op: &Op) -> Self {
        Self(op.attrs.get("fastmath"))
    }

    /// Whether a formula may stand in for a function, although it rounds differently.
    pub fn allow_approximation(self) -> bool {
        self.0.is_some_and(|flags| flags.flags().any(|flag| ["afn", "fast"].contains(&flag)))
    }

    fn on(self, mut op: Op) -> Op {
        op.attrs.extend(self.0.map(|flags| ("fastmath".into(), flags)));
        op
    }

    /// An operation whose result has the type of its first operand.
    pub fn op(self, b: &mut Builder, kind: OpKind, operands: &[Value]) -> Value {
        b.value(self.on(Op::new(kind, operands)), b.ty(operands[0]))
    }

    pub fn compare(
        self,
        b: &mut Builder,
        predicate: FloatPredicate,
        left: Value,
        right: Value,
    ) -> Value {
        let predicate = Attr::int(predicate as i128, Type::I64);
        b.value(
            self.on(Op::new(OpKind::CmpF, &[left, right])).with("predicate", predicate),
            Type::I1,
        )
    }

    /// Calls a library function. No library has 16-bit floats, so those travel as `f32`.
    pub fn call(
        self,
        b: &mut Builder,
        callees: &mut Callees,
        name: &str,
        arguments: &[Value],
        result: Type,
    ) -> Value {
        let arguments: Vec<_> =
            arguments.iter().map(|&value| b.convert(value, widened(b.ty(value)))).collect();
        let call = callees.call(b, name, &arguments, &[widened(result)]);
        b.body[call].attrs.extend(self.0.map(|flags| ("fastmath".into(), flags)));
        b.convert(b.body[call].result(), result)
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

/// The C library's name for the function `stem` on a real or complex type.
pub fn c_name(b: &Builder, stem: &str, ty: Type, target: &Target) -> Result<String> {
    let suffix = match library_kind(ty) {
        FloatKind::F32 => "f",
        FloatKind::F64 => "",
        kind if c_float(kind) == target.long_double() => "l",
        FloatKind::F128 => "f128",
        _ => return Err(b.location.error(format!("{target} has no `{stem}` for `{ty}`"))),
    };
    Ok(format!("{stem}{suffix}"))
}
