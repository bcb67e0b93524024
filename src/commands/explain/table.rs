//! A table for each procedure, with a group of columns for each target.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use firabi_abi::{Extension, Location, Part};

use super::row::{Row, rows};
use super::{Explained, Report};
use crate::commands::interop::procedure::Role;

const HEADINGS: [&str; 4] = ["SIZE", "ALIGN", "TRAVELS", "WHERE"];

pub(super) fn render(reports: &[Report]) -> String {
    let indexes: Vec<HashMap<_, _>> =
        reports.iter().map(|it| it.procedures.iter().map(|it| (it.key(), it)).collect()).collect();
    // The preprocessor can leave a procedure out on some targets.
    let mut seen = HashSet::new();
    let all = reports.iter().flat_map(|report| &report.procedures);
    let tables: Vec<_> = (all.filter(|first| seen.insert(first.key())))
        .map(|first| {
            let columns: Vec<_> =
                indexes.iter().filter_map(|it| it.get(&first.key()).copied()).collect();
            title(first) + &table(&columns) + &llvm(&columns)
        })
        .collect();
    if tables.is_empty() { "There are no procedures.\n".to_owned() } else { tables.join("\n") }
}

fn title(explained: &Explained) -> String {
    let Explained { procedure, position, .. } = explained;
    let mut text = procedure.name.clone();
    if procedure.symbol != procedure.name {
        let _ = write!(text, ", symbol {}", procedure.symbol);
    }
    text += if procedure.is_bind_c { ", BIND(C)" } else { "" };
    text += if procedure.declaration.is_kernel() { ", kernel" } else { "" };
    if let Some(position) = position {
        let verb = if procedure.is_definition { "defined" } else { "declared" };
        let _ = write!(text, ", {verb} at {}:{}", position.file.display(), position.line);
    }
    text + "\n"
}

fn table(columns: &[&Explained]) -> String {
    let all_rows: Vec<_> = columns.iter().map(|explained| rows(explained)).collect();
    let mut roles = Vec::new();
    for row in all_rows.iter().flatten() {
        if !roles.contains(&row.role) {
            roles.push(row.role);
        }
    }
    let find = |role| all_rows.iter().map(move |rows| rows.iter().find(|row| row.role == role));
    let names = roles.iter().map(|&role| {
        let found: Vec<_> = find(role).flatten().collect();
        let mut declarations: Vec<_> = found.iter().map(|row| row.declaration.as_str()).collect();
        if declarations.iter().all(|it| *it == declarations[0]) {
            declarations.truncate(1);
        }
        [label(found[0]), declarations.join(" / ")]
    });
    let mut blocks = vec![align("", ["ARGUMENT", "TYPE"], names)];
    for (explained, rows) in columns.iter().zip(&all_rows) {
        let row = |&role| rows.iter().find(|row| row.role == role).map(cells).unwrap_or_default();
        blocks.push(align(
            explained.layouts.target().llvm_triple(),
            HEADINGS,
            roles.iter().map(row),
        ));
    }
    // Omit the headings if there are no rows.
    let lines = if roles.is_empty() { 0 } else { blocks[0].len() };
    let line = |at: usize| {
        let cells: Vec<_> = blocks.iter().map(|block| block[at].as_str()).collect();
        format!("  {}\n", cells.join(" | ").trim_end())
    };
    (0..lines).map(line).collect()
}

/// Lines padded to the same width: the caption, the headings and the rows.
fn align<const N: usize>(
    caption: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let rows: Vec<_> = std::iter::once(headings.map(String::from)).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..N).filter_map(width).collect();
    let padded = |row: &[String; N]| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ")
    };
    let lines: Vec<_> =
        std::iter::once(caption.to_owned()).chain(rows.iter().map(padded)).collect();
    let width = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    lines.iter().map(|line| format!("{line:width$}")).collect()
}

fn label(row: &Row) -> String {
    let dummy = |index: usize| row.name.map_or_else(|| format!("#{}", index + 1), str::to_owned);
    match row.role {
        Role::Argument(index) => dummy(index),
        Role::Length(index) => format!("hidden: len({})", dummy(index)),
        Role::ResultAddress => "hidden: result".to_owned(),
        Role::ResultLength => "hidden: len(result)".to_owned(),
        Role::HostLink => "hidden: host link".to_owned(),
        Role::Result => "(result)".to_owned(),
    }
}

fn cells(row: &Row) -> [String; 4] {
    let number = |bytes: Option<u64>| bytes.map_or("?".to_owned(), |bytes| bytes.to_string());
    let extension = match row.extension {
        Some(Extension::Sign) => ", sign-extended",
        Some(Extension::Zero) => ", zero-extended",
        _ => "",
    };
    let place = match row.location {
        None => "not known".to_owned(),
        Some(Location::Behind(place)) => place.to_string(),
        Some(Location::Parts(parts)) if parts.len() == 1 => parts[0].place.to_string(),
        Some(Location::Parts(parts)) => {
            let part = |Part { place, offset, size, .. }: &Part| {
                format!("{place} ({offset}-{})", offset + size - 1)
            };
            parts.iter().map(part).collect::<Vec<_>>().join(", ")
        }
    };
    [number(row.size), number(row.align), format!("{}{extension}", row.travels.names().1), place]
}

fn llvm(columns: &[&Explained]) -> String {
    let triple = |explained: &Explained| format!("{}:", explained.layouts.target());
    let width = columns.iter().map(|it| triple(it).len()).max().unwrap_or(0);
    let line = |explained: &&Explained| match columns.len() {
        1 => format!("  {}\n", explained.llvm),
        _ => format!("  {:width$} {}\n", triple(explained), explained.llvm),
    };
    columns.iter().map(line).collect()
}
