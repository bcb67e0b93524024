//! Run-time checks, and first values for variables that have none. `docs/checks.md` describes them.
//!
//! `checks` sees FIR as flang printed it, and adds a [mark](marks) for each condition. Marks stay one
//! operation each while calls are inlined, so that `hoist-checks` can test them in front of loops.

mod arguments;
mod arithmetic;
mod bounds;
mod calls;
mod dangling;
mod fillings;
pub mod hoisting;
mod loops;
pub mod marks;
mod pointers;
mod procedures;
mod readers;
mod subject;
mod undefined;
mod variables;

use firabi_ir::{Module, Result};

use self::subject::{Subject, Surroundings};
use crate::build::callees::for_each_caller;
use crate::context::{Check, Context};

type Step = fn(&mut Subject) -> Result<()>;

/// Of two checks in front of one operation, the earlier one here runs first.
const STEPS: [(Check, Step); 14] = [
    (Check::Do, loops::steps),
    (Check::Overflow, arithmetic::overflow),
    (Check::Division, arithmetic::division),
    (Check::Bits, arithmetic::shifts),
    (Check::Undefined, undefined::uses),
    (Check::Bounds, bounds::run),
    (Check::Pointer, pointers::nulls),
    (Check::Dangling, dangling::uses),
    (Check::Dangling, dangling::releases),
    (Check::Do, loops::variables),
    (Check::Undefined, fillings::poison_fresh_memory),
    (Check::Calls, calls::run),
    (Check::Recursion, procedures::recursion),
    (Check::ArrayTemporaries, procedures::array_temporaries),
];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let checks = &context.options.checks;
    if checks.is_empty() || context.layouts.target().is_gpu() {
        return Ok(());
    }
    let surroundings = &Surroundings::of(module);
    fillings::fill_statics(module, context)?;
    for_each_caller(module, context, |function, callees| {
        let Some(mut subject) = Subject::new(function, callees, surroundings, checks) else {
            return Ok(());
        };
        STEPS.iter().filter(|step| checks.has(step.0)).try_for_each(|step| step.1(&mut subject))?;
        fillings::fill_locals(&mut subject)?;
        if checks.has(Check::Dangling) {
            dangling::move_targets_to_heap(&mut subject)
        } else {
            Ok(())
        }
    })
}
