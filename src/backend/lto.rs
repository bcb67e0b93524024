//! What link-time optimisation would get wrong, and how a module is kept from it.

use firabi_abi::Target;
use firabi_ir::Item;
use firabi_passes::Layouts;

use crate::{Emit, Error, Options};

/// The options for an ordinary object, if the module cannot be linked as bitcode. Linkers take any
/// mixture of the two.
///
/// The symbol table of a bitcode file has 32 bits for the size of a common symbol, and drops the rest.
pub(crate) fn native_instead(
    module: &firabi_ir::Module,
    target: &Target,
    options: &Options,
) -> Result<Option<Options>, Error> {
    if !options.codegen.lto || options.emit != Emit::Bitcode {
        return Ok(None);
    }
    let layouts = Layouts::new(module, target)?;
    let is_huge_common = |item: &Item| {
        matches!(item, Item::Global(global) if global.linkage() == "common"
            && layouts.of(global.ty).is_ok_and(|layout| layout.size > u32::MAX.into()))
    };
    Ok(module.items.iter().any(is_huge_common).then(|| {
        let mut native = options.clone();
        (native.emit, native.codegen.lto) = (Emit::Object, false);
        native
    }))
}
