//! `--remarks`: which loops were rewritten, and why each call was or was not inlined, on standard error.

use std::fmt::Write as _;
use std::path::Path;

use firabi_passes::Remark;
use serde_json::json;

use super::excerpt::BYTE_ORDER_MARK;
use super::report::{MessageFormat, Reporter};
use crate::Options;
use crate::process::print_error_stream;

impl Reporter {
    /// Prints the remarks. Each has its Fortran position if `fir` records one, and otherwise its
    /// position in `fir`, the content of `file`.
    pub fn remarks(self, options: &Options, file: &Path, fir: &[u8]) {
        let Some(remarks) = &options.remarks else { return };
        let first = if fir.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let later = (1..).zip(fir).filter_map(|(next, &byte)| (byte == b'\n').then_some(next));
        let line_starts: Vec<usize> = std::iter::once(first).chain(later).collect();
        let mut text = String::new();
        let place = |location: firabi_ir::Location| match location.source() {
            Some(source) => {
                (String::from_utf8_lossy(source.file), source.line as usize, source.column as usize)
            }
            None => {
                let offset = location.offset().unwrap_or(0).max(first);
                let line = line_starts.partition_point(|&start| start <= offset);
                (file.to_string_lossy(), line, offset - line_starts[line - 1] + 1)
            }
        };
        for change in remarks.take_changes() {
            let ((file, line, column), message) = (place(change.location), change.message);
            let _ = match self.format {
                MessageFormat::Human => writeln!(text, "{file}:{line}:{column}: remark: {message}"),
                // A reader of the inliner's remarks expects other fields of that kind.
                MessageFormat::Json => {
                    let fields = json!({"kind": "optimisation", "pass": change.pass, "message": message, "file": file, "line": line, "column": column});
                    writeln!(text, "{fields}")
                }
            };
        }
        for remark in remarks.take() {
            let (file, line, column) = place(remark.location);
            let _ = match self.format {
                MessageFormat::Human => writeln!(text, "{file}:{line}:{column}: remark: {remark}"),
                MessageFormat::Json => writeln!(text, "{}", to_json(&remark, &file, line, column)),
            };
        }
        print_error_stream(format_args!("{text}"));
    }
}

fn to_json(remark: &Remark, file: &str, line: usize, column: usize) -> serde_json::Value {
    json!({
        "kind": "remark",
        "message": remark.to_string(),
        "file": file,
        "line": line,
        "column": column,
        "caller": remark.caller.as_str(),
        "callee": remark.callee.map(|callee| callee.as_str()),
        "inlined": remark.is_inlined,
        "reason": remark.reason,
    })
}
