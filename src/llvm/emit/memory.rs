//! Stack slots, loads, stores and copies.

use firabi_abi::Layout;
use firabi_ir::view::{self, View};
use firabi_ir::{Effects, Op, OpKind, Type, TypeKind, Value, key};
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    BasicValue, BasicValueEnum, InstructionOpcode, InstructionValue, IntValue, PointerValue,
};

use super::function::Emitter;
use super::type_tags::Contents;
use super::values::{Holding, Val};
use super::{Emitted, Failure, limits};

/// How many operations to search for the uses of a loaded aggregate, before giving up and copying
/// it.
const LOOKAHEAD: usize = 48;

#[derive(Clone, Copy)]
pub struct Place<'ctx> {
    pub address: PointerValue<'ctx>,
    pub align: u64,
    pub is_volatile: bool,
    pub contents: Contents,
}

impl<'ctx> Place<'ctx> {
    pub fn new(address: PointerValue<'ctx>, align: u64) -> Self {
        Self { address, align, is_volatile: false, contents: Contents::Unknown }
    }

    fn apply_to(self, access: Option<InstructionValue<'ctx>>) -> Emitted<()> {
        let access = access.ok_or("LLVM has made no instruction")?;
        let volatility = if self.is_volatile { access.set_volatile(true) } else { Ok(()) };
        volatility
            .and(access.set_alignment(self.align as u32))
            .map_err(|error| Failure(error.to_string()))
    }
}

/// The alignment for an array of bytes. It may be the storage of an `equivalence`, and so hold any
/// type that fits in it.
pub fn shared_align(ty: Type) -> u64 {
    match *ty.extents() {
        [Some(size @ 1..)] if ty.element() == Type::I8 => 1 << size.min(16).ilog2(),
        _ => 1,
    }
}

