//! Writes a nest so that a block of the outer loop's iterations go through it together.
//!
//! What is the same in all of them, such as an inner loop's control, is done once. Each run of other
//! operations becomes a small loop over the block, or four copies. The original loop does what is left. If
//! the nest sets scalars, that includes the last iteration, which leaves them as they should be.

use firabi_ir::dialect::{LoopHints, Overflow};
use firabi_ir::key;
use firabi_ir::view::View;
use firabi_ir::{Body, Definition, Op, OpId, OpKind, Region, Type, Value, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nest::{Nest, arguments_of, ops_of, yielded_by};
use super::{Purpose, dependences};
use crate::analysis::effects::is_pure;
use crate::build::{Code, Term, trip_count};
use crate::layout::Layouts;

pub const JAMMED: u64 = 4;
/// A few rows of this length stay in the first-level cache.
const TILE: u64 = 1024;
const SHORTEST_TILE: u64 = 64;
/// A shorter run is not worth interchanging.
const FEWEST_FOR_TILE: i64 = 8;

/// What the iterations of a block do, in order.
enum Step {
    Once(OpId),
    /// Operations that each iteration does for itself. Then it sets some kept values to others.
    Each(Vec<OpId>, Vec<(Value, Value)>),
    Loop(OpId, Vec<Step>),
}

pub struct Plan {
    pub purpose: Purpose,
    outer: Op,
    inside: FxHashSet<OpId>,
    steps: Vec<Step>,
    /// The address of the outer loop's variable.
    variable: Option<Value>,
    scalars: Vec<Value>,
    /// The values that one step hands to a later one, each with the value under whose name it is kept.
    kept: Vec<(Value, Value)>,
    /// The inner loops that LLVM must not enlarge, in the block or in what is left.
    compact: Vec<OpId>,
}

struct Planner<'a> {
    nest: &'a Nest<'a>,
    /// What differs between iterations of the outer loop.
    varying: FxHashSet<Value>,
    kept: Vec<(Value, Value)>,
}

impl Plan {
    pub fn new(nest: &Nest, purpose: Purpose) -> Option<Self> {
        let (outer, variable) =
            (nest.body[nest.outer].clone(), nest.variables.get(&nest.outer).copied());
        let own = arguments_of(nest.body, &outer).iter().chain(&nest.scalars).chain(&variable);
        let mut planner = Planner { nest, varying: own.copied().collect(), kept: Vec::new() };
        let steps = planner.steps(outer.regions[0], &[])?;
        // At each inner index, one outer iteration must end before the next begins.
        let has_several_runs = |step: &Step| {
            matches!(step, Step::Loop(_, inner)
                if inner.iter().filter(|it| !matches!(it, Step::Once(_))).count() > 1)
        };
        (purpose != Purpose::Accumulate || !steps.iter().any(has_several_runs)).then_some(())?;
        Some(Self {
            purpose,
            outer,
            inside: nest.inside.clone(),
            steps,
            variable,
            scalars: nest.scalars.clone(),
            kept: planner.kept,
            compact: Vec::new(),
        })
    }

    /// Four jammed sums keep the processor busy. Vectors and unrolling would add much code to them, and little speed.
    pub fn with_compact_sums(self, nest: &Nest) -> Self {
        let sums = nest.leaves().filter(|&it| nest.has_ordered_sum(it) && !nest.is_short(it));
        Self { compact: sums.collect(), ..self }
    }

    fn is_jam(&self) -> bool {
        matches!(self.purpose, Purpose::Jam | Purpose::Accumulate)
    }

    /// What each iteration of a block keeps, and its type.
    fn buffers(&self, body: &Body) -> Vec<(Value, Type)> {
        let scalars = self.scalars.iter().map(|&it| (it, body.ty(it).entity()));
        scalars
            .chain(self.kept.iter().filter(|it| it.0 == it.1).map(|it| (it.0, body.ty(it.0))))
            .collect()
    }

    /// The stack that each iteration of a block takes. Jammed ones keep their values in registers.
    pub fn bytes_for_each(&self, body: &Body, layouts: &Layouts) -> u64 {
        if self.is_jam() {
            return 0;
        }
        self.buffers(body).iter().map(|it| layouts.of(it.1).map_or(32, |layout| layout.size)).sum()
    }

