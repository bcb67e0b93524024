//! A type together with its layout, and the queries that several conventions share.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::layout::check_depth;
use crate::{
    Arch, Argument, Attributes, Error, Extension, FloatKind, Layout, Os, Piece, PieceType, Record,
    Result, Return, Target, Type,
};

/// A type that the target supports and whose size is in range, with the layout of every member.
pub(super) struct Value {
    pub ty: Type,
    pub size: u64,
    pub align: u64,
    /// A record's fields with their offsets, or the element that an array, vector or complex number
    /// repeats. Members without bytes are left out.
    pub members: Vec<(u64, Rc<Value>)>,
    layout: Layout,
}

/// A scalar or vector inside a value.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub ty: PieceType,
    pub offset: u64,
    pub size: u64,
    pub align: u64,
}

impl Value {
    pub fn new(target: &Target, ty: &Type) -> Result<Rc<Self>> {
        check_depth(ty)?;
        Self::build(target, ty, &mut HashMap::new())
    }

    fn build(
        target: &Target,
        ty: &Type,
        seen: &mut HashMap<*const Record, Rc<Value>>,
    ) -> Result<Rc<Self>> {
        let data = target.data_layout();
        let (layout, mut members) = match ty {
            Type::Record(record) => {
                if let Some(value) = seen.get(&Arc::as_ptr(record)) {
                    return Ok(value.clone());
                }
                let mut fields = Vec::new();
                for field in record.fields() {
                    fields.push(Self::build(target, field, seen)?);
                }
                let laid = data.record(fields.iter().map(|f| f.layout), record.is_packed())?;
                (laid.layout, laid.offsets.into_iter().zip(fields).collect())
            }
            Type::Array { element, len } => {
                let element = Self::build(target, element, seen)?;
                (data.array(element.layout, *len)?, vec![(0, element)])
            }
            Type::Vector { element, .. } => {
                (data.layout(ty)?, vec![(0, Self::build(target, element, seen)?)])
            }
            Type::Complex(kind) => {
                (data.layout(ty)?, vec![(0, Self::build(target, &Type::Float(*kind), seen)?)])
            }
            _ => (data.layout(ty)?, Vec::new()),
        };
        if let Some(what) = unpassable(target, ty, layout.size, &members) {
            return Err(Error::NotPassable { target: target.to_string(), what: what.into() });
        }
        members.retain(|(_, member)| layout.size != 0 && member.size != 0);
        let Layout { size, align, .. } = layout;
        let value = Rc::new(Self { ty: ty.clone(), size, align, members, layout });
        if let Type::Record(record) = ty {
            seen.insert(Arc::as_ptr(record), value.clone());
        }
        Ok(value)
    }

    /// Whether it is a record, an array or a complex number.
    pub fn is_aggregate(&self) -> bool {
        matches!(self.ty, Type::Record(_) | Type::Array { .. } | Type::Complex(_))
    }

    /// Its LLVM type in memory, unless it is an aggregate.
    pub fn scalar_type(&self) -> Option<PieceType> {
        Some(match self.ty {
            Type::Bool => PieceType::Int(8),
            Type::Int { bits, .. } => PieceType::Int(bits),
            Type::Float(kind) => PieceType::Float(kind),
            Type::Pointer { address_space } => PieceType::Pointer(address_space),
            Type::Vector { len, .. } => {
                PieceType::Vector(Box::new(self.members[0].1.scalar_type()?), len)
            }
            Type::Complex(_) | Type::Array { .. } | Type::Record(_) => return None,
        })
    }

    /// How an integer narrower than `bits` is extended to that width.
    pub fn extension_to(&self, bits: u32) -> Option<Extension> {
        match self.ty {
            Type::Bool => Some(Extension::Zero),
            Type::Int { bits: own, signed } if own < bits => {
                Some(if signed { Extension::Sign } else { Extension::Zero })
            }
            _ => None,
        }
    }

