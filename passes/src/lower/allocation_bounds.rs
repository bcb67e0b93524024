//! Bounds and lengths in an `allocate` that are so large that flang's arithmetic on them wraps round.
//!
//! Each is replaced by the largest that does not, for which there is no memory either.

use firabi_ir::{Op, OpKind, Type, Value, view};

use crate::build::{Code, Term};
use crate::flang::runtime::{Entry, Parameter};

/// Saturates the extents of a `fir.allocmem`, which comes next.
pub fn saturate_extents(c: &Code, allocation: &mut Op) {
    for extent in &mut allocation.operands {
        if let Some(wraps) = extent_wraps(c, *extent) {
            *extent = (!wraps).select(c.term(*extent), i64::MAX).value;
        }
    }
}

/// The runtime multiplies the length by a kind of at most 4.
pub fn saturate_length(c: &Code, call: &mut Op, entry: Entry) {
    if let Some(length) = long(c, entry.argument(call, Parameter::Length)) {
        entry.set_argument(call, Parameter::Length, length.min(1 << 60).value);
    }
}

pub fn saturate_bounds(c: &Code, call: &mut Op, entry: Entry) {
    let bounds = [Parameter::Lower, Parameter::Upper].map(|it| long(c, entry.argument(call, it)));
    if let [Some(lower), Some(upper)] = bounds {
        let fitting = (upper - lower + 1).is_above(0).select(upper, lower + (i64::MAX - 1));
        entry.set_argument(
            call,
            Parameter::Upper,
            upper.is_below(lower).select(lower - 1, fitting).value,
        );
    }
}

fn long<'c>(c: &'c Code, value: Value) -> Option<Term<'c>> {
    Some(c.term(value)).filter(|it| it.ty().int_bits() == Some(64))
}

/// flang writes an extent as `max(upper - lower + 1, 0)`, and folds a constant lower bound into the one.
fn extent_wraps<'c>(c: &'c Code, extent: Value) -> Option<Term<'c>> {
    let sides = |value, kind| {
        let view::Binary { left, right } =
            c.read(|body| body.defined_as(value, kind).map(Op::view))?;
        Some((c.term(left), c.term(right)))
    };
    let sum = c.term(c.read(|body| body.made_by::<view::Select>(extent))?.yes);
    let (first, added) = sides(sum.value, OpKind::AddI)?;
    added.constant().filter(|&it| it > 0 && sum.ty() == Type::INDEX)?;
    let is_ascending = match sides(first.value, OpKind::SubI) {
        Some((upper, lower)) => !upper.is_below(lower),
        None => first.is_above(0),
    };
    Some(is_ascending & !sum.is_above(0))
}
