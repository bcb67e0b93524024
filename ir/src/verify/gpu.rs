//! Kernels, launches, and the border between host and device code.

use rustc_hash::FxHashSet;

use super::Symbols;
use crate::dialect::CudaProcedure::{Global, GridGlobal, Host, HostDevice};
use crate::{
    AttrKind, Body, Function, FunctionKind, Item, Module, Op, OpKind, Result, Type, TypeKind,
};

pub(super) fn check_function(function: &Function) -> Result<(), String> {
    if is_any_kernel(function) && !function.results().is_empty() {
        return Err("is a kernel, so it cannot return a value".into());
    }
    let FunctionKind::Gpu(memory) = &function.kind else { return Ok(()) };
    for (at, &attribution) in function.attributions().iter().enumerate() {
        let ty = function.body.ty(attribution);
        let wanted = if at < memory.workgroup.len() { "workgroup" } else { "private" };
        // A numbered address space means nothing until the target is known.
        let fits = matches!(ty.kind(), TypeKind::MemRef { extents, space, .. }
            if !extents.contains(&None)
                && space.and_then(|space| space.body()).is_none_or(|space| space == wanted));
        if !fits {
            return Err(format!(
                "has an attribution of type `{ty}`, not a `memref` of fixed size in {wanted} memory"
            ));
        }
    }
    Ok(())
}

fn is_any_kernel(function: &Function) -> bool {
    function.is_kernel() || matches!(function.cuda_procedure(), Global | GridGlobal)
}

impl Symbols<'_> {
    pub(super) fn check_launch(&self, body: &Body, launch: &Op) -> Result<(), String> {
        let kernel = self.launched(launch)?;
        if !is_any_kernel(kernel) {
            return Err(format!("`{}` is not a kernel", kernel.name));
        }
        // flang's own launches are no stricter about addresses and descriptors than its calls.
        let fits = |(&given, &wanted): (&Type, &Type)| {
            given == wanted
                || given.is_address() && given.resembles(wanted)
                || launch.kind == OpKind::CufKernelLaunch && given.is_box() && wanted.is_box()
        };
        let given = body.types(launch.call_arguments());
        if given.len() == kernel.inputs().len() && given.iter().zip(kernel.inputs()).all(fits) {
            return Ok(());
        }
        Err(format!("it does not fit the type of `{}`, `{}`", kernel.name, kernel.ty()))
    }

    fn launched(&self, launch: &Op) -> Result<&Function, String> {
        if let Some(name) = launch.callee().filter(|_| launch.kind == OpKind::CufKernelLaunch) {
            return match self.items.get(&name) {
                Some(Item::Function(kernel)) => Ok(kernel),
                _ => Err(format!("`{name}` is not declared")),
            };
        }
        let (module, name) = launch.kernel().ok_or("it must name a `gpu.module` and a kernel")?;
        let Some(Item::GpuModule(device)) = self.items.get(&module) else {
            return Err(format!("there is no `gpu.module` called `{module}`"));
        };
        let kernel = device.functions().find(|function| function.name == name);
        kernel.ok_or_else(|| format!("`{module}` has no kernel called `{name}`"))
    }
}

/// For the functions that stand directly in `module`. The region of a `gpu.launch` or a
/// `cuf.kernel` is device code.
pub(super) fn check_host_calls(module: &Module, symbols: &Symbols) -> Result<()> {
    let in_gpu_modules = module.gpu_modules().flat_map(Module::functions);
    let on_device: FxHashSet<_> = (module.functions())
        .filter(|function| !matches!(function.cuda_procedure(), Host | HostDevice))
        .chain(in_gpu_modules.filter(|function| !symbols.items.contains_key(&function.name)))
        .map(|function| function.name)
        .collect();
    let is_device_module = module.functions().any(|function| function.kind != FunctionKind::Func);
    if is_device_module || on_device.is_empty() && module.gpu_modules().next().is_none() {
        return Ok(());
    }
    // An internal procedure runs wherever its host does.
    let is_host_code = |function: &&Function| {
        function.cuda_procedure() == Host
            && !function
                .attrs
                .read(crate::key::HOST_SYMBOL)
                .is_some_and(|it| on_device.contains(&it))
    };
    for function in module.functions().filter(is_host_code) {
        let body = &function.body;
        let ops = body.walk(Body::ROOT);
        let launches = ops.iter().map(|&op| &body[op]);
        let launches =
            launches.filter(|op| matches!(op.kind, OpKind::GpuLaunch | OpKind::CufKernel));
        let launched: FxHashSet<_> =
            launches.flat_map(|op| &op.regions).flat_map(|&region| body.walk(region)).collect();
        for op in ops.iter().filter(|op| !launched.contains(op)).map(|&op| &body[op]) {
            if op.kind == OpKind::Call
                && let Some(AttrKind::Symbol(path)) = op.attrs.get("callee").map(|it| it.kind())
                && let Some(callee) = path.last()
                && (path.len() > 1 || on_device.contains(callee))
            {
                let message = format!("host code cannot call the device function `{callee}`");
                return Err(op.location.error(message));
            }
        }
    }
    Ok(())
}
