//! `firabi explain`: shows how procedures pass their arguments and results.

use std::path::PathBuf;

use crate::commands::Destination;
use crate::commands::explain::{self, Format, Request};
use crate::commands::interop::FrontEndFlags;
use crate::process::Failure;

pub(super) const EXAMPLES: &str = "Examples:
  firabi explain '(i32, complex<f64>) -> f32'          a FIR function type
  firabi explain solver.f90                            every procedure of a source
  firabi explain zlib.h --only 'crc32*'                functions of a C header
  firabi explain bindings.f90 zlib.h                   each interface beside its prototype
  firabi explain solver.f90 --target x86_64-linux --target arm64-apple-darwin
  firabi explain solver.f90 --c-header -o solver.h     prototypes for calling it from C";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A Fortran, C or FIR file, a C prototype, a FIR function type, or - for FIR on standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// A target triple; several are shown side by side [default: the module's, then the host's]
    #[arg(long, value_name = "TRIPLE", value_delimiter = ',')]
    target: Vec<String>,

    /// LLVM's features to turn on or off, such as +avx for wider vectors
    #[arg(long, value_name = "+A,-B,...", allow_hyphen_values = true)]
    features: Option<String>,

    /// Show only the procedures whose names match
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    only: Vec<glob::Pattern>,

    /// The C types that a call passes for `...`, such as 'int, double'
    #[arg(long, value_name = "TYPES")]
    unnamed: Option<String>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print the C prototypes and structs that match
    #[arg(long, conflicts_with = "json")]
    c_header: bool,

    /// Take a function type for that of a BIND(C) procedure, which returns a record as C does
    #[arg(long)]
    bind_c: bool,

    /// Where to write, or - for standard output
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    #[command(flatten)]
    flags: FrontEndFlags,

    /// A flag for clang, such as -std=c89 or --sysroot=FOLDER
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    c_flag: Vec<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { inputs, target, bind_c, flags, c_flag, only, .. } = arguments;
    let paths: Vec<_> = inputs.iter().map(PathBuf::as_path).collect();
    let destination = Destination::new(&arguments.output, &paths)?;
    let format = match (arguments.json, arguments.c_header) {
        (true, _) => Format::Json,
        (_, true) => Format::CHeader,
        _ => Format::Table,
    };
    let text = explain::run(&Request {
        inputs,
        targets: target,
        features: arguments.features.as_deref(),
        bind_c: *bind_c,
        flags,
        c_flags: c_flag,
        only,
        unnamed: arguments.unnamed.as_deref(),
        format,
    })?;
    destination.write(text.as_bytes())
}
