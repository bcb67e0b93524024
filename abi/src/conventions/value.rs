//! A type together with its layout, and the questions that many conventions ask about one.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::layout::check_depth;
use crate::{
    Arch, Attributes, Error, Extension, FloatKind, Layout, Piece, PieceType, Record, Result,
    Target, Type,
};

/// A type that the target can pass. Making one does every check, so no convention can fail.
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

    /// The piece of type `ty`, `width` bytes wide, that starts at `offset`.
    pub fn piece(&self, ty: PieceType, offset: u64, width: u64) -> Piece {
        let size = width.min(self.size - offset);
        Piece { ty, offset: Some(offset), size, attributes: Attributes::default() }
    }

    /// All of it as one piece of type `ty`, which is at least as wide.
    pub fn whole(&self, ty: PieceType) -> Piece {
        self.piece(ty, 0, self.size)
    }
}

impl Leaf {
    /// It alone as a piece.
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

/// Names what the target's C compilers lack or disagree on, so that nothing is guessed.
fn unpassable(
    target: &Target,
    ty: &Type,
    size: u64,
    members: &[(u64, Rc<Value>)],
) -> Option<&'static str> {
    let system_v = target.arch() == Arch::X86_64 && target.os() != crate::Os::Windows;
    let has_vectors =
        matches!(target.arch(), Arch::X86_64 | Arch::AArch64 | Arch::PowerPc64 | Arch::PowerPc64Le);
    match ty {
        Type::Int { bits: 128, .. } if !target.has_int128() => Some("a 128-bit integer"),
        Type::Vector { .. } if !has_vectors => Some("a vector"),
        Type::Vector { len, .. } if size != 16 || *len == 1 || !len.is_power_of_two() => {
            Some("a vector that is not 16 bytes in two or more lanes")
        }
        _ if size == 0 && target.is_msvc() => Some("an empty record"),
        _ if size == 0 || system_v || target.is_gpu() => None,
        _ if members.iter().any(|(_, member)| member.size == 0) => {
            Some("a record with an empty component")
        }
        _ => None,
    }
}
