//! `constructors`: array constructors that hold arrays or loops of unknown length.
//!
//! flang gives the runtime a block of memory to keep its place in. We keep two counts there instead,
//! so every call for one constructor is replaced, or none is.

use firabi_ir::{Body, Module, Op, OpKind, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::derived_types::{DerivedTypes, Handling};
use super::records::unshare;
use super::{Call, Entry, Replaced, before_casts, entry_point, is_wanted, replace_all_calls};
use crate::Layouts;
use crate::optimize::code::{Array, Storage};
use crate::support::Context;

const START: &str = "InitArrayConstructorVector";
const PUSH_SCALAR: &str = "PushArrayConstructorSimpleScalar";
const PUSH: &str = "PushArrayConstructorValue";
const ENTRIES: &[Entry] = &[(START, "aaiai"), (PUSH_SCALAR, "aa"), (PUSH, "ad")];

/// The elements that an array of unknown length has room for at first.
const FIRST_ROOM: i64 = 16;

/// About how many values the code for one item of a constructor defines.
const VALUES_PER_PUSH: usize = 200;

/// By the block of memory: the address of the result's descriptor, if we take that constructor.
type Results = FxHashMap<Value, Option<Value>>;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !is_wanted(module, context, ENTRIES) {
        return Ok(());
    }
    let types = &DerivedTypes::of(module, context.layouts);
    let survey = |body: &Body| survey(body, types, context.layouts);
    replace_all_calls(module, context, ENTRIES, survey, |call, results| {
        replace(call, results, types)
    })
}

fn block_of(body: &Body, call: &Op) -> Value {
    let mut block = call.operands[0];
    while let Some(cast) = body.defining_op(block).filter(|op| op.kind == OpKind::Convert) {
        block = cast.operands[0];
    }
    block
}

fn survey(body: &Body, types: &DerivedTypes, layouts: &Layouts) -> Results {
    let ops = body.walk(Body::ROOT);
    let calls_of = |entry| {
        let is_call = move |op: &&Op| op.callee().map(entry_point) == Some(entry);
        ops.iter().map(|&op| &body[op]).filter(is_call).filter(|op| op.operands.len() > 1)
    };
    let mut results = Results::default();
    for start in calls_of(START) {
        let (block, variable) = (block_of(body, start), before_casts(body, start.operands[1]));
        let ty = body.ty(variable).pointee().unwrap_or(Type::NONE);
        let element = ty.entity().element();
        let is_taken = body.defining_op(block).is_some_and(|op| op.kind == OpKind::Alloca)
            && Array::is_known(ty, layouts)
            && Storage::of(ty) == Storage::Allocatable
            && ty.rank() == Some(1)
            && !element.has_dynamic_size()
            && types.handling(element) != Handling::Runtime;
        results.entry(block).and_modify(|it| *it = None).or_insert(is_taken.then_some(variable));
    }
    for push in calls_of(PUSH) {
        let ty = body.ty(before_casts(body, push.operands[1]));
        if let Some(result) = results.get_mut(&block_of(body, push)) {
            let is_alike = |&it: &Value| body.ty(it).entity().element() == ty.entity().element();
            *result = result.filter(|it| Array::is_known(ty, layouts) && is_alike(it));
        }
    }
    keep_to_budget(body, &mut results);
    results
}

/// Leaves the constructors that do not fit to the runtime.
fn keep_to_budget(body: &Body, results: &mut Results) {
    let mut budget = Budget::of(body);
    let mut pushes = FxHashMap::<_, Vec<_>>::default();
    let mut blocks = Vec::new();
    for id in body.walk(Body::ROOT).into_iter().filter(|&id| body[id].operands.len() > 1) {
        match body[id].callee().map(entry_point) {
            Some(START) => blocks.push(block_of(body, &body[id])),
            Some(PUSH | PUSH_SCALAR) => {
                pushes.entry(block_of(body, &body[id])).or_default().push(id)
            }
            _ => {}
        }
    }
    for block in blocks {
        let pushes = pushes.remove(&block).unwrap_or_default();
        if pushes.iter().any(|&push| budget.left(push) < pushes.len() * VALUES_PER_PUSH) {
            results.insert(block, None);
        } else if results[&block].is_some() {
            pushes.iter().for_each(|&push| budget.spend(push, VALUES_PER_PUSH));
        }
    }
}

fn replace<'c>(call: &Call<'c, '_, '_>, results: &Results, types: &DerivedTypes) -> Replaced<'c> {
    let c = call.c;
    let block = c.read(|body| block_of(body, call.op));
    let variable = c.term((*results.get(&block)?)?);
    let [filled, room] = [0, 8].map(|at| c.term(block).at(c.index(at)).to(Type::INDEX.reference()));
    let result = Array::of(c, variable.get());
    if call.entry == START {
        filled.store(c.index(0));
        room.store(result.count());
        c.when(result.base.is_null(), || {
            room.store(c.index(FIRST_ROOM));
            let base = c.allocate(result.size * FIRST_ROOM);
            Array { base, ..result.with_extents(&[c.index(0)]) }.store_descriptor(variable);
        });
        return Some(Vec::new());
    }
    let pushed = match call.entry {
        PUSH => call.array(1)?,
        _ => Array { base: call.argument(1).bytes(), ..result.with_extents(&[]) },
    };
    let before = filled.get();
    let after = before + pushed.count();
    c.when(after.is_above(result.count()), || {
        let grow = || {
            let more = after.max(room.get() * 2);
            let base = c.allocate(more * result.size);
            c.copy_bytes(base, result.base, before * result.size);
            c.free(result.base);
            room.store(more);
            base
        };
        let base = c.choose(after.is_above(room.get()), grow, || result.base);
        Array { base, ..result.with_extents(&[after]) }.store_descriptor(variable);
    });
    let added = pushed.packed_at(Array::of(c, variable.get()).base.at(before * result.size));
    c.copy_elements(&added, &pushed);
    unshare(c, types, &added);
    filled.store(after);
    Some(Vec::new())
}
