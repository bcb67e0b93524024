//! `unsigned-overflow`: drops flang's promises that arithmetic does not wrap as unsigned numbers.
//!
//! Its inline code for `cshift` makes them of sums with negative shifts.

use firabi_ir::dialect::Overflow;
use firabi_ir::{Body, Module, Result, key};

use crate::context::{Context, for_each_definition};
use crate::flang::names;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let is_promised = |op: &firabi_ir::Op| {
            op.attrs.or_empty(key::OVERFLOW) == Overflow::NSW.union(Overflow::NUW)
        };
        let is_flangs = names::is_unique(function.name) || function.attrs.holds(key::BINDC_NAME);
        if is_flangs && function.body.all_ops().any(is_promised) {
            for op in function.body.walk(Body::ROOT) {
                if is_promised(&function.body[op]) {
                    function.body[op].attrs.write(key::OVERFLOW, Overflow::NSW);
                }
            }
        }
        Ok(())
    })
}
