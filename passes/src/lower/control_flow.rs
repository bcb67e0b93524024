//! `control-flow`: structured loops, conditionals and `select case` become blocks and branches.

use firabi_ir::dialect::Overflow;
use firabi_ir::{
    Block, Body, Builder, IntPredicate, Module, Op, OpId, OpKind, Region, Result, Rewrite,
    Successor, Type, Value, key, view,
};

use crate::build::trip_count;
use crate::context::{Context, for_each_definition};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        flatten(&mut function.body);
        Ok(())
    })
}

pub fn flatten(body: &mut Body) {
    // Nested operations are visited first, so each region arrives here already flat.
    body.rewrite(|b, id| Ok(flatten_op(b, id))).expect("the visitor gives no error");
}

/// Flattens one operation, if it is of a kind that can be. Those nested in it stay as they are.
pub fn flatten_op(b: &mut Builder, id: OpId) -> Rewrite {
    match b.body[id].kind {
        OpKind::If => conditional(b, id),
        OpKind::DoLoop => do_loop(b, id),
        OpKind::IterateWhile => iterate_while(b, id),
        OpKind::ExecuteRegion => execute_region(b, id),
        OpKind::SelectCase => select_case(b, id),
        _ => return Rewrite::Keep,
    }
    Rewrite::Done
}

