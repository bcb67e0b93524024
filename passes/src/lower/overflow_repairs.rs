//! `overflow-repairs`: flang's inline `cshift` promises that sums with negative shifts do not wrap as
//! unsigned numbers, which they do.

use firabi_ir::dialect::Overflow;
use firabi_ir::{Module, Op, Result, Rewrite, key};

use crate::context::{Context, for_each_definition};
use crate::flang::names;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let is_promised =
            |op: &Op| op.attrs.or_empty(key::OVERFLOW) == Overflow::NSW.union(Overflow::NUW);
        let is_flangs = names::is_unique(function.name) || function.attrs.holds(key::BINDC_NAME);
        if !is_flangs || !function.body.all_ops().any(is_promised) {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if is_promised(&b.body[id]) {
                b.body[id].attrs.write(key::OVERFLOW, Overflow::NSW);
            }
            Ok(Rewrite::Keep)
        })
    })
}
