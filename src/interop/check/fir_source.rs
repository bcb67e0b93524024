//! The definitions and calls in FIR.

use std::collections::{HashMap, HashSet};

use firabi_ir::{Attr, Body, Function, Name, Op, OpKind, Result, Type, TypeKind};
use firabi_passes::{Layouts, c_float};

use super::data::{Class, Data, Field, Kind};
use super::side::{Extent, Pointee, Purpose, Shape, Side, Slot, Source, Travel};
use crate::interop::procedure::{self, Dummy, Form, Procedure, Role, Value};
use crate::interop::spelling;
use crate::interop::unit::{self, Unit};

pub(super) fn read(unit: &Unit, layouts: &Layouts) -> Result<Source> {
    let mut source = Source::default();
    // The callers of a module procedure in other files have its true interface, from the module.
    let external: HashMap<_, _> = unit::procedures(&unit.module)
        .filter(|function| function.is_declaration() && !function.name.as_str().starts_with("_QM"))
        .map(|function| (function.name, function))
        .collect();
    for function in unit::procedures(&unit.module).filter(|it| !it.is_declaration()) {
        let procedure = Procedure::new(function, layouts, &[])?;
        if !procedure.is_internal {
            let mut side = side(&procedure, layouts);
            side.position = unit.position(function.location);
            mark_unread_lengths(&mut side, &procedure, function)?;
            source.definitions.push(side);
        }
    }
    let mut seen = HashSet::new();
    for body in unit.module.functions().map(|function| &function.body) {
        let uses = body.use_counts();
        for op in body.walk(Body::ROOT).into_iter().map(|op| &body[op]) {
            let Some(callee) = callee(body, op).and_then(|name| external.get(&name)) else {
                continue;
            };
            let actuals: Vec<_> =
                op.call_arguments().iter().map(|&it| Actual::of(body, it)).collect();
            let results = body.types(&op.results);
            let is_used = op.results.iter().any(|result| uses[result.index()] > 0);
            if seen.insert((callee.name, actuals.clone(), results.clone(), is_used)) {
                let mut side = call(op, callee, &actuals, results, layouts)?;
                side.result.iter_mut().for_each(|result| result.is_needed = is_used);
                side.position = unit.position(op.location);
                // Without an interface, a procedure counts as declared where it is first called.
                side.declared_at = unit
                    .position(callee.location)
                    .filter(|it| Some(it.line) != side.position.as_ref().map(|call| call.line));
                source.calls.push(side);
            }
        }
    }
    Ok(source)
}

/// A call whose arguments do not fit the declaration goes through a converted address.
fn callee(body: &Body, op: &Op) -> Option<Name> {
    if op.kind != OpKind::Call {
        return None;
    }
    op.callee().or_else(|| {
        let source = body.defining_op(unconverted(body, *op.operands.first()?))?;
        source.attrs.symbol("symbol").filter(|_| source.kind == OpKind::AddressOf)
    })
}

fn unconverted(body: &Body, value: firabi_ir::Value) -> firabi_ir::Value {
    let source = |&value: &firabi_ir::Value| {
        let op = body.defining_op(value).filter(|op| op.kind == OpKind::Convert)?;
        Some(op.operands[0]).filter(|&from| body.ty(from).is_address())
    };
    // The bound ends a cycle of conversions, which dead blocks may hold.
    std::iter::successors(Some(value), source).take(body.value_count()).last().unwrap_or(value)
}

/// What a call passes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Actual {
    ty: Type,
    is_c_pointer: bool,
    is_whole_variable: bool,
}

impl Actual {
    /// Without an interface, flang converts each address to the type that the first call had.
    fn of(body: &Body, value: firabi_ir::Value) -> Self {
        let source = unconverted(body, value);
        let is_data =
            |ty: Type| ty.pointee().is_some_and(|it| !it.is_box() && it.element() != Type::NONE);
        let (given, own) = (body.ty(value), body.ty(source));
        let is_retyped =
            is_data(given) && is_data(own) && given.entity().element() != own.entity().element();
        let op = body.defining_op(source);
        Self {
            ty: if is_retyped { own } else { given },
            is_c_pointer: given.is_address()
                && op.is_some_and(|op| {
                    op.kind == OpKind::Convert && body.ty(op.operands[0]).int_bits().is_some()
                }),
            is_whole_variable: own.rank() == Some(0)
                && op.is_some_and(|op| matches!(op.kind, OpKind::Declare | OpKind::Alloca)),
        }
    }
}

fn call(
    op: &Op,
    callee: &Function,
    actuals: &[Actual],
    results: Vec<Type>,
    layouts: &Layouts,
) -> Result<Side> {
    let mut function =
        Function::declaration(callee.name, actuals.iter().map(|it| it.ty).collect(), results);
    function.location = op.location;
    if op.attrs.has_flag("procedure_attrs", "bind_c")
        || op.callee().is_some() && procedure::is_bind_c(callee)
    {
        function.attrs.set("fir.bindc_name", Attr::string(callee.name.as_str()));
    }
    let actuals = &actuals[procedure::leading_arguments(&function)?..];
    let dummy = |actual: &Actual| Dummy { is_c_pointer: actual.is_c_pointer, ..Dummy::default() };
    let procedure =
        Procedure::new(&function, layouts, &actuals.iter().map(dummy).collect::<Vec<_>>())?;
    let mut side = side(&procedure, layouts);
    for (slot, value) in side.parameters.iter_mut().zip(&procedure.arguments) {
        match (value.role, &mut slot.shape) {
            (
                Role::Argument(at),
                Shape::Address(Pointee::Elements(_, extent @ Extent::AtLeastOne)),
            ) if actuals[at].is_whole_variable => *extent = Extent::One,
            (Role::Length(_), _) => slot.is_needed = !procedure.is_bind_c,
            _ => {}
        }
    }
    Ok(side)
}

/// A string's length is read only if the body does more than take its address.
fn mark_unread_lengths(side: &mut Side, procedure: &Procedure, function: &Function) -> Result<()> {
    let (body, leading) = (&function.body, procedure::leading_arguments(function)?);
    let uses = body.use_counts();
    let ops = body.walk(Body::ROOT);
    for (slot, value) in side.parameters.iter_mut().zip(&procedure.arguments) {
        let Role::Length(index) = value.role else { continue };
        let string = function.arguments()[leading + index];
        let mut users =
            ops.iter().map(|&op| &body[op]).filter(|op| op.uses().any(|it| it == string));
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
    Slot { purpose, name, description, shape, is_needed: true, may_be_narrowed: is_length, travel }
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
