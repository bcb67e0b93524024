//! x86-64 outside Windows: System V Application Binary Interface, AMD64 Architecture Processor
//! Supplement, "Parameter Passing".

use super::value::{Field, Leaf, Value, integer};
use super::{Role, Rules};
use crate::{Argument, FloatKind, Os, Piece, PieceType, Return, Target, Type};

/// The class of an eightbyte. A function that returns `None` for classes means MEMORY.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// NO_CLASS: padding.
    None,
    Integer,
    Sse,
    SseUp,
    X87,
    X87Up,
}

/// "If the size of an object is larger than eight eightbytes, it has class MEMORY."
type Classes = [Class; 8];

pub(super) struct SystemV {
    /// The registers that are left.
    integer: usize,
    sse: usize,
    widest_vector: u64,
    os: Os,
    follows_gcc: bool,
    variadic: bool,
}

impl Rules for SystemV {
    fn result(&mut self, value: &Value) -> Return {
        if is_direct(value) {
            return Return::Direct { extension: value.extension_to(32) };
        }
        if value.size == 0 {
            return Return::Ignored;
        }
        // COMPLEX_X87: the real part in %st0, the imaginary part in %st1.
        if value.ty == Type::Complex(FloatKind::X87) {
            return Return::Pieces { pieces: value.leaf_pieces() };
        }
        match self.classify(value, 0) {
            Some(classes) => Return::Pieces { pieces: pieces(value, &classes) },
            None => {
                // The address goes in %rdi, as if it were the first argument.
                self.integer -= 1;
                value.in_memory()
            }
        }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        let could_fill_register = value.size > 16 && value.size <= self.widest_vector;
        if could_fill_register && !self.follows_gcc && has_disputed_wrapper(value) {
            return Some("a union or an empty member around a vector register's contents");
        }
        if !self.follows_gcc && has_disputed_padding(value) {
            return Some("an unnamed bit-field of more than 64 bits, or beside a real of 16 bits");
        }
        // It belongs in a register, and LLVM would put it on the stack.
        let is_wide = || value.size > 16 && self.classify(value, 0).is_some();
        (self.variadic && role == Role::Named && is_wide())
            .then_some("a vector of more than 16 bytes before `...`")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        let classes = self.classify(value, 0).filter(|classes| self.take_registers(classes));
        if is_direct(value) {
            // The psABI extends only _Bool, but code from clang relies on all narrow integers.
            return Argument::Direct { extension: value.extension_to(32) };
        }
        match classes {
            _ if value.size == 0 => Argument::Ignored,
            Some(classes) => Argument::Pieces { pieces: pieces(value, &classes) },
            // If no register is left, passing it as an integer gives the same stack slot with
            // cheaper code.
            None if self.integer == 0 && value.size <= 8 && value.align <= 8 => {
                Argument::one(value.whole(integer(value.size)))
            }
            None => Argument::StackCopy { align: value.align.max(8) },
        }
    }

    /// An unnamed `__m256` or `__m512` is on the stack, even inside a record. LLVM sets %al.
    fn unnamed(&mut self, value: &Value) -> Argument {
        match value.size {
            ..=16 => self.argument(value),
            _ if value.is_vector() => Argument::Direct { extension: None },
            _ => Argument::StackCopy { align: value.align.max(8) },
        }
    }
}

impl SystemV {
    pub fn new(target: &Target, variadic: bool) -> Self {
        let widest_vector = target.vector_sizes().last().copied().unwrap_or(0);
        let (os, follows_gcc) = (target.os(), target.follows_gcc());
        // %rdi, %rsi, %rdx, %rcx, %r8 and %r9; %xmm0 to %xmm7.
        Self { integer: 6, sse: 8, widest_vector, os, follows_gcc, variadic }
    }

