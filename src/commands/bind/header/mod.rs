//! Parses the headers, and has clang work out what its syntax tree does not show.
//!
//! The headers are included by flags, ahead of a main file that we write. That file has a
//! [probe](probes) for each constant and a function for each [call](calls).

mod calls;
pub(super) mod comments;
mod macros;
pub(super) mod probes;

use std::collections::HashMap;

use clang::diagnostic::Diagnostic;
use clang::{Entity, TranslationUnit};
use firabi_abi::Target;

use super::Request;
use crate::commands::c::CReader;
use crate::commands::c::files::Files;
use crate::process::Failure;
pub(super) use calls::Called;
use probes::{Probed, Probes};

pub(super) struct Header<'tu> {
    /// The declarations and macros at file scope, from every file.
    pub entities: Vec<Entity<'tu>>,
    pub files: Files<'tu>,
    /// What each macro and `static const` variable turned out to be, by its name.
    pub probed: HashMap<String, Probed<'tu>>,
    /// For each of the request's calls.
    pub calls: Vec<Called<'tu>>,
}

pub(super) fn read<T>(
    reader: &CReader,
    request: &Request,
    target: &Target,
    work: impl FnOnce(&Header) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let flags = request.clang_flags()?;
    let probes = reader.read_text("", target, &flags, |tree| {
        reader.report_errors(tree)?;
        let entities = tree.get_entity().get_children();
        Ok(Probes::new(&entities, &Files::new(&entities, request.headers.len(), &request.follow)?))
    })?;
    let mut text = String::new();
    if !request.call.is_empty() {
        text = reader.read_text(&calls::prototypes(&request.call), target, &flags, |tree| {
            calls::refuse_errors(&errors_by_line(tree), &request.call)?;
            calls::definitions(&tree.get_entity().get_children(), &request.call)
        })?;
    }
    let first_probe_line = text.lines().count() as u32 + 1;
    text += &probes.source();
    // Most probes fail, since most macros are not constants.
    let flags = [flags, vec!["-ferror-limit=0".to_owned()]].concat();
    reader.read_text(&text, target, &flags, |tree| {
        let errors = errors_by_line(tree);
        calls::refuse_errors(&errors, &request.call)?;
        let (ours, entities): (Vec<_>, Vec<_>) =
            tree.get_entity().get_children().into_iter().partition(is_ours);
        work(&Header {
            files: Files::new(&entities, request.headers.len(), &request.follow)?,
            probed: probes.results(&ours, |line| errors.contains_key(&(first_probe_line + line))),
            calls: calls::called(&ours),
            entities,
        })
    })
}

fn is_ours(entity: &Entity) -> bool {
    entity.is_declaration() && entity.get_location().is_some_and(|it| it.is_in_main_file())
}

/// The first error on each line of the main file.
fn errors_by_line(tree: &TranslationUnit) -> HashMap<u32, String> {
    let line = |error: &Diagnostic| error.get_location().get_expansion_location().line;
    CReader::errors(tree).iter().rev().map(|error| (line(error), error.get_text())).collect()
}
