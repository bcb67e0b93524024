//! The region of a `gpu.launch` becomes a kernel that takes the values it uses.

use firabi_ir::{
    Attr, Attributions, Body, Builder, Definition, Function, FunctionKind, Item, Module, Name, Op,
    OpId, OpKind, Region, Value, Visibility,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::device::grid_query;

/// What the region's arguments stand for, three dimensions each.
const QUERIES: [OpKind; 4] =
    [OpKind::GpuBlockId, OpKind::GpuThreadId, OpKind::GpuGridDim, OpKind::GpuBlockDim];

/// Adds the kernel to `device`, and builds its launch.
pub fn launch(b: &mut Builder, op: &Op, caller: Name, device: &mut Module) {
    let captures = Captures::of(b.body, op.regions[0]);
    let name = unused_name(caller, device);
    device.items.push(Item::Function(kernel(b.body, op, name, &captures)));
    let groups = [op.group(0), op.group(1), op.group(2), &captures.passed];
    let mut launch = Op::grouped(OpKind::GpuLaunchFunc, &groups);
    launch.set_kernel(device.name.unwrap_or(name), name);
    b.push(launch, &[]);
}

fn unused_name(caller: Name, device: &Module) -> Name {
    let stem = caller.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut number = 0;
    loop {
        let name = Name::new(&format!("launch{number}_{stem}"));
        if device.items.iter().all(|item| item.name() != Some(name)) {
            return name;
        }
        number += 1;
    }
}

/// What a region uses from outside.
#[derive(Default)]
struct Captures {
    passed: Vec<Value>,
    /// Constants, and what has no value at run time, each after its operands.
    repeated: Vec<OpId>,
    known: FxHashSet<Value>,
}

impl Captures {
    fn of(body: &Body, region: Region) -> Self {
        let (mut captures, ops) = (Self::default(), body.walk(region));
        let regions = ops.iter().flat_map(|&op| &body[op].regions).chain([&region]);
        let blocks = regions.flat_map(|&region| body.blocks(region));
        captures.known.extend(blocks.flat_map(|&block| body.arguments(block)));
        captures.known.extend(ops.iter().flat_map(|&op| &body[op].results));
        ops.iter().flat_map(|&op| body[op].uses()).for_each(|value| captures.add(body, value));
        captures
    }

    fn add(&mut self, body: &Body, value: Value) {
        use OpKind::{
            AddressOf, Constant, DummyScope, FieldIndex, Shape, ShapeShift, Shift, Slice,
        };
        if !self.known.insert(value) {
            return;
        }
        match body.definition(value) {
            Definition::Result(op)
                if matches!(
                    body[op].kind,
                    Constant
                        | AddressOf
                        | Shape
                        | ShapeShift
                        | Shift
                        | Slice
                        | FieldIndex
                        | DummyScope
                ) =>
            {
                body[op].uses().for_each(|operand| firabi_ir::recurse(|| self.add(body, operand)));
                self.repeated.push(op);
            }
            _ => self.passed.push(value),
        }
    }
}

fn kernel(source: &Body, launch: &Op, name: Name, captures: &Captures) -> Function {
    let inputs = source.types(&captures.passed);
    let mut kernel = Function::declaration(name, inputs.clone(), Vec::new());
    kernel.kind = FunctionKind::Gpu(Attributions::default());
    kernel.visibility = Visibility::Public;
    kernel.location = launch.location;
    kernel.attrs.set("gpu.kernel", Attr::UNIT);

    let entry = kernel.body.new_block(&inputs);
    let arguments = kernel.body.arguments(entry).iter().copied();
    let mut values: FxHashMap<_, _> = captures.passed.iter().copied().zip(arguments).collect();
    let b = &mut Builder::new(&mut kernel.body, Body::ROOT, entry, launch.location);
    b.start(entry);
    for old in captures.repeated.iter().map(|&op| &source[op]) {
        let mut op = old.clone();
        op.uses_mut().for_each(|operand| *operand = values[operand]);
        values.insert(old.result(), b.value(op, source.ty(old.result())));
    }
    let positions: Vec<_> = QUERIES.iter().flat_map(|&kind| grid_query(b, kind)).collect();
    let region = b.body.import_region(source, launch.regions[0], &mut values);
    let blocks = std::mem::take(b.body.blocks_mut(region));
    b.branch(blocks[0], &positions);
    for block in blocks {
        b.start(block);
        if let Some(&end) = b.body.ops(block).last()
            && b.body[end].kind == OpKind::GpuTerminator
        {
            b.body[end].kind = OpKind::GpuReturn;
        }
    }
    kernel
}
