//! Linking, through flang's driver, which knows where its runtime and the system's libraries are.

use std::ffi::OsString;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};

use firabi_abi::{ObjectFormat, Target};

use super::link_reports::{LinkReports, Names};
use super::quad_math;
use crate::commands::Destination;
use crate::compile::Compiled;
use crate::flang::link_plan::LinkPlan;
use crate::flang::{Echo, Flang, quoted_line};
use crate::process::{Failure, Scratch};

/// A longer command line goes in a response file. Systems allow at least twice this.
const MAX_COMMAND_LINE_BYTES: usize = 64 << 10;

/// Links one object into a program.
pub(crate) fn link_program(compiled: &Compiled, destination: &Destination) -> Result<(), Failure> {
    let flang = Flang::find(Echo::Off)?;
    let mut linker = Linker::new(&flang, compiled.target.clone())?;
    let object = linker.scratch_file(Path::new("program.o"));
    linker.add_file(&object);
    linker.add_runtime_support();
    linker.run(destination, || store(&object, &compiled.bytes))
}

pub(super) fn store(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes).map_err(Failure::io("write", path))
}

pub(super) struct Linker<'a> {
    flang: &'a Flang,
    target: Target,
    scratch: Scratch,
    scratch_files: usize,
    /// Where the archive of quad-precision maths will be written.
    quad_math: Option<PathBuf>,
    arguments: Vec<OsString>,
    output_name: PathBuf,
}

impl<'a> Linker<'a> {
    pub fn new(flang: &'a Flang, target: Target) -> Result<Self, Failure> {
        if target.is_gpu() {
            return Err(Failure::message(format!(
                "code for {target} cannot be linked into a program"
            )));
        }
        let scratch = Scratch::folder()?;
        Ok(Self {
            flang,
            target,
            scratch,
            scratch_files: 0,
            quad_math: None,
            arguments: Vec::new(),
            output_name: PathBuf::new(),
        })
    }

    /// Sets the output's name as it should appear in a dependency file or a link map.
    pub fn name_output(&mut self, name: &Path) {
        self.output_name = name.to_owned();
    }

    /// A path for a temporary file that lasts until the link is over.
    pub fn scratch_file(&mut self, name: &Path) -> PathBuf {
        // Sources in different folders may have the same name.
        self.scratch_files += 1;
        self.scratch.path().join(format!("{}-{}", self.scratch_files, name.display()))
    }

    pub fn add_flags(&mut self, words: impl IntoIterator<Item = OsString>) {
        self.arguments.extend(words);
    }

    pub fn add_file(&mut self, path: &Path) {
        // With `-Xlinker`, flang never tries to compile the file.
        self.add_flags(["-Xlinker".into(), path.into()]);
    }

    /// Adds the functions that flang's runtime may lack. Call it after adding every input that
    /// could need them.
    pub fn add_runtime_support(&mut self) {
        if crate::llvm::backend::is_x86_64_glibc(&self.target) {
            // CMake reads our link line, and would put any `.a` on it into all later links.
            let path = self.scratch_file(Path::new("quad-math.archive"));
            self.add_file(&path);
            self.quad_math = Some(path);
        }
    }

    /// Links. The linker's command line is prepared while `make_inputs` writes the inputs that are
    /// still missing.
    pub fn run(
        mut self,
        destination: &Destination,
        make_inputs: impl FnOnce() -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut arguments = std::mem::take(&mut self.arguments);
        let reports = LinkReports::asked_for_by(&arguments);
        let line = quoted_line(arguments.iter().map(OsString::as_os_str));
        let is_long = line.len() > MAX_COMMAND_LINE_BYTES;
        if is_long {
            let path = self.scratch_file(Path::new("arguments"));
            store(&path, &line)?;
            arguments = vec![OsString::from_iter(["@".as_ref(), path.as_os_str()])];
        }
        arguments.push(format!("--target={}", self.triple()).into());
        if self.flang.echo == Echo::AndRun {
            arguments.push("-v".into());
        }
        // For other formats, flang's driver may set the linker's environment too.
        let is_elf = self.target.object_format() == ObjectFormat::Elf;
        let is_plain = is_elf && !is_long && self.flang.echo == Echo::Off;

        let plan = std::thread::scope(|scope| {
            let plan = scope.spawn(|| is_plain.then(|| LinkPlan::ask(self.flang, &arguments))?);
            let support = scope.spawn(|| self.write_runtime_support());
            make_inputs()?;
            support.join().unwrap_or_else(|panic| resume_unwind(panic))?;
            Ok(plan.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })?;
        destination.write_through(|output| {
            let linked = plan.and_then(|plan| plan.run(output)).unwrap_or_else(|| {
                arguments.extend(["-o".into(), output.into()]);
                self.flang.run(arguments)
            });
            linked.and(reports.correct(&Names {
                scratch_folder: self.scratch.path(),
                staged_output: output,
                output: &self.output_name,
            }))
        })
    }

    fn write_runtime_support(&self) -> Result<(), Failure> {
        let Some(path) = &self.quad_math else { return Ok(()) };
        let archive = quad_math::archive(&self.target);
        store(path, &archive.map_err(|error| Failure::message(error.to_string()))?)
    }

    /// flang finds the host's runtime only under its own spelling of the host's triple.
    fn triple(&self) -> String {
        let host = crate::llvm::backend::host_triple();
        let is_host = host.parse().is_ok_and(|host| self.target.is_compatible_with(&host));
        if is_host { host } else { self.target.to_string() }
    }
}
