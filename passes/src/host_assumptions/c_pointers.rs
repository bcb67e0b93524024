//! With flang's own intrinsic modules, a `c_ptr` has 64 bits on every target.
//!
//! That does no harm in a local scalar, a `VALUE` argument or a result, which travel as pointers.
//! Anywhere else C, or the runtime, would read other bytes than Fortran wrote.

use firabi_ir::{Item, Location, Module, OpKind, Result, Type, TypeKind};

use super::derived_types;
use crate::flang::names;
use crate::layout::Layouts;

pub fn refuse_wide_ones(module: &Module, layouts: &Layouts) -> Result<()> {
    let refuse = |location: Location, what: String| {
        Err(location.error(format!(
            "{what} holds a `c_ptr` or `c_funptr` of 64 bits, but the pointers of {} have {}; \
             compile the Fortran with firabi-fc, which gives them the right width",
            layouts.target(),
            layouts.target().pointer_bits()
        )))
    };
    let has_wide_descriptions = derived_types(module).any(is_wide);
    let check = |location, ty: Type, is_shared: bool| {
        let (entity, pointee) = (ty.entity(), ty.pointee().unwrap_or(ty));
        let is_described = pointee.is_box() && entity.element().record().is_some();
        if holds_wide(entity) && (is_shared || !is_wide(entity)) {
            refuse(location, format!("`{ty}`"))
        } else if is_described && has_wide_descriptions {
            refuse(location, format!("the description of `{}`", entity.element()))
        } else {
            Ok(())
        }
    };
    for item in &module.items {
        match item {
            Item::Global(global) if !names::is_unique(global.name) => {
                check(global.location, global.ty, true)?;
            }
            Item::Function(function) => {
                let body = &function.body;
                function.inputs().iter().try_for_each(|&ty| check(function.location, ty, true))?;
                function
                    .results()
                    .iter()
                    .try_for_each(|&ty| check(function.location, ty, false))?;
                for op in body.all_ops() {
                    let is_call = op.kind == OpKind::Call;
                    op.uses().try_for_each(|value| check(op.location, body.ty(value), is_call))?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_wide(ty: Type) -> bool {
    ty.record().is_some_and(|record| record.is_c_pointer()) && ty.member(0) == Some(Type::I64)
}

fn holds_wide(ty: Type) -> bool {
    match ty.element().kind() {
        TypeKind::Record(record) => {
            is_wide(ty.element())
                || record.fields().iter().any(|field| firabi_ir::recurse(|| holds_wide(field.1)))
        }
        _ => false,
    }
}