    /// How many iterations go together, if there is room on the stack for enough.
    pub fn block_size(&self, bytes_for_each: u64, room: u64) -> Option<u64> {
        let (fewest, most) = if self.is_jam() { (JAMMED, JAMMED) } else { (SHORTEST_TILE, TILE) };
        Some(room.checked_div(bytes_for_each).map_or(most, |it| it.min(most)))
            .filter(|&it| it >= fewest)
    }

    pub fn write(&self, c: &Code, size: i64) -> Vec<Value> {
        let view::DoLoop { first, last, step, .. } = self.outer.view();
        let (types, is_jam) = (c.read(|body| self.buffers(body)), self.is_jam());
        let buffers = types
            .iter()
            .map(|&(value, ty)| (value, (c.slot(Type::array(ty, Some(size as u64))), ty)));
        let variable = self.variable.map(|it| c.slot(c.term(it).ty().entity()));
        let mut writer = Writer {
            c,
            plan: self,
            buffers: buffers.collect(),
            variable,
            shared: FxHashMap::default(),
        };

        let left = i64::from(!self.scalars.is_empty());
        let most = c.value(|b| trip_count(b, [first, last, step])).max(left) - left;
        let done = if is_jam {
            most / size * size
        } else {
            most.is_below(FEWEST_FOR_TILE).select(c.index(0), most)
        };
        c.repeat((done + (size - 1)) / size, |block| {
            let length = if is_jam { c.index(size) } else { (done - block * size).min(size) };
            writer.steps(&self.steps, Block { first: c.term(first) + block * size, length });
        });
        if let Some(variable) = self.variable.map(|it| c.term(it)) {
            let latest = (c.term(first) + done - 1).to(variable.ty().entity());
            c.when(done.is_above(0), || variable.store(latest));
        }
        for &id in &self.compact {
            c.build(|b| b.body[id].attrs.write(key::LOOP_ANNOTATION, LoopHints::compact()));
        }
        c.resume_loop(&self.outer, c.term(first) + done)
    }
}

impl Planner<'_> {
    /// `carried` are the values of the enclosing loop that each iteration has its own of.
    fn steps(&mut self, region: Region, carried: &[(Value, Value)]) -> Option<Vec<Step>> {
        let (nest, body) = (self.nest, self.nest.body);
        let (mut steps, mut run) = (Vec::new(), Vec::new());
        let (_, ops) = ops_of(body, region).split_last()?;
        for &id in ops {
            let op = &body[id];
            if let Some(view::DoLoop { first, last, step, carried: initial, body: inner, .. }) =
                op.try_view()
            {
                let own = if nest.variables.contains_key(&id) {
                    &[][..]
                } else {
                    &arguments_of(body, op)[1..]
                };
                let shared = if own.is_empty() { initial } else { &[] };
                [first, last, step]
                    .iter()
                    .chain(shared)
                    .all(|it| !self.varying.contains(it))
                    .then_some(())?;
                for (&value, &result) in own.iter().zip(&op.results) {
                    body.ty(value).is_number().then_some(())?;
                    self.varying.extend([value, result]);
                    self.kept.extend([(value, value), (result, value)]);
                }
                let paired = |values: &[Value]| {
                    own.iter().copied().zip(values.iter().copied()).collect::<Vec<_>>()
                };
                self.end_run(&mut run, paired(initial), &mut steps)?;
                steps.push(Step::Loop(id, self.steps(inner, &paired(yielded_by(body, op)))?));
            } else if self.varies(id) {
                self.varying.extend(&op.results);
                run.push(id);
            } else {
                // Only an inner loop's variable is stored once, and the run may still read its old value.
                if op.kind == OpKind::Store {
                    self.end_run(&mut run, Vec::new(), &mut steps)?;
                }
                steps.push(Step::Once(id));
            }
        }
        self.end_run(&mut run, carried.to_vec(), &mut steps)?;
        Some(steps)
    }

    fn varies(&self, id: OpId) -> bool {
        let (nest, op) = (self.nest, &self.nest.body[id]);
        let is_shared = match nest.accesses.iter().find(|it| it.op == id) {
            Some(access) => {
                nest.is_variable(access.address)
                    || !access.writes && dependences::is_never_overwritten(nest, access)
            }
            None => op.regions.is_empty(),
        };
        !is_shared || op.uses().any(|it| self.varying.contains(&it))
    }

    fn end_run(
        &mut self,
        run: &mut Vec<OpId>,
        sets: Vec<(Value, Value)>,
        steps: &mut Vec<Step>,
    ) -> Option<()> {
        let (body, run) = (self.nest.body, std::mem::take(run));
        let ops: Vec<_> = run.iter().flat_map(|&id| with_nested(body, id)).collect();
        let all: FxHashSet<_> = ops.iter().copied().collect();
        let used = ops.iter().flat_map(|&id| body[id].uses());
        let mut pending: Vec<_> = used.chain(sets.iter().map(|it| it.1)).collect();
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            let Definition::Result(id) = body.definition(value) else { continue };
            let is_handed_on = self.varying.contains(&value)
                && self.nest.inside.contains(&id)
                && !all.contains(&id);
            if !is_handed_on || !seen.insert(value) || self.kept.iter().any(|it| it.0 == value) {
                continue;
            }
            let (op, ty) = (&body[id], body.ty(value));
            let reads_index = op.try_view().is_some_and(|it: view::Load| {
                self.nest.variables.get(&self.nest.outer) == Some(&it.address)
            });
            if reads_index || is_pure(op) && (ty.int_bits().is_some() || !ty.is_number()) {
                pending.extend(op.uses());
            } else {
                ty.is_number().then_some(())?;
                self.kept.push((value, value));
            }
        }
        if !run.is_empty() || !sets.is_empty() {
            steps.push(Step::Each(run, sets));
        }
        Some(())
    }
}

