//! `unformatted-arrays`: arrays of numbers are read and written through `src/llvm/runtime/unformatted.c`,
//! which is faster on a unit with the other byte order.

use firabi_ir::{Body, Module, Result, Value};

use rustc_hash::FxHashSet;

use super::{Wanted, can_reach_internals, replace_all_calls};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

pub const NAME: &str = "unformatted-arrays";

pub(super) const TRANSFERS: &[Entry] = &[Entry::OutputDescriptor, Entry::InputDescriptor];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let wanted = Wanted::among(TRANSFERS, module, context);
    let Some(wanted) = wanted.filter(|_| can_reach_internals(context.layouts.target())) else {
        return Ok(());
    };
    replace_all_calls(module, context, &wanted, statements_with_handlers, |call, handled| {
        let (c, statement, ty) =
            (call.c, call.argument(Parameter::State), call.typed(Parameter::Object).ty());
        let element = ty.entity().element();
        let is_array = ty.rank().is_some_and(|rank| rank > 0) && element.is_number();
        (is_array && c.read(|body| is_unformatted(body, statement.value))).then_some(())?;
        // The runtime fills what it can from a short record, and a program that handles the error may use that.
        (call.entry != Entry::InputDescriptor || !handled.contains(&statement.value))
            .then_some(())?;
        let swapped_together = c.layouts.of(element.complex_part().unwrap_or(element)).ok()?.size;
        c.remark(NAME, "transfers this array as one block in either byte order");
        let name = if call.entry == Entry::InputDescriptor {
            "firabi_read_array"
        } else {
            "firabi_write_array"
        };
        let arguments = [
            statement.bytes(),
            call.argument(Parameter::Object).untyped(),
            c.size_t(c.index(swapped_together as i64)),
        ];
        Some(vec![call.c.support_does(name, &arguments)])
    })
}

fn statements_with_handlers(body: &Body) -> FxHashSet<Value> {
    let calls =
        body.all_ops().filter(|op| Entry::called_by(body, op) == Some(Entry::EnableHandlers));
    calls.map(|op| Entry::EnableHandlers.argument(op, Parameter::State)).collect()
}

pub(super) fn is_unformatted(body: &Body, statement: Value) -> bool {
    let start = body.defining_op(statement).and_then(|op| Entry::called_by(body, op));
    matches!(start, Some(Entry::BeginUnformattedOutput | Entry::BeginUnformattedInput))
}
