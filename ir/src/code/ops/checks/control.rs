//! Regions and branches.

use super::{Checked, expect, require};
use crate::{Attr, AttrKind, Body, Op, OpKind, Region, Type, TypeKind};

pub fn launch_region(body: &Body, op: &Op) -> Checked {
    require(
        op.group(0).len() == 3 && op.group(1).len() == 3,
        "a grid and a block have three sizes",
    )?;
    region(body, op.regions[0], &[Type::INDEX; 12], OpKind::GpuTerminator, &[])
}

/// Checks a region's arguments, and what its `terminator`s yield.
pub(super) fn region(
    body: &Body,
    region: Region,
    arguments: &[Type],
    terminator: OpKind,
    yielded: &[Type],
) -> Checked {
    let &entry = body.blocks(region).first().ok_or("its region is empty")?;
    require(body.types(body.arguments(entry)) == arguments, "its region has the wrong arguments")?;
    for exit in body.blocks(region).iter().filter_map(|&block| body.terminator(block)) {
        if exit.successors.is_empty() && exit.kind != OpKind::Unreachable {
            if exit.kind != terminator {
                return Err(format!("its region must end in `{}`", terminator.name()));
            }
            require(body.types(&exit.operands) == yielded, "its region yields the wrong types")?;
        }
    }
    Ok(())
}

pub fn counted_loop(body: &Body, op: &Op) -> Checked {
    let initial = if op.kind == OpKind::DoLoop { op.group(4) } else { &op.operands[3..] };
    let arguments = [&[Type::INDEX][..], &body.types(initial)].concat();
    let yielded = &arguments[usize::from(!op.attrs.has("finalValue"))..];
    require(body.types(&op.results) == yielded, "its results do not fit its initial values")?;
    region(body, op.regions[0], &arguments, OpKind::Result, yielded)
}

pub fn conditional(body: &Body, op: &Op) -> Checked {
    let results = body.types(&op.results);
    region(body, op.regions[0], &[], OpKind::Result, &results)?;
    match body.blocks(op.regions[1]).is_empty() {
        true => require(results.is_empty(), "it has results, so it needs an `else`"),
        false => region(body, op.regions[1], &[], OpKind::Result, &results),
    }
}

pub fn execute_region(body: &Body, op: &Op) -> Checked {
    region(body, op.regions[0], &[], OpKind::ScfYield, &body.types(&op.results))
}

pub fn do_concurrent(body: &Body, op: &Op) -> Checked {
    let &[block] = body.blocks(op.regions[0]) else { return Err("it holds one block".into()) };
    let ends_in_loop =
        body.terminator(block).is_some_and(|end| end.kind == OpKind::DoConcurrentLoop);
    require(ends_in_loop && body.arguments(block).is_empty(), "it must end in its loop")
}

pub fn concurrent_loop(body: &Body, op: &Op) -> Checked {
    let rank = op.group(0).len();
    let is_square = rank > 0 && op.group(1).len() == rank && op.group(2).len() == rank;
    require(is_square, "it needs two bounds and a step for each index")?;
    for (name, group) in [("local_syms", 3), ("reduce_syms", 4)] {
        let symbols = op.attrs.array(name);
        let fits = symbols.len() == op.group(group).len()
            && symbols.iter().all(|symbol| symbol.as_symbol().is_some());
        require(fits, "it needs one symbol for each local or reduction variable")?;
    }
    let &[block] = body.blocks(op.regions[0]) else { return Err("it holds one block".into()) };
    let fits = body.types(body.arguments(block)) == body.types(&op.operands[2 * rank..]);
    require(fits, "its region has the wrong arguments")
}

pub fn switch(_: &Body, op: &Op) -> Checked {
    let tags = op.attrs.array("case_tags");
    require(!tags.is_empty() && tags.len() == op.successors.len(), "it needs a tag for each case")?;
    let is_valid = |tag: &Attr| match tag.kind() {
        AttrKind::Unit => true,
        AttrKind::TypeGuard { .. } => op.kind == OpKind::SelectType,
        AttrKind::Int { .. } => matches!(op.kind, OpKind::Switch | OpKind::SelectRank),
        _ => op.kind == OpKind::SelectCase,
    };
    require(tags.iter().all(is_valid), "it has a tag of the wrong kind")
}

pub fn select_case(body: &Body, op: &Op) -> Checked {
    switch(body, op)?;
    require(op.cases().is_some(), "its tags do not fit the values compared")?;
    let selector = body.ty(op.operands[0]);
    let is_ordered =
        selector.int_bits().is_some() || matches!(selector.kind(), TypeKind::Logical { .. });
    require(is_ordered, "it selects on an integer or a logical")?;
    // The cases of an unsigned selector are constants, which have no sign.
    let signless = selector.int_bits().filter(|_| selector.is_unsigned()).map(Type::int);
    let mut cases = op.group(1).iter().map(|&value| body.ty(value));
    cases.try_for_each(
        |ty| if Some(ty) == signless { Ok(()) } else { expect("a case", ty, selector) },
    )
}

pub fn kernel_loop(body: &Body, op: &Op) -> Checked {
    let kernel: crate::view::CufKernel = op.view();
    let depth = kernel.firsts.len();
    let has_bounds = depth > 0 && kernel.lasts.len() == depth && kernel.steps.len() == depth;
    require(has_bounds, "each of its loops has two bounds and a step")?;
    require(kernel.reduced.len() == kernel.operators.len(), "each reduction has one operator")?;
    region(body, kernel.body, &vec![Type::INDEX; depth], OpKind::End, &[])
}
