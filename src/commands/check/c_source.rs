//! The definitions and calls in clang's syntax tree.

use std::sync::Arc;

use clang::{Entity, EntityKind, EntityVisitResult, Type, TypeKind};
use firabi_abi::{Convention, Signature, Target, locate, plan};

use super::c_types;
use super::side::{Callback, Purpose, Side, Slot, Source, Travel};
use crate::commands::c::declarations::{position, symbol};
use crate::commands::c::travel::travelling;
use crate::commands::c::types::{describe, pointee_of};

pub(super) fn source(root: Entity, target: &Target) -> Source {
    let mut source = Source::default();
    root.visit_children(|entity, parent| {
        match entity.get_kind() {
            _ if entity.is_declaration() && entity.is_in_system_header() => {
                return EntityVisitResult::Continue;
            }
            EntityKind::FunctionDecl
                if entity.is_definition()
                    && let Some(symbol) = symbol(entity, target) =>
            {
                source
                    .definitions
                    .extend(definition(entity, target).map(|side| Side { symbol, ..side }));
            }
            EntityKind::CallExpr => source.calls.extend(call(entity, parent, target)),
            _ => {}
        }
        EntityVisitResult::Recurse
    });
    source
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
    side(parameter, ty, parameters, &types, target)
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
        parameters.push(Slot { may_be_narrowed: is_promoted, callback, ..slot });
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
    Slot {
        purpose,
        name: String::new(),
        description: describe(ty),
        shape: c_types::shape(ty, target),
        is_needed: true,
        may_be_narrowed: false,
        travel: Travel::default(),
        callback: None,
    }
}

/// A side with the name and the position of `declaration`. The caller sets its symbol.
fn side(
    declaration: Entity,
    ty: Type,
    mut parameters: Vec<Slot>,
    types: &[Type],
    target: &Target,
) -> Option<Side> {
    let returned =
        ty.get_result_type().filter(|it| it.get_canonical_type().get_kind() != TypeKind::Void);
    let ty = ty.get_canonical_type();
    let mut result = returned.map(|ty| slot(ty, Purpose::Result, target));
    add_travel(&mut parameters, result.as_mut(), types, returned, target);
    let is_variadic = ty.get_kind() == TypeKind::FunctionPrototype && ty.is_variadic();
    Some(Side {
        name: declaration.get_name().unwrap_or_default(),
        symbol: String::new(),
        is_c: true,
        is_bind_c: false,
        position: declaration.get_location().and_then(position),
        declared_at: None,
        parameters,
        named: ty.get_argument_types().filter(|_| is_variadic).map(|named| named.len()),
        result,
    })
}

/// Records how each value is passed, up to the first one for which that is not certain.
fn add_travel(
    parameters: &mut [Slot],
    result: Option<&mut Slot>,
    types: &[Type],
    returned: Option<Type>,
    target: &Target,
) -> Option<()> {
    let returned = match returned {
        Some(ty) => Some(travelling(ty, target)?),
        None => None,
    };
    let signature = Signature::new(types.iter().map_while(|&ty| travelling(ty, target)), returned);
    let plan = plan(target, Convention::C, &signature).ok()?;
    let locations = locate(target, &signature, &plan);
    for (at, (slot, way)) in parameters.iter_mut().zip(&plan.arguments).enumerate() {
        slot.travel =
            Travel::of_argument(way, locations.as_ref().map(|all| all.arguments[at].clone()));
    }
    result?.travel = Travel::of_result(&plan.result, locations.map(|all| all.result));
    Some(())
}
