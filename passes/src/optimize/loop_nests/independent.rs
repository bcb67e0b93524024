//! `independent-loops`: tells LLVM that the iterations of a loop that writes several columns of one complex
//! array are independent. Its own test would compare a column's real parts with its imaginary parts, and fail.

use firabi_ir::{Body, Module, OpId, OpKind, Result, key, view};

use super::dependences;
use super::nest::{Access, Nest};
use crate::analysis::overlap::Overlap;
use crate::context::{Context, for_each_definition};

pub const NAME: &str = "independent-loops";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_definition(module, |function| {
        let body = &function.body;
        let mut loops = body.walk(Body::ROOT);
        loops.retain(|&id| body[id].kind == OpKind::DoLoop && stores_two_complex_numbers(body, id));
        if loops.is_empty() || crate::float::is_strict(function) {
            return Ok(());
        }
        let overlap = Overlap::new(function);
        let with_accesses =
            |id| Some((id, independent_accesses(&Nest::of(body, &overlap, id, &[])?)?));
        for (id, accesses) in loops.into_iter().filter_map(with_accesses).collect::<Vec<_>>() {
            context.remark(function.body[id].location, NAME, "these iterations are independent");
            for op in accesses.into_iter().chain([id]) {
                function.body[op].attrs.mark(key::INDEPENDENT);
            }
        }
        Ok(())
    })
}

fn stores_two_complex_numbers(body: &Body, id: OpId) -> bool {
    let ops = super::nest::ops_of(body, body[id].regions[0]).iter().map(|&it| &body[it]);
    let stores = ops.clone().filter_map(|op| op.try_view::<view::Store>());
    let is_wanted = |it: &view::Store| {
        body.ty(it.value).complex_part().is_some()
            && body.defined_as(it.address, OpKind::ArrayCoor).is_some()
    };
    stores.filter(is_wanted).count() > 1 && ops.clone().all(|op| op.regions.is_empty())
}

/// Those of elements. A scalar's are left out, so LLVM must first have put it in a register.
fn independent_accesses(nest: &Nest) -> Option<Vec<OpId>> {
    let elements: Vec<_> = nest.accesses.iter().filter(|it| it.element.is_some()).collect();
    // LLVM may move the two parts of a number together, past the accesses between them.
    let mut from_first_write = elements.iter().skip_while(|it| !it.writes);
    let keeps_order = |it: &&Access| {
        if it.writes { leaves_no_gaps(nest, it) } else { nest.reads_unwritten(&nest.body[it.op]) }
    };
    (from_first_write.all(keeps_order) && dependences::are_absent(nest))
        .then(|| elements.iter().map(|it| it.op).collect())
}

/// LLVM would move a store to join one into its gaps. An array with a descriptor may have some.
fn leaves_no_gaps(nest: &Nest, store: &Access) -> bool {
    let element = nest.body.made_by(store.address);
    let Some(view::ArrayCoor { base, slice: None, indices: [row, columns @ ..], .. }) = element
    else {
        return false;
    };
    let (row, index) = (nest.linear(*row), nest.index(nest.outer));
    !nest.body.ty(base).is_box()
        && row.factor(index) == 1
        && row.without(index).values().chain([base]).all(|it| nest.is_invariant(it))
        && columns.iter().all(|&it| nest.is_invariant(it))
}
