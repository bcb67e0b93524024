//! `runtime-effects`: tells LLVM which of the runtime's functions never return, and which only read.

use firabi_ir::{Attr, Module, Result};

use super::entry_point;
use crate::support::Context;

const STOPPING: [&str; 5] =
    ["StopStatement", "StopStatementText", "ReportFatalUserError", "Exit", "Abort"];

/// These read what their arguments point to and nothing else, and cannot fail.
const READING: [&str; 7] = [
    "CharacterCompareScalar",
    "Index",
    "Scan",
    "Verify",
    "LenTrim",
    "IsAssumedSize",
    "IsContiguous",
];

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for function in module.functions_mut() {
        if !function.is_declaration() || !function.name.as_str().starts_with("_FortranA") {
            continue;
        }
        // The forms for scalar strings end in their kind, and those for arrays return nothing.
        let entry = entry_point(function.name);
        let reads = READING.contains(&entry.trim_end_matches(['1', '2', '4']));
        let words: &[_] = match STOPPING.contains(&entry) {
            true => &["noreturn", "cold"],
            false if reads && !function.results().is_empty() => {
                &["nounwind", "willreturn", "readonly"]
            }
            false => continue,
        };
        if !function.attrs.has("passthrough") {
            function.attrs.set("passthrough", Attr::array(words.iter().map(Attr::string)));
        }
    }
    Ok(())
}
