//! The findings as SARIF 2.1.0, which code review tools and editors show.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::findings::{Finding, Kind};
use crate::FortranPosition;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ROOT: &str = "SRCROOT";
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Relative paths start at `root`.
pub(super) fn log(findings: &[Finding], root: &Path) -> String {
    let rule = |kind: &Kind| {
        json!({
            "id": kind.name(),
            "shortDescription": {"text": kind.summary()},
            "defaultConfiguration": {"level": kind.severity()},
        })
    };
    let driver = json!({
        "name": "firabi",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Kind::ALL.iter().map(rule).collect::<Value>(),
    });
    let run = json!({
        "tool": {"driver": driver},
        "originalUriBaseIds": {ROOT: artifact(&root.join(""))},
        "results": findings.iter().map(result).collect::<Value>(),
    });
    format!("{:#}\n", json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn result(finding: &Finding) -> Value {
    let note = |(id, (at, text)): (usize, &(FortranPosition, String))| json!({"id": id, "physicalLocation": place(at), "message": message(text)});
    json!({
        "ruleId": finding.kind.name(),
        "level": finding.kind.severity(),
        "message": message(&finding.message),
        "locations": finding.position.iter().map(|at| json!({"physicalLocation": place(at)})).collect::<Value>(),
        "relatedLocations": finding.notes.iter().enumerate().map(note).collect::<Value>(),
    })
}

/// Braces would mark a placeholder, and square brackets a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": text.replace('[', "\\[").replace(']', "\\]")})
}

fn place(at: &FortranPosition) -> Value {
    let region = json!({"startLine": at.line.max(1), "startColumn": at.column.max(1)});
    json!({"artifactLocation": artifact(&at.file), "region": region})
}

fn artifact(path: &Path) -> Value {
    let uri = percent_encode(path.as_os_str().as_bytes(), ESCAPED);
    match path.is_absolute() {
        true => json!({"uri": format!("file://{uri}")}),
        false => json!({"uri": uri.to_string(), "uriBaseId": ROOT}),
    }
}
