//! `float-semantics`: decides where floating-point code must be compiled with more care than its
//! own flags ask for. `docs/floating-point.md` has the rules.

mod environment;
mod inquiries;
mod reductions;
mod shortcuts;

use firabi_ir::{Attr, Module, Op, Result};

use crate::support::Context;

/// What the passes tell the emitter about single operations.
pub mod attributes {
    /// On a `fir.no_reassoc`: LLVM learns nothing of the value, and computes the result at this very
    /// place, on no other path and in order with the calls around it.
    pub const PINNED: &str = "firabi.pinned";
    /// On an `arith.bitcast` of a real: LLVM must not turn tests of the bits into comparisons of reals.
    pub const OPAQUE: &str = "firabi.opaque";
    /// On a comparison: the code generator must not assume that its function sees no NaNs.
    pub const HONORS_NANS: &str = "firabi.honors_nans";
    /// On a `complex.div`: it divides as it would without fast-math.
    pub(crate) const FULL_RANGE: &str = "firabi.full_range";
    /// On a function: reciprocals must not be refined from estimates, which turns infinities into NaNs.
    pub const NO_ESTIMATES: &str = "firabi.no_estimates";
}

pub use environment::make_strict;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    // A GPU has no flags, traps or rounding mode.
    if !context.layouts.target().is_gpu() {
        environment::mark_strict_functions(module, context.options.strict_float)?;
    }
    inquiries::protect(module, context.options.link_time_optimization)
}

const FAST_MATH: [&str; 7] = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"];

/// Takes these fast-math flags from an operation.
fn withdraw(op: &mut Op, unwanted: &[&str]) {
    for name in ["fastmath", "fastmathFlags"] {
        let Some(stated) = op.attrs.get(name) else { continue };
        let has = |flag: &&str| stated.flags().any(|word| word == *flag || word == "fast");
        if !unwanted.iter().any(has) {
            continue;
        }
        let kept: Vec<_> =
            FAST_MATH.into_iter().filter(has).filter(|flag| !unwanted.contains(flag)).collect();
        let dialect = if name == "fastmath" { "arith.fastmath" } else { "llvm.fastmath" };
        match kept.is_empty() {
            true => op.attrs.remove(name),
            false => op.attrs.set(name, Attr::dialect(dialect, &kept.join(","))),
        };
    }
}
