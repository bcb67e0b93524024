//! `polymorphic-scalars`: `allocate` with `source=`, `deallocate` and assignment first try
//! `src/llvm/runtime/polymorphic.c`, which takes the dynamic types that are nothing but their bytes.

use firabi_ir::{Module, Result};

use super::{Wanted, replace_all_calls};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};
use crate::layout::tables::has_other_tables;

pub const NAME: &str = "polymorphic-scalars";

const ENTRIES: &[Entry] = &[
    Entry::AllocatableApplyMold,
    Entry::AllocatableAllocateSource,
    Entry::AllocatableDeallocatePolymorphic,
    Entry::AssignPolymorphic,
];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let wanted = Wanted::among(ENTRIES, module, context);
    let Some(wanted) = wanted.filter(|_| !has_other_tables(module, context.layouts)) else {
        return Ok(());
    };
    replace_all_calls(
        module,
        context,
        &wanted,
        |_| (),
        |call, ()| {
            let variable = call.typed(Parameter::To).ty();
            let descriptor = variable.pointee().filter(|_| !variable.is_volatile())?;
            (descriptor.is_polymorphic() && descriptor.rank() == Some(0)).then_some(())?;
            if call.entry != Entry::AllocatableApplyMold {
                call.c.remark(NAME, "does without the runtime if the dynamic type owns nothing");
            }
            let source = || call.argument(Parameter::From).untyped();
            let (name, other) = match call.entry {
                Entry::AllocatableAllocateSource => ("firabi_allocate_copy", source()),
                Entry::AllocatableApplyMold => {
                    ("firabi_take_type", call.argument(Parameter::Mold).untyped())
                }
                Entry::AssignPolymorphic => ("firabi_assign_plain", source()),
                _ => ("firabi_deallocate_plain", call.argument(Parameter::Description).bytes()),
            };
            call.usually(
                call.c.support_does(name, &[call.argument(Parameter::To).bytes(), other]),
                || {},
            )
        },
    )
}
