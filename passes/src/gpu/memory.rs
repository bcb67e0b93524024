//! `gpu-memory`: `memref`s become addresses, and the host's allocations, copies and uses of device
//! variables become calls of [support code](super::runtime).

use firabi_ir::dialect::CudaData;
use firabi_ir::{
    Body, Global, Item, Module, Name, Op, OpKind, Result, Rewrite, Type, Value, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::{self, Outcome};
use super::allocatables::{self, COMPONENTS_ON_DEVICE};
use super::memrefs::{self, MemRefs, size_in_bytes};
use super::residences::{DeviceComponents, Residences, selected_component};
use super::{MEMORY, is_device_variable, residence, runtime, transfers, unsupported_variable};
use crate::build::callees::{Callees, for_each_caller};
use crate::build::expansion::{may_contain, replace};
use crate::build::{Code, Term, write};
use crate::context::Context;

/// Whether only the host can do this, through the driver.
pub fn needs_driver(kind: OpKind) -> bool {
    use OpKind as K;
    matches!(kind, K::GpuLaunchFunc | K::GpuAlloc | K::GpuDealloc | K::GpuMemCpy)
        || matches!(kind, K::CufAlloc | K::CufFree | K::CufDataTransfer)
        || matches!(kind, K::CufAllocate | K::CufDeallocate | K::CufSyncDescriptor)
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_host = !context.layouts.target().is_gpu();
    // What is left of CUDA Fortran's attributes the second time says nothing about the new code.
    if is_host && !module.has_run(MEMORY) {
        lower_cuda_fortran(module, context)?;
    }
    if !may_contain(module, memrefs::is_lowered_here) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let mut memrefs = MemRefs::new(context.layouts);
        function.body.rewrite(|b, id| {
            let op = b.body[id].clone();
            if !memrefs::is_lowered_here(op.kind) || needs_driver(op.kind) && !is_host {
                return Ok(Rewrite::Keep);
            }
            let result = memrefs.lower(b, callees, &op)?;
            let result = result.map(|value| b.convert(value, b.ty(op.result())));
            Ok(b.replace(id, result.as_slice()))
        })
    })
}

fn lower_cuda_fortran(module: &mut Module, context: &Context) -> Result<()> {
    let variables: FxHashMap<_, _> = (module.globals())
        .filter(|global| residence(global).is_some() && !global.ty.is_box())
        .map(|global| (global.name, global.clone()))
        .collect();
    let components = DeviceComponents::of(module);
    let is_cuda = |function: &firabi_ir::Function| {
        runtime::is_of_cudafor(function.name)
            || function.argument_attrs().iter().any(|it| it.holds(key::CUDA_ARGUMENT_DATA))
    };
    if module.globals().all(|global| residence(global).is_none())
        && components.is_empty()
        && !may_contain(module, needs_driver)
        && !module.functions().any(is_cuda)
    {
        return Ok(());
    }
    runtime::prepare(module, context)?;
    leave_components_to_runtime(module, &components);
    for_each_caller(module, context, |function, callees| {
        lower_statements(&mut function.body, callees, &components)?;
        place_variables(&mut function.body, callees, &variables)
    })
}

/// Only flang's runtime asks a component's descriptor how to free its data. The optimisations leave a
/// type to it if that may have a final procedure.
fn leave_components_to_runtime(module: &mut Module, components: &DeviceComponents) {
    let mut owners = FxHashSet::default();
    for body in module.functions().map(|function| &function.body) {
        for op in body.all_ops() {
            let allocated =
                op.try_view::<view::CufAllocate>().and_then(|it| body.defining_op(it.variable));
            owners.extend(allocated.and_then(|it| selected_component(body, it)).map(|it| it.0));
            let variable = op.try_view::<view::CufAlloc>().map(|it| it.ty.entity().element());
            owners.extend(
                variable
                    .filter(|&it| transfers::holds_descriptor(it))
                    .and_then(Type::record)
                    .map(|it| it.name()),
            );
        }
    }
    for item in &mut module.items {
        if let Item::Symbol(info) = item
            && (owners.contains(&info.name) || components.is_in(info.name))
        {
            info.op.attrs.erase(key::NO_FINAL);
        }
    }
}

