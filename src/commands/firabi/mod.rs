//! The `firabi` command. Each subcommand has a file.

mod bind;
mod check;
mod compile;
mod completions;
mod explain;
mod opt;
mod targets;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::commands;

const EXAMPLES: &str = "\
Examples:
  firabi compile solver.fir -O2 -o solver.o        FIR to an object
  firabi explain solver.f90                        see where each argument goes
  firabi opt solver.fir --passes target-rewrite    FIR after one pass
  firabi help compile                              the flags of one command, with more examples";

/// The back half of a Fortran compiler: from the FIR that flang prints to native code.
///
/// To compile Fortran source, use firabi-fc.
#[derive(Parser)]
#[command(name = "firabi", version, args_override_self = true, after_help = EXAMPLES)]
enum Command {
    /// Compile FIR to LLVM IR, assembly, an object or a program
    #[command(after_help = compile::EXAMPLES)]
    Compile(compile::Arguments),
    /// Run passes on FIR and print the result
    #[command(after_help = opt::epilogue())]
    Opt(opt::Arguments),
    /// Show how the arguments and results of procedures travel, and in which registers
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Arguments),
    /// Find calls between Fortran and C files that do not fit their definitions
    #[command(after_help = check::EXAMPLES)]
    Check(check::Arguments),
    /// Write a Fortran module for a C header
    #[command(after_help = bind::EXAMPLES)]
    Bind(Box<bind::Arguments>),
    /// List the targets, and how each one's calling convention is verified
    #[command(after_help = targets::EXAMPLES)]
    Targets(targets::Arguments),
    /// Print a script with which a shell completes firabi or firabi-fc
    #[command(after_help = completions::EXAMPLES)]
    Completions(completions::Arguments),
}

/// Runs `firabi` with the process's arguments.
pub fn main() -> ExitCode {
    commands::run(|| match Command::parse() {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Bind(arguments) => bind::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Targets(arguments) => targets::run(&arguments),
        Command::Opt(arguments) => opt::run(&arguments),
    })
}

/// The name of an input in messages and outputs.
fn display_name(input: &Path) -> &Path {
    if commands::is_standard_stream(input) { Path::new("<stdin>") } else { input }
}
