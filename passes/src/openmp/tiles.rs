//! `tile` and `unroll`, and the `omp.canonical_loop`s that they work on.

use firabi_ir::view::View;
use firabi_ir::{Body, Builder, Clause, Op, OpId, OpKind, Region, Result, Rewrite, Value, view};

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::build;
use crate::build::callees::Callees;

pub fn plain_loop(c: &Lowering, op: &Op) {
    let view::CanonicalLoop { count, body, .. } = op.view();
    c.repeat(c.term(count).index(), |index| _ = c.splice(body, &[index]));
}

/// flang leaves each loop's variable at its last value, and not one step further. The innermost body
/// starts by setting the variables of the whole nest.
pub fn set_final_indices(body: &mut Body, callees: &mut Callees) -> Result<()> {
    let only_child = |body: &Body, nest: Region| match *body.ops(body.blocks(nest)[0]) {
        [inner, _] if body[inner].kind == OpKind::OmpCanonicalLoop => Some(inner),
        _ => None,
    };
    let nests = body.all_ops().filter_map(Op::try_view::<view::CanonicalLoop>);
    let inner: FxHashSet<_> = nests.filter_map(|it| only_child(body, it.body)).collect();
    body.rewrite(|b, id| {
        if b.body[id].kind != OpKind::OmpCanonicalLoop || inner.contains(&id) {
            return Ok(Rewrite::Keep);
        }
        let region = |id: OpId| b.body[id].regions[0];
        let nest: Vec<_> =
            std::iter::successors(Some(id), |&it| only_child(b.body, region(it))).collect();
        let first = b.body.ops(b.body.blocks(region(nest[nest.len() - 1]))[0]);
        let stores = first.iter().filter_map(|&op| b.body[op].try_view::<view::Store>());
        let index = |&it: &OpId| {
            (
                b.body[it].view::<view::CanonicalLoop>().count,
                b.body.arguments(b.body.blocks(region(it))[0])[0],
            )
        };
        let finals: Vec<_> = nest.iter().map(index).zip(stores).collect();
        let inside = b.body.walk(region(id)).into_iter().collect();
        b.place(id);
        build::write(b, callees, |c| {
            let mut has_begun = c.flag(true);
            for ((count, index), view::Store { value, address }) in finals {
                let last = Some((index, c.term(count)));
                c.when(has_begun, || {
                    c.recompute(address, &inside, None).store(c.recompute(value, &inside, last))
                });
                has_begun = has_begun & !c.term(count).equals(0);
            }
        });
        Ok(Rewrite::Done)
    })
}

/// Carries out every transformation. LLVM chooses how far to unroll, as `unroll` with no clause allows.
pub fn apply(body: &mut Body) -> Result<()> {
    if !body.may_contain(|kind| matches!(kind, OpKind::OmpTile | OpKind::OmpUnroll)) {
        return Ok(());
    }
    // A transformation follows its loops, and may make those of the next one.
    while let Some(id) =
        body.walk(Body::ROOT).into_iter().find(|&op| body[op].kind == OpKind::OmpTile)
    {
        let op = body[id].clone();
        let (outermost, mut tiling) = (Tiling::of(body, &op)).ok_or_else(|| {
            op.location.error("`tile` needs constant sizes, and loops with nothing between them")
        })?;
        body.rewrite(|b, visited| {
            if visited == outermost {
                tiling.nest(b, 0);
            }
            Ok(if visited == outermost || visited == id { Rewrite::Done } else { Rewrite::Keep })
        })?;
        for (made, &handle) in tiling.handles.iter().zip(op.clause(Clause::Generated)) {
            body.replace_value(handle, *made);
        }
        body.apply_replacements();
    }
    body.rewrite(|b, id| {
        Ok(if b.body[id].kind == OpKind::OmpUnroll { Rewrite::Done } else { Rewrite::Keep })
    })
}

struct Tiled {
    count: Value,
    size: i128,
    index: Value,
}

