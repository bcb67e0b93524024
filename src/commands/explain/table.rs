//! A table for each procedure. It has a group of columns for each target, or for each language if
//! both Fortran and C declare the procedure.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use firabi_abi::{Extension, Location, Part};

use super::prototypes::Prototype;
use super::row::{Row, rows};
use super::{Explained, Report};
use crate::FortranPosition;
use crate::commands::interop::procedure::Role;

const NAME_HEADINGS: [&str; 2] = ["ARGUMENT", "TYPE"];
const HEADINGS: [&str; 4] = ["SIZE", "ALIGN", "TRAVELS", "WHERE"];

/// A procedure or a prototype on one target.
struct Column<'a> {
    key: (&'a str, bool),
    title: String,
    triple: &'a str,
    rows: Vec<Row>,
    /// In LLVM's syntax for Fortran.
    declaration: &'a str,
    /// Lines for below the table.
    remarks: Vec<String>,
}

pub(super) fn render(reports: &[Report]) -> String {
    let mut tables = Vec::new();
    let mut singles = Vec::new();
    for report in reports {
        let prototypes = report.prototypes.as_deref().unwrap_or_default();
        let mut unpaired: HashMap<_, _> =
            prototypes.iter().map(|it| ((&*it.symbol, false), it)).collect();
        for explained in &report.procedures {
            let mut column = Column::of_fortran(explained);
            if let Some(prototype) = unpaired.remove(&column.key) {
                tables.push(comparison(&column, &Column::of_c(prototype, report)));
                continue;
            }
            if report.prototypes.is_some() && !explained.procedure.is_definition {
                column.remarks.push(format!("No C input declares the symbol {}.", column.key.0));
            }
            singles.push(column);
        }
        let rest = prototypes.iter().filter(|it| unpaired.contains_key(&(&*it.symbol, false)));
        singles.extend(rest.map(|it| Column::of_c(it, report)));
    }
    // The preprocessor can leave a procedure out on some targets.
    let mut groups = HashMap::<_, Vec<_>>::new();
    for column in &singles {
        groups.entry(column.key).or_default().push(column);
    }
    let groups = singles.iter().filter_map(|first| groups.remove(&first.key));
    tables.extend(
        groups.map(|group| {
            format!("{}\n{}{}", group[0].title, across_targets(&group), footer(&group))
        }),
    );
    if tables.is_empty() { "There are no procedures.\n".to_owned() } else { tables.join("\n") }
}

impl<'a> Column<'a> {
    fn of_fortran(explained: &'a Explained) -> Self {
        let Explained { procedure, position, .. } = explained;
        let traits =
            [(procedure.is_bind_c, "BIND(C)"), (procedure.declaration.is_kernel(), "kernel")];
        Self {
            key: explained.key(),
            title: title(
                &procedure.name,
                procedure.symbol,
                &traits,
                procedure.is_definition,
                position,
            ),
            triple: explained.layouts.target().llvm_triple(),
            rows: rows(explained),
            declaration: &explained.llvm,
            remarks: Vec::new(),
        }
    }

    fn of_c(prototype: &'a Prototype, report: &'a Report) -> Self {
        let Prototype { name, symbol, position, doubt, .. } = prototype;
        let mut remarks: Vec<_> =
            doubt.iter().map(|why| format!("Not everything is known: {why}.")).collect();
        match prototype.disagreements.as_deref() {
            Some([]) if doubt.is_none() => remarks.push("The two agree.".to_owned()),
            all => remarks.extend(
                all.unwrap_or_default().iter().map(|it| format!("{}: {}", it.severity, it.message)),
            ),
        }
        let traits = [(true, "C"), (prototype.is_variadic, "variadic")];
        Self {
            key: (symbol, false),
            title: title(name, symbol, &traits, prototype.is_definition, position),
            triple: report.target.llvm_triple(),
            rows: prototype.rows.clone(),
            declaration: &prototype.declaration,
            remarks,
        }
    }
}