/// [`Body::rewrite`] for a visitor that writes structured code. A flat body stays flat.
pub fn rewrite_keeping_form(
    body: &mut Body,
    visit: impl FnMut(&mut Builder, OpId) -> Result<Rewrite>,
) -> Result<()> {
    let is_flat = (body.blocks(Body::ROOT).iter().flat_map(|&block| body.ops(block)))
        .all(|&op| body[op].regions.is_empty());
    body.rewrite(visit)?;
    if is_flat {
        flatten(body);
    }
    Ok(())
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

fn entry(body: &Body, region: Region) -> Block {
    body.blocks(region)[0]
}

/// Moves a region's blocks into the builder's own. `leave` ends each that yields some values.
fn splice(b: &mut Builder, region: Region, mut leave: impl FnMut(&mut Builder, &[Value])) {
    let outer_location = b.location;
    for block in std::mem::take(b.body.blocks_mut(region)) {
        b.start(block);
        let end = b
            .body
            .terminator(block)
            .filter(|end| matches!(end.kind, OpKind::Result | OpKind::ScfYield));
        if let Some((yielded, location)) = end.map(|end| (end.operands.clone(), end.location)) {
            b.body.ops_mut(block).pop();
            b.location = if location.origin.is_some() { location } else { outer_location };
            leave(b, &yielded);
        }
    }
    b.location = outer_location;
}

/// The block that comes after `id`, whose arguments take the place of its results.
fn continuation(b: &mut Builder, id: OpId) -> Block {
    let after = b.body.new_block(&b.body.types(&b.body[id].results));
    let arguments = b.body.arguments(after).to_vec();
    b.replace(id, &arguments);
    after
}

fn conditional(b: &mut Builder, id: OpId) {
    let (op, after) = (b.body[id].clone(), continuation(b, id));
    let view::If { condition, then, otherwise } = op.view();
    let [yes, no] = [then, otherwise]
        .map(|it| Successor::new(*b.body.blocks(it).first().unwrap_or(&after), &[]));
    let branch = b.branch_if(condition, yes, no);
    if let Some(weights) = op.attrs.raw(key::REGION_WEIGHTS) {
        b.body[branch].attrs.set(key::BRANCH_WEIGHTS, weights);
    }
    for region in op.regions {
        splice(b, region, |b, yielded| _ = b.branch(after, yielded));
    }
    b.start(after);
}

fn execute_region(b: &mut Builder, id: OpId) {
    let (region, after) = (b.body[id].view::<view::ExecuteRegion>().body, continuation(b, id));
    b.branch(entry(b.body, region), &[]);
    splice(b, region, |b, yielded| _ = b.branch(after, yielded));
    b.start(after);
}

/// The iterations are counted beforehand, as Fortran has it, so that the index cannot wrap round.
fn do_loop(b: &mut Builder, id: OpId) {
    let (op, after) = (b.body[id].clone(), continuation(b, id));
    let view::DoLoop { first, last, step, carried, body: region, .. } = op.view();
    let count = trip_count(b, [first, last, step]);
    // The header takes the index, the carried values and the number of iterations left.
    let initial = [&[first], carried, &[count]].concat();
    let header = b.body.new_block(&b.body.types(&initial));
    b.branch(header, &initial);
    b.start(header);
    let mut current = b.body.arguments(header).to_vec();
    let left = current.remove(current.len() - 1);
    let zero = b.int(0, Type::INDEX);
    let goes_on = b.compare(IntPredicate::Sgt, left, zero);
    let results = &current[current.len() - op.results.len()..];
    let body = take_entry(b, region, &current);
    b.branch_if(goes_on, body, Successor::new(after, results));
    splice(b, region, |b, yielded| {
        let next = b.value(no_wrap(OpKind::AddI, current[0], step), Type::INDEX);
        let one = b.int(1, Type::INDEX);
        let fewer = b.value(no_wrap(OpKind::SubI, left, one), Type::INDEX);
        let carried = &yielded[yielded.len() - carried.len()..];
        let back = b.branch(header, &[&[next], carried, &[fewer]].concat());
        if let Some(directives) = op.attrs.raw(key::LOOP_ANNOTATION) {
            b.body[back].attrs.set(key::BRANCH_ANNOTATION, directives);
        }
        if op.attrs.holds(key::INDEPENDENT) {
            b.body[back].attrs.mark(key::INDEPENDENT);
        }
    });
    b.start(after);
}

fn iterate_while(b: &mut Builder, id: OpId) {
    let (op, after) = (b.body[id].clone(), continuation(b, id));
    let view::IterateWhile { first, last, step, condition, carried, body: region } = op.view();
    // The header takes the index, the condition and the carried values.
    let initial = [&[first, condition], carried].concat();
    let header = b.body.new_block(&b.body.types(&initial));
    b.branch(header, &initial);
    b.start(header);
    let current = b.body.arguments(header).to_vec();
    let zero = b.int(0, Type::INDEX);
    let [upwards, downwards] = [IntPredicate::Slt, IntPredicate::Sgt].map(|direction| {
        let is_direction = b.compare(direction, zero, step);
        let is_past = b.compare(direction, last, current[0]);
        let no = b.int(0, Type::I1);
        b.select(is_past, no, is_direction)
    });
    let is_in_range = b.binary(OpKind::OrI, upwards, downwards);
    let goes_on = b.binary(OpKind::AndI, current[1], is_in_range);
    let results = &current[current.len() - op.results.len()..];
    let body = take_entry(b, region, &current);
    b.branch_if(goes_on, body, Successor::new(after, results));
    splice(b, region, |b, yielded| {
        let next = b.value(no_wrap(OpKind::AddI, current[0], step), Type::INDEX);
        b.branch(header, &[&[next], &yielded[yielded.len() + 1 - current.len()..]].concat());
    });
    b.start(after);
}

/// An edge to a loop's body, whose arguments give way to the header's own.
fn take_entry(b: &mut Builder, region: Region, values: &[Value]) -> Successor {
    let block = entry(b.body, region);
    for (at, &value) in values.iter().enumerate().rev() {
        let argument = b.body.remove_argument(block, at);
        b.body.replace_value(argument, value);
    }
    Successor::new(block, &[])
}

fn no_wrap(kind: OpKind, left: Value, right: Value) -> Op {
    Op::new(kind, &[left, right]).having(key::OVERFLOW, Overflow::NSW)
}

/// A chain of comparisons, of which LLVM makes a table where that pays.
fn select_case(b: &mut Builder, id: OpId) {
    let op = b.body[id].clone();
    let view::SelectCase { selector, .. } = op.view();
    let ty = b.ty(selector);
    let plain = ty.int_bits().map_or(Type::I1, Type::int);
    let selector = b.convert(selector, plain);
    let at_most = if ty.is_unsigned() { IntPredicate::Ule } else { IntPredicate::Sle };
    let mut default = None;
    for ((tag, bounds), edge) in
        op.cases().unwrap_or_default().into_iter().zip(op.successors.clone())
    {
        let bounds: Vec<_> = bounds.iter().map(|&bound| b.convert(bound, plain)).collect();
        let matches = match tag {
            None => {
                default = default.or(Some(edge));
                continue;
            }
            Some("point") => b.compare(IntPredicate::Eq, selector, bounds[0]),
            Some("lower") => b.compare(at_most, bounds[0], selector),
            Some("upper") => b.compare(at_most, selector, bounds[0]),
            Some(_) => {
                let is_above = b.compare(at_most, bounds[0], selector);
                let is_below = b.compare(at_most, selector, bounds[1]);
                b.binary(OpKind::AndI, is_above, is_below)
            }
        };
        leave_if(b, matches, edge);
    }
    end_cases(b, default);
}