struct Tiling {
    loops: Vec<Tiled>,
    /// That of the innermost loop.
    body: Region,
    /// The indices and the handles of the new loops: first those over the tiles, then those within one.
    indices: Vec<Value>,
    handles: Vec<Value>,
    handle_type: firabi_ir::Type,
}

impl Tiling {
    fn of(body: &Body, op: &Op) -> Option<(OpId, Self)> {
        let (handles, sizes) = (op.clause(Clause::Transformed), op.clause(Clause::Sizes));
        let has_handle = |id: OpId, handle| {
            body[id].try_view::<view::CanonicalLoop>().is_some_and(|it| it.handle == Some(handle))
        };
        let outermost = body
            .walk(Body::ROOT)
            .into_iter()
            .find(|&id| handles.first().is_some_and(|&it| has_handle(id, it)))?;
        let (mut loops, mut id) = (Vec::new(), outermost);
        for (at, &size) in sizes.iter().enumerate() {
            let view::CanonicalLoop { count, body: region, .. } = body[id].view();
            let entry = body.blocks(region)[0];
            let size = body.constant_int(size).filter(|&size| size > 0)?;
            loops.push(Tiled { count, size, index: body.arguments(entry)[0] });
            if at + 1 == sizes.len() {
                let (indices, handle_type) = (Vec::new(), body.ty(handles[0]));
                return Some((
                    outermost,
                    Self { loops, body: region, indices, handles: Vec::new(), handle_type },
                ));
            }
            let &[inner, _] = body.ops(entry) else { return None };
            id = Some(inner)
                .filter(|&inner| handles.get(at + 1).is_some_and(|&it| has_handle(inner, it)))?;
        }
        None
    }

    /// Writes the new loop at `depth`, with all that is inside it.
    fn nest(&mut self, b: &mut Builder, depth: usize) {
        let rank = self.loops.len();
        if depth == 0 {
            self.handles = (0..2 * rank)
                .map(|_| b.op(OpKind::OmpNewLoopHandle, &[], self.handle_type))
                .collect();
            for tiled in &self.loops {
                // The number of tiles waits here for the loop's own index.
                let [size, less] =
                    [tiled.size, tiled.size - 1].map(|it| b.int(it, b.ty(tiled.count)));
                let padded = b.binary(OpKind::AddI, tiled.count, less);
                self.indices.push(b.binary(OpKind::DivUI, padded, size));
            }
        }
        let start = |b: &mut Builder, this: &Self, at: usize| {
            let size = b.int(this.loops[at].size, b.ty(this.loops[at].count));
            (b.binary(OpKind::MulI, this.indices[at], size), size)
        };
        if depth == 2 * rank {
            for at in 0..rank {
                let (start, _) = start(b, self, at);
                let index = b.binary(OpKind::AddI, start, self.indices[rank + at]);
                b.body.replace_value(self.loops[at].index, index);
            }
            let entry = b.body.blocks(self.body)[0];
            b.body.remove_argument(entry, 0);
            for block in b.body.blocks(self.body).to_vec() {
                let end = b.body.ops(block)[b.body.ops(block).len() - 1];
                if b.body[end].kind == OpKind::OmpTerminator {
                    b.body[end].kind = OpKind::ScfYield;
                }
            }
            b.push(view::ExecuteRegion { body: self.body }.build(), &[]);
            return;
        }
        if depth >= rank {
            let (start, size) = start(b, self, depth - rank);
            let left = b.binary(OpKind::SubI, self.loops[depth - rank].count, start);
            self.indices.push(b.binary(OpKind::MinUI, left, size));
        }
        let count = self.indices[depth];
        let Ok(body) = b.nested::<std::convert::Infallible>(&[b.ty(count)], |b, index| {
            self.indices[depth] = index[0];
            self.nest(b, depth + 1);
            b.push(Op::new(OpKind::OmpTerminator, &[]), &[]);
            Ok(())
        });
        b.push(view::CanonicalLoop { count, handle: Some(self.handles[depth]), body }.build(), &[]);
    }
}
