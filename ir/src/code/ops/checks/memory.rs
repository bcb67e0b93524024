//! Storage, addresses and descriptors.

use super::{Checked, expect, require};
use crate::code::op::DYNAMIC_INDEX;
use crate::{AttrKind, Body, Op, OpKind, Type, TypeKind, Value};

pub fn allocation(body: &Body, op: &Op) -> Checked {
    let ty = op.attrs.ty("in_type").ok_or("it needs the type to allocate")?;
    expect("the storage", body.ty(op.result()).pointee().unwrap_or(Type::NONE), ty)?;
    let unknown = ty.extents().iter().filter(|extent| extent.is_none()).count();
    require(ty.rank().is_some() || ty.is_box(), "it cannot allocate an array of unknown rank")?;
    require(op.group(1).len() >= unknown, "it needs a value for each unknown extent")?;
    let needs_length = matches!(ty.element().kind(), TypeKind::Char { len: None, .. });
    require(!needs_length || !op.group(0).is_empty(), "it needs a length")
}

pub fn declare(body: &Body, op: &Op) -> Checked {
    let is_alike = body.ty(op.operands[0]).resembles(body.ty(op.result()));
    require(is_alike, "its operand and result must be both addresses or both descriptors")
}

fn pointee(body: &Body, address: Value) -> Type {
    body.ty(address).pointee().unwrap_or(Type::NONE)
}

pub fn load(body: &Body, op: &Op) -> Checked {
    expect("the result", body.ty(op.result()), pointee(body, op.operands[0]))
}

pub fn store(body: &Body, op: &Op) -> Checked {
    expect("the value", body.ty(op.operands[0]), pointee(body, op.operands[1]))
}

pub fn copy(body: &Body, op: &Op) -> Checked {
    expect("the source", pointee(body, op.operands[0]), pointee(body, op.operands[1]))
}

pub fn char_convert(body: &Body, op: &Op) -> Checked {
    let is_text =
        |at| matches!(pointee(body, op.operands[at]).element().kind(), TypeKind::Char { .. });
    require(is_text(0) && is_text(2), "it converts between character strings")
}

pub fn array_coor(body: &Body, op: &Op) -> Checked {
    let rank = body.ty(op.operands[0]).rank().ok_or("it cannot index an array of unknown rank")?;
    require(op.group(3).len() == rank, "it needs one index for each dimension")?;
    have_rank(body, op.group(1).iter().chain(op.group(2)), rank)
}

fn have_rank<'a>(body: &Body, shapes: impl IntoIterator<Item = &'a Value>, rank: usize) -> Checked {
    let all_fit = shapes.into_iter().all(|&value| shape_rank(body.ty(value)) == rank);
    require(all_fit, "its shape or slice has another rank than its array")
}

/// `fir.embox` and `fir.rebox`.
pub fn new_descriptor(body: &Body, op: &Op) -> Checked {
    let (source, result) = (body.ty(op.operands[0]), body.ty(op.result()));
    let (shape, slice) = (op.optional(1).map(|shape| body.ty(shape)), op.optional(2));
    let is_shift = shape.is_some_and(|shape| matches!(shape.kind(), TypeKind::Shift(_)));
    let mut rank = match (op.kind, shape) {
        (OpKind::Embox, _) if is_shift => return Err("it needs extents, not a `fir.shift`".into()),
        (OpKind::Embox, Some(shape)) => shape_rank(shape),
        (OpKind::Embox, None) => {
            pointee(body, op.operands[0]).extents().len().min(result.rank().unwrap_or(0))
        }
        (_, Some(shape)) if !is_shift && slice.is_none() => shape_rank(shape),
        _ => source.rank().ok_or("it cannot take a descriptor of assumed rank")?,
    };
    have_rank(body, op.group(1).iter().chain(op.group(2)), rank)?;
    if let Some(slice) = slice {
        let Some(slice) = body.defining_op(slice).filter(|op| op.kind == OpKind::Slice) else {
            return Err("its slice must come straight from a `fir.slice`".into());
        };
        // A scalar subscript has no last index, and drops its dimension.
        let is_undefined =
            |&&last: &&Value| body.defining_op(last).is_some_and(|op| op.kind == OpKind::Undefined);
        rank -= slice.group(0).iter().skip(1).step_by(3).take(rank).filter(is_undefined).count();
    }
    match result.rank() {
        Some(stated) if stated != rank => {
            Err(format!("it describes an entity of rank {rank}, which `{result}` does not"))
        }
        _ => Ok(()),
    }
}