fn with_nested(body: &Body, id: OpId) -> impl Iterator<Item = OpId> {
    body[id].regions.iter().flat_map(|&it| body.walk(it)).chain([id])
}

#[derive(Clone, Copy)]
struct Block<'c> {
    first: Term<'c>,
    length: Term<'c>,
}

struct Writer<'c, 'a, 'm> {
    c: &'c Code<'a, 'm>,
    plan: &'c Plan,
    buffers: FxHashMap<Value, (Term<'c>, Type)>,
    /// Stands in for the outer loop's variable.
    variable: Option<Term<'c>>,
    /// The copies of the values that are computed once.
    shared: FxHashMap<Value, Value>,
}

/// One iteration's view of one run.
struct Lane<'c> {
    at: Term<'c>,
    own: FxHashMap<Value, Value>,
}

impl<'c> Writer<'c, '_, '_> {
    fn steps(&mut self, steps: &[Step], block: Block<'c>) {
        let c = self.c;
        for step in steps {
            match step {
                &Step::Once(id) => {
                    let copies = self.copy(id, &mut |it| self.shared(it));
                    self.shared.extend(copies);
                }
                Step::Each(ops, sets) if self.plan.is_jam() => {
                    (0..JAMMED as i64).for_each(|at| self.run(ops, sets, c.index(at), block));
                }
                Step::Each(ops, sets) => {
                    c.repeat(block.length, |at| self.run(ops, sets, at, block));
                }
                Step::Loop(id, steps) => {
                    self.inner_loop(&c.read(|body| body[*id].clone()), steps, block);
                    if self.plan.compact.contains(id) {
                        c.annotate_loop(LoopHints::compact());
                    }
                }
            }
        }
    }

    fn shared(&self, value: Value) -> Value {
        self.shared.get(&value).copied().unwrap_or(value)
    }

