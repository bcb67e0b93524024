//! The definitions and calls in FIR.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use firabi_ir::{Function, Name, Op, OpKind, Result, key};
use firabi_passes::names::FortranName;
use firabi_passes::{Layouts, PassedFor};

use super::addresses::Addresses;
use super::types::{is_bytes, shape};
use super::{dummies, reachable};
use crate::commands::check::side::{
    Callback, Extent, Pointee, Purpose, Shape, Side, Slot, Source, Travel,
};
use crate::commands::interop::procedure::{self, Dummy, Form, Procedure, Role, Value};
use crate::commands::interop::unit::{self, Unit};
use crate::commands::interop::{calls, spelling};

/// The callers of a module's or a host's procedure have its true interface.
pub(super) fn is_in_module(name: Name) -> bool {
    FortranName::parse(name.as_str()).is_some_and(|it| it.module.is_some() || it.is_in_procedure())
}

pub(super) fn read(unit: &Unit, layouts: &Layouts) -> Result<Source> {
    let mut source = Source::default();
    let external: HashMap<_, _> = unit::procedures(&unit.module)
        .filter(|function| !is_in_module(function.name))
        .map(|function| (function.name, function))
        .collect();
    let own: HashSet<_> = unit::procedures(&unit.module).map(|function| function.name).collect();
    let mut seen = HashSet::new();
    for function in unit.module.functions().filter(|it| !it.is_declaration()) {
        let body = &function.body;
        let (uses, addresses) = (body.use_counts(), Addresses::new(body, layouts));
        if own.contains(&function.name) {
            source.definitions.extend(definition(unit, function, &addresses)?);
        }
        for op in reachable::ops(body) {
            let Some(callee) = calls::callee(body, op).and_then(|name| external.get(&name)) else {
                continue;
            };
            let is_used = op.results.iter().any(|result| uses[result.index()] > 0);
            let arguments = (calls::actuals(body, op), addresses.givens(op));
            if seen.insert((callee.name, arguments, body.types(&op.results), is_used)) {
                let mut side = call(unit, callee.name, &addresses, op)?;
                side.result.iter_mut().for_each(|result| result.is_needed = is_used);
                // Without an interface, a procedure counts as declared where it is first called.
                if callee.is_declaration() && !callee.attrs.holds(key::UNDECLARED) {
                    let line = side.position.as_ref().map(|call| call.line);
                    side.declared_at =
                        unit.position(callee.location).filter(|it| Some(it.line) != line);
                }
                source.calls.push(side);
            }
        }
    }
    Ok(source)
}

/// An interface block, as if it were called.
pub(super) fn interface(
    unit: &Unit,
    function: &Function,
    dummies: &[Dummy],
    layouts: &Layouts,
) -> Result<Side> {
    let procedure = Procedure::new(function, layouts, dummies)?;
    Ok(Side { position: unit.position(function.location), ..declared(&procedure, layouts) })
}

/// What is known of a procedure without its body.
pub(in crate::commands::check) fn declared(procedure: &Procedure, layouts: &Layouts) -> Side {
    let mut side = side(procedure, layouts);
    for slot in side.parameters.iter_mut().filter(|slot| slot.purpose == Purpose::Length) {
        slot.is_needed = !procedure.is_bind_c;
    }
    Side { is_declaration: !procedure.is_definition, ..side }
}

fn definition(unit: &Unit, function: &Function, addresses: &Addresses) -> Result<Option<Side>> {
    let layouts = addresses.layouts;
    let procedure = Procedure::new(function, layouts, &[])?;
    if procedure.is_internal {
        return Ok(None);
    }
    let mut side = side(&procedure, layouts);
    side.position = unit.position(function.location);
    mark_unread_lengths(&mut side, &procedure, function)?;
    let dummies = &function.arguments()[procedure::leading_arguments(function)?..];
    let demands = dummies::demands(addresses, dummies);
    for (slot, value) in side.parameters.iter_mut().zip(&procedure.arguments) {
        if let Role::Argument(index) = value.role {
            slot.demands = demands[index].clone();
            slot.demands.is_array = value.ty.entity().rank() != Some(0);
            slot.demands.is_buffer = is_bytes(value.ty.entity());
        }
    }
    for (index, op) in calls::of_dummies(function)? {
        let called = call(unit, function.name, addresses, op)?;
        let at = procedure.arguments.iter().position(|it| it.role == Role::Argument(index));
        if let Some(at) = at {
            side.parameters[at].callback = Some(Callback::Known(Arc::new(called)));
        }
    }
    Ok(Some(side))
}

