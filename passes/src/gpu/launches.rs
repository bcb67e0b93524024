//! `gpu-launches`: each launch becomes a call of [our runtime](super::runtime), with the address of
//! every parameter's bytes, and each `gpu.module` gets the globals by which the runtime finds it.
//!
//! `target-rewrite` has already turned the arguments into the kernel's parameters.

use firabi_abi::Arch;
use firabi_ir::dialect::{CudaProcedure, Linkage};
use firabi_ir::{
    Attrs, Builder, Function, Global, Item, Module, Name, OpKind, Result, Rewrite, Type, TypeKind,
    Value, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::is_from_driver;
use super::memrefs::offset_address;
use super::{MEMORY, is_device_variable, runtime};
use crate::analysis::symbols::{SymbolUse, references};
use crate::build::callees::Callees;
use crate::build::expansion::visit_ops;
use crate::build::globals::{c_string, internal_global, with_value};
use crate::build::slots::spill;
use crate::context::Context;
use crate::flang::names::is_intrinsic;
use crate::layout::Layouts;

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
    visit_ops(module, context, is_launch, |b, callees, id| {
        let op = b.body[id].clone();
        let kernel = op.kernel().and_then(|path| kernels.get(&path));
        let kernel = kernel.ok_or_else(|| b.location.error("this launch names no kernel"))?;
        launch(b, callees, op.view(), kernel, context.layouts).map(|()| Rewrite::Done)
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
        global.is_declaration() && global.known_linkage() == Some(Linkage::External)
    };
    let mut missing: FxHashSet<_> =
        functions.chain(device.globals().filter(is_elsewhere).map(|it| it.name)).collect();
    missing.retain(|&name| !is_intrinsic(name) && !is_from_driver(name, target));
    match device.items.iter().flat_map(references).find(|it| missing.contains(&it.symbol)) {
        None => Ok(()),
        Some(SymbolUse { symbol: name, location: user, .. }) => Err(user.error(format!(
            "device code uses `{name}`, which this file does not define; device code is not \
             linked across files"
        ))),
    }
}

/// CUDA Fortran's kernels can be launched from other files. Others are known only to their module.
fn is_exported(kernel: &Function) -> bool {
    kernel.cuda_procedure() == CudaProcedure::Global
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
    let state = internal_global(own("state"), runtime::state_type());
    let mut image = c_string(own("image"), b"");
    image.attrs.write(key::IMAGE_OF, name);

    let kernels = (device.functions())
        .filter(|function| function.is_kernel() && !function.is_declaration())
        .map(|kernel| (kernel.name, handle_of(name, kernel), is_exported(kernel)));
    let is_here = |variable: &Global| device.globals().any(|it| it.name == variable.name);
    let variables = (host.globals())
        .filter(|global| is_device_variable(global) && !global.is_declaration() && is_here(global))
        .map(|it| {
            (it.name, runtime::handle_name(it.name), it.known_linkage() != Some(Linkage::Internal))
        });
    let mut globals = Vec::new();
    for (symbol, handle, is_exported) in kernels.chain(variables) {
        let text = c_string(Name::new(&format!("{handle}.name")), symbol.as_str().as_bytes());
        globals.push(define_handle(handle, is_exported, [&state, &image, &text]));
        globals.push(text);
    }
    globals.extend([state, image]);
    globals
}

fn define_handle(name: Name, is_exported: bool, fields: [&Global; 3]) -> Global {
    let ty = runtime::handle_type();
    let mut handle =
        if is_exported { Global::declaration(name, ty) } else { internal_global(name, ty) };
    handle.attrs.mark(key::CONSTANT);
    with_value(handle, |b| {
        let addresses = fields.map(|field| b.address_of(field.name, Type::I8.reference()));
        b.aggregate(&addresses, ty)
    })
}

fn launch(
    b: &mut Builder,
    callees: &mut Callees,
    op: view::LaunchFunc,
    kernel: &Kernel,
    host: &Layouts,
) -> Result<()> {
    let list = b.alloca(Type::array(Type::I64, Some(kernel.parameters.len().max(1) as u64)));
    let mut uploads = Vec::new();
    for (at, (&argument, attrs)) in op.arguments.iter().zip(&kernel.parameters).enumerate() {
        let ty = b.ty(argument);
        check_passable(ty, host, kernel.layouts).map_err(|why| {
            b.location.error(format!("a kernel cannot be passed a `{ty}`: {why}"))
        })?;
        let bytes = if attrs.holds(key::BYVAL) {
            argument
        } else if ty.is_box() {
            let size = host.of(ty).map_err(|error| error.at(b.location))?.size;
            let copy = runtime::upload(b, callees, argument, size);
            uploads.push(copy);
            in_memory(b, copy)
        } else {
            in_memory(b, argument)
        };
        let (bytes, at) = (runtime::word(b, bytes), b.int(at as i128, Type::INDEX));
        let place = offset_address(b, list, Type::I64, at);
        b.store(bytes, place);
    }
    let shared = op.shared_bytes.unwrap_or_else(|| b.int(0, Type::I64));
    runtime::launch(b, callees, kernel.handle, &[op.grid, op.block, &[shared, list]].concat());
    uploads.into_iter().for_each(|copy| runtime::free(b, callees, copy));
    Ok(())
}

fn in_memory(b: &mut Builder, mut value: Value) -> Value {
    match b.ty(value) {
        Type::I1 => value = b.convert(value, Type::I8),
        ty if ty.is_address() || ty.memref().is_some() => value = runtime::word(b, value),
        _ => {}
    }
    spill(b, value, 1)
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
