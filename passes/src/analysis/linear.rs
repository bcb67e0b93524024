//! Subscripts as sums of multiples of other values.

use std::collections::BTreeMap;

use firabi_ir::{Body, OpKind, Type, Value, view};

/// Deeper expressions are taken as they are, so that the work stays bounded.
const DEEPEST: u32 = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    /// By the value's number. No factor is zero.
    terms: BTreeMap<usize, (Value, i128)>,
    pub constant: i128,
}

impl Linear {
    /// `canonical` gives one value for all that are known to be equal.
    pub fn of(body: &Body, value: Value, canonical: &dyn Fn(Value) -> Value) -> Self {
        Self::within(body, value, canonical, DEEPEST)
    }

    fn within(body: &Body, value: Value, canonical: &dyn Fn(Value) -> Value, depth: u32) -> Self {
        let part = |it| Self::within(body, it, canonical, depth - 1);
        let bits = |ty: Type| ty.int_bits().filter(|_| !ty.is_unsigned() && ty != Type::I1);
        if let Some(constant) = body.constant_int(value).filter(|it| it.unsigned_abs() < 1 << 64) {
            return Self { constant, ..Self::default() };
        }
        match body.defining_op(value).filter(|_| depth > 0) {
            // Under `-fwrapv`, a narrower sum could wrap round and still be a valid subscript.
            Some(op)
                if matches!(op.kind, OpKind::AddI | OpKind::SubI)
                    && bits(body.ty(value)) >= Some(32) =>
            {
                let view::Binary { left, right } = op.view();
                return part(left).plus(&part(right), if op.kind == OpKind::AddI { 1 } else { -1 });
            }
            Some(op) if op.kind == OpKind::Convert => {
                let source = op.view::<view::Convert>().source;
                if bits(body.ty(source))
                    .zip(bits(body.ty(value)))
                    .is_some_and(|(from, to)| from <= to)
                {
                    return part(source);
                }
            }
            _ => {}
        }
        let atom = canonical(value);
        Self { terms: [(atom.index(), (atom, 1))].into(), constant: 0 }
    }

    /// `self + factor * other`.
    pub fn plus(mut self, other: &Self, factor: i128) -> Self {
        self.constant += factor * other.constant;
        for (&at, &(value, times)) in &other.terms {
            self.terms.entry(at).or_insert((value, 0)).1 += factor * times;
        }
        self.terms.retain(|_, term| term.1 != 0);
        self
    }

    pub fn factor(&self, value: Value) -> i128 {
        self.terms.get(&value.index()).map_or(0, |term| term.1)
    }

    pub fn without(mut self, value: Value) -> Self {
        self.terms.remove(&value.index());
        self
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.terms.values().map(|term| term.0)
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }
}
