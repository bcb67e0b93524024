//! `firabi bind`: writes a Fortran module for a C header.

use std::path::{Path, PathBuf};

use crate::commands::Destination;
use crate::commands::bind::{self, Request};
use crate::process::Failure;

pub(super) const EXAMPLES: &str = "Examples:
  firabi bind zlib.h -o zlib.f90                           the module zlib
  firabi bind fftw3.h --include complex.h --only 'fftw_*,FFTW_*'
  firabi bind zlib.h --scalar '*:destLen'                  that pointer is no array
  firabi bind stdio.h --shim shim.c --call 'print_int=printf(const char *format, int n)'";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where to write the module, or - for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    request: Request,
}

pub(super) fn run(Arguments { output, request }: &Arguments) -> Result<(), Failure> {
    let headers: Vec<_> = request.headers.iter().chain(&request.include).map(Path::new).collect();
    let module = Destination::new(output, &headers)?;
    let shim = request.shim.as_ref().map(|path| Destination::new(path, &headers)).transpose()?;
    let absolute = |path: &PathBuf| std::path::absolute(path).ok();
    if request.shim.as_ref().map(absolute) == Some(absolute(output)) {
        return Err(Failure::message("the module and the shim need different files"));
    }
    let sources = bind::run(request)?;
    let Some((shim, text)) = shim.zip(sources.shim) else {
        return module.write(sources.fortran.as_bytes());
    };
    // If either cannot be written, both stay as they were.
    module.write_through(|staged| {
        std::fs::write(staged, &sources.fortran).map_err(Failure::io("write", output))?;
        shim.write(text.as_bytes())
    })
}
