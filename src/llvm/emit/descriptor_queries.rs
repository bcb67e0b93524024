//! Reading descriptors, and the address and length of a `boxchar`.

use firabi_abi::DescriptorField;
use firabi_ir::{Op, OpKind, Type, TypeKind, Value};
use firabi_passes::Layouts;
use inkwell::IntPredicate;
use inkwell::values::{IntValue, PointerValue};

use super::Emitted;
use super::descriptors::{ALLOCATABLE, Element, POINTER};
use super::function::Emitter;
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

    /// The bytes that the dimensions take.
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
            // A descriptor of `type(*)` has an addendum only if it says so.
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

    /// `None` if `op` is not a query with one result.
    pub fn descriptor_query(&self, op: &Op) -> Emitted<Option<Val<'ctx>>> {
        use OpKind as K;
        let layout = self.unit.layouts.descriptor();
        let (subject, ty) = (|| self.value(op.operands[0]), || self.ty(op.operands[0]));
        let integer = |field| self.as_result(self.field(&subject()?, field)?, op.result());
        let test = |predicate, value, constant| {
            self.builder.build_int_compare(predicate, value, self.index_constant(constant), "")
        };
        // A `boxchar` and a character function are present when their address is.
        let address = || {
            subject()
                .and_then(|value| value.pair().map_or(value, |parts| parts[0].into()).pointer())
        };
        Ok(Some(match op.kind {
            K::BoxAddr if ty().is_box() => self.base_address(&subject()?)?.into(),
            K::BoxAddr => address()?.into(),
            K::IsPresent => self
                .builder
                .build_int_compare(
                    IntPredicate::NE,
                    address()?,
                    address()?.get_type().const_null(),
                    "",
                )?
                .into(),
            K::BoxCharLen => self.as_result(subject()?.pair()?[1].into_int_value(), op.result())?,
            K::BoxElementSize => self.as_result(self.element_bytes(&subject()?)?, op.result())?,
            K::BoxTypeCode => integer(layout.type_code)?,
            K::BoxRank => integer(layout.rank)?,
            K::BoxTypeDesc => self.description(&subject()?, ty())?.into(),
            K::BoxIsArray => {
                test(IntPredicate::NE, self.field(&subject()?, layout.rank)?, 0)?.into()
            }
            K::BoxIsAlloc => {
                test(IntPredicate::EQ, self.field(&subject()?, layout.attribute)?, ALLOCATABLE)?
                    .into()
            }
            K::BoxIsPointer => {
                test(IntPredicate::EQ, self.field(&subject()?, layout.attribute)?, POINTER)?.into()
            }
            K::BoxOffset if matches!(ty().entity().kind(), TypeKind::BoxChar { .. }) => subject()?,
            K::BoxOffset if op.attrs.int("field") == Some(0) => {
                self.field_place(&subject()?, layout.base_addr)?.address.into()
            }
            K::BoxOffset => self.description_place(&subject()?, ty())?.address.into(),
            K::AssumedSizeExtent => self.index_constant(ASSUMED_SIZE).into(),
            K::IsAssumedSizeExtent => {
                test(IntPredicate::EQ, self.index(op.operands[0])?, ASSUMED_SIZE)?.into()
            }
            _ => return Ok(None),
        }))
    }

    pub fn embox_char(&self, op: &Op) -> Emitted<Val<'ctx>> {
        let length = self.resize(
            self.int(op.operands[1])?,
            self.unit.layouts.target().pointer_bits(),
            true,
        )?;
        Ok(Val::Pair([self.pointer(op.operands[0])?.into(), length.into()]))
    }

    /// `fir.unboxchar` and `fir.box_dims`, which have several results.
    pub fn unbox(&mut self, op: &Op) -> Emitted<()> {
        let mut subject = self.value(op.operands[0])?;
        if let Val::Pair([address, length]) = subject {
            self.define(op.results[0], address.into());
            self.define(op.results[1], self.as_result(length.into_int_value(), op.results[1])?);
            return Ok(());
        }
        let index = self.index(op.operands[1])?;
        let known = index.get_zero_extended_constant().filter(|&dimension| dimension < 256);
        if known.is_none() {
            // Dimension n lies where dimension 0 of a descriptor further on would.
            let skipped = self.multiply(
                index,
                self.index_constant(self.unit.layouts.descriptor().dimension_size as i64),
            )?;
            subject = self.advance(subject.pointer()?, skipped, true)?.into();
        }
        for (which, &result) in op.results.iter().enumerate() {
            if self.use_counts[result.index()] > 0 {
                self.define(
                    result,
                    self.dimension_field(&subject, known.unwrap_or(0) as usize, which)?.into(),
                );
            }
        }
        Ok(())
    }
}
