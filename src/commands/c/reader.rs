//! Parses C with libclang, which is loaded only if there is a C source.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use clang::diagnostic::{Diagnostic, Severity};
use clang::{Clang, Entity, Index, TranslationUnit, Unsaved};
use firabi_abi::Target;

use super::declarations::position;
use crate::FortranPosition;
use crate::commands::{Reporter, read_input};
use crate::process::{Failure, Supervised};

const ADVICE: &str = "Install clang 22 (on Debian and Ubuntu: apt-get install clang-22)";

/// The name of a main file that exists only in memory.
const TEXT_NAME: &str = "firabi-input.c";

pub(crate) struct CReader {
    library: Clang,
    /// The loaded library, which `clang-sys` keeps for each thread.
    functions: Option<Arc<clang_sys::SharedLibrary>>,
    /// Where clang's own headers are, which the library does not find by itself.
    resources: String,
    reporter: Reporter,
}

// SAFETY: `Clang` holds no data. Each parse gives its thread the library's functions, and has an
// index of its own, as libclang requires of threads.
unsafe impl Sync for CReader {}

/// clang's errors in a file.
pub(crate) type CErrors = Vec<(String, Option<FortranPosition>)>;

impl CReader {
    pub fn new(reporter: Reporter) -> Result<Self, Failure> {
        let ask = |name| Command::new(name).arg("-print-resource-dir").ask().ok();
        let answer = ["clang-22", "clang"].into_iter().find_map(ask).ok_or_else(|| {
            Failure::message(format!("cannot find clang, which firabi needs to read C. {ADVICE}"))
        })?;
        let library = Clang::new().map_err(|_| {
            Failure::message(format!(
                "cannot load libclang. {ADVICE}, or set LIBCLANG_PATH to its folder"
            ))
        })?;
        let resources = String::from_utf8_lossy(&answer.stdout).trim().to_owned();
        Ok(Self { library, functions: clang_sys::get_library(), resources, reporter })
    }

    /// Parses a file with the user's `flags`, and gives `work` the root of its syntax tree. clang's
    /// errors are reported.
    pub fn read<T>(
        &self,
        path: &Path,
        target: &Target,
        flags: &[String],
        work: impl FnOnce(Entity) -> T,
    ) -> Result<T, Failure> {
        self.try_read(path, target, flags, work)?.map_err(|errors| self.report(&errors))
    }

    fn report(&self, errors: &CErrors) -> Failure {
        for (message, place) in errors {
            self.reporter.error_with_notes(message, place.as_ref(), &[]);
        }
        Failure::REPORTED
    }

    /// [`Self::read`] without reporting clang's errors. Several threads may call it.
    pub fn try_read<T>(
        &self,
        path: &Path,
        target: &Target,
        flags: &[String],
        work: impl FnOnce(Entity) -> T,
    ) -> Result<Result<T, CErrors>, Failure> {
        clang_sys::set_library(self.functions.clone());
        // Read the file first, because libclang does not say why it cannot open one.
        read_input(path)?;
        let absolute = std::path::absolute(path).map_err(Failure::io("read", path))?;
        let index = Index::new(&self.library, false, false);
        let mut parser = index.parser(flag_text(absolute.into())?);
        let tree = parser.arguments(&self.arguments(target, flags)).parse().map_err(|why| {
            let path = path.display();
            Failure::message(format!("clang cannot read '{path}' with these flags: {why}"))
        })?;
        let errors = Self::located_errors(&tree);
        Ok(if errors.is_empty() { Ok(work(tree.get_entity())) } else { Err(errors) })
    }

    /// Parses `text`, keeping macros and `#include` lines in the tree. `work` deals with any errors.
    pub fn read_text<T>(
        &self,
        text: &str,
        target: &Target,
        flags: &[String],
        work: impl for<'tu> FnOnce(&'tu TranslationUnit<'tu>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let index = Index::new(&self.library, false, false);
        let mut parser = index.parser(TEXT_NAME);
        parser.arguments(&self.arguments(target, flags)).detailed_preprocessing_record(true);
        let tree = parser.unsaved(&[Unsaved::new(TEXT_NAME, text)]).parse();
        work(
            &tree.map_err(|why| {
                Failure::message(format!("clang cannot run with these flags: {why}"))
            })?,
        )
    }

    fn arguments(&self, target: &Target, flags: &[String]) -> Vec<String> {
        let ours = [
            format!("--target={target}"),
            // Silence warnings, such as those for the undeclared functions that old C calls.
            "-Wno-everything".to_owned(),
            format!("-resource-dir={}", self.resources),
            // For `<flang/ISO_Fortran_binding.h>`.
            format!("-idirafter{}/../../../include", self.resources),
        ];
        [&ours, flags].concat()
    }

    pub fn errors<'tu>(tree: &'tu TranslationUnit<'tu>) -> Vec<Diagnostic<'tu>> {
        let mut all = tree.get_diagnostics();
        all.retain(|it| it.get_severity() >= Severity::Error);
        all
    }

    pub fn report_errors(&self, tree: &TranslationUnit) -> Result<(), Failure> {
        let errors = Self::located_errors(tree);
        if errors.is_empty() { Ok(()) } else { Err(self.report(&errors)) }
    }

    fn located_errors(tree: &TranslationUnit) -> CErrors {
        let locate = |error: Diagnostic| {
            // If a header ends too early, only a note is in it: that of the bracket left open.
            let notes = error.get_children();
            let mut places =
                [&error].into_iter().chain(&notes).filter_map(|it| position(it.get_location()));
            (error.get_text(), places.find(|it| it.file != Path::new(TEXT_NAME)))
        };
        Self::errors(tree).into_iter().map(locate).collect()
    }
}

/// A flag or a path as libclang takes it.
pub(crate) fn flag_text(word: OsString) -> Result<String, Failure> {
    word.into_string().map_err(|word| {
        Failure::message(format!("clang needs names in UTF-8, and '{}' is not", word.display()))
    })
}
