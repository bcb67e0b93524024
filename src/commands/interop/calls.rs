//! The callee and the actual arguments of a call in FIR.

use firabi_ir::dialect::ProcedureFlags;
use firabi_ir::view::{self, View};
use firabi_ir::{Body, Function, Name, Op, OpKind, Result, Type, Value, key};
use firabi_passes::Layouts;
use firabi_passes::origin::origin_while;

use super::procedure::{self, Dummy, Procedure};

/// An actual argument, as written in the Fortran source.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Actual {
    ty: Type,
    is_c_pointer: bool,
    /// A scalar that is no part of an array.
    pub is_whole_variable: bool,
    /// The procedure that it names, by itself or in `c_funloc`.
    pub procedure: Option<Name>,
}

pub(crate) fn actuals(body: &Body, call: &Op) -> Vec<Actual> {
    call.call_arguments().iter().map(|&value| Actual::of(body, value)).collect()
}

impl Actual {
    /// Without an interface, flang converts each address to the type that the first call had.
    fn of(body: &Body, value: Value) -> Self {
        let source = origin_while(body, value, |op, source| {
            op.kind == OpKind::Convert && body.ty(source).is_address()
        });
        let is_data =
            |ty: Type| ty.pointee().is_some_and(|it| !it.is_box() && it.element() != Type::NONE);
        let (given, own) = (body.ty(value), body.ty(source));
        let is_retyped =
            is_data(given) && is_data(own) && given.entity().element() != own.entity().element();
        let maker = body.defining_op(source).map(|op| op.kind);
        // Conversions between addresses have been skipped, so any that remains is from an integer.
        let is_c_pointer = given.is_address() && maker == Some(OpKind::Convert);
        Self {
            ty: if is_retyped { own } else { given },
            is_c_pointer,
            is_whole_variable: own.rank() == Some(0)
                && matches!(maker, Some(OpKind::Declare | OpKind::Alloca)),
            procedure: match is_c_pointer {
                true => {
                    only_store(body, code_source(body, value)).and_then(|it| function_at(body, it))
                }
                false => function_at(body, value),
            },
        }
    }
}

/// The interface that a call implies for its callee.
pub(crate) fn as_called(
    name: Name,
    body: &Body,
    call: &Op,
    layouts: &Layouts,
) -> Result<Procedure> {
    let actuals = actuals(body, call);
    let inputs = actuals.iter().map(|actual| actual.ty).collect();
    let mut function = Function::declaration(name, inputs, body.types(&call.results));
    function.location = call.location;
    if call.attrs.or_empty(key::CALL_FLAGS).contains(ProcedureFlags::BIND_C) {
        function.attrs.write(key::BINDC_NAME, name.as_str());
    }
    let dummy = |actual: &Actual| Dummy { is_c_pointer: actual.is_c_pointer, ..Dummy::default() };
    let dummies: Vec<_> =
        actuals[procedure::leading_arguments(&function)?..].iter().map(dummy).collect();
    Procedure::new(&function, layouts, &dummies)
}

/// A call whose arguments do not fit the declaration goes through a converted address.
pub(crate) fn callee(body: &Body, op: &Op) -> Option<Name> {
    let named = || op.callee().or_else(|| function_at(body, op.call_target()?));
    (op.kind == OpKind::Call).then(named)?
}

/// The first call that a function makes to each of its dummy procedures, with the dummy's index.
/// Nothing else in FIR says what such a procedure takes.
pub(crate) fn of_dummies(function: &Function) -> Result<Vec<(usize, &Op)>> {
    let body = &function.body;
    let dummies = function.arguments().iter().skip(procedure::leading_arguments(function)?);
    let indirect: Vec<_> =
        body.all_ops().filter_map(|op| Some((code_source(body, op.call_target()?), op))).collect();
    let first_call = |(index, &dummy): (usize, &Value)| {
        indirect.iter().find(|(target, _)| *target == dummy).map(|&(_, call)| (index, call))
    };
    Ok(dummies.enumerate().filter_map(first_call).collect())
}

/// The origin of a value through operations of these kinds, and through any step that `other` takes.
fn origin_through(
    body: &Body,
    value: Value,
    kinds: &[OpKind],
    other: impl Fn(Value) -> Option<Value>,
) -> Value {
    let origin = |value| origin_while(body, value, |op, _| kinds.contains(&op.kind));
    let origins = std::iter::successors(Some(origin(value)), |&value| other(value).map(origin));
    // Unreachable blocks may define values in a cycle.
    origins.take(body.value_count()).last().unwrap_or(value)
}

/// Where the address of a procedure comes from.
fn code_source(body: &Body, value: Value) -> Value {
    origin_through(body, value, &[OpKind::Convert, OpKind::BoxAddr], |value| {
        Some(body.made_by::<view::EmboxProc>(value)?.procedure)
    })
}

fn function_at(body: &Body, value: Value) -> Option<Name> {
    let source = code_source(body, value);
    let view::AddressOf { symbol } = body.made_by(source)?;
    body.ty(source).signature().map(|_| symbol)
}

/// If the value is loaded from a compiler temporary that has exactly one store, the value stored.
fn only_store(body: &Body, value: Value) -> Option<Value> {
    let variable = |address| {
        origin_through(body, address, &[OpKind::Declare], |value| {
            Some(body.made_by::<view::CoordinateOf>(value)?.base)
        })
    };
    let temporary = variable(body.made_by::<view::Load>(value)?.address);
    body.defined_as(temporary, OpKind::Alloca).filter(|op| !op.attrs.holds(key::UNIQUE_NAME))?;
    let stores = body.all_ops().filter_map(view::Store::of);
    let mut stores = stores.filter(|store| variable(store.address) == temporary);
    stores.next().filter(|_| stores.next().is_none()).map(|store| store.value)
}
