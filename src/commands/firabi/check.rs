//! `firabi check`: finds calls and global data that do not match their definitions.

use std::path::PathBuf;

use crate::commands::check::{self, Ignored, Request};
use crate::commands::interop::FrontEndFlags;
use crate::commands::{MessageFormat, Reporter};
use crate::process::Failure;

pub(super) const EXAMPLES: &str = "Examples:
  firabi check -p build                                a project, with each file's own flags
  firabi check src -lblas                              a folder, and a library by its debug information
  firabi check main.c solver.f90                       exits with 1 if a call is wrong
  firabi check *.c *.f90 --target arm64-apple-darwin   what would go wrong there
  firabi check -p build --ignore short-array:dsaupd    silence one kind of finding for one procedure";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Fortran, FIR, C and C++ sources, C headers, folders and built libraries, in any order
    #[arg(value_name = "FILES", required_unless_present = "build")]
    files: Vec<PathBuf>,

    /// A compile_commands.json, or the build folder that has one
    #[arg(short = 'p', long, value_name = "BUILD")]
    build: Vec<PathBuf>,

    /// Leave out the sources with this name or under this folder; * and ? are wildcards
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    exclude: Vec<glob::Pattern>,

    /// A built library, as for the linker
    #[arg(short = 'l', value_name = "NAME")]
    library: Vec<String>,

    /// Look here for libraries
    #[arg(short = 'L', value_name = "FOLDER")]
    library_folder: Vec<PathBuf>,

    /// A target triple; give it again to check for several [default: the build's, or the host's]
    #[arg(long, value_name = "TRIPLE", value_delimiter = ',')]
    target: Vec<String>,

    #[command(flatten)]
    flags: FrontEndFlags,

    /// A flag for clang, such as -std=c89 or --sysroot=FOLDER
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    c_flag: Vec<String>,

    /// Silence a kind of finding, all findings about a procedure or variable, or KIND:NAME
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore: Vec<Ignored>,

    /// Exit with 1 after a warning too
    #[arg(long)]
    deny_warnings: bool,

    /// Also write the findings as SARIF; - is standard output
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,

    /// Say how many procedures were compared, and which are defined in none of the files
    #[arg(short, long)]
    verbose: bool,

    /// The form of errors
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

/// A shell completes a folder as `./tests/`.
fn pattern(text: &str) -> Result<glob::Pattern, glob::PatternError> {
    glob::Pattern::new(text.trim_start_matches("./").trim_end_matches('/'))
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    check::run(&Request {
        paths: &arguments.files,
        builds: &arguments.build,
        excluded: &arguments.exclude,
        libraries: &arguments.library,
        library_folders: &arguments.library_folder,
        targets: &arguments.target,
        flags: &arguments.flags,
        c_flags: &arguments.c_flag,
        ignored: &arguments.ignore,
        denies_warnings: arguments.deny_warnings,
        sarif: arguments.sarif.as_deref(),
        reporter: Reporter { format: arguments.message_format, ..Reporter::default() }.choose(),
        verbose: arguments.verbose,
    })
}
