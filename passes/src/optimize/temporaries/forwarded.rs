//! `forwarded-temporaries`: the elements of a simple array expression are computed where they are read,
//! as in `maxval(abs(a - b))`, and not stored first.

use firabi_ir::{Body, Module, OpId, OpKind, Result, Rewrite, Value, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::elementwise::Elementwise;
use super::{MOST_OPS, all_blocks, has_candidates, is_cheap};
use crate::analysis::effects::may_write;
use crate::analysis::origin::source_of;
use crate::analysis::overlap::{Overlap, is_temporary};
use crate::analysis::users::Users;
use crate::build;
use crate::build::callees::for_each_caller;
use crate::context::Context;

pub const NAME: &str = "forwarded-temporaries";

/// Each of them repeats the expression.
const MOST_READS_IN_LOOPS: usize = 2;
const LONGEST_EXPRESSION: usize = 60;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !has_candidates(function) {
            return Ok(());
        }
        let (overlap, users, body) =
            (Overlap::new(function), Users::new(&function.body), &mut function.body);
        let (mut found, mut reads) = (Vec::<Temporary>::new(), FxHashMap::default());
        for (_, block) in all_blocks(body) {
            let ops = body.ops(block);
            for it in
                (0..ops.len()).filter_map(|at| Temporary::of(body, &ops[at..], &overlap, &users))
            {
                // An expression that reads another such temporary would be copied after that had gone.
                let feeds =
                    |other: &Temporary| it.reads.iter().any(|id| other.filling.inside.contains(id));
                if !it.filling.inside.iter().any(|id| reads.contains_key(id))
                    && !found.iter().any(feeds)
                {
                    reads.extend(it.reads.iter().map(|&id| (id, found.len())));
                    found.push(it);
                }
            }
        }
        if found.is_empty() {
            return Ok(());
        }
        for it in &found {
            let message = "computes this expression's elements where they are used";
            context.remark(body[it.filling.loops[0]].location, NAME, message);
        }
        let needless: FxHashSet<_> = found.iter().flat_map(|it| &it.needless).collect();
        body.rewrite(|b, id| {
            let Some(&at) = reads.get(&id) else {
                return Ok(if needless.contains(&id) { Rewrite::Done } else { Rewrite::Keep });
            };
            let (filling, view::Load { address }) = (&found[at].filling, b.body[id].view());
            let element: view::ArrayCoor = b.body.made_by(address).expect("it was found as one");
            let (subscripts, stored) = (element.indices.to_vec(), filling.stored(b.body).value);
            let value = build::write(b, callees, |c| {
                let indices: Vec<_> = subscripts.iter().map(|&it| c.term(it).index()).collect();
                filling.at(c, stored, &indices).value
            });
            Ok(b.replace(id, &[value]))
        })
    })
}

struct Temporary {
    filling: Elementwise,
    /// The loads of its elements.
    reads: Vec<OpId>,
    /// All else that has to do with it.
    needless: Vec<OpId>,
}

impl Temporary {
    /// `ops` starts with the allocation.
    fn of(body: &Body, ops: &[OpId], overlap: &Overlap, users: &Users) -> Option<Self> {
        let allocation = &body[ops[0]];
        (allocation.kind == OpKind::AllocMem && is_temporary(allocation)).then_some(())?;
        let fill = ops.iter().take(MOST_OPS).position(|&it| !body[it].regions.is_empty())?;
        let filling = Elementwise::of(body, ops[fill])?;
        let is_short = filling.inside.len() <= LONGEST_EXPRESSION;
        (is_short && filling.inside.iter().all(|&it| is_cheap(body, it))).then_some(())?;

        let filled = filling.stored(body).address;
        let array = filling.array_at(body, filled)?;
        let extents = |shape| {
            let bounds = body.defined_as(shape, OpKind::Shape)?.view::<view::Shape>().bounds;
            Some(bounds.iter().map(|&it| body.constant_int(it).ok_or(it)).collect::<Vec<_>>())
        };
        let own_extents = extents(body.made_by::<view::ArrayCoor>(filled)?.shape?)?;
        let is_own_shape =
            |it: Option<Value>| it.is_none_or(|it| extents(it).as_ref() == Some(&own_extents));
        let ty = body.ty(allocation.result()).entity();

        let (mut names, mut needless, mut reads) =
            (vec![allocation.result()], vec![ops[0], ops[fill]], Vec::new());
        let mut is_filled = false;
        while let Some(name) = names.pop() {
            is_filled |= name == array;
            let entity = body.ty(name).entity();
            (entity.element() == ty.element() && entity.rank() == ty.rank()).then_some(())?;
            for &id in users.of(name) {
                let op = &body[id];
                let is_whole = match op.kind {
                    OpKind::FreeMem | OpKind::Convert | OpKind::BoxAddr => true,
                    OpKind::Declare => is_own_shape(op.view::<view::Declare>().shape),
                    OpKind::Embox => {
                        let view::Embox { shape, slice, .. } = op.view();
                        is_own_shape(shape) && slice.is_none()
                    }
                    OpKind::ArrayCoor => {
                        let view::ArrayCoor { shape, slice, .. } = op.view();
                        reads
                            .extend(users.of(op.result()).iter().filter(|_| op.result() != filled));
                        is_own_shape(shape) && slice.is_none()
                    }
                    _ => false,
                };
                is_whole.then_some(())?;
                names.extend(source_of(op).map(|_| op.result()));
                needless.push(id);
            }
        }
        let are_loads = reads.iter().all(|&it: &OpId| body[it].kind == OpKind::Load);
        (is_filled && are_loads && users.of(filled).len() == 1).then_some(())?;
        let it = Self { filling, reads, needless };
        it.stays_valid(body, &ops[fill + 1..], overlap).then_some(it)
    }

    /// Whether all reads are in `later`, in no more loops than the rank, and nothing that the expression
    /// reads is changed before the last.
    fn stays_valid(&self, body: &Body, later: &[OpId], overlap: &Overlap) -> bool {
        let inputs = self.filling.loads(body);
        let spares_inputs = |written: Value, is_number: bool| {
            inputs.iter().map(|&it| &body[it]).all(|load| {
                is_number && body.ty(load.result()).is_box()
                    || overlap.are_apart(body, written, load.view::<view::Load>().address)
            })
        };
        let (mut unseen, mut in_loops, mut steps) = (self.reads.len(), 0, 0);
        for &statement in later {
            let mut pending = vec![(statement, 0)];
            while let Some((id, depth)) = pending.pop() {
                let op = &body[id];
                let is_harmless = match op.kind {
                    OpKind::Store => {
                        let view::Store { value, address } = op.view();
                        spares_inputs(address, body.ty(value).is_number())
                    }
                    OpKind::DoLoop | OpKind::IterateWhile | OpKind::If | OpKind::Result => true,
                    _ => !may_write(op) && op.regions.is_empty(),
                };
                if self.reads.contains(&id) {
                    unseen -= 1;
                    in_loops += usize::from(depth > 0);
                    if depth > self.filling.indices.len() || in_loops > MOST_READS_IN_LOOPS {
                        return false;
                    }
                }
                steps += 1;
                if !is_harmless || steps > MOST_OPS {
                    return false;
                }
                let inner =
                    op.regions.iter().flat_map(|&it| body.blocks(it)).flat_map(|&it| body.ops(it));
                pending.extend(inner.map(|&it| (it, depth + usize::from(op.kind != OpKind::If))));
            }
            if unseen == 0 {
                return true;
            }
        }
        false
    }
}