    fn inner_loop(&mut self, op: &Op, steps: &[Step], block: Block<'c>) {
        let (c, view::DoLoop { first, last, step, carried, .. }) = (self.c, op.view());
        let (arguments, yielded) =
            c.read(|body| (arguments_of(body, op).to_vec(), yielded_by(body, op).to_vec()));
        let count = if arguments.iter().any(|it| self.buffers.contains_key(it)) {
            0
        } else {
            carried.len()
        };
        let types = c.read(|body| body.types(&arguments[..=count]));
        let (body, _) = c.region_ending(OpKind::Result, &types, |new| {
            self.shared.extend(arguments.iter().copied().zip(new.iter().map(|it| it.value)));
            self.steps(steps, block);
            yielded[..count].iter().map(|&it| c.term(self.shared(it))).collect()
        });
        let [first, last, step] = [first, last, step].map(|it| self.shared(it));
        let carried: Vec<_> = carried[..count].iter().map(|&it| self.shared(it)).collect();
        let results = c.push(
            view::DoLoop { first, last, step, reduced: &[], carried: &carried, body }.build(),
            &types[1..],
        );
        self.shared.extend(op.results.iter().copied().zip(results.iter().map(|it| it.value)));
    }

    fn run(&self, ops: &[OpId], sets: &[(Value, Value)], at: Term<'c>, block: Block<'c>) {
        let c = self.c;
        // From this promise, LLVM knows that the iterations' elements are neighbours.
        let index = |ty: Type| {
            let sum = view::Binary { left: block.first.to(ty).value, right: at.to(ty).value };
            let promise = if ty.int_bits().is_some_and(|bits| bits >= 32) {
                Overflow::NSW
            } else {
                Overflow::default()
            };
            c.make(sum.build_as(OpKind::AddI).having(key::OVERFLOW, promise), ty)
        };
        let mut lane = Lane { at, own: FxHashMap::default() };
        for argument in c.read(|body| arguments_of(body, &self.plan.outer).to_vec()) {
            lane.own.insert(argument, index(c.term(argument).ty()).value);
        }
        if let Some((old, new)) = self.plan.variable.zip(self.variable) {
            new.store(index(new.ty().entity()));
            lane.own.insert(old, new.value);
        }
        for &scalar in &self.plan.scalars {
            lane.own.insert(scalar, self.element(scalar, at).to(c.term(scalar).ty()).value);
        }
        for &id in ops {
            for (old, new) in self.copy(id, &mut |it| self.value(it, &mut lane)) {
                lane.own.insert(old, new);
                if self.buffers.contains_key(&old) {
                    self.element(old, at).store(c.term(new));
                }
            }
        }
        let values: Vec<_> = sets.iter().map(|it| self.value(it.1, &mut lane)).collect();
        sets.iter()
            .zip(values)
            .for_each(|(set, value)| self.element(set.0, at).store(c.term(value)));
    }

    fn element(&self, owner: Value, at: Term<'c>) -> Term<'c> {
        let (buffer, ty) = self.buffers[&owner];
        self.c.op(OpKind::CoordinateOf, &[buffer, at], ty.reference())
    }

    /// A value from an earlier run is loaded if it has been kept, and otherwise computed again.
    fn value(&self, value: Value, lane: &mut Lane<'c>) -> Value {
        if let Some(&known) = lane.own.get(&value).or(self.shared.get(&value)) {
            return known;
        }
        if let Some(&(_, owner)) = self.plan.kept.iter().find(|it| it.0 == value) {
            lane.own.insert(value, self.element(owner, lane.at).get().value);
        } else if let Definition::Result(id) = self.c.read(|body| body.definition(value))
            && self.plan.inside.contains(&id)
        {
            let copies = firabi_ir::recurse(|| self.copy(id, &mut |it| self.value(it, lane)));
            lane.own.extend(copies);
        }
        lane.own.get(&value).copied().unwrap_or(value)
    }

    /// Writes a copy of an operation, and gives each old result with the new one.
    fn copy(&self, id: OpId, map: &mut dyn FnMut(Value) -> Value) -> Vec<(Value, Value)> {
        let (c, mut op) = (self.c, self.c.read(|body| body[id].clone()));
        op.uses_mut().for_each(|used| *used = map(*used));
        for region in &mut op.regions {
            *region = c.build(|b| b.body.copy_region(*region));
            for nested in c.read(|body| body.walk(*region)) {
                let new: Vec<_> = c
                    .read(|body| body[nested].uses().collect::<Vec<_>>())
                    .into_iter()
                    .map(&mut *map)
                    .collect();
                c.build(|b| b.body[nested].uses_mut().zip(new).for_each(|(used, new)| *used = new));
            }
        }
        c.push_copy(op)
    }
}
