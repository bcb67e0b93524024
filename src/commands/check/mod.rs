//! `firabi check`: what each source uses, against what the other sources and libraries define.
//!
//! `inputs/` lists the files with their flags. `fortran/`, `c/` and `library/` convert each to a
//! [`Source`], whose calls and definitions are [`Side`](side::Side)s. `program.rs` pairs those for
//! `compare.rs`, and `variables.rs` compares global data.

mod c;
mod cells;
mod compare;
mod contracts;
mod coverage;
mod data;
mod findings;
mod fortran;
mod habits;
mod inputs;
mod library;
mod linking;
mod output;
mod pair;
mod program;
mod sarif;
mod shapes;
mod side;
mod variables;

use std::path::{Path, PathBuf};

pub(crate) use findings::Ignored;
use firabi_abi::Target;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::interop::{FrontEndFlags, parse_target};
use crate::commands::{Destination, MessageFormat, Reporter};
use crate::llvm::backend::host_triple;
use crate::process::{Failure, print_error_stream};
use coverage::Coverage;
use findings::Finding;
use inputs::Inputs;
use linking::Linking;
use output::counted;
pub(crate) use pair::{Disagreement, against_prototype};
use program::Program;
use side::Source;

pub(crate) struct Request<'a> {
    /// Sources, folders and built libraries.
    pub paths: &'a [PathBuf],
    pub builds: &'a [PathBuf],
    pub excluded: &'a [glob::Pattern],
    pub libraries: &'a [String],
    pub library_folders: &'a [PathBuf],
    /// None means the build's, or else the host.
    pub targets: &'a [String],
    pub flags: &'a FrontEndFlags,
    pub c_flags: &'a [String],
    pub ignored: &'a [Ignored],
    pub denies_warnings: bool,
    pub sarif: Option<&'a Path>,
    pub reporter: Reporter,
    pub verbose: bool,
}

/// What the readers share, for one target.
struct Reading<'a> {
    request: &'a Request<'a>,
    inputs: &'a Inputs,
    target: &'a Target,
    progress: ProgressBar,
}

/// A source, or the warning that a file of a project cannot be read.
type Read = Result<Source, Finding>;

pub(crate) fn run(request: &Request) -> Result<(), Failure> {
    let inputs = Inputs::gather(request)?;
    let sarif = request.sarif.map(|path| Destination::new(path, &inputs.paths())).transpose()?;
    let default = [inputs.triple.clone().unwrap_or_else(host_triple)];
    let triples = if request.targets.is_empty() { &default } else { request.targets };
    let targets: Vec<_> = triples.iter().map(|it| parse_target(it)).collect::<Result<_, _>>()?;

    let mut all = Vec::new();
    for target in &targets {
        let progress = progress_bar(request, inputs.files.len());
        all.extend(check(&Reading { request, inputs: &inputs, target, progress })?);
    }
    if let Some(destination) = sarif {
        let root = std::env::current_dir().map_err(Failure::io("find", Path::new(".")))?;
        destination.write(sarif::log(&all, &root).as_bytes())?;
    }
    let fails = all.iter().any(|it| it.kind.is_error() || request.denies_warnings);
    if fails { Err(Failure::REPORTED) } else { Ok(()) }
}

/// It shows only on a terminal.
fn progress_bar(request: &Request, files: usize) -> ProgressBar {
    if request.reporter.format != MessageFormat::Human {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("reading {pos}/{len} {wide_msg}").expect("a template");
    ProgressBar::new(files as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Reads everything for one target, and prints what it finds.
fn check(reading: &Reading) -> Result<Vec<Finding>, Failure> {
    let Reading { request, target, .. } = *reading;
    let (mut sources, mut findings) = (Vec::new(), Vec::new());
    let mut add = |sources: &mut Vec<Source>, all: Vec<Read>| {
        sources.extend(all.into_iter().filter_map(|it| it.map_err(|it| findings.push(it)).ok()));
    };
    // Each reader converts only those prototypes and procedures that the earlier ones use.
    let (read, modules) = fortran::read(reading)?;
    add(&mut sources, read);
    let read = c::read(reading, &sources)?;
    add(&mut sources, read);
    let files_read = sources.len();
    let read = library::read(reading, &sources)?;
    add(&mut sources, read);
    reading.progress.finish_and_clear();

    let linking = Linking::new(&sources);
    let program = Program::new(&sources, &linking, target);
    let coverage = Coverage::new(&sources, &program);
    let mut undefined = coverage.undefined();
    if !undefined.is_empty() {
        let provided = library::of_the_system(target);
        undefined.retain(|symbol, _| !provided(symbol));
    }
    findings.extend(coverage.about_undefined(&undefined));
    findings.extend(coverage.about_libraries());
    findings.extend(program.findings());
    findings.extend(variables::check(&sources, &linking));

    findings.retain(|finding| !request.ignored.iter().any(|it| it.covers(finding)));
    for finding in &mut findings {
        let notes = finding.notes.iter_mut().map(|(position, _)| position);
        finding.position.iter_mut().chain(notes).for_each(|it| modules.move_to_source(it));
        if request.targets.len() > 1 {
            finding.message += &format!(" (on {target})");
        }
    }
    output::tidy(&mut findings);
    output::print(&findings, request.reporter);
    summarize(reading, files_read, &coverage, &findings);
    if files_read == 0 {
        return Err(Failure::message("no file can be read"));
    }
    Ok(findings)
}

fn summarize(reading: &Reading, files_read: usize, coverage: &Coverage, findings: &[Finding]) {
    let Reading { request, inputs, target, .. } = *reading;
    if request.verbose {
        let missing = coverage.undescribed.keys().filter(|it| !coverage.compared.contains(*it));
        let missing: Vec<_> = missing.copied().collect();
        print_error_stream(format_args!(
            "{target}: {} procedures compared; {} defined in none of the files: {}\n",
            coverage.compared.len(),
            missing.len(),
            missing.join(" ")
        ));
    }
    if inputs.is_project() && request.reporter.format == MessageFormat::Human {
        let errors = findings.iter().filter(|it| it.kind.is_error()).count();
        print_error_stream(format_args!(
            "{target}: read {files_read} of {} and compared {}: {}, {}\n",
            counted(inputs.files.len(), "file"),
            counted(coverage.compared.len(), "procedure"),
            counted(errors, "error"),
            counted(findings.len() - errors, "warning"),
        ));
    }
}

impl Reading<'_> {
    fn show(&self, path: &Path) {
        self.progress.set_message(inputs::shown(path).display().to_string());
    }
}
