//! Finding flang 22, and running it.

pub(crate) mod cross;
pub(crate) mod fir_stream;
mod foreign_modules;
pub(crate) mod kinds;
pub(crate) mod link_plan;
pub(crate) mod modules;
mod openmp;
pub(crate) mod plugin;
pub(crate) mod preprocessed;
pub(crate) mod running;
pub(crate) mod target_flags;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output};

use crate::process::{Failure, Supervised};

const SETTING: &str = "FIRABI_FLANG";
const CANDIDATES: [&str; 4] = ["flang-22", "/usr/lib/llvm-22/bin/flang", "flang", "flang-new"];
const RUNTIME_LIBRARIES: [&str; 2] = ["libflang_rt.runtime.a", "libflang_rt.runtime.so"];
const ADVICE: &str = "Install flang 22 (on Debian and Ubuntu: apt-get install flang-22), or set \
                      FIRABI_FLANG to its path";

/// Whether commands are printed (`-v`), or printed and not run (`-###`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Echo {
    #[default]
    Off,
    AndRun,
    Only,
}

pub(crate) struct Flang {
    pub path: PathBuf,
    pub echo: Echo,
}

impl Flang {
    pub fn find(echo: Echo) -> Result<Self, Failure> {
        let found = match std::env::var_os(SETTING).filter(|setting| !setting.is_empty()) {
            Some(setting) => check(&setting)
                .map_err(|why| format!("{SETTING} is '{}', which {why}", setting.display())),
            None => search(candidates()),
        };
        found
            .map(|path| Self { path, echo })
            .map_err(|why| Failure::message(format!("{why}. {ADVICE}")))
    }

    /// The folder of flang's own intrinsic modules.
    pub fn intrinsic_modules(&self) -> std::io::Result<PathBuf> {
        let beside = |bin: &Path| bin.join("../include/flang");
        let usual = beside(self.path.canonicalize()?.parent().unwrap_or(Path::new("/")));
        if usual.is_dir() {
            return Ok(usual);
        }
        // This is a wrapper, so only flang itself knows.
        let banner = ask(&self.path, &["--version"])?.stdout;
        let mut lines = banner.split(|&byte| byte == b'\n');
        let bin = lines.find_map(|line| line.strip_prefix(b"InstalledDir: "));
        Ok(bin.map_or(usual, |bin| beside(OsStr::from_bytes(bin).as_ref())))
    }

    /// Runs flang with our own standard streams.
    pub fn run(&self, arguments: Vec<OsString>) -> Result<(), Failure> {
        let Some(mut command) = self.command(arguments) else { return Ok(()) };
        self.judge(command.run().map_err(Failure::io("run", &self.path))?)
    }

    /// Where a link with these flags looks for libraries.
    pub fn library_folders(&self, flags: &[OsString]) -> Vec<PathBuf> {
        let plan = self.plan(&[flags, &["-lm".into()]].concat());
        plan.map(|it| library_folders(&it.stderr)).unwrap_or_default()
    }

    /// The runtime library that a link with these flags takes.
    pub fn runtime_library(&self, flags: &[OsString]) -> Option<PathBuf> {
        self.library_folders(flags)
            .iter()
            .flat_map(|folder| RUNTIME_LIBRARIES.map(|it| folder.join(it)))
            .find(|it| it.is_file())
    }

    /// Asks flang's driver what it would run. That has no side effects, so it ignores [`Echo`].
    pub fn plan(&self, arguments: &[OsString]) -> Result<Output, Failure> {
        let output = Command::new(&self.path).arg("-###").args(arguments).ask();
        output.map_err(Failure::io("run", &self.path))
    }

    /// The command to run, or `None` if commands are only shown.
    pub fn command(&self, arguments: Vec<OsString>) -> Option<Command> {
        if self.echo != Echo::Off {
            let words =
                std::iter::once(self.path.as_os_str()).chain(arguments.iter().map(|word| &**word));
            let _ = std::io::stderr().write_all(&quoted_line(words));
        }
        let mut command = Command::new(&self.path);
        command.args(arguments);
        (self.echo != Echo::Only).then_some(command)
    }

    pub fn judge(&self, status: ExitStatus) -> Result<(), Failure> {
        match status.code() {
            Some(0) => Ok(()),
            Some(code) => Err(Failure::Reported { status: code as u8 }),
            None => Err(Failure::message(format!("'{}' ended with {status}", self.path.display()))),
        }
    }
}

