//! The definitions and calls in clang's syntax tree.

use std::collections::HashSet;
use std::sync::Arc;

use clang::{Entity, EntityKind, EntityVisitResult, EvaluationResult, Type, TypeKind};
use firabi_abi::{Signature, Target};

use super::{types, variables};
use crate::commands::c::declarations::{position, symbol};
use crate::commands::c::travel::travelling;
use crate::commands::c::types::{describe, is_array, is_integer, pointee_of};
use crate::commands::check::contracts::{Demands, Formula, Given, Nature};
use crate::commands::check::side::{Callback, Purpose, Side, Slot, Source};

/// `wanted` are the symbols that Fortran uses.
pub(super) fn source(
    root: Entity,
    is_header: bool,
    wanted: &HashSet<&str>,
    target: &Target,
) -> Source {
    let mut source = Source::default();
    let (mut declared, mut used) = (HashSet::new(), HashSet::new());
    root.visit_children(|entity, parent| {
        let is_system = entity.is_declaration() && entity.is_in_system_header();
        match entity.get_kind() {
            EntityKind::FunctionDecl if let Some(symbol) = symbol(entity, target) => {
                // A header that is named or that is the system's stands for its library.
                if is_system || is_header {
                    source.symbols.insert(symbol.clone());
                }
                if entity.is_definition() && !is_system {
                    source.has_main |= symbol == "main";
                    source
                        .definitions
                        .extend(definition(entity, target).map(|side| Side { symbol, ..side }));
                } else if (!is_system || wanted.contains(&*symbol))
                    && declared.insert(symbol.clone())
                {
                    let side =
                        || Some(Side { symbol: symbol.clone(), ..prototype(entity, target)? });
                    source.prototypes.extend(wanted.contains(&*symbol).then(side).flatten());
                    source.declarations.extend((!is_system).then(side).flatten());
                }
            }
            // `extern "C"` and the like hold more declarations.
            EntityKind::LinkageSpec | EntityKind::UnexposedDecl => {
                return EntityVisitResult::Recurse;
            }
            EntityKind::VarDecl if !is_system => {
                source.variables.extend(variables::declared(entity, target))
            }
            EntityKind::DeclRefExpr => used.extend(variables::used(entity, target)),
            EntityKind::CallExpr => source.calls.extend(call(entity, parent, target)),
            _ => {}
        }
        if is_system { EntityVisitResult::Continue } else { EntityVisitResult::Recurse }
    });
    variables::mark_used(&mut source.variables, &used);
    let own: HashSet<_> =
        source.definitions.iter().chain(&source.calls).map(|it| &it.symbol).collect();
    source.declarations.retain(|it| !own.contains(&it.symbol));
    source
}

/// `None` for a declaration that does not list its parameters.
pub(in crate::commands::check) fn prototype(function: Entity, target: &Target) -> Option<Side> {
    let ty = function.get_type()?.get_canonical_type();
    let mut side =
        definition(function, target).filter(|_| ty.get_kind() == TypeKind::FunctionPrototype)?;
    // f2c declares every subroutine as returning `int`.
    let may_be_subroutine =
        side.name.ends_with('_') && ty.get_result_type()?.get_kind() == TypeKind::Int;
    side.result.iter_mut().for_each(|result| result.is_needed = !may_be_subroutine);
    Some(Side { is_declaration: true, ..side })
}

/// A parameter that is written `double x[3]` documents its size. A string may well be shorter.
fn demands(written: Type) -> Demands {
    let written = written.get_canonical_type();
    let is_buffer = pointee_of(written)
        .is_some_and(|it| it.get_sizeof() == Ok(1) && it.get_kind() != TypeKind::Bool);
    let bytes = written.get_sizeof().ok().filter(|_| is_array(written) && !is_buffer);
    Demands {
        bytes: bytes.map(|it| Formula::Constant(it as i128)),
        writes: None,
        is_array: is_array(written),
        is_buffer,
    }
}

