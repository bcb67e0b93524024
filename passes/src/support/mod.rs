//! What several passes share.

pub mod allocations;
pub mod c_types;
pub mod call_targets;
pub mod callees;
pub mod constants;
pub mod cost;
pub mod cycles;
pub mod expansion;
pub mod floats;
pub mod layout_entries;
pub mod layouts;
pub mod properties;
pub mod recursion;
pub mod temporaries;
pub mod type_codes;
pub mod type_tables;

use firabi_ir::{Activity, Function, Item, Module, Result};
use rayon::prelude::*;

use crate::{Layouts, PassOptions};

/// On an access: its alignment, where that is not its type's. On a stack slot: its least alignment.
pub const ALIGN: &str = "firabi.align";
/// On the store of a descriptor: only the address, the element's size and the dimensions are written.
pub const KEEPS_TYPE: &str = "firabi.keeps_type";
/// On a function: the most bytes of stack that a callee may have, if LLVM is to inline it there.
pub const INLINED_STACK: &str = "firabi.inlined_stack";
/// On a `fir.declare`: its memory is the variable's own, though it no longer comes from a `fir.alloca`.
pub const OWN_STORAGE: &str = "firabi.own_storage";
/// On a `fir.array_coor`: the descriptor's first stride is the size of an element.
pub const UNIT_STRIDE: &str = "firabi.unit_stride";

/// What a pass knows besides its module.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The target and data layout in force in this module.
    pub layouts: &'a Layouts,
    pub options: &'a PassOptions,
    /// Whether `target-rewrite` has already run.
    pub is_rewritten: bool,
}

/// Works on all items at once. The results, and the error, follow the module's order.
pub fn map_items<T: Send>(
    module: &mut Module,
    work: impl Fn(&mut Item) -> Result<T> + Sync + Send,
) -> Result<Vec<T>> {
    let pass = Activity::current();
    let results: Vec<_> =
        module.items.par_iter_mut().map(|item| pass.on(item.name(), || work(item))).collect();
    results.into_iter().collect()
}

/// Works on all function definitions at once.
pub fn for_each_definition(
    module: &mut Module,
    work: impl Fn(&mut Function) -> Result<()> + Sync + Send,
) -> Result<()> {
    let on_item = |item: &mut Item| match item {
        Item::Function(function) if !function.is_declaration() => work(function),
        _ => Ok(()),
    };
    map_items(module, on_item).map(drop)
}
pub use crate::flang::names;
