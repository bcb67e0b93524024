//! The settings that are stored in an LLVM module as flags, so that link-time optimisation sees
//! them too.

use firabi_abi::Target;
use inkwell::module::Module;
use inkwell::values::BasicMetadataValueEnum;

use super::machine;
use crate::Options;
use crate::options::Relocation;

/// What LLVM does when it links modules that differ in a flag, numbered as in its language
/// reference. To link with clang's or flang's bitcode, each flag needs the same behaviour as
/// theirs. LLVM's C interface has no names for `Max` and `Min`.
#[derive(Clone, Copy)]
enum Merge {
    Error = 1,
    Max = 7,
    Min = 8,
}

pub(super) fn add(module: &Module, target: &Target, options: &Options) {
    let context = module.get_context();
    let number =
        |value: u64| BasicMetadataValueEnum::from(context.i32_type().const_int(value, false));
    let add = |merge: Merge, name, value| {
        // A GPU's maths library may have brought it.
        if module.get_flag(name).is_some() {
            return;
        }
        let name = context.metadata_string(name).into();
        let flag = context.metadata_node(&[number(merge as u64), name, value]);
        module.add_global_metadata("llvm.module.flags", &flag).expect("a flag is a node");
    };

    let codegen = &options.codegen;
    if let Relocation::PositionIndependent { large, executable } =
        machine::relocation(target, options)
    {
        let level = number(if large { 2 } else { 1 });
        add(Merge::Min, "PIC Level", level);
        if executable {
            add(Merge::Max, "PIE Level", level);
        }
    }
    for name in super::hardening::module_flags(&codegen.hardening, target) {
        add(Merge::Min, name, number(1));
    }
    if codegen.symbols.no_plt {
        add(Merge::Max, "RtLibUseGOT", number(1));
    }
    if let Some(version) = codegen.dwarf_version {
        add(Merge::Max, "Dwarf Version", number(version.into()));
    }
    if let Some(model) = codegen.code_model {
        add(Merge::Error, "Code Model", number(model as u64));
    }
    if let Some(abi) = target.abi_name() {
        add(Merge::Error, "target-abi", context.metadata_string(abi).into());
    }
}
