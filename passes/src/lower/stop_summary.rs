//! `stop-summary`: the runtime lists the floating-point flags that are raised at a `stop`. This lowers
//! those that `-ffpe-summary` leaves out.

use firabi_ir::{Module, OpKind, Result, Rewrite, Type};

use crate::build::expansion::visit_ops;
use crate::build::write;
use crate::context::Context;
use crate::flang::names::{runtime_entry, runtime_symbol};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    visit_ops(
        module,
        context,
        |kind| kind == OpKind::Call,
        |b, callees, id| {
            let entry = b.body[id].callee().and_then(|it| runtime_entry(it.as_str()));
            if matches!(entry, Some("StopStatement" | "StopStatementText"))
                && context.layouts.has_c_library()
            {
                write(b, callees, |c| {
                    let flags = c.int(context.options.unreported_exceptions.into(), Type::I32);
                    let in_c = c.call(&runtime_symbol("MapException"), &[flags], &[Type::I32]);
                    c.call("feclearexcept", &in_c, &[Type::I32]);
                });
            }
            Ok(Rewrite::Keep)
        },
    )
}
