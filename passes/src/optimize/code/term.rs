//! Values that take Rust's operators.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

use firabi_ir::{Attr, FloatPredicate, IntPredicate, OpKind, PointerKind, Type, TypeKind, Value};

use super::Cursor;
use crate::float::attributes::PINNED;
use crate::support::floats::Flags;
use crate::support::{ALIGN, KEEPS_TYPE};

/// An integer, a condition or an address. Arithmetic is signed, and wraps round.
#[derive(Clone, Copy)]
pub struct Term<'c> {
    pub(super) cursor: &'c Cursor,
    pub value: Value,
}

/// The other side of an operator: a term, or a number that takes the type of the first side.
pub trait Operand {
    fn beside(self, other: Term) -> Value;
}

impl Operand for Term<'_> {
    fn beside(self, _: Term) -> Value {
        self.value
    }
}

impl Operand for i64 {
    fn beside(self, other: Term) -> Value {
        let ty = other.ty();
        other.cursor.build(|b| b.int(self.into(), ty))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $kind:ident),*) => {$(
        impl<T: Operand> $name<T> for Term<'_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(OpKind::$kind, other)
            }
        }
    )*};
}

operators!(Add add AddI, Sub sub SubI, Mul mul MulI, Div div DivSI, BitAnd bitand AndI, BitOr bitor OrI);

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.binary(OpKind::XorI, -1)
    }
}

impl Term<'_> {
    pub fn ty(self) -> Type {
        self.cursor.read(|body| body.ty(self.value))
    }

    pub fn constant(self) -> Option<i128> {
        self.cursor.read(|body| body.constant_int(self.value))
    }

    pub fn binary(self, kind: OpKind, other: impl Operand) -> Self {
        let other = other.beside(self);
        self.cursor.value(|b| b.binary(kind, self.value, other))
    }

    pub fn compare(self, predicate: IntPredicate, other: impl Operand) -> Self {
        let other = other.beside(self);
        self.cursor.value(|b| b.compare(predicate, self.value, other))
    }

    pub fn compare_floats(self, predicate: FloatPredicate, other: Self) -> Self {
        self.cursor.value(|b| Flags::NONE.compare(b, predicate, self.value, other.value))
    }

    /// The same real, but not to be had any earlier or later. LLVM takes arithmetic to have no effects,
    /// so it computes it ahead of a test, in spare lanes of a vector, or on the far side of a call that
    /// reads the flags. Between pinned operands and pinned results it can do none of that.
    pub fn pinned(self) -> Self {
        let (op, ty) = (firabi_ir::Op::new(OpKind::NoReassoc, &[self.value]), self.ty());
        self.cursor.value(|b| b.value(op.with(PINNED, Attr::UNIT), ty))
    }

    pub fn equals(self, other: impl Operand) -> Self {
        self.compare(IntPredicate::Eq, other)
    }

    pub fn is_below(self, other: impl Operand) -> Self {
        self.compare(IntPredicate::Slt, other)
    }

    pub fn is_above(self, other: impl Operand) -> Self {
        self.compare(IntPredicate::Sgt, other)
    }

    pub fn min(self, other: impl Operand) -> Self {
        self.binary(OpKind::MinSI, other)
    }

    pub fn max(self, other: impl Operand) -> Self {
        self.binary(OpKind::MaxSI, other)
    }

    pub fn select(self, yes: Self, no: impl Operand) -> Self {
        let no = no.beside(yes);
        self.cursor.value(|b| b.select(self.value, yes.value, no))
    }

    pub fn to(self, ty: Type) -> Self {
        self.cursor.value(|b| b.convert(self.value, ty))
    }

    pub fn index(self) -> Self {
        self.to(Type::INDEX)
    }

    /// An address, whatever it points to.
    pub fn bytes(self) -> Self {
        self.to(Type::I8.reference())
    }

    pub fn is_null(self) -> Self {
        !self.cursor.op(OpKind::IsPresent, &[self.bytes()], Type::I1)
    }

    /// The address so many bytes further on, within the same object.
    pub fn at(self, offset: Self) -> Self {
        let bytes = self.to(Type::array(Type::I8, None).reference());
        self.cursor.op(OpKind::CoordinateOf, &[bytes, offset], Type::I8.reference())
    }

    /// What this address points to.
    pub fn get(self) -> Self {
        self.cursor.value(|b| b.load(self.value))
    }

    pub fn load(self, ty: Type) -> Self {
        self.to(ty.reference()).get()
    }

    pub fn load_unaligned(self, ty: Type) -> Self {
        let address = self.to(ty.reference());
        let load = firabi_ir::Op::new(OpKind::Load, &[address.value]);
        self.cursor.value(|b| b.value(load.with(ALIGN, Attr::int(1, Type::I64)), ty))
    }

    pub fn store(self, value: Self) {
        let ty = value.ty();
        let address = if self.ty().pointee() == Some(ty) { self } else { self.to(ty.reference()) };
        self.cursor.build(|b| b.store(value.value, address.value));
    }

    /// Stores over a descriptor of the same type. One that C made has no room for an addendum.
    pub fn update_descriptor(self, descriptor: Self) {
        let mut store = firabi_ir::Op::new(OpKind::Store, &[descriptor.value, self.value]);
        if crate::Layouts::has_addendum(descriptor.ty()) {
            store.attrs.set(KEEPS_TYPE, Attr::UNIT);
        }
        self.cursor.build(|b| b.push(store, &[]));
    }

    /// This address, for accesses that LLVM must make just as they are written.
    pub fn volatile(self, pointee: Type) -> Self {
        let ty = Type::new(TypeKind::Pointer { kind: PointerKind::Ref, pointee, volatile: true });
        self.cursor.op(OpKind::VolatileCast, &[self.to(pointee.reference())], ty)
    }

    /// The same address, of which LLVM knows nothing.
    pub fn opaque(self) -> Self {
        // FIR has no slots for references.
        let held = Type::pointer(PointerKind::Ptr, Type::I8);
        let slot = self.cursor.value(|b| b.alloca(held)).volatile(held);
        slot.store(self.to(held));
        slot.get().to(self.ty())
    }
}
