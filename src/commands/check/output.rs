//! Prints the findings, for people or as JSON.

use std::collections::HashSet;

use super::findings::{Finding, Kind};
use crate::commands::report::Label;
use crate::commands::{MessageFormat, Reporter};

/// Beyond this, people get the undefined symbols as one list.
const MOST_UNDEFINED: usize = 3;

/// Drops what is said twice, as when several sources include one header. A habit is reported once
/// for the whole project. Errors come last, where a terminal still shows them.
pub(super) fn tidy(findings: &mut Vec<Finding>) {
    let mut said = HashSet::new();
    findings.retain(|it| {
        let place = it.position.as_ref().filter(|_| it.kind.is_error());
        said.insert((it.message.clone(), place.map(|at| (at.file.clone(), at.line))))
    });
    findings.sort_by_key(|it| it.kind.is_error());
}

pub(super) fn print(findings: &[Finding], reporter: Reporter) {
    let listed: Vec<_> =
        findings.iter().filter(|it| it.is_only_a_name).map(|it| &*it.subject).collect();
    let is_folded = reporter.format == MessageFormat::Human && listed.len() > MOST_UNDEFINED;
    if is_folded {
        let message = format!(
            "no file or library defines these {} symbols: {}. Name their libraries with -l",
            listed.len(),
            listed.join(" ")
        );
        print_one(&Finding::new(Kind::UndefinedSymbol, "", message, None), reporter);
    }
    for finding in findings.iter().filter(|it| !(is_folded && it.is_only_a_name)) {
        print_one(finding, reporter);
    }
}

fn print_one(finding: &Finding, reporter: Reporter) {
    let Finding { kind, subject, message, position, notes, .. } = finding;
    let notes: Vec<_> = notes.iter().map(|(at, note)| (at, note.as_str())).collect();
    let label = Label { name: kind.name(), subject };
    reporter.with_notes(kind.severity(), Some(label), message, position.as_ref(), &notes);
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
