//! Workarounds for what link-time optimisation would get wrong.

use firabi_abi::Target;
use firabi_ir::Item;
use firabi_passes::Layouts;
use inkwell::attributes::AttributeLoc;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;

use crate::llvm::emit::NO_TAIL_CALLS;
use crate::{Emit, Error, Options};

/// The options for an ordinary object, if the module cannot be linked as bitcode. Linkers take any
/// mixture of the two.
///
/// That is the case with a COMMON block of 4 GiB or more: a bitcode file's symbol table truncates
/// the size of a common symbol to 32 bits.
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

/// Prevents a `forceinline` call in another file, which overrides `noinline`, from inlining the
/// functions that carry aliasing information. LLVM never inlines a function that calls
/// `llvm.localescape`, and without arguments that call has no other effect.
pub(super) fn seal_alias_boundaries(module: &Module) {
    let builder = module.get_context().create_builder();
    for function in module.get_functions() {
        if function.get_string_attribute(AttributeLoc::Function, NO_TAIL_CALLS).is_some()
            && let Some(first) =
                function.get_first_basic_block().and_then(|entry| entry.get_first_instruction())
        {
            let seal = Intrinsic::find("llvm.localescape")
                .and_then(|intrinsic| intrinsic.get_declaration(module, &[]))
                .expect("LLVM has this intrinsic");
            builder.position_before(&first);
            builder.build_call(seal, &[], "").expect("the builder has a position");
        }
    }
}
