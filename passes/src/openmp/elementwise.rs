//! A user's reduction of an array or an allocatable. Its recipe is for one element.

use firabi_ir::{Type, view};

use super::recipes::Recipe;
use crate::build::{Array, Code, Term};

/// Whether a recipe that takes values is being used for the descriptor at an address of this type.
pub fn applies(recipe: Recipe, variable: Type) -> bool {
    super::reductions::is_by_value(recipe) && variable.pointee().is_some_and(Type::is_box)
}

/// Gives `copy` the bounds of `original`, and the identity in each element. The elements go in
/// `memory`, or else on the heap.
pub fn initialize<'c>(
    c: &'c Code,
    recipe: Recipe,
    [original, copy]: [Term<'c>; 2],
    memory: Option<Term<'c>>,
) {
    let (view::DeclareReduction { init, .. }, original) =
        (recipe.view(), Array::of(c, original.get()));
    let elements =
        memory.map_or_else(|| original.allocate_like(), |memory| original.packed_at(memory));
    Array::fold([&elements, &original], &[], &|[to, from], _| {
        let identity = recipe.run(c, init, &[from.load(original.element)]);
        identity.into_iter().for_each(|identity| to.store(identity));
        Vec::new()
    });
    elements.store_descriptor(copy);
}

pub fn combine<'c>(c: &'c Code, recipe: Recipe, variables: [Term<'c>; 2]) {
    let [into, from] = variables.map(|variable| Array::of(c, variable.get()));
    Array::fold([&into, &from], &[], &|elements, _| {
        let [into, from] = elements.map(|element| element.to(into.element.reference()));
        super::reductions::combine(c, recipe, into, from);
        Vec::new()
    });
}

pub fn free<'c>(c: &'c Code, copy: Term<'c>) {
    c.free(Array::of(c, copy.get()).base);
}
