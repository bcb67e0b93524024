//! `runtime-effects`: tells LLVM which of the runtime's functions never return, and which only read.

use firabi_ir::dialect::Property;
use firabi_ir::{Function, Module, Result, key};

use crate::context::Context;
use crate::flang::runtime;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    let is_plain = |it: &&mut Function| it.is_declaration() && !it.attrs.holds(key::PASSTHROUGH);
    for function in module.functions_mut().filter(is_plain) {
        let properties: &[_] = if runtime::never_returns(function.name) {
            &[Property::NoReturn, Property::Cold]
        } else if runtime::only_reads(function) {
            &[Property::NoUnwind, Property::WillReturn, Property::ReadOnly]
        } else {
            &[]
        };
        properties.iter().for_each(|&property| function.attrs.pass_through(property));
    }
    Ok(())
}
