//! The COMMON blocks and `BIND(C)` variables in FIR.
//!
//! A block's global is only an array of bytes. Its members are the variables that are declared in it.

use std::collections::{BTreeMap, HashMap};

use firabi_ir::dialect::Linkage;
use firabi_ir::view::{self, View};
use firabi_ir::{Global, Location, Type, TypeKind, key};
use firabi_passes::Layouts;
use firabi_passes::names::{self, FortranName};
use firabi_passes::origin::symbol_behind;

use super::types::data;
use crate::commands::check::data::{Class, Data, Field};
use crate::commands::check::variables::{Storage, Variable};
use crate::commands::interop::spelling;
use crate::commands::interop::unit::Unit;

/// A block's members in one scoping unit, by offset and name.
type Members = BTreeMap<(u64, &'static str), (Type, Location)>;

pub(super) fn read(unit: &Unit, layouts: &Layouts) -> Vec<Variable> {
    let is_global = |it: &&Global| !names::is_unique(it.name) && !it.is_declaration();
    let globals: HashMap<_, _> =
        unit.module.globals().filter(is_global).map(|it| (it.name, it)).collect();
    let mut scopes: BTreeMap<_, Members> = BTreeMap::new();
    for body in unit.module.functions().map(|function| &function.body) {
        for op in body.all_ops() {
            let Some(view::Declare { storage: Some(storage), name: Some(name), .. }) =
                view::Declare::of(op)
            else {
                continue;
            };
            let Some(block) = symbol_behind(body, storage).filter(|it| globals.contains_key(it))
            else {
                continue;
            };
            let own = names::own(name);
            let scope = name.strip_suffix(own).unwrap_or(name);
            let members = scopes.entry((block.as_str(), scope)).or_default();
            let ty = body.ty(op.result());
            let member = (ty.pointee().unwrap_or(ty), op.location);
            members.entry((op.attrs.or_empty(key::STORAGE_OFFSET), own)).or_insert(member);
        }
    }
    let mut all = Vec::new();
    for global in unit.module.globals().filter(is_global) {
        let Some(whole) = of_global(unit, global, layouts) else { continue };
        let first = all.len();
        for ((_, scope), members) in scopes.iter().filter(|it| it.0.0 == global.name.as_str()) {
            let block = in_scope(unit, &whole, scope, members, layouts);
            if !all[first..].iter().any(|it: &Variable| it.data == block.data) {
                all.push(block);
            }
        }
        if all.len() == first || whole.storage == Storage::Fixed {
            all.push(whole);
        }
    }
    all
}

/// Whether it is a COMMON block whose members no procedure has shown.
pub(super) fn is_bare(variable: &Variable) -> bool {
    variable.is_common && variable.data.fields().is_empty()
}

/// Replaces each bare block by its declaration among `others`.
pub(super) fn add_members(variables: &mut [Variable], others: Vec<Variable>) {
    for block in others.into_iter().filter(|it| !is_bare(it)) {
        if let Some(bare) = variables.iter_mut().find(|it| is_bare(it) && it.symbol == block.symbol)
        {
            *bare = block;
        }
    }
}

/// Of a block, this knows only the size, and the types of the members that have initial values.
fn of_global(unit: &Unit, global: &Global, layouts: &Layouts) -> Option<Variable> {
    let is_merged = global.known_linkage() == Some(Linkage::Common);
    let size = layouts.of(global.ty).ok()?.size;
    let unknown = |size| Data::scalar(Class::Unknown, size);
    let block = match global.ty.kind() {
        TypeKind::Tuple(members) => {
            let field = |(&ty, index): (&Type, u64)| {
                let is_filler = ty.rank() == Some(1) && ty.element() == Type::I8;
                let data =
                    data(ty, layouts).map(|it| if is_filler { unknown(it.size) } else { it })?;
                Some(Field {
                    name: String::new(),
                    offset: layouts.offset(global.ty, index).ok()?,
                    data,
                })
            };
            Some(Data::record(members.iter().zip(0..).map(field).collect::<Option<_>>()?, size))
        }
        _ => (is_merged && global.attrs.holds(key::INITIAL_VALUE)).then(|| unknown(size)),
    };
    let symbol = global.name.as_str();
    let (is_common, name) =
        (block.is_some(), names::common_block(global.name).filter(|_| block.is_some()));
    let data = block.or_else(|| data(global.ty, layouts))?;
    Some(Variable {
        symbol: symbol.to_owned(),
        name: name.unwrap_or(symbol).to_owned(),
        is_common,
        description: format!("`{}`", spelling::of_type(global.ty)),
        end: Some(data.end()),
        data,
        storage: if is_merged { Storage::Merged } else { Storage::Fixed },
        position: unit.position(global.location),
        members: BTreeMap::new(),
    })
}

fn in_scope(
    unit: &Unit,
    whole: &Variable,
    scope: &str,
    members: &Members,
    layouts: &Layouts,
) -> Variable {
    let (mut fields, mut positions): (Vec<Field>, _) = (Vec::new(), BTreeMap::new());
    for (&(offset, name), &(ty, location)) in members {
        let Some(data) = data(ty, layouts) else { continue };
        match fields.last_mut().filter(|last| offset < last.offset + last.data.size) {
            // What `EQUIVALENCE` overlaps may be read as either type.
            Some(last) => {
                let size = last.data.size.max(offset + data.size - last.offset);
                last.data = Data::scalar(Class::Unknown, size);
            }
            None => {
                fields.push(Field { name: name.to_owned(), offset, data });
                positions.extend(unit.position(location).map(|it| (offset, it)));
            }
        }
    }
    let mut data = Data::record(fields, whole.data.size);
    // `use, only` may show just some of a module's members.
    if FortranName::parse(scope).is_some_and(FortranName::is_in_procedure) {
        data.size = data.end();
    }
    Variable {
        symbol: whole.symbol.clone(),
        name: whole.name.clone(),
        is_common: true,
        description: String::new(),
        end: Some(data.size),
        data,
        storage: Storage::Merged,
        position: whole.position.clone(),
        members: positions,
    }
}