fn given(argument: Entity) -> Given {
    let written = without_conversions(argument);
    let value = match argument
        .get_type()
        .filter(|it| is_integer(it.get_canonical_type()))
        .and_then(|_| argument.evaluate())
    {
        Some(EvaluationResult::SignedInteger(value)) => Some(value.into()),
        Some(EvaluationResult::UnsignedInteger(value)) => Some(value.into()),
        _ => None,
    };
    let Some(object) = whole_object(written).and_then(|it| it.get_type()) else {
        return Given { value, ..Given::default() };
    };
    let is_constant = written.get_kind() == EntityKind::StringLiteral
        || object.get_canonical_type().is_const_qualified();
    Given {
        nature: if is_constant { Nature::Constant } else { Nature::Variable },
        room: object.get_sizeof().ok().map(|it| it as u64),
        ..Given::default()
    }
}

/// The variable or literal that an argument is the address of: `&n`, or an array's name.
fn whole_object<'a>(argument: Entity<'a>) -> Option<Entity<'a>> {
    let variable = |it: Entity<'a>| {
        let named = it.get_reference().filter(|_| it.get_kind() == EntityKind::DeclRefExpr);
        named.filter(|it| it.get_kind() == EntityKind::VarDecl)
    };
    let canonical = |it: Entity<'a>| Some(it.get_type()?.get_canonical_type());
    match argument.get_kind() {
        EntityKind::StringLiteral => Some(argument),
        EntityKind::UnaryOperator => {
            let operand = argument.get_children().pop()?;
            variable(operand).filter(|_| {
                canonical(argument).and_then(|it| it.get_pointee_type()) == canonical(operand)
            })
        }
        _ => variable(argument).filter(|&it| canonical(it).is_some_and(is_array)),
    }
}

fn definition(function: Entity, target: &Target) -> Option<Side> {
    // A definition without a prototype receives promoted types, which only the function's type shows.
    let received =
        function.get_type()?.get_canonical_type().get_argument_types().unwrap_or_default();
    let parameter = |(declaration, ty): (Entity, Type)| {
        let written = declaration
            .get_type()
            .filter(|it| it.get_sizeof() == ty.get_sizeof() || pointee_of(ty).is_some());
        Slot {
            name: declaration.get_name().unwrap_or_default(),
            demands: demands(written.unwrap_or(ty)),
            callback: called_through(declaration, target)
                .map(|side| Callback::Known(Arc::new(side))),
            ..slot(written.unwrap_or(ty), Purpose::Argument, target)
        }
    };
    let parameters = function
        .get_arguments()?
        .into_iter()
        .zip(received.iter().copied())
        .map(parameter)
        .collect();
    side(function, function.get_type()?, parameters, &received, target)
}

/// The call that a function pointer parameter's type implies. `void (*)(void)` accepts any
/// function.
fn called_through(parameter: Entity, target: &Target) -> Option<Side> {
    let ty = pointee_of(parameter.get_type()?)?;
    let types = ty.get_argument_types().filter(|types| !types.is_empty())?;
    let parameters = types.iter().map(|&ty| slot(ty, Purpose::Argument, target)).collect();
    let mut side = side(parameter, ty, parameters, &types, target)?;
    // Such a result is only handed back to the program, as that of a thread is.
    let returned = ty.get_result_type().and_then(pointee_of);
    let is_opaque = returned.is_some_and(|it| it.get_kind() == TypeKind::Void);
    side.result.iter_mut().for_each(|result| result.is_needed = !is_opaque);
    Some(side)
}

/// The function that an argument names, whatever it has been cast to.
fn function_passed(mut argument: Entity, target: &Target) -> Option<Callback> {
    use EntityKind::{CStyleCastExpr, ParenExpr, UnaryOperator, UnexposedExpr};
    while matches!(argument.get_kind(), CStyleCastExpr | ParenExpr | UnaryOperator | UnexposedExpr)
    {
        argument = argument.get_children().pop()?;
    }
    let named = argument.get_reference().filter(|_| argument.get_kind() == EntityKind::DeclRefExpr);
    let function = named.filter(|it| it.get_kind() == EntityKind::FunctionDecl)?;
    match function.get_definition() {
        Some(defined) => Some(Callback::Known(Arc::new(definition(defined, target)?))),
        None => symbol(function, target).map(Callback::Named),
    }
}

