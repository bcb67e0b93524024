//! `firabi-fc`: takes flang's command line, and runs flang's front end, firabi's back end and the
//! linker.

mod arguments;
mod checks;
mod dependencies;
mod flag_table;
mod floating_point;
mod front_end;
mod help;
mod inspect;
mod instrumentation;
mod invocation;
mod link;
mod link_reports;
mod openmp;
mod own_procedures;
mod quad_math;
mod response_files;
mod search_folders;
mod translate;
mod warnings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub(crate) use help::accepted_flags;
pub(crate) use inspect::Inspector;
pub(crate) use link::link_program;
pub(crate) use response_files::expand as expand_response_files;

use crate::commands::{self, Destination};
use crate::flang::Flang;
use crate::flang::plugin::Product;
use crate::process::{Failure, print_error_stream, program_name};
use front_end::FrontEnd;
use invocation::{Input, Invocation, Language, Question, Source, Stage};
use link::Linker;
use translate::Translator;

/// Runs `firabi-fc` with the process's arguments.
pub fn main() -> ExitCode {
    commands::run(|| {
        let invocation = arguments::parse(std::env::args_os().skip(1))?;
        invocation.reporter.choose();
        run(&invocation)
    })
}

/// The default output for `input` when there is no `-o`. It is in the current folder.
pub(crate) fn output_name(input: &Path, extension: &str) -> PathBuf {
    Path::new(input.file_name().unwrap_or_default()).with_extension(extension)
}

fn run(invocation: &Invocation) -> Result<(), Failure> {
    if invocation.question == Some(Question::Help) {
        return Destination::StandardOutput.write(help::text().as_bytes());
    }
    let flang = Flang::find(invocation.echo)?;
    if let Some(question) = &invocation.question {
        return answer(question, invocation, &flang);
    }
    invocation.check()?;
    if !invocation.quiet {
        for warning in invocation.warnings() {
            print_error_stream(format_args!("{}: warning: {warning}\n", program_name()));
        }
    }
    let reorders_sums = invocation.floating_point.reassociate;
    crate::llvm::backend::set_llvm_options(reorders_sums, &invocation.llvm_options);

    let front_end = FrontEnd::new(&flang, invocation)?;
    let translator = Translator::new(&front_end, invocation);
    match invocation.stage {
        Stage::Preprocess => for_each_source(invocation, |source| {
            let destination = invocation.destination(Path::new("-"))?;
            let Some(text) = front_end.preprocess(source)? else { return Ok(()) };
            if invocation.dependencies.are_wanted() {
                front_end.again(Product::Includes, source)?;
                front_end.write_dependencies(source)?;
            }
            if invocation.dependencies.only { Ok(()) } else { destination.write(&text) }
        }),
        Stage::CheckSyntax => for_each_source(invocation, |source| {
            front_end.check_syntax(source)?;
            front_end.write_dependencies(source)
        }),
        Stage::Assembly | Stage::Object => for_each_source(invocation, |source| {
            let name = output_name(&source.path, invocation.output_extension());
            let destination = invocation.destination(&name)?;
            translator.translate(source)?.map_or(Ok(()), |code| destination.write(&code))
        }),
        Stage::Link => compile_and_link(invocation, &flang, &translator),
    }
}

/// Answers a query such as `--version`. Build systems identify a compiler by these answers, and
/// must recognise flang.
fn answer(question: &Question, invocation: &Invocation, flang: &Flang) -> Result<(), Failure> {
    let flag = match question {
        Question::SearchFolders => return search_folders::print(invocation, flang),
        Question::ForFlang(flag) => flag.clone(),
        Question::Version | Question::Help => OsString::from("--version"),
    };
    flang.run(invocation.target_flags.iter().cloned().chain([flag]).collect())?;
    if *question == Question::Version {
        // Only a compilation shows whether this flang loads the plug-in.
        let front_end = FrontEnd::new(flang, invocation)?;
        let _ = front_end.quietly(
            Product::Nothing,
            &Source { path: "/dev/null".into(), language: Language::Fortran },
        );
        let lines = format!("Back end: firabi {}\n{}", env!("CARGO_PKG_VERSION"), front_end.way());
        Destination::StandardOutput.write(lines.as_bytes())?;
    }
    Ok(())
}

/// Processes the sources in order, since one may use the modules of earlier ones. Like flang, it
/// continues after a failure, so that one run shows every error.
fn for_each_source(
    invocation: &Invocation,
    mut work: impl FnMut(&Source) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for source in invocation.sources() {
        let result = work(source).map_err(|failure| invocation.reporter.failure(failure));
        outcome = outcome.and(result);
    }
    outcome
}

fn compile_and_link(
    invocation: &Invocation,
    flang: &Flang,
    translator: &Translator,
) -> Result<(), Failure> {
    if invocation.options.device_only {
        return Err(Failure::message("--device-only needs -S or -c"));
    }
    let output = invocation.output.as_deref().unwrap_or(Path::new("a.out"));
    let destination = invocation.destination(output)?;
    let mut linker = Linker::new(flang, invocation.target()?)?;
    linker.name_output(output);
    linker.add_flags(invocation.link_settings());
    instrumentation::add_libraries(invocation, flang, &mut linker)?;
    linker.add_flags(own_procedures::linker_flags(invocation));
    let mut objects = Vec::new();
    for input in &invocation.inputs {
        match input {
            Input::Source(source) => {
                let object = linker.scratch_file(&output_name(&source.path, "o"));
                linker.add_file(&object);
                objects.push(object);
            }
            Input::LinkerFile(path) => linker.add_file(path),
            // libomp has all of libgomp's routines, and those must not answer for its threads.
            Input::LinkerFlag(word) if word == "-lgomp" && invocation.openmp.is_on => {}
            Input::LinkerFlag(word) => linker.add_flags([word.clone()]),
        }
    }
    if !invocation.without_runtime {
        linker.add_runtime_support();
    }
    let mut objects = objects.iter();
    linker.run(&destination, || {
        for_each_source(invocation, |source| {
            let object = objects.next().expect("one for each source");
            link::store(object, &translator.translate(source)?.unwrap_or_default())
        })
    })
}
