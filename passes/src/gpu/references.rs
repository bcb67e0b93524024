//! Gives a `gpu.module` its own copy of the host's functions and constants that it needs.

use std::collections::VecDeque;

use firabi_ir::dialect::{CudaData, CudaProcedure, Linkage};
use firabi_ir::{Global, Item, Location, Module, Name, Result, key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{device, is_device_variable, residence, unsupported_variable, values};
use crate::analysis::symbols::references;

/// Copies `roots`, and all that they and the items already in `device` refer to.
pub fn copy_to_device(host: &Module, device: &mut Module, roots: &[Name]) -> Result<()> {
    let originals: FxHashMap<_, _> =
        host.items.iter().filter_map(|item| Some((item.name()?, item))).collect();
    device.functions_mut().try_for_each(device::strip_variables)?;
    let mut present: FxHashSet<_> = device.items.iter().filter_map(Item::name).collect();
    let mut pending: VecDeque<_> = roots.iter().map(|&name| (name, host.location)).collect();
    let used_by = |item: &Item| references(item).map(|it| (it.symbol, it.location));
    pending.extend(device.items.iter().flat_map(used_by));
    while let Some((name, user)) = pending.pop_front() {
        let copy = match originals.get(&name) {
            _ if !present.insert(name) => continue,
            Some(Item::Function(function)) => {
                let mut copy = function.clone();
                if copy.cuda_procedure() == CudaProcedure::Global {
                    values::receive_records(&mut copy)?;
                }
                device::mark_kernel(&mut copy)?;
                device::strip_variables(&mut copy)?;
                if copy.cuda_procedure() == CudaProcedure::Host && !copy.is_declaration() {
                    copy.attrs.write(key::LINKAGE, Linkage::Internal);
                }
                Item::Function(copy)
            }
            Some(Item::Global(global)) => Item::Global(copy_of_global(global, user)?),
            _ => continue,
        };
        pending.extend(used_by(&copy));
        device.items.push(copy);
    }
    Ok(())
}

fn copy_of_global(global: &Global, user: Location) -> Result<Global> {
    let mut copy = global.clone();
    if is_device_variable(global) {
        // The host looks it up by name and writes to it, even to one that is `constant` in CUDA.
        copy.attrs.erase(key::GLOBAL_LINKAGE);
    } else if residence(global).is_some_and(|it| it == CudaData::Managed || it == CudaData::Device)
    {
        // The host holds it, and [imports](super::imports) it before a launch.
        copy = Global::declaration(global.name, global.ty);
        copy.location = global.location;
        residence(global).into_iter().for_each(|it| copy.attrs.write(key::CUDA_DATA, it));
    } else if residence(global).is_some() {
        return Err(user.error(unsupported_variable(global)));
    } else if !global.attrs.holds(key::CONSTANT) {
        let name = global.name;
        return Err(user.error(format!("device code cannot use `{name}`, which is in host memory")));
    }
    Ok(copy)
}
