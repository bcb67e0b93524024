//! `firabi compile`: FIR in, code out.

use std::path::{Path, PathBuf};

use crate::commands::fc;
use crate::commands::{CompileFlags, Destination, is_standard_stream, read_input};
use crate::compile::compile_timed;
use crate::options::DebugInfo;
use crate::process::Failure;
use crate::timings::Timings;
use crate::{Emit, Options};

pub(super) const EXAMPLES: &str = "\
Examples:
  firabi compile solver.fir                             print LLVM IR
  firabi compile solver.fir -O2 -o solver.o             an optimised object
  flang-22 -fc1 -emit-fir main.f90 -o - | firabi compile - --emit exe -o main";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A FIR file, or - for standard input
    #[arg(value_name = "IN.fir")]
    input: PathBuf,

    /// Where to write, or - for standard output [default: - for text, else IN.bc, IN.o or a.out]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,

    /// What to make [default: by OUT's extension (.bc, .s, .ptx, .o), else llvm-ir]
    #[arg(long, value_name = "KIND")]
    emit: Option<Product>,

    /// Add debug information, from the source positions in the FIR
    #[arg(short = 'g')]
    debug_info: bool,

    #[command(flatten)]
    pub flags: CompileFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Product {
    LlvmIr,
    Bc,
    Asm,
    Obj,
    Exe,
}

impl Product {
    fn emit(self) -> Emit {
        match self {
            Self::LlvmIr => Emit::LlvmIr,
            Self::Bc => Emit::Bitcode,
            Self::Asm => Emit::Assembly,
            Self::Obj | Self::Exe => Emit::Object,
        }
    }

    fn for_output(output: &Path) -> Option<Self> {
        let extension = output.extension()?;
        if extension == "ptx" {
            return Some(Self::Asm);
        }
        [Self::Bc, Self::Asm, Self::Obj]
            .into_iter()
            .find(|kind| extension == kind.emit().extension())
    }

    fn default_output(self, input: &Path) -> PathBuf {
        match self {
            Self::Exe => "a.out".into(),
            Self::Bc | Self::Obj if !is_standard_stream(input) => {
                fc::output_name(input, self.emit().extension())
            }
            _ => "-".into(),
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { input, output, emit, debug_info, flags } = arguments;
    let reporter = flags.common.reporter().choose();
    let product = emit.or_else(|| Product::for_output(output.as_ref()?)).unwrap_or(Product::LlvmIr);
    let output = output.clone().unwrap_or_else(|| product.default_output(input));
    let destination = Destination::new(&output, &[input])?;

    let name = super::display_name(input);
    let mut options = Options {
        emit: product.emit(),
        source_name: name.to_string_lossy().into_owned(),
        ..Options::default()
    };
    flags.apply(&mut options);
    if *debug_info {
        options.codegen.debug_info = DebugInfo::Full;
    }

    crate::llvm::backend::set_llvm_options(false, &[]);
    let mut timings = Timings::default();
    let fir = timings.measure("read", || read_input(input))?;
    let compiled = compile_timed(&fir, &options, &mut timings)
        .map_err(|error| reporter.error_in_fir(&error, name, &fir))?;
    reporter.warnings(&options.warnings, name, Some(&fir));
    reporter.remarks(&options, name, &fir);
    if product == Product::Exe {
        timings.measure("link", || fc::link_program(&compiled, &destination))?;
    } else {
        timings.measure("write", || destination.write(&compiled.bytes))?;
    }
    reporter.timings(&timings);
    Ok(())
}
