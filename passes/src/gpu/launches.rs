//! `gpu-launches`: each launch becomes a call of [our runtime](super::runtime), with the address of
//! every parameter's bytes, and each `gpu.module` gets the globals by which the runtime finds it.
//!
//! `target-rewrite` has already turned the arguments into the kernel's parameters.

use firabi_abi::Arch;
use firabi_ir::{
    Attr, Attrs, Body, Builder, Function, Global, Item, Module, Name, Op, OpKind, Result, Rewrite,
    Type, TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::is_from_driver;
use super::memrefs::offset_address;
use super::references::references_of_item;
use super::{IMAGE_OF, MEMORY, is_device_variable, runtime};
use crate::Layouts;
use crate::names::is_intrinsic;
use crate::support::Context;
use crate::support::callees::Callees;
use crate::support::expansion::expand;

struct Kernel<'a> {
    handle: Name,
    parameters: Vec<Attrs>,
    layouts: &'a Layouts,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if module.gpu_modules().next().is_none() || context.options.device_only {
        return Ok(());
    }
    if let Some(pass) = [MEMORY, "external-names"].iter().find(|pass| !module.has_run(pass)) {
        return Err(module.location.error(format!("`gpu-launches` must come after `{pass}`")));
    }
    let layouts = module.gpu_modules().map(|device| context.layouts.of_gpu_module(device));
    let layouts = layouts.collect::<Result<Vec<_>>>()?;
    let (mut kernels, mut globals) = (FxHashMap::default(), Vec::new());
    for (device, layouts) in module.gpu_modules().zip(&layouts) {
        let Some(name) = device.name else { continue };
        check_loadable(device, layouts)?;
        globals.extend(globals_for(module, name, device));
        for kernel in device.functions().filter(|function| function.is_kernel()) {
            let (handle, parameters) = (handle_of(name, kernel), kernel.argument_attrs().to_vec());
            kernels.insert((name, kernel.name), Kernel { handle, parameters, layouts });
        }
    }
    let defined: FxHashSet<_> = globals.iter().map(|global| Some(global.name)).collect();
    module.items.retain(|item| !defined.contains(&item.name()));
    module.items.extend(globals.into_iter().map(Item::Global));

    let is_launch = |kind| kind == OpKind::GpuLaunchFunc;
    expand(module, context, is_launch, |b, callees, id| {
        let op = b.body[id].clone();
        let kernel = op.kernel().and_then(|path| kernels.get(&path));
        let kernel = kernel.ok_or_else(|| b.location.error("this launch names no kernel"))?;
        launch(b, callees, &op, kernel, context.layouts).map(|()| Rewrite::Done)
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
    let is_elsewhere = |global: &&Global| global.is_declaration() && global.linkage() == "external";
    let mut missing: FxHashSet<_> =
        functions.chain(device.globals().filter(is_elsewhere).map(|it| it.name)).collect();
    missing.retain(|&name| !is_intrinsic(name) && !is_from_driver(name, target));
    match device.items.iter().flat_map(references_of_item).find(|(name, _)| missing.contains(name))
    {
        None => Ok(()),
        Some((name, user)) => Err(user.error(format!(
            "device code uses `{name}`, which this file does not define; device code is not \
             linked across files"
        ))),
    }
}

/// CUDA Fortran's kernels can be launched from other files. Others are known only to their module.
fn is_exported(kernel: &Function) -> bool {
    kernel.cuda_kind() == "global"
}

fn handle_of(module: Name, kernel: &Function) -> Name {
    match is_exported(kernel) {
        true => runtime::handle_name(kernel.name),
        false => runtime::handle_name(Name::new(&format!("{module}.{}", kernel.name))),
    }
}

/// The module's state and code, and a handle for each kernel and variable that it defines.
fn globals_for(host: &Module, name: Name, device: &Module) -> Vec<Global> {
    let own = |what| Name::new(&format!("__firabi_{what}_{name}"));
    let state = runtime::internal_global(own("state"), runtime::state_type());
    let mut image = runtime::c_string(own("image"), b"");
    image.attrs.set(IMAGE_OF, Attr::symbol(name));

    let kernels = (device.functions())
        .filter(|function| function.is_kernel() && !function.is_declaration())
        .map(|kernel| (kernel.name, handle_of(name, kernel), is_exported(kernel)));
    let is_here = |variable: &Global| device.globals().any(|it| it.name == variable.name);
    let variables = (host.globals())
        .filter(|global| is_device_variable(global) && !global.is_declaration() && is_here(global))
        .map(|it| (it.name, runtime::handle_name(it.name), it.linkage() != "internal"));
    let mut globals = Vec::new();
    for (symbol, handle, is_exported) in kernels.chain(variables) {
        let text =
            runtime::c_string(Name::new(&format!("{handle}.name")), symbol.as_str().as_bytes());
        globals.push(define_handle(handle, is_exported, [&state, &image, &text]));
        globals.push(text);
    }
    globals.extend([state, image]);
    globals
}

fn define_handle(name: Name, is_exported: bool, fields: [&Global; 3]) -> Global {
    let ty = runtime::handle_type();
    let mut handle = if is_exported {
        Global::declaration(name, ty)
    } else {
        runtime::internal_global(name, ty)
    };
    handle.attrs.set("constant", Attr::UNIT);
    let entry = handle.body.new_block(&[]);
    let b = &mut Builder::new(&mut handle.body, Body::ROOT, entry, handle.location);
    b.start(entry);
    let addresses = fields.map(|field| b.address_of(field.name, Type::I8.reference()));
    let value = b.aggregate(&addresses, ty);
    b.push(Op::new(OpKind::HasValue, &[value]), &[]);
    handle
}

fn launch(
    b: &mut Builder,
    callees: &mut Callees,
    op: &Op,
    kernel: &Kernel,
    host: &Layouts,
) -> Result<()> {
    let list = b.alloca(Type::array(Type::I64, Some(kernel.parameters.len().max(1) as u64)));
    let mut uploads = Vec::new();
    for (at, (&argument, attrs)) in op.call_arguments().iter().zip(&kernel.parameters).enumerate() {
        let ty = b.ty(argument);
        check_passable(ty, host, kernel.layouts).map_err(|why| {
            b.location.error(format!("a kernel cannot be passed a `{ty}`: {why}"))
        })?;
        let bytes = if attrs.has("llvm.byval") {
            argument
        } else if ty.is_box() {
            let size = host.of(ty).map_err(|error| error.at(b.location))?.size;
            let copy = runtime::upload(b, callees, argument, size);
            uploads.push(copy);
            spill(b, copy)
        } else {
            spill(b, argument)
        };
        let (bytes, at) = (runtime::word(b, bytes), b.int(at as i128, Type::INDEX));
        let place = offset_address(b, list, Type::I64, at);
        b.store(bytes, place);
    }
    let shared = op.optional(2).unwrap_or_else(|| b.int(0, Type::I64));
    runtime::launch(
        b,
        callees,
        kernel.handle,
        &[op.group(0), op.group(1), &[shared, list]].concat(),
    );
    uploads.into_iter().for_each(|copy| runtime::free(b, callees, copy));
    Ok(())
}

fn spill(b: &mut Builder, mut value: Value) -> Value {
    match b.ty(value) {
        Type::I1 => value = b.convert(value, Type::I8),
        ty if ty.is_address() || ty.memref().is_some() => value = runtime::word(b, value),
        _ => {}
    }
    let slot = b.alloca(b.ty(value));
    b.store(value, slot);
    slot
}

fn check_passable(ty: Type, host: &Layouts, device: &Layouts) -> Result<(), &'static str> {
    let data = ty.memref().map_or(ty.entity(), |(_, element)| element).element();
    if matches!(ty.kind(), TypeKind::Function { .. } | TypeKind::BoxProc(_)) {
        Err("it cannot run the host's code")
    } else if ty.is_polymorphic() || ty.is_box() && ty.rank().is_none() {
        Err("polymorphic and assumed-rank arguments are not supported")
    } else if ty.pointee().is_some_and(Type::is_box) {
        Err("allocatable and pointer arguments are not supported")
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
