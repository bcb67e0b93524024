//! Reductions among the threads of a team.

use firabi_ir::{Type, view};

use super::privates::{Memory, Storage, fix_descriptor};
use super::recipes::Recipe;
use super::{Lowering, elementwise, support};
use crate::build::{Code, Term, digest};

/// A recipe takes numbers by value, and anything else by its address.
pub fn is_by_value(recipe: Recipe) -> bool {
    !recipe.has(recipe.view::<view::DeclareReduction>().alloc)
}

/// Folds the variable at `from` into that at `into`.
pub fn combine(c: &Code, recipe: Recipe, into: Term, from: Term) {
    let view::DeclareReduction { combiner, .. } = recipe.view();
    if elementwise::applies(recipe, into.ty()) {
        elementwise::combine(c, recipe, [into, from].map(|it| c.term(it.value)));
    } else if !is_by_value(recipe) {
        recipe.run(c, combiner, &[into, from]);
    } else if let Some(result) = recipe.run(c, combiner, &[into.get(), from.get()]) {
        into.store(result);
    }
}

/// One thread's part of a reduction.
pub struct Reduction<'c> {
    pub recipe: Recipe<'c>,
    pub original: Term<'c>,
    pub copy: Term<'c>,
    storage: Storage<'c>,
}

impl<'c> Reduction<'c> {
    pub fn new(
        c: &'c Lowering,
        recipe: Recipe<'c>,
        original: Term<'c>,
        memory: Memory<'c>,
    ) -> Self {
        let (mut storage, ty) = (Storage::new(memory), original.ty());
        let copy = storage.variable(c, ty.pointee().unwrap_or(Type::NONE)).to(ty);
        let mut reduction = Self { recipe, original, copy, storage };
        reduction.initialize(c);
        if !matches!(memory, Memory::Heap) {
            fix_descriptor(c, copy);
        }
        reduction
    }

    fn initialize(&mut self, c: &'c Lowering) {
        let view::DeclareReduction { init, .. } = self.recipe.view();
        if elementwise::applies(self.recipe, self.copy.ty()) {
            elementwise::initialize(c, self.recipe, [self.original, self.copy], None);
        } else if !is_by_value(self.recipe) {
            self.storage.initialize(c, (self.recipe, init), self.original, self.copy);
        } else if let Some(identity) = self.recipe.run(c, init, &[self.original.get()]) {
            self.copy.store(identity);
        }
    }

    fn clean_up(&self, c: &Lowering) {
        let view::DeclareReduction { cleanup, .. } = self.recipe.view();
        if elementwise::applies(self.recipe, self.copy.ty()) {
            elementwise::free(c, c.term(self.copy.value));
        } else if self.recipe.has(cleanup) {
            let copy = if is_by_value(self.recipe) { self.copy.get() } else { self.copy };
            self.recipe.destroy(c, cleanup, copy, self.storage.is_from_malloc);
        }
    }

    /// Gives a copy on the heap the identity again.
    pub fn restart(&mut self, c: &'c Lowering) {
        self.clean_up(c);
        self.initialize(c);
    }

    pub fn destroy(self, c: &Lowering) {
        self.clean_up(c);
        self.storage.release(c);
    }
}

/// Folds the copies into their originals, which other threads do too.
pub fn combine_with_others(c: &Lowering, reductions: &[Reduction], all_come: bool) {
    // A number is handed over in another slot, so that its own can stay in a register.
    let handed = |it: &Reduction| match it.copy.ty().pointee().is_some_and(Type::is_number) {
        true => c.value(|b| {
            let value = b.load(it.copy.value);
            crate::build::slots::spill(b, value, 1)
        }),
        false => c.term(it.copy.value),
    };
    let copies = support::words(c, &reductions.iter().map(handed).collect::<Vec<_>>());
    let originals = support::words(c, &reductions.iter().map(|it| it.original).collect::<Vec<_>>());
    let parts: Vec<_> = reductions.iter().map(|it| (it.recipe, it.copy.ty())).collect();
    let names: Vec<_> =
        parts.iter().map(|(recipe, ty)| format!("{} {ty}", recipe.name())).collect();
    let name = format!("combine.{}", digest(names.join(" ").as_bytes()));
    let combine_lists = c.callback(&name, &[Type::I8.reference(); 2], |c, lists| {
        for (at, &(recipe, ty)) in (0..).zip(&parts) {
            let [into, from] = [0, 1]
                .map(|it| lists[it].at(c.index(at * support::word_bytes(c))).load_address(ty));
            combine(c, recipe, into, from);
        }
    });
    // libomp's own reduction needs a lock of its default kind.
    let lock = support::lock(c, if all_come { ".reduction" } else { ".partial_reduction" });
    let count = c.int(parts.len() as i128, Type::I32);
    support::REDUCE
        .call_on_thread(c, &[originals, copies, count, combine_lists, lock, c.flag(all_come)]);
}
