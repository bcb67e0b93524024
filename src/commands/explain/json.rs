//! The JSON that `docs/explain.md` describes.

use firabi_abi::{Extension, Location, Place, Target};
use serde_json::{Value as Json, json};

use super::prototypes::Prototype;
use super::row::{Row, rows};
use super::{Explained, Report};
use crate::FortranPosition;
use crate::commands::interop::procedure::Role;

/// Goes up only when a field is removed or changes its meaning.
const VERSION: u32 = 1;

pub(super) fn render(reports: &[Report]) -> String {
    let target = |report: &Report| {
        let procedures: Json = report.procedures.iter().map(procedure).collect();
        let prototypes: Json =
            report.prototypes.iter().flatten().map(|it| prototype(it, &report.target)).collect();
        json!({"triple": report.target.llvm_triple(), "procedures": procedures, "prototypes": prototypes})
    };
    let targets: Json = reports.iter().map(target).collect();
    format!("{:#}\n", json!({"version": VERSION, "targets": targets}))
}

fn procedure(explained: &Explained) -> Json {
    let Explained { procedure, position, layouts, .. } = explained;
    let (arguments, result) = values(&rows(explained), layouts.target());
    json!({
        "name": procedure.name,
        "symbol": procedure.symbol,
        "defined": procedure.is_definition,
        "bind_c": procedure.is_bind_c,
        "kernel": procedure.declaration.is_kernel(),
        "device": explained.is_device_code.then(|| layouts.target().llvm_triple()),
        "source": position.as_ref().map(source),
        "llvm": explained.llvm,
        "arguments": arguments,
        "result": result,
    })
}

fn prototype(prototype: &Prototype, target: &Target) -> Json {
    let (arguments, result) = values(&prototype.rows, target);
    let disagreements = prototype.disagreements.as_ref().map(|all| {
        all.iter()
            .map(|it| json!({"severity": it.severity, "message": it.message}))
            .collect::<Json>()
    });
    json!({
        "name": prototype.name,
        "symbol": prototype.symbol,
        "defined": prototype.is_definition,
        "variadic": prototype.is_variadic,
        "source": prototype.position.as_ref().map(source),
        "declaration": prototype.declaration,
        "arguments": arguments,
        "result": result,
        "disagreements": disagreements,
    })
}

fn source(position: &FortranPosition) -> Json {
    json!({"file": position.file.to_string_lossy(), "line": position.line, "column": position.column})
}

/// The list of arguments, and the result.
fn values(rows: &[Row], target: &Target) -> (Json, Option<Json>) {
    let value = |row| value(row, u64::from(target.pointer_bits() / 8));
    let (result, arguments): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row.role == Role::Result);
    (arguments.into_iter().map(value).collect(), result.into_iter().map(value).next())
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
    let locations = row.location.as_ref().map(|location| match location {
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
        "fir_type": row.fir_type.map(|it| it.to_string()),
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