    /// Every scalar and vector in it, in memory order. Arrays are expanded, so check the size first.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.push_leaves(0, &mut leaves);
        leaves
    }

    fn push_leaves(&self, offset: u64, leaves: &mut Vec<Leaf>) {
        if let Some(ty) = self.scalar_type() {
            return leaves.push(Leaf { ty, offset, size: self.size, align: self.align });
        }
        for (at, member) in &self.members {
            let copies = if let Type::Record(_) = self.ty { 1 } else { self.size / member.size };
            for copy in 0..copies {
                member.push_leaves(offset + at + copy * member.size, leaves);
            }
        }
    }

    /// The single scalar or vector that fills the whole value, however deeply it is nested.
    pub fn single_element(&self) -> Option<&Self> {
        match &self.members[..] {
            _ if !self.is_aggregate() => Some(self),
            [(_, only)] if only.size == self.size => only.single_element(),
            _ => None,
        }
    }

    /// Passes a record that wraps one scalar as that scalar. Unlike in other pieces, a bool is `i1`
    /// here.
    pub fn unwrapped(&self) -> Option<Piece> {
        let element = self.single_element()?;
        let ty =
            if element.ty == Type::Bool { PieceType::Int(1) } else { element.scalar_type()? };
        Some(self.whole(ty))
    }

    /// The members of a homogeneous aggregate: up to `most` reals, or vectors, of one size.
    pub fn homogeneous(&self, most: usize) -> Option<Vec<Leaf>> {
        if self.size > 16 * most as u64 {
            return None;
        }
        let leaves = self.leaves();
        let first = leaves.first()?;
        let alike = |leaf: &Leaf| match (&first.ty, &leaf.ty) {
            (PieceType::Vector(..), PieceType::Vector(..)) => true,
            // The two 16-bit formats count as one type, and the two 128-bit formats do not.
            (PieceType::Float(a), PieceType::Float(b)) => a == b || a.bytes() + b.bytes() == 4,
            _ => false,
        };
        let unpadded = first.size * leaves.len() as u64 == self.size;
        (leaves.len() <= most && unpadded && leaves.iter().all(alike)).then_some(leaves)
    }

    /// One piece for each scalar and vector in the value.
    pub fn leaf_pieces(&self) -> Vec<Piece> {
        self.leaves().iter().map(Leaf::piece).collect()
    }

    /// The whole value as one array piece, with as many `element`s of `width` bytes as it needs.
    pub fn as_array(&self, element: PieceType, width: u64) -> Piece {
        self.whole(PieceType::Array(Box::new(element), self.size.div_ceil(width)))
    }

    /// The whole value as integer pieces of `width` bytes each.
    pub fn as_words(&self, width: u64) -> Vec<Piece> {
        let offsets = (0..self.size).step_by(width as usize);
        offsets.map(|offset| self.piece(integer(width), offset, width)).collect()
    }

    /// Returned through a pointer.
    pub fn in_memory(&self) -> Return {
        Return::Pointer { align: self.align, address_space: 0 }
    }

    /// Passed as a pointer to the caller's copy.
    pub fn by_reference(&self) -> Argument {
        Argument::CallerCopy { align: self.align }
    }

    /// The piece of type `ty`, `width` bytes wide, that starts at `offset`.
    pub fn piece(&self, ty: PieceType, offset: u64, width: u64) -> Piece {
        let size = width.min(self.size - offset);
        Piece { ty, offset: Some(offset), size, attributes: Attributes::default() }
    }

    /// The whole value as one piece of type `ty`, which is at least as wide as the value.
    pub fn whole(&self, ty: PieceType) -> Piece {
        self.piece(ty, 0, self.size)
    }
}

impl Leaf {
    /// This scalar or vector as a piece.
    pub fn piece(&self) -> Piece {
        let size = match self.ty {
            PieceType::Float(FloatKind::X87) => FloatKind::X87.bytes(),
            _ => self.size,
        };
        let attributes = Attributes::default();
        Piece { ty: self.ty.clone(), offset: Some(self.offset), size, attributes }
    }
}

/// An integer of `bytes` bytes.
pub(super) fn integer(bytes: u64) -> PieceType {
    PieceType::Int(8 * bytes as u32)
}

/// A padding piece: an integer of `bytes` bytes that carries no data but uses up a register.
pub(super) fn padding(bytes: u64) -> Piece {
    Piece { ty: integer(bytes), offset: None, size: 0, attributes: Attributes::default() }
}

/// Describes why the value cannot be passed, if the target's C compilers lack its type or disagree
/// about it. Such a value is refused, because any plan would be a guess.
fn unpassable(
    target: &Target,
    ty: &Type,
    size: u64,
    members: &[(u64, Rc<Value>)],
) -> Option<&'static str> {
    let system_v = target.arch() == Arch::X86_64 && target.os() != Os::Windows;
    // On SPARC, gcc gives an empty record a register but no stack slot, and clang gives it both.
    let lacks_empty = target.is_msvc() || target.is_gpu() || target.arch() == Arch::Sparc64;
    match ty {
        Type::Int { bits: 128, .. } if !target.has_int128() => Some("a 128-bit integer"),
        Type::Vector { .. } if !target.passes_vectors() => Some("a vector"),
        Type::Vector { len, .. } if size != 16 || *len == 1 || !len.is_power_of_two() => {
            Some("a vector that is not 16 bytes in two or more lanes")
        }
        // This is the limit of a thread's local memory.
        _ if size > 512 << 10 && target.arch() == Arch::Nvptx64 => Some("more than 512 KiB"),
        _ if system_v => None,
        _ if size == 0 && lacks_empty => Some("an empty record"),
        Type::Array { len: 0, .. } => Some("an array of no elements"),
        _ if size == 0 => None,
        _ if members.iter().any(|(_, member)| member.size == 0) => {
            Some("a record with an empty component")
        }
        _ => None,
    }
}
