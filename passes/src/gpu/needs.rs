//! What each kernel needs of its launch and of the GPU, with all the functions that it may call.

use firabi_abi::Arch;
use firabi_ir::{Function, FunctionKind, Item, Module, Name, Op, OpKind, Result, Type, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::BEGIN_PRINT;
use crate::analysis::symbols::references;
use crate::layout::Layouts;

/// NVIDIA's limits, in bytes. A launch can ask for more shared memory, but PTX cannot declare it.
const MOST_FIXED_SHARED: u64 = 48 << 10;
const USUAL_PARAMETERS: u64 = 4096;
/// From PTX 8.1 and `sm_70` on.
const MOST_PARAMETERS: u64 = 32764;

/// The functions of a device, with those that each refers to.
pub struct Reach<'m>(FxHashMap<Name, (&'m Function, Vec<Name>)>);

impl<'m> Reach<'m> {
    pub fn new(device: &'m Module) -> Self {
        let entry = |item: &'m Item| {
            let Item::Function(function) = item else { return None };
            Some((function.name, (function, references(item).map(|it| it.symbol).collect())))
        };
        Self(device.items.iter().filter_map(entry).collect())
    }

    fn callees(&self, caller: Name) -> FxHashSet<Name> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![caller]);
        while let Some(name) = pending.pop() {
            let callees = self.0.get(&name).map_or(&[][..], |it| &it.1);
            pending.extend(callees.iter().filter(|&&it| found.insert(it)));
        }
        found
    }

    /// The kernel, and all that it may call.
    fn of(&self, kernel: &Function) -> impl Iterator<Item = &'m Function> {
        let names = self.callees(kernel.name).into_iter().chain([kernel.name]);
        names.filter_map(|name| Some(self.0.get(&name)?.0))
    }

    pub fn prints(&self, kernel: &Function) -> bool {
        self.of(kernel).any(|function| function.name.as_str() == BEGIN_PRINT)
    }

    /// How many automatic arrays it may have at once. The driver does not know the stack of a recursion
    /// either, so that gets the room of one.
    pub fn automatic_arrays(&self, kernel: &Function) -> usize {
        let count = |function: &Function| {
            let arrays = function.body.all_ops().filter(|op| is_automatic(op)).count();
            arrays + usize::from(self.callees(function.name).contains(&function.name))
        };
        self.of(kernel).map(count).sum()
    }
}

pub fn is_automatic(op: &Op) -> bool {
    op.kind == OpKind::Alloca && {
        let view::Allocation { lengths, extents, .. } = op.view();
        !lengths.is_empty() || !extents.is_empty()
    }
}

/// Refuses the kernels that `ptxas` would, and asks for the version of PTX that the others need.
pub fn check_limits(device: &mut Module, layouts: &Layouts) -> Result<()> {
    if layouts.target().arch() != Arch::Nvptx64 {
        return Ok(());
    }
    let (reach, chip, mut are_large) = (Reach::new(device), layouts.target().cpu(), false);
    let is_old =
        chip.strip_prefix("sm_").and_then(|it| it.parse().ok()).is_some_and(|it: u32| it < 70);
    for kernel in device.functions().filter(|it| it.is_kernel() && !it.is_declaration()) {
        let size =
            |types| layouts.of(Type::tuple(types)).map_err(|error| error.at(kernel.location));
        let shared = size(reach.of(kernel).flat_map(shared_variables).collect())?.size;
        if shared > MOST_FIXED_SHARED {
            return Err(kernel.location.error(format!(
                "this kernel has {shared} bytes of shared variables of fixed size, and may have \
                 {MOST_FIXED_SHARED}; for more, declare an assumed-size array and give its bytes in the launch"
            )));
        }
        let (bytes, most) = (
            size(parameters(kernel))?.size,
            if is_old { USUAL_PARAMETERS } else { MOST_PARAMETERS },
        );
        if bytes > most {
            let message =
                format!("this kernel's arguments take {bytes} bytes, and {chip} allows {most}");
            return Err(kernel.location.error(message));
        }
        are_large |= bytes > USUAL_PARAMETERS;
    }
    if are_large {
        device.attrs.mark(key::LARGE_PARAMETERS);
    }
    Ok(())
}

fn shared_variables(function: &Function) -> Vec<Type> {
    let FunctionKind::Gpu(memory) = &function.kind else { return Vec::new() };
    let memrefs = function.attributions().iter().take(memory.workgroup.len());
    let memrefs = memrefs.filter_map(|&it| function.body.ty(it).memref());
    memrefs
        .map(|(extents, element)| Type::array(element, extents.iter().copied().product()))
        .collect()
}

/// What the driver copies for each argument.
fn parameters(kernel: &Function) -> Vec<Type> {
    let inputs = kernel.inputs().iter().zip(kernel.argument_attrs());
    let copied = |(&ty, attrs): (&Type, &firabi_ir::Attrs)| match attrs.read(key::BYVAL) {
        Some(record) => record,
        None if ty.is_box() || ty.memref().is_some() => Type::I64,
        None => ty,
    };
    inputs.map(copied).collect()
}
