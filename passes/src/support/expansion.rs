//! The frame of a pass that replaces some kinds of operation, and the code that such passes build.

use firabi_ir::{
    Attr, Builder, Module, Op, OpId, OpKind, Region, Result, Rewrite, Successor, Type, Value,
};

use super::Context;
use super::callees::{Callees, for_each_caller};

/// A quick test that lets a pass skip a whole module.
pub fn may_contain(module: &Module, is_wanted: impl Fn(OpKind) -> bool) -> bool {
    module.functions().any(|function| function.body.may_contain(&is_wanted))
}

/// Hands `visit` each operation of a wanted kind, in all functions at once.
pub fn expand(
    module: &mut Module,
    context: &Context,
    is_wanted: impl Fn(OpKind) -> bool + Sync + Send,
    visit: impl Fn(&mut Builder, &mut Callees, OpId) -> Result<Rewrite> + Sync + Send,
) -> Result<()> {
    if !may_contain(module, &is_wanted) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(&is_wanted) {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if is_wanted(b.body[id].kind) { visit(b, callees, id) } else { Ok(Rewrite::Keep) }
        })
    })
}

/// One test of a chain. The next goes in a new block.
pub fn leave_if(b: &mut Builder, matches: Value, edge: Successor) {
    let next = b.body.new_block(&[]);
    b.branch_if(matches, edge, Successor::new(next, &[]));
    b.start(next);
}

/// Ends a chain of tests, of which one must hold if there is no default.
pub fn end_cases(b: &mut Builder, default: Option<Successor>) {
    match default {
        Some(edge) => b.branch(edge.block, &edge.arguments),
        None => b.push(Op::new(OpKind::Unreachable, &[]), &[]),
    };
}

/// Calls a library function that has one result.
pub fn call_for_value(
    b: &mut Builder,
    callees: &mut Callees,
    name: &str,
    arguments: &[Value],
    result: Type,
) -> Value {
    let call = callees.call(b, name, arguments, &[result]);
    b.body[call].result()
}

/// A descriptor, or the one at an address, as the runtime takes it.
pub fn untyped_descriptor(b: &mut Builder, value: Value) -> Value {
    let descriptor = if b.ty(value).is_box() { value } else { b.load(value) };
    b.convert(descriptor, Type::NONE.boxed())
}

/// The file and line for the runtime's messages, in calls that cannot fail.
pub fn no_position(b: &mut Builder) -> [Value; 2] {
    [b.op(OpKind::ZeroBits, &[], Type::I8.reference()), b.int(0, Type::I32)]
}

/// The lower bound, extent and stride in bytes of one dimension of a descriptor.
pub fn dimension(b: &mut Builder, descriptor: Value, at: usize) -> [Value; 3] {
    let at = b.int(at as i128, Type::INDEX);
    let dims = b.push(Op::new(OpKind::BoxDims, &[descriptor, at]), &[Type::INDEX; 3]);
    [0, 1, 2].map(|result| b.body[dims].results[result])
}

/// The address of the description of a derived type.
pub fn type_description(b: &mut Builder, ty: Type) -> Value {
    let op = Op::new(OpKind::TypeDesc, &[]).with("in_type", Attr::of_type(ty));
    b.value(op, Type::new(firabi_ir::TypeKind::TypeDesc(ty)))
}

/// A region of one block that yields what `build` gives.
fn yielding(
    b: &mut Builder,
    arguments: &[Type],
    build: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>,
) -> Region {
    let Ok(region) = b.nested::<std::convert::Infallible>(arguments, |b, arguments| {
        let yielded = build(b, arguments);
        b.push(Op::new(OpKind::Result, yielded.as_slice()), &[]);
        Ok(())
    });
    region
}

/// A `fir.if` without results.
pub fn when(b: &mut Builder, condition: Value, build: impl FnOnce(&mut Builder)) {
    let mut op = Op::new(OpKind::If, &[condition]);
    let then = yielding(b, &[], |b, _| {
        build(b);
        None
    });
    op.regions = [then, b.body.new_region()].into();
    b.push(op, &[]);
}

/// A `fir.if` that gives what `build` does, or else `otherwise`.
pub fn when_else(
    b: &mut Builder,
    condition: Value,
    build: impl FnOnce(&mut Builder) -> Value,
    otherwise: Value,
) -> Value {
    let mut op = Op::new(OpKind::If, &[condition]);
    op.regions =
        [yielding(b, &[], |b, _| Some(build(b))), yielding(b, &[], |_, _| Some(otherwise))].into();
    b.value(op, b.ty(otherwise))
}

/// A `fir.do_loop` with the given first index, last index and step.
pub fn counted_loop(
    b: &mut Builder,
    bounds: [Value; 3],
    build: impl FnOnce(&mut Builder, Value),
) -> OpId {
    let mut op = Op::new(OpKind::DoLoop, &bounds);
    op.regions.push(yielding(b, &[Type::INDEX], |b, index| {
        build(b, index[0]);
        None
    }));
    b.push(op, &[])
}
