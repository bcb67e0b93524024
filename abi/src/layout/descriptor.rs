//! flang's descriptor: `CFI_cdesc_t` of `ISO_Fortran_binding.h`, then an optional addendum.

use crate::Layout;

/// The offset and size of one integer or pointer field of a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DescriptorField {
    /// The offset in bytes from the start of the descriptor.
    pub offset: u64,
    /// The size in bytes.
    pub size: u64,
}

/// The layout of descriptors, from [`DataLayout::descriptor`](crate::DataLayout::descriptor).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DescriptorLayout {
    /// The address of the data.
    pub base_addr: DescriptorField,
    /// The bytes in one element, a `size_t`.
    pub elem_len: DescriptorField,
    /// `CFI_VERSION`, an `int`.
    pub version: DescriptorField,
    /// The number of dimensions, an `unsigned char`.
    pub rank: DescriptorField,
    /// The `CFI_type_*` code, a `signed char`.
    pub type_code: DescriptorField,
    /// The `CFI_attribute_*` code, an `unsigned char`.
    pub attribute: DescriptorField,
    /// Bit 0 says that there is an addendum; the bits above it name the allocator.
    pub extra: DescriptorField,
    /// The bytes from one dimension's fields to the next one's.
    pub dimension_size: u64,
    pointer: Layout,
    /// The addendum holds `int64_t`s, which some 32-bit targets align more than pointers.
    addendum_align: u64,
}

impl DescriptorLayout {
    pub(crate) fn new(pointer: Layout, int64_align: u64) -> Self {
        let word = pointer.size;
        let field = |offset, size| DescriptorField { offset, size };
        Self {
            base_addr: field(0, word),
            elem_len: field(word, word),
            version: field(2 * word, 4),
            rank: field(2 * word + 4, 1),
            type_code: field(2 * word + 5, 1),
            attribute: field(2 * word + 6, 1),
            extra: field(2 * word + 7, 1),
            dimension_size: 3 * word,
            pointer,
            addendum_align: pointer.align.max(int64_align),
        }
    }

    /// The lower bound of a dimension, counted from 0: a `ptrdiff_t`.
    pub fn lower_bound(&self, dimension: u32) -> DescriptorField {
        self.word_after(dimension, 0)
    }

    /// The extent of a dimension, counted from 0: a `ptrdiff_t`.
    pub fn extent(&self, dimension: u32) -> DescriptorField {
        self.word_after(dimension, 1)
    }

    /// The stride in bytes of a dimension, counted from 0: a `ptrdiff_t`.
    pub fn stride(&self, dimension: u32) -> DescriptorField {
        self.word_after(dimension, 2)
    }

    /// The addendum's pointer to the type description. It directly follows the last dimension.
    pub fn derived_type(&self, rank: u32) -> DescriptorField {
        self.word_after(rank, 0)
    }

    /// One of the addendum's length type parameters, an `int64_t`. On a 32-bit target it may be
    /// aligned only as a pointer is.
    pub fn length_parameter(&self, rank: u32, index: u32) -> DescriptorField {
        let first = self.pointer.size.next_multiple_of(self.addendum_align);
        let offset = self.derived_type(rank).offset + first + 8 * u64::from(index);
        DescriptorField { offset, size: 8 }
    }

    /// The size and alignment of a whole descriptor. `addendum` is the number of length type
    /// parameters, or `None` for no addendum. As in the runtime, an addendum has room for at least
    /// one.
    pub fn layout(&self, rank: u32, addendum: Option<u32>) -> Layout {
        let end = match addendum {
            None => self.word_after(rank, 0).offset,
            Some(parameters) => self.length_parameter(rank, parameters.max(1)).offset,
        };
        Layout::new(end, self.pointer.align)
    }

    fn word_after(&self, dimensions: u32, words: u64) -> DescriptorField {
        let header = self.extra.offset + self.extra.size;
        let size = self.pointer.size;
        let offset = header + u64::from(dimensions) * self.dimension_size + words * size;
        DescriptorField { offset, size }
    }
}
