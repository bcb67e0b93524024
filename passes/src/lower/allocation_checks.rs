//! `allocation-checks`: finds the errors of `allocate` and `deallocate` that flang lets pass.
//!
//! Without `STAT=`, flang writes these statements out for an allocatable of intrinsic type, and tests
//! nothing. The rest it leaves to the runtime, which lets the size wrap round. `heap` adds the test
//! for lack of memory.

use firabi_ir::{Body, Module, Op, OpId, OpKind, Result, Rewrite, Value, key, view};
use rustc_hash::FxHashMap;

use super::allocation_bounds::{saturate_bounds, saturate_extents, saturate_length};
use crate::analysis::effects::is_pure;
use crate::analysis::origin::origin_while;
use crate::build;
use crate::build::Code;
use crate::build::callees::for_each_caller;
use crate::context::Context;
use crate::flang::descriptors::address_type;
use crate::flang::names;
use crate::flang::runtime::{Entry, Parameter};

/// What is tested in front of an operation.
#[derive(Clone, Copy)]
enum Check {
    /// The address of a descriptor that must describe nothing.
    IsUnallocated(Value),
    /// An address that must not be null.
    IsAllocated(Value),
    /// The address of a descriptor with the bounds that the runtime is to allocate.
    SizeFits(Value),
    ExtentsFit,
    BoundsFit(Entry),
    LengthFits(Entry),
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let (body, ops) = (&function.body, function.body.walk(Body::ROOT));
        let check =
            |(at, &id): (usize, &OpId)| Some((id, check_for(body, &body[id], &ops[at + 1..])?));
        let checks: FxHashMap<_, _> = ops.iter().enumerate().filter_map(check).collect();
        if checks.is_empty() {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if let Some(&check) = checks.get(&id) {
                let mut op = b.body[id].clone();
                build::write(b, callees, |c| write_check(c, &mut op, check));
                b.body[id] = op;
            }
            Ok(Rewrite::Keep)
        })
    })
}

fn write_check(c: &Code, op: &mut Op, check: Check) {
    match check {
        Check::ExtentsFit => saturate_extents(c, op),
        Check::BoundsFit(entry) => saturate_bounds(c, op, entry),
        Check::LengthFits(entry) => saturate_length(c, op, entry),
        Check::IsUnallocated(variable) => {
            let descriptor = c.term(variable).get();
            let data = descriptor.query(OpKind::BoxAddr, address_type(descriptor.ty()));
            c.stop_if(!data.is_null(), "ALLOCATE of a variable that is already allocated");
        }
        Check::IsAllocated(data) => {
            c.stop_if(c.term(data).is_null(), "DEALLOCATE of a variable that is not allocated");
        }
        Check::SizeFits(variable) => {
            c.call("firabi_prevent_wrapping", &[c.term(variable).bytes()], &[]);
        }
    }
}

fn check_for(body: &Body, op: &Op, later: &[OpId]) -> Option<Check> {
    use Entry as E;
    match op.kind {
        OpKind::Store => {
            is_allocate(body, op).then(|| Check::IsUnallocated(op.view::<view::Store>().address))
        }
        OpKind::FreeMem => deallocated_data(body, op, later).map(Check::IsAllocated),
        OpKind::AllocMem => op.attrs.or_empty(key::MUST_BE_HEAP).then_some(Check::ExtentsFit),
        _ => match Entry::called_by(body, op)? {
            entry @ (E::AllocatableSetBounds | E::PointerSetBounds) => {
                Some(Check::BoundsFit(entry))
            }
            entry @ (E::AllocatableInitCharacterForAllocate | E::PointerNullifyCharacter) => {
                Some(Check::LengthFits(entry))
            }
            entry @ (E::AllocatableAllocate
            | E::AllocatableAllocateSource
            | E::PointerAllocate
            | E::PointerAllocateSource) => {
                let variable = entry.argument(op, Parameter::To);
                let ty = body.ty(uncast(body, variable)).pointee()?;
                (ty.is_box() && ty.rank() != Some(0)).then_some(Check::SizeFits(variable))
            }
            _ => None,
        },
    }
}

fn uncast(body: &Body, value: Value) -> Value {
    origin_while(body, value, |op, _| matches!(op.kind, OpKind::Convert | OpKind::VolatileCast))
}

/// What makes the address in the descriptor that `store` stores, if it is of this kind.
fn stored_data<'b>(body: &'b Body, store: &Op, kind: OpKind) -> Option<&'b Op> {
    let view::Store { value, address } = store.try_view()?;
    body.ty(address).pointee().filter(|it| it.is_box())?;
    body.defined_as(uncast(body, body.made_by::<view::Embox>(uncast(body, value))?.address), kind)
}

/// Only the statement has both marks. An assignment that allocates has another name.
fn is_allocate(body: &Body, store: &Op) -> bool {
    // flang makes a private copy in the same way, in a slot that it has not declared or set yet.
    body.defined_as(store.view::<view::Store>().address, OpKind::Alloca).is_none()
        && stored_data(body, store, OpKind::AllocMem).is_some_and(|allocation| {
            allocation.attrs.read(key::UNIQUE_NAME).is_some_and(names::is_allocate_statement)
                && allocation.attrs.or_empty(key::MUST_BE_HEAP)
        })
}

/// The statement frees what a descriptor holds, and at once empties that descriptor. Where flang does
/// so of its own accord it has first tested the address, and LLVM drops the second test.
fn deallocated_data(body: &Body, free: &Op, later: &[OpId]) -> Option<Value> {
    let view::Free { address: data } = free.view();
    let view::Query { descriptor } = body.defined_as(uncast(body, data), OpKind::BoxAddr)?.view();
    let view::Load { address: variable } = body.made_by(uncast(body, descriptor))?;
    let next = later.iter().map(|&op| &body[op]).find(|op| !is_pure(op))?;
    stored_data(body, next, OpKind::ZeroBits)?;
    (uncast(body, next.view::<view::Store>().address) == uncast(body, variable)).then_some(data)
}
