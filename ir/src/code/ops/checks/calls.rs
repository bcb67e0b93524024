//! Calls and launches.

use super::{Checked, require};
use crate::limits::ARGUMENTS;
use crate::{Body, Op, Type, key};

fn attribute_lists(op: &Op) -> Checked {
    for (name, count) in [("arg_attrs", op.call_arguments().len()), ("res_attrs", op.results.len())]
    {
        let Some(list) = op.attrs.get(name) else { continue };
        let list = list.as_array().filter(|list| list.iter().all(|a| a.as_dictionary().is_some()));
        let length = list.ok_or(format!("`{name}` must be an array of dictionaries"))?.len();
        if length != count {
            return Err(format!("`{name}` has {length} entries, but {count} are needed"));
        }
    }
    match op.call_arguments().len() + op.results.len() > ARGUMENTS {
        true => Err(format!("it has more than {ARGUMENTS} arguments and results")),
        false => Ok(()),
    }
}

pub fn call(body: &Body, op: &Op) -> Checked {
    if op.callee().is_none() {
        let target = op.operands.first().map(|&target| body.ty(target));
        let (inputs, results) = target.and_then(Type::signature).ok_or("it calls no function")?;
        let passed = op.call_arguments().iter().map(|&value| body.ty(value));
        let fits = passed.eq(inputs.iter().copied()) && body.types(&op.results) == results;
        require(fits, "its arguments and results do not fit the type of the function called")?;
    }
    if op.attrs.holds(key::NAMED_ARGUMENTS) {
        let named = op.attrs.read(key::NAMED_ARGUMENTS);
        let is_inside = named.is_some_and(|named| named <= op.call_arguments().len() as u64);
        require(is_inside, "`firabi.named_arguments` is not a number of its arguments")?;
    }
    attribute_lists(op)
}

pub fn dispatch(_: &Body, op: &Op) -> Checked {
    let position = op.attrs.int("pass_arg_pos");
    let is_inside = position.is_none_or(|at| (0..op.call_arguments().len() as i128).contains(&at));
    require(is_inside, "`pass_arg_pos` is not the position of an argument")?;
    attribute_lists(op)
}

pub fn launch(_: &Body, op: &Op) -> Checked {
    require(op.attrs.symbol("kernel").is_some(), "it names no kernel")?;
    require(
        op.group(0).len() == 3 && op.group(1).len() == 3,
        "a grid and a block have three sizes",
    )?;
    attribute_lists(op)
}

pub fn cuda_launch(_: &Body, op: &Op) -> Checked {
    require(op.callee().is_some(), "it names no kernel")?;
    require(op.group(0).len() == 3 && op.group(1).len() == 3, "a grid and a block have three sizes")
}
