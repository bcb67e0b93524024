//! What a descriptor of known type and rank describes.

use firabi_ir::view::View;
use firabi_ir::{OpKind, Type, TypeKind, view};

use super::{Code, Term, values};
use crate::flang::descriptors::address_type;
use crate::layout::Layouts;

#[derive(Clone, Copy)]
pub struct Dimension<'c> {
    pub lower: Term<'c>,
    pub extent: Term<'c>,
    /// In bytes.
    pub stride: Term<'c>,
}

/// A scalar is an array with no dimensions.
#[derive(Clone)]
pub struct Array<'c> {
    pub base: Term<'c>,
    pub element: Type,
    /// The bytes in one element.
    pub size: Term<'c>,
    pub dimensions: Vec<Dimension<'c>>,
}

impl<'c> Array<'c> {
    /// Whether a descriptor of this type tells its rank and the layout of its elements, and `malloc`
    /// aligns them well enough.
    pub fn is_known(descriptor: Type, layouts: &Layouts) -> bool {
        let element = descriptor.entity().element();
        let most = layouts.heap_alignment();
        let has_layout = matches!(element.kind(), TypeKind::Char { .. })
            || !element.has_dynamic_size() && layouts.of(element).is_ok_and(|it| it.align <= most);
        descriptor.is_box()
            && !descriptor.is_polymorphic()
            && !descriptor.is_volatile()
            && descriptor.rank().is_some()
            && has_layout
    }

    /// For a descriptor that [is known](Self::is_known).
    pub fn of(c: &'c Code, descriptor: Term<'c>) -> Self {
        let (ty, element) = (descriptor.ty(), descriptor.ty().entity().element());
        let size = match c.layouts.of(element) {
            Ok(layout) => c.index(layout.size as i64),
            Err(_) => descriptor.query(OpKind::BoxElementSize, Type::INDEX),
        };
        let dimensions = (0..ty.rank().unwrap_or(0)).map(|at| descriptor.dimension(at));
        let base = descriptor.query(OpKind::BoxAddr, address_type(ty)).bytes();
        Self { base, element, size, dimensions: dimensions.collect() }
    }

    pub fn rank(&self) -> usize {
        self.dimensions.len()
    }

    pub fn count(&self) -> Term<'c> {
        let extents = self.dimensions.iter().map(|dimension| dimension.extent);
        extents.reduce(|count, extent| count * extent).unwrap_or_else(|| self.base.cursor.index(1))
    }

    pub fn bytes(&self) -> Term<'c> {
        self.count() * self.size
    }

    /// As in the runtime, strides do not matter along an extent of one, or when there are no bytes.
    pub fn is_contiguous(&self) -> Term<'c> {
        let packed = self.packed_at(self.base);
        let is_tight = |(ours, packed): (&Dimension<'c>, &Dimension<'c>)| {
            ours.stride.equals(packed.stride) | ours.extent.equals(1)
        };
        let pairs = self.dimensions.iter().zip(&packed.dimensions);
        self.base.cursor.all(pairs.map(is_tight)) | self.bytes().equals(0)
    }

    pub fn has_shape_of(&self, other: &Self) -> Term<'c> {
        let pairs = self.dimensions.iter().zip(&other.dimensions);
        self.base.cursor.all(pairs.map(|(ours, theirs)| ours.extent.equals(theirs.extent)))
    }

    /// An array with these bounds and no gaps.
    pub fn packed_at(&self, base: Term<'c>) -> Self {
        let mut packed = Self { base, ..self.clone() };
        let mut stride = self.size;
        for dimension in &mut packed.dimensions {
            dimension.stride = stride;
            stride = stride * dimension.extent;
        }
        packed
    }

    /// A new array with these bounds, on the heap.
    pub fn allocate_like(&self) -> Self {
        let factors: Vec<_> =
            self.dimensions.iter().map(|it| it.extent).chain([self.size]).collect();
        let c = self.base.cursor;
        self.packed_at(c.allocate(c.saturating_product(&factors)))
    }

    /// A packed array of these elements, with lower bounds of one.
    pub fn with_extents(&self, extents: &[Term<'c>]) -> Self {
        let one = self.base.cursor.index(1);
        let dimensions =
            extents.iter().map(|&extent| Dimension { lower: one, extent, stride: one });
        Self { dimensions: dimensions.collect(), ..self.clone() }.packed_at(self.base)
    }

    /// This scalar, as if it stood in every element of `other`.
    pub fn spread_over(&self, other: &Self) -> Self {
        let stride = self.base.cursor.index(0);
        let dimensions = other.dimensions.iter().map(|&it| Dimension { stride, ..it });
        Self { dimensions: dimensions.collect(), ..self.clone() }
    }

    /// Makes the allocatable or pointer whose descriptor is at `variable` this array, which is packed.
    pub fn store_descriptor(&self, variable: Term<'c>) {
        variable.store(self.descriptor_for(variable));
    }

    /// The same where `variable` holds a descriptor already, which C may have made.
    pub fn update_descriptor(&self, variable: Term<'c>) {
        variable.update_descriptor(self.descriptor_for(variable));
    }

    fn descriptor_for(&self, variable: Term<'c>) -> Term<'c> {
        let (c, ty) = (self.base.cursor, variable.ty().pointee().unwrap_or(Type::NONE));
        let bounds: Vec<_> = self.dimensions.iter().flat_map(|it| [it.lower, it.extent]).collect();
        let shape_type = Type::new(TypeKind::ShapeShift(self.rank() as u32));
        let shape = (self.rank() > 0).then(|| c.op(OpKind::ShapeShift, &bounds, shape_type));
        let length = match *ty.entity().element().kind() {
            TypeKind::Char { kind, len: None } => Some(self.size / i64::from(kind)),
            _ => None,
        };
        let (address, lengths) = (self.base.to(address_type(ty)).value, &values(length.as_slice()));
        let shape = shape.map(|shape| shape.value);
        c.make(view::Embox { address, shape, slice: None, lengths, mold: None }.build(), ty)
    }

    /// Visits the elements of arrays of one shape together, in order, by their addresses. Some values
    /// are handed from each visit to the next.
    pub fn fold<const N: usize>(
        arrays: [&Self; N],
        initial: &[Term<'c>],
        visit: &impl Fn([Term<'c>; N], &[Term<'c>]) -> Vec<Term<'c>>,
    ) -> Vec<Term<'c>> {
        let Some((outer, inner)) = arrays[0].dimensions.split_last() else {
            return visit(arrays.map(|array| array.base), initial);
        };
        // An array with no elements may still have a huge extent.
        let slabs = inner.iter().fold(outer.extent, |n, it| it.extent.is_above(0).select(n, 0));
        arrays[0].base.cursor.fold(slabs, initial, |at, carried| {
            Self::fold(arrays.map(|array| array.slab(at)).each_ref(), carried, visit)
        })
    }

    /// The elements whose last subscript is `at` past the lower bound.
    pub fn slab(&self, at: Term<'c>) -> Self {
        let mut slab = self.clone();
        if let Some(outer) = slab.dimensions.pop() {
            slab.base = self.base.at(at * outer.stride);
        }
        slab
    }
}
