//! The variables that a construct has for itself.

use firabi_ir::{Clause, Op, OpKind, Region, Value, view};
use rustc_hash::FxHashSet;

use super::Lowering;
use super::privates::{Memory, Private};
use super::reductions::{self, Reduction};
use crate::build::Term;

/// Who else folds copies into the originals of a construct's reductions.
#[derive(Clone, Copy, PartialEq)]
pub enum Partners {
    Nobody,
    /// Every thread of the team, or the first of every team.
    All,
    /// Some threads may not come.
    Some,
}

#[derive(Default)]
pub struct Environment<'c> {
    pub privates: Vec<Private<'c>>,
    pub reductions: Vec<Reduction<'c>>,
}

/// Each operand of a clause, with the argument that stands for it in the region.
pub fn variables<'c>(c: &'c Lowering, op: &Op, clause: Clause) -> Vec<(Term<'c>, Value)> {
    let arguments = c.read(|body| op.clause_arguments(body, clause));
    let resolved =
        op.clause(clause).iter().map(|&operand| c.term(c.read(|body| body.resolve(operand))));
    resolved.zip(arguments).collect()
}

/// The allocator that an `allocate` clause names for the copy of a variable.
fn memory_for<'c>(c: &'c Lowering, op: &Op, original: Term) -> Memory<'c> {
    let variable = |value: Value| {
        let value = c.facts.descriptors.borrow().get(&value).copied().unwrap_or(value);
        c.read(|body| crate::analysis::origin::origin_while(body, body.resolve(value), |_, _| true))
    };
    let mut named = op.clause(Clause::Allocate).iter().zip(op.clause(Clause::Allocator));
    let found = named.find(|(named, _)| variable(**named) == variable(original.value));
    found.map_or(Memory::Stack, |(_, &allocator)| Memory::Allocator(c.term(allocator)))
}

impl<'c> Environment<'c> {
    /// Makes the copies of a construct's `private`, `firstprivate` and `lastprivate` clauses.
    pub fn with_privates(c: &'c Lowering, op: &Op) -> Self {
        let listed = variables(c, op, Clause::Private)
            .into_iter()
            .zip(c.facts.recipes.of(op, Clause::Private));
        let privates = listed.map(|((original, inner), recipe)| {
            let private = Private::new(c, recipe, original, memory_for(c, op, original));
            c.bind(inner, private.variable(c));
            private
        });
        Self { privates: privates.collect(), reductions: Vec::new() }
    }

    /// Those of its `reduction` clause too.
    pub fn new(c: &'c Lowering, op: &Op) -> Self {
        let mut environment = Self::with_privates(c, op);
        environment.reductions = make_reductions(c, op, |original| memory_for(c, op, original));
        environment
    }

    pub fn leave(self, c: &Lowering, partners: Partners) {
        if partners == Partners::Nobody {
            self.reductions
                .iter()
                .for_each(|it| reductions::combine(c, it.recipe, it.original, it.copy));
        } else if !self.reductions.is_empty() {
            reductions::combine_with_others(c, &self.reductions, partners == Partners::All);
        }
        self.reductions.into_iter().for_each(|reduction| reduction.destroy(c));
        self.privates.into_iter().for_each(|private| private.destroy(c));
    }
}

pub fn make_reductions<'c>(
    c: &'c Lowering,
    op: &Op,
    memory: impl Fn(Term) -> Memory<'c>,
) -> Vec<Reduction<'c>> {
    let listed = variables(c, op, Clause::Reduction)
        .into_iter()
        .zip(c.facts.recipes.of(op, Clause::Reduction));
    let reductions = listed.map(|((original, inner), recipe)| {
        let reduction = Reduction::new(c, recipe, original, memory(original));
        c.bind(inner, reduction.copy);
        reduction
    });
    reductions.collect()
}

/// A region starts by declaring its private variables. This moves that code to here: out of any loop,
/// and to where the end of the construct can see it. `indices` are the arguments that are not bound yet.
pub fn hoist_declarations(c: &Lowering, region: Region, indices: &[Value]) {
    use OpKind as K;
    let indices: FxHashSet<_> = indices.iter().copied().collect();
    let is_setup = |op: &Op| {
        let is_view =
            matches!(op.kind, K::Declare | K::Convert | K::UnboxChar | K::EmboxChar | K::Embox);
        let is_constant =
            matches!(op.kind, K::Constant | K::Shape | K::ShapeShift | K::Shift | K::AddressOf);
        (is_view || is_constant) && !op.uses().any(|used| indices.contains(&used))
    };
    c.build(|b| {
        let entry = b.body.blocks(region)[0];
        let count = b.body.ops(entry).iter().take_while(|&&op| is_setup(&b.body[op])).count();
        let names_argument = |op: &Op| {
            let is_bound = |it| b.body.arguments(entry).contains(&it) && !indices.contains(&it);
            op.kind == K::Declare && op.uses().all(is_bound)
        };
        let (moved, left): (Vec<_>, Vec<_>) = (b.body.ops(entry).iter().enumerate())
            .partition(|&(at, &op)| at < count || names_argument(&b.body[op]));
        let [moved, left] =
            [moved, left].map(|ops| ops.into_iter().map(|it| *it.1).collect::<Vec<_>>());
        *b.body.ops_mut(entry) = left;
        for op in moved {
            if let Some(view::Declare { address, .. }) = b.body[op].try_view() {
                c.facts
                    .declarations
                    .borrow_mut()
                    .insert(b.body.resolve(address), b.body[op].result());
            }
            b.place(op);
        }
    });
}

/// Moves the code of a construct whose arguments have been bound to here.
pub fn run_body(c: &Lowering, region: Region) {
    hoist_declarations(c, region, &[]);
    c.splice(region, &[]);
}
