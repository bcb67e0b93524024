//! Splitting a value into the pieces that are passed, and joining them again.

use firabi_ir::view::View;
use firabi_ir::{Builder, Op, OpKind, Result, Type, TypeKind, Value, key, view};

use super::plan::Piece;
use crate::build::slots::spill;
use crate::layout::Layouts;

/// Reads a `ty` that may be less aligned than its type asks.
pub fn load_aligned(b: &mut Builder, address: Value, ty: Type, align: u64) -> Value {
    let address = b.convert(address, ty.reference());
    b.value(view::Load { address }.build().having(key::ALIGN, align), ty)
}

/// A value that travels as one scalar, converted to or from that scalar's type.
pub fn recast(b: &mut Builder, value: Value, ty: Type) -> Value {
    let is_wrapper = |ty: Type| matches!(ty.kind(), TypeKind::Char { .. } | TypeKind::Record(_));
    match b.ty(value) {
        from if from == ty => value,
        from if is_wrapper(from) => {
            let inner = b.extract(value, 0);
            b.convert(inner, ty)
        }
        _ if is_wrapper(ty) => {
            let inner = b.convert(value, ty.member(0).unwrap_or(Type::I64));
            b.aggregate(&[inner], ty)
        }
        _ => b.convert(value, ty),
    }
}

/// The address and the length in a `boxchar` or a character function's tuple.
pub fn split_length(b: &mut Builder, value: Value, address: Type, length: Type) -> Vec<Value> {
    if let TypeKind::BoxChar { .. } = b.ty(value).kind() {
        let unbox = b.push(Op::new(OpKind::UnboxChar, &[value]), &[address, length]);
        return b.body[unbox].results.to_vec();
    }
    let (procedure, own_length) = (b.extract(value, 0), b.extract(value, 1));
    vec![procedure, b.convert(own_length, length)]
}

pub fn join_length(b: &mut Builder, address: Value, length: Value, ty: Type) -> Value {
    match ty.member(1) {
        Some(own_length) => {
            let length = b.convert(length, own_length);
            b.aggregate(&[address, length], ty)
        }
        None => b.op(OpKind::EmboxChar, &[address, length], ty),
    }
}

/// Whether the pieces are just the real and the imaginary part.
fn are_parts(ty: Type, pieces: &[Piece]) -> bool {
    matches!(pieces, [re, im] if [re, im].iter().all(|piece| Some(piece.slot.ty) == ty.complex_part() && piece.offset.is_some()))
}

/// Memory that holds the whole value.
struct Image {
    bytes: Value,
    align: u64,
}

impl Image {
    fn new(b: &mut Builder, address: Value, layouts: &Layouts) -> Result<Self> {
        let layout = layouts.of(b.ty(address).entity()).map_err(|error| error.at(b.location))?;
        Ok(Self {
            bytes: b.convert(address, Type::array(Type::I8, None).reference()),
            align: layout.align,
        })
    }

    /// The address of a piece, and its alignment.
    fn at(&self, b: &mut Builder, offset: u64) -> (Value, u64) {
        let index = b.int(offset.into(), Type::INDEX);
        let align = 1 << (offset | self.align).trailing_zeros();
        (b.op(OpKind::CoordinateOf, &[self.bytes, index], Type::I8.reference()), align)
    }
}

/// A piece wider than its bytes goes through a temporary, so that no access passes the value's end.
pub fn split(
    b: &mut Builder,
    value: Value,
    pieces: &[Piece],
    layouts: &Layouts,
) -> Result<Vec<Value>> {
    if are_parts(b.ty(value), pieces) {
        return Ok(vec![b.extract(value, 0), b.extract(value, 1)]);
    }
    let address = spill(b, value, 1);
    let image = Image::new(b, address, layouts)?;
    let load = |piece: &Piece| {
        let Some(offset) = piece.offset else { return b.op(OpKind::Undefined, &[], piece.slot.ty) };
        let (source, align) = image.at(b, offset);
        if piece.is_exact {
            return load_aligned(b, source, piece.slot.ty, align);
        }
        let (wide, size) = (b.alloca(piece.slot.ty), b.int(piece.size.into(), Type::I64));
        b.copy_bytes(wide, source, size);
        b.load(wide)
    };
    Ok(pieces.iter().map(load).collect())
}

pub fn join(
    b: &mut Builder,
    parts: &[Value],
    pieces: &[Piece],
    ty: Type,
    layouts: &Layouts,
) -> Result<Value> {
    if are_parts(ty, pieces) {
        return Ok(b.aggregate(parts, ty));
    }
    let address = b.alloca(ty);
    let image = Image::new(b, address, layouts)?;
    for (&part, piece) in parts.iter().zip(pieces) {
        let Some(offset) = piece.offset else { continue };
        let (destination, align) = image.at(b, offset);
        if piece.is_exact {
            let destination = b.convert(destination, piece.slot.ty.reference());
            let store = b.store(part, destination);
            b.body[store].attrs.write(key::ALIGN, align);
        } else {
            let (wide, size) = (spill(b, part, 1), b.int(piece.size.into(), Type::I64));
            b.copy_bytes(destination, wide, size);
        }
    }
    Ok(b.load(address))
}
