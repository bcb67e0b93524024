//! The region of a `gpu.launch` becomes a kernel.

use firabi_ir::view::View;
use firabi_ir::{
    Attributions, Builder, FunctionKind, Item, Module, Name, Op, OpKind, Visibility, key, view,
};

use super::device::grid_query;
use crate::build::outline::{Outlined, outline};

/// What the region's arguments stand for, three dimensions each.
const QUERIES: [OpKind; 4] =
    [OpKind::GpuBlockId, OpKind::GpuThreadId, OpKind::GpuGridDim, OpKind::GpuBlockDim];

/// Adds the kernel to `device`, and builds its launch.
pub fn launch(b: &mut Builder, op: &Op, caller: Name, device: &mut Module) {
    let (view::Launch { grid, block, shared_bytes, body }, name) =
        (op.view(), unused_name(caller, device));
    let positions =
        |b: &mut Builder| QUERIES.iter().flat_map(|&kind| grid_query(b, kind)).collect();
    let Outlined { function: mut kernel, arguments } =
        outline(b.body, (body, op.location), name, OpKind::GpuReturn, positions);
    kernel.kind = FunctionKind::Gpu(Attributions::default());
    kernel.visibility = Visibility::Public;
    kernel.attrs.mark(key::IS_KERNEL);
    device.items.push(Item::Function(kernel));
    let mut launch = view::LaunchFunc { grid, block, shared_bytes, arguments: &arguments }.build();
    launch.set_kernel(device.name.unwrap_or(name), name);
    b.push(launch, &[]);
}

/// A function's name, as PTX can spell it.
pub fn stem(function: Name) -> String {
    function.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn unused_name(caller: Name, device: &Module) -> Name {
    let stem = stem(caller);
    let mut names = (0..).map(|number| Name::new(&format!("launch{number}_{stem}")));
    let is_unused = |&name: &Name| device.items.iter().all(|item| item.name() != Some(name));
    names.find(is_unused).expect("the numbers have no end")
}
