//! `firabi check`: finds calls that do not match their definitions.

use std::path::PathBuf;

use crate::commands::check::{self, Request};
use crate::commands::interop::FrontEndFlags;
use crate::commands::{MessageFormat, Reporter};
use crate::process::Failure;

pub(super) const EXAMPLES: &str = "Examples:
  firabi check main.c solver.f90                       exits with 1 if a call is wrong
  firabi check -I include -DADD_ src/*.c blas/*.f      with the flags of the build
  firabi check *.c *.f90 --target arm64-apple-darwin   what would go wrong there";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The Fortran, FIR, C and C++ sources of one program, in any order
    #[arg(value_name = "FILES", required = true)]
    files: Vec<PathBuf>,

    /// A target triple; give it again to check for several [default: the host's]
    #[arg(long, value_name = "TRIPLE", value_delimiter = ',')]
    target: Vec<String>,

    #[command(flatten)]
    flags: FrontEndFlags,

    /// A flag for clang, such as -std=c89 or --sysroot=FOLDER
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    c_flag: Vec<String>,

    /// Say how many procedures were compared, and which are defined in none of the files
    #[arg(short, long)]
    verbose: bool,

    /// The form of errors
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { files, target, flags, c_flag, verbose, message_format } = arguments;
    let reporter = Reporter { format: *message_format, ..Reporter::default() }.choose();
    check::run(&Request {
        files,
        targets: target,
        flags,
        c_flags: c_flag,
        reporter,
        verbose: *verbose,
    })
}
