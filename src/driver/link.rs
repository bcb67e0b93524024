//! Linking, through flang's driver, which knows where its runtime and the system's libraries are.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use firabi_abi::Target;
use tempfile::TempDir;

use super::flang::{Echo, Flang, quoted_line};
use super::quad_math;
use crate::command::{Destination, Failure};
use crate::compile::Compiled;

/// A longer command line goes in a response file. Systems allow at least twice this.
const MAX_COMMAND_LINE_BYTES: usize = 64 << 10;

/// Makes a program of one object.
pub(crate) fn link_program(compiled: &Compiled, destination: &Destination) -> Result<(), Failure> {
    let flang = Flang::find(Echo::Off)?;
    let mut linker = Linker::new(&flang, compiled.target.clone())?;
    let object = linker.store(Path::new("program.o"), &compiled.bytes)?;
    linker.add_file(&object);
    linker.add_runtime_support()?;
    linker.run(destination)
}

pub(super) struct Linker<'a> {
    flang: &'a Flang,
    target: Target,
    scratch: TempDir,
    stored_files: usize,
    arguments: Vec<OsString>,
}

impl<'a> Linker<'a> {
    pub fn new(flang: &'a Flang, target: Target) -> Result<Self, Failure> {
        if target.is_gpu() {
            return Err(Failure::message(format!(
                "code for {target} cannot be linked into a program"
            )));
        }
        let scratch = TempDir::with_prefix("firabi-")
            .map_err(Failure::io("make a folder in", &std::env::temp_dir()))?;
        Ok(Self { flang, target, scratch, stored_files: 0, arguments: Vec::new() })
    }

    /// Writes a file that lasts until the link is over.
    pub fn store(&mut self, name: &Path, bytes: &[u8]) -> Result<PathBuf, Failure> {
        // Sources in different folders may have the same name.
        self.stored_files += 1;
        let path = self.scratch.path().join(format!("{}-{}", self.stored_files, name.display()));
        std::fs::write(&path, bytes).map_err(Failure::io("write", &path))?;
        Ok(path)
    }

    pub fn add_flags(&mut self, words: impl IntoIterator<Item = OsString>) {
        self.arguments.extend(words);
    }

    pub fn add_file(&mut self, path: &Path) {
        // Passed this way, nothing can make flang compile the file.
        self.add_flags(["-Xlinker".into(), path.into()]);
    }

    /// Adds what flang's runtime may lack. It must follow everything that could need it.
    pub fn add_runtime_support(&mut self) -> Result<(), Failure> {
        let archive = quad_math::archive(&self.target)
            .map_err(|error| Failure::message(error.to_string()))?;
        if let Some(archive) = archive {
            // CMake reads our link line, and would put any `.a` on it into all later links.
            let path = self.store(Path::new("quad-math.archive"), &archive)?;
            self.add_file(&path);
        }
        Ok(())
    }

    pub fn run(mut self, destination: &Destination) -> Result<(), Failure> {
        let mut arguments = std::mem::take(&mut self.arguments);
        let line = quoted_line(arguments.iter().map(OsString::as_os_str));
        if line.len() > MAX_COMMAND_LINE_BYTES {
            let mut word = OsString::from("@");
            word.push(self.store(Path::new("arguments"), &line)?);
            arguments = vec![word];
        }
        arguments.push(format!("--target={}", self.triple()).into());
        if self.flang.echo == Echo::AndRun {
            arguments.push("-v".into());
        }
        destination.write_through(|output| {
            arguments.extend(["-o".into(), output.into()]);
            self.flang.run(arguments)
        })
    }

    /// flang finds the host's runtime only under its own spelling of the host's triple.
    fn triple(&self) -> String {
        let host = crate::backend::host_triple();
        let is_host = host.parse().is_ok_and(|host| self.target.is_compatible_with(&host));
        if is_host { host } else { self.target.to_string() }
    }
}
