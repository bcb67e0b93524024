//! `reclaim-stack`: temporaries of dynamic size that a loop puts on the stack are released in each
//! iteration, whatever statements the loop was made of.
//!
//! A loop is a strongly connected set of blocks. The stack pointer is saved before each way into it,
//! and restored at the top of each block that it is entered by. What is still strongly connected
//! without those blocks is an inner loop. No temporary outlives the statement or construct that
//! made it, and nothing may jump into one, so none is live at such a block.

use firabi_ir::view::View;
use firabi_ir::{Block, Body, Builder, Flow, Module, OpKind, PointerKind, Result, Type, view};
use rustc_hash::FxHashSet;

use crate::analysis::cycles::{loops, successors};
use crate::context::{Context, for_each_definition};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let body = &mut function.body;
        // The entry block is in no loop, and holds most allocations.
        if body.blocks(Body::ROOT)[1..].iter().any(|&block| grows_stack(body, block)) {
            reclaim(body);
        }
        Ok(())
    })
}

fn grows_stack(body: &Body, block: Block) -> bool {
    body.ops(block)
        .iter()
        .any(|&op| body[op].kind == OpKind::Alloca && !body[op].operands.is_empty())
}

fn reclaim(body: &mut Body) {
    let reachable = Flow::reverse_postorder(body, Body::ROOT);
    let mut predecessors = vec![Vec::new(); body.block_count()];
    for &block in &reachable {
        successors(body, block).for_each(|next| predecessors[next.index()].push(block));
    }
    // FIR cannot load an `!llvm.ptr`.
    let held = Type::pointer(PointerKind::Ptr, Type::I8);
    let mut pending = loops(body, &reachable);
    while let Some(blocks) = pending.pop() {
        if !blocks.iter().any(|&block| grows_stack(body, block)) {
            continue;
        }
        let inside: FxHashSet<_> = blocks.iter().copied().collect();
        let ways_in =
            |block: Block| predecessors[block.index()].iter().filter(|&it| !inside.contains(it));
        let (entries, rest): (Vec<_>, Vec<_>) =
            blocks.into_iter().partition(|&block| ways_in(block).next().is_some());
        if entries.is_empty() {
            continue;
        }
        let location = |body: &Body, block| body[body.ops(block)[0]].location;
        let first = reachable[0];
        let saved = body.prepend(first, location(body, first), |b| b.alloca(held));
        for entry in entries {
            for &before in ways_in(entry) {
                let Some(end) = body.ops_mut(before).pop() else { continue };
                let at = body[end].location;
                let b = &mut Builder::new(body, Body::ROOT, before, at);
                let top = b.op(OpKind::StackSave, &[], Type::POINTER);
                let top = b.convert(top, held);
                b.store(top, saved);
                b.place(end);
            }
            body.prepend(entry, location(body, entry), |b| {
                let top = b.load(saved);
                let top = b.convert(top, Type::POINTER);
                b.push(view::StackRestore { saved: top }.build(), &[]);
            });
        }
        pending.extend(loops(body, &rest));
    }
}
