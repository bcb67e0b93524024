//! `random-numbers`: `random_number` of a scalar or a contiguous array calls `src/llvm/runtime/random.c`.

use firabi_ir::{Module, Result, Type};

use super::{can_reach_internals, replace_calls};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

pub const NAME: &str = "random-numbers";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !can_reach_internals(context.layouts.target()) {
        return Ok(());
    }
    replace_calls(
        module,
        context,
        &[Entry::RandomNumber],
        |_, _| (),
        |call, ()| {
            let (c, harvest) = (call.c, call.array(Parameter::Object)?);
            let names = [(Type::F32, "firabi_random_real4"), (Type::F64, "firabi_random_real8")];
            let (_, name) = names.into_iter().find(|it| it.0 == harvest.element)?;
            c.remark(NAME, "draws these numbers without the runtime");
            let draw = || c.support_does(name, &[harvest.base, c.size_t(harvest.count())]);
            call.usually(c.choose(harvest.is_contiguous(), draw, || c.flag(false)), || {})
        },
    )
}
