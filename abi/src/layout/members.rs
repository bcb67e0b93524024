//! Places the members of a record, bit-fields included. All positions here are in bits.

use super::{DataLayout, Layout, RecordLayout};
use crate::types::Declarator;
use crate::{Error, MemberKind, Record, RecordOptions, Result, Type};

/// The largest alignment that every object format can record, which is COFF's.
const MAX_ALIGN: u64 = 8192;

/// The families of rules for bit-fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BitFields {
    /// A bit-field takes the next free bits, unless it would cross a boundary of its type.
    SystemV,
    /// As System V, but a bit-field without a name aligns its record too.
    Aapcs,
    /// As AAPCS, but every bit-field has a type of at least 32 bits.
    Aix,
    /// Bit-fields share a whole unit of their type, and only with those of the same size.
    Microsoft,
    /// gcc's `-mms-bitfields`. It differs from Microsoft's compiler in unions.
    GccForMinGw,
    /// clang's `-mms-bitfields`. It ignores `packed` on a bit-field.
    ClangForMinGw,
}

/// A unit of storage that Microsoft's rules have opened for a run of bit-fields.
#[derive(Clone, Copy)]
struct Unit {
    bits: u64,
    free: u64,
}

struct Placer<'a> {
    data: &'a DataLayout,
    options: RecordOptions,
    /// The end of the members so far.
    end: u64,
    unit: Option<Unit>,
    /// The alignments so far. The size is filled in last.
    whole: Layout,
    is_first: bool,
}

impl DataLayout {
    pub(crate) fn place_members(
        &self,
        members: impl IntoIterator<Item = (Layout, Declarator)>,
        options: RecordOptions,
    ) -> Result<RecordLayout> {
        let whole = Layout::new(0, 1);
        let mut placer = Placer { data: self, options, end: 0, unit: None, whole, is_first: true };
        let mut bit_offsets = Vec::new();
        for (layout, declarator) in members {
            bit_offsets.push(match declarator.kind {
                MemberKind::BitField { width, named } => {
                    let packed = options.packed || declarator.packed;
                    placer.bit_field(layout, width.into(), named, packed)?
                }
                _ => placer.plain(layout, declarator)?,
            });
            placer.is_first = false;
        }
        let (mut layout, natural_align) = (placer.whole, placer.whole.align);
        if let Some(align) = options.align {
            layout.align = layout.align.max(align);
            layout.required_align = if placer.is_microsoft() { layout.align } else { 1 };
        }
        layout.leading_align = layout.leading_align.max(layout.align);
        let size = placer.end.div_ceil(8).checked_next_multiple_of(layout.leading_align);
        layout.size = self.checked(size)?;
        let offsets = bit_offsets.iter().map(|bits| bits / 8).collect();
        Ok(RecordLayout { layout, offsets, bit_offsets, natural_align })
    }
}

