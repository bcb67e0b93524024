//! What a caller knows of an actual argument: its type, and how much memory follows its address.

use firabi_ir::{Body, Op, OpKind, Type, TypeKind, Value, key, view};

use super::variables::{described_bytes, element_bytes, element_count, is_assumed_size};
use crate::analysis::origin::{before_conversion, source_of, symbol_behind};
use crate::build::{Code, Term};

/// Two bytes, which `src/llvm/runtime/calls.c` compares and spells out: a letter, and a kind or a blank.
pub type Signature = [u8; 2];
pub const ANYTHING: Signature = *b"? ";

pub fn signature(ty: Type) -> Signature {
    let with_kind = |letter, kind: u32| [letter, b'@' + kind as u8];
    let data = ty.pointee().unwrap_or(ty);
    match *data.element().kind() {
        TypeKind::Box { .. } => *b"d ",
        TypeKind::Int { bits, .. } => with_kind(b'i', bits / 8),
        TypeKind::Float(kind) => with_kind(b'r', kind.fortran_kind().into()),
        TypeKind::Complex(part) => {
            with_kind(b'z', part.float_kind().map_or(0, |it| it.fortran_kind().into()))
        }
        TypeKind::Logical { kind } => with_kind(b'l', kind.into()),
        TypeKind::BoxChar { .. } | TypeKind::Char { .. } => *b"c ",
        TypeKind::Record(_) => *b"t ",
        TypeKind::BoxProc(_) | TypeKind::Tuple(_) => *b"p ",
        _ => ANYTHING,
    }
}

pub fn result_signature(results: &[Type]) -> Signature {
    match results {
        // An `index` is an alternate return.
        [] | [Type::INDEX] => *b"s ",
        [result, ..] => signature(*result),
    }
}

/// flang converts an argument to the type that it has seen the procedure take before.
pub fn actual_signature(body: &Body, actual: Value) -> Signature {
    let original = before_conversion(body, actual);
    let is_hollerith =
        signature(body.ty(original)) == *b"c " && body.ty(actual).pointee().is_some();
    let is_typeless = signature(body.ty(actual)) == ANYTHING
        || body.defined_as(original, OpKind::Absent).is_some();
    // As in `%val(loc(x))`.
    let is_address = body.ty(original).int_bits().is_some()
        && body.ty(before_conversion(body, original)).is_address();
    if is_hollerith || is_typeless || is_address { ANYTHING } else { signature(body.ty(original)) }
}

/// Whether an actual argument is a constant or the value of an expression.
pub fn is_constant(
    body: &Body,
    source: &Op,
    constants: &rustc_hash::FxHashSet<firabi_ir::Name>,
) -> bool {
    source.attrs.holds(key::IS_TEMPORARY)
        || symbol_behind(body, source.results[0]).is_some_and(|it| constants.contains(&it))
}

/// The bytes from an address to the end of the variable that it is in, if they are known. `incoming` gives
/// those of an assumed-size dummy.
pub fn room<'c>(
    c: &'c Code,
    address: Value,
    incoming: &dyn Fn(Value) -> Option<Term<'c>>,
) -> Option<Term<'c>> {
    let (op, ty) = c.read(|body| Some((body.defining_op(address)?.clone(), body.ty(address))))?;
    let whole_type = || {
        Some(c.index(
            c.layouts.of(ty.pointee().filter(|it| !it.has_dynamic_size())?).ok()?.size as i64,
        ))
    };
    let of_array = |base: Value, shape, lengths| match c.read(|body| is_assumed_size(body, shape)) {
        true => incoming(base),
        false => Some(element_bytes(c, c.term(base).ty(), lengths)? * element_count(c, shape)),
    };
    match op.kind {
        OpKind::Convert | OpKind::EmboxChar => room(c, source_of(&op)?, incoming),
        OpKind::Alloca | OpKind::AddressOf => whole_type(),
        // A substring is a `coordinate_of` too, and may go on into the next element.
        OpKind::CoordinateOf => whole_type().filter(|_| signature(ty) != *b"c "),
        OpKind::Declare if ty.pointee().is_some_and(|it| !it.is_box()) => {
            let view::Declare { shape, lengths, .. } = op.view();
            of_array(address, shape, lengths)
        }
        OpKind::BoxAddr => {
            let descriptor = c.term(op.view::<view::Query>().descriptor);
            let is_plain = c.read(|body| {
                body.defining_op(descriptor.value).is_some_and(|it| {
                    matches!(it.kind, OpKind::Load | OpKind::Embox | OpKind::Rebox | OpKind::If)
                })
            });
            (is_plain && descriptor.ty().is_box() && descriptor.ty().rank().is_some())
                .then(|| described_bytes(descriptor))
        }
        OpKind::ArrayCoor => {
            let view::ArrayCoor { base, shape, slice: None, lengths, .. } = op.view() else {
                return None;
            };
            c.term(base).ty().pointee()?;
            let total = of_array(base, Some(shape?), lengths)?;
            Some(
                total.is_below(0).select(
                    total,
                    (total - (c.term(address).index() - c.term(base).index())).max(0),
                ),
            )
        }
        _ => None,
    }
}
