//! Values that take Rust's operators.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use firabi_ir::view::View;
use firabi_ir::{
    FloatPredicate, IntPredicate, Op, OpKind, PointerKind, Type, TypeKind, Value, key, view,
};

use super::{Cursor, Dimension};
use crate::layout::Layouts;

/// A number, a condition, an address or a descriptor. Integer arithmetic is signed, and wraps round.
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
    ($($name:ident $method:ident $integer:ident $real:ident $complex:ident),*) => {$(
        impl<T: Operand> $name<T> for Term<'_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(match self.ty().kind() {
                    TypeKind::Float(_) => OpKind::$real,
                    TypeKind::Complex(_) => OpKind::$complex,
                    _ => OpKind::$integer,
                }, other)
            }
        }
    )*};
}

operators!(
    Add add AddI AddF ComplexAdd, Sub sub SubI SubF ComplexSub, Mul mul MulI MulF ComplexMul,
    Div div DivSI DivF ComplexDiv, BitAnd bitand AndI AndI AndI, BitOr bitor OrI OrI OrI
);

/// For reals.
impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(OpKind::NegF)
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.binary(OpKind::XorI, -1)
    }
}

fn held_address() -> Type {
    Type::pointer(PointerKind::Ptr, Type::I8)
}

impl<'c> Term<'c> {
    pub fn ty(self) -> Type {
        self.cursor.read(|body| body.ty(self.value))
    }

    pub fn constant(self) -> Option<i128> {
        self.cursor.read(|body| body.constant_int(self.value))
    }

    /// An operation whose result has the type of its operand.
    pub fn unary(self, kind: OpKind) -> Self {
        self.arithmetic(view::Unary { operand: self.value }.build_as(kind), self.ty())
    }

    /// An operation whose result has the type of its operands.
    pub fn binary(self, kind: OpKind, other: impl Operand) -> Self {
        self.arithmetic(
            view::Binary { left: self.value, right: other.beside(self) }.build_as(kind),
            self.ty(),
        )
    }

    fn arithmetic(self, mut op: Op, result: Type) -> Self {
        if self.ty().int_bits().is_none() {
            self.cursor.add_fast_math(&mut op);
        }
        self.cursor.make(op, result)
    }

    /// The same bits as another type.
    pub fn bits_as(self, ty: Type) -> Self {
        self.cursor.op(OpKind::Bitcast, &[self], ty)
    }

    /// The real and the imaginary part.
    pub fn parts(self) -> [Self; 2] {
        [0, 1].map(|at| self.cursor.value(|b| b.extract(self.value, at)))
    }

    pub fn compare(self, predicate: IntPredicate, other: impl Operand) -> Self {
        let other = other.beside(self);
        self.cursor.value(|b| b.compare(predicate, self.value, other))
    }

    pub fn compare_floats(self, predicate: FloatPredicate, other: Self) -> Self {
        let comparison =
            view::Binary { left: self.value, right: other.value }.build_as(OpKind::CmpF);
        self.arithmetic(comparison.having(key::PREDICATE, predicate as u64), Type::I1)
    }

    /// The same real, but not to be had any earlier or later. LLVM takes arithmetic to have no effects,
    /// so it computes it ahead of a test, in spare lanes of a vector, or on the far side of a call that
    /// reads the flags. Between pinned operands and pinned results it can do none of that.
    pub fn pinned(self) -> Self {
        let pin = view::Unary { operand: self.value }.build_as(OpKind::NoReassoc);
        self.cursor.make(pin.marked(key::PINNED), self.ty())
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

    /// For an address or a descriptor.
    pub fn is_present(self) -> Self {
        self.cursor.op(OpKind::IsPresent, &[self], Type::I1)
    }

    pub fn is_null(self) -> Self {
        !self.bytes().is_present()
    }

    /// Asks a descriptor a question, such as `fir.box_addr`.
    pub fn query(self, kind: OpKind, ty: Type) -> Self {
        self.cursor.make(view::Query { descriptor: self.value }.build_as(kind), ty)
    }

    /// One dimension of a descriptor.
    pub fn dimension(self, at: usize) -> Dimension<'c> {
        let query =
            view::BoxDims { descriptor: self.value, dimension: self.cursor.index(at as i64).value };
        let fields = self.cursor.push(query.build(), &[Type::INDEX; 3]);
        Dimension { lower: fields[0], extent: fields[1], stride: fields[2] }
    }

    /// A descriptor, or the one at an address, as the runtime takes it.
    pub fn untyped(self) -> Self {
        (if self.ty().is_box() { self } else { self.get() }).to(Type::NONE.boxed())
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
        let load = view::Load { address: self.to(ty.reference()).value }.build();
        self.cursor.make(load.having(key::ALIGN, 1), ty)
    }

    pub fn store(self, value: Self) {
        let ty = value.ty();
        let address = if self.ty().pointee() == Some(ty) { self } else { self.to(ty.reference()) };
        self.cursor.build(|b| b.store(value.value, address.value));
    }

    /// FIR has no slots for references.
    pub fn store_address(self, address: Self) {
        self.store(address.to(held_address()));
    }

    pub fn load_address(self, ty: Type) -> Self {
        self.load(held_address()).to(ty)
    }

    /// Stores over a descriptor of the same type. One that C made has no room for an addendum.
    pub fn update_descriptor(self, descriptor: Self) {
        let mut store = view::Store { value: descriptor.value, address: self.value }.build();
        if Layouts::has_addendum(descriptor.ty()) {
            store.attrs.mark(key::KEEPS_TYPE);
        }
        self.cursor.push(store, &[]);
    }

    /// This address, for accesses that LLVM must make just as they are written.
    pub fn volatile(self, pointee: Type) -> Self {
        let ty = Type::new(TypeKind::Pointer { kind: PointerKind::Ref, pointee, volatile: true });
        self.cursor.op(OpKind::VolatileCast, &[self.to(pointee.reference())], ty)
    }

    /// The same address, of which LLVM knows nothing.
    pub fn opaque(self) -> Self {
        let held = held_address();
        let slot = self.cursor.slot(held).volatile(held);
        slot.store(self.to(held));
        slot.get().to(self.ty())
    }
}
