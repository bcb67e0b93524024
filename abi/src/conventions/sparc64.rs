//! SPARC V9: SPARC Compliance Definition 2.4.1, "Function Argument Passing" and
//! "Function Result Passing" of its 64-bit psABI.
//!
//! Arguments are laid out in an array of 8-byte slots. A slot is promoted to an integer or a
//! floating-point register according to what it holds, and the two halves of a slot can go to
//! different kinds of register.

use super::value::{Value, integer, padding};
use super::{Role, Rules};
use crate::{Argument, Piece, PieceType, Return, Target, Type};

/// The slots that are promoted to integer registers.
const REGISTER_SLOTS: u64 = 6;
/// The slots that are promoted to floating-point registers.
const REAL_SLOTS: u64 = 16;

pub(super) struct Sparc64 {
    /// How many slots are taken.
    slots: u64,
    follows_gcc: bool,
    variadic: bool,
    has_empty_argument: bool,
}

impl Sparc64 {
    pub fn new(target: &Target, variadic: bool) -> Self {
        Self { slots: 0, follows_gcc: target.follows_gcc(), variadic, has_empty_argument: false }
    }

    /// The slots that an argument skips for its alignment, and those that it then takes.
    fn slots_for(&self, value: &Value) -> (u64, u64) {
        match value.size {
            17.. => (0, 1),
            size => (if value.align >= 16 { self.slots % 2 } else { 0 }, size.div_ceil(8).max(1)),
        }
    }

    fn in_slots(&mut self, value: &Value, typed: &[(u64, &Value)]) -> Argument {
        let (skipped, taken) = self.slots_for(value);
        self.slots += skipped + taken;
        self.has_empty_argument |= value.size == 0;
        if value.size > 16 {
            return value.by_reference();
        }
        if !value.is_aggregate() {
            return Argument::Direct { extension: value.extension_to(64) };
        }
        let skipped = (0..skipped).map(|_| padding(8));
        Argument::Pieces { pieces: skipped.chain(pieces(value, typed)).collect() }
    }
}

impl Rules for Sparc64 {
    fn result(&mut self, value: &Value) -> Return {
        if value.size > 32 {
            self.slots += 1;
            value.in_memory()
        } else if value.is_aggregate() {
            Return::Pieces { pieces: pieces(value, &typed_fields(value)) }
        } else {
            Return::Direct { extension: value.extension_to(64) }
        }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        // gcc gives an empty record a register but no room on the stack, so that later arguments
        // have one slot number for registers and another for memory.
        let (skipped, taken) = self.slots_for(value);
        let is_in_memory = self.slots + skipped + taken > REGISTER_SLOTS;
        let is_displaced = self.has_empty_argument && is_in_memory
            || role != Role::Result && value.size == 0 && self.variadic;
        if self.follows_gcc && is_displaced {
            return Some("an empty record before an argument on the stack or with `...`");
        }
        if role == Role::Unnamed || value.size > if role == Role::Result { 32 } else { 16 } {
            return None;
        }
        let mut reals = typed_fields(value);
        reals.retain(|(_, field)| matches!(field.ty, Type::Float(_)));
        if reals.iter().any(|(offset, real)| offset % real.size != 0) {
            return Some("a real that `#pragma pack` or an outer record has misaligned");
        }
        // Depending on its other members, gcc may take it for one integer. It then reads a `float`
        // from the second half of an integer register, and has no register past the sixth slot.
        let is_like_integer =
            value.size == value.align && reals.iter().any(|it| it.1.size < value.size);
        let is_in_second_half = value.size == 8 && matches!(reals[..], [(4, _)]);
        let is_late = (REGISTER_SLOTS..REAL_SLOTS).contains(&(self.slots + skipped));
        (self.follows_gcc && is_like_integer && (is_in_second_half || is_late))
            .then_some("in this position, a record of reals that is aligned to its size")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        let typed = if value.size > 16 { Vec::new() } else { typed_fields(value) };
        self.in_slots(value, &typed)
    }

    /// Unnamed arguments are all in integer registers. LLVM moves a bare real there by itself.
    fn unnamed(&mut self, value: &Value) -> Argument {
        self.in_slots(value, &[])
    }
}

/// Splits the value into pieces, left-justified in its slots. The `typed` fields keep their types,
/// and the other bytes become integers.
fn pieces(value: &Value, typed: &[(u64, &Value)]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut end = 0;
    for (offset, field) in typed.iter().filter(|(offset, field)| offset % field.size == 0) {
        push_integers(value, end, *offset, &mut pieces);
        pieces.extend(field.scalar_type().map(|ty| value.piece(ty, *offset, field.size)));
        end = offset + field.size;
    }

    push_integers(value, end, value.size.max(1).next_multiple_of(8), &mut pieces);

    // `inreg` tells LLVM that a 32-bit piece takes half a slot.
    let halves =
        pieces.iter().any(|piece| matches!(piece.ty, PieceType::Float(_)) && piece.size == 4);
    for piece in &mut pieces {
        piece.attributes.inreg = halves;
    }
    pieces
}

/// The reals and pointers, with their offsets. Those in arrays, unions and records with anything
/// packed count as integers.
fn typed_fields(value: &Value) -> Vec<(u64, &Value)> {
    let is_opaque = match &value.ty {
        Type::Float(_) | Type::Pointer { .. } => return vec![(0, value)],
        Type::Complex(_) => false,
        Type::Record(record) => {
            // gcc ignores the attribute on a member that is aligned to one byte anyway.
            let mut members = record.members().zip(&value.fields);
            record.is_union()
                || members.any(|(member, field)| {
                    (record.is_packed() || member.packed)
                        && (field.value.align > 1 || field.width().is_some())
                })
        }
        _ => true,
    };
    let members = value.expanded_members().take_while(|_| !is_opaque);
    let inside = members.flat_map(|(at, member)| {
        typed_fields(&member.value).into_iter().map(move |(offset, field)| (at + offset, field))
    });
    inside.collect()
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
