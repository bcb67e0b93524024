//! Gets, sets and removes the attributes of a function's arguments and results: a single attribute,
//! those of one argument or result, or those of all arguments or all results.

use std::mem::MaybeUninit;

use firabi::ir::{Attr, Attrs, Function};

use super::buffer::FirabiBuffer;
use super::error::{FIRABI_BAD_INPUT, FIRABI_NOT_FOUND, FIRABI_OUT_OF_RANGE, FirabiError};
use super::function::{FirabiFunction, FirabiSide, Side, describe};
use crate::boundary::{StringPointer, perform, produce};
use crate::failure::{Failure, Outcome};
use crate::table::Table;

fn attrs_at(function: &Function, side: FirabiSide, index: usize) -> Outcome<&Attrs> {
    let side = Side::new(side)?;
    Ok(&side.attrs(function)[side.check(function, index)?])
}

fn edit_at(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    edit: impl FnOnce(&mut Attrs),
) -> Outcome<()> {
    let mut table = Table::lock();
    let (function, side) = (table.function_mut(function)?, Side::new(side)?);
    let index = side.check(function, index)?;
    edit(&mut side.attrs_mut(function)[index]);
    Ok(())
}

/// Parses an attribute, resolving derived types in `function`'s module.
fn read(function: FirabiFunction, text: &StringPointer) -> Outcome<Attr> {
    Table::lock().tree_of(function)?.read_attr(text.read("text")?)
}

fn dictionary(attr: Attr) -> Outcome<Attrs> {
    let refuse = || Failure::new(FIRABI_BAD_INPUT, format!("`{attr}` is not a dictionary"));
    attr.as_dictionary().cloned().ok_or_else(refuse)
}

/// Gets the value of one attribute of one argument or result, such as "16 : i64", or "unit" for a
/// flag. Returns FIRABI_NOT_FOUND if there is none. The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_attribute(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    name: StringPointer,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| {
        let (attrs, name) = (attrs_at(function, side, index)?, name.read("name")?);
        let absent = || Failure::new(FIRABI_NOT_FOUND, format!("there is no attribute `{name}`"));
        attrs.get(name).map(|value| format!("{value:#}")).ok_or_else(absent)
    })
}

/// Adds or replaces one attribute. `text` is its value, "unit" for a flag. The strings are copied.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_set_attribute(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    name: StringPointer,
    text: StringPointer,
) -> FirabiError {
    perform(|| {
        let (value, name) = (read(function, &text)?, name.read("name")?);
        if name.is_empty() {
            return Err(Failure::bad_argument("`name` is empty"));
        }
        edit_at(function, side, index, |attrs| _ = attrs.set(name, value))
    })
}

/// Removes one attribute, if it is there. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_remove_attribute(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    name: StringPointer,
) -> FirabiError {
    perform(|| {
        let name = name.read("name")?;
        edit_at(function, side, index, |attrs| _ = attrs.remove(name))
    })
}

/// How many attributes one argument or result has. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_count_attributes(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> FirabiError {
    produce(out, || Ok(attrs_at(Table::lock().function(function)?, side, index)?.iter().count()))
}

/// The name of the attribute at an index, where attributes are sorted by name. The caller owns the
/// buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_attribute_name(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    attribute_index: usize,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| {
        let entry = attrs_at(function, side, index)?.iter().nth(attribute_index);
        entry.map(|(name, _)| name.to_string()).ok_or_else(|| {
            Failure::new(FIRABI_OUT_OF_RANGE, format!("there is no attribute {attribute_index}"))
        })
    })
}

/// All the attributes of one argument or result, such as "{llvm.align = 16 : i64, llvm.noalias}" or
/// "{}". The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_attributes(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| Ok(format!("{:#}", attrs_at(function, side, index)?)))
}

/// Replaces all the attributes of one argument or result with the dictionary in `text`, which is
/// copied.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_set_attributes(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
    text: StringPointer,
) -> FirabiError {
    perform(|| {
        let new = dictionary(read(function, &text)?)?;
        edit_at(function, side, index, |attrs| *attrs = new)
    })
}

/// Removes all the attributes of one argument or result. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_remove_attributes(
    function: FirabiFunction,
    side: FirabiSide,
    index: usize,
) -> FirabiError {
    perform(|| edit_at(function, side, index, |attrs| *attrs = Attrs::default()))
}

/// The attributes of every argument or every result, one dictionary for each, such as
/// "[{}, {llvm.noalias}]". The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_get_all_attributes(
    function: FirabiFunction,
    side: FirabiSide,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    describe(function, out, |function| {
        let each: Vec<_> =
            Side::new(side)?.attrs(function).iter().map(|it| format!("{it:#}")).collect();
        Ok(format!("[{}]", each.join(", ")))
    })
}

/// Replaces the attributes of every argument or every result with the list in `text`, which is
/// copied. Returns FIRABI_OUT_OF_RANGE unless the list has exactly one dictionary for each.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_set_all_attributes(
    function: FirabiFunction,
    side: FirabiSide,
    text: StringPointer,
) -> FirabiError {
    perform(|| {
        let (list, side) = (read(function, &text)?, Side::new(side)?);
        let refuse = || Failure::new(FIRABI_BAD_INPUT, format!("`{list}` is not a list"));
        let items = list.as_array().ok_or_else(refuse)?.iter().copied();
        let new = items.map(dictionary).collect::<Outcome<Vec<_>>>()?;

        let mut table = Table::lock();
        let old = side.attrs_mut(table.function_mut(function)?);
        if new.len() != old.len() {
            let (given, needed, noun) = (new.len(), old.len(), side.noun());
            let message = format!("there are {given} dictionaries for {needed} {noun}s");
            return Err(Failure::new(FIRABI_OUT_OF_RANGE, message));
        }
        old.clone_from_slice(&new);
        Ok(())
    })
}

/// Removes the attributes of every argument or every result. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_function_remove_all_attributes(
    function: FirabiFunction,
    side: FirabiSide,
) -> FirabiError {
    perform(|| {
        Side::new(side)?.attrs_mut(Table::lock().function_mut(function)?).fill(Attrs::default());
        Ok(())
    })
}
