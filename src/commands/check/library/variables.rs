//! The COMMON blocks and global variables in DWARF.

use std::collections::BTreeMap;

use firabi_abi::Target;
use gimli::constants as dw;

use super::entries::{Entry, Exports};
use super::types::{data, plain_type, spell};
use crate::commands::check::data::{Data, Field};
use crate::commands::check::variables::{Storage, Variable};

pub(super) fn definition(entry: &Entry, exports: &Exports, target: &Target) -> Option<Variable> {
    let (is_common, declared) = (entry.tag() == dw::DW_TAG_common_block, entry.declaration());
    let symbol = match is_common {
        true => entry.text(dw::DW_AT_linkage_name).unwrap_or_else(|| format!("{}_", entry.name())),
        false => entry.symbol()?,
    };
    let is_merged = *exports.get(&symbol)?;
    let typed = if entry.has(dw::DW_AT_type) { entry } else { &declared };
    let data = if is_common { block(entry, target)? } else { data(&plain_type(typed)?, target)? };
    Some(Variable {
        symbol,
        name: declared.name(),
        is_common,
        description: spell(typed),
        end: Some(data.end()),
        data,
        // This may be a block's shortest declaration, and a shared library does not show who merges.
        storage: if is_merged || is_common { Storage::Merged } else { Storage::Fixed },
        position: declared.position(),
        members: BTreeMap::new(),
    })
}

/// `None` if members overlap, through `EQUIVALENCE`.
fn block(entry: &Entry, target: &Target) -> Option<Data> {
    let field = |it: &Entry| {
        Some(Field {
            name: it.name(),
            offset: it.address()?,
            data: data(&plain_type(it)?, target)?,
        })
    };
    let mut fields: Vec<_> = entry.children().iter().map(field).collect::<Option<_>>()?;
    fields.sort_by_key(|it| it.offset);
    let (start, mut end) = (fields.first()?.offset, 0);
    for field in &mut fields {
        field.offset -= start;
        end = field.offset.checked_add(field.data.size).filter(|_| field.offset >= end)?;
    }
    Some(Data::record(fields, end))
}
