//! Making, editing and moving whole regions.

use firabi_ir::view::View;
use firabi_ir::{Builder, Op, OpKind, Region, Successor, Type, Value, view};

use super::{Cursor, Term, values};

/// Whether a terminator hands control back to the operation around its region.
pub fn leaves_region(end: &Op) -> bool {
    end.kind.is_terminator() && end.successors.is_empty() && end.kind != OpKind::Unreachable
}

impl Cursor {
    /// A region that ends in `terminator` with what `build` gives, and the types of that.
    pub fn region_ending<'c>(
        &'c self,
        terminator: OpKind,
        arguments: &[Type],
        build: impl FnOnce(&[Term<'c>]) -> Vec<Term<'c>>,
    ) -> (Region, Vec<Type>) {
        let (region, block, arguments) = self.build(|b| {
            let (region, block) = (b.body.new_region(), b.body.new_block(arguments));
            b.body.blocks_mut(region).push(block);
            (region, block, b.body.arguments(block).to_vec())
        });
        let outer = self.place.replace((region, block));
        let yielded = values(&build(&self.terms(&arguments)));
        self.push(Op::new(terminator, &yielded), &[]);
        self.place.set(outer);
        (region, self.read(|body| body.types(&yielded)))
    }

    /// Runs `step` until it gives false.
    pub fn repeat_while<'c>(&'c self, step: impl FnOnce() -> Term<'c>) {
        let (region, _) = self.region_ending(OpKind::ScfYield, &[], |_| vec![step()]);
        self.build(|b| {
            let [start, after] = [(); 2].map(|()| b.body.new_block(&[]));
            let block = b.body.blocks_mut(region).remove(0);
            let end = b.body.ops_mut(block).pop().expect("the region has just been ended");
            let goes_on = b.body[end].view::<view::Yield>().values[0];
            let inner = &mut Builder::new(b.body, region, start, b.location);
            inner.start(start);
            inner.branch(block, &[]);
            inner.start(block);
            inner.branch_if(goes_on, Successor::new(block, &[]), Successor::new(after, &[]));
            inner.start(after);
            inner.push(Op::new(OpKind::ScfYield, &[]), &[]);
            b.push(view::ExecuteRegion { body: region }.build(), &[]);
        });
    }

    /// Makes `new` stand for `old` everywhere.
    pub fn bind(&self, old: Value, new: Term) {
        let new = new.to(self.term(old).ty()).value;
        self.build(|b| b.body.replace_value(old, new));
    }

    /// Moves the code of a region to here, and gives what it yields. Its first arguments are `given`,
    /// and any others have been [bound](Self::bind).
    pub fn splice(&self, region: Region, given: &[Term]) -> Vec<Term<'_>> {
        let Some(entry) = self.read(|body| body.blocks(region).first().copied()) else {
            return Vec::new();
        };
        let arguments = self.read(|body| body.arguments(entry).to_vec());
        arguments.iter().zip(given).for_each(|(&argument, &value)| self.bind(argument, value));
        let yielded = self.build(|b| {
            (0..arguments.len()).rev().for_each(|at| _ = b.body.remove_argument(entry, at));
            let ends = b.body.blocks(region).iter().filter_map(|&block| b.body.ops(block).last());
            let ends: Vec<_> = ends.copied().filter(|&end| leaves_region(&b.body[end])).collect();
            let yielded =
                ends.first().map(|&end| b.body[end].operands.to_vec()).unwrap_or_default();
            if b.body.blocks(region).len() == 1 && !ends.is_empty() {
                b.body.ops_mut(entry).pop();
                std::mem::take(b.body.ops_mut(entry)).into_iter().for_each(|op| b.place(op));
                return yielded.into_iter().map(|value| b.body.resolve(value)).collect();
            }
            ends.iter().for_each(|&end| b.body[end].kind = OpKind::ScfYield);
            let whole =
                b.push(view::ExecuteRegion { body: region }.build(), &b.body.types(&yielded));
            b.body[whole].results.to_vec()
        });
        self.terms(&yielded)
    }

    /// Offers `edit` each operation of a wanted kind in a region, at any depth. What it writes goes in
    /// front of the operation, and replaces it if it gives the results.
    pub fn edit<'c>(
        &'c self,
        region: Region,
        is_wanted: &dyn Fn(OpKind) -> bool,
        edit: &mut dyn FnMut(&Op) -> Option<Vec<Term<'c>>>,
    ) {
        for block in self.read(|body| body.blocks(region).to_vec()) {
            let outer = self.place.replace((region, block));
            for id in self.build(|b| std::mem::take(b.body.ops_mut(block))) {
                for nested in self.read(|body| body[id].regions.clone()) {
                    firabi_ir::recurse(|| self.edit(nested, is_wanted, edit));
                }
                let op = self.read(|body| is_wanted(body[id].kind).then(|| body[id].clone()));
                match op.and_then(|op| Some((edit(&op)?, op))) {
                    Some((new, op)) => {
                        op.results.iter().zip(new).for_each(|(&old, new)| self.bind(old, new))
                    }
                    None => self.build(|b| b.place(id)),
                }
            }
            self.place.set(outer);
        }
    }

    /// Makes the code in a region use `new` in the place of `old`.
    pub fn substitute(&self, region: Region, old: Value, new: Term) {
        self.build(|b| {
            let old = b.body.resolve(old);
            for id in b.body.walk(region) {
                let matches: Vec<_> =
                    b.body[id].uses().map(|used| b.body.resolve(used) == old).collect();
                let uses = b.body[id].uses_mut().zip(matches);
                uses.filter(|it| it.1).for_each(|(used, _)| *used = new.value);
            }
        });
    }
}
