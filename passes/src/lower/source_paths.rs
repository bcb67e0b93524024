//! `source-paths`: applies `-ffile-prefix-map` to the file names that flang gives its runtime for messages.
//!
//! Such a name ends with a NUL, and its address is converted at once. A user's literal is declared first.

use firabi_ir::{AttrKind, Item, Module, OpKind, Result, view};
use rustc_hash::FxHashMap;

use crate::build::expansion::expand;
use crate::context::Context;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let mapped = |item: &Item| {
        let Item::Global(global) = item else { return None };
        let view::StringLit { text, .. } = global.body.all_ops().find_map(|op| op.try_view())?;
        let AttrKind::String(text) = text?.kind() else { return None };
        let old = text.strip_suffix(&[0]).filter(|_| global.name.as_str().starts_with("_QQcl"))?;
        Some((global.name, context.options.message_paths.apply(old))).filter(|(_, new)| new != old)
    };
    let paths: FxHashMap<_, _> = module.items.iter().filter_map(mapped).collect();
    expand(
        module,
        context,
        |kind| kind == OpKind::Convert,
        |c, op| {
            let address =
                c.read(|body| body.made_by::<view::AddressOf>(op.view::<view::Convert>().source));
            let is_bytes = c.result_type(op) == firabi_ir::Type::I8.reference();
            Ok(address
                .and_then(|it| paths.get(&it.symbol))
                .filter(|_| is_bytes)
                .map(|path| c.c_string(path)))
        },
    )
}
