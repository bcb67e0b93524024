//! Runs the front end for commands that only inspect Fortran. It leaves no files behind.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use firabi_abi::Target;

use super::arguments::{self, classify};
use super::front_end::{FrontEnd, SOURCE_POSITIONS};
use super::invocation::{Input, Language, Source};
use crate::flang::{Echo, Flang};
use crate::process::{Failure, Scratch, Supervised};

/// What the front end printed, or its messages if it refused the source.
type Answer = Result<Vec<u8>, String>;

pub(crate) struct Inspector<'a> {
    front_end: FrontEnd<'a>,
    /// The front end's working directory. It is searched for modules first, so the modules that are
    /// written here hide any stale ones from a build.
    folder: &'a Path,
}

impl Inspector<'_> {
    /// `flags` are those of `firabi-fc`, with absolute paths.
    pub fn with<T>(
        mut flags: Vec<OsString>,
        target: &Target,
        work: impl FnOnce(&Inspector) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        // The front end gets the target's flags only if there is a source among the inputs.
        flags.extend([format!("--target={target}").into(), "-w".into(), "any.f90".into()]);
        let invocation = arguments::parse(flags.into_iter())?;
        let folder = Scratch::folder()?;
        let front_end = FrontEnd::new(&Flang::find(Echo::Off)?, &invocation)?;
        work(&Inspector { front_end, folder: folder.path() })
    }

    pub fn is_fortran(path: &Path) -> bool {
        fortran_source(path).is_some()
    }

    /// The FIR with source positions. Later sources can use this one's modules.
    pub fn fir(&self, path: &Path) -> Result<Answer, Failure> {
        self.run(&[&["-emit-fir", "-o", "-"][..], &SOURCE_POSITIONS].concat(), path)
    }

    /// The FIR of free-form source that firabi has generated.
    pub fn fir_of_text(&self, text: &str) -> Result<Vec<u8>, Failure> {
        let failure = Failure::io("write in", self.folder);
        let mut file =
            tempfile::NamedTempFile::with_suffix_in(".f90", self.folder).map_err(&failure)?;
        file.write_all(text.as_bytes()).map_err(&failure)?;
        self.run(&["-emit-fir", "-ffree-form", "-o", "-"], file.path())?.map_err(Failure::Message)
    }

    /// The symbol table of a source. [`Self::fir`] must have been called on it first.
    pub fn symbols(&self, path: &Path) -> Result<String, Failure> {
        let dump = self.run(&["-fdebug-dump-symbols"], path)?.map_err(Failure::Message)?;
        Ok(String::from_utf8_lossy(&dump).into_owned())
    }

    fn run(&self, action: &[&str], path: &Path) -> Result<Answer, Failure> {
        let not_fortran = || Failure::message(format!("'{}' is not Fortran", path.display()));
        let absolute = std::path::absolute(path).map_err(Failure::io("read", path))?;
        let source = fortran_source(&absolute).ok_or_else(not_fortran)?;
        let mut command = self.front_end.command(action, &source)?;
        let output = command.current_dir(self.folder).ask();
        let output = output.map_err(Failure::io("run", command.get_program().as_ref()))?;
        Ok(match output.status.success() {
            true => Ok(output.stdout),
            false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
        })
    }
}

fn fortran_source(path: &Path) -> Option<Source> {
    match classify(path.to_owned(), None) {
        Ok(Input::Source(source)) if source.language != Language::Fir => Some(source),
        _ => None,
    }
}
