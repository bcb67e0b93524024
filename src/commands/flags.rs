//! The flags of `firabi compile` and `firabi opt` that `firabi-fc` also takes, after `-Xfirabi`.

use firabi_passes::Remarks;

use super::report::{MessageFormat, Reporter};
use crate::{Inlining, OptLevel, Options};

/// The flags of every command that runs passes.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct CommonFlags {
    /// Passes to run, in this order
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    passes: Vec<String>,

    /// The target triple [default: the module's, then the host's]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,

    /// LLVM's name for the processor [default: the module's, then the target's baseline]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,

    /// LLVM's features to turn on or off
    #[arg(long, value_name = "+A,-B,...", value_delimiter = ',', allow_hyphen_values = true)]
    features: Vec<String>,

    /// Where reals travel and who computes with them [default: by the triple]
    #[arg(long, value_name = "soft|softfp|hard")]
    float_abi: Option<firabi_abi::FloatAbi>,

    /// The variant of the calling convention, such as lp64 or elfv2 [default: by the triple]
    #[arg(long, value_name = "NAME")]
    abi: Option<String>,

    /// C functions that are variadic after N arguments, though declared without `...`
    #[arg(long, value_name = "NAME[:N],...")]
    variadic: Vec<crate::VariadicFunctions>,

    /// Heed the rounding mode and raise exactly the program's exceptions, in every function
    #[arg(long)]
    strict_float: bool,

    /// Which calls to inline [default: auto from -O1 on or with the pass `inline`, else never]
    #[arg(long, value_name = "never|auto|all")]
    inline: Option<Inlining>,

    /// Say why each call was or was not inlined, on standard error
    #[arg(long)]
    remarks: bool,

    /// Run the verifier after every pass
    #[arg(long)]
    verify_each: bool,

    /// Print how long each stage took, on standard error
    #[arg(long)]
    timings: bool,

    /// The form of errors, remarks and timings
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

impl CommonFlags {
    pub fn apply(&self, options: &mut Options) {
        options.passes = self.passes.iter().filter(|name| !name.is_empty()).cloned().collect();
        options.target.clone_from(&self.target);
        let codegen = &mut options.codegen;
        codegen.cpu.clone_from(&self.cpu);
        codegen.features.clone_from(&self.features);
        codegen.float_abi = self.float_abi.or(codegen.float_abi);
        codegen.abi.clone_from(&self.abi);
        codegen.strict_float |= self.strict_float;
        self.variadic.iter().for_each(|functions| options.variadic.merge(functions));
        options.inlining = self.inline;
        options.remarks = self.remarks.then(Remarks::default);
        options.verify_each = self.verify_each;
    }

    pub fn reporter(&self) -> Reporter {
        Reporter { format: self.message_format, show_timings: self.timings }
    }
}

/// The flags of the step from FIR to code.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct CompileFlags {
    /// The optimisation level [default: 0]
    #[arg(short = 'O', value_name = "0..3", value_parser = clap::value_parser!(u8).range(0..=3))]
    opt_level: Option<u8>,

    /// Make only the GPU's code: LLVM IR, PTX or an AMD code object
    #[arg(long)]
    device_only: bool,

    /// The GPU, such as sm_80 or gfx90a [default: the gpu.module's, then sm_80]
    #[arg(long, value_name = "CHIP")]
    gpu_arch: Option<String>,

    #[command(flatten)]
    pub common: CommonFlags,
}

impl CompileFlags {
    pub fn apply(&self, options: &mut Options) {
        self.common.apply(options);
        options.device_only = self.device_only;
        options.gpu_arch.clone_from(&self.gpu_arch);
        if let Some(level) = self.opt_level {
            options.opt_level = OptLevel::from_number(level);
        }
    }
}
