//! `constructors`: array constructors that hold arrays or loops of unknown length.
//!
//! flang gives the runtime a block of memory to keep its place in. We keep two counts there instead,
//! so every call for one constructor is replaced, or none is.

use firabi_ir::{Body, Module, OpId, OpKind, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::derived_types::{DerivedTypes, Handling};
use super::records::unshare;
use super::{Call, Replaced, Wanted, before_casts, replace_all_calls};
use crate::analysis::origin::unconverted;
use crate::build::Array;
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};
use crate::layout::Layouts;

const START: Entry = Entry::InitArrayConstructorVector;
const PUSH_SCALAR: Entry = Entry::PushArrayConstructorSimpleScalar;
const PUSH: Entry = Entry::PushArrayConstructorValue;

/// The elements that an array of unknown length has room for at first.
const FIRST_ROOM: i64 = 16;

/// About how many values the code for one item of a constructor defines.
const VALUES_PER_PUSH: usize = 200;

/// By the block of memory: the address of the result's descriptor, if we take that constructor.
type Results = FxHashMap<Value, Option<Value>>;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let Some(wanted) = Wanted::among(&[START, PUSH_SCALAR, PUSH], module, context) else {
        return Ok(());
    };
    let types = &DerivedTypes::of(module, context.layouts);
    let survey = |body: &Body| survey(body, &wanted, types, context.layouts);
    replace_all_calls(module, context, &wanted, survey, |call, results| {
        replace(call, results, types)
    })
}

/// One call for a constructor.
struct Step {
    id: OpId,
    entry: Entry,
    block: Value,
}

fn survey(body: &Body, wanted: &Wanted, types: &DerivedTypes, layouts: &Layouts) -> Results {
    let step = |id: OpId| {
        let entry = wanted.called_by(&body[id])?;
        Some(Step {
            id,
            entry,
            block: unconverted(body, entry.argument(&body[id], Parameter::State)),
        })
    };
    let steps: Vec<_> = body.walk(Body::ROOT).into_iter().filter_map(step).collect();
    let mut results = Results::default();
    for &Step { id, block, .. } in steps.iter().filter(|step| step.entry == START) {
        let variable = before_casts(body, START.argument(&body[id], Parameter::To));
        let ty = body.ty(variable).pointee().unwrap_or(Type::NONE);
        let element = ty.entity().element();
        let is_taken = body.defining_op(block).is_some_and(|op| op.kind == OpKind::Alloca)
            && Array::is_known(ty, layouts)
            && Ownership::of(ty) == Ownership::Allocatable
            && ty.rank() == Some(1)
            && !element.has_dynamic_size()
            && types.handling(element) != Handling::Runtime;
        results.entry(block).and_modify(|it| *it = None).or_insert(is_taken.then_some(variable));
    }
    for push in steps.iter().filter(|step| step.entry == PUSH) {
        let ty = body.ty(before_casts(body, PUSH.argument(&body[push.id], Parameter::From)));
        if let Some(result) = results.get_mut(&push.block) {
            let is_alike = |&it: &Value| body.ty(it).entity().element() == ty.entity().element();
            *result = result.filter(|it| Array::is_known(ty, layouts) && is_alike(it));
        }
    }
    keep_to_budget(body, &steps, &mut results);
    results
}

/// Leaves the constructors that do not fit to the runtime.
fn keep_to_budget(body: &Body, steps: &[Step], results: &mut Results) {
    let mut budget = Budget::of(body);
    let mut pushes = FxHashMap::<_, Vec<_>>::default();
    for push in steps.iter().filter(|step| step.entry != START) {
        pushes.entry(push.block).or_default().push(push.id);
    }
    for &Step { block, .. } in steps.iter().filter(|step| step.entry == START) {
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
    let block = c.read(|body| unconverted(body, call.argument(Parameter::State).value));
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
        PUSH => call.array(Parameter::From)?,
        _ => Array { base: call.argument(Parameter::From).bytes(), ..result.with_extents(&[]) },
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
