//! `copy-in-out`: the test for gaps in an actual argument, and the copies made when it has some.

use firabi_ir::{Module, Result};

use super::assignments::are_alike;
use super::{Call, Entry, Replaced, is_wanted, replace_calls};
use crate::support::Context;

const ENTRIES: &[Entry] =
    &[("IsContiguous", "d:i"), ("CopyInAssign", "adai"), ("CopyOutAssign", "aaai")];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !is_wanted(module, context, ENTRIES) {
        return Ok(());
    }
    replace_calls(module, context, ENTRIES, |_| (), |call, ()| replace(call))
}

/// The copies are shallow: allocatable components are lent, not copied.
fn replace<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    match call.entry {
        "IsContiguous" => return Some(vec![call.array(0)?.is_contiguous()]),
        "CopyInAssign" => {
            let ((variable, empty), actual) = (call.variable(0)?, call.array(1)?);
            (are_alike(empty.element, actual.element) && empty.rank() == actual.rank())
                .then_some(())?;
            let copy = actual.allocate_like();
            call.c.copy_elements(&copy, &actual);
            copy.store_descriptor(variable);
        }
        _ => {
            let (_, copy) = call.variable(1)?;
            if !call.is_absent(0) {
                let (_, actual) = call.variable(0).filter(|(_, it)| it.rank() == copy.rank())?;
                call.c.copy_elements(&actual, &copy);
            }
            call.c.free(copy.base);
        }
    }
    Some(Vec::new())
}