    /// "If there are no registers available for any eightbyte of an argument, the whole argument
    /// is passed on the stack", and the registers stay free for later ones.
    fn take_registers(&mut self, classes: &Classes) -> bool {
        let count = |wanted| classes.iter().filter(|&&class| class == wanted).count();
        let (integer, sse) = (count(Class::Integer), count(Class::Sse));
        let fits = count(Class::X87) == 0 && integer <= self.integer && sse <= self.sse;
        if fits {
            self.integer -= integer;
            self.sse -= sse;
        }
        fits
    }

    /// "Classification", of a value that is `offset` bytes into an argument.
    fn classify(&self, value: &Value, offset: u64) -> Option<Classes> {
        // gcc looks only for misaligned scalars, and passes the fixed part of a flexible record.
        let is_scalar = !value.is_aggregate();
        let is_misaligned = !offset.is_multiple_of(value.align) && (is_scalar || !self.follows_gcc);
        if value.size > 64 || is_misaligned || value.has_flexible_array && !self.follows_gcc {
            return None;
        }
        if is_scalar {
            let (first, rest) = self.scalar_classes(value);
            return Some(spanning(offset, value.size, first, rest));
        }
        let mut classes = [Class::None; 8];
        let empty = value.fields.iter().filter(|field| field.size == 0 && value.is_record());
        for (at, field) in value.expanded_members().chain(empty.map(|it| (it.offset, it))) {
            for (class, other) in
                classes.iter_mut().zip(self.classify_field(value, field, offset + at)?)
            {
                *class = merge(*class, other)?;
            }
        }
        self.clean_up(classes, value.size)
    }

    fn classify_field(&self, record: &Value, field: &Field, offset: u64) -> Option<Classes> {
        match field.width() {
            None => self.classify(&field.value, offset),
            // clang takes a bit-field without a name for padding.
            Some(_) if field.is_padding() && !self.follows_gcc => Some([Class::None; 8]),
            // In a union, gcc takes one for the smallest integer that holds it, even with no bits.
            Some(_) if self.follows_gcc && record.is_union() && record.size != 0 => {
                let size = field.size.next_power_of_two();
                offset
                    .is_multiple_of(size)
                    .then(|| spanning(offset, size, Class::Integer, Class::Integer))
            }
            Some(_) => Some(spanning(offset, field.size, Class::Integer, Class::Integer)),
        }
    }

    /// The class of a scalar's first eightbyte, and that of the others.
    fn scalar_classes(&self, value: &Value) -> (Class, Class) {
        match value.ty {
            Type::Float(FloatKind::X87) => (Class::X87, Class::X87Up),
            // These systems keep an old choice of clang's for `__m64`.
            Type::Vector { len: 1, .. } if matches!(self.os, Os::MacOs | Os::FreeBsd) => {
                (Class::Integer, Class::Integer)
            }
            Type::Float(_) | Type::Vector { .. } => (Class::Sse, Class::SseUp),
            _ => (Class::Integer, Class::Integer),
        }
    }

    /// The "post merger cleanup".
    fn clean_up(&self, mut classes: Classes, size: u64) -> Option<Classes> {
        let upper = &classes[1..(size as usize).div_ceil(8).max(1)];
        if size > 16 && (classes[0] != Class::Sse || upper.iter().any(|&it| it != Class::SseUp)) {
            return None;
        }
        match classes[..2] {
            [Class::X87, Class::X87Up] | [Class::Sse, Class::SseUp] => {}
            // macOS predates the rule that this means MEMORY.
            [_, Class::X87Up] if self.os != Os::MacOs => return None,
            [_, Class::X87Up | Class::SseUp] => classes[1] = Class::Sse,
            _ => {}
        }
        Some(classes)
    }
}

/// Whether LLVM passes the value's own type as the psABI asks. It would widen an `__m64`.
fn is_direct(value: &Value) -> bool {
    if value.is_vector() { value.size > 8 } else { !value.is_aggregate() }
}