fn call(unit: &Unit, name: Name, addresses: &Addresses, op: &Op) -> Result<Side> {
    let (body, layouts, givens) = (addresses.body, addresses.layouts, addresses.givens(op));
    let procedure = calls::as_called(name, body, op, layouts)?;
    let actuals = calls::actuals(body, op);
    let mut side = side(&procedure, layouts);
    side.position = unit.position(op.location);
    for (slot, value) in side.parameters.iter_mut().zip(&procedure.arguments) {
        match value.passed.purpose {
            PassedFor::Argument(at) => {
                slot.given = givens[at].clone();
                slot.callback = actuals[at].procedure.map(|name| Callback::Named(name.to_string()));
                if let Shape::Address(Pointee::Elements(_, extent @ Extent::AtLeastOne)) =
                    &mut slot.shape
                    && actuals[at].is_whole_variable
                {
                    *extent = Extent::One;
                }
            }
            PassedFor::Length(_) => slot.is_needed = !procedure.is_bind_c,
            _ => {}
        }
    }
    Ok(side)
}

/// A string's length is read only if the body does more than take its address.
fn mark_unread_lengths(side: &mut Side, procedure: &Procedure, function: &Function) -> Result<()> {
    let (body, leading) = (&function.body, procedure::leading_arguments(function)?);
    let uses = body.use_counts();
    let ops: Vec<_> = body.all_ops().collect();
    for (slot, value) in side.parameters.iter_mut().zip(&procedure.arguments) {
        let Role::Length(index) = value.role else { continue };
        let string = function.arguments()[leading + index];
        let mut users = ops.iter().filter(|op| op.uses().any(|it| it == string));
        slot.is_needed =
            users.any(|op| op.kind != OpKind::UnboxChar || uses[op.results[1].index()] > 0);
    }
    Ok(())
}

fn side(procedure: &Procedure, layouts: &Layouts) -> Side {
    let parameters = procedure.arguments.iter().map(|value| {
        slot(value, Travel::of_argument(&value.passed.way, value.passed.location.clone()), layouts)
    });
    let result = procedure.result.as_ref().map(|value| {
        slot(value, Travel::of_result(&value.passed.way, value.passed.location.clone()), layouts)
    });
    Side {
        name: procedure.name.clone(),
        symbol: procedure.symbol.to_owned(),
        is_bind_c: procedure.is_bind_c,
        parameters: parameters.collect(),
        result,
        ..Side::default()
    }
}

fn slot<W>(value: &Value<W>, travel: Travel, layouts: &Layouts) -> Slot {
    let purpose = match value.role {
        Role::Argument(_) | Role::HostLink => Purpose::Argument,
        Role::Length(_) => Purpose::Length,
        Role::ResultAddress | Role::ResultLength => Purpose::ResultStorage,
        Role::Result => Purpose::Result,
    };
    let is_length = matches!(value.role, Role::Length(_) | Role::ResultLength);
    let spelled = spelling::of_value(value);
    let description = match value.form {
        _ if is_length => "a hidden length (`size_t`)".to_owned(),
        Form::Value | Form::CPointer => format!("`{spelled}`"),
        Form::Reference => format!("the address of `{spelled}`"),
        Form::Descriptor => format!("a descriptor of `{spelled}`"),
        Form::Procedure => "a procedure".to_owned(),
    };
    let shape = shape(value, layouts);
    Slot {
        name: value.dummy.name.clone(),
        may_be_narrowed: is_length,
        travel,
        ..Slot::new(purpose, description, shape)
    }
}
