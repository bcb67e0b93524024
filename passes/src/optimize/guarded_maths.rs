//! `guarded-maths`: a maths function behind a test in a loop becomes a call of the C library.
//!
//! LLVM would call that function anyway. But it takes its own intrinsic to be cheap and harmless, and
//! so calls it in every iteration, with the arguments that the test is there to exclude.

use firabi_abi::Os;
use firabi_ir::{Body, Module, OpKind, Result, Rewrite, Type, key};
use rustc_hash::FxHashSet;

use crate::analysis::nesting::placed_ops;
use crate::build::callees::for_each_caller;
use crate::build::expansion::replace;
use crate::context::Context;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().os() != Os::Linux {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(|kind| c_function(kind).is_some())
            || crate::float::is_strict(function)
        {
            return Ok(());
        }
        let body: &Body = &function.body;
        let tests = placed_ops(body)
            .into_iter()
            .filter(|(id, around)| body[*id].kind == OpKind::If && around.is_in_loop());
        let blocks =
            tests.flat_map(|(id, _)| &body[id].regions).flat_map(|&region| body.blocks(region));
        let guarded: FxHashSet<_> = blocks.flat_map(|&block| body.ops(block)).copied().collect();
        function.body.rewrite(|b, id| match c_function(b.body[id].kind) {
            Some(stem)
                if guarded.contains(&id)
                    && [Type::F32, Type::F64].contains(&b.ty(b.body[id].result())) =>
            {
                replace(b, callees, id, |c, op| {
                    let result = c.call_c_function(stem, op)?;
                    c.build(|b| {
                        b.body
                            .definer(result.value, OpKind::Call)
                            .map(|call| b.body[call].attrs.mark(key::GUARDED))
                    });
                    Ok(Some(result))
                })
            }
            _ => Ok(Rewrite::Keep),
        })
    })
}

fn c_function(kind: OpKind) -> Option<&'static str> {
    use OpKind as K;
    Some(match kind {
        K::Sin => "sin",
        K::Cos => "cos",
        K::Tan => "tan",
        K::Asin => "asin",
        K::Acos => "acos",
        K::Atan => "atan",
        K::Atan2 => "atan2",
        K::Sinh => "sinh",
        K::Cosh => "cosh",
        K::Tanh => "tanh",
        K::Exp => "exp",
        K::Log => "log",
        K::Log10 => "log10",
        _ => return None,
    })
}
