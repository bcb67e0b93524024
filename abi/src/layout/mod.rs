//! Sizes, alignments and field offsets.

mod descriptor;
mod members;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::types::Declarator;
use crate::{Error, FloatKind, Record, RecordOptions, Result, Type};
pub use descriptor::{DescriptorField, DescriptorLayout};
pub(crate) use members::BitFields;

/// Types are walked recursively, and this many levels fit on a small thread stack.
const MAX_DEPTH: u32 = 256;

/// The order of a scalar's bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Endianness {
    /// Least significant byte first.
    Little,
    /// Most significant byte first.
    Big,
}

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// C's `sizeof`, which is also the stride in an array.
    pub size: u64,
    /// C's `_Alignof`: a power of two.
    pub align: u64,
    /// If a record starts with this type, its size is rounded up to a multiple of this. It exceeds
    /// `align` only for doubles on AIX, under the "power" alignment rule.
    leading_align: u64,
    /// With Microsoft's compiler, the alignment that the type keeps even in a packed record.
    required_align: u64,
}

impl Layout {
    /// The layout of something that has no [`Type`], for [`DataLayout::record`] and
    /// [`DataLayout::array`].
    pub const fn new(size: u64, align: u64) -> Self {
        Self { size, align, leading_align: align, required_align: 1 }
    }

    fn padded(bytes: u64, align: u64) -> Self {
        Self::new(bytes.next_multiple_of(align), align)
    }
}

/// The layout of a record, and the offsets of its fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RecordLayout {
    /// The size and alignment of the whole record.
    pub layout: Layout,
    /// The offset of each field, in bytes. For a bit-field, that of the byte with its first bit.
    pub offsets: Vec<u64>,
    /// The offset of each field, in bits. Within a byte, bits are counted from the least
    /// significant on a little-endian target, and from the most significant on a big-endian one.
    pub bit_offsets: Vec<u64>,
    /// The alignment that the members ask for, without the record's own attribute.
    pub(crate) natural_align: u64,
}

/// How a target lays out types. It matches the target's C compiler, unless entries are overridden.
///
/// Get one from [`Target::data_layout`](crate::Target::data_layout). LLVM's own layout of a struct
/// can differ from it (doubles on AIX, 128-bit integers on AMDGPU), so address fields by offset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataLayout {
    /// For error messages.
    pub(crate) triple: Arc<str>,
    pub(crate) endianness: Endianness,
    /// Alignment by width in bits.
    pub(crate) integers: BTreeMap<u32, u64>,
    /// Alignment of each kind that the target has.
    pub(crate) floats: BTreeMap<FloatKind, u64>,
    pub(crate) pointer: Layout,
    /// Address spaces other than 0 whose pointers differ from `pointer`.
    pub(crate) other_pointers: BTreeMap<u32, Layout>,
    pub(crate) max_vector_align: u64,
    pub(crate) power_alignment: bool,
    pub(crate) bit_fields: BitFields,
}

impl DataLayout {
    /// The byte order.
    pub fn endianness(&self) -> Endianness {
        self.endianness
    }

    /// The layout of a pointer into an address space.
    pub fn pointer(&self, address_space: u32) -> Layout {
        self.other_pointers.get(&address_space).copied().unwrap_or(self.pointer)
    }

    /// The layout of flang's descriptor.
    pub fn descriptor(&self) -> DescriptorLayout {
        DescriptorLayout::new(self.pointer, self.integers[&64])
    }

    /// The layout of any type. The cost is linear in the number of distinct records in it.
    pub fn layout(&self, ty: &Type) -> Result<Layout> {
        check_depth(ty)?;
        self.layout_cached(ty, &mut HashMap::new())
    }

    /// The layout of a record, with its fields' offsets.
    pub fn record_layout(&self, record: &Record) -> Result<RecordLayout> {
        record.fields().iter().try_for_each(check_depth)?;
        self.record_cached(record, &mut HashMap::new())
    }

    /// Lays out a record from the layouts of its fields.
    pub fn record(
        &self,
        fields: impl IntoIterator<Item = Layout>,
        packed: bool,
    ) -> Result<RecordLayout> {
        let members = fields.into_iter().map(|layout| (layout, Declarator::PLAIN));
        self.place_members(members, RecordOptions { packed, ..RecordOptions::default() })
    }

    /// Lays out a record, given the layouts of its members' declared types.
    pub(crate) fn declared_record(
        &self,
        record: &Record,
        fields: impl Iterator<Item = Layout>,
    ) -> Result<RecordLayout> {
        members::check_declaration(record)?;
        self.place_members(fields.zip(record.declarators.iter().copied()), record.options())
    }

    /// Lays out an array from the layout of its element.
    pub fn array(&self, element: Layout, len: u64) -> Result<Layout> {
        Ok(Layout { size: self.checked(element.size.checked_mul(len))?, ..element })
    }

