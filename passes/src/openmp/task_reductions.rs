//! Reductions among the tasks of a group.
//!
//! libomp gives each thread one block for each variable, and finds it by the address of the original's
//! data, or by any address in another thread's block. So an array's elements lie in the block too:
//!
//! | Offset | Holds |
//! |---|---|
//! | 0 | The address of the original, or of its descriptor |
//! | [`VARIABLE`] | The copy, or its descriptor |
//! | After that | The elements |

use firabi_ir::{OpKind, Type, view};

use super::recipes::Recipe;
use super::reductions::{combine, is_by_value};
use super::{Lowering, elementwise, support};
use crate::build::{Code, Term, digest};
use crate::flang::descriptors::address_type;

const ALIGNMENT: u64 = 16;
const VARIABLE: i64 = ALIGNMENT as i64;

fn stored_type(original: Term) -> Type {
    original.ty().pointee().unwrap_or(Type::NONE)
}

/// Begins a `taskgroup`.
pub fn begin_group(c: &Lowering, reductions: &[(Recipe, Term)]) {
    let fields: Vec<_> = reductions
        .iter()
        .flat_map(|&(recipe, original)| describe(c, recipe, c.term(original.value)))
        .collect();
    let list = if fields.is_empty() { c.null() } else { support::words(c, &fields) };
    support::BEGIN_GROUP.call_on_thread(c, &[c.int(reductions.len() as i128, Type::I32), list]);
}

/// The fields of libomp's `kmp_taskred_input_t`.
fn describe<'c>(c: &'c Lowering, recipe: Recipe, original: Term<'c>) -> [Term<'c>; 7] {
    let (ty, stored) = (original.ty(), stored_type(original));
    let size =
        c.layouts.of(stored).map_err(|error| c.refuse(error.to_string())).map_or(0, |it| it.size);
    // A descriptor may be stored with its addendum.
    let elements = VARIABLE + (size + ALIGNMENT).next_multiple_of(ALIGNMENT) as i64;
    let mut bytes = c.index(elements + 1);
    if stored.is_box() {
        let descriptor = original.get();
        let extents =
            (0..stored.rank().unwrap_or(0)).map(|at| descriptor.dimension(at).extent.max(0));
        bytes = bytes
            + extents.fold(descriptor.query(OpKind::BoxElementSize, Type::INDEX), |all, extent| {
                all * extent
            });
    }
    let view::DeclareReduction { init, cleanup, .. } = recipe.view();
    let name =
        |step: &str| format!("{step}.{}", digest(format!("{} {ty}", recipe.name()).as_bytes()));
    fn copy_in<'c>(c: &'c Code, block: Term<'c>, ty: Type) -> Term<'c> {
        block.at(c.index(VARIABLE)).to(ty)
    }
    let addresses = [Type::I8.reference(); 2];
    let begin = c.callback(&name("begin_reduction"), &addresses, |c, given| {
        let (block, original) = (given[0], given[1].to(ty));
        block.store_address(original);
        let copy = copy_in(c, block, ty);
        if elementwise::applies(recipe, ty) {
            elementwise::initialize(c, recipe, [original, copy], Some(block.at(c.index(elements))));
        } else if is_by_value(recipe) {
            recipe
                .run(c, init, &[original.get()])
                .into_iter()
                .for_each(|identity| copy.store(identity));
        } else if stored.is_box() {
            recipe.run_allocating(c, init, &[original, copy], |_| block.at(c.index(elements)));
        } else {
            recipe.run(c, init, &[original, copy]);
        }
    });
    let end = c.callback(&name("end_reduction"), &addresses[..1], |c, given| {
        let copy = copy_in(c, given[0], ty);
        if recipe.has(cleanup) {
            recipe.destroy(
                c,
                cleanup,
                if is_by_value(recipe) { copy.get() } else { copy },
                !stored.is_box(),
            );
        }
    });
    let fold = c.callback(&name("fold_reduction"), &addresses, |c, given| {
        combine(c, recipe, given[1].load_address(ty), copy_in(c, given[1], ty));
    });
    [Participant::new(original).data(), original, bytes, begin, end, fold, c.index(0)]
}

/// What a task takes with it of a variable that it helps to reduce.
#[derive(Clone, Copy)]
pub struct Participant<'c> {
    original: Term<'c>,
    /// flang's slot for it may be gone when the task runs.
    descriptor: Option<Term<'c>>,
}

impl<'c> Participant<'c> {
    pub fn new(original: Term<'c>) -> Self {
        Self { original, descriptor: stored_type(original).is_box().then(|| original.get()) }
    }

    fn data(self) -> Term<'c> {
        self.descriptor
            .map_or(self.original, |it| it.query(OpKind::BoxAddr, address_type(it.ty())))
            .bytes()
    }

    /// In the task: the variable that its thread accumulates in.
    pub fn copy(self, c: &'c Lowering) -> Term<'c> {
        let (data, ty) = (self.data(), self.original.ty());
        let original = self.descriptor.map_or(self.original, |descriptor| {
            let slot = c.slot(descriptor.ty());
            slot.store(descriptor);
            slot.to(ty)
        });
        let block = support::REDUCTION_COPY.ask(c, &[support::thread(c), data]);
        block.index().equals(data.index()).select(original, block.at(c.index(VARIABLE)).to(ty))
    }
}