impl Placer<'_> {
    fn is_microsoft(&self) -> bool {
        self.data.bit_fields == BitFields::Microsoft
    }

    /// An alignment in bytes, as `#pragma pack` limits it.
    fn capped(&self, align: u64) -> u64 {
        // Microsoft's compiler ignores a limit above the size of a pointer.
        let is_heeded = |&limit: &u64| !self.is_microsoft() || limit <= self.data.pointer.size;
        self.options.max_member_align.filter(is_heeded).map_or(align, |limit| align.min(limit))
    }

    /// The first free bit.
    fn next(&self) -> u64 {
        if self.options.union { 0 } else { self.end }
    }

    /// Takes `bytes` bytes at the next multiple of `align` bytes.
    fn take(&mut self, bytes: u64, align: u64) -> Result<u64> {
        let offset = self.data.checked(self.next().div_ceil(8).checked_next_multiple_of(align))?;
        self.end = self.end.max(8 * self.data.checked(offset.checked_add(bytes))?);
        Ok(8 * offset)
    }

    fn align_record(&mut self, align: u64) {
        self.whole.align = self.whole.align.max(align);
    }

    fn plain(&mut self, layout: Layout, declarator: Declarator) -> Result<u64> {
        let packed = self.options.packed || declarator.packed;
        let stated = declarator.align.unwrap_or(1);
        // Microsoft's compiler never packs away an alignment that was asked for.
        let required = if self.is_microsoft() { stated.max(layout.required_align) } else { 1 };
        let effective =
            |align| self.capped(stated.max(if packed { 1 } else { align })).max(required);
        let (align, leading_align) = (effective(layout.align), effective(layout.leading_align));
        if self.is_first || self.options.union {
            self.whole.leading_align = self.whole.leading_align.max(leading_align);
        }
        self.whole.required_align = self.whole.required_align.max(required);
        self.align_record(align);
        self.unit = None;
        self.take(layout.size, align)
    }

    fn bit_field(&mut self, ty: Layout, width: u64, named: bool, packed: bool) -> Result<u64> {
        match self.data.bit_fields {
            BitFields::SystemV => self.in_next_bits(ty, width, named, packed),
            BitFields::Aapcs => self.in_next_bits(ty, width, true, packed),
            BitFields::Aix => {
                let is_word = ty.size < 4 || width <= 32 && self.data.pointer.size == 4;
                let size = if is_word { 4 } else { ty.size };
                self.in_next_bits(Layout::new(size, size), width, true, packed)
            }
            _ if self.options.union => self.in_windows_union(ty, width, packed),
            rules => self.in_unit(ty, width, packed && rules != BitFields::ClangForMinGw),
        }
    }

    fn in_next_bits(&mut self, ty: Layout, width: u64, aligns: bool, packed: bool) -> Result<u64> {
        let has_limit = self.options.max_member_align.is_some();
        let crosses = self.next() % (8 * ty.align) + width > 8 * ty.size;
        let offset = match width == 0 || crosses && !packed && !has_limit {
            true => self.take(0, ty.align)?,
            false => self.next(),
        };
        self.data.checked(offset.checked_add(width).map(|end| end.div_ceil(8)))?;
        self.end = self.end.max(offset + width);
        let is_aix = self.data.bit_fields == BitFields::Aix;
        self.align_record(match width {
            _ if !aligns => 1,
            0 if !is_aix => ty.align,
            // Under `#pragma pack`, `packed` does not lower a bit-field's alignment.
            1.. if has_limit => self.capped(ty.align),
            _ if packed => 1,
            _ => self.capped(ty.align),
        });
        Ok(offset)
    }

    fn in_unit(&mut self, ty: Layout, width: u64, packed: bool) -> Result<u64> {
        let (bits, previous) = (8 * ty.size, self.unit.take());
        let is_alike = previous.is_some_and(|unit| unit.bits == bits);
        match previous {
            // A bit-field of no bits only ends a run.
            None if width == 0 => return Ok(self.end),
            Some(Unit { free, .. }) if is_alike && (1..=free).contains(&width) => {
                self.unit = Some(Unit { bits, free: free - width });
                return Ok(self.end - free);
            }
            _ => {}
        }
        let rules = self.data.bit_fields;
        let align = match width {
            0 if rules == BitFields::ClangForMinGw => ty.align,
            _ if packed => 1,
            _ => self.capped(ty.align),
        };
        let is_gcc_barrier = width == 0 && rules == BitFields::GccForMinGw;
        self.align_record(if is_gcc_barrier { self.capped(ty.align) } else { align });
        self.unit = (width != 0).then_some(Unit { bits, free: bits - width });
        self.take(if width == 0 { 0 } else { ty.size }, align)
    }

    fn in_windows_union(&mut self, ty: Layout, width: u64, packed: bool) -> Result<u64> {
        let follows_bits = self.unit.is_some();
        self.unit = (width != 0).then_some(Unit { bits: 8 * ty.size, free: 0 });
        let bytes = match self.data.bit_fields {
            BitFields::GccForMinGw => {
                self.align_record(if packed || width == 0 { 1 } else { self.capped(ty.align) });
                width.div_ceil(8)
            }
            BitFields::ClangForMinGw if width == 0 => 1,
            _ if width == 0 && !follows_bits => 0,
            _ => ty.size,
        };
        self.take(bytes, 1)
    }
}

/// Refuses a record that C could not declare.
pub(crate) fn check_declaration(record: &Record) -> Result<()> {
    let invalid = |what: String| Err(Error::InvalidType(what));
    let RecordOptions { union, align, max_member_align, .. } = record.options();
    let stated = record.declarators.iter().filter_map(|declarator| declarator.align);
    for align in stated.chain(align).chain(max_member_align) {
        if !align.is_power_of_two() || align > MAX_ALIGN {
            return invalid(format!("a record with an alignment of {align} bytes"));
        }
    }
    for (at, (ty, declarator)) in record.fields().iter().zip(&record.declarators).enumerate() {
        let is_fine = match (declarator.kind, ty) {
            (MemberKind::Plain, _) => true,
            (MemberKind::BitField { .. }, _) if declarator.align.is_some() => false,
            (MemberKind::BitField { width: 0, named: true }, _) => false,
            (MemberKind::BitField { width, .. }, Type::Bool) => width <= 1,
            (MemberKind::BitField { width, .. }, Type::Int { bits, .. }) => width <= *bits,
            (MemberKind::FlexibleArray, Type::Array { len: 0, .. }) => {
                !union && at > 0 && at + 1 == record.fields().len()
            }
            _ => false,
        };
        if !is_fine {
            return invalid(match declarator.kind {
                MemberKind::FlexibleArray => {
                    "a flexible array that does not follow the other members of a struct".into()
                }
                _ => format!("a record whose member {} is an impossible bit-field", at + 1),
            });
        }
    }
    Ok(())
}