    /// Overrides the byte order.
    pub fn set_endianness(&mut self, endianness: Endianness) {
        self.endianness = endianness;
    }

    /// Overrides the alignment, in bytes, of the integers of one width. The size is rounded up to
    /// it. An entry for a width that no [`Type`] has, such as 1, is accepted and has no effect.
    pub fn set_integer_align(&mut self, bits: u32, align: u64) -> Result<()> {
        check_align(align)?;
        self.integers.entry(bits).and_modify(|entry| *entry = align);
        Ok(())
    }

    /// Overrides the alignment, in bytes, of a real and its complex type. The size is rounded up
    /// to it. An entry for a kind that the target lacks is accepted and has no effect.
    pub fn set_float_align(&mut self, kind: FloatKind, align: u64) -> Result<()> {
        check_align(align)?;
        self.floats.entry(kind).and_modify(|entry| *entry = align);
        Ok(())
    }

    /// Overrides the size and alignment, in bytes, of the pointers into one address space. Spaces
    /// without an entry of their own follow space 0.
    pub fn set_pointer(&mut self, address_space: u32, size: u64, align: u64) -> Result<()> {
        check_align(align)?;
        let sizes = if address_space == 0 { 4..=8 } else { 1..=32 };
        if !sizes.contains(&size) {
            return Err(Error::InvalidLayoutEntry(format!("a pointer of {size} bytes")));
        }
        match address_space {
            0 => self.pointer = Layout::padded(size, align),
            _ => _ = self.other_pointers.insert(address_space, Layout::padded(size, align)),
        }
        Ok(())
    }

    fn layout_cached(&self, ty: &Type, seen: &mut Seen) -> Result<Layout> {
        match ty {
            Type::Bool => Ok(Layout::padded(1, self.integers[&8])),
            Type::Int { bits, .. } => match self.integers.get(bits) {
                Some(&align) => Ok(Layout::padded(u64::from(bits / 8), align)),
                None => Err(Error::InvalidType(format!("an integer of {bits} bits"))),
            },
            Type::Float(kind) => self.float(*kind),
            Type::Complex(kind) => self.array(self.float(*kind)?, 2),
            Type::Pointer { address_space } => Ok(self.pointer(*address_space)),
            Type::Array { element, len } => self.array(self.layout_cached(element, seen)?, *len),
            Type::Vector { element, len } => {
                if *len == 0 || !matches!(**element, Type::Int { .. } | Type::Float(_)) {
                    let what = "a vector that is empty or not of integers or reals";
                    return Err(Error::InvalidType(what.into()));
                }
                let bytes = self.array(self.layout_cached(element, seen)?, u64::from(*len))?.size;
                let size = self.checked(bytes.checked_next_power_of_two())?;
                Ok(Layout::new(size, size.min(self.max_vector_align)))
            }
            Type::Record(record) => {
                if let Some(&layout) = seen.get(&Arc::as_ptr(record)) {
                    return Ok(layout);
                }
                let layout = self.record_cached(record, seen)?.layout;
                seen.insert(Arc::as_ptr(record), layout);
                Ok(layout)
            }
        }
    }

    fn record_cached(&self, record: &Record, seen: &mut Seen) -> Result<RecordLayout> {
        let mut fields = Vec::with_capacity(record.fields().len());
        for field in record.fields() {
            fields.push(self.layout_cached(field, seen)?);
        }
        self.declared_record(record, fields.into_iter())
    }

    fn float(&self, kind: FloatKind) -> Result<Layout> {
        let Some(&align) = self.floats.get(&kind) else {
            let available: Vec<_> = self.floats.keys().map(FloatKind::to_string).collect();
            let (target, available) = (self.triple.to_string(), available.join(", "));
            return Err(Error::MissingFloat { target, kind, available });
        };
        let mut layout = Layout::padded(kind.bytes(), align);
        if self.power_alignment && kind == FloatKind::Double {
            layout.leading_align = align.max(8);
        }
        Ok(layout)
    }

    /// Checks that a size in bytes fits in `ptrdiff_t`, and that LLVM can count it in bits.
    fn checked(&self, size: Option<u64>) -> Result<u64> {
        let limit = (1 << (8 * self.pointer.size - 1).min(61)) - 1;
        size.filter(|&size| size <= limit).ok_or(Error::TooLarge { limit })
    }
}

/// Records can share field types, so a walk without memoisation could take exponential time.
type Seen = HashMap<*const Record, Layout>;

pub(crate) fn check_depth(ty: &Type) -> Result<()> {
    if ty.depth() > MAX_DEPTH { Err(Error::TooDeep { limit: MAX_DEPTH }) } else { Ok(()) }
}

fn check_align(align: u64) -> Result<()> {
    // The upper limit is LLVM's for a data layout entry.
    if align.is_power_of_two() && align <= 1 << 12 {
        return Ok(());
    }
    Err(Error::InvalidLayoutEntry(format!("an alignment of {align} bytes")))
}
