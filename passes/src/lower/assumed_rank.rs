//! `assumed-rank`: the operations that look at all of a descriptor's dimensions. The runtime does the
//! work, unless the rank is known.

use firabi_ir::{
    Builder, IntPredicate, Module, Op, OpKind, PointerKind, Result, Type, TypeKind, Value,
};

use crate::support::Context;
use crate::support::callees::Callees;
use crate::support::expansion::{
    call_for_value, dimension, expand, no_position, type_description, untyped_descriptor,
};
use firabi_ir::MAX_RANK;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    use OpKind::{BoxTotalElements, IsAssumedSize, IsContiguousBox, ReboxAssumedRank};
    let is_wanted = |kind| {
        matches!(kind, ReboxAssumedRank | IsAssumedSize | BoxTotalElements | IsContiguousBox)
    };
    expand(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        let array = op.operands[0];
        let value = match (op.kind, b.ty(array).rank()) {
            (ReboxAssumedRank, _) => rebox(b, callees, &op),
            (_, None) => ask_runtime(b, callees, &op),
            (IsAssumedSize, Some(rank)) => is_assumed_size(b, array, rank),
            (BoxTotalElements, Some(rank)) => element_count(b, array, rank),
            (_, Some(1..)) if op.attrs.has("innermost") => is_contiguous(b, array, 1),
            (_, Some(rank)) => is_contiguous(b, array, rank),
        };
        let value = b.convert(value, b.ty(op.result()));
        Ok(b.replace(id, &[value]))
    })
}

fn rebox(b: &mut Builder, callees: &mut Callees, op: &Op) -> Value {
    let (source, ty) = (untyped_descriptor(b, op.operands[0]), b.ty(op.result()));
    let element = ty.entity().element();
    // A null type keeps that of the source.
    let new_type = match element.record().is_some() && !ty.is_polymorphic() {
        true if has_other_type(b.ty(op.operands[0]), element) => type_description(b, element),
        _ => b.op(OpKind::ZeroBits, &[], Type::NONE.reference()),
    };
    let largest = TypeKind::Array { extents: vec![None; MAX_RANK], element: Type::NONE };
    let copy = b.alloca(Type::new(largest).boxed());
    let arguments = [
        b.convert(copy, Type::NONE.boxed().reference()),
        source,
        b.convert(new_type, Type::NONE.reference()),
        b.int(attribute_code(ty), Type::I8),
        // FIR and the runtime number the choices of lower bounds alike.
        b.int(op.attrs.int("lbs_modifier").unwrap_or(0), Type::I32),
    ];
    callees.call(b, "_FortranACopyAndUpdateDescriptor", &arguments, &[]);
    b.load(copy)
}

fn has_other_type(source: Type, element: Type) -> bool {
    source.pointee().unwrap_or(source).is_polymorphic() || source.entity().element() != element
}

/// `CFI_attribute_pointer`, `CFI_attribute_allocatable` or `CFI_attribute_other`.
fn attribute_code(descriptor: Type) -> i128 {
    let TypeKind::Box { inner, .. } = descriptor.kind() else { return 0 };
    match inner.kind() {
        TypeKind::Pointer { kind: PointerKind::Ptr, .. } => 1,
        TypeKind::Pointer { kind: PointerKind::Heap, .. } => 2,
        _ => 0,
    }
}

fn ask_runtime(b: &mut Builder, callees: &mut Callees, op: &Op) -> Value {
    let array = untyped_descriptor(b, op.operands[0]);
    let (name, rest, result) = match op.kind {
        OpKind::IsAssumedSize => ("_FortranAIsAssumedSize", vec![], Type::I1),
        OpKind::BoxTotalElements => ("_FortranASize", no_position(b).to_vec(), Type::I64),
        _ if op.attrs.has("innermost") => {
            ("_FortranAIsContiguousUpTo", vec![b.int(1, Type::I32)], Type::I1)
        }
        _ => ("_FortranAIsContiguous", vec![], Type::I1),
    };
    call_for_value(b, callees, name, &[vec![array], rest].concat(), result)
}

fn is_assumed_size(b: &mut Builder, array: Value, rank: usize) -> Value {
    let Some(last) = rank.checked_sub(1) else { return b.int(0, Type::I1) };
    let ([_, extent, _], unknown) = (dimension(b, array, last), b.int(-1, Type::INDEX));
    b.compare(IntPredicate::Eq, extent, unknown)
}

fn element_count(b: &mut Builder, array: Value, rank: usize) -> Value {
    (0..rank).fold(b.int(1, Type::INDEX), |count, at| {
        let [_, extent, _] = dimension(b, array, at);
        b.binary(OpKind::MulI, count, extent)
    })
}

/// As in the runtime, strides do not matter along an extent of one, or when there are no bytes.
fn is_contiguous(b: &mut Builder, array: Value, dimensions: usize) -> Value {
    let [zero, one] = [0, 1].map(|value| b.int(value, Type::INDEX));
    let mut bytes = b.op(OpKind::BoxElementSize, &[array], Type::INDEX);
    let mut has_no_gap = b.int(1, Type::I1);
    for at in 0..dimensions {
        let [_, extent, stride] = dimension(b, array, at);
        let is_tight = b.compare(IntPredicate::Eq, stride, bytes);
        let is_single = b.compare(IntPredicate::Eq, extent, one);
        let is_fine = b.binary(OpKind::OrI, is_tight, is_single);
        has_no_gap = b.binary(OpKind::AndI, has_no_gap, is_fine);
        bytes = b.binary(OpKind::MulI, bytes, extent);
    }
    let is_empty = b.compare(IntPredicate::Eq, bytes, zero);
    b.binary(OpKind::OrI, has_no_gap, is_empty)
}
