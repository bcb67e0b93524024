//! `dead-code`: drops operations whose results are unused and that do nothing else.
//!
//! flang declares every variable in sight in every procedure, so this shortens all later work. flang
//! also depends on it: it may read the descriptor of an absent argument and not use what it read.

use firabi_ir::{Module, Result};

use crate::build::dead_code::remove_dead_code;
use crate::context::{Context, for_each_definition};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let may_be_debugged = !context.options.drops_unused_variables;
    for_each_definition(module, |function| remove_dead_code(&mut function.body, may_be_debugged))
}
