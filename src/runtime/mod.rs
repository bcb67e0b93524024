//! Support code that compiled programs need at run time.
//!
//! It is written in C, in this folder. `scripts/build-runtime` compiles it to the LLVM IR in
//! `generated/`, so building firabi needs no clang. Passes call its functions by name, and
//! [`link`] copies those that a module uses into it. Objects therefore need no library of ours.

mod platform;

use firabi_abi::Target;
use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;

/// The functions that passes may call.
const ENTRY_POINTS: [&str; 2] = ["firabi_open_closure", "firabi_close_closures"];

/// Whether the module calls support code that it still lacks.
pub(crate) fn is_needed(module: &Module) -> bool {
    let is_missing =
        |name| module.get_function(name).is_some_and(|it| it.count_basic_blocks() == 0);
    ENTRY_POINTS.into_iter().any(is_missing)
}

/// All the support code for a target, as LLVM IR.
pub(crate) fn text(target: &Target) -> String {
    let code = match target.pointer_bits() {
        32 => include_str!("generated/32.ll"),
        _ => include_str!("generated/64.ll"),
    };
    let code = code.lines().filter(|line| !line.starts_with("@firabi_platform = external"));
    code.flat_map(|line| [line, "\n"]).collect::<String>() + &platform::definition(target)
}

/// Copies what `module` uses from `support`, which was read from [`text`]. The copies are local, so
/// objects from different releases, and the parts of one object, never share state or clash.
pub(crate) fn link<'ctx>(
    module: &Module<'ctx>,
    support: Module<'ctx>,
    function_attributes: &[(String, String)],
) -> Result<(), String> {
    support.set_triple(&module.get_triple());
    support.set_data_layout(&module.get_data_layout());
    for function in support.get_functions().filter(|it| it.count_basic_blocks() > 0) {
        for (key, value) in function_attributes {
            let attribute = module.get_context().create_string_attribute(key, value);
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
    let is_exported =
        |it: &GlobalValue| !it.is_declaration() && it.get_linkage() == Linkage::External;
    let exported: Vec<_> = symbols(&support).filter(is_exported).collect();
    let names: Vec<_> = exported.iter().map(|it| it.get_name().to_owned()).collect();
    // LLVM's linker takes such a symbol only if something refers to it.
    exported.iter().for_each(|symbol| symbol.set_linkage(Linkage::LinkOnceODR));
    module.link_in_module(support).map_err(|error| error.to_string())?;
    for symbol in symbols(module).filter(|it| it.get_linkage() == Linkage::LinkOnceODR) {
        if names.iter().any(|name| name.as_c_str() == symbol.get_name()) {
            symbol.set_linkage(Linkage::Internal);
        }
    }
    Ok(())
}

fn symbols<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    module.get_functions().map(|it| it.as_global_value()).chain(module.get_globals())
}
