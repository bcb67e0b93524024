//! The front end for commands that only look at Fortran, and leave no files behind.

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
    /// The front end runs here. It looks for modules in its working folder before any other, so
    /// those that it writes here hide any stale ones of a build.
    folder: &'a Path,
}

impl Inspector<'_> {
    /// `flags` are those of `firabi-fc`, with absolute paths.
    pub fn with<T>(
        mut flags: Vec<OsString>,
        target: &Target,
        work: impl FnOnce(&Inspector) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        // Only with a source among its inputs is the front end told the target.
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

    /// For free-form source that we wrote ourselves.
    pub fn fir_of_text(&self, text: &str) -> Result<Vec<u8>, Failure> {
        let failure = Failure::io("write in", self.folder);
        let mut file =
            tempfile::NamedTempFile::with_suffix_in(".f90", self.folder).map_err(&failure)?;
        file.write_all(text.as_bytes()).map_err(&failure)?;
        self.run(&["-emit-fir", "-ffree-form", "-o", "-"], file.path())?.map_err(Failure::Message)
    }

    /// The table of symbols of a source that has been through [`Self::fir`].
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