/// Whether clang may depart from the psABI for a value of 32 or 64 bytes. It overlooks some members
/// of a union, and does not overlook an empty member of a struct.
fn has_disputed_wrapper(value: &Value) -> bool {
    let is_whole_register = |it: &Leaf| it.size >= 16 && !matches!(it.ty, PieceType::Int(_));
    let filling = value.members().find(|it| it.size == value.size && value.is_aggregate());
    match filling {
        _ if !value.leaves().iter().any(is_whole_register) => false,
        _ if value.is_union() => true,
        Some(only) => value.fields.len() > 1 || has_disputed_wrapper(&only.value),
        None => false,
    }
}

/// Whether clang may depart from the psABI for a value in two registers. It chooses their types from a
/// struct in which an unnamed bit-field is an integer, although it has classified that as padding.
fn has_disputed_padding(value: &Value) -> bool {
    let is_half = |it: &Leaf| it.size == 2 && matches!(it.ty, PieceType::Float(_));
    (9..=16).contains(&value.size)
        && largest_padding(value) > if value.leaves().iter().any(is_half) { 0 } else { 8 }
}

/// In bytes, at any depth.
fn largest_padding(value: &Value) -> u64 {
    let size = |it: &Field| if it.is_padding() { it.size } else { largest_padding(&it.value) };
    value.fields.iter().map(size).max().unwrap_or(0)
}

/// The classes of the `size` bytes at `offset`.
fn spanning(offset: u64, size: u64, first: Class, rest: Class) -> Classes {
    std::array::from_fn(|index| match index as u64 {
        _ if size == 0 => Class::None,
        index if index == offset / 8 => first,
        index if (offset..offset + size).contains(&(8 * index)) => rest,
        _ => Class::None,
    })
}

/// The class of an eightbyte that two fields share.
fn merge(one: Class, other: Class) -> Option<Class> {
    match (one, other) {
        (class, Class::None) | (Class::None, class) => Some(class),
        _ if one == other => Some(one),
        (Class::Integer, _) | (_, Class::Integer) => Some(Class::Integer),
        (Class::X87 | Class::X87Up, _) | (_, Class::X87 | Class::X87Up) => None,
        _ => Some(Class::Sse),
    }
}

/// One piece for each register.
fn pieces(value: &Value, classes: &Classes) -> Vec<Piece> {
    let leaves = value.leaves();
    let is_one_register = matches!(classes[1], Class::SseUp | Class::X87Up) || leaves.len() == 1;
    let filling = leaves.iter().find(|leaf| leaf.size == value.size && !leaf.is_bit_field);
    if let Some(leaf) = filling.filter(|leaf| leaf.size >= 16 && is_one_register) {
        return vec![leaf.piece()];
    }
    let mut pieces = Vec::new();
    for (class, offset) in classes.iter().zip([0, 8]) {
        let overlaps = |leaf: &&Leaf| leaf.offset < offset + 8 && offset < leaf.offset + leaf.size;
        let inside: Vec<_> = leaves.iter().filter(overlaps).collect();
        let is_plain = |leaf: &Leaf| {
            let has_class = match leaf.ty {
                PieceType::Float(_) => *class == Class::Sse,
                PieceType::Vector(..) => false,
                _ => *class == Class::Integer,
            };
            has_class && leaf.size <= 8 && !leaf.is_bit_field
        };
        let (ty, width) = match (class, &inside[..]) {
            (Class::None, _) => continue,
            (_, [only]) if only.offset == offset && is_plain(only) => (only.ty.clone(), only.size),
            (Class::Integer, _) => (integer((value.size - offset).min(8)), 8),
            _ if inside.iter().all(|leaf| is_plain(leaf) && leaf.size < 8) => {
                packed_reals(&inside, offset)
            }
            _ => (PieceType::Float(FloatKind::Double), 8),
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
    let end = reals.iter().map(|real| real.offset + real.size).max().unwrap_or(offset);
    match (end - offset).next_power_of_two() {
        width if width == bytes => (lane, width),
        width => (PieceType::Vector(Box::new(lane), (width / bytes) as u32), width),
    }
}
