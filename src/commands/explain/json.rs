//! The JSON that `docs/explain.md` describes.

use firabi_abi::{Extension, Location, Place};
use serde_json::{Value as Json, json};

use super::row::{Row, rows};
use super::{Explained, Report};
use crate::commands::interop::procedure::Role;

/// Goes up only when a field is removed or changes its meaning.
const VERSION: u32 = 1;

pub(super) fn render(reports: &[Report]) -> String {
    let target = |report: &Report| {
        let procedures: Json = report.procedures.iter().map(procedure).collect();
        json!({"triple": report.target.llvm_triple(), "procedures": procedures})
    };
    let targets: Json = reports.iter().map(target).collect();
    format!("{:#}\n", json!({"version": VERSION, "targets": targets}))
}

fn procedure(explained: &Explained) -> Json {
    let Explained { procedure, position, layouts, .. } = explained;
    let pointer_bytes = u64::from(layouts.target().pointer_bits() / 8);
    let (result, arguments): (Vec<_>, Vec<_>) =
        rows(explained).into_iter().partition(|row| row.role == Role::Result);
    let source = position
        .as_ref()
        .map(|it| json!({"file": it.file.to_string_lossy(), "line": it.line, "column": it.column}));
    json!({
        "name": procedure.name,
        "symbol": procedure.symbol,
        "defined": procedure.is_definition,
        "bind_c": procedure.is_bind_c,
        "kernel": procedure.declaration.is_kernel(),
        "device": explained.is_device_code.then(|| layouts.target().llvm_triple()),
        "source": source,
        "llvm": explained.llvm,
        "arguments": arguments.iter().map(|row| value(row, pointer_bytes)).collect::<Json>(),
        "result": result.first().map(|row| value(row, pointer_bytes)),
    })
}

fn value(row: &Row, pointer_bytes: u64) -> Json {
    let (role, position) = match row.role {
        Role::Argument(index) => ("argument", Some(index + 1)),
        Role::Length(index) => ("length", Some(index + 1)),
        Role::ResultAddress => ("result_address", None),
        Role::ResultLength => ("result_length", None),
        Role::HostLink => ("host_link", None),
        Role::Result => ("result", None),
    };
    let extension = row.extension.and_then(|extension| match extension {
        Extension::Sign => Some("sign"),
        Extension::Zero => Some("zero"),
        Extension::Unspecified => None,
    });
    let locations = row.location.map(|location| match location {
        Location::Parts(parts) => {
            parts.iter().map(|it| part(&it.place, it.offset, it.size)).collect()
        }
        Location::Behind(place) => vec![part(place, 0, pointer_bytes)],
    });
    json!({
        "name": row.name,
        "role": role,
        "position": position,
        "hidden": !matches!(row.role, Role::Argument(_) | Role::Result),
        "type": row.declaration,
        "fir_type": row.fir_type.to_string(),
        "size": row.size,
        "align": row.align,
        "travels": row.travels.names().0,
        "extension": extension,
        "locations": locations,
    })
}

fn part(place: &Place, offset: u64, size: u64) -> Json {
    match place {
        Place::Register(name) => json!({"register": name, "offset": offset, "size": size}),
        Place::Stack(at) => json!({"stack": at, "offset": offset, "size": size}),
    }
}
