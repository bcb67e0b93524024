//! `float-semantics`: decides where floating-point code must be compiled with more care than its
//! own flags ask for. `docs/floating-point.md` has the rules.

mod environment;
mod inquiries;
mod parentheses;
mod reductions;
mod shortcuts;

use firabi_ir::dialect::FastMath;
use firabi_ir::{Module, Op, Result};

use crate::context::Context;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    // A GPU has no flags, traps or rounding mode.
    if !context.layouts.target().is_gpu() {
        environment::mark_strict_functions(module, context.options.strict_float)?;
    }
    if context.options.protects_parentheses {
        module.functions_mut().for_each(|function| parentheses::keep_groups(&mut function.body));
    }
    module.functions_mut().for_each(|function| parentheses::protect(&mut function.body));
    inquiries::protect(module, context.options.link_time_optimization)
}

/// Takes these fast-math flags from an operation.
pub(crate) fn withdraw(op: &mut Op, unwanted: FastMath) {
    if op.fast_math().intersects(unwanted) {
        op.set_fast_math(op.fast_math() - unwanted);
    }
}

/// Whether `float-semantics` has found that the order of a function's arithmetic can be observed.
pub fn is_strict(function: &firabi_ir::Function) -> bool {
    function.attrs.passed_through().any(|it| it == firabi_ir::dialect::Property::StrictFp)
}
