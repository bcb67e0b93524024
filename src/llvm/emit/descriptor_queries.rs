//! Reading descriptors, and the address and length of a `boxchar`.

use firabi_abi::DescriptorField;
use firabi_ir::{Op, OpKind, Type, TypeKind, Value, view};
use firabi_passes::Layouts;
use inkwell::IntPredicate;
use inkwell::values::{IntValue, PointerValue};

use super::Emitted;
use super::descriptors::{ALLOCATABLE, Element, POINTER};
use super::function::{Emitter, only_operand};
use super::memory::Place;
use super::type_tags::Contents;
use super::values::Val;

/// The extent in the last dimension of an assumed-size array.
const ASSUMED_SIZE: i64 = -1;

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn descriptor_place(&self, address: PointerValue<'ctx>) -> Place<'ctx> {
        let align = self.unit.layouts.descriptor().layout(0, None).align;
        Place { contents: Contents::Descriptor, ..Place::new(address, align) }
    }

    fn field_place(&self, descriptor: &Val<'ctx>, field: DescriptorField) -> Emitted<Place<'ctx>> {
        if self.is_constant {
            return Err("it cannot be part of a global's value".into());
        }
        self.offset_place(self.descriptor_place(descriptor.pointer()?), field.offset)
    }

    fn field(&self, descriptor: &Val<'ctx>, field: DescriptorField) -> Emitted<IntValue<'ctx>> {
        let ty = self.unit.int_type(8 * field.size as u32)?;
        self.resize(
            self.load_scalar(self.field_place(descriptor, field)?, ty.into())?.into_int_value(),
            64,
            true,
        )
    }

    fn load_pointer(&self, place: Place<'ctx>) -> Emitted<PointerValue<'ctx>> {
        Ok(self.load_scalar(place, self.unit.pointer_type().into())?.into_pointer_value())
    }

    pub fn base_address(&self, descriptor: &Val<'ctx>) -> Emitted<PointerValue<'ctx>> {
        match descriptor {
            Val::Descriptor(known) => Ok(known.base),
            _ => self.load_pointer(
                self.field_place(descriptor, self.unit.layouts.descriptor().base_addr)?,
            ),
        }
    }

    pub fn element_bytes(&self, descriptor: &Val<'ctx>) -> Emitted<IntValue<'ctx>> {
        match descriptor {
            Val::Descriptor(known) => Ok(known.element.size),
            _ => self.field(descriptor, self.unit.layouts.descriptor().elem_len),
        }
    }

    pub fn extra(&self, descriptor: &Val<'ctx>) -> Emitted<IntValue<'ctx>> {
        match descriptor {
            Val::Descriptor(known) => Ok(known.extra),
            _ => self.field(descriptor, self.unit.layouts.descriptor().extra),
        }
    }

    /// `which` is 0 for the lower bound, 1 for the extent and 2 for the stride.
    pub fn dimension_field(
        &self,
        descriptor: &Val<'ctx>,
        dimension: usize,
        which: usize,
    ) -> Emitted<IntValue<'ctx>> {
        if let Val::Descriptor(known) = descriptor {
            return Ok(known
                .dimensions
                .get(dimension)
                .ok_or("the descriptor has no such dimension")?[which]);
        }
        let (layout, at) = (self.unit.layouts.descriptor(), dimension as u32);
        self.field(
            descriptor,
            [layout.lower_bound(at), layout.extent(at), layout.stride(at)][which],
        )
    }

    /// The size in bytes of the descriptor's dimensions.
    pub fn dimension_bytes(&self, descriptor: &Val<'ctx>, ty: Type) -> Emitted<IntValue<'ctx>> {
        let layout = self.unit.layouts.descriptor();
        let rank = match ty.rank() {
            Some(rank) => self.index_constant(rank as i64),
            None => self.field(descriptor, layout.rank)?,
        };
        self.multiply(rank, self.index_constant(layout.dimension_size as i64))
    }

    pub fn descriptor_size(&self, descriptor: &Val<'ctx>, ty: Type) -> Emitted<IntValue<'ctx>> {
        let scalar = self.unit.layouts.descriptor_of_rank(ty, 0).size;
        self.add(self.index_constant(scalar as i64), self.dimension_bytes(descriptor, ty)?)
    }

    fn description_place(&self, descriptor: &Val<'ctx>, ty: Type) -> Emitted<Place<'ctx>> {
        let in_scalar =
            self.field_place(descriptor, self.unit.layouts.descriptor().derived_type(0))?;
        Ok(Place {
            address: self.advance(
                in_scalar.address,
                self.dimension_bytes(descriptor, ty)?,
                true,
            )?,
            ..in_scalar
        })
    }

    fn description(&self, descriptor: &Val<'ctx>, ty: Type) -> Emitted<PointerValue<'ctx>> {
        let null = self.unit.pointer_type().const_null();
        if !Layouts::has_addendum(ty) {
            return Ok(null);
        }
        let mut place = self.description_place(descriptor, ty)?;
        if !ty.is_polymorphic() && ty.entity().element() == Type::NONE {
            // A descriptor of `type(*)` has an addendum only if its flag is set.
            let nothing = self.slot(Type::POINTER)?;
            self.store_scalar(null.into(), nothing)?;
            let flag = self.resize(self.extra(descriptor)?, 1, false)?;
            let chosen = self.builder.build_select(flag, place.address, nothing.address, "")?;
            place = Place::new(chosen.into_pointer_value(), nothing.align);
        }
        self.load_pointer(place)
    }

    pub fn dynamic_element(&self, descriptor: &Val<'ctx>, ty: Type) -> Emitted<Element<'ctx>> {
        if let Val::Descriptor(known) = descriptor {
            return Ok(known.element);
        }
        Ok(Element {
            size: self.element_bytes(descriptor)?,
            code: self.field(descriptor, self.unit.layouts.descriptor().type_code)?,
            description: self.description(descriptor, ty)?,
        })
    }

    fn as_result(&self, value: IntValue<'ctx>, result: Value) -> Emitted<Val<'ctx>> {
        Ok(self.resize(value, self.ty(result).int_bits().unwrap_or(64), true)?.into())
    }

    fn compare_with(
        &self,
        predicate: IntPredicate,
        value: IntValue<'ctx>,
        constant: i64,
    ) -> Emitted<Val<'ctx>> {
        Ok(self
            .builder
            .build_int_compare(predicate, value, self.index_constant(constant), "")?
            .into())
    }

    /// An address, or the one that a `boxchar` or a character function holds beside its length.
    fn held_address(&self, value: Value) -> Emitted<PointerValue<'ctx>> {
        match self.value(value)? {
            Val::Pair([address, _]) => Val::Scalar(address).pointer(),
            value => value.pointer(),
        }
    }

    /// `None` if `op` is not a query with one result.
    pub fn descriptor_query(&self, op: &Op) -> Emitted<Option<Val<'ctx>>> {
        use IntPredicate::{EQ, NE};
        use OpKind as K;
        let layout = self.unit.layouts.descriptor();
        let queried = || op.view::<view::Query>().descriptor;
        let subject = || self.value(queried());
        let field = |field| self.field(&subject()?, field);
        Ok(Some(match op.kind {
            K::BoxAddr if self.ty(queried()).is_box() => self.base_address(&subject()?)?.into(),
            K::BoxAddr => self.held_address(queried())?.into(),
            K::BoxElementSize => self.as_result(self.element_bytes(&subject()?)?, op.result())?,
            K::BoxTypeCode => self.as_result(field(layout.type_code)?, op.result())?,
            K::BoxRank => self.as_result(field(layout.rank)?, op.result())?,
            K::BoxTypeDesc => self.description(&subject()?, self.ty(queried()))?.into(),
            K::BoxIsArray => self.compare_with(NE, field(layout.rank)?, 0)?,
            K::BoxIsAlloc => self.compare_with(EQ, field(layout.attribute)?, ALLOCATABLE)?,
            K::BoxIsPointer => self.compare_with(EQ, field(layout.attribute)?, POINTER)?,
            K::BoxOffset => self.box_offset(op.view())?.into(),
            K::IsPresent => {
                let address = self.held_address(only_operand(op))?;
                let null = address.get_type().const_null();
                self.builder.build_int_compare(NE, address, null, "")?.into()
            }
            K::BoxCharLen => {
                let [_, length] = self.value(only_operand(op))?.pair()?;
                self.as_result(length.into_int_value(), op.result())?
            }
            K::AssumedSizeExtent => self.index_constant(ASSUMED_SIZE).into(),
            K::IsAssumedSizeExtent => {
                self.compare_with(EQ, self.index(only_operand(op))?, ASSUMED_SIZE)?
            }
            _ => return Ok(None),
        }))
    }

    fn box_offset(
        &self,
        view::BoxOffset { address, field }: view::BoxOffset,
    ) -> Emitted<PointerValue<'ctx>> {
        let (descriptor, ty) = (self.value(address)?, self.ty(address));
        Ok(match (ty.entity().kind(), field) {
            (TypeKind::BoxChar { .. }, _) => descriptor.pointer()?,
            (_, 0) => {
                self.field_place(&descriptor, self.unit.layouts.descriptor().base_addr)?.address
            }
            _ => self.description_place(&descriptor, ty)?.address,
        })
    }

    pub fn embox_char(
        &self,
        view::EmboxChar { address, length }: view::EmboxChar,
    ) -> Emitted<Val<'ctx>> {
        let length =
            self.resize(self.int(length)?, self.unit.layouts.target().pointer_bits(), true)?;
        Ok(Val::Pair([self.pointer(address)?.into(), length.into()]))
    }

    pub fn unbox_char(&mut self, op: &Op) -> Emitted<()> {
        let [address, length] = self.value(only_operand(op))?.pair()?;
        self.define(op.results[0], address.into());
        self.define(op.results[1], self.as_result(length.into_int_value(), op.results[1])?);
        Ok(())
    }

    pub fn box_dims(&mut self, op: &Op) -> Emitted<()> {
        let view::BoxDims { descriptor, dimension } = op.view();
        let (mut subject, index) = (self.value(descriptor)?, self.index(dimension)?);
        let known = index.get_zero_extended_constant().filter(|&dimension| dimension < 256);
        if known.is_none() {
            // Advance the descriptor's address by `index` dimensions, and read dimension 0 there.
            let size = self.index_constant(self.unit.layouts.descriptor().dimension_size as i64);
            subject = self.advance(subject.pointer()?, self.multiply(index, size)?, true)?.into();
        }
        for (which, &result) in op.results.iter().enumerate() {
            if self.use_counts[result.index()] > 0 {
                let value = self.dimension_field(&subject, known.unwrap_or(0) as usize, which)?;
                self.define(result, value.into());
            }
        }
        Ok(())
    }
}
