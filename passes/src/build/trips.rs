//! How often a DO loop runs.

use firabi_ir::{Body, Builder, IntPredicate, OpKind, Type, Value, view};

/// Whether a number of type `index` may be so large that a sum of three overflows. Only a user's
/// `integer(8)` can be: flang's own indices count elements in memory.
pub(super) fn may_be_vast(body: &Body, value: Value) -> bool {
    let is_wide = |ty: Type| ty == Type::INDEX || ty.int_bits().is_none_or(|bits| bits >= 64);
    match (body.constant_int(value), body.made_by(value)) {
        (Some(number), _) => number.unsigned_abs() >= 1 << 61,
        (_, Some(view::Convert { source })) => {
            is_wide(body.ty(source)) && may_be_vast(body, source)
        }
        _ => body.ty(value) != Type::INDEX,
    }
}

/// It is zero or less for a loop that does not run. A count that no loop could finish is cut short.
pub fn trip_count(b: &mut Builder, control @ [first, last, step]: [Value; 3]) -> Value {
    let (distance, is_unit) =
        (b.binary(OpKind::SubI, last, first), b.body.constant_int(step) == Some(1));
    let counts_from_one = is_unit && b.body.constant_int(first) == Some(1);
    if counts_from_one || !control.iter().any(|&it| may_be_vast(b.body, it)) {
        let count = b.binary(OpKind::AddI, distance, step);
        return if is_unit { count } else { b.binary(OpKind::DivSI, count, step) };
    }
    let [zero, one, most] = [0, 1, i64::MAX - 1].map(|it| b.int(it.into(), Type::INDEX));
    let (mut steps, mut runs) = (distance, b.compare(IntPredicate::Sle, first, last));
    if !is_unit {
        let [rises, runs_down] =
            [(step, zero), (first, last)].map(|it| b.compare(IntPredicate::Sge, it.0, it.1));
        let [distance, stride] = [distance, step].map(|up| {
            let down = b.binary(OpKind::SubI, zero, up);
            b.select(rises, up, down)
        });
        (steps, runs) =
            (b.binary(OpKind::DivUI, distance, stride), b.select(rises, runs, runs_down));
    }
    let steps = b.binary(OpKind::MinUI, steps, most);
    let count = b.binary(OpKind::AddI, steps, one);
    b.select(runs, count, zero)
}
