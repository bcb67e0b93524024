//! `-fvisibility`, `-fno-plt`, `-ffunction-sections` and `-fdata-sections`.

use firabi_abi::{ObjectFormat, Target};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicValueEnum, GlobalValue};

use crate::options::{CodeModel, Codegen, SymbolOptions};

fn functions<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    module.get_functions().map(|it| it.as_global_value())
}

pub(super) fn prepare(module: &Module, target: &Target, options: &SymbolOptions) {
    if target.is_gpu() {
        return;
    }
    if let Some(visibility) = options.visibility {
        // Descriptions of types and OpenMP's locks must stay one for the whole process.
        let is_users = |it: &GlobalValue| {
            let is_own = matches!(it.get_linkage(), Linkage::External | Linkage::Common);
            is_own && !it.is_declaration() && !it.get_name().to_bytes().starts_with(b".")
        };
        functions(module)
            .chain(module.get_globals())
            .filter(is_users)
            .for_each(|it| it.set_visibility(visibility));
    }
    if options.no_plt {
        let kind = Attribute::get_named_enum_kind_id("nonlazybind");
        let attribute = module.get_context().create_enum_attribute(kind, 0);
        // A hidden function is in another part of this object.
        let is_foreign =
            |it: GlobalValue| it.is_declaration() && it.get_visibility() == Default::default();
        for function in module
            .get_functions()
            .filter(|it| it.get_intrinsic_id() == 0 && is_foreign(it.as_global_value()))
        {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

/// LLVM's C interface lacks these options, so each symbol is given the section that it would get.
pub(super) fn assign_sections(module: &Module, target: &Target, codegen: &Codegen) {
    // Other formats are stripped by symbol. Link-time optimisation makes its own sections, and so
    // must the larger code models.
    let is_small = codegen.code_model.is_none_or(|it| it == CodeModel::Small);
    if target.object_format() != ObjectFormat::Elf || target.is_gpu() || codegen.lto || !is_small {
        return;
    }
    let assign = |symbol: GlobalValue, kind: &str| {
        let is_placed = matches!(symbol.get_linkage(), Linkage::External | Linkage::Internal);
        if is_placed
            && !symbol.is_declaration()
            && symbol.get_section().is_none()
            && !symbol.is_thread_local()
        {
            symbol.set_section(Some(&format!("{kind}.{}", symbol.get_name().to_string_lossy())));
        }
    };
    if codegen.symbols.function_sections {
        functions(module).for_each(|function| assign(function, ".text"));
    }
    for global in module.get_globals().filter(|_| codegen.symbols.data_sections) {
        let is_zero = match global.get_initializer() {
            Some(BasicValueEnum::ArrayValue(it)) => it.is_null(),
            Some(BasicValueEnum::StructValue(it)) => it.is_null(),
            _ => false,
        };
        assign(
            global,
            if global.is_constant() {
                ".data.rel.ro"
            } else if is_zero {
                ".bss"
            } else {
                ".data"
            },
        );
    }
}
