//! SPARC V9: SPARC Compliance Definition 2.4.1, "Function Argument Passing" and
//! "Function Result Passing" of its 64-bit psABI.
//!
//! Arguments are laid out in an array of 8-byte slots. A slot is promoted to an integer or a
//! floating-point register according to what it holds, and the two halves of a slot can go to
//! different kinds of register.

use super::Rules;
use super::value::{Value, integer, padding};
use crate::{Argument, Piece, PieceType, Return, Type};

#[derive(Default)]
pub(super) struct Sparc64 {
    /// How many slots are taken.
    slots: u64,
}

impl Rules for Sparc64 {
    fn result(&mut self, value: &Value) -> Return {
        if value.size > 32 {
            self.slots += 1;
            value.in_memory()
        } else if value.is_aggregate() {
            Return::Pieces { pieces: pieces(value) }
        } else {
            Return::Direct { extension: value.extension_to(64) }
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if value.size > 16 {
            self.slots += 1;
            return value.by_reference();
        }
        let skip = value.align >= 16 && self.slots % 2 == 1;
        self.slots += u64::from(skip) + value.size.div_ceil(8);
        if !value.is_aggregate() {
            return Argument::Direct { extension: value.extension_to(64) };
        }
        Argument::Pieces {
            pieces: skip.then(|| padding(8)).into_iter().chain(pieces(value)).collect(),
        }
    }
}

/// Splits the value into pieces, left-justified in its slots. Reals keep their types, and the other
/// bytes become integers.
fn pieces(value: &Value) -> Vec<Piece> {
    let mut typed = Vec::new();
    find_typed_fields(value, 0, &mut typed);
    let mut pieces = Vec::new();
    let mut end = 0;
    for (offset, field) in typed {
        push_integers(value, end, offset, &mut pieces);
        pieces.extend(field.scalar_type().map(|ty| value.piece(ty, offset, field.size)));
        end = offset + field.size;
    }

    push_integers(value, end, value.size.next_multiple_of(8), &mut pieces);

    // `inreg` tells LLVM that a 32-bit piece takes half a slot.
    let halves =
        pieces.iter().any(|piece| matches!(piece.ty, PieceType::Float(_)) && piece.size == 4);
    for piece in &mut pieces {
        piece.attributes.inreg = halves;
    }
    pieces
}

/// Collects the reals and pointers. Those in arrays and packed records count as integers.
fn find_typed_fields<'v>(value: &'v Value, offset: u64, found: &mut Vec<(u64, &'v Value)>) {
    match &value.ty {
        Type::Float(_) | Type::Pointer { .. } => found.push((offset, value)),
        Type::Complex(_) => {
            let part = &*value.members[0].1;
            found.extend([(offset, part), (offset + part.size, part)]);
        }
        Type::Record(record) if !record.is_packed() => {
            for (at, field) in &value.members {
                find_typed_fields(field, offset + at, found);
            }
        }
        _ => {}
    }
}

/// Covers the bytes from `start` to `end` with integers that stay inside their slots.
fn push_integers(value: &Value, mut start: u64, end: u64, pieces: &mut Vec<Piece>) {
    while start < end {
        let width = (start + 1).next_multiple_of(8).min(end) - start;
        let inside = start < value.size;
        pieces.push(if inside {
            value.piece(integer(width), start, width)
        } else {
            padding(width)
        });
        start += width;
    }
}
