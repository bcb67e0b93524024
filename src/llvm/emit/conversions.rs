//! `fir.convert`.

use std::cmp::Ordering;

use firabi_ir::{Type, TypeKind};
use inkwell::IntPredicate;
use inkwell::types::{BasicTypeEnum, FloatType};
use inkwell::values::{BasicValueEnum, FloatValue, InstructionOpcode as Opcode, IntValue};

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

    /// Emits LLVM's cast instruction `name`, to or from a real.
    pub fn cast(
        &self,
        name: &str,
        value: BasicValueEnum<'ctx>,
        to: BasicTypeEnum<'ctx>,
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let opcode = match name {
            "sitofp" => Opcode::SIToFP,
            "uitofp" => Opcode::UIToFP,
            "fptosi" => Opcode::FPToSI,
            "fptoui" => Opcode::FPToUI,
            "fpext" => Opcode::FPExt,
            _ => Opcode::FPTrunc,
        };
        self.operate(name, &[value], to, |only| {
            Ok(self.builder.build_cast(opcode, only[0], to, "")?)
        })
    }

    pub fn float_cast(
        &self,
        value: FloatValue<'ctx>,
        to: FloatType<'ctx>,
    ) -> Emitted<FloatValue<'ctx>> {
        let name = match value.get_type().get_bit_width().cmp(&to.get_bit_width()) {
            _ if value.get_type() == to => return Ok(value),
            Ordering::Less => "fpext",
            Ordering::Greater => "fptrunc",
            // `half` and `bfloat` have one width, and LLVM has no cast between them.
            Ordering::Equal if to.get_bit_width() == 16 => {
                return self.float_cast(self.float_cast(value, self.unit.context.f32_type())?, to);
            }
            Ordering::Equal => return Err("LLVM has no cast between these reals".into()),
        };
        Ok(self.cast(name, value.into(), to.into())?.into_float_value())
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
            (V::IntValue(_), ty @ T::FloatType(_)) => {
                self.cast(if is_signed { "sitofp" } else { "uitofp" }, value, ty)?
            }
            (V::FloatValue(float), T::FloatType(ty)) => self.float_cast(float, ty)?.into(),
            // As in flang, a value out of range gives the nearest integer, not an undefined one.
            (V::FloatValue(float), T::IntType(ty)) if self.is_strict => {
                self.saturate_strictly(float, ty, !to.is_unsigned())?
            }
            (V::FloatValue(float), T::IntType(ty)) => {
                let name = if to.is_unsigned() { "llvm.fptoui.sat" } else { "llvm.fptosi.sat" };
                self.intrinsic_value(name, &[ty.into(), float.get_type().into()], &[value])?
            }
            (_, ty) if ty == value.get_type() => value,
            _ => return Ok(None),
        }))
    }
}
