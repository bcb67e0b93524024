//! `allocation-checks`: finds the errors of `allocate` and `deallocate` that flang lets pass.
//!
//! Without `STAT=`, flang writes these statements out for an allocatable of intrinsic type, and tests
//! nothing. The rest it leaves to the runtime, which lets the size wrap round. `heap` adds the test
//! for lack of memory.

use firabi_ir::{Body, Module, Op, OpId, OpKind, Result, Rewrite, Type, Value};
use rustc_hash::FxHashMap;

use super::allocation_bounds;
use crate::optimize::code::{self, Code};
use crate::support::Context;
use crate::support::callees::for_each_caller;

const ALLOCATING: [&str; 4] = [
    "_FortranAAllocatableAllocate",
    "_FortranAAllocatableAllocateSource",
    "_FortranAPointerAllocate",
    "_FortranAPointerAllocateSource",
];

/// What is tested in front of an operation.
#[derive(Clone, Copy)]
enum Check {
    /// The address of a descriptor that must describe nothing.
    IsUnallocated(Value),
    /// An address that must not be null.
    IsAllocated(Value),
    /// The address of a descriptor with the bounds that the runtime is to allocate.
    SizeFits(Value),
    /// The operation's own operands.
    BoundsFit,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let checks = checks_of(&function.body);
        if checks.is_empty() {
            return Ok(());
        }
        function.body.rewrite(|b, id| {
            if let Some(&check) = checks.get(&id) {
                code::write(b, callees, context.layouts, |c| write(c, id, check));
            }
            Ok(Rewrite::Keep)
        })
    })
}

fn write(c: &Code, op: OpId, check: Check) {
    match check {
        Check::BoundsFit => allocation_bounds::saturate(c, op),
        Check::IsUnallocated(variable) => {
            let descriptor = c.term(variable).get();
            let data = c.op(OpKind::BoxAddr, &[descriptor], code::address_type(descriptor.ty()));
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

fn checks_of(body: &Body) -> FxHashMap<OpId, Check> {
    let ops = body.walk(Body::ROOT);
    let mut checks = FxHashMap::default();
    for (at, &id) in ops.iter().enumerate() {
        let op = &body[id];
        let check = match op.kind {
            OpKind::Store => is_allocate(body, op).then(|| Check::IsUnallocated(op.operands[1])),
            OpKind::FreeMem => {
                is_deallocate(body, op, &ops[at + 1..]).then(|| Check::IsAllocated(op.operands[0]))
            }
            OpKind::Call if op.callee().is_some_and(|it| ALLOCATING.contains(&it.as_str())) => {
                let is_array = |&it: &Value| {
                    let ty = body.ty(unconverted(body, it)).pointee();
                    body.ty(it).is_address()
                        && ty.is_some_and(|it| it.is_box() && it.rank() != Some(0))
                };
                op.operands.first().copied().filter(is_array).map(Check::SizeFits)
            }
            _ => allocation_bounds::has_bounds(op).then_some(Check::BoundsFit),
        };
        checks.extend(check.map(|check| (id, check)));
    }
    checks
}

fn unconverted(body: &Body, value: Value) -> Value {
    let source = |&value: &Value| {
        let is_cast = |op: &&Op| matches!(op.kind, OpKind::Convert | OpKind::VolatileCast);
        body.defining_op(value).filter(is_cast).map(|cast| cast.operands[0])
    };
    // The bound ends a cycle of conversions, which dead blocks may hold.
    std::iter::successors(Some(value), source).take(body.value_count()).last().unwrap_or(value)
}

/// The operation of this kind that makes the first operand of `op`.
fn first_operand<'b>(body: &'b Body, op: &Op, kind: OpKind) -> Option<&'b Op> {
    body.defining_op(unconverted(body, *op.operands.first()?)).filter(|op| op.kind == kind)
}

/// What makes the address in the descriptor that `store` stores.
fn stored_data<'b>(body: &'b Body, store: &Op, kind: OpKind) -> Option<&'b Op> {
    body.ty(store.operands[1]).pointee().filter(|it: &Type| it.is_box())?;
    first_operand(body, first_operand(body, store, OpKind::Embox)?, kind)
}

/// Only the statement has both marks. An assignment that allocates has another name.
fn is_allocate(body: &Body, store: &Op) -> bool {
    stored_data(body, store, OpKind::AllocMem).is_some_and(|allocation| {
        let name = allocation.attrs.string("uniq_name").unwrap_or("");
        name.starts_with("_Q")
            && name.ends_with(".alloc")
            && allocation.attrs.int("fir.must_be_heap").is_some_and(|it| it != 0)
    })
}

/// The statement frees what a descriptor holds, and at once empties that descriptor. Where flang does
/// so of its own accord it has first tested the address, and LLVM drops the second test.
fn is_deallocate(body: &Body, free: &Op, later: &[OpId]) -> bool {
    let address = first_operand(body, free, OpKind::BoxAddr);
    let Some(load) = address.and_then(|it| first_operand(body, it, OpKind::Load)) else {
        return false;
    };
    let is_pure = |op: &&Op| op.kind.effects() == firabi_ir::Effects::Pure && op.regions.is_empty();
    later.iter().map(|&op| &body[op]).find(|op| !is_pure(op)).is_some_and(|next| {
        next.kind == OpKind::Store
            && unconverted(body, next.operands[1]) == unconverted(body, load.operands[0])
            && stored_data(body, next, OpKind::ZeroBits).is_some()
    })
}
