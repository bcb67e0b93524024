//! Redirects calls of the runtime's quad-precision maths functions to glibc.
//!
//! Debian's build of flang's runtime lacks these entry points. Without such calls, an object links
//! even when a C compiler does the linking.

use firabi_passes::names;
use inkwell::module::Module;

/// glibc's name for an entry point: `cabsf128` for `_FortranACAbsF128`.
pub(crate) fn glibc_name(entry_point: &str) -> Option<String> {
    let name = names::runtime_entry(entry_point)?;
    name.ends_with("F128").then(|| name.to_lowercase())
}

pub(super) fn call_glibc(module: &Module) {
    for function in module.get_functions().filter(|function| function.count_basic_blocks() == 0) {
        if let Some(name) = function.get_name().to_str().ok().and_then(glibc_name)
            && module.get_function(&name).is_none()
            && module.get_global(&name).is_none()
        {
            function.as_global_value().set_name(&name);
        }
    }
}
