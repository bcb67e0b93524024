//! `byval`: the callee has a copy of the memory, made at the call.

use firabi_ir::{Attrs, Body, Builder, Effects, Function, Op, OpKind, Type, Value};

use super::fixed_slot_type;
use crate::Layouts;
use crate::alias::{Provenance, Storage};
use crate::inline::Call;
use crate::signatures::temporary;
use crate::support::ALIGN;

pub struct CopyLayout {
    ty: Type,
    size: u64,
    align: u64,
}

/// The callee may rely on the stated alignment and on its type's.
pub fn copy_layout(attrs: &Attrs, layouts: &Layouts) -> Option<CopyLayout> {
    let ty = attrs.ty("llvm.byval")?;
    let layout = layouts.of(ty).ok()?;
    let stated = attrs.int("llvm.align").map_or(Ok(1), u64::try_from).ok()?;
    Some(CopyLayout { ty, size: layout.size, align: layout.align.max(stated) })
}

pub fn copy_if_needed(
    b: &mut Builder,
    call: &Call,
    position: usize,
    original: Value,
    attrs: &Attrs,
) -> Value {
    let Some(CopyLayout { ty, size, align }) = copy_layout(attrs, call.layouts) else {
        return original;
    };
    if known_alignment(b.body, original, call.layouts) >= align
        && cannot_tell_from_original(call.callee, position)
    {
        return original;
    }
    let (copy, size) = (temporary(b, ty, align), b.int(size.into(), Type::I64));
    b.copy_bytes(copy, original, size);
    b.convert(copy, b.ty(original))
}

fn known_alignment(body: &Body, address: Value, layouts: &Layouts) -> u64 {
    let is_view = |op: &Op| {
        matches!(op.kind, OpKind::Convert | OpKind::Declare) && body.ty(op.operands[0]).is_address()
    };
    let source = |op: &&Op| body.defining_op(*op.operands.first()?);
    let slot = std::iter::successors(body.defining_op(address), source)
        .take(body.value_count())
        .find(|op| !is_view(op));
    let alignment = slot.and_then(|slot| {
        let natural = layouts.of(fixed_slot_type(slot)?).ok()?.align;
        slot.attrs.int(ALIGN).map_or(Some(natural), |stated| stated.try_into().ok())
    });
    alignment.unwrap_or(1)
}

/// Whether the callee writes nothing but its own stack, and only reads through the argument. Any
/// other write might reach the original, and any other use might compare or keep its address.
fn cannot_tell_from_original(callee: &Function, position: usize) -> bool {
    let body = &callee.body;
    let provenance = Provenance::new(body, Body::ROOT);
    let is_argument = |value: Value| provenance.of(value) == Storage::Argument(position);
    body.walk(Body::ROOT).into_iter().map(|op| &body[op]).all(|op| {
        let (read, written) = match op.kind {
            OpKind::Load => (Some(0), None),
            OpKind::Store => (None, Some(1)),
            OpKind::Copy => (Some(0), Some(1)),
            OpKind::MemCpy | OpKind::MemMove => (Some(1), Some(0)),
            OpKind::MemSet | OpKind::LifetimeStart | OpKind::LifetimeEnd => (None, Some(0)),
            _ if matches!(op.kind.effects(), Effects::Writes | Effects::Unknown) => return false,
            _ => (None, None),
        };
        let only_derives = op.results.first().is_some_and(|&result| is_argument(result));
        written.is_none_or(|at| provenance.of(op.operands[at]) == Storage::Local)
            && (only_derives
                || op.uses().enumerate().all(|(at, value)| read == Some(at) || !is_argument(value)))
    })
}
