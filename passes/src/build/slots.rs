//! Memory on the stack and the heap.

use firabi_ir::view::View;
use firabi_ir::{Builder, Op, OpKind, PointerKind, Type, Value, key, view};

/// A `fir.alloca` or `fir.allocmem` of so many elements, and the type of its address.
pub fn array_allocation(kind: OpKind, element: Type, count: Value) -> (Op, Type) {
    let ty = Type::array(element, None);
    let pointer = if kind == OpKind::Alloca { PointerKind::Ref } else { PointerKind::Heap };
    (
        view::Allocation { lengths: &[], extents: &[count], ty }.build_as(kind),
        Type::pointer(pointer, ty),
    )
}

/// A `fir.alloca` of a fixed size.
pub fn fixed_slot(ty: Type) -> Op {
    view::Allocation { lengths: &[], extents: &[], ty }.build_as(OpKind::Alloca)
}

/// A stack slot for a `ty`, aligned to at least `align`.
pub fn aligned_slot(b: &mut Builder, ty: Type, align: u64) -> Value {
    let slot = if align > 1 { fixed_slot(ty).having(key::ALIGN, align) } else { fixed_slot(ty) };
    b.value(slot, ty.reference())
}

/// Puts a value in a new stack slot, and gives its address.
pub fn spill(b: &mut Builder, value: Value, align: u64) -> Value {
    let slot = aligned_slot(b, b.ty(value), align);
    b.store(value, slot);
    slot
}

/// Marks the start or the end of a slot's lifetime. Gives the address that the marker takes.
pub fn mark_lifetime(b: &mut Builder, marker: OpKind, slot: Value) -> Value {
    let address = b.convert(slot, Type::POINTER);
    b.push(view::Lifetime { address }.build_as(marker), &[]);
    address
}