fn call(call: Entity, parent: Entity, target: &Target) -> Option<Side> {
    let function = call.get_reference().filter(|it| it.get_kind() == EntityKind::FunctionDecl)?;
    let symbol = symbol(function, target).filter(|_| function.get_definition().is_none())?;
    // The compiler has the code of its built-in functions.
    (!["__builtin_", "__sync_", "__atomic_"].iter().any(|it| symbol.starts_with(it)))
        .then_some(())?;
    let declared = function.get_type()?.get_argument_types().unwrap_or_default();
    let (mut parameters, mut types) = (Vec::new(), Vec::new());
    for (at, argument) in call.get_arguments()?.into_iter().enumerate() {
        let ty = declared.get(at).copied().or(argument.get_type())?;
        let written = without_conversions(argument).get_type()?;
        // A `void *` hides what the argument points at. Characters may stand for any bytes.
        let is_hidden = pointee_of(ty).is_some_and(|it| it.get_kind() == TypeKind::Void)
            && pointee_of(written).is_some_and(|it| it.get_sizeof().is_ok_and(|size| size > 1));
        let is_promoted = at >= declared.len() && written.get_sizeof() != ty.get_sizeof();
        let slot = slot(if is_hidden { written } else { ty }, Purpose::Argument, target);
        let callback = function_passed(argument, target);
        parameters.push(Slot {
            may_be_narrowed: is_promoted,
            callback,
            given: given(argument),
            ..slot
        });
        types.push(ty);
    }
    let mut side = side(function, function.get_type()?, parameters, &types, target)?;
    side.result.iter_mut().for_each(|result| result.is_needed = is_used(call, parent));
    let position = position(call.get_location()?);
    let declared_at = side.position.take().filter(|it| Some(it) != position.as_ref());
    Some(Side { symbol, position, declared_at, ..side })
}

/// libclang shows an implicit conversion as an expression of no particular kind.
fn without_conversions(mut expression: Entity) -> Entity {
    while matches!(expression.get_kind(), EntityKind::UnexposedExpr | EntityKind::ParenExpr)
        && let [inner] = expression.get_children()[..]
    {
        expression = inner;
    }
    expression
}

fn is_used(call: Entity, parent: Entity) -> bool {
    let is_call =
        |child: Option<&Entity>| child.is_some_and(|it| it.get_range() == call.get_range());
    match parent.get_kind() {
        EntityKind::CompoundStmt
        | EntityKind::LabelStmt
        | EntityKind::CaseStmt
        | EntityKind::DefaultStmt => false,
        EntityKind::IfStmt | EntityKind::WhileStmt => is_call(parent.get_children().first()),
        EntityKind::DoStmt => is_call(parent.get_children().last()),
        EntityKind::ForStmt => !is_call(parent.get_children().last()),
        _ => {
            parent.get_type().is_none_or(|ty| ty.get_kind() != TypeKind::Void)
                || parent.get_kind() == EntityKind::CallExpr
        }
    }
}

fn slot(ty: Type, purpose: Purpose, target: &Target) -> Slot {
    Slot::new(purpose, describe(ty), types::shape(ty, target))
}

/// A side with the name and the position of `declaration`. The caller sets its symbol.
fn side(
    declaration: Entity,
    ty: Type,
    parameters: Vec<Slot>,
    types: &[Type],
    target: &Target,
) -> Option<Side> {
    let returned =
        ty.get_result_type().filter(|it| it.get_canonical_type().get_kind() != TypeKind::Void);
    let ty = ty.get_canonical_type();
    let is_variadic = ty.get_kind() == TypeKind::FunctionPrototype && ty.is_variadic();
    let mut side = Side {
        name: declaration.get_name().unwrap_or_default(),
        is_c: true,
        position: declaration.get_location().and_then(position),
        parameters,
        named: ty.get_argument_types().filter(|_| is_variadic).map(|named| named.len()),
        result: returned.map(|ty| slot(ty, Purpose::Result, target)),
        ..Side::default()
    };
    // A result whose type is not certain may move every argument.
    if let Some(result) = returned.map_or(Some(None), |ty| travelling(ty, target).map(Some)) {
        let arguments = types.iter().map_while(|&ty| travelling(ty, target));
        side.add_travel(&Signature::new(arguments, result), target);
    }
    Some(side)
}