/// Quotes `words` as one line, both for a shell and for flang's response files.
pub(crate) fn quoted_line<'a>(words: impl Iterator<Item = &'a OsStr>) -> Vec<u8> {
    let mut line = Vec::new();
    for word in words {
        line.extend(b" \"");
        for &byte in word.as_bytes() {
            if b"\"\\$`".contains(&byte) {
                line.push(b'\\');
            }
            line.push(byte);
        }
        line.push(b'"');
    }
    line.push(b'\n');
    line
}

/// The usual names, and then the flang of the LLVM that firabi was built with.
fn candidates() -> impl Iterator<Item = PathBuf> {
    let beside_llvm = option_env!("LLVM_SYS_221_PREFIX").map(|it| Path::new(it).join("bin/flang"));
    CANDIDATES.into_iter().map(PathBuf::from).chain(beside_llvm)
}

/// The first candidate that is flang 22 and has its runtime library. A flang 22 without the library
/// is the last resort, since it can still compile. The error says what was found instead.
fn search(candidates: impl Iterator<Item = PathBuf>) -> Result<PathBuf, String> {
    let mut complaint = "cannot find flang 22, which firabi needs".to_owned();
    let mut last_resort = None;
    for path in candidates.filter_map(|candidate| which::which_all(candidate).ok()).flatten() {
        match check(path.as_os_str()) {
            Ok(path) if has_runtime(&path) => return Ok(path),
            Ok(path) => last_resort = last_resort.or(Some(path)),
            Err(why) => complaint += &format!("; '{}' {why}", path.display()),
        }
    }
    last_resort.ok_or(complaint)
}

/// Where the link looks for libraries, in a plan that `-###` has printed.
fn library_folders(plan: &[u8]) -> Vec<PathBuf> {
    let job = plan.split(|&byte| byte == b'\n').rfind(|line| line.starts_with(b" \""));
    let words = job.and_then(shlex::bytes::split).unwrap_or_default();
    words
        .iter()
        .filter_map(|word| word.strip_prefix(b"-L"))
        .map(|it| OsStr::from_bytes(it).into())
        .collect()
}

/// Whether `flang` can link a program for the host.
fn has_runtime(flang: &Path) -> bool {
    let real = flang.canonicalize().unwrap_or_default();
    let lib = real.ancestors().nth(2).unwrap_or(Path::new("/")).join("lib");
    let holds_it = |folder: &Path| RUNTIME_LIBRARIES.iter().any(|it| folder.join(it).is_file());
    // Running flang is slow, but only a wrapper or an unusual installation needs it.
    let is_on_the_link_line = || {
        let answer = ask(flang, &["-###", "-lm"]).map(|it| it.stderr).unwrap_or_default();
        library_folders(&answer).iter().any(|folder| holds_it(folder))
    };
    holds_it(&lib.join("clang/22/lib").join(crate::llvm::backend::host_triple()))
        || holds_it(&lib)
        || is_on_the_link_line()
}

/// The path of `program` if it is flang 22. The error completes "which ...".
fn check(program: &OsStr) -> Result<PathBuf, String> {
    let path = which::which(program).map_err(|_| "is not a program")?;
    let real = path.canonicalize().map_err(|error| format!("cannot be opened: {error}"))?;
    let name = real.file_name().unwrap_or_default();
    // Trust the name under which LLVM installs it. Running `--version` would double the time for a
    // small file.
    if name == "flang-22" {
        return Ok(path);
    }
    if name.as_bytes().starts_with(b"firabi") {
        return Err("is firabi itself".into());
    }
    let banner = version_banner(&path).map_err(|error| format!("does not run: {error}"))?;
    if banner.contains("flang version 22.") {
        Ok(path)
    } else {
        Err(format!("is not flang 22 but '{banner}'"))
    }
}

fn ask(path: &Path, question: &[&str]) -> std::io::Result<Output> {
    // If `path` is a script that runs firabi, this setting makes it fail instead of recursing
    // forever.
    Command::new(path).args(question).env(SETTING, "/").ask()
}

fn version_banner(path: &Path) -> std::io::Result<String> {
    let output = ask(path, &["--version"])?;
    Ok(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This is a unit test because the commands' tests need flang 22, and so cannot hide it.
    #[test]
    fn the_search_passes_over_other_programs_and_names_them() {
        let search = |names: &[&str]| search(names.iter().map(PathBuf::from));
        assert!(search(&["/absent/flang", "cc", "flang-22"]).unwrap().ends_with("flang-22"));
        let missing = "cannot find flang 22, which firabi needs";
        assert_eq!(search(&["/absent/flang"]).unwrap_err(), missing);
        let complaint = search(&["/absent/flang", "gfortran"]).unwrap_err();
        assert!(complaint.contains("gfortran' is not flang 22 but 'GNU Fortran"), "{complaint}");
    }
}
