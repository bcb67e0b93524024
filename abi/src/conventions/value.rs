//! A type together with its layout, and the queries that several conventions share.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::refusals;
use crate::layout::check_depth;
use crate::{
    Argument, Attributes, Error, Extension, FloatKind, Layout, MemberKind, Piece, PieceType,
    Record, Result, Return, Target, Type,
};

/// A type that the target supports and whose size is in range, with the layout of every member.
pub(super) struct Value {
    pub ty: Type,
    pub size: u64,
    pub align: u64,
    /// The alignment that the members ask for, without a record's own attribute.
    pub natural_align: u64,
    /// A record's members, or the element that an array, vector or complex number repeats.
    pub fields: Vec<Field>,
    /// Whether a vector is anywhere in it, even in an array of no elements.
    pub has_vector: bool,
    /// Whether it is a record that ends in a flexible array, or has such a member.
    pub has_flexible_array: bool,
    /// How many fields it has at any depth. An array's element counts once.
    pub field_count: u64,
    layout: Layout,
}

pub(super) struct Field {
    /// The declared type.
    pub value: Rc<Value>,
    pub kind: MemberKind,
    pub bit_offset: u64,
    /// The first byte that the field touches.
    pub offset: u64,
    /// How many bytes it touches.
    pub size: u64,
}

/// A scalar or vector inside a value.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub ty: PieceType,
    pub offset: u64,
    pub size: u64,
    pub is_bit_field: bool,
}

impl Field {
    fn new(value: Rc<Value>, kind: MemberKind, bit_offset: u64) -> Self {
        let size = match kind {
            MemberKind::BitField { width: 0, .. } => 0,
            MemberKind::BitField { width, .. } => (bit_offset % 8 + u64::from(width)).div_ceil(8),
            _ => value.size,
        };
        Self { value, kind, bit_offset, offset: bit_offset / 8, size }
    }

    /// The width of a bit-field.
    pub fn width(&self) -> Option<u64> {
        match self.kind {
            MemberKind::BitField { width, .. } => Some(width.into()),
            _ => None,
        }
    }

    /// Whether it is a bit-field without a name.
    pub fn is_padding(&self) -> bool {
        matches!(self.kind, MemberKind::BitField { named: false, .. })
    }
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
        let repeated = |element| vec![Field::new(element, MemberKind::Plain, 0)];
        let mut natural_align = None;
        let (layout, fields) = match ty {
            Type::Record(record) => {
                if let Some(value) = seen.get(&Arc::as_ptr(record)) {
                    return Ok(value.clone());
                }
                let mut values = Vec::with_capacity(record.fields().len());
                for field in record.fields() {
                    values.push(Self::build(target, field, seen)?);
                }
                let laid = data.declared_record(record, values.iter().map(|it| it.layout))?;
                natural_align = Some(laid.natural_align);
                let placed = values.into_iter().zip(&record.declarators).zip(laid.bit_offsets);
                let fields = placed.map(|((value, it), at)| Field::new(value, it.kind, at));
                (laid.layout, fields.collect())
            }
            Type::Array { element, len } => {
                let element = Self::build(target, element, seen)?;
                (data.array(element.layout, *len)?, repeated(element))
            }
            Type::Vector { element, .. } => {
                (data.layout(ty)?, repeated(Self::build(target, element, seen)?))
            }
            Type::Complex(kind) => {
                (data.layout(ty)?, repeated(Self::build(target, &Type::Float(*kind), seen)?))
            }
            _ => (data.layout(ty)?, Vec::new()),
        };
        let value = Rc::new(Self::of_fields(ty, layout, natural_align, fields));
        if let Some(what) = refusals::unpassable(target, &value) {
            return Err(Error::NotPassable { target: target.to_string(), what });
        }
        if let Type::Record(record) = ty {
            seen.insert(Arc::as_ptr(record), value.clone());
        }
        Ok(value)
    }

    fn of_fields(ty: &Type, layout: Layout, natural: Option<u64>, fields: Vec<Field>) -> Self {
        let is_flexible =
            |it: &Field| it.kind == MemberKind::FlexibleArray || it.value.has_flexible_array;
        let counts = fields.iter().map(|it| it.value.field_count.saturating_add(1));
        Self {
            ty: ty.clone(),
            size: layout.size,
            align: layout.align,
            natural_align: natural.unwrap_or(layout.align),
            has_vector: matches!(ty, Type::Vector { .. })
                || fields.iter().any(|it| it.value.has_vector),
            has_flexible_array: matches!(ty, Type::Record(_)) && fields.iter().any(is_flexible),
            field_count: counts.fold(0, u64::saturating_add),
            fields,
            layout,
        }
    }

    /// The fields that have bytes.
    pub fn members(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| self.size != 0 && field.size != 0)
    }

    /// What an array, vector or complex number repeats.
    pub fn element(&self) -> &Self {
        &self.fields[0].value
    }

    pub fn is_record(&self) -> bool {
        matches!(self.ty, Type::Record(_))
    }

    pub fn is_union(&self) -> bool {
        matches!(&self.ty, Type::Record(record) if record.is_union())
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.ty, Type::Vector { .. })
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
                PieceType::Vector(Box::new(self.element().scalar_type()?), len)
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

    /// Every scalar, vector and bit-field in it, in the order of their declarations. Arrays are
    /// expanded, so check the size first.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.push_leaves(0, &mut leaves);
        leaves
    }

    fn push_leaves(&self, offset: u64, leaves: &mut Vec<Leaf>) {
        if let Some(ty) = self.scalar_type() {
            return leaves.push(Leaf { ty, offset, size: self.size, is_bit_field: false });
        }
        for (at, member) in self.expanded_members() {
            let (offset, size) = (offset + at, member.size);
            match member.width().and_then(|_| member.value.scalar_type()) {
                Some(ty) => leaves.push(Leaf { ty, offset, size, is_bit_field: true }),
                None => member.value.push_leaves(offset, leaves),
            }
        }
    }

    /// A record's members, or each element of anything else, with their offsets.
    pub fn expanded_members(&self) -> impl Iterator<Item = (u64, &Field)> {
        self.members().flat_map(|member| {
            let copies = if self.is_record() { 1 } else { self.size / member.size };
            (0..copies).map(move |copy| (member.offset + copy * member.size, member))
        })
    }

    /// The single scalar or vector that fills the whole value, however deeply it is nested. A
    /// bit-field counts as its declared type, or as nothing if it has no name.
    pub fn single_element(&self) -> Option<&Self> {
        if !self.is_aggregate() {
            return Some(self);
        }
        let mut members = self.members().filter(|member| !member.is_padding());
        let only = members.next().filter(|only| only.value.size == self.size)?;
        let is_alone = members.next().is_none() && !self.has_flexible_array;
        only.value.single_element().filter(|_| is_alone)
    }

    /// Passes a record that wraps one scalar as that scalar. Unlike in other pieces, a bool is `i1`
    /// here.
    pub fn unwrapped(&self) -> Option<Piece> {
        let element = self.single_element()?;
        let ty =
            if element.ty == Type::Bool { PieceType::Int(1) } else { element.scalar_type()? };
        Some(self.whole(ty))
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
