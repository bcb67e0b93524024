//! Makes a function of a region. It takes the values that the region uses from outside.

use firabi_ir::{
    Body, Builder, Definition, Function, Location, Name, Op, OpId, OpKind, Region, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::leaves_region;

pub struct Outlined {
    pub function: Function,
    /// What a call of it must pass.
    pub arguments: Vec<Value>,
}

/// `region_arguments` computes those of the region's entry block, at the start of the function. Each
/// block that leaves the region ends in `returning`, with the same operands.
pub fn outline(
    source: &Body,
    region: (Region, Location),
    name: Name,
    returning: OpKind,
    region_arguments: impl FnOnce(&mut Builder) -> Vec<Value>,
) -> Outlined {
    outline_with(source, region, name, returning, &|_| false, region_arguments)
}

/// [`outline`], where the function repeats the operations that `may_repeat` accepts, and so takes
/// their operands in the place of their results.
pub fn outline_with(
    source: &Body,
    (region, location): (Region, Location),
    name: Name,
    returning: OpKind,
    may_repeat: &dyn Fn(&Op) -> bool,
    region_arguments: impl FnOnce(&mut Builder) -> Vec<Value>,
) -> Outlined {
    let captures = Captures::of(source, region, may_repeat);
    let inputs = source.types(&captures.passed);
    let mut function = Function::declaration(name, inputs.clone(), Vec::new());
    function.location = location;

    let entry = function.body.new_block(&inputs);
    let parameters = function.body.arguments(entry).iter().copied();
    let mut values: FxHashMap<_, _> = captures.passed.iter().copied().zip(parameters).collect();
    let b = &mut Builder::new(&mut function.body, Body::ROOT, entry, location);
    b.start(entry);
    for old in captures.repeated.iter().map(|&op| &source[op]) {
        let mut op = old.clone();
        op.uses_mut().for_each(|operand| *operand = values[&source.resolve(*operand)]);
        let copy = b.body.new_op(op, &source.types(&old.results));
        b.place(copy);
        values.extend(old.results.iter().copied().zip(b.body[copy].results.iter().copied()));
    }
    let first_values = region_arguments(b);
    let copy = b.body.import_region(source, region, &mut values);
    let blocks = std::mem::take(b.body.blocks_mut(copy));
    b.branch(blocks[0], &first_values);
    for block in blocks {
        b.start(block);
        if let Some(&end) = b.body.ops(block).last().filter(|&&end| leaves_region(&b.body[end])) {
            b.body[end].kind = returning;
        }
    }
    Outlined { function, arguments: captures.passed }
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
    fn of(body: &Body, region: Region, may_repeat: &dyn Fn(&Op) -> bool) -> Self {
        let (mut captures, ops) = (Self::default(), body.walk(region));
        let regions = ops.iter().flat_map(|&op| &body[op].regions).chain([&region]);
        let blocks = regions.flat_map(|&region| body.blocks(region));
        captures.known.extend(blocks.flat_map(|&block| body.arguments(block)));
        captures.known.extend(ops.iter().flat_map(|&op| &body[op].results));
        ops.iter()
            .flat_map(|&op| body[op].uses())
            .for_each(|value| captures.add(body, value, may_repeat));
        captures
    }

    fn add(&mut self, body: &Body, value: Value, may_repeat: &dyn Fn(&Op) -> bool) {
        use OpKind as K;
        let value = body.resolve(value);
        let is_repeated = |kind| {
            matches!(kind, K::Constant | K::AddressOf | K::FieldIndex | K::DummyScope)
                || matches!(kind, K::Shape | K::ShapeShift | K::Shift | K::Slice)
        };
        match body.definition(value) {
            _ if !self.known.insert(value) => {}
            Definition::Result(op) if is_repeated(body[op].kind) || may_repeat(&body[op]) => {
                self.known.extend(&body[op].results);
                body[op]
                    .uses()
                    .for_each(|operand| firabi_ir::recurse(|| self.add(body, operand, may_repeat)));
                self.repeated.push(op);
            }
            _ => self.passed.push(value),
        }
    }
}
