//! The symbols that LLVM's optimiser must neither drop nor change.

use inkwell::module::{Linkage, Module};
use inkwell::values::PointerValue;

const NAME: &str = "llvm.compiler.used";

pub(super) fn add<'ctx>(module: &Module<'ctx>, symbols: &[PointerValue<'ctx>]) {
    let Some(first) = symbols.first() else { return };
    let mut symbols = symbols.to_vec();
    // The passes that add counters have made a list already.
    if let Some(list) = module.get_global(NAME) {
        symbols.extend(super::ffi::take_symbols(list));
    }
    let entries = first.get_type().const_array(&symbols);
    let list = module.add_global(entries.get_type(), None, NAME);
    list.set_initializer(&entries);
    list.set_linkage(Linkage::Appending);
    list.set_section(Some("llvm.metadata"));
}

pub(super) fn remove(module: &Module) {
    if let Some(list) = module.get_global(NAME) {
        super::ffi::delete_keep_list(list);
    }
}
