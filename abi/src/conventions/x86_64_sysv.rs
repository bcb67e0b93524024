//! x86-64 outside Windows: System V Application Binary Interface, AMD64 Architecture Processor
//! Supplement, "Parameter Passing".

use super::Rules;
use super::value::{Leaf, Value, integer};
use crate::{Argument, FloatKind, Piece, PieceType, Return, Type};

/// The class of an eightbyte.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// NO_CLASS: padding, or the upper half of a 16-byte scalar that goes with its lower half.
    None,
    Integer,
    Sse,
    X87,
}

/// The registers that are left.
pub(super) struct SystemV {
    integer: usize,
    sse: usize,
}

impl SystemV {
    pub fn new() -> Self {
        // %rdi, %rsi, %rdx, %rcx, %r8 and %r9; %xmm0 to %xmm7.
        Self { integer: 6, sse: 8 }
    }
}

impl Rules for SystemV {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            return Return::Direct { extension: value.extension_to(32) };
        }
        if value.size == 0 {
            return Return::Ignored;
        }
        // COMPLEX_X87: the real part in %st0, the imaginary part in %st1.
        if value.ty == Type::Complex(FloatKind::X87) {
            return Return::Pieces { pieces: value.leaf_pieces() };
        }
        match classify(value) {
            Some(classes) => Return::Pieces { pieces: pieces(value, classes) },
            None => {
                // The address goes in %rdi, as if it were the first argument.
                self.integer -= 1;
                value.in_memory()
            }
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        let classes = classify(value).filter(|classes| self.take_registers(classes));
        if !value.is_aggregate() {
            // The psABI extends only _Bool, but code from clang relies on all narrow integers.
            return Argument::Direct { extension: value.extension_to(32) };
        }
        match classes {
            _ if value.size == 0 => Argument::Ignored,
            Some(classes) => Argument::Pieces { pieces: pieces(value, classes) },
            // If no register is left, passing it as an integer gives the same stack slot with
            // cheaper code.
            None if self.integer == 0 && value.size <= 8 && value.align <= 8 => {
                Argument::one(value.whole(integer(value.size)))
            }
            None => Argument::StackCopy { align: value.align.max(8) },
        }
    }
}

impl SystemV {
    /// "If there are no registers available for any eightbyte of an argument, the whole argument
    /// is passed on the stack", and the registers stay free for later ones.
    fn take_registers(&mut self, classes: &[Class; 2]) -> bool {
        let count = |wanted| classes.iter().filter(|&&class| class == wanted).count();
        let (integer, sse) = (count(Class::Integer), count(Class::Sse));
        let fits = count(Class::X87) == 0 && integer <= self.integer && sse <= self.sse;
        if fits {
            self.integer -= integer;
            self.sse -= sse;
        }
        fits
    }
}

/// "Classification". `None` is the class MEMORY.
fn classify(value: &Value) -> Option<[Class; 2]> {
    // Only a vector wider than 16 bytes could keep a larger value in registers.
    if value.size > 16 {
        return None;
    }
    let mut classes = [Class::None; 2];
    for leaf in value.leaves() {
        if leaf.offset % leaf.align != 0 {
            return None;
        }
        let class = match leaf.ty {
            PieceType::Float(FloatKind::X87) => Class::X87,
            PieceType::Float(_) | PieceType::Vector(..) => Class::Sse,
            _ => Class::Integer,
        };
        let index = (leaf.offset / 8) as usize;
        if classes[index] != Class::Integer {
            classes[index] = class;
        }
        if class == Class::Integer && leaf.size == 16 {
            classes[1] = Class::Integer;
        }
    }
    Some(classes)
}

/// One piece for each register.
fn pieces(value: &Value, classes: [Class; 2]) -> Vec<Piece> {
    let leaves = value.leaves();
    if leaves[0].size == 16 {
        return vec![leaves[0].piece()];
    }
    let mut pieces = Vec::new();
    for (class, offset) in classes.into_iter().zip([0, 8]) {
        let inside: Vec<_> = leaves.iter().filter(|leaf| leaf.offset / 8 == offset / 8).collect();
        let (ty, width) = match (class, &inside[..]) {
            (Class::None, _) => continue,
            (_, [only]) if only.offset == offset => (only.ty.clone(), only.size),
            (Class::Integer, _) => (integer((value.size - offset).min(8)), 8),
            _ => packed_reals(&inside, offset),
        };
        pieces.push(value.piece(ty, offset, width));
    }
    pieces
}

/// The type and width of several reals that share an SSE register.
fn packed_reals(reals: &[&Leaf], offset: u64) -> (PieceType, u64) {
    let same = reals.iter().all(|real| real.size == reals[0].size);
    let (lane, bytes) = if same {
        (reals[0].ty.clone(), reals[0].size)
    } else {
        (PieceType::Float(FloatKind::Half), 2)
    };
    let last = reals[reals.len() - 1];
    let width = (last.offset + last.size - offset).next_power_of_two();
    (PieceType::Vector(Box::new(lane), (width / bytes) as u32), width)
}
