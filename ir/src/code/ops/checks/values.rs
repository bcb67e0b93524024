//! Numbers, constants and aggregates.

use super::{Checked, expect, require};
use crate::{Attr, AttrKind, Body, FloatPredicate, IntPredicate, Op, OpKind, TypeKind, Value};

pub fn same_types(body: &Body, op: &Op) -> Checked {
    let wanted = body.ty(op.result());
    op.operands.iter().try_for_each(|&value| expect("an operand", body.ty(value), wanted))
}

pub fn like_first(body: &Body, op: &Op) -> Checked {
    expect("the result", body.ty(op.result()), body.ty(op.operands[0]))
}

pub fn comparison(body: &Body, op: &Op) -> Checked {
    let is_known = match op.kind {
        OpKind::CmpI => IntPredicate::of(op).is_some(),
        _ => FloatPredicate::of(op).is_some(),
    };
    require(is_known, "its predicate is not a comparison")?;
    expect("the second operand", body.ty(op.operands[1]), body.ty(op.operands[0]))
}

pub fn select(body: &Body, op: &Op) -> Checked {
    let wanted = body.ty(op.result());
    op.operands[1..].iter().try_for_each(|&value| expect("a choice", body.ty(value), wanted))
}

/// The widths of a cast's operand and result, where they are integers or floats.
fn bits_cast(body: &Body, op: &Op) -> [Option<u32>; 2] {
    [op.operands[0], op.result()].map(|value| {
        body.ty(value).int_bits().or(body.ty(value).float_kind().map(|kind| kind.bits()))
    })
}

pub fn bitcast(body: &Body, op: &Op) -> Checked {
    let [from, to] = bits_cast(body, op);
    require(from.is_some() && from == to, "it needs two numbers of one width")
}

/// The casts that must widen, or must narrow.
pub fn resize(body: &Body, op: &Op) -> Checked {
    let [from, to] = bits_cast(body, op);
    match op.kind {
        OpKind::TruncI | OpKind::TruncF => {
            require(to <= from, "its result is wider than its operand")
        }
        _ => require(to >= from, "its result is narrower than its operand"),
    }
}

pub fn convert(body: &Body, op: &Op) -> Checked {
    #[derive(PartialEq)]
    enum Kind {
        Integer,
        Float,
        Complex,
        Address,
        Descriptor,
        Aggregate,
        Other,
    }
    use Kind::*;
    let (from, to) = (body.ty(op.operands[0]), body.ty(op.result()));
    let kinds = [from, to].map(|ty| match ty.kind() {
        TypeKind::Int { .. } | TypeKind::Index | TypeKind::Logical { .. } => Integer,
        TypeKind::Char { len: Some(1), .. } => Integer,
        TypeKind::Float(_) => Float,
        TypeKind::Complex(_) => Complex,
        TypeKind::Box { .. } => Descriptor,
        _ if ty.is_address() || ty.memref().is_some() => Address,
        TypeKind::Record(_) | TypeKind::Tuple(_) | TypeKind::Array { .. } => Aggregate,
        TypeKind::Char { .. } | TypeKind::BoxChar { .. } | TypeKind::Vector { .. } => Aggregate,
        _ => Other,
    });
    match kinds {
        [Integer, Float | Address] | [Float | Address, Integer] => Ok(()),
        // flang lets the address of a descriptor stand for the descriptor.
        [Address, Descriptor] | [Descriptor, Address] => Ok(()),
        [old, new] if from == to || old == new && old != Other => Ok(()),
        _ => Err(format!("`{from}` cannot be converted to `{to}`")),
    }
}

pub fn complex_parts(body: &Body, op: &Op) -> Checked {
    let part = |value: Value| body.ty(value).complex_part().unwrap_or(body.ty(value));
    op.operands.iter().try_for_each(|&value| expect("a part", part(value), part(op.result())))
}

pub fn constant(body: &Body, op: &Op) -> Checked {
    match op.attrs.get("value").map(Attr::kind) {
        Some(&AttrKind::Int { ty, .. } | &AttrKind::Float { ty, .. }) => {
            expect("the value", ty, body.ty(op.result()))
        }
        _ => Err("its value must be an integer or a float".into()),
    }
}

pub fn string_lit(body: &Body, op: &Op) -> Checked {
    let &TypeKind::Char { kind, len: Some(_) } = body.ty(op.result()).kind() else {
        return Err("its result must be a character type of known length".into());
    };
    let fits = match op.attrs.get("value").or(op.attrs.get("xlist")).map(Attr::kind) {
        Some(AttrKind::String(_)) => kind == 1,
        Some(AttrKind::Dense(dense)) => dense.element().int_bits().is_some(),
        Some(AttrKind::Array(codes)) => codes.iter().all(|code| code.as_int().is_some()),
        _ => false,
    };
    require(fits, "its value must be a string or a list of character codes, to suit its kind")
}

pub fn member(body: &Body, op: &Op) -> Checked {
    let aggregate = body.ty(op.operands[0]);
    let (ty, _) =
        op.member_path(aggregate).ok_or_else(|| format!("`{aggregate}` has no such member"))?;
    let value = match op.kind {
        OpKind::InsertValue => like_first(body, op).map(|()| op.operands[1])?,
        _ => op.result(),
    };
    let found = body.ty(value);
    if found.resembles(ty) { Ok(()) } else { expect("the member", found, ty) }
}

pub fn insert_on_range(body: &Body, op: &Op) -> Checked {
    like_first(body, op)?;
    let array = body.ty(op.result());
    expect("the element", body.ty(op.operands[1]), array.element())?;
    let bounds = op.attrs.get("coor").and_then(Attr::as_ints).ok_or("it needs a range")?;
    let fits = |(pair, extent): (&[i64], &Option<u64>)| {
        pair.iter().all(|&at| extent.is_some_and(|extent| (at as u64) < extent))
    };
    let is_inside = !bounds.is_empty()
        && bounds.len() == 2 * array.extents().len()
        && bounds.chunks(2).zip(array.extents()).all(fits);
    require(is_inside, "its range is not inside the array")
}
