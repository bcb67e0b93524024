//! `repack-arrays`: `fir.pack_array` copies an array that has gaps into a temporary, and
//! `fir.unpack_array` copies it back.

use firabi_ir::{
    Attr, Builder, IntPredicate, Module, Op, OpKind, PointerKind, Result, Rewrite, Type, TypeKind,
    Value,
};

use crate::support::Context;
use crate::support::callees::Callees;
use crate::support::expansion::{
    dimension, expand, no_position, untyped_descriptor, when, when_else,
};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| matches!(kind, OpKind::PackArray | OpKind::UnpackArray);
    expand(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        if !matches!(b.ty(op.operands[0]).rank(), Some(1..)) {
            return Err(b.location.error("only an array of known rank can be repacked"));
        }
        // These attributes name reasons why a copy may be unsafe, and not copying is always right.
        let may_copy = !op.attrs.has("is_safe");
        if op.kind == OpKind::PackArray {
            let packed = if may_copy { pack(b, callees, &op) } else { op.operands[0] };
            return Ok(b.replace(id, &[packed]));
        }
        if may_copy {
            unpack(b, callees, &op);
        }
        Ok(Rewrite::Done)
    })
}

fn pack(b: &mut Builder, callees: &mut Callees, op: &Op) -> Value {
    let array = op.operands[0];
    let copy = |b: &mut Builder| {
        let temporary = temporary_like(b, array, is_on_stack(b, op));
        if !op.attrs.has("no_copy") {
            copy_elements(b, callees, temporary, array);
        }
        temporary
    };
    let copy_if_needed = |b: &mut Builder| {
        let mut test = Op::new(OpKind::IsContiguousBox, &[array]);
        test.attrs.extend(op.attrs.get("innermost").map(|it| ("innermost".into(), it)));
        let (is_contiguous, no) = (b.value(test, Type::I1), b.int(0, Type::I1));
        let data = data_address(b, array);
        let has_data = b.op(OpKind::IsPresent, &[data], Type::I1);
        let has_gaps = b.select(is_contiguous, no, has_data);
        when_else(b, has_gaps, copy, array)
    };
    let is_present = b.op(OpKind::IsPresent, &[array], Type::I1);
    when_else(b, is_present, copy_if_needed, array)
}

fn unpack(b: &mut Builder, callees: &mut Callees, op: &Op) {
    let (temporary, array) = (op.operands[0], op.operands[1]);
    let is_present = b.op(OpKind::IsPresent, &[array], Type::I1);
    when(b, is_present, |b| {
        let data = [temporary, array].map(|descriptor| data_address(b, descriptor));
        let [copy, original] = data.map(|address| b.convert(address, Type::INDEX));
        let was_copied = b.compare(IntPredicate::Ne, copy, original);
        when(b, was_copied, |b| {
            if !op.attrs.has("no_copy") {
                copy_elements(b, callees, array, temporary);
            }
            if !is_on_stack(b, op) {
                let heap = Type::pointer(PointerKind::Heap, b.ty(array).entity());
                let storage = b.convert(data[0], heap);
                b.push(Op::new(OpKind::FreeMem, &[storage]), &[]);
            }
        });
    });
}

/// The alignment of a polymorphic array is not known, so it is left to the heap.
fn is_on_stack(b: &Builder, op: &Op) -> bool {
    op.attrs.has("stack") && !is_untyped(b.ty(op.operands[0]))
}

fn is_untyped(descriptor: Type) -> bool {
    descriptor.is_polymorphic() || descriptor.entity().element() == Type::NONE
}

fn data_address(b: &mut Builder, array: Value) -> Value {
    b.op(OpKind::BoxAddr, &[array], b.ty(array).entity().reference())
}

fn copy_elements(b: &mut Builder, callees: &mut Callees, to: Value, from: Value) {
    let arguments = [[to, from].map(|array| untyped_descriptor(b, array)), no_position(b)];
    callees.call(b, "_FortranAShallowCopyDirect", arguments.as_flattened(), &[]);
}

/// A new contiguous array with the bounds, length and dynamic type of `array`.
fn temporary_like(b: &mut Builder, array: Value, is_on_stack: bool) -> Value {
    let (ty, entity) = (b.ty(array), b.ty(array).entity());
    let rank = entity.extents().len();
    let dimensions: Vec<_> = (0..rank).map(|at| dimension(b, array, at)).collect();
    let mut counts: Vec<_> = dimensions.iter().map(|dimension| dimension[1]).collect();
    let (mut unit, mut length, mut mold) = (entity.element(), None, None);
    if is_untyped(ty) {
        (unit, mold) = (Type::I8, Some(array));
        counts.push(b.op(OpKind::BoxElementSize, &[array], Type::INDEX));
    } else if let TypeKind::Char { kind, len: None } = *unit.kind() {
        let bytes = b.op(OpKind::BoxElementSize, &[array], Type::INDEX);
        let width = b.int(kind.into(), Type::INDEX);
        (unit, length) =
            (Type::int(8 * u32::from(kind)), Some(b.binary(OpKind::DivSI, bytes, width)));
        counts.extend(length);
    }
    let count = counts[1..].iter().fold(counts[0], |all, &n| b.binary(OpKind::MulI, all, n));
    let (kind, pointer) = match is_on_stack {
        true => (OpKind::Alloca, PointerKind::Ref),
        false => (OpKind::AllocMem, PointerKind::Heap),
    };
    let units = Type::array(unit, None);
    let allocation = Op::grouped(kind, &[&[], &[count]]).with("in_type", Attr::of_type(units));
    let storage = b.value(allocation, Type::pointer(pointer, units));

    let storage = b.convert(storage, entity.reference());
    let bounds: Vec<_> =
        dimensions.iter().flat_map(|&[lower, extent, _]| [lower, extent]).collect();
    let shape = b.op(OpKind::ShapeShift, &bounds, Type::new(TypeKind::ShapeShift(rank as u32)));
    let groups = [&[storage][..], &[shape], &[], length.as_slice(), mold.as_slice()];
    b.value(Op::grouped(OpKind::Embox, &groups), ty)
}
