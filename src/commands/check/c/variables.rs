//! The global variables in clang's syntax tree.

use std::collections::{BTreeMap, HashSet};

use clang::{Entity, EntityKind, StorageClass, TypeKind};
use firabi_abi::Target;

use super::types::data;
use crate::commands::c::declarations::{position, symbol};
use crate::commands::c::types::describe;
use crate::commands::check::variables::{Storage, Variable};

/// `None` for a variable that other files cannot reach, or whose type is incomplete.
pub(super) fn declared(variable: Entity, target: &Target) -> Option<Variable> {
    let (symbol, written) = (symbol(variable, target)?, variable.get_type()?);
    let ty = written.get_canonical_type();
    let is_open = ty.get_kind() == TypeKind::IncompleteArray;
    let data = data(if is_open { ty.get_element_type()? } else { ty }, target)?;
    // A tentative definition is no definition to libclang. Nor is C++'s `extern "C" int n;`.
    let is_tentative = variable.get_storage_class() != Some(StorageClass::Extern)
        && variable.get_lexical_parent().is_none_or(|it| it.get_kind() != EntityKind::LinkageSpec);
    let is_definition = variable.is_definition() || is_tentative;
    Some(Variable {
        symbol,
        name: variable.get_name()?,
        is_common: false,
        description: describe(written),
        end: (!is_open).then(|| data.end()),
        data,
        storage: if is_definition { Storage::Fixed } else { Storage::Elsewhere { is_used: false } },
        position: variable.get_location().and_then(position),
        members: BTreeMap::new(),
    })
}

/// The symbol of the global variable that an expression names.
pub(super) fn used(expression: Entity, target: &Target) -> Option<String> {
    symbol(expression.get_reference().filter(|it| it.get_kind() == EntityKind::VarDecl)?, target)
}

pub(super) fn mark_used(variables: &mut [Variable], used: &HashSet<String>) {
    for variable in variables {
        if let Storage::Elsewhere { is_used } = &mut variable.storage {
            *is_used = used.contains(&variable.symbol);
        }
    }
}