impl<'ctx> Emitter<'_, 'ctx> {
    /// A stack slot that is allocated once, on entry.
    pub fn slot_of(&self, ty: BasicTypeEnum<'ctx>, align: u64) -> Emitted<Place<'ctx>> {
        if self.is_constant {
            return Err("it cannot be part of a global's value".into());
        }
        if let Some(limit) = limits::stack_frame(self.unit.layouts.target()) {
            let size = self.unit.data.get_abi_size(&ty);
            self.slot_bytes.set(self.slot_bytes.get().next_multiple_of(align) + size);
            limit.check(self.slot_bytes.get())?;
        }
        self.allocated(self.slots.build_alloca(ty, "")?, align, &self.slots)
    }

    fn allocated(
        &self,
        alloca: PointerValue<'ctx>,
        align: u64,
        builder: &inkwell::builder::Builder<'ctx>,
    ) -> Emitted<Place<'ctx>> {
        Place::new(alloca, align).apply_to(alloca.as_instruction())?;
        // The stack has an address space of its own on some GPUs.
        Ok(Place::new(builder.build_pointer_cast(alloca, self.unit.pointer_type(), "")?, align))
    }

    pub fn slot(&self, ty: Type) -> Emitted<Place<'ctx>> {
        match ty.kind() {
            TypeKind::Box { .. } => self.descriptor_slot(self.unit.layouts.of(ty)?),
            _ => self.slot_of(self.unit.memory_type(ty)?, self.unit.layouts.of(ty)?.align),
        }
    }

    /// The slot has room for an addendum, because a conversion to `!fir.box<none>` gives a type
    /// that has one.
    pub fn descriptor_slot(&self, layout: Layout) -> Emitted<Place<'ctx>> {
        let slot = self.slot_of(self.unit.bytes_type(layout.size + 16), layout.align)?;
        Ok(Place { contents: Contents::Descriptor, ..slot })
    }

    pub fn copy_to_slot(&self, value: &Val<'ctx>, ty: Type) -> Emitted<Place<'ctx>> {
        let slot = self.slot(ty)?;
        self.store(value, ty, slot).map(|()| slot)
    }

    pub fn offset_place(&self, place: Place<'ctx>, offset: u64) -> Emitted<Place<'ctx>> {
        let address = self.advance(place.address, self.index_constant(offset as i64), true)?;
        Ok(Place { address, align: 1 << (place.align | offset).trailing_zeros(), ..place })
    }

    pub fn load_scalar(
        &self,
        place: Place<'ctx>,
        ty: BasicTypeEnum<'ctx>,
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let value = self.builder.build_load(ty, place.address, "")?;
        self.access(place, value.as_instruction_value()).map(|()| value)
    }

    pub fn store_scalar(&self, value: BasicValueEnum<'ctx>, place: Place<'ctx>) -> Emitted<()> {
        self.access(place, Some(self.builder.build_store(place.address, value)?))
    }

    fn access(&self, place: Place<'ctx>, access: Option<InstructionValue<'ctx>>) -> Emitted<()> {
        place.apply_to(access)?;
        access.map_or(Ok(()), |access| self.unit.tag_access(access, place.contents))
    }

    /// The value at `place`. An aggregate or a descriptor is not copied.
    pub fn view(&self, place: Place<'ctx>, ty: Type) -> Emitted<Val<'ctx>> {
        Ok(match self.unit.holding(ty) {
            Holding::Scalar if ty.is_box() => place.address.into(),
            Holding::Scalar => Val::Scalar(self.load_scalar(place, self.unit.value_type(ty)?)?),
            Holding::Pair(types) => {
                let offsets = self.unit.pair_offsets(ty)?;
                let part = |at: usize| {
                    self.load_scalar(
                        self.offset_place(place, offsets[at])?,
                        self.unit.value_type(types[at])?,
                    )
                };
                Val::Pair([part(0)?, part(1)?])
            }
            Holding::Aggregate => Val::Memory(place),
        })
    }

    pub fn store(&self, value: &Val<'ctx>, ty: Type, place: Place<'ctx>) -> Emitted<()> {
        let size = || Ok::<_, Failure>(self.index_constant(self.unit.layouts.of(ty)?.size as i64));
        match value {
            Val::Scalar(_) if ty.is_box() => {
                let source = self.descriptor_place(value.pointer()?);
                self.copy(place, source, self.descriptor_size(value, ty)?, true)
            }
            &Val::Scalar(value) => self.store_scalar(value, place),
            Val::Pair(parts) => {
                let mut placed = parts.iter().zip(self.unit.pair_offsets(ty)?);
                placed.try_for_each(|(&part, offset)| {
                    self.store_scalar(part, self.offset_place(place, offset)?)
                })
            }
            Val::Image(image) if image.is_zero() => {
                self.fill(place, self.unit.context.i8_type().const_zero(), size()?)
            }
            _ => {
                // A whole stack slot or a constant cannot partly overlap another object of the same
                // size, so `memcpy` is safe for those.
                let (source, whole) = (self.place_of(value, ty)?, self.unit.memory_type(ty)?);
                let is_slot = |place: Place<'ctx>| {
                    let made_by = place.address.as_instruction();
                    made_by.is_some_and(|it| it.get_allocated_type().is_ok_and(|it| it == whole))
                };
                let is_apart = matches!(value, Val::Image(_)) || is_slot(source) || is_slot(place);
                self.copy(place, source, size()?, !is_apart)
            }
        }
    }

    fn copy(
        &self,
        to: Place<'ctx>,
        from: Place<'ctx>,
        size: IntValue<'ctx>,
        may_overlap: bool,
    ) -> Emitted<()> {
        let (to_align, from_align) = (to.align as u32, from.align as u32);
        let call = match may_overlap {
            true => {
                self.builder.build_memmove(to.address, to_align, from.address, from_align, size)?
            }
            false => {
                self.builder.build_memcpy(to.address, to_align, from.address, from_align, size)?
            }
        };
        self.set_volatility(call, to.is_volatile || from.is_volatile);
        let alike = call.as_instruction().filter(|_| to.contents == from.contents);
        alike.map_or(Ok(()), |call| self.unit.tag_access(call, to.contents))
    }

    fn fill(&self, place: Place<'ctx>, byte: IntValue<'ctx>, size: IntValue<'ctx>) -> Emitted<()> {
        let call = self.builder.build_memset(place.address, place.align as u32, byte, size)?;
        self.set_volatility(call, place.is_volatile);
        Ok(())
    }

    fn set_volatility(&self, memory_intrinsic: PointerValue<'ctx>, is_volatile: bool) {
        if let Some(call) = memory_intrinsic.as_instruction().filter(|_| is_volatile) {
            call.set_operand(3, self.unit.context.bool_type().const_all_ones());
        }
    }

    /// The memory that `address` points to, as `op` accesses it.
    fn accessed(&self, op: &Op, address: Value) -> Emitted<Place<'ctx>> {
        let ty = self.ty(address);
        let natural = || {
            Ok::<_, Failure>(
                ty.pointee()
                    .map(|pointee| self.unit.layouts.of(pointee))
                    .transpose()?
                    .map_or(1, |layout| layout.align),
            )
        };
        let align = op.attrs.read(key::ALIGN).map_or_else(natural, Ok)?;
        let contents = ty.pointee().map_or(Contents::Unknown, Contents::of);
        Ok(Place {
            address: self.pointer(address)?,
            align,
            is_volatile: ty.is_volatile(),
            contents,
        })
    }

    pub fn alloca(&mut self, op: &Op) -> Emitted<()> {
        let view::Allocation { lengths, extents, ty } = op.view();
        // Split the type into a unit of fixed size and a count.
        let (unit_type, mut count) = match *ty.element().kind() {
            TypeKind::Char { kind, len: None } => (
                Type::int(8 * u32::from(kind)),
                self.index(*lengths.first().ok_or("it needs a length")?)?,
            ),
            _ if ty.extents().contains(&None) => (ty.element(), self.index_constant(1)),
            _ => (ty, self.index_constant(1)),
        };
        if unit_type != ty {
            for &extent in ty.extents().iter().flatten() {
                count = self.multiply(count, self.index_constant(extent as i64))?;
            }
        }
        for &extent in extents {
            count = self.multiply(count, self.index(extent)?)?;
        }
        let layout = self.unit.layouts.of(unit_type)?;
        let align = op.attrs.read(key::ALIGN).unwrap_or(1).max(layout.align).max(shared_align(ty));
        let place = match count.get_sign_extended_constant() {
            Some(1) if ty.is_box() => self.descriptor_slot(Layout::new(layout.size, align))?,
            Some(1) => self.slot_of(self.unit.memory_type(unit_type)?, align)?,
            Some(count) => {
                let whole = Type::array(unit_type, Some(count.max(0) as u64));
                self.slot_of(self.unit.memory_type(whole)?, align)?
            }
            None => {
                let alloca = self.builder.build_array_alloca(
                    self.unit.memory_type(unit_type)?,
                    count,
                    "",
                )?;
                self.allocated(alloca, align, &self.builder)?
            }
        };
        self.define(op.result(), place.address.into());
        Ok(())
    }

    pub fn load_op(&mut self, op: &Op) -> Emitted<()> {
        let view::Load { address } = op.view();
        let (place, ty) = (self.accessed(op, address)?, self.ty(op.result()));
        let mut value = self.view(place, ty)?;
        let is_in_place = ty.is_box() || matches!(value, Val::Memory(_));
        if is_in_place && (place.is_volatile || !self.is_used_up_before_any_write(op.result())) {
            let slot = self.slot(ty)?;
            let size = match ty.is_box() {
                true => self.descriptor_size(&value, ty)?,
                false => self.index_constant(self.unit.layouts.of(ty)?.size as i64),
            };
            self.copy(slot, place, size, false)?;
            value = self.view(slot, ty)?;
        }
        self.define(op.result(), value);
        Ok(())
    }

    /// Whether all uses of a loaded value come before the next write to memory, and none keeps a
    /// reference to the value's memory.
    fn is_used_up_before_any_write(&self, value: Value) -> bool {
        use OpKind as K;
        let mut left = self.use_counts[value.index()] as usize;
        for op in self.upcoming.iter().take(LOOKAHEAD).map(|&op| &self.body[op]) {
            let uses = op.uses().filter(|&used| used == value).count();
            let only_reads = matches!(
                op.kind,
                K::Store
                    | K::SaveResult
                    | K::BoxAddr
                    | K::BoxDims
                    | K::BoxElementSize
                    | K::BoxTypeCode
                    | K::BoxTypeDesc
                    | K::BoxRank
                    | K::ArrayCoor
                    | K::CoordinateOf
                    | K::Rebox
                    | K::Embox
            );
            if uses > 0 && !only_reads {
                return false;
            }
            left -= uses;
            if left == 0
                || !matches!(
                    op.kind.effects(),
                    Effects::Pure | Effects::Reads | Effects::Marks | Effects::Allocates
                )
            {
                break;
            }
        }
        left == 0
    }

    pub fn store_op(&self, op: &Op, value: Value, address: Value) -> Emitted<()> {
        let (value, ty, place) = (self.value(value)?, self.ty(value), self.accessed(op, address)?);
        if !ty.is_box() || !op.attrs.holds(key::KEEPS_TYPE) {
            return self.store(&value, ty, place);
        }
        let (source, layout) =
            (self.descriptor_place(value.pointer()?), self.unit.layouts.descriptor());
        self.copy(place, source, self.index_constant(layout.version.offset as i64), true)?;
        let dimensions = |place| self.offset_place(place, layout.lower_bound(0).offset);
        self.copy(dimensions(place)?, dimensions(source)?, self.dimension_bytes(&value, ty)?, true)
    }

    pub fn copy_value(&self, op: &Op) -> Emitted<()> {
        let view::CopyValue { from, to, no_overlap } = op.view();
        let size = self.unit.layouts.of(self.ty(from).pointee().unwrap_or(Type::NONE))?.size;
        let (from, to) = (self.accessed(op, from)?, self.accessed(op, to)?);
        self.copy(to, from, self.index_constant(size as i64), !no_overlap)
    }

    pub fn copy_or_fill_bytes(&self, op: &Op) -> Emitted<()> {
        let is_volatile = op.attrs.or_empty(key::IS_VOLATILE);
        let bytes = |at| self.pointer(at).map(|it| Place { is_volatile, ..Place::new(it, 1) });
        if let Some(view::FillBytes { to, byte, size }) = view::FillBytes::of(op) {
            return self.fill(bytes(to)?, self.resize(self.int(byte)?, 8, false)?, self.int(size)?);
        }
        let view::CopyBytes { to, from, size } = op.view();
        self.copy(bytes(to)?, bytes(from)?, self.int(size)?, op.kind == OpKind::MemMove)
    }

    pub fn stack_save(&mut self, op: &Op) -> Emitted<()> {
        let address_space = self.unit.layouts.target().address_spaces().alloca;
        let ty = self.unit.value_type(Type::new(TypeKind::OpaquePointer { address_space }))?;
        let saved = self.intrinsic_value("llvm.stacksave", &[ty], &[])?;
        self.define(op.result(), saved.into());
        Ok(())
    }

    pub fn stack_restore(&self, view::StackRestore { saved }: view::StackRestore) -> Emitted<()> {
        self.call_on_address("llvm.stackrestore", saved, &[])
    }

    pub fn prefetch(&self, prefetch: view::Prefetch) -> Emitted<()> {
        let view::Prefetch { address, is_write, is_data, locality } = prefetch;
        let locality = locality.unwrap_or(3).clamp(0, 3) as u64;
        self.call_on_address("llvm.prefetch", address, &[is_write.into(), locality, is_data.into()])
    }

    /// LLVM accepts lifetime markers only on an `alloca` itself. Without them the slot is always live.
    pub fn lifetime(&self, intrinsic: &'static str, marker: view::Lifetime) -> Emitted<()> {
        match self.pointer(marker.address)?.as_instruction().map(InstructionValue::get_opcode) {
            Some(InstructionOpcode::Alloca) => self.call_on_address(intrinsic, marker.address, &[]),
            _ => Ok(()),
        }
    }

    /// Calls an intrinsic that takes an address and then 32-bit constants.
    fn call_on_address(&self, name: &'static str, address: Value, flags: &[u64]) -> Emitted<()> {
        let (address, int) = (self.pointer(address)?, self.unit.context.i32_type());
        let flags = flags.iter().map(|&flag| int.const_int(flag, false).into());
        let arguments: Vec<_> = std::iter::once(address.into()).chain(flags).collect();
        self.intrinsic(name, &[address.get_type().into()], &arguments).map(drop)
    }
}
