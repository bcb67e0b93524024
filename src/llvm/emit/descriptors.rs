//! Making descriptors: `fir.embox` and `fir.rebox`.

use std::rc::Rc;

use firabi_abi::DescriptorField;
use firabi_ir::{Op, PointerKind, Type, TypeKind, key, view};
use firabi_passes::{Layouts, type_code};
use inkwell::IntPredicate;
use inkwell::values::{BasicValueEnum, IntValue, PointerValue};

use super::addressing::{Shape, Slice, Subscript};
use super::function::Emitter;
use super::values::Val;
use super::{Emitted, Failure};

/// `CFI_VERSION`
const VERSION: i64 = 20_240_719;
/// `CFI_attribute_pointer` and `CFI_attribute_allocatable`
pub const POINTER: i64 = 1;
pub const ALLOCATABLE: i64 = 2;

/// The fields of a descriptor. Its integers have 64 bits until they are stored.
#[derive(Clone)]
pub struct Descriptor<'ctx> {
    pub base: PointerValue<'ctx>,
    pub element: Element<'ctx>,
    attribute: i64,
    /// Bit 0 says whether there is an addendum. The higher bits hold the allocator's index.
    pub extra: IntValue<'ctx>,
    /// The lower bound, the extent and the stride in bytes.
    pub dimensions: Vec<[IntValue<'ctx>; 3]>,
    has_addendum: bool,
}

/// The dynamic type.
#[derive(Clone, Copy)]
pub struct Element<'ctx> {
    pub size: IntValue<'ctx>,
    pub code: IntValue<'ctx>,
    pub description: PointerValue<'ctx>,
}

/// Whether a descriptor of this type takes its dynamic type from its source.
fn is_polymorphic(descriptor: Type) -> bool {
    descriptor.is_polymorphic() || descriptor.entity().element() == Type::NONE
}

