//! `fir.convert`.

use firabi_ir::{Type, TypeKind};
use inkwell::IntPredicate;
use inkwell::types::{BasicTypeEnum, FloatType};
use inkwell::values::{BasicValueEnum, FloatValue, IntValue};

use super::function::Emitter;
use super::values::{Holding, Val};
use super::{Emitted, Failure};

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn resize(
        &self,
        value: IntValue<'ctx>,
        bits: u32,
        is_signed: bool,
    ) -> Emitted<IntValue<'ctx>> {
        if value.get_type().get_bit_width() == bits {
            return Ok(value);
        }
        Ok(self.builder.build_int_cast_sign_flag(
            value,
            self.unit.int_type(bits)?,
            is_signed,
            "",
        )?)
    }

    pub fn float_cast(
        &self,
        mut value: FloatValue<'ctx>,
        to: FloatType<'ctx>,
    ) -> Emitted<FloatValue<'ctx>> {
        if value.get_type() != to && value.get_type().get_bit_width() == to.get_bit_width() {
            // `half` and `bfloat` have one width, and LLVM's cast would only keep the bits.
            value = self.builder.build_float_ext(value, self.unit.context.f32_type(), "")?;
        }
        Ok(self.builder.build_float_cast(value, to, "")?)
    }

    pub fn convert(&self, value: Val<'ctx>, from: Type, to: Type) -> Emitted<Val<'ctx>> {
        let impossible = || Failure(format!("`{from}` cannot be converted to `{to}`"));
        match (&value, self.unit.holding(from), self.unit.holding(to)) {
            _ if from == to => Ok(value),
            (Val::Descriptor(_), ..) if to.is_box() => Ok(value),
            (&Val::Scalar(scalar), _, Holding::Scalar) => {
                Ok(self.convert_scalar(scalar, from, to)?.ok_or_else(impossible)?.into())
            }
            (Val::Pair(parts), Holding::Pair(old), Holding::Pair(new)) => {
                let part = |at: usize| {
                    self.convert_scalar(parts[at], old[at], new[at])?.ok_or_else(impossible)
                };
                Ok(Val::Pair([part(0)?, part(1)?]))
            }
            // Two declarations of one `SEQUENCE` or `BIND(C)` type.
            (_, Holding::Aggregate, Holding::Aggregate)
                if self.unit.layouts.of(from)? == self.unit.layouts.of(to)? =>
            {
                Ok(value)
            }
            _ => Err(impossible()),
        }
    }

    fn convert_scalar(
        &self,
        value: BasicValueEnum<'ctx>,
        from: Type,
        to: Type,
    ) -> Emitted<Option<BasicValueEnum<'ctx>>> {
        use {BasicTypeEnum as T, BasicValueEnum as V};
        let b = &self.builder;
        let is_logical = |ty: Type| matches!(ty.kind(), TypeKind::Logical { .. });
        let is_signed = !from.is_unsigned() && from != Type::I1 && from.int_bits().is_some();
        Ok(Some(match (value, self.unit.value_type(to)?) {
            (V::PointerValue(address), T::PointerType(ty)) => {
                b.build_pointer_cast(address, ty, "")?.into()
            }
            (V::PointerValue(address), T::IntType(ty)) => {
                b.build_ptr_to_int(address, ty, "")?.into()
            }
            (V::IntValue(int), T::PointerType(ty)) => b.build_int_to_ptr(int, ty, "")?.into(),
            // Any value but zero is true, and true becomes one.
            (V::IntValue(int), T::IntType(ty))
                if from != Type::I1 && (is_logical(from) || is_logical(to)) =>
            {
                let truth =
                    b.build_int_compare(IntPredicate::NE, int, int.get_type().const_zero(), "")?;
                self.resize(truth, ty.get_bit_width(), false)?.into()
            }
            (V::IntValue(int), T::IntType(ty)) => {
                self.resize(int, ty.get_bit_width(), is_signed)?.into()
            }
            (V::IntValue(int), T::FloatType(ty)) if is_signed => {
                b.build_signed_int_to_float(int, ty, "")?.into()
            }
            (V::IntValue(int), T::FloatType(ty)) => {
                b.build_unsigned_int_to_float(int, ty, "")?.into()
            }
            (V::FloatValue(float), T::FloatType(ty)) => self.float_cast(float, ty)?.into(),
            // As in flang, a value out of range gives the nearest integer, not an undefined one.
            (V::FloatValue(float), T::IntType(ty)) => {
                let name = if to.is_unsigned() { "llvm.fptoui.sat" } else { "llvm.fptosi.sat" };
                self.intrinsic_value(name, &[ty.into(), float.get_type().into()], &[value])?
            }
            (_, ty) if ty == value.get_type() => value,
            _ => return Ok(None),
        }))
    }
}
