//! Runs the front end for commands that only inspect Fortran. It leaves no files behind.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use firabi_abi::Target;

use super::arguments::{self, classify};
use super::front_end::FrontEnd;
use super::invocation::{Input, Language, Source};
use crate::VariadicFunctions;
use crate::flang::plugin::Product;
use crate::flang::{Echo, Flang};
use crate::process::{Failure, Scratch};

/// What the front end printed, or its messages if it refused the source.
type Answer = Result<Vec<u8>, String>;

pub(crate) struct Inspector<'a> {
    front_end: FrontEnd<'a>,
    /// The front end's working directory. It is searched for modules first, so the modules that are
    /// written here hide any stale ones from a build.
    folder: &'a Path,
    /// From `-x`.
    language: Option<Language>,
    /// From `-fvariadic=`.
    pub variadic: &'a VariadicFunctions,
}

impl Inspector<'_> {
    /// `flags` are those of `firabi-fc`, with absolute paths.
    pub fn with<T>(
        flags: Vec<OsString>,
        target: &Target,
        work: impl FnOnce(&Inspector) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        Self::in_folder(Scratch::folder()?.path(), flags, target, work)
    }

    /// [`Self::with`] for a caller that keeps the modules, which are written to `folder`.
    pub fn in_folder<T>(
        folder: &Path,
        mut flags: Vec<OsString>,
        target: &Target,
        work: impl FnOnce(&Inspector) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        // The front end gets the target's flags only if there is a source among the inputs.
        flags.extend([format!("--target={target}").into(), "-w".into(), "any.f90".into()]);
        let invocation = arguments::parse(flags.into_iter())?;
        let flang = Flang::find(Echo::Off)?;
        let mut front_end = FrontEnd::new(&flang, &invocation)?;
        front_end.folder = Some(folder);
        work(&Inspector {
            front_end,
            folder,
            language: invocation.language,
            variadic: &invocation.options.variadic,
        })
    }

    pub fn is_fortran(path: &Path) -> bool {
        fortran_source(path, None).is_some()
    }

    /// Why there is no plug-in, once a source has been read without it.
    pub fn lack_of_plugin(&self) -> Option<&str> {
        self.front_end.plugin().err()
    }

    /// The FIR of free-form source that firabi has generated.
    pub fn fir_of_text(&self, text: &str) -> Result<Vec<u8>, Failure> {
        let failure = Failure::io("write in", self.folder);
        let mut file =
            tempfile::NamedTempFile::with_suffix_in(".f90", self.folder).map_err(&failure)?;
        file.write_all(text.as_bytes()).map_err(&failure)?;
        self.fir(file.path())?.map_err(Failure::Message)
    }

    /// The FIR with source positions and a list of procedures. Later sources can use this one's modules.
    pub fn fir(&self, path: &Path) -> Result<Answer, Failure> {
        let not_fortran = || Failure::message(format!("'{}' is not Fortran", path.display()));
        let absolute = std::path::absolute(path).map_err(Failure::io("read", path))?;
        let source = fortran_source(&absolute, self.language).ok_or_else(not_fortran)?;
        let ended = self.front_end.quietly(Product::FirWithProcedures, &source)?;
        let ended = ended.expect("commands are not only shown");
        Ok(match ended.status.success() {
            true => Ok(ended.output),
            false => Err(String::from_utf8_lossy(&ended.messages).into_owned()),
        })
    }
}

fn fortran_source(path: &Path, language: Option<Language>) -> Option<Source> {
    match classify(path.to_owned(), language) {
        Ok(Input::Source(source)) if source.language != Language::Fir => Some(source),
        _ => None,
    }
}
