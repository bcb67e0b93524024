//! `reduction(inscan, ...)`. One thread runs the whole loop, and the original holds the running total.

use firabi_ir::openmp::ReductionModifier;
use firabi_ir::{Clause, Op, OpKind, Region, key};

use super::Lowering;
use super::environment::{make_reductions, variables};
use super::privates::Memory;
use super::reductions::{Reduction, combine};
use crate::build::Term;

pub fn is_scan(op: &Op) -> bool {
    op.attrs.read(key::REDUCTION_MODIFIER) == Some(ReductionModifier::InScan)
}

pub struct Scan<'c> {
    reductions: Vec<Reduction<'c>>,
    /// Whether an iteration uses the total first, and makes its own contribution afterwards.
    is_exclusive: bool,
}

impl<'c> Scan<'c> {
    pub fn new(c: &'c Lowering, wrappers: &[Op], body: Region) -> Option<Self> {
        let scanning: Vec<_> = wrappers.iter().filter(|op| is_scan(op)).collect();
        let (innermost, others) = scanning.split_last()?;
        for (original, inner) in others.iter().flat_map(|op| variables(c, op, Clause::Reduction)) {
            c.bind(inner, original);
        }
        let is_exclusive = c.read(|it| {
            it.walk(body).iter().any(|&op| !it[op].clause(Clause::Exclusive).is_empty())
        });
        Some(Self { reductions: make_reductions(c, innermost, |_| Memory::Heap), is_exclusive })
    }

    fn begin_input(&mut self, c: &'c Lowering) {
        self.reductions.iter_mut().for_each(|reduction| reduction.restart(c));
    }

    fn end_input(&self, c: &Lowering) {
        self.reductions.iter().for_each(|it| combine(c, it.recipe, it.original, it.copy));
    }

    /// A recipe cannot copy a variable, but can combine it with the identity.
    fn show_total(&mut self, c: &'c Lowering) {
        self.begin_input(c);
        self.reductions.iter().for_each(|it| combine(c, it.recipe, it.copy, it.original));
    }

    pub fn iteration(&mut self, c: &'c Lowering, body: Region, indices: &[Term]) {
        c.edit(body, &|kind| kind == OpKind::OmpScan, &mut |_| {
            if self.is_exclusive {
                self.begin_input(c);
            } else {
                self.end_input(c);
                self.show_total(c);
            }
            Some(Vec::new())
        });
        if self.is_exclusive {
            self.show_total(c)
        } else {
            self.begin_input(c)
        }
        c.splice(body, indices);
        if self.is_exclusive {
            self.end_input(c);
        }
    }

    pub fn destroy(self, c: &Lowering) {
        self.reductions.into_iter().for_each(|reduction| reduction.destroy(c));
    }
}
