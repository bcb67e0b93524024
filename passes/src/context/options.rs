//! The options of the passes.

use std::str::FromStr;

use super::{Checks, InlineDialects, PathMap, Remarks, VariadicFunctions, Warnings};

/// The choices that change what the passes do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassOptions {
    /// `-O1` or above.
    pub optimize: bool,
    /// Whether an external procedure's symbol ends in an underscore.
    pub underscoring: bool,
    /// Whether larger temporaries than usual go on the stack.
    pub stack_arrays: bool,
    /// Whether even small arrays of dynamic size go on the heap. `stack_arrays` overrides it.
    pub heap_arrays: bool,
    /// Whether unused variables go even if they have source positions, which a debugger could use.
    pub drops_unused_variables: bool,
    /// `-fcomplex-arithmetic=basic`: whether a complex division may overflow on its way.
    pub limited_complex_range: bool,
    /// Whether all arithmetic heeds the rounding mode and raises exactly its own exceptions.
    pub strict_float: bool,
    /// Whether the linker may inline this module's code into another's.
    pub link_time_optimization: bool,
    /// Which calls the pass `inline` takes.
    pub inlining: Inlining,
    /// What is legal to inline, and what attributes mean.
    pub inline_dialects: InlineDialects,
    /// Where to say why each call was or was not inlined.
    pub remarks: Option<Remarks>,
    /// Collects the passes' warnings.
    pub warnings: Warnings,
    /// The GPU, such as `sm_80` or `gfx90a`, that takes the place of each `gpu.module`'s own.
    pub gpu_arch: Option<String>,
    /// Whether the host's code is dropped once the device's has been separated from it.
    pub device_only: bool,
    /// Whether the verifier runs after every pass.
    pub verify_each: bool,
    /// The functions that are variadic, although they are declared with fixed arguments.
    pub variadic: VariadicFunctions,
    #[doc(hidden)]
    pub checks: Checks,
    #[doc(hidden)]
    pub vectorizes_guarded_calls: bool,
    #[doc(hidden)]
    pub keeps_loop_order: bool,
    #[doc(hidden)]
    pub external_blas: bool,
    #[doc(hidden)]
    pub protects_parentheses: bool,
    /// From `-O2` on, when loops are worth rewriting at the cost of more code.
    #[doc(hidden)]
    pub rewrites_loops: bool,
    /// From `-O3` on, when long loops are worth four copies of their bodies.
    #[doc(hidden)]
    pub copies_loops: bool,
    /// From `-O3` on, unless each procedure must stay one function.
    #[doc(hidden)]
    pub copies_procedures: bool,
    /// Whether the user has chosen the width of vectors.
    #[doc(hidden)]
    pub keeps_vector_width: bool,
    /// For the file names in run-time messages.
    #[doc(hidden)]
    pub message_paths: PathMap,
    /// The floating-point flags that `stop` does not report, in the bits of flang's `ieee_flag_type`.
    #[doc(hidden)]
    pub unreported_exceptions: u8,
}

impl Default for PassOptions {
    fn default() -> Self {
        Self {
            checks: Checks::default(),
            vectorizes_guarded_calls: false,
            keeps_loop_order: false,
            external_blas: false,
            protects_parentheses: false,
            rewrites_loops: false,
            copies_loops: false,
            copies_procedures: false,
            keeps_vector_width: false,
            message_paths: PathMap::default(),
            unreported_exceptions: 0,
            optimize: false,
            underscoring: true,
            stack_arrays: false,
            heap_arrays: false,
            drops_unused_variables: false,
            limited_complex_range: false,
            strict_float: false,
            link_time_optimization: false,
            inlining: Inlining::Never,
            inline_dialects: InlineDialects::default(),
            remarks: None,
            variadic: VariadicFunctions::default(),
            warnings: Warnings::default(),
            gpu_arch: None,
            device_only: false,
            verify_each: false,
        }
    }
}

/// Which calls the pass `inline` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inlining {
    #[default]
    Never,
    /// Small callees, and those that a directive asks for.
    Auto,
    /// Every legal call, within the bounds on growth.
    All,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected never, auto or all")]
pub struct UnknownInlining(());

impl FromStr for Inlining {
    type Err = UnknownInlining;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word {
            "never" => Ok(Self::Never),
            "auto" => Ok(Self::Auto),
            "all" => Ok(Self::All),
            _ => Err(UnknownInlining(())),
        }
    }
}
