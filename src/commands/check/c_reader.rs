//! Parses C with libclang, which is loaded only if there is a C source.

use std::path::Path;
use std::process::Command;

use crate::process::Supervised;

use clang::diagnostic::Severity;
use clang::{Clang, Index};
use firabi_abi::Target;

use super::Request;
use super::c_source::{position, source};
use super::side::Source;
use crate::commands::read_input;
use crate::process::Failure;

const ADVICE: &str = "Install clang 22 (on Debian and Ubuntu: apt-get install clang-22)";

pub(super) struct CReader {
    library: Clang,
    /// Where clang's own headers are, which the library does not find by itself.
    resources: String,
}

impl CReader {
    pub fn new() -> Result<Self, Failure> {
        let ask = |name| Command::new(name).arg("-print-resource-dir").ask().ok();
        let answer = ["clang-22", "clang"].into_iter().find_map(ask).ok_or_else(|| {
            Failure::message(format!("cannot find clang, which firabi needs to read C. {ADVICE}"))
        })?;
        let library = Clang::new().map_err(|_| {
            Failure::message(format!(
                "cannot load libclang. {ADVICE}, or set LIBCLANG_PATH to its folder"
            ))
        })?;
        Ok(Self { library, resources: String::from_utf8_lossy(&answer.stdout).trim().to_owned() })
    }

    pub fn read(
        &self,
        request: &Request,
        paths: &[&Path],
        target: &Target,
    ) -> Result<Vec<Source>, Failure> {
        let not_text = |word: &std::ffi::OsStr| {
            Failure::message(format!("clang needs names in UTF-8, and '{}' is not", word.display()))
        };
        // Silence warnings, such as those for the undeclared functions that old C calls.
        let mut flags = vec![format!("--target={target}"), "-Wno-everything".to_owned()];
        flags.push(format!("-resource-dir={}", self.resources));
        // For `<flang/ISO_Fortran_binding.h>`.
        flags.push(format!("-idirafter{}/../../../include", self.resources));
        for word in request.flags.for_preprocessor()? {
            flags.push(word.into_string().map_err(|word| not_text(&word))?);
        }
        flags.extend_from_slice(request.c_flags);

        let index = Index::new(&self.library, false, false);
        let read = |path: &&Path| {
            // Read the file first, because libclang does not say why it cannot open one.
            read_input(path)?;
            let absolute = std::path::absolute(path).map_err(Failure::io("read", path))?;
            absolute.to_str().ok_or_else(|| not_text(absolute.as_os_str()))?;
            let tree = index.parser(absolute).arguments(&flags).parse().map_err(|why| {
                Failure::message(format!(
                    "clang cannot read '{}' with these flags: {why}",
                    path.display()
                ))
            })?;
            let errors = tree
                .get_diagnostics()
                .into_iter()
                .filter(|it| it.get_severity() >= Severity::Error);
            let reported = errors.map(|error| {
                request.reporter.error_with_notes(
                    &error.get_text(),
                    position(error.get_location()).as_ref(),
                    &[],
                )
            });
            reported.last().map_or_else(|| Ok(source(tree.get_entity(), target)), Err)
        };
        paths.iter().map(read).collect()
    }
}
