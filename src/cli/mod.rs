//! The `firabi` command. Each subcommand has a file.

mod compile;
mod opt;
mod targets;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::command;

/// The back half of a Fortran compiler: from the FIR that flang prints to native code.
///
/// To compile Fortran source, use firabi-fc.
#[derive(Parser)]
#[command(name = "firabi", version, args_override_self = true)]
enum Command {
    /// Compile FIR to LLVM IR, assembly, an object or a program
    #[command(after_help = compile::EXAMPLES)]
    Compile(compile::Arguments),
    /// Run passes on FIR and print the result
    #[command(after_help = opt::epilogue())]
    Opt(opt::Arguments),
    /// List the targets, and how each one's calling convention is verified
    Targets(targets::Arguments),
}

/// Runs `firabi` with the process's arguments.
pub fn main() -> ExitCode {
    command::run(|| match Command::parse() {
        Command::Compile(arguments) => compile::run(&arguments)
            .map_err(|failure| arguments.flags.common.reporter().failure(failure)),
        Command::Targets(arguments) => targets::run(&arguments),
        Command::Opt(arguments) => opt::run(&arguments)
            .map_err(|failure| arguments.flags.common.reporter().failure(failure)),
    })
}

/// What messages and outputs call an input.
fn display_name(input: &Path) -> &Path {
    if command::is_standard_stream(input) { Path::new("<stdin>") } else { input }
}
