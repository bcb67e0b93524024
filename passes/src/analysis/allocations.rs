//! How many bytes a `fir.alloca` or `fir.allocmem` asks for.

use firabi_ir::{Body, Builder, IntPredicate, Op, OpKind, Type, TypeKind, Value, key, view};

use crate::layout::{LayoutError, Layouts};

/// What `op` allocates, if it is a stack slot of fixed size.
pub fn fixed_slot_type(op: &Op) -> Option<Type> {
    (op.kind == OpKind::Alloca && op.operands.is_empty()).then(|| allocated_type(op))
}

/// Whether `op` takes more stack each time that it runs.
pub fn grows_stack(op: &Op) -> bool {
    op.kind == OpKind::Alloca && !op.operands.is_empty()
        || op.try_view().is_some_and(|view::PackArray { on_stack, .. }| on_stack)
}

/// For a `fir.alloca` or `fir.allocmem`.
pub fn allocated_type(op: &Op) -> Type {
    op.view::<view::Allocation>().ty
}

/// The size is `unit` times each of the `factors`.
pub struct Request {
    pub unit: u64,
    pub factors: Vec<Value>,
    pub align: u64,
}

impl Request {
    pub fn of(body: &Body, allocation: &Op, layouts: &Layouts) -> Result<Self, LayoutError> {
        let view::Allocation { lengths, extents, ty } = allocation.view();
        let (element, lengths) = match *ty.element().kind() {
            TypeKind::Char { kind, len: None } => (Type::int(8 * u32::from(kind)), lengths),
            _ => (ty.element(), &[][..]),
        };
        let layout = layouts.of(element)?;
        let stated = allocation.attrs.read(key::ALIGN).unwrap_or(1);
        let unit =
            ty.extents().iter().flatten().fold(layout.size, |all, &it| all.saturating_mul(it));
        let factors = lengths.iter().chain(extents).copied();
        Ok(Self::product(body, unit, factors, layout.align.max(stated)))
    }

    /// Constant factors go into the unit.
    pub fn product(
        body: &Body,
        unit: u64,
        factors: impl IntoIterator<Item = Value>,
        align: u64,
    ) -> Self {
        let mut request = Self { unit, factors: Vec::new(), align };
        for factor in factors {
            match body.constant_int(factor).map(|it| it.clamp(0, i64::MAX.into()) as u64) {
                Some(constant) => request.unit = request.unit.saturating_mul(constant),
                None => request.factors.push(factor),
            }
        }
        request
    }

    pub fn fixed_size(&self) -> Option<u64> {
        (self.factors.is_empty() || self.unit == 0).then_some(self.unit)
    }

    /// The size as an `i64`, where a negative factor counts as zero. It never wraps round: a size of
    /// 2^62 or more, which no allocation gets, comes out as some size of at least that.
    pub fn size(&self, b: &mut Builder) -> Value {
        let unit = self.unit.min(i64::MAX as u64);
        if self.fixed_size().is_some() {
            return b.int(unit.into(), Type::I64);
        }
        let zero = b.int(0, Type::I64);
        let mut count = None;
        for &factor in &self.factors {
            let factor = b.convert(factor, Type::I64);
            let factor = b.binary(OpKind::MaxSI, factor, zero);
            count = Some(count.map_or(factor, |count| saturating_product(b, count, factor)));
        }
        let count = count.unwrap_or(zero);
        if unit == 1 {
            return count;
        }
        let [most, unit] = [i64::MAX as u64 / unit, unit].map(|it| b.int(it.into(), Type::I64));
        let count = b.binary(OpKind::MinSI, count, most);
        b.binary(OpKind::MulI, count, unit)
    }
}

/// With 65 leading zeros between them, two numbers have a product below 2^63. With fewer, it is at
/// least 2^62.
fn saturating_product(b: &mut Builder, left: Value, right: Value) -> Value {
    let zeros = [left, right].map(|it| b.op(OpKind::CountLeadingZeros, &[it], Type::I64));
    let (zeros, limit) = (b.binary(OpKind::AddI, zeros[0], zeros[1]), b.int(64, Type::I64));
    let is_exact = b.compare(IntPredicate::Ugt, zeros, limit);
    let (product, most) = (b.binary(OpKind::MulI, left, right), b.int(i64::MAX.into(), Type::I64));
    b.select(is_exact, product, most)
}
