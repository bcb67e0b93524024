//! `byval`: the callee has a copy of the memory, made at the call.

use firabi_ir::{Attrs, Body, Builder, Function, Op, OpKind, Type, Value, key, view};

use crate::analysis::allocations::fixed_slot_type;
use crate::analysis::effects::{Access, may_write};
use crate::analysis::origin::origin_while;
use crate::analysis::provenance::{Provenance, Storage};
use crate::build::slots::aligned_slot;
use crate::context::Call;
use crate::layout::Layouts;

pub struct CopyLayout {
    ty: Type,
    size: u64,
    align: u64,
}

/// The callee may rely on the stated alignment and on its type's.
pub fn copy_layout(attrs: &Attrs, layouts: &Layouts) -> Option<CopyLayout> {
    let ty = attrs.read(key::BYVAL)?;
    let layout = layouts.of(ty).ok()?;
    let stated =
        attrs.raw(key::POINTEE_ALIGN).map_or(Some(1), |_| attrs.read(key::POINTEE_ALIGN))?;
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
    let (copy, size) = (aligned_slot(b, ty, align), b.int(size.into(), Type::I64));
    b.copy_bytes(copy, original, size);
    b.convert(copy, b.ty(original))
}

fn known_alignment(body: &Body, address: Value, layouts: &Layouts) -> u64 {
    let is_view = |op: &Op, source| {
        matches!(op.kind, OpKind::Convert | OpKind::Declare) && body.ty(source).is_address()
    };
    let alignment = body.defining_op(origin_while(body, address, is_view)).and_then(|slot| {
        let natural = layouts.of(fixed_slot_type(slot)?).ok()?.align;
        Some(slot.attrs.read(key::ALIGN).unwrap_or(natural))
    });
    alignment.unwrap_or(1)
}

/// Whether the callee writes nothing but its own stack, and only reads through the argument. Any
/// other write might reach the original, and any other use might compare or keep its address.
fn cannot_tell_from_original(callee: &Function, position: usize) -> bool {
    let body = &callee.body;
    let provenance = Provenance::new(body, Body::ROOT);
    let is_argument = |value: Value| provenance.of(value) == Storage::Argument(position);
    body.all_ops().all(|op| {
        let (read, written) = match (Access::of(op), op.try_view()) {
            (Some(access), _) => (access.read, access.written),
            (_, Some(view::Lifetime { address })) => (None, Some(address)),
            _ if may_write(op) => return false,
            _ => (None, None),
        };
        let only_derives = op.results.first().is_some_and(|&result| is_argument(result));
        written.is_none_or(|address| provenance.of(address) == Storage::Local)
            && (only_derives || op.uses().all(|value| read == Some(value) || !is_argument(value)))
    })
}
