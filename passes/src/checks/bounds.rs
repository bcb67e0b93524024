//! The part of `-fcheck=bounds` that FIR is enough for. The plug-in marks subscripts and shapes.

use firabi_ir::{Body, Op, OpKind, Result, Type, Value, view};

use super::arithmetic::{divisor, require_nonzero};
use super::marks::check;
use super::subject::Subject;
use super::variables::{element_count, is_dummy, name_of, own_name, unless_absent};
use crate::analysis::origin::unconverted;
use crate::analysis::shapes::Shape;
use crate::flang::descriptors::Ownership;

pub fn run(subject: &mut Subject) -> Result<()> {
    // Nothing else is divided as an `index`.
    let strides = subject.plan(|body, _, op| {
        divisor(body, op).filter(|&it| body.ty(it) == Type::INDEX && is_signed(op))
    });
    subject.before(strides, |c, _, stride| {
        require_nonzero(c, stride, "the stride of a section is zero")
    })?;

    let remappings = subject.plan(|body, _, op| remapping(body, op));
    subject.before(remappings, |c, _, (target, shape, name)| {
        let target = c.term(target);
        let extents = (0..target.ty().rank().unwrap_or(0)).map(|at| target.dimension(at).extent);
        let size = extents.fold(c.index(1), |size, extent| size * extent);
        let message = format!("the pointer's bounds take {{0}} elements, but {name} has {{2}}");
        // An assumed size is negative.
        check(
            c,
            [
                element_count(c, Some(shape)),
                c.index(0),
                size.is_below(0).select(c.index(i64::MAX), size),
            ],
            &message,
        );
    })?;

    let strings = subject.plan(|body, _, op| string_dummy(body, op));
    subject.after(strings, |c, op, (given, declared, name)| {
        let message =
            format!("the argument for {name} has length {{2}}, but {name} has length {{0}}");
        unless_absent(c, op, || {
            check(c, [c.term(declared), c.index(i64::MIN), c.term(given)], &message)
        });
    })
}

fn is_signed(division: &Op) -> bool {
    matches!(division.kind, OpKind::DivSI | OpKind::RemSI)
}

/// The target and the new shape of `p(1:m, 1:n) => target`.
fn remapping(body: &Body, op: &Op) -> Option<(Value, Value, String)> {
    let view::Rebox { descriptor, shape: Some(shape), slice: None } = op.try_view()? else {
        return None;
    };
    let is_pointer = Ownership::of(body.ty(op.result())) == Ownership::Pointer;
    (is_pointer && !Shape::of(body, shape)?.extents.is_empty())
        .then(|| (descriptor, shape, name_of(body, descriptor).unwrap_or("its target".into())))
}

/// The length that comes with a scalar dummy, and that which it is declared with.
fn string_dummy(body: &Body, op: &Op) -> Option<(Value, Value, &'static str)> {
    let declare: view::Declare = op.try_view()?;
    let given = body.defined_as(unconverted(body, declare.address), OpKind::UnboxChar)?.results[1];
    let declared = *declare.lengths.first()?;
    (is_dummy(&declare) && declare.shape.is_none() && declared != given).then_some((
        given,
        declared,
        own_name(declare.name)?,
    ))
}
