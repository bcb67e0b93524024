//! Makes constructors run with any linker.
//!
//! A target machine from LLVM's C interface puts them in `.ctors`. GNU ld turns that into
//! `.init_array`, but lld does not, and the C library then never runs them.

use firabi_abi::Target;
use inkwell::module::{Linkage, Module};

use super::ffi;

/// The priority of an entry that may run at any time.
const ANY_TIME: u64 = 65535;

pub(super) fn move_to_arrays(module: &Module, target: &Target) {
    let lists = [("llvm.global_ctors", ".init_array"), ("llvm.global_dtors", ".fini_array")];
    for (name, section) in lists {
        let Some(list) = module.get_global(name) else { continue };
        for (priority, function) in ffi::take_constructors(list) {
            let entry = module.add_global(function.get_type(), None, "firabi.constructor");
            entry.set_initializer(&function);
            entry.set_linkage(Linkage::Private);
            entry.set_alignment(target.pointer_bits() / 8);
            entry.set_section(Some(&match priority {
                ANY_TIME => section.to_owned(),
                _ => format!("{section}.{priority}"),
            }));
        }
    }
}
