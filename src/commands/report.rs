//! Errors, warnings and timings on standard error, for people or as JSON.

use std::fmt::Write as _;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::json;

use super::bug;
use super::excerpt::Excerpt;
use crate::error::line_and_column;
use crate::process::{Failure, print_error_stream, program_name};
use crate::timings::Timings;
use crate::{Error, FortranPosition, InputError, Warnings};

/// The most errors that are printed for one file.
const MOST_ERRORS: usize = 20;

static CHOSEN: OnceLock<Reporter> = OnceLock::new();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum MessageFormat {
    #[default]
    Human,
    /// One object on each line
    Json,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reporter {
    pub format: MessageFormat,
    pub show_timings: bool,
}

/// The names by which a message can be silenced: that of its kind, and of what it is about.
#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub name: &'a str,
    pub subject: &'a str,
}

impl Reporter {
    /// Makes this the process's reporter, for asynchronous messages such as crashes and for the
    /// command's final error.
    pub fn choose(self) -> Self {
        *CHOSEN.get_or_init(|| self)
    }

    pub(super) fn chosen() -> Self {
        CHOSEN.get().copied().unwrap_or_default()
    }

    pub(super) fn bug(self, message: &str, file: Option<&Path>) -> Failure {
        let place = file.map(|file| Place { file, position: None });
        self.error(&format!("{message}\n{}", bug::ADVICE), place, None);
        Failure::Reported { status: bug::STATUS }
    }

    /// Prints `failure`, unless it has already been reported.
    pub fn failure(self, failure: Failure) -> Failure {
        match failure {
            Failure::Message(message) => self.error(&message, None, None),
            reported => reported,
        }
    }

    /// Reports an error in FIR that the user can open: `fir` is the content of `file`.
    pub fn error_in_fir(self, error: &Error, file: &Path, fir: &[u8]) -> Failure {
        let Error::Input(error) = error else { return self.error_in_fortran(error, file) };
        self.input_errors(error, file, Some(fir))
    }

    /// Prints the warnings that have been collected. `fir` is the content of `file`, if that is FIR.
    pub fn warnings(self, warnings: &Warnings, file: &Path, fir: Option<&[u8]>) {
        for warning in warnings.take() {
            self.about_input("warning", &warning.into(), file, fir);
        }
    }

    fn input_errors(self, first: &InputError, file: &Path, fir: Option<&[u8]>) -> Failure {
        for error in std::iter::once(first).chain(&first.others).take(MOST_ERRORS) {
            self.about_input("error", error, file, fir);
        }
        match (1 + first.others.len()).saturating_sub(MOST_ERRORS) {
            0 => Failure::REPORTED,
            more => {
                self.error(&format!("and {more} more"), Some(Place { file, position: None }), None)
            }
        }
    }

    fn about_input(self, severity: &str, fault: &InputError, file: &Path, fir: Option<&[u8]>) {
        let in_fortran = fault.fortran.as_ref().map(Place::in_fortran);
        let (place, origin) = match fir {
            Some(fir) => (Place::at_offset(file, fir, fault.offset), in_fortran),
            None => (in_fortran.unwrap_or(Place { file, position: None }), None),
        };
        self.print(severity, &fault.message, Some(place), origin);
    }

    /// Reports an error in the FIR that the front end generated from `file`. The user never sees
    /// that FIR.
    pub fn error_in_fortran(self, error: &Error, file: &Path) -> Failure {
        match error {
            Error::Input(error) => self.input_errors(error, file, None),
            Error::Internal(_) => self.bug(&error.to_string(), Some(file)),
            Error::Options(message) => self.error(message, None, None),
        }
    }

    /// Reports an error that concerns several places in the user's sources.
    pub fn error_with_notes(
        self,
        message: &str,
        at: Option<&FortranPosition>,
        notes: &[(&FortranPosition, &str)],
    ) -> Failure {
        self.with_notes("error", None, message, at, notes);
        Failure::REPORTED
    }

    pub fn with_notes(
        self,
        severity: &str,
        label: Option<Label>,
        message: &str,
        at: Option<&FortranPosition>,
        notes: &[(&FortranPosition, &str)],
    ) {
        let place = at.map(Place::in_fortran);
        let notes = notes.iter().map(|&(at, note)| (Place::in_fortran(at), note));
        if self.format == MessageFormat::Json {
            let with_message = |place: Option<Place>, message: &str| {
                let mut fields = place.map_or_else(|| json!({}), |place| place.to_json());
                fields["message"] = message.into();
                fields
            };
            let mut report = with_message(place, message);
            report["kind"] = severity.into();
            if let Some(Label { name, subject }) = label {
                (report["name"], report["subject"]) = (name.into(), subject.into());
            }
            report["notes"] = notes.map(|(place, note)| with_message(Some(place), note)).collect();
            print_error_stream(format_args!("{report}\n"));
        } else {
            let name = label.map(|it| format!(" [{}]", it.name)).unwrap_or_default();
            self.print(severity, &format!("{message}{name}"), place, None);
            let notes: String = notes.map(|(place, note)| place.describe("note", note)).collect();
            print_error_stream(format_args!("{notes}"));
        }
    }