fn title(
    name: &str,
    symbol: &str,
    traits: &[(bool, &str)],
    is_definition: bool,
    position: &Option<FortranPosition>,
) -> String {
    let mut text = name.to_owned();
    if symbol != name {
        let _ = write!(text, ", symbol {symbol}");
    }
    text.extend(traits.iter().filter(|(holds, _)| *holds).map(|(_, word)| format!(", {word}")));
    if let Some(position) = position {
        let verb = if is_definition { "defined" } else { "declared" };
        let _ = write!(text, ", {verb} at {}:{}", position.file.display(), position.line);
    }
    text
}

/// Puts the values that meet in a call on the same line.
fn comparison(fortran: &Column, c: &Column) -> String {
    let is_result = |row: &&Row| row.role == Role::Result;
    let count = |column: &Column| column.rows.iter().filter(|row| !is_result(row)).count();
    let lines = count(fortran).max(count(c));
    let has_result = fortran.rows.iter().chain(&c.rows).any(|row| is_result(&row));
    let block = |caption: &str, column: &Column| {
        let arguments = (0..lines).map(|at| column.rows.get(at).filter(|row| !is_result(row)));
        let all: Vec<_> =
            arguments.chain(has_result.then(|| column.rows.iter().find(is_result))).collect();
        let names = all
            .iter()
            .map(|row| row.map(|it| [label(it), it.declaration.clone()]).unwrap_or_default());
        let rest = all.iter().map(|row| row.map(cells).unwrap_or_default());
        beside(&[align(caption, NAME_HEADINGS, names), align("", HEADINGS, rest)], "  ")
    };
    let table = indented(&[block("Fortran", fortran), block("C", c)]);
    let remarks: String = c.remarks.iter().map(|line| format!("  {line}\n")).collect();
    format!("{}\nagainst {}, on {}\n{table}{remarks}", fortran.title, c.title, c.triple)
}

fn across_targets(columns: &[&Column]) -> String {
    let mut roles = Vec::new();
    for row in columns.iter().flat_map(|column| &column.rows) {
        if !roles.contains(&row.role) {
            roles.push(row.role);
        }
    }
    let names = roles.iter().map(|&role| {
        let found: Vec<_> =
            columns.iter().flat_map(|it| &it.rows).filter(|row| row.role == role).collect();
        let mut declarations: Vec<_> = found.iter().map(|row| row.declaration.as_str()).collect();
        if declarations.iter().all(|it| *it == declarations[0]) {
            declarations.truncate(1);
        }
        [label(found[0]), declarations.join(" / ")]
    });
    let mut blocks = vec![align("", NAME_HEADINGS, names)];
    for column in columns {
        let row =
            |&role| column.rows.iter().find(|row| row.role == role).map(cells).unwrap_or_default();
        blocks.push(align(column.triple, HEADINGS, roles.iter().map(row)));
    }
    indented(&blocks)
}

fn beside(blocks: &[Vec<String>], separator: &str) -> Vec<String> {
    let line =
        |at: usize| blocks.iter().map(|block| &*block[at]).collect::<Vec<_>>().join(separator);
    (0..blocks[0].len()).map(line).collect()
}

/// Nothing if there are only the caption and the headings.
fn indented(blocks: &[Vec<String>]) -> String {
    let lines = beside(blocks, " | ");
    lines
        .iter()
        .filter(|_| lines.len() > 2)
        .map(|line| format!("  {}\n", line.trim_end()))
        .collect()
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
    let dummy = |index: usize| row.name.clone().unwrap_or_else(|| format!("#{}", index + 1));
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
    let place = match &row.location {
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

/// The declarations, with their targets if they differ, and then the remarks.
fn footer(columns: &[&Column]) -> String {
    let width = columns.iter().map(|it| it.triple.len() + 1).max().unwrap_or(0);
    let declaration =
        |column: &&Column| match columns.iter().all(|it| it.declaration == column.declaration) {
            true => column.declaration.to_owned(),
            false => format!("{:width$} {}", format!("{}:", column.triple), column.declaration),
        };
    let lines =
        columns.iter().map(declaration).chain(columns.iter().flat_map(|it| it.remarks.clone()));
    let mut seen = HashSet::new();
    lines.filter(|line| seen.insert(line.clone())).map(|line| format!("  {line}\n")).collect()
}
