//! `firabi check`: the calls in each source against the definitions in the others.
//!
//! Calls and definitions in both languages are converted to a [`Side`](side::Side), and
//! `compare.rs` compares two sides.

mod c_source;
mod c_types;
mod cells;
mod compare;
mod data;
mod fir_source;
mod program;
mod shapes;
mod side;

use std::path::{Path, PathBuf};

use firabi_abi::Target;

use super::c::{CReader, flag_text};
use super::interop::unit::Unit;
use super::interop::{FrontEndFlags, fortran, parse_target};
use crate::commands::fc::Inspector;
use crate::commands::{Reporter, read_input};
use crate::llvm::backend::host_triple;
use crate::process::Failure;
use side::Source;

pub(crate) struct Request<'a> {
    pub files: &'a [PathBuf],
    /// None means the host.
    pub targets: &'a [String],
    pub flags: &'a FrontEndFlags,
    pub c_flags: &'a [String],
    pub reporter: Reporter,
    pub verbose: bool,
}

pub(crate) fn run(request: &Request) -> Result<(), Failure> {
    let mut files: [Vec<&Path>; 3] = Default::default();
    for file in request.files {
        let kind = match file.extension().and_then(|it| it.to_str()) {
            _ if Inspector::is_fortran(file) => 0,
            Some("fir") => 1,
            Some("c" | "i" | "cc" | "cpp" | "cxx") => 2,
            _ => {
                return Err(Failure::message(format!(
                    "'{}' is not Fortran, FIR, C or C++",
                    file.display()
                )));
            }
        };
        files[kind].push(file);
    }
    let [fortran, fir, c] = files;
    let c_reader = if c.is_empty() { None } else { Some(CReader::new(request.reporter)?) };

    let host = [host_triple()];
    let mut outcome = Ok(());
    for triple in if request.targets.is_empty() { &host } else { request.targets } {
        let target = parse_target(triple)?;
        let mut sources = read_fortran(request, &fortran, &fir, &target)?;
        if let Some(reader) = &c_reader {
            sources.extend(read_c(request, reader, &c, &target)?);
        }
        outcome = outcome.and(program::check(request, &sources, &target));
    }
    outcome
}

fn read_fortran(
    request: &Request,
    sources: &[&Path],
    fir: &[&Path],
    target: &Target,
) -> Result<Vec<Source>, Failure> {
    let read = |mut unit: Unit| {
        let layouts = unit.prepare(target, request.flags.underscoring())?;
        fir_source::read(&unit, &layouts).map_err(|error| unit.report(error))
    };
    let mut all = Vec::new();
    if !sources.is_empty() {
        all = Inspector::with(request.flags.for_fortran()?, target, |inspector| {
            let work =
                |path: &Path, fir: Vec<u8>| read(Unit::of_fortran(path, &fir, request.reporter)?);
            fortran::translate(inspector, sources, work)
        })?;
    }
    for path in fir {
        all.push(read(Unit::of_fir(path, read_input(path)?, request.reporter)?)?);
    }
    Ok(all)
}

fn read_c(
    request: &Request,
    reader: &CReader,
    paths: &[&Path],
    target: &Target,
) -> Result<Vec<Source>, Failure> {
    let shared = request.flags.for_preprocessor()?.into_iter().map(flag_text);
    let mut flags: Vec<_> = shared.collect::<Result<_, _>>()?;
    flags.extend_from_slice(request.c_flags);
    let read =
        |path: &&Path| reader.read(path, target, &flags, |root| c_source::source(root, target));
    paths.iter().map(read).collect()
}