fn lower_statements(
    body: &mut Body,
    callees: &mut Callees,
    components: &DeviceComponents,
) -> Result<()> {
    let places = Residences::of(body, components);
    body.rewrite(|b, id| {
        let op = b.body[id].clone();
        let replaced = write(b, callees, |c| {
            let outcome = match op.kind {
                OpKind::CufAllocate => Outcome::Replaced(Some(allocatables::allocate(c, &op)?)),
                OpKind::CufDeallocate => Outcome::Replaced(Some(allocatables::deallocate(c, &op)?)),
                OpKind::CufDataTransfer => {
                    transfers::lower(c, &op, &places).map(|()| Outcome::Replaced(None))?
                }
                // Each launch copies the descriptors that have changed.
                OpKind::CufSyncDescriptor => Outcome::Replaced(None),
                _ => accesses::lower(c, &op, &places)?,
            };
            Ok(match outcome {
                Outcome::Kept => None,
                Outcome::Replaced(result) => Some(result.map(|it| it.to(c.result_type(&op)).value)),
            })
        })?;
        Ok(replaced.map_or(Rewrite::Keep, |result| b.replace(id, result.as_slice())))
    })
}

/// Gives local variables their memory, and finds the static ones.
fn place_variables(
    body: &mut Body,
    callees: &mut Callees,
    variables: &FxHashMap<Name, Global>,
) -> Result<()> {
    let used = really_used(body);
    // Each context has its own device variables, and any call may choose another context. So each use
    // asks for the address anew.
    let mut on_device: FxHashMap<Value, Name> = FxHashMap::default();
    body.rewrite(|b, id| {
        let mut op = b.body[id].clone();
        let variable = op.try_view::<view::AddressOf>().and_then(|it| variables.get(&it.symbol));
        match (op.kind, variable) {
            (_, Some(variable)) if is_device_variable(variable) => {
                on_device.insert(op.result(), variable.name);
            }
            (_, Some(variable)) if used.contains(&op.result()) => {
                return replace(b, callees, id, |c, _| managed_address(c, variable).map(Some));
            }
            (OpKind::Declare, _)
                if let Some(&name) = on_device.get(&op.view::<view::Declare>().address) =>
            {
                on_device.insert(op.result(), name);
            }
            (OpKind::CufAlloc, _) => {
                return replace(b, callees, id, |c, op| allocate(c, op.view()).map(Some));
            }
            (OpKind::CufFree, _) => {
                return replace(b, callees, id, |c, op| {
                    let address = c.term(op.view::<view::Free>().address);
                    if !address.ty().pointee().is_some_and(Type::is_box) {
                        c.cuda_free(address);
                    }
                    Ok(None)
                });
            }
            _ => {
                for operand in op.uses_mut() {
                    let Some(&name) = on_device.get(operand) else { continue };
                    *operand = write(b, callees, |c| {
                        let handle = c.global(runtime::foreign_handle(runtime::handle_name(name)));
                        c.cuda_address("address", &[handle]).to(c.term(*operand).ty()).value
                    });
                }
                b.body[id] = op;
            }
        }
        Ok(Rewrite::Keep)
    })
}

/// The values that something uses other than by declaring a variable that is merely in sight.
fn really_used(body: &Body) -> FxHashSet<Value> {
    let counts = body.use_counts();
    let is_idle = |op: &Op| op.kind == OpKind::Declare && counts[op.result().index()] == 0;
    let ops = body.all_ops();
    ops.filter(|op| !is_idle(op)).flat_map(Op::uses).collect()
}

fn managed_address<'c>(c: &'c Code, variable: &Global) -> Result<Term<'c>> {
    if residence(variable) != Some(CudaData::Managed) {
        return c.refuse(unsupported_variable(variable));
    }
    let (slot, initial) =
        (c.global(runtime::managed_slot(variable.name)), c.address_of(variable.name));
    Ok(c.cuda_address("managed", &[slot, initial, c.size_of(variable.ty)?]))
}

fn allocate<'c>(c: &'c Code, op: view::CufAlloc) -> Result<Term<'c>> {
    let (ty, place) = (op.ty, op.residence.unwrap_or(CudaData::Device));
    match place {
        CudaData::Device | CudaData::Managed | CudaData::Pinned if ty.is_box() => Ok(c.slot(ty)),
        CudaData::Device if transfers::holds_descriptor(ty) => c.refuse(COMPONENTS_ON_DEVICE),
        CudaData::Device | CudaData::Managed => {
            let size =
                c.build(|b| size_in_bytes(b, ty.extents(), ty.element(), op.extents, c.layouts))?;
            Ok(c.cuda_allocate(c.term(size), place))
        }
        _ => c.refuse(format!("the attribute `{}` is not supported", place.word())),
    }
}
