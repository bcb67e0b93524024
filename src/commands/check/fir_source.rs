//! The definitions and calls in FIR.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use firabi_ir::{Body, Function, Name, Op, OpKind, Result, Type, TypeKind};
use firabi_passes::names::FortranName;
use firabi_passes::{Layouts, PassedFor, c_float};

use super::data::{Class, Data, Field, Kind};
use super::side::{Callback, Extent, Pointee, Purpose, Shape, Side, Slot, Source, Travel};
use crate::commands::interop::procedure::{self, Form, Procedure, Role, Value};
use crate::commands::interop::unit::{self, Unit};
use crate::commands::interop::{calls, spelling};

pub(super) fn read(unit: &Unit, layouts: &Layouts) -> Result<Source> {
    let mut source = Source::default();
    // The callers of a module procedure in other files have its true interface, from the module.
    let is_in_module =
        |name: Name| FortranName::parse(name.as_str()).is_some_and(|it| it.module.is_some());
    let external: HashMap<_, _> = unit::procedures(&unit.module)
        .filter(|function| function.is_declaration() && !is_in_module(function.name))
        .map(|function| (function.name, function))
        .collect();
    for function in unit::procedures(&unit.module).filter(|it| !it.is_declaration()) {
        source.definitions.extend(definition(unit, function, layouts)?);
    }
    let mut seen = HashSet::new();
    for body in unit.module.functions().map(|function| &function.body) {
        let uses = body.use_counts();
        for op in body.all_ops() {
            let Some(callee) = calls::callee(body, op).and_then(|name| external.get(&name)) else {
                continue;
            };
            let is_used = op.results.iter().any(|result| uses[result.index()] > 0);
            if seen.insert((
                callee.name,
                calls::actuals(body, op),
                body.types(&op.results),
                is_used,
            )) {
                let mut side = call(unit, callee.name, body, op, layouts)?;
                side.result.iter_mut().for_each(|result| result.is_needed = is_used);
                // Without an interface, a procedure counts as declared where it is first called.
                let line = side.position.as_ref().map(|call| call.line);
                side.declared_at =
                    unit.position(callee.location).filter(|it| Some(it.line) != line);
                source.calls.push(side);
            }
        }
    }
    Ok(source)
}

fn definition(unit: &Unit, function: &Function, layouts: &Layouts) -> Result<Option<Side>> {
    let procedure = Procedure::new(function, layouts, &[])?;
    if procedure.is_internal {
        return Ok(None);
    }
    let mut side = side(&procedure, layouts);
    side.position = unit.position(function.location);
    mark_unread_lengths(&mut side, &procedure, function)?;
    for (index, op) in calls::of_dummies(function)? {
        let called = call(unit, function.name, &function.body, op, layouts)?;
        let at = procedure.arguments.iter().position(|it| it.role == Role::Argument(index));
        if let Some(at) = at {
            side.parameters[at].callback = Some(Callback::Known(Arc::new(called)));
        }
    }
    Ok(Some(side))
}

fn call(unit: &Unit, name: Name, body: &Body, op: &Op, layouts: &Layouts) -> Result<Side> {
    let procedure = calls::as_called(name, body, op, layouts)?;
    let actuals = calls::actuals(body, op);
    let mut side = side(&procedure, layouts);
    side.position = unit.position(op.location);
    for (slot, value) in side.parameters.iter_mut().zip(&procedure.arguments) {
        match value.passed.purpose {
            PassedFor::Argument(at) => {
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
        is_c: false,
        is_bind_c: procedure.is_bind_c,
        position: None,
        declared_at: None,
        parameters: parameters.collect(),
        named: None,
        result,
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
    let (name, shape) = (value.dummy.name.clone(), shape(value, layouts));
    Slot {
        purpose,
        name,
        description,
        shape,
        is_needed: true,
        may_be_narrowed: is_length,
        travel,
        callback: None,
    }
}

fn shape<W>(value: &Value<W>, layouts: &Layouts) -> Shape {
    let entity = value.ty.entity();
    let (element, is_string) = match *entity.element().kind() {
        TypeKind::Char { kind, .. } | TypeKind::BoxChar { kind } => {
            (Type::int(8 * u32::from(kind)), true)
        }
        _ => (entity.element(), false),
    };
    Shape::Address(match value.form {
        Form::Value => {
            // An `index` travels as a `size_t`.
            let ty = if value.ty == Type::INDEX { layouts.size_type() } else { value.ty };
            return Shape::Value(data(ty, layouts).unwrap_or(Data::scalar(Class::Unknown, 0)));
        }
        Form::CPointer => Pointee::Opaque,
        Form::Procedure => Pointee::Code,
        Form::Descriptor => {
            let is_polymorphic = value.ty.pointee().unwrap_or(value.ty).is_polymorphic();
            Pointee::Descriptor {
                rank: entity.rank(),
                element: data(element, layouts).filter(|_| !is_polymorphic),
            }
        }
        Form::Reference if entity == value.ty && !is_string => Pointee::Anything,
        Form::Reference => {
            let extent = if entity.rank() == Some(0) && !is_string {
                Extent::AtLeastOne
            } else {
                Extent::Any
            };
            data(element, layouts).map_or(Pointee::Anything, |data| Pointee::Elements(data, extent))
        }
    })
}

/// `None` if it has no size that is known when compiling.
fn data(ty: Type, layouts: &Layouts) -> Option<Data> {
    let size = layouts.of(ty).ok()?.size;
    let inner = |ty| firabi_ir::recurse(|| data(ty, layouts));
    Some(match *ty.kind() {
        _ if ty.is_address() || procedure::is_c_pointer(ty) => Data::scalar(Class::Pointer, size),
        TypeKind::Int { .. }
        | TypeKind::Index
        | TypeKind::Logical { .. }
        | TypeKind::Char { len: Some(1), .. } => Data::scalar(Class::Integer, size),
        TypeKind::Char { kind, .. } => {
            Data::repeated(Data::scalar(Class::Integer, kind.into()), size)
        }
        TypeKind::Float(kind) => Data::scalar(Class::Real(c_float(kind)), size),
        TypeKind::Complex(element)
        | TypeKind::Array { element, .. }
        | TypeKind::Vector { element, .. } => Data::repeated(inner(element)?, size),
        TypeKind::Record(record) => {
            let field = |(&(name, member), index): (&(Name, Type), u64)| {
                Some(Field {
                    name: name.to_string(),
                    offset: layouts.offset(ty, index).ok()?,
                    data: inner(member)?,
                })
            };
            let fields = record.fields().iter().zip(0..).map(field).collect::<Option<_>>()?;
            Data { size, kind: Kind::Record(fields) }
        }
        _ => Data::scalar(Class::Unknown, size),
    })
}
