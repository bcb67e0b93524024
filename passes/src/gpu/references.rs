//! Gives a `gpu.module` its own copy of the host's functions and constants that it needs.

use std::collections::VecDeque;

use firabi_ir::{Attr, Body, Global, Item, Location, Module, Name, OpKind, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{device, is_device_variable, residence, unsupported_variable, values};

/// Each function or global that a body names, with the place where it does.
pub fn references(body: &Body) -> impl Iterator<Item = (Name, Location)> {
    body.walk(Body::ROOT).into_iter().map(|op| &body[op]).filter_map(|op| match op.kind {
        OpKind::Call => Some((op.callee()?, op.location)),
        OpKind::AddressOf => Some((op.attrs.symbol("symbol")?, op.location)),
        _ => None,
    })
}

pub fn references_of_item(item: &Item) -> Vec<(Name, Location)> {
    match item {
        Item::Function(function) => references(&function.body).collect(),
        Item::Global(global) => references(&global.body).collect(),
        _ => Vec::new(),
    }
}

/// Copies `roots`, and all that they and the items already in `device` refer to.
pub fn copy_to_device(host: &Module, device: &mut Module, roots: &[Name]) -> Result<()> {
    let originals: FxHashMap<_, _> =
        host.items.iter().filter_map(|item| Some((item.name()?, item))).collect();
    device.functions_mut().try_for_each(device::strip_variables)?;
    let mut present: FxHashSet<_> = device.items.iter().filter_map(Item::name).collect();
    let mut pending: VecDeque<_> = roots.iter().map(|&name| (name, host.location)).collect();
    pending.extend(device.items.iter().flat_map(references_of_item));
    while let Some((name, user)) = pending.pop_front() {
        let copy = match originals.get(&name) {
            _ if !present.insert(name) => continue,
            Some(Item::Function(function)) => {
                let mut copy = function.clone();
                if copy.cuda_kind() == "global" {
                    values::receive_records(&mut copy)?;
                }
                device::mark_kernel(&mut copy)?;
                device::strip_variables(&mut copy)?;
                if copy.cuda_kind() == "host" && !copy.is_declaration() {
                    copy.attrs.set("llvm.linkage", Attr::dialect("llvm.linkage", "internal"));
                }
                Item::Function(copy)
            }
            Some(Item::Global(global)) => Item::Global(copy_of_global(global, user)?),
            _ => continue,
        };
        pending.extend(references_of_item(&copy));
        device.items.push(copy);
    }
    Ok(())
}

fn copy_of_global(global: &Global, user: Location) -> Result<Global> {
    let mut copy = global.clone();
    if is_device_variable(global) {
        // The host looks it up by name and writes to it, even to one that is `constant` in CUDA.
        copy.attrs.remove("linkName");
    } else if residence(global).is_some() {
        return Err(user.error(unsupported_variable(global)));
    } else if !global.attrs.has("constant") {
        let name = global.name;
        return Err(user.error(format!("device code cannot use `{name}`, which is in host memory")));
    }
    Ok(copy)
}
