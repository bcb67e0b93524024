//! Translates FIR's types to LLVM's.

use firabi_abi::Arch;
use firabi_ir::{FloatKind, Type, TypeKind};
use inkwell::AddressSpace;
use inkwell::types::{
    BasicMetadataTypeEnum, BasicType, BasicTypeEnum, FunctionType, IntType, PointerType,
};
use rustc_hash::FxHashMap;

use super::{Emitted, Failure, Unit, limits};

pub type Cache<'ctx> = FxHashMap<Type, BasicTypeEnum<'ctx>>;

impl<'ctx> Unit<'_, 'ctx> {
    pub fn pointer_type(&self) -> PointerType<'ctx> {
        self.context.ptr_type(AddressSpace::default())
    }

    pub fn int_type(&self, bits: u32) -> Emitted<IntType<'ctx>> {
        let bits = bits.try_into().map_err(|_| "an integer needs a width")?;
        Ok(self.context.custom_width_int_type(bits)?)
    }

    /// A type of `size` bytes with no alignment. inkwell counts elements in 32 bits.
    pub fn bytes_type(&self, size: u64) -> BasicTypeEnum<'ctx> {
        let bytes = |count: u64| self.context.i8_type().array_type(count as u32);
        if size <= u32::MAX.into() {
            return bytes(size).into();
        }
        let whole = bytes(1 << 31).array_type((size >> 31) as u32);
        self.context.struct_type(&[whole.into(), bytes(size % (1 << 31)).into()], true).into()
    }

    /// The type of an argument or result. A descriptor is passed as its address.
    pub fn value_type(&self, ty: Type) -> Emitted<BasicTypeEnum<'ctx>> {
        if ty.is_box() || ty.is_address() && !matches!(ty.kind(), TypeKind::OpaquePointer { .. }) {
            return Ok(self.pointer_type().into());
        }
        self.memory_type(ty)
    }

    /// A type with the size that `ty` has in memory, and with its members if LLVM would give them
    /// the same offsets.
    pub fn memory_type(&self, ty: Type) -> Emitted<BasicTypeEnum<'ctx>> {
        if let Some(&known) = self.types.borrow().get(&ty) {
            return Ok(known);
        }
        let converted = firabi_ir::recurse(|| self.convert(ty))?;
        self.types.borrow_mut().insert(ty, converted);
        Ok(converted)
    }

    pub fn function_type(
        &self,
        inputs: &[Type],
        results: &[Type],
        is_variadic: bool,
    ) -> Emitted<FunctionType<'ctx>> {
        let passed = |ty: Type| {
            let converted = self.value_type(ty)?;
            limits::DIRECT_VALUE.check(self.data.get_abi_size(&converted)).map(|()| converted)
        };
        let inputs = inputs.iter().map(|&ty| passed(ty).map(BasicMetadataTypeEnum::from));
        let inputs = inputs.collect::<Emitted<Vec<_>>>()?;
        let results = results.iter().map(|&ty| passed(ty)).collect::<Emitted<Vec<_>>>()?;
        Ok(match results[..] {
            [] => self.context.void_type().fn_type(&inputs, is_variadic),
            [only] => only.fn_type(&inputs, is_variadic),
            _ => self.context.struct_type(&results, false).fn_type(&inputs, is_variadic),
        })
    }

    fn convert(&self, ty: Type) -> Emitted<BasicTypeEnum<'ctx>> {
        // This also refuses a type that the target lacks, on which LLVM would abort.
        let size = self.layouts.of(ty)?.size;
        let context = self.context;
        let array = |element: Type| {
            let count = size.checked_div(self.layouts.of(element)?.size).unwrap_or(0);
            Ok::<_, Failure>(match u32::try_from(count) {
                Ok(count) => self.memory_type(element)?.array_type(count).into(),
                Err(_) => self.bytes_type(size),
            })
        };
        Ok(match *ty.kind() {
            TypeKind::Int { bits, .. } => self.int_type(bits)?.into(),
            TypeKind::Index => context.i64_type().into(),
            TypeKind::Logical { kind } | TypeKind::Char { kind, len: Some(1) } => {
                self.int_type(8 * u32::from(kind))?.into()
            }
            TypeKind::Char { kind, .. } => array(Type::int(8 * u32::from(kind)))?,
            TypeKind::Float(FloatKind::F16) => context.f16_type().into(),
            TypeKind::Float(FloatKind::BF16) => context.bf16_type().into(),
            TypeKind::Float(FloatKind::F32) => context.f32_type().into(),
            TypeKind::Float(FloatKind::F64) => context.f64_type().into(),
            TypeKind::Float(FloatKind::F80) => context.x86_f80_type().into(),
            TypeKind::Float(FloatKind::F128) => context.f128_type().into(),
            TypeKind::Complex(part) => {
                context.struct_type(&[self.memory_type(part)?; 2], false).into()
            }
            TypeKind::BoxChar { .. } => {
                let length = self.memory_type(self.layouts.size_type())?;
                context.struct_type(&[self.pointer_type().into(), length], false).into()
            }
            TypeKind::OpaquePointer { address_space } => {
                // LLVM's other back ends abort on these, or give them meanings of their own.
                let target = self.layouts.target();
                let highest = if target.is_gpu() {
                    6
                } else if target.arch() == Arch::X86_64 {
                    258
                } else {
                    0
                };
                if address_space > highest {
                    return Err(Failure(format!("{target} has no address space {address_space}")));
                }
                let space =
                    address_space.try_into().map_err(|()| "the address space is too large")?;
                context.ptr_type(space).into()
            }
            _ if ty.is_address() || ty.memref().is_some() => self.pointer_type().into(),
            TypeKind::Box { .. } => array(self.layouts.size_type())?,
            TypeKind::Array { element, .. } => array(element)?,
            TypeKind::Vector { len, element } => {
                match (self.memory_type(element)?, u32::try_from(len)) {
                    (BasicTypeEnum::IntType(lane), Ok(len @ 1..)) => lane.vec_type(len).into(),
                    (BasicTypeEnum::FloatType(lane), Ok(len @ 1..)) => lane.vec_type(len).into(),
                    _ => return Err(Failure(format!("`{ty}` is not a vector of numbers"))),
                }
            }
            TypeKind::Record(_) | TypeKind::Tuple(_) => self.structure(ty, size)?,
            _ => return Err(Failure(format!("the type `{ty}` is not lowered yet"))),
        })
    }

    fn structure(&self, ty: Type, size: u64) -> Emitted<BasicTypeEnum<'ctx>> {
        let members = (0..).map_while(|index| ty.member(index));
        let mut members =
            members.map(|member| self.memory_type(member)).collect::<Emitted<Vec<_>>>()?;
        let is_packed = ty.record().is_some_and(|record| record.is_packed());
        let natural = self.context.struct_type(&members, is_packed);
        let is_placed_alike = |at: u32| {
            self.data.offset_of_element(&natural, at) == self.layouts.offset(ty, at.into()).ok()
        };
        if self.data.get_abi_size(&natural) != size
            || !(0..members.len() as u32).all(is_placed_alike)
        {
            members = vec![self.bytes_type(size)];
        }
        let Some(record) = ty.record() else {
            return Ok(self.context.struct_type(&members, false).into());
        };
        let named = self.context.opaque_struct_type(record.name().as_str());
        named.set_body(&members, is_packed);
        Ok(named.into())
    }
}
