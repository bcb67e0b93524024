//! `gpu-launches`: each launch becomes a call of [support code](super::runtime), with the address of
//! every parameter's bytes, and each `gpu.module` gets its [handles](super::handles).
//!
//! `target-rewrite` has already turned the arguments into the kernel's parameters.

use firabi_abi::Arch;
use firabi_ir::dialect::Linkage;
use firabi_ir::{Attrs, Global, Item, Module, Name, OpKind, Result, Type, TypeKind, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::is_supplied;
use super::memrefs::element;
use super::{MEMORY, handles, imports, residence, runtime};
use crate::analysis::symbols::{SymbolUse, references};
use crate::build::expansion::{expand, may_contain};
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::names::is_intrinsic;
use crate::layout::Layouts;

struct Kernel<'a> {
    handle: Name,
    parameters: Vec<Attrs>,
    layouts: &'a Layouts,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.options.device_only {
        return Ok(());
    }
    if context.layouts.target().is_gpu() && module.name.is_some() {
        return imports::connect(module, context);
    }
    if module.gpu_modules().next().is_none() {
        return Ok(());
    }
    if let Some(pass) = [MEMORY, "external-names"].iter().find(|pass| !module.has_run(pass)) {
        return Err(module.location.error(format!("`gpu-launches` must come after `{pass}`")));
    }
    let layouts = module.gpu_modules().map(|device| context.layouts.of_gpu_module(device));
    let layouts = layouts.collect::<Result<Vec<_>>>()?;
    let (mut kernels, mut globals) = (FxHashMap::default(), handles::Globals::default());
    for (device, layouts) in module.gpu_modules().zip(&layouts) {
        let Some(name) = device.name else { continue };
        check_loadable(device, layouts)?;
        globals.add_module(module, name, device, context.layouts)?;
        for kernel in device.functions().filter(|function| function.is_kernel()) {
            let (handle, parameters) =
                (handles::of_kernel(name, kernel), kernel.argument_attrs().to_vec());
            kernels.insert((name, kernel.name), Kernel { handle, parameters, layouts });
        }
    }
    let defined: FxHashSet<_> = globals.defined.iter().map(|global| Some(global.name)).collect();
    module.items.retain(|item| !defined.contains(&item.name()));
    module.items.extend(globals.defined.into_iter().map(Item::Global));
    globals.needed.into_iter().for_each(|global| runtime::add_unless_present(module, global));

    let is_launch = |kind| kind == OpKind::GpuLaunchFunc;
    if may_contain(module, is_launch) {
        runtime::prepare(module, context)?;
    }
    expand(module, context, is_launch, |c, op| {
        match op.kernel().and_then(|path| kernels.get(&path)) {
            Some(kernel) => launch(c, op.view(), kernel).map(|()| None),
            None => c.refuse("this launch names no kernel"),
        }
    })
}

/// The driver takes one module of PTX, and links nothing to it.
fn check_loadable(device: &Module, layouts: &Layouts) -> Result<()> {
    let target = layouts.target();
    if target.arch() != Arch::Nvptx64 {
        return Err(device.location.error(format!(
            "a host object can hold only NVIDIA's code, not {}'s; compile with --device-only",
            target.cpu()
        )));
    }
    let functions = device.functions().filter(|it| it.is_declaration()).map(|it| it.name);
    let is_elsewhere = |global: &&Global| {
        global.is_declaration()
            && residence(global).is_none()
            && global.known_linkage() == Some(Linkage::External)
    };
    let mut missing: FxHashSet<_> =
        functions.chain(device.globals().filter(is_elsewhere).map(|it| it.name)).collect();
    missing.retain(|&name| !is_intrinsic(name) && !is_supplied(name, target));
    match device.items.iter().flat_map(references).find(|it| missing.contains(&it.symbol)) {
        None => Ok(()),
        Some(SymbolUse { symbol: name, location: user, .. }) => Err(user.error(format!(
            "device code uses `{name}`, which this file does not define; device code is not \
             linked across files"
        ))),
    }
}

fn launch(c: &Code, op: view::LaunchFunc, kernel: &Kernel) -> Result<()> {
    let list = c.slot(Type::array(Type::I64, Some(kernel.parameters.len().max(1) as u64)));
    let mut uploads = Vec::new();
    for (at, (argument, attrs)) in
        c.terms(op.arguments).into_iter().zip(&kernel.parameters).enumerate()
    {
        let ty = argument.ty();
        if let Err(why) = check_passable(ty, c.layouts, kernel.layouts) {
            return c.refuse(format!("a kernel cannot be passed a `{ty}`: {why}"));
        }
        let descriptor = Some(ty.pointee().unwrap_or(ty)).filter(|it| it.is_box());
        let bytes = match descriptor {
            _ if attrs.holds(key::BYVAL) => argument,
            Some(descriptor) => {
                let size = c.size_of(descriptor)?;
                let name = if ty.is_box() { "upload" } else { "upload_variable" };
                let copy = c.cuda_address(name, &[argument, size]);
                uploads.push((argument, copy, size));
                in_memory(c, copy)
            }
            None => in_memory(c, argument),
        };
        element(c, list, Type::I64, c.index(at as i64)).store(bytes.to(Type::I64));
    }
    let shared = op.shared_bytes.map_or_else(|| c.index(0), |it| c.term(it));
    let handle = c.global(runtime::foreign_handle(kernel.handle));
    c.cuda(
        "launch",
        &[&[handle][..], &c.terms(op.grid), &c.terms(op.block), &[shared, list]].concat(),
        &[],
    );
    for (argument, copy, size) in uploads {
        // A kernel may associate a pointer with other data.
        if !argument.ty().is_box() {
            c.cuda("download_variable", &[argument, copy, size], &[]);
        }
        c.cuda_free(copy);
    }
    Ok(())
}

fn in_memory<'c>(c: &'c Code, value: Term<'c>) -> Term<'c> {
    let value = match value.ty() {
        Type::I1 => value.to(Type::I8),
        ty if ty.is_address() || ty.memref().is_some() => value.bytes().to(Type::I64),
        _ => value,
    };
    let slot = c.slot(value.ty());
    slot.store(value);
    slot
}

fn check_passable(ty: Type, host: &Layouts, device: &Layouts) -> Result<(), &'static str> {
    let data = ty.memref().map_or(ty.entity(), |(_, element)| element).element();
    let descriptor = ty.pointee().unwrap_or(ty);
    if matches!(ty.kind(), TypeKind::Function { .. } | TypeKind::BoxProc(_)) {
        Err("it cannot run the host's code")
    } else if descriptor.is_polymorphic() || descriptor.is_box() && descriptor.rank().is_none() {
        Err("polymorphic and assumed-rank arguments are not supported")
    } else if !is_laid_out_alike(data, host, device) {
        Err("the host and the device lay it out differently")
    } else {
        Ok(())
    }
}

fn is_laid_out_alike(ty: Type, host: &Layouts, device: &Layouts) -> bool {
    let size = |layouts: &Layouts| layouts.of(ty).ok().map(|layout| layout.size);
    let has_fields = matches!(ty.kind(), TypeKind::Record(_) | TypeKind::Tuple(_));
    let mut fields = (0..).map_while(|at| Some((at as u64, ty.member(at).filter(|_| has_fields)?)));
    size(host) == size(device)
        && fields.all(|(at, field)| {
            host.offset(ty, at).ok() == device.offset(ty, at).ok()
                && firabi_ir::recurse(|| is_laid_out_alike(field.element(), host, device))
        })
}
