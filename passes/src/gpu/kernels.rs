//! `gpu-kernels`: all device code goes into `gpu.module`s, and every launch becomes a
//! `gpu.launch_func`.

use firabi_ir::dialect::CudaProcedure;
use firabi_ir::view::View;
use firabi_ir::{
    Body, Builder, Function, Item, Module, Name, OpKind, Result, Rewrite, Type, Value, Visibility,
    key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::residences::{DeviceComponents, Residences};
use super::{chips, is_device_variable, loops, references, regions, values};
use crate::analysis::users::Users;
use crate::build::callees::for_each_caller;
use crate::build::expansion::may_contain;
use crate::build::write;
use crate::context::Context;
use crate::flang::runtime::CUDA_START;

/// The name that flang's own passes use.
const DEVICE_MODULE: &str = "cuda_device_mod";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        let message = "a `gpu.module` needs a CPU around it; choose the GPU with --gpu-arch";
        return module.gpu_modules().next().map_or(Ok(()), |it| Err(it.location.error(message)));
    }
    if may_contain(module, |kind| matches!(kind, OpKind::CufKernel | OpKind::CufKernelLaunch)) {
        lower_loops_and_streams(module, context)?;
    }
    let is_launch = |kind| matches!(kind, OpKind::GpuLaunch | OpKind::CufKernelLaunch);
    let is_cuda = |function: &Function| {
        function.cuda_procedure() != CudaProcedure::Host || function.name.as_str() == CUDA_START
    };
    if may_contain(module, is_launch)
        || module.functions().any(is_cuda)
        || module.globals().any(is_device_variable)
    {
        separate(module)?;
    }
    if context.options.device_only {
        module.items.retain(|item| matches!(item, Item::GpuModule(_)));
    }
    context
        .options
        .gpu_arch
        .as_ref()
        .map_or(Ok(()), |chip| chips::retarget(module, chip, context.is_rewritten()))
}

fn lower_loops_and_streams(module: &mut Module, context: &Context) -> Result<()> {
    let components = DeviceComponents::of(module);
    for_each_caller(module, context, |function, callees| {
        let body = &mut function.body;
        let host =
            loops::Host { places: Residences::of(body, &components), users: Users::new(body) };
        let mut names = (0..)
            .map(|number| Name::new(&format!("loop{number}_{}", regions::stem(function.name))));
        body.rewrite(|b, id| {
            let op = b.body[id].clone();
            if let Some(view::CufKernelLaunch { stream, .. }) = op.try_view() {
                write(b, callees, |c| c.cuda_choose_stream(stream));
            }
            if op.kind != OpKind::CufKernel {
                return Ok(Rewrite::Keep);
            }
            let name = names.find(|&it| !callees.has(it)).expect("the numbers have no end");
            loops::lower(b, callees, &op, name, &host).map(|()| Rewrite::Done)
        })
    })
}

fn separate(host: &mut Module) -> Result<()> {
    let name = Name::new(DEVICE_MODULE);
    let mut device = match host.items.iter().position(|item| item.name() == Some(name)) {
        None => Module::default(),
        Some(at) => match host.items.remove(at) {
            Item::GpuModule(device) => device,
            other => return Err(other.location().error(format!("the name `{name}` is reserved"))),
        },
    };
    device.name = Some(name);

    let mut roots = rewrite_launches(host, &mut device)?;
    let is_root = |item: &&Item| match item {
        Item::Function(function) => is_device_only(function) && !function.is_declaration(),
        Item::Global(global) => is_device_variable(global) && !global.is_declaration(),
        _ => false,
    };
    roots.extend(host.items.iter().filter(is_root).filter_map(Item::name));
    references::copy_to_device(host, &mut device, &roots)?;
    leave_declarations(host);
    for body in device.functions().map(|function| &function.body) {
        let mut ops = body.all_ops();
        if let Some(launch) = ops.find(|op| op.kind == OpKind::GpuLaunchFunc) {
            return Err(launch.location.error("device code cannot launch a kernel"));
        }
    }

    if let Some(first) = device.items.first() {
        device.location = first.location();
        host.attrs.mark(key::GPU_CONTAINER);
        host.items.push(Item::GpuModule(device));
    }
    Ok(())
}

fn is_device_only(function: &Function) -> bool {
    !matches!(function.cuda_procedure(), CudaProcedure::Host | CudaProcedure::HostDevice)
}

/// Gives the names of the CUDA Fortran kernels that are launched, which may be defined elsewhere.
fn rewrite_launches(host: &mut Module, device: &mut Module) -> Result<Vec<Name>> {
    let to_copy = host.functions().map(|it| (it.name, values::inputs(it)));
    let present = device.functions().map(|it| (it.name, it.inputs().to_vec()));
    let types: FxHashMap<_, _> = to_copy.chain(present).collect();
    let mut launched = Vec::new();
    for function in host.functions_mut() {
        let caller = function.name;
        function.body.rewrite(|b, id| {
            let op = b.body[id].clone();
            match (op.kind, op.callee()) {
                (OpKind::GpuLaunch, _) => regions::launch(b, &op, caller, device),
                (OpKind::CufKernelLaunch, Some(kernel)) => {
                    launched.push(kernel);
                    cuda_launch(b, op.view(), &types[&kernel])?;
                }
                // Our runtime needs no start.
                (OpKind::Call, Some(callee)) if callee.as_str() == CUDA_START => {}
                _ => return Ok(Rewrite::Keep),
            }
            Ok(Rewrite::Done)
        })?;
    }
    host.items.retain(|item| item.name().is_none_or(|name| name.as_str() != CUDA_START));
    Ok(launched)
}

fn cuda_launch(b: &mut Builder, op: view::CufKernelLaunch, inputs: &[Type]) -> Result<()> {
    let view::CufKernelLaunch { grid, block, shared_bytes, arguments, kernel, .. } = op;
    // That is how flang prints a `*`.
    if b.body.constant_int(grid[0]) == Some(-1) {
        return Err(b.location.error("a launch with `*` for its grid is not supported"));
    }
    let pass = |(&value, &ty): (&Value, &Type)| match ty.record().and(b.ty(value).pointee()) {
        Some(_) => {
            let address = b.convert(value, ty.reference());
            b.load(address)
        }
        None => b.convert(value, ty),
    };
    let arguments = &arguments.iter().zip(inputs).map(pass).collect::<Vec<_>>();
    let mut launch = view::LaunchFunc { grid, block, shared_bytes, arguments }.build();
    launch.set_kernel(Name::new(DEVICE_MODULE), kernel);
    b.push(launch, &[]);
    Ok(())
}

/// The host keeps only the names of device procedures, and of their internal procedures.
fn leave_declarations(host: &mut Module) {
    let moved: FxHashSet<_> =
        host.functions().filter(|it| is_device_only(it)).map(|function| function.name).collect();
    for function in host.functions_mut() {
        let outer = function.attrs.read(key::HOST_SYMBOL);
        if moved.contains(&function.name) || outer.is_some_and(|outer| moved.contains(&outer)) {
            function.body = Body::default();
            function.visibility = Visibility::Private;
            function.attrs.erase(key::LINKAGE);
        }
    }
}
