//! `firabi check`: the calls in each source against the definitions in the others.
//!
//! Both languages are brought to one form, a [`Side`], and `compare.rs` judges two of those.

mod c_source;
mod c_types;
mod cells;
mod compare;
mod data;
mod fir_source;
mod shapes;
mod side;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use firabi_abi::Target;

use super::unit::Unit;
use super::{FrontEndFlags, fortran, parse_target};
use crate::backend::host_triple;
use crate::command::{Failure, Reporter, print_error_stream, read_input};
use crate::driver::Inspector;
use c_source::CReader;
use side::{Side, Source};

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
    let c_reader = if c.is_empty() { None } else { Some(CReader::new()?) };

    let host = [host_triple()];
    let mut outcome = Ok(());
    for triple in if request.targets.is_empty() { &host } else { request.targets } {
        let target = parse_target(triple)?;
        let mut sources = read_fortran(request, &fortran, &fir, &target)?;
        if let Some(reader) = &c_reader {
            sources.extend(reader.read(request, &c, &target)?);
        }
        outcome = outcome.and(report(request, &sources, &target));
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

fn report(request: &Request, sources: &[Source], target: &Target) -> Result<(), Failure> {
    let mut definitions: HashMap<&str, Vec<&Side>> = HashMap::new();
    for definition in sources.iter().flat_map(|source| &source.definitions) {
        definitions.entry(&definition.symbol).or_default().push(definition);
    }
    let suffix = if request.targets.len() > 1 { format!(" (on {target})") } else { String::new() };
    let (mut compared, mut outcome) = (HashSet::new(), Ok(()));
    for source in sources {
        let mut said = HashSet::new();
        for call in &source.calls {
            let Some(candidates) = definitions.get(&*call.symbol) else { continue };
            compared.insert(&call.symbol);
            // Of several definitions the linker takes one, and which is not known here.
            let judged = candidates.iter().map(|it| (compare::differences(call, it, target), it));
            let Some((differences, definition)) = judged.min_by_key(|it| it.0.len()) else {
                continue;
            };
            for message in differences.into_iter().filter(|it| said.insert(it.clone())) {
                let notes = [
                    (&call.declared_at, "the caller declares it here"),
                    (&definition.position, "it is defined here"),
                ];
                let notes =
                    notes.into_iter().filter_map(|(place, note)| Some((place.as_ref()?, note)));
                let (message, notes) = (message + &suffix, notes.collect::<Vec<_>>());
                outcome = Err(request.reporter.error_with_notes(
                    &message,
                    call.position.as_ref(),
                    &notes,
                ));
            }
        }
    }
    if request.verbose {
        let called: HashSet<_> =
            sources.iter().flat_map(|it| &it.calls).map(|it| &it.symbol).collect();
        let mut missing: Vec<_> = called.difference(&compared).map(|it| it.as_str()).collect();
        missing.sort_unstable();
        print_error_stream(format_args!(
            "{target}: {} procedures compared; {} defined in none of the files: {}\n",
            compared.len(),
            missing.len(),
            missing.join(" ")
        ));
    }
    outcome
}
