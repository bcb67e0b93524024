//! `transfers`: `transfer` becomes a copy of bytes.

use firabi_ir::{Module, Result};

use super::assignments::are_alike;
use super::{Call, Replaced, replace_calls};
use crate::build::Array;
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[Entry::Transfer, Entry::TransferSize];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(module, context, ENTRIES, |_, _| (), |call, ()| replace(call))
}

fn replace<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let (c, (variable, empty)) = (call.c, call.variable(Parameter::To)?);
    let (source, mold) = (call.array(Parameter::From)?, call.array(Parameter::Mold)?);
    let has_size = call.entry == Entry::TransferSize;
    if !are_alike(empty.element, mold.element)
        || empty.rank() != usize::from(has_size || mold.rank() > 0)
    {
        return None;
    }
    let given = source.bytes();
    let extent = if has_size {
        Some(call.argument(Parameter::Size).index().max(0))
    } else if mold.rank() > 0 {
        // No number of empty elements holds the source, and the runtime stops the program.
        c.when(mold.size.equals(0) & given.is_above(0), || drop(call.ask_runtime()));
        let size = mold.size.max(1);
        Some((given + size - 1) / size)
    } else {
        None
    };
    let shape = mold.with_extents(extent.as_slice());
    let wanted = c.saturating_product(&[shape.count(), shape.size]);
    let is_contiguous = source.is_contiguous();
    // A source with gaps is gathered whole.
    let result =
        Array { base: c.allocate(is_contiguous.select(wanted, wanted.max(given))), ..shape };
    let copied = wanted.min(given);
    c.either(
        is_contiguous,
        || c.copy_bytes(result.base, source.base, copied),
        || c.copy_elements(&source.packed_at(result.base), &source),
    );
    c.fill_bytes(result.base.at(copied), c.index(0), wanted - copied);
    result.store_descriptor(variable);
    Some(Vec::new())
}
