//! What a pass is given besides its module, and how it works on all functions at once.

mod checks;
mod inline_dialect;
mod options;
mod paths;
mod remarks;
mod variadic;

use firabi_ir::{Activity, Function, Item, Module, Result};
use rayon::prelude::*;

use crate::layout::Layouts;
pub use checks::{Check, Checks, Fillings};
pub use inline_dialect::{Call, InlineDialect, InlineDialects, InlinedBlocks, Refusal};
pub use options::{Inlining, PassOptions, UnknownInlining};
pub use paths::PathMap;
pub use remarks::{Remark, Remarks, Warnings};
pub use variadic::VariadicFunctions;

pub type PassFunction = fn(&mut Module, &Context) -> Result<()>;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The target and data layout in force in this module.
    pub layouts: &'a Layouts,
    pub options: &'a PassOptions,
    /// Once `target-rewrite` has run: what rewrites the functions and calls that are added later.
    pub rewrite_additions: Option<PassFunction>,
}

impl Context<'_> {
    pub fn remark(&self, location: firabi_ir::Location, pass: &'static str, message: &'static str) {
        if let Some(remarks) = &self.options.remarks {
            remarks.changes().push(remarks::Change { location, pass, message });
        }
    }

    /// Whether `target-rewrite` has run.
    pub fn is_rewritten(&self) -> bool {
        self.rewrite_additions.is_some()
    }

    /// Whether the module is or holds device code. Its variables' memory need not be `malloc`'s.
    pub fn has_devices(&self, module: &Module) -> bool {
        self.layouts.target().is_gpu() || module.gpu_modules().next().is_some()
    }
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
