//! The options of a compilation.

use firabi_passes::{Checks, Inlining, PathMap, Remarks, VariadicFunctions, Warnings};

use crate::instrumentation::Instrumentation;

/// The settings of one compilation. Start from [`Options::default`] and assign fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The form of the output.
    pub emit: Emit,
    /// How hard to optimise.
    pub opt_level: OptLevel,
    /// The target triple. The default is the module's, then the host's.
    pub target: Option<String>,
    /// Passes to run by name, each after those that it needs. From `-O1` on, it needs all that
    /// usually come before it. The rest of the pipeline follows, as far as it is still needed.
    pub passes: Vec<String>,
    /// Which calls to inline. The default is [`Inlining::Auto`] from `-O1` on or when `passes` names
    /// `inline`, and otherwise none.
    pub inlining: Option<Inlining>,
    /// Collects the reason why each call was or was not inlined.
    pub remarks: Option<Remarks>,
    /// Collects warnings, such as that an optimisation had to be skipped.
    pub warnings: Warnings,
    /// Compiles only the module's `gpu.module`, and no host code.
    pub device_only: bool,
    /// The GPU, such as `sm_80` or `gfx90a`. The default is the `gpu.module`'s own, then `sm_80`.
    pub gpu_arch: Option<String>,
    /// The source file name that is recorded in the output.
    pub source_name: String,
    /// Runs the verifier after every pass.
    pub verify_each: bool,
    /// The functions that are variadic, although they are declared with fixed arguments.
    pub variadic: VariadicFunctions,
    pub(crate) codegen: Codegen,
}

impl Options {
    /// LLVM's name for the processor, in place of the module's processor and features.
    pub fn set_cpu(&mut self, cpu: &str) {
        self.codegen.cpu = Some(cpu.to_owned());
    }

    /// LLVM's features to turn on or off, such as `+avx2,-fma`.
    pub fn set_features(&mut self, features: &str) {
        self.codegen.features = features.split_terminator(',').map(String::from).collect();
    }

    /// The variant of the calling convention, such as `lp64` or `elfv2`.
    pub fn set_abi(&mut self, name: &str) {
        self.codegen.abi = Some(name.to_owned());
    }

    /// Whether reals are passed in floating-point registers, and whether hardware or software
    /// computes with them.
    pub fn set_float_abi(&mut self, float_abi: firabi_abi::FloatAbi) {
        self.codegen.float_abi = Some(float_abi);
    }

    /// Whether the output has debug information, made from the operations' source positions.
    pub fn set_debug_info(&mut self, is_wanted: bool) {
        self.codegen.debug_info = if is_wanted { DebugInfo::Full } else { DebugInfo::None };
    }
}

/// The form of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// LLVM IR as text.
    LlvmIr,
    /// LLVM bitcode.
    Bitcode,
    /// The target's assembly language.
    Assembly,
    /// An object file.
    #[default]
    Object,
}

impl Emit {
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::LlvmIr => "ll",
            Self::Bitcode => "bc",
            Self::Assembly => "s",
            Self::Object => "o",
        }
    }
}

/// How hard to optimise, as in `-O0` to `-O3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OptLevel {
    /// No optimisation.
    #[default]
    O0,
    /// Optimisations that are quick to run.
    O1,
    /// Most optimisations, vectorisation included.
    O2,
    /// Also those that trade size for speed.
    O3,
}

impl OptLevel {
    /// Levels above 3 mean 3, as in other compilers.
    pub(crate) fn from_number(number: u8) -> Self {
        match number {
            0 => Self::O0,
            1 => Self::O1,
            2 => Self::O2,
            _ => Self::O3,
        }
    }

    pub(crate) fn number(self) -> u8 {
        self as u8
    }
}

/// The settings that are set by the commands' flags. The defaults are flang's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Codegen {
    pub checks: Checks,
    pub wraps_integers: bool,
    pub no_underscoring: bool,
    pub stack_arrays: bool,
    pub heap_arrays: bool,
    /// Whether unused variables may be removed, since source positions serve only messages and no
    /// debugger.
    pub drops_unused_variables: bool,
    pub limited_complex_range: bool,
    /// All arithmetic respects the rounding mode, and raises exactly the exceptions that the source
    /// does.
    pub strict_float: bool,
    pub debug_info: DebugInfo,
    pub dwarf_version: Option<u8>,
    /// `None` selects the default of the target's C compiler.
    pub relocation: Option<Relocation>,
    pub code_model: Option<CodeModel>,
    /// LLVM's name for the calling convention, from `-mabi`.
    pub abi: Option<String>,
    pub float_abi: Option<firabi_abi::FloatAbi>,
    /// Overrides the module's CPU and its features.
    pub cpu: Option<String>,
    /// LLVM's features, applied after the module's.
    pub features: Vec<String>,
    /// `None` keeps the frame pointer only in unoptimised code.
    pub frame_pointer: Option<bool>,
    /// String attributes for every function that the module defines.
    pub function_attributes: Vec<(String, String)>,
    /// Even under fast-math.
    pub protects_parentheses: bool,
    pub hardening: Hardening,
    pub symbols: SymbolOptions,
    /// For the file names in run-time messages, and in debug information.
    pub message_paths: PathMap,
    pub debug_paths: PathMap,
    /// See `-ffpe-summary`.
    pub unreported_exceptions: u8,
    /// LLVM inlines nothing either.
    pub no_inlining: bool,
    /// LLVM's attributes that make every function favour size.
    pub size_attributes: &'static [&'static str],
    /// Leaves the late optimisations to the linker.
    pub lto: bool,
    /// Vectorises loops at `-O1` too.
    pub force_loop_vectorizer: bool,
    /// Vectorises straight-line code at `-O1` too.
    pub force_slp_vectorizer: bool,
    /// `None` unrolls from `-O2` on.
    pub unroll_loops: Option<bool>,
    /// Vectorised loops may call glibc's vector maths library.
    pub libmvec: bool,
    /// Also for calls behind a test, which then get the arguments that the test excludes.
    pub vectorizes_guarded_calls: bool,
    /// From `-fno-loop-interchange`.
    pub keeps_loop_order: bool,
    /// From `-fexternal-blas`.
    pub external_blas: bool,
    pub verbose_assembly: bool,
    pub instrumentation: Instrumentation,
}

/// Defences against attacks on a running program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hardening {
    /// LLVM's attribute for the functions that get a canary.
    pub stack_protector: Option<&'static str>,
    pub probes_stack: bool,
    /// Marks where indirect branches may go: x86's IBT, and AArch64's BTI.
    pub guards_branches: bool,
    /// x86's shadow stack, and AArch64's signed return addresses.
    pub guards_returns: bool,
}

/// How the linker sees the module's symbols.
#[derive(Clone, Debug, Default)]
pub(crate) struct SymbolOptions {
    /// `None` exports them.
    pub visibility: Option<inkwell::GlobalVisibility>,
    pub function_sections: bool,
    pub data_sections: bool,
    /// Calls go through the global offset table, which is filled when the program starts.
    pub no_plt: bool,
}

/// How much debug information the output has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum DebugInfo {
    #[default]
    None,
    LineTables,
    Full,
}

/// Where in memory the code may be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relocation {
    /// At the address that the linker chose.
    Static,
    /// At any address. `large` lifts the limit that some targets put on the size of the global
    /// offset table.
    PositionIndependent { large: bool, executable: bool },
}

/// How far apart code and data may lie. The values are those of LLVM's module flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CodeModel {
    Small = 1,
    Kernel = 2,
    Medium = 3,
    Large = 4,
}
