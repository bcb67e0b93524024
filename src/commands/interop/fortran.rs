//! Runs the front end on Fortran sources, which may be given in any order.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::commands::fc::Inspector;
use crate::commands::read_input;
use crate::process::{Failure, print_error_stream};
use crate::threads;

/// The compiler flags that can change a procedure's interface.
#[derive(clap::Args)]
pub(crate) struct FrontEndFlags {
    /// Look here for included files and modules
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,

    /// A flag for the Fortran, such as -fdefault-integer-8 or -fno-underscoring
    #[arg(short = 'f', value_name = "FLAG")]
    dialect: Vec<String>,

    /// Any other flag of firabi-fc, such as -cpp
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    fortran_flag: Vec<String>,
}

impl FrontEndFlags {
    /// The `-I` and `-D` flags, with absolute paths so that they work in any folder.
    pub(crate) fn for_preprocessor(&self) -> Result<Vec<OsString>, Failure> {
        let mut words = Vec::new();
        for folder in &self.include {
            words.extend(["-I".into(), absolute(folder)?.into()]);
        }
        words.extend(self.define.iter().map(|definition| format!("-D{definition}").into()));
        Ok(words)
    }

    pub(crate) fn for_fortran(&self) -> Result<Vec<OsString>, Failure> {
        let mut words = self.for_preprocessor()?;
        words.extend(["-I".into(), absolute(Path::new("."))?.into()]);
        words.extend(self.fortran_only().map(OsString::from));
        Ok(words)
    }

    pub(crate) fn underscoring(&self) -> bool {
        let choices = self.fortran_only().filter(|flag| flag.ends_with("underscoring"));
        choices.last().is_none_or(|flag| flag == "-funderscoring")
    }

    fn fortran_only(&self) -> impl Iterator<Item = String> {
        self.dialect.iter().map(|flag| format!("-f{flag}")).chain(self.fortran_flag.iter().cloned())
    }
}

fn absolute(path: &Path) -> Result<PathBuf, Failure> {
    std::path::absolute(path).map_err(Failure::io("find", path))
}

/// Calls `work` with the FIR of each source, and returns the results in the order of `paths`.
pub(crate) fn translate<T: Send>(
    inspector: &Inspector,
    paths: &[&Path],
    work: impl Fn(&Path, Vec<u8>) -> Result<T, Failure> + Sync,
) -> Result<Vec<T>, Failure> {
    let mut pending = Vec::new();
    for (index, &path) in paths.iter().enumerate() {
        pending.push(Source::scan(index, path, &String::from_utf8_lossy(&read_input(path)?)));
    }
    let mut done = Vec::new();
    let mut is_stuck = false;
    while !pending.is_empty() {
        // The scan sees neither included files nor `#if`. So a source that fails is tried again
        // after the others, and before giving up every source is tried, even if a module that it
        // needs is missing.
        let missing: HashSet<_> = pending.iter().flat_map(|it| it.defines.clone()).collect();
        let (ready, waiting): (Vec<_>, _) =
            pending.into_iter().partition(|it| is_stuck || !it.waits_for(&missing));
        pending = waiting;
        let attempt = |source: &Source| match inspector.fir(source.path)? {
            Ok(fir) => work(source.path, fir).map(Ok),
            Err(messages) => Ok(Err(messages)),
        };
        let outcomes: Vec<_> =
            threads::spread_fully(|| ready.par_iter().map(attempt).collect::<Result<_, _>>())?;
        let (before, mut complaints) = (done.len(), Vec::new());
        for (source, outcome) in ready.into_iter().zip(outcomes) {
            match outcome {
                Ok(result) => done.push((source.index, result)),
                Err(messages) => {
                    complaints.push((source.waits_for(&missing), messages));
                    pending.push(source);
                }
            }
        }
        if is_stuck && done.len() == before {
            // Hide the errors of sources that lack a module, if another error is the cause.
            let has_cause = complaints.iter().any(|(waits, _)| !waits);
            for (_, messages) in complaints.iter().filter(|(waits, _)| *waits != has_cause) {
                print_error_stream(format_args!("{messages}"));
            }
            return Err(Failure::REPORTED);
        }
        is_stuck = done.len() == before;
    }
    done.sort_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

/// A source with the modules that it seems to define, and the others that it seems to use.
#[derive(Debug, PartialEq)]
struct Source<'a> {
    index: usize,
    path: &'a Path,
    defines: Vec<String>,
    uses: Vec<String>,
}

impl<'a> Source<'a> {
    fn scan(index: usize, path: &'a Path, text: &str) -> Self {
        let (mut defines, mut uses) = (Vec::new(), Vec::new());
        let text = text.to_ascii_lowercase();
        let code = text.lines().filter_map(|line| line.split('!').next());
        for statement in code.flat_map(|line| line.split(';')) {
            let words = statement.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
            let words: Vec<_> = words.filter(|word| !word.is_empty()).take(4).collect();
            match words[..] {
                ["module", name] => defines.push(name.to_owned()),
                ["use", "non_intrinsic", name, ..] | ["use", name, ..] => {
                    uses.push(name.to_owned())
                }
                ["submodule", ref parents @ .., name] => {
                    uses.extend(parents.iter().map(|&parent| parent.to_owned()));
                    defines.push(name.to_owned());
                }
                _ => {}
            }
        }
        uses.retain(|module| !defines.contains(module));
        Self { index, path, defines, uses }
    }

    fn waits_for(&self, missing: &HashSet<String>) -> bool {
        self.uses.iter().any(|module| missing.contains(module))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scan_finds_modules_and_their_users() {
        let text = "\u{feff}MODULE Grid ! use nothing\r\n use, non_intrinsic :: kinds, only: dp\r\n\
                    module procedure area\nend module\nsubmodule (shapes:round) ball; use grid";
        let source = Source::scan(0, Path::new("a.f90"), text);
        assert_eq!(source.defines, ["grid", "ball"]);
        assert_eq!(source.uses, ["kinds", "shapes", "round"]);
    }
}
