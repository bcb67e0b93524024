//! `wrapped-loops`: the loop of a `cshift` is cut where a subscript wraps round, so that LLVM sees
//! adjacent elements in each piece. One copy of the loop runs all the pieces, in order.

use firabi_ir::{Body, IntPredicate, Module, Op, OpId, OpKind, Result, Value, key, view};
use rustc_hash::FxHashSet;

use crate::build::Code;
use crate::build::callees::for_each_caller;
use crate::build::expansion::follow_plans;
use crate::context::Context;

pub const NAME: &str = "wrapped-loops";

const MOST_CUTS: usize = 8;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let body = &function.body;
        if !body.may_contain(|kind| kind == OpKind::DoLoop) {
            return Ok(());
        }
        let found = body
            .walk(Body::ROOT)
            .into_iter()
            .filter_map(|id| Some((id, Cuts::of(body, &body[id])?)));
        let loops = found.collect();
        follow_plans(&mut function.body, callees, loops, |c, cuts, counted| {
            c.remark(NAME, "cut this loop where its subscripts wrap round");
            cuts.write(c, counted)
        })
    })
}

struct Cuts {
    /// The operations of the loop that give the same in every iteration, and cannot fail.
    fixed: FxHashSet<OpId>,
    /// Each `index <= bound` that chooses between fixed integers, with its bound.
    tests: Vec<(Value, Value)>,
}

impl Cuts {
    fn of(body: &Body, counted: &Op) -> Option<Self> {
        let view::DoLoop { first, step, reduced: [], carried, body: region, .. } =
            counted.try_view()?
        else {
            return None;
        };
        let &[block] = body.blocks(region) else { return None };
        let (ops, index) = (body.ops(block), body.arguments(block)[0]);
        let is_plain = [first, step].iter().all(|&it| body.constant_int(it) == Some(1))
            && counted.results.len() == carried.len()
            && ops.iter().all(|&it| body[it].regions.is_empty());
        is_plain.then_some(())?;
        let mut varying: FxHashSet<_> = body.arguments(block).iter().copied().collect();
        let (mut fixed, mut tests) = (FxHashSet::default(), Vec::new());
        for (&id, op) in ops.iter().map(|id| (id, &body[*id])) {
            let is_integer = |it: Value| body.ty(it).int_bits().is_some();
            if matches!(op.kind, OpKind::Constant | OpKind::Convert | OpKind::AddI | OpKind::SubI)
                && op.uses().all(|it| is_integer(it) && !varying.contains(&it))
            {
                fixed.insert(id);
                continue;
            }
            varying.extend(&op.results);
            if let Some(view::Select { condition, yes, no }) = op.try_view()
                && let Some(test) = body.defined_as(condition, OpKind::CmpI)
                && test.attrs.read(key::PREDICATE) == Some(IntPredicate::Sle as u64)
                && let view::Binary { left, right } = test.view()
                && body.made_by(left).map_or(left, |view::Convert { source }| source) == index
                && body.ty(left).int_bits() == Some(64)
                && [right, yes, no].iter().all(|it| is_integer(*it) && !varying.contains(it))
                && !tests.contains(&(condition, right))
            {
                tests.push((condition, right));
            }
        }
        (1..=MOST_CUTS).contains(&tests.len()).then_some(Self { fixed, tests })
    }

    fn write(&self, c: &Code, counted: &Op) -> Vec<Value> {
        let whole: view::DoLoop = counted.view();
        let bounds: Vec<_> =
            self.tests.iter().map(|it| c.recompute(it.1, &self.fixed, None).index()).collect();
        let initial = [&[c.index(0)], &c.terms(whole.carried)[..]].concat();
        let results = c.fold(c.index(bounds.len() as i64 + 1), &initial, |_, state| {
            let (done, carried) =
                (state[0], state[1..].iter().map(|it| it.value).collect::<Vec<_>>());
            let mut last = c.term(whole.last);
            for (&(test, _), &bound) in self.tests.iter().zip(&bounds) {
                let holds = done.is_below(bound);
                c.substitute(whole.body, test, holds);
                last = holds.select(last.min(bound), last);
            }
            let mut piece = counted.clone();
            piece.set_operands(&view::DoLoop {
                first: (done + 1).value,
                last: last.value,
                carried: &carried,
                ..whole
            });
            [vec![last.max(done)], c.push_again(piece)].concat()
        });
        results[1..].iter().map(|it| it.value).collect()
    }
}
