//! What a call in FIR reaches, and what it passes.

use firabi_ir::{Attr, Body, Function, Name, Op, OpKind, Result, Type, Value};
use firabi_passes::Layouts;

use super::procedure::{self, Dummy, Procedure};

/// An argument as the Fortran wrote it.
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
        let is_address =
            |op: &Op| op.kind == OpKind::Convert && body.ty(op.operands[0]).is_address();
        let source = trace(body, value, is_address);
        let is_data =
            |ty: Type| ty.pointee().is_some_and(|it| !it.is_box() && it.element() != Type::NONE);
        let (given, own) = (body.ty(value), body.ty(source));
        let is_retyped =
            is_data(given) && is_data(own) && given.entity().element() != own.entity().element();
        let maker = body.defining_op(source).map(|op| op.kind);
        // What is left of a conversion is one from an integer.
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

/// The procedure as a call takes it to be.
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
    if call.attrs.has_flag("procedure_attrs", "bind_c") {
        function.attrs.set("fir.bindc_name", Attr::string(name.as_str()));
    }
    let dummy = |actual: &Actual| Dummy { is_c_pointer: actual.is_c_pointer, ..Dummy::default() };
    let dummies: Vec<_> =
        actuals[procedure::leading_arguments(&function)?..].iter().map(dummy).collect();
    Procedure::new(&function, layouts, &dummies)
}

/// A call whose arguments do not fit the declaration goes through a converted address.
pub(crate) fn callee(body: &Body, op: &Op) -> Option<Name> {
    let named = || op.callee().or_else(|| function_at(body, *op.operands.first()?));
    (op.kind == OpKind::Call).then(named)?
}

/// The first call of each dummy procedure that a function calls itself, with the dummy's index.
/// Nothing else in FIR says what such a procedure takes.
pub(crate) fn of_dummies(function: &Function) -> Result<Vec<(usize, &Op)>> {
    let body = &function.body;
    let dummies = function.arguments().iter().skip(procedure::leading_arguments(function)?);
    let ops = body.walk(Body::ROOT).into_iter().map(|op| &body[op]);
    let indirect: Vec<_> =
        ops.filter(|op| op.kind == OpKind::Call && op.callee().is_none()).collect();
    let first_call = |(index, &dummy): (usize, &Value)| {
        Some((index, *indirect.iter().find(|call| code_source(body, call.operands[0]) == dummy)?))
    };
    Ok(dummies.enumerate().filter_map(first_call).collect())
}

/// Goes back through the first operands of the operations that `passes_on` accepts.
fn trace(body: &Body, value: Value, passes_on: impl Fn(&Op) -> bool) -> Value {
    let source = |&value: &Value| {
        body.defining_op(value).filter(|op| passes_on(op)).map(|op| op.operands[0])
    };
    // The bound ends a cycle, which dead blocks may hold.
    std::iter::successors(Some(value), source).take(body.value_count()).last().unwrap_or(value)
}

fn code_source(body: &Body, value: Value) -> Value {
    trace(body, value, |op| {
        matches!(op.kind, OpKind::Convert | OpKind::BoxAddr | OpKind::EmboxProc)
    })
}

fn function_at(body: &Body, value: Value) -> Option<Name> {
    let source =
        body.defining_op(code_source(body, value)).filter(|op| op.kind == OpKind::AddressOf)?;
    source.attrs.symbol("symbol").filter(|_| body.ty(source.result()).signature().is_some())
}

/// For a value that is read from a temporary of flang's, what was written there.
fn only_store(body: &Body, value: Value) -> Option<Value> {
    let variable = |address| {
        trace(body, address, |op| matches!(op.kind, OpKind::CoordinateOf | OpKind::Declare))
    };
    let load = body.defining_op(value).filter(|op| op.kind == OpKind::Load)?;
    let temporary = variable(load.operands[0]);
    body.defining_op(temporary)
        .filter(|op| op.kind == OpKind::Alloca && !op.attrs.has("uniq_name"))?;
    let ops = body.walk(Body::ROOT).into_iter().map(|op| &body[op]);
    let mut stores =
        ops.filter(|op| op.kind == OpKind::Store && variable(op.operands[1]) == temporary);
    stores.next().filter(|_| stores.next().is_none()).map(|store| store.operands[0])
}
