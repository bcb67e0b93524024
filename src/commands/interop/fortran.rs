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
    let attempt = |index: usize| match inspector.fir(paths[index])? {
        Ok(fir) => work(paths[index], fir).map(Ok),
        Err(messages) => Ok(Err(messages)),
    };
    let outcomes = in_module_order(&scan(paths)?, attempt)?;
    if outcomes.iter().any(Result::is_err) {
        return Err(report(outcomes.iter().filter_map(|it| it.as_ref().err())));
    }
    Ok(outcomes.into_iter().flatten().collect())
}

/// Why the front end refused a source.
pub(crate) struct Refusal {
    pub messages: String,
    /// A module that it uses, whose own source was refused.
    pub missing_module: Option<String>,
}

/// Hides the errors of sources that lack a module, if another error is the cause.
pub(crate) fn report<'a>(refusals: impl Iterator<Item = &'a Refusal> + Clone) -> Failure {
    let has_cause = refusals.clone().any(|it| it.missing_module.is_none());
    for refusal in refusals.filter(|it| it.missing_module.is_some() != has_cause) {
        print_error_stream(format_args!("{}", refusal.messages));
    }
    Failure::REPORTED
}

/// Calls `attempt` in parallel with the index of each source, after the sources of its modules.
/// The inner error of `attempt` has the front end's messages.
pub(crate) fn in_module_order<T: Send>(
    scans: &[Scan],
    attempt: impl Fn(usize) -> Result<Result<T, String>, Failure> + Sync,
) -> Result<Vec<Result<T, Refusal>>, Failure> {
    let mut outcomes: Vec<Option<Result<T, String>>> = scans.iter().map(|_| None).collect();
    // How many sources were done when each was last tried.
    let mut tried_after = vec![0; scans.len()];
    let missing = loop {
        let open: Vec<_> =
            (0..scans.len()).filter(|&it| !matches!(outcomes[it], Some(Ok(_)))).collect();
        let missing: HashSet<_> = open.iter().flat_map(|&it| &scans[it].defines).collect();
        let done = scans.len() - open.len();
        let is_ready =
            |&it: &usize| outcomes[it].is_none() && scans[it].missing_module(&missing).is_none();
        let mut ready: Vec<_> = open.iter().copied().filter(is_ready).collect();
        if ready.is_empty() {
            // The scan sees neither included files nor `#if`. So at the end every source is tried,
            // and one that lacked a module is tried again if another source has been done since.
            let may_succeed = |&it: &usize| match &outcomes[it] {
                Some(Err(messages)) => tried_after[it] < done && messages.contains("module"),
                _ => true,
            };
            ready = open.into_iter().filter(may_succeed).collect();
        }
        if ready.is_empty() {
            break missing;
        }
        let each = ready.par_iter().with_max_len(1).map(|&index| attempt(index));
        let results: Vec<_> = threads::spread_fully(|| each.collect::<Result<_, _>>())?;
        for (index, result) in ready.into_iter().zip(results) {
            (outcomes[index], tried_after[index]) = (Some(result), done);
        }
    };
    let finish = |(outcome, scan): (Result<T, String>, &Scan)| {
        outcome.map_err(|messages| Refusal {
            messages,
            missing_module: scan.missing_module(&missing).cloned(),
        })
    };
    Ok(outcomes.into_iter().flatten().zip(scans).map(finish).collect())
}

pub(crate) fn scan(paths: &[&Path]) -> Result<Vec<Scan>, Failure> {
    paths.iter().map(|path| Ok(Scan::new(&String::from_utf8_lossy(&read_input(path)?)))).collect()
}

/// The modules that a source seems to define, and the others that it seems to use.
pub(crate) struct Scan {
    pub defines: Vec<String>,
    uses: Vec<String>,
}

impl Scan {
    fn new(text: &str) -> Self {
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
        Self { defines, uses }
    }

    fn missing_module(&self, missing: &HashSet<&String>) -> Option<&String> {
        self.uses.iter().find(|module| missing.contains(module))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scan_finds_modules_and_their_users() {
        let text = "\u{feff}MODULE Grid ! use nothing\r\n use, non_intrinsic :: kinds, only: dp\r\n\
                    module procedure area\nend module\nsubmodule (shapes:round) ball; use grid";
        let source = Scan::new(text);
        assert_eq!(source.defines, ["grid", "ball"]);
        assert_eq!(source.uses, ["kinds", "shapes", "round"]);
    }
}