pub fn box_offset(body: &Body, op: &Op) -> Checked {
    let held = pointee(body, op.operands[0]);
    let has_field = match held.kind() {
        TypeKind::BoxChar { .. } => op.attrs.int("field") == Some(0),
        _ => held.is_box(),
    };
    require(has_field, "it needs the address of a descriptor that has this field")
}

fn shape_rank(ty: Type) -> usize {
    use TypeKind::{Shape, ShapeShift, Shift, Slice};
    match *ty.kind() {
        Shape(rank) | ShapeShift(rank) | Shift(rank) | Slice(rank) => rank as usize,
        _ => 0,
    }
}

pub fn shape(body: &Body, op: &Op) -> Checked {
    let ty = body.ty(op.result());
    let per_dimension = match (op.kind, ty.kind()) {
        (OpKind::Shape, TypeKind::Shape(_)) | (OpKind::Shift, TypeKind::Shift(_)) => 1,
        (OpKind::ShapeShift, TypeKind::ShapeShift(_)) => 2,
        (OpKind::Slice, _) => {
            require(matches!(op.group(2).len(), 0 | 2), "a substring is an offset and a length")?;
            3
        }
        _ => return Err(format!("it cannot give a `{ty}`")),
    };
    require(op.group(0).len() == per_dimension * shape_rank(ty), "its operands do not fit its rank")
}

pub fn coordinate_of(_: &Body, op: &Op) -> Checked {
    let Some(listed) = op.attrs.get("field_indices") else { return Ok(()) };
    let AttrKind::IntArray { values, .. } = listed.kind() else {
        return Err("`field_indices` must be an array of integers".into());
    };
    let dynamic = values.iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    require(dynamic == op.group(1).len(), "`field_indices` does not fit its operands")
}

pub fn field_index(_: &Body, op: &Op) -> Checked {
    let record = op.attrs.ty("on_type").and_then(Type::record).ok_or("it needs a derived type")?;
    let field = op.attrs.string("field_id").unwrap_or("");
    record.field_index(field).map(drop).ok_or(format!("`{}` has no field `{field}`", record.name()))
}

pub fn memref_access(body: &Body, op: &Op) -> Checked {
    let (at, value) = match op.kind {
        OpKind::MemRefLoad => (0, op.result()),
        _ => (1, op.operands[0]),
    };
    let (extents, element) = body.ty(op.operands[at]).memref().ok_or("it needs a `memref`")?;
    require(op.group(at + 1).len() == extents.len(), "it needs an index for each dimension")?;
    expect("the value", body.ty(value), element)
}

pub fn memref_extents(body: &Body, op: &Op) -> Checked {
    let (extents, _) = body.ty(op.result()).memref().ok_or("it needs a `memref`")?;
    let unknown = extents.iter().filter(|extent| extent.is_none()).count();
    require(op.call_arguments().len() == unknown, "it needs a value for each unknown extent")
}

pub fn atomic(body: &Body, op: &Op) -> Checked {
    let operation = op.atomic_operation().ok_or("its operation is not known")?;
    require(op.atomic_ordering().is_some(), "its ordering is not known")?;
    let ty = body.ty(op.operands[1]);
    let (is_integer, is_float) =
        (matches!(ty, Type::I32 | Type::I64), matches!(ty, Type::F32 | Type::F64));
    let fits = match operation {
        "xchg" => is_integer || is_float,
        _ if operation.starts_with('f') => is_float,
        _ => is_integer,
    };
    require(fits, &format!("`{operation}` cannot take a `{ty}`"))?;
    expect("the result", body.ty(op.result()), ty)
}

pub fn exchange(body: &Body, op: &Op) -> Checked {
    let ty = body.ty(op.operands[1]);
    require(matches!(ty, Type::I32 | Type::I64), "it takes integers of 32 or 64 bits")?;
    expect("the new value", body.ty(op.operands[2]), ty)?;
    expect("the result", body.ty(op.result()), Type::tuple(vec![ty, Type::I1]))
}

pub fn exchange_part(body: &Body, op: &Op) -> Checked {
    let crate::view::ExchangePart { pair, position } = op.view();
    let is_pair = matches!(body.ty(pair).kind(), TypeKind::Tuple(members) if members.len() == 2);
    let part = matches!(position[..], [0 | 1]).then(|| body.ty(pair).member(position[0] as usize));
    let part = part
        .flatten()
        .filter(|_| is_pair)
        .ok_or("it takes one part of an `llvm.cmpxchg`'s result")?;
    expect("the result", body.ty(op.result()), part)
}

pub fn cuda_variable(body: &Body, op: &Op) -> Checked {
    let is_variable = body.ty(op.operands[0]).pointee().is_some_and(Type::is_box);
    require(is_variable, "it needs the address of a descriptor")
}