    pub fn timings(self, timings: &Timings) {
        if !self.show_timings {
            return;
        }
        let stages = timings.stages();
        let total: Duration = stages.iter().map(|(_, took)| *took).sum();
        if self.format == MessageFormat::Json {
            let stages: Vec<_> = stages
                .iter()
                .map(|(name, took)| json!({"name": name, "seconds": took.as_secs_f64()}))
                .collect();
            let mut report =
                json!({"kind": "timings", "stages": stages, "seconds": total.as_secs_f64()});
            if let Some(reason) = &timings.compiled_whole {
                report["compiled_whole"] = reason.as_str().into();
            }
            return print_error_stream(format_args!("{report}\n"));
        }
        let mut table = String::new();
        for (name, took) in
            stages.iter().map(|(name, took)| (name.as_str(), *took)).chain([("total", total)])
        {
            let _ = writeln!(table, "{:>10.2} ms  {name}", took.as_secs_f64() * 1e3);
        }
        if let Some(reason) = &timings.compiled_whole {
            let _ = writeln!(table, "compiled whole: {reason}");
        }
        print_error_stream(format_args!("{table}"));
    }

    fn error(self, message: &str, place: Option<Place>, origin: Option<Place>) -> Failure {
        self.print("error", message, place, origin);
        Failure::REPORTED
    }

    fn print(self, severity: &str, message: &str, place: Option<Place>, origin: Option<Place>) {
        let text = match (self.format, &place) {
            (MessageFormat::Json, _) => {
                let mut report = place.as_ref().map_or_else(|| json!({}), Place::to_json);
                report["kind"] = severity.into();
                report["message"] = message.into();
                if let Some(origin) = origin {
                    report["fortran"] = origin.to_json();
                }
                format!("{report}\n")
            }
            (MessageFormat::Human, None) => format!("{}: {severity}: {message}\n", program_name()),
            (MessageFormat::Human, Some(place)) => {
                let note = origin.map(|origin| origin.describe("note", "from this Fortran"));
                place.describe(severity, message) + &note.unwrap_or_default()
            }
        };
        print_error_stream(format_args!("{text}"));
    }
}

struct Place<'a> {
    file: &'a Path,
    position: Option<Position>,
}

struct Position {
    line: usize,
    column: usize,
    excerpt: Option<Excerpt>,
}

impl<'a> Place<'a> {
    fn at_offset(file: &'a Path, text: &[u8], offset: Option<usize>) -> Self {
        let position = offset.map(|offset| {
            let (line, column) = line_and_column(text, offset);
            Position { line, column, excerpt: Excerpt::new(text, line, column) }
        });
        Self { file, position }
    }

    fn in_fortran(position: &'a FortranPosition) -> Self {
        let (line, column) = (position.line as usize, position.column as usize);
        // The name comes from the input, and reading a pipe or a device might never end.
        let text = position.file.is_file().then(|| std::fs::read(&position.file).ok()).flatten();
        let excerpt = text.and_then(|text| Excerpt::new(&text, line, column));
        Self { file: &position.file, position: Some(Position { line, column, excerpt }) }
    }

    fn describe(&self, severity: &str, message: &str) -> String {
        let file = self.file.display();
        let Some(Position { line, column, excerpt }) = &self.position else {
            return format!("{file}: {severity}: {message}\n");
        };
        let mut text = format!("{file}:{line}:{column}: {severity}: {message}\n");
        if let Some(Excerpt { text: source, caret }) = excerpt {
            let _ = writeln!(text, "  {source}\n  {:caret$}^", "");
        }
        text
    }

    fn to_json(&self) -> serde_json::Value {
        let mut fields = json!({"file": self.file.to_string_lossy()});
        if let Some(position) = &self.position {
            fields["line"] = position.line.into();
            fields["column"] = position.column.into();
            if let Some(excerpt) = &position.excerpt {
                fields["source"] = excerpt.text.as_str().into();
            }
        }
        fields
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(text: &str, needle: &str) -> String {
        Place::at_offset(Path::new("a.fir"), text.as_bytes(), text.find(needle))
            .describe("error", "no")
    }

    #[test]
    fn caret_counts_characters_and_ignores_line_endings() {
        assert_eq!(describe("one\r\né\tbad\r\n", "bad"), "a.fir:2:4: error: no\n  é bad\n    ^\n");
    }

    #[test]
    fn byte_order_mark_is_no_column() {
        assert_eq!(describe("\u{feff}bad", "bad"), "a.fir:1:1: error: no\n  bad\n  ^\n");
    }
}