impl<'ctx> Emitter<'_, 'ctx> {
    fn static_element(&self, ty: Type, size: IntValue<'ctx>) -> Emitted<Element<'ctx>> {
        if ty.record().is_some_and(|record| !record.len_parameters().is_empty()) {
            return Err("derived types with length parameters are not supported".into());
        }
        let code = type_code(ty)
            .ok_or_else(|| Failure(format!("a descriptor cannot describe a `{ty}`")))?;
        let description = match self.unit.type_description(ty) {
            // Only the runtime and polymorphic code read it, and a GPU has neither.
            Err(_) if self.unit.layouts.target().is_gpu() => self.unit.pointer_type().const_null(),
            found => found?,
        };
        Ok(Element { size, code: self.index_constant(code.into()), description })
    }

    /// The dynamic type of a descriptor of type `result`, whose elements have the type `part` and
    /// `part_size` bytes.
    fn sliced_element(
        &self,
        result: Type,
        part: Type,
        part_size: IntValue<'ctx>,
        slice: &Slice<'_, 'ctx>,
    ) -> Emitted<Element<'ctx>> {
        let declared = result.entity().element();
        let ty = if is_polymorphic(result) && part != Type::NONE { part } else { declared };
        let size = match (ty.kind(), slice.substring) {
            (&TypeKind::Char { kind, .. }, Some([_, length])) => {
                self.multiply(length, self.index_constant(kind.into()))?
            }
            (TypeKind::Char { len: None, .. }, None) => part_size,
            _ => self.element_size(ty, &[])?,
        };
        self.static_element(ty, size)
    }

    pub fn embox(&self, op: &Op) -> Emitted<Val<'ctx>> {
        let view::Embox { address, shape, slice, lengths, mold } = op.view();
        let (result, array) =
            (self.ty(op.result()), self.ty(address).pointee().unwrap_or(Type::NONE));
        let (has_shape, shape, slice) = (shape.is_some(), self.shape(shape)?, self.slice(slice)?);
        let (offset, part) = self.within_element(array.element(), &slice)?;
        // A string's length may be known only to the result's type.
        let is_sized = |ty: Type| {
            !matches!(ty.kind(), TypeKind::Char { len: None, .. }) || !lengths.is_empty()
        };
        let size_of = |ty: Type| {
            self.element_size(if is_sized(ty) { ty } else { result.entity().element() }, lengths)
        };
        let (element, extra) = match mold.filter(|_| is_polymorphic(result)) {
            Some(mold) => (
                self.dynamic_element(&self.value(mold)?, self.ty(mold))?,
                self.extra(&self.value(mold)?)?,
            ),
            None => {
                let allocator = i64::from(op.attrs.or_empty(key::ALLOCATOR) & 7);
                let declared = result.entity().element();
                let is_own_length = matches!(declared.kind(), TypeKind::Char { .. })
                    && slice.path.is_empty()
                    && !lengths.is_empty();
                let size = size_of(if is_own_length { declared } else { part })?;
                (
                    self.sliced_element(result, part, size, &slice)?,
                    self.index_constant(allocator << 1),
                )
            }
        };
        let stride = if slice.path.is_empty() && slice.substring.is_none() {
            element.size
        } else {
            size_of(array.element())?
        };
        let rank = if has_shape {
            shape.extents.len()
        } else {
            result.rank().unwrap_or(0).min(array.extents().len())
        };
        let extents: Vec<_> =
            (0..rank).map(|at| self.extent(&shape, array, at)).collect::<Emitted<_>>()?;
        let dimensions = self.laid_out(&shape, &extents, stride)?;
        let base = self.advance(self.pointer(address)?, offset, false)?;
        self.finish(result, base, element, extra, dimensions, &slice)
    }

    pub fn rebox(&self, op: &Op) -> Emitted<Val<'ctx>> {
        let view::Rebox { descriptor, shape, slice } = op.view();
        let (source, source_type) = (self.value(descriptor)?, self.ty(descriptor));
        let (result, is_sliced) = (self.ty(op.result()), slice.is_some());
        let (shape, slice) = (self.shape(shape)?, self.slice(slice)?);
        let (offset, part) = self.within_element(source_type.entity().element(), &slice)?;
        let element = if !slice.path.is_empty() {
            self.sliced_element(result, part, self.element_size(part, &[])?, &slice)?
        } else if is_polymorphic(result) && slice.substring.is_none() {
            self.dynamic_element(&source, source_type)?
        } else {
            let needs_size = result.entity().element().has_dynamic_size();
            let size =
                if needs_size { self.element_bytes(&source)? } else { self.index_constant(0) };
            self.sliced_element(result, part, size, &slice)?
        };
        let rank = source_type.rank().ok_or("it cannot take a descriptor of assumed rank")?;
        let dimensions = if shape.extents.is_empty() || is_sliced {
            let kept = |at| {
                Ok([
                    self.lower_bound(&shape, at),
                    self.dimension_field(&source, at, 1)?,
                    self.dimension_field(&source, at, 2)?,
                ])
            };
            (0..rank).map(kept).collect::<Emitted<_>>()?
        } else {
            let first_stride =
                if rank == 0 { element.size } else { self.dimension_field(&source, 0, 2)? };
            self.laid_out(&shape, &shape.extents, first_stride)?
        };
        let base = self.advance(self.base_address(&source)?, offset, false)?;
        self.finish(result, base, element, self.extra(&source)?, dimensions, &slice)
    }

    /// The dimensions of an array with these extents, whose consecutive elements are `stride` bytes
    /// apart.
    fn laid_out(
        &self,
        shape: &Shape<'ctx>,
        extents: &[IntValue<'ctx>],
        mut stride: IntValue<'ctx>,
    ) -> Emitted<Vec<[IntValue<'ctx>; 3]>> {
        let mut dimensions = Vec::with_capacity(extents.len());
        for (dimension, &extent) in extents.iter().enumerate() {
            if dimension > 0 {
                // The other extents of an empty array may be so large that this wraps.
                stride = self.builder.build_int_mul(stride, extents[dimension - 1], "")?;
            }
            dimensions.push([self.lower_bound(shape, dimension), extent, stride]);
        }
        Ok(dimensions)
    }

    /// Takes a section of `whole`, and gives its offset in bytes and its dimensions.
    fn section(
        &self,
        whole: &[[IntValue<'ctx>; 3]],
        subscripts: &[Subscript<'ctx>],
    ) -> Emitted<(IntValue<'ctx>, Vec<[IntValue<'ctx>; 3]>)> {
        if whole.len() != subscripts.len() {
            return Err("its slice has another rank than its array".into());
        }
        let (zero, one) = (self.index_constant(0), self.index_constant(1));
        let (mut offset, mut dimensions) = (zero, Vec::new());
        for (&[lower_bound, _, stride], &Subscript { first, range }) in whole.iter().zip(subscripts)
        {
            // An empty section may start anywhere, so this arithmetic is allowed to wrap.
            let distance = self.builder.build_int_sub(first, lower_bound, "")?;
            offset = self.builder.build_int_add(
                offset,
                self.builder.build_int_mul(distance, stride, "")?,
                "",
            )?;
            let Some([last, step]) = range else { continue };
            let extent = self.triplet_extent(first, last, step)?;
            dimensions.push([
                one,
                extent,
                if step == one { stride } else { self.builder.build_int_mul(stride, step, "")? },
            ]);
        }
        Ok((offset, dimensions))
    }

    /// The extent of `first:last:step`. It is correct for any step, and for any bounds of an empty
    /// section.
    fn triplet_extent(
        &self,
        first: IntValue<'ctx>,
        last: IntValue<'ctx>,
        step: IntValue<'ctx>,
    ) -> Emitted<IntValue<'ctx>> {
        let (b, zero, one) = (&self.builder, self.index_constant(0), self.index_constant(1));
        let is_below = |left, right| b.build_int_compare(IntPredicate::SLT, left, right, "");
        let choose = |condition, yes: IntValue<'ctx>, no| {
            b.build_select(condition, yes, no, "").map(BasicValueEnum::into_int_value)
        };
        let (mut is_empty, mut steps) = (is_below(last, first)?, b.build_int_sub(last, first, "")?);
        if step != one {
            is_empty = choose(is_below(step, zero)?, is_below(first, last)?, is_empty)?;
            steps = b.build_int_signed_div(choose(is_empty, zero, steps)?, step, "")?;
        }
        Ok(choose(is_empty, zero, b.build_int_add(steps, one, "")?)?)
    }

    fn finish(
        &self,
        ty: Type,
        mut base: PointerValue<'ctx>,
        element: Element<'ctx>,
        extra: IntValue<'ctx>,
        mut dimensions: Vec<[IntValue<'ctx>; 3]>,
        slice: &Slice<'_, 'ctx>,
    ) -> Emitted<Val<'ctx>> {
        let (b, one) = (&self.builder, self.index_constant(1));
        if !slice.subscripts.is_empty() {
            let (offset, section) = self.section(&dimensions, &slice.subscripts)?;
            (base, dimensions) = (self.advance(base, offset, false)?, section);
        }
        // The lower bound of an empty dimension is one.
        for [lower_bound, extent, _] in
            dimensions.iter_mut().filter(|dimension| dimension[0] != one)
        {
            let is_empty =
                b.build_int_compare(IntPredicate::EQ, *extent, self.index_constant(0), "")?;
            *lower_bound = b.build_select(is_empty, one, *lower_bound, "")?.into_int_value();
        }
        let has_addendum = Layouts::has_addendum(ty);
        let extra = if has_addendum {
            b.build_or(extra, one, "")?
        } else {
            b.build_and(extra, self.index_constant(!1), "")?
        };
        let TypeKind::Box { inner, .. } = ty.kind() else {
            return Err("it must give a descriptor".into());
        };
        let attribute = match inner.kind() {
            TypeKind::Pointer { kind: PointerKind::Ptr, .. } => POINTER,
            TypeKind::Pointer { kind: PointerKind::Heap, .. } => ALLOCATABLE,
            _ => 0,
        };
        let descriptor = Descriptor { base, element, attribute, extra, dimensions, has_addendum };
        if self.is_constant {
            return Ok(Val::Descriptor(Rc::new(descriptor)));
        }
        let rank = descriptor.dimensions.len().max(ty.rank().unwrap_or(0));
        let slot = self.descriptor_slot(self.unit.layouts.descriptor_of_rank(ty, rank))?;
        for (field, value) in self.fields(&descriptor)? {
            self.store_scalar(value, self.offset_place(slot, field.offset)?)?;
        }
        Ok(slot.address.into())
    }

    /// Every field of the descriptor, with its value converted to the field's width.
    pub fn fields(
        &self,
        descriptor: &Descriptor<'ctx>,
    ) -> Emitted<Vec<(DescriptorField, BasicValueEnum<'ctx>)>> {
        let (layout, rank) = (self.unit.layouts.descriptor(), descriptor.dimensions.len() as u32);
        let mut integers = vec![
            (layout.elem_len, descriptor.element.size),
            (layout.version, self.index_constant(VERSION)),
            (layout.rank, self.index_constant(rank.into())),
            (layout.type_code, descriptor.element.code),
            (layout.attribute, self.index_constant(descriptor.attribute)),
            (layout.extra, descriptor.extra),
        ];
        for (&values, at) in descriptor.dimensions.iter().zip(0..) {
            integers.extend(
                [layout.lower_bound(at), layout.extent(at), layout.stride(at)]
                    .into_iter()
                    .zip(values),
            );
        }
        let mut fields = vec![(layout.base_addr, descriptor.base.into())];
        if descriptor.has_addendum {
            fields.push((layout.derived_type(rank), descriptor.element.description.into()));
            integers.push((layout.length_parameter(rank, 0), self.index_constant(0)));
        }
        for (field, value) in integers {
            fields.push((field, self.resize(value, 8 * field.size as u32, true)?.into()));
        }
        Ok(fields)
    }
}
