//! `concurrent-order`: nests the indices of a `do concurrent` so that the innermost steps through adjacent
//! elements. The standard allows any order.

use firabi_ir::{Body, Module, OpId, OpKind, Result, Rewrite, Value, view};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::effects::Access;
use crate::analysis::linear::Linear;
use crate::analysis::origin::{origin, unconverted};
use crate::analysis::users::Users;
use crate::context::{Context, for_each_definition};

pub const NAME: &str = "concurrent-order";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.has_devices(module) {
        return Ok(());
    }
    for_each_definition(module, |function| {
        let body = &mut function.body;
        if !body.may_contain(|kind| kind == OpKind::DoConcurrentLoop) {
            return Ok(());
        }
        let mut loops = body.walk(Body::ROOT);
        loops.retain(|&id| body[id].kind == OpKind::DoConcurrentLoop);
        let users = Users::new(body);
        let bypassed: FxHashMap<_, _> =
            loops.iter().flat_map(|&id| accesses_to_bypass(body, &users, id)).collect();
        for id in loops {
            let order = best_order(body, id);
            if !order.is_sorted() && !shows_its_order(body, id) {
                context.remark(body[id].location, NAME, "nests these indices in another order");
                permute(body, id, &order);
            }
        }
        body.apply_replacements();
        body.rewrite(|b, id| {
            Ok(bypassed.get(&id).map_or(Rewrite::Keep, |it| b.replace(id, it.as_slice())))
        })
    })
}

/// The stores that give the indices to their variables, each with the position of its index.
fn index_stores(body: &Body, id: OpId) -> Vec<(OpId, usize)> {
    let view::ConcurrentLoop { firsts, body: region, .. } = body[id].view();
    let block = body.blocks(region)[0];
    let indices = &body.arguments(block)[..firsts.len()];
    let first_ops = body.ops(block).iter().take(2 * indices.len());
    let position = |&store: &OpId| {
        let view::Store { value, .. } = body[store].try_view()?;
        Some((store, indices.iter().position(|&it| it == unconverted(body, value))?))
    };
    first_ops.filter_map(position).collect()
}

/// The positions of the indices from the outermost in: the further left one is in subscripts, the later.
fn best_order(body: &Body, id: OpId) -> Vec<usize> {
    let view::ConcurrentLoop { firsts, body: region, .. } = body[id].view();
    let variable_of = |(store, at): (OpId, usize)| (body[store].view::<view::Store>().address, at);
    let positions: FxHashMap<_, _> = index_stores(body, id).into_iter().map(variable_of).collect();
    let variable = |it: Value| body.made_by(it).map_or(it, |view::Load { address }| address);
    let mut dimensions = vec![Vec::new(); firsts.len()];
    for op in body.walk(region) {
        let Some(view::ArrayCoor { indices, .. }) = body[op].try_view() else { continue };
        for (dimension, &subscript) in indices.iter().enumerate() {
            let subscript = Linear::of(body, subscript, &variable);
            let used = subscript.values().filter_map(|it| positions.get(&it));
            used.for_each(|&at| dimensions[at].push(dimension));
        }
    }
    let mean = |all: &[usize]| (16 * all.iter().sum::<usize>()).checked_div(all.len());
    let mut order: Vec<_> = (0..firsts.len()).collect();
    if dimensions.iter().all(|it| !it.is_empty()) {
        order.sort_by_key(|&at| std::cmp::Reverse(mean(&dimensions[at])));
    }
    order
}

/// A reduction would round differently, and output would come in another order. Many programs also add to a scalar
/// without saying `reduce`, perhaps in a subroutine.
fn shows_its_order(body: &Body, id: OpId) -> bool {
    let view::ConcurrentLoop { reduced, body: region, .. } = body[id].view();
    let (mut written, mut read_first) = (FxHashSet::default(), FxHashSet::default());
    let mut has_effects = false;
    for op in body.walk(region).into_iter().map(|it| &body[it]) {
        has_effects |= op.callee().is_some_and(|it| {
            let is_subroutine = op.results.is_empty() && !it.as_str().starts_with("_Fortran");
            is_subroutine || it.as_str().starts_with("_FortranAio")
        });
        let Some(access) = Access::of(op) else { continue };
        let scalar = |it| Some(origin(body, it)).filter(|&it| !moves(body, it));
        read_first.extend(access.read.and_then(scalar).filter(|it| !written.contains(it)));
        written.extend(access.written.and_then(scalar));
    }
    !reduced.is_empty() || has_effects || !written.is_disjoint(&read_first)
}

/// Whether the address is that of an array's element with a subscript that is no constant.
fn moves(body: &Body, address: Value) -> bool {
    body.made_by(address).is_some_and(|view::ArrayCoor { indices, .. }| {
        indices.iter().any(|&it| body.constant_int(it).is_none())
    })
}

/// Later passes know an index only if it is used directly. This gives the stores of the indices' variables, and
/// their loads with what they read.
fn accesses_to_bypass(body: &Body, users: &Users, id: OpId) -> Vec<(OpId, Option<Value>)> {
    let mut accesses = Vec::new();
    let region = body[id].view::<view::ConcurrentLoop>().body;
    let inside: FxHashSet<_> = body.walk(region).into_iter().collect();
    for (store, _) in index_stores(body, id) {
        let view::Store { value, address } = body[store].view();
        let loads: Vec<_> = users.of(address).iter().copied().filter(|&it| it != store).collect();
        let is_own = body.made_by(address).is_some_and(|it: view::Declare| {
            body.defined_as(it.address, OpKind::Alloca).is_some() && users.of(it.address).len() == 1
        });
        // A permutation replaces the loop's own arguments.
        let is_converted = body.defining_op(value).is_some();
        if is_own
            && is_converted
            && loads.iter().all(|it| body[*it].kind == OpKind::Load && inside.contains(it))
        {
            accesses.extend(loads.iter().map(|&load| (load, Some(value))));
            accesses.push((store, None));
        }
    }
    accesses
}

fn permute(body: &mut Body, id: OpId, order: &[usize]) {
    let old = body[id].clone();
    let whole: view::ConcurrentLoop = old.view();
    let [firsts, lasts, steps] = [whole.firsts, whole.lasts, whole.steps]
        .map(|all| order.iter().map(|&at| all[at]).collect::<Vec<_>>());
    let (firsts, lasts, steps) = (&firsts[..], &lasts[..], &steps[..]);
    body[id].set_operands(&view::ConcurrentLoop { firsts, lasts, steps, ..whole });
    let block = body.blocks(whole.body)[0];
    let indices: Vec<_> = order.iter().map(|_| body.remove_argument(block, 0)).collect();
    for (depth, &at) in order.iter().enumerate() {
        let index = body.insert_argument(block, depth, body.ty(indices[at]));
        body.replace_value(indices[at], index);
    }
}
