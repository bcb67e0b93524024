//! `copy-in-out`: the test for gaps in an actual argument, and the copies made when it has some.

use firabi_ir::{Module, Result};

use super::assignments::are_alike;
use super::{Call, Replaced, replace_calls};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[Entry::IsContiguous, Entry::CopyInAssign, Entry::CopyOutAssign];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(module, context, ENTRIES, |_, _| (), |call, ()| replace(call))
}

/// The copies are shallow: allocatable components are lent, not copied.
fn replace<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    match call.entry {
        Entry::IsContiguous => return Some(vec![call.array(Parameter::Object)?.is_contiguous()]),
        Entry::CopyInAssign => {
            let ((variable, empty), actual) =
                (call.variable(Parameter::To)?, call.array(Parameter::From)?);
            (are_alike(empty.element, actual.element) && empty.rank() == actual.rank())
                .then_some(())?;
            let copy = actual.allocate_like();
            call.c.copy_elements(&copy, &actual);
            copy.store_descriptor(variable);
        }
        _ => {
            let (_, copy) = call.variable(Parameter::From)?;
            if !call.is_absent(Parameter::To) {
                let (_, actual) =
                    call.variable(Parameter::To).filter(|(_, it)| it.rank() == copy.rank())?;
                call.c.copy_elements(&actual, &copy);
            }
            call.c.free(copy.base);
        }
    }
    Some(Vec::new())
}
