//! `gpu-memory`: `memref`s become addresses, and the host's allocations, copies and uses of device
//! variables become calls of [our runtime](super::runtime).

use firabi_ir::dialect::CudaData;
use firabi_ir::{Body, Builder, Global, Module, Op, OpKind, Result, Rewrite, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memrefs::{MemRefs, size_in_bytes};
use super::{is_device_variable, memrefs, residence, runtime, transfers, unsupported_variable};
use crate::build::callees::{Callees, for_each_caller};
use crate::build::expansion::may_contain;
use crate::context::Context;
use crate::layout::Layouts;

/// Whether only the host can do this, through the driver.
pub fn needs_driver(kind: OpKind) -> bool {
    use OpKind as K;
    matches!(kind, K::GpuLaunchFunc | K::GpuAlloc | K::GpuDealloc | K::GpuMemCpy)
        || matches!(kind, K::CufAlloc | K::CufFree | K::CufDataTransfer)
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_host = !context.layouts.target().is_gpu();
    let variables: FxHashMap<_, _> = (module.globals())
        .filter(|global| is_host && residence(global).is_some())
        .map(|global| (global.name, global.clone()))
        .collect();
    if is_host && (!variables.is_empty() || may_contain(module, needs_driver)) {
        runtime::add_to(module, context)?;
    } else if !may_contain(module, memrefs::is_lowered_here) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let (mut memrefs, used) = (MemRefs::new(context.layouts), really_used(&function.body));
        function.body.rewrite(|b, id| {
            let op = b.body[id].clone();
            let variable = op.attrs.read(key::SYMBOL).and_then(|name| variables.get(&name));
            let result = match (op.kind, variable) {
                (kind, _) if needs_driver(kind) && !is_host => return Ok(Rewrite::Keep),
                (kind, _) if memrefs::is_lowered_here(kind) => memrefs.lower(b, callees, &op)?,
                (OpKind::AddressOf, Some(variable)) if used.contains(&op.result()) => {
                    Some(device_address(b, callees, variable)?)
                }
                (OpKind::CufAlloc, _) => Some(allocate(b, callees, op.view(), context.layouts)?),
                (OpKind::CufFree, _) => {
                    runtime::free(b, callees, op.view::<view::Free>().address);
                    None
                }
                (OpKind::CufDataTransfer, _) => {
                    transfers::lower(b, callees, &op.view(), context.layouts)?;
                    None
                }
                (OpKind::GpuLaunchFunc, _) => {
                    runtime::keep_for_launch(&mut b.body[id]);
                    return Ok(Rewrite::Keep);
                }
                _ => return Ok(Rewrite::Keep),
            };
            let result = result.map(|value| b.convert(value, b.ty(op.result())));
            Ok(b.replace(id, result.as_slice()))
        })
    })
}

/// The values that something uses other than by declaring a variable that is merely in sight.
fn really_used(body: &Body) -> FxHashSet<Value> {
    let counts = body.use_counts();
    let is_idle = |op: &Op| op.kind == OpKind::Declare && counts[op.result().index()] == 0;
    let ops = body.all_ops();
    ops.filter(|op| !is_idle(op)).flat_map(Op::uses).collect()
}

fn device_address(b: &mut Builder, callees: &mut Callees, variable: &Global) -> Result<Value> {
    if !is_device_variable(variable) {
        return Err(b.location.error(unsupported_variable(variable)));
    }
    Ok(runtime::address(b, callees, runtime::handle_name(variable.name)))
}

fn allocate(
    b: &mut Builder,
    callees: &mut Callees,
    op: view::CufAlloc,
    layouts: &Layouts,
) -> Result<Value> {
    let (ty, place) = (op.ty, op.residence.unwrap_or(CudaData::Device));
    let residence = place.word();
    if !matches!(place, CudaData::Device | CudaData::Managed) {
        return Err(b.location.error(format!("the attribute `{residence}` is not supported")));
    }
    if transfers::holds_descriptor(ty) {
        return Err(b.location.error(format!(
            "a `{residence}` variable that is, or has, an allocatable or a pointer is not supported"
        )));
    }
    let size = size_in_bytes(b, ty.extents(), ty.element(), op.extents, layouts)?;
    Ok(runtime::allocate(b, callees, size, place == CudaData::Managed))
}
