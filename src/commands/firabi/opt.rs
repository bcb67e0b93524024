//! `firabi opt`: FIR in, FIR out.

use std::path::PathBuf;

use crate::commands::{CompileFlags, Destination, read_input};
use crate::process::Failure;
use crate::timings::Timings;
use crate::{Options, compile};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FIR file, or - for standard input
    #[arg(value_name = "IN.fir")]
    input: PathBuf,

    /// Where to write, or - for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    pub flags: CompileFlags,
}

pub(super) fn epilogue() -> String {
    let passes: Vec<_> = firabi_passes::pass_names().collect();
    format!(
        "Passes (`lower` is all that a module needs, in this order):\n  {}\n\n\
         Examples:\n  \
         firabi opt solver.fir                            check it and print it again\n  \
         firabi opt solver.fir --passes target-rewrite    see how each value travels",
        passes.join("\n  ")
    )
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let reporter = arguments.flags.common.reporter().choose();
    let mut options = Options::default();
    arguments.flags.apply(&mut options);
    let destination = Destination::new(&arguments.output, &[&arguments.input])?;

    let mut timings = Timings::default();
    let fir = timings.measure("read", || read_input(&arguments.input))?;
    let name = super::display_name(&arguments.input);
    let printed = compile::transform(&fir, &options, &mut timings)
        .map_err(|error| reporter.error_in_fir(&error, name, &fir))?;
    reporter.warnings(&options.warnings, name, Some(&fir));
    reporter.remarks(&options, name, &fir);
    timings.measure("write", || destination.write(printed.as_bytes()))?;
    reporter.timings(&timings);
    Ok(())
}
