//! `gpu-check`: refuses what a device cannot run. LLVM would abort on it, approximate it, or leave a
//! symbol that nothing defines.

use firabi_abi::{Arch, Target};
use firabi_ir::{Body, Function, Item, Module, Name, Op, OpKind, Result, Type, key};
use rustc_hash::FxHashMap;

use super::library::is_supplied;
use super::memory::needs_driver;
use super::needs;
use crate::analysis::symbols::{SymbolUse, references};
use crate::context::Context;
use crate::flang::names;
use crate::flang::names::is_intrinsic;
use crate::layout::devices::device_of;

/// The `math` operations, and LLVM's intrinsics of the same names, that need a maths library.
const LIBRARY_FUNCTIONS: [&str; 20] = [
    "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "powf", "powi", "sin", "cos", "tan",
    "sincos", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
];

fn needs_maths_library(name: &str) -> bool {
    let stem = name.split('.').nth(1).unwrap_or("");
    name == "arith.remf" || LIBRARY_FUNCTIONS.contains(&stem)
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    if !target.is_gpu() {
        return module.gpu_modules().try_for_each(|device| check_layout(device, context));
    }
    let functions: FxHashMap<_, _> = module.functions().map(|it| (it.name, it)).collect();
    for item in &module.items {
        if let Some(name) = item.name().filter(|&name| !is_spellable(name, item, target)) {
            return Err(item.location().error(format!("PTX cannot have a symbol called `{name}`")));
        }
        for SymbolUse { symbol, location: user, .. } in references(item) {
            let fault = functions.get(&symbol).and_then(|callee| fault_of_callee(callee, target));
            fault.map_or(Ok(()), |fault| Err(user.error(fault)))?;
        }
        let Item::Function(Function { body, .. }) = item else { continue };
        for op in body.all_ops() {
            fault_of_op(body, op, target).map_or(Ok(()), |fault| Err(op.location.error(fault)))?;
        }
    }
    needs::check_limits(module, context.layouts)
}

/// A module may move values about by its own alignments, but it cannot change the hardware.
fn check_layout(device: &Module, context: &Context) -> Result<()> {
    let (hardware, layouts) = (device_of(device)?, context.layouts.of_gpu_module(device)?);
    let (real, stated) = (hardware.data_layout(), layouts.target().data_layout());
    let spaces = hardware.address_spaces();
    let differs = |space| real.pointer(space).size != stated.pointer(space).size;
    if real.endianness() != stated.endianness()
        || [0, spaces.alloca, spaces.constant].into_iter().any(differs)
    {
        let message = format!("this layout changes the pointers or the byte order of {hardware}");
        return Err(device.location.error(message));
    }
    Ok(())
}

fn is_spellable(name: Name, item: &Item, target: &Target) -> bool {
    let is_emitted = matches!(item, Item::Function(_) | Item::Global(_)) && !is_intrinsic(name);
    let is_word = name.as_str().bytes().all(|c| c.is_ascii_alphanumeric() || b"_$".contains(&c))
        && name.as_str().starts_with(|c: char| !c.is_ascii_digit());
    is_word || !is_emitted || target.arch() != Arch::Nvptx64
}

fn fault_of_callee(callee: &Function, target: &Target) -> Option<String> {
    let name = callee.name;
    let library = if callee.is_kernel() {
        return Some(format!("device code cannot call the kernel `{name}`"));
    } else if !callee.is_declaration() || is_supplied(name, target) {
        return None;
    } else if is_intrinsic(name) && needs_maths_library(name.as_str()) {
        "the host's maths library"
    } else if name.as_str().starts_with("firabi_") {
        "the support code for other processors"
    } else if is_intrinsic(name) {
        return None;
    } else if names::is_runtime(name) {
        "Fortran's runtime library"
    } else if name.as_str().starts_with("__nv_") {
        "NVIDIA's libdevice"
    } else if callee.attrs.holds(key::RUNTIME) {
        "the C library"
    } else {
        return None;
    };
    Some(format!("device code cannot call `{name}`: it is part of {library}, which {target} lacks"))
}

fn fault_of_op(body: &Body, op: &Op, target: &Target) -> Option<String> {
    use OpKind as K;
    let name = op.kind.name();
    let why = match op.kind {
        _ if needs_maths_library(name)
            && !matches!(body.ty(op.result()), Type::F32 | Type::F64) =>
        {
            "its maths library has only `real(4)` and `real(8)`"
        }
        K::CufAllocate | K::CufDeallocate => "only the host allocates device variables",
        kind if needs_driver(kind) || matches!(kind, K::GpuLaunch | K::CufKernelLaunch) => {
            "only the host can do that"
        }
        K::NvvmBarrier => return None,
        _ if name.starts_with("nvvm.") && target.arch() != Arch::Nvptx64 => "it is NVIDIA's own",
        _ => return None,
    };
    Some(format!("`{name}` cannot run on {target}: {why}"))
}
