//! Optimisation barriers. Each is the result of empty inline assembly, which costs no instruction.

use firabi_abi::Arch;
use inkwell::attributes::AttributeLoc;
use inkwell::builder::Builder;
use inkwell::types::BasicType;
use inkwell::values::{BasicValueEnum, FloatValue, IntValue};

use super::Emitted;
use super::function::Emitter;

/// `memory(inaccessiblemem: readwrite)`, which orders it with calls but not with loads and stores.
const INACCESSIBLE_MEMORY: u64 = 0b11_00;

impl<'ctx> Emitter<'_, 'ctx> {
    /// Hides a value from LLVM and fixes where it is computed, as `firabi.pinned` asks.
    pub fn pin(&self, value: BasicValueEnum<'ctx>) -> Emitted<BasicValueEnum<'ctx>> {
        let is_in_sse_register = self.unit.layouts.target().arch() == Arch::X86_64
            && matches!(value, BasicValueEnum::FloatValue(it)
                if [32, 64].contains(&it.get_type().get_bit_width()));
        match is_in_sse_register && !self.is_constant {
            true => self.pass_through(&self.builder, value, "=x,0", true),
            false => self.fence(value),
        }
    }

    /// Returns the same bits, but hides their origin from LLVM. They are XORed with a zero that
    /// passes through a barrier once, on entry to the function, so a loop that uses them can still
    /// be vectorised.
    pub fn obscure(&self, bits: IntValue<'ctx>) -> Emitted<IntValue<'ctx>> {
        if self.is_constant || self.unit.layouts.target().is_gpu() {
            return Ok(bits);
        }
        let zero = match self.hidden_zero.get() {
            Some(zero) => zero,
            None => {
                let zero = self.unit.context.i32_type().const_zero().into();
                self.pass_through(&self.slots, zero, "=r,0", false)?.into_int_value()
            }
        };
        self.hidden_zero.set(Some(zero));
        let zero = self.resize(zero, bits.get_type().get_bit_width(), true)?;
        Ok(self.builder.build_xor(bits, zero, "")?)
    }

    /// The bits of a real. Each `bfloat` goes through a barrier of its own: LLVM would recognise a
    /// change of the sign bit as `fneg`, which it compiles wrongly for that type on x86.
    pub fn bits_of(&self, x: FloatValue<'ctx>) -> Emitted<IntValue<'ctx>> {
        let width = x.get_type().get_bit_width();
        let bits = self.builder.build_bit_cast(x, self.unit.int_type(width)?, "")?.into_int_value();
        let is_bfloat = x.get_type() == self.unit.context.bf16_type();
        if !is_bfloat || self.is_constant || self.unit.layouts.target().is_gpu() {
            return Ok(bits);
        }
        let word = self.resize(bits, 32, false)?.into();
        self.resize(
            self.pass_through(&self.builder, word, "=r,0", false)?.into_int_value(),
            16,
            false,
        )
    }

    fn pass_through(
        &self,
        builder: &Builder<'ctx>,
        value: BasicValueEnum<'ctx>,
        constraints: &str,
        stays_in_place: bool,
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let ty = value.get_type().fn_type(&[value.get_type().into()], false);
        let (context, text) = (self.unit.context, String::new());
        let code = context.create_inline_asm(
            ty,
            text,
            constraints.into(),
            stays_in_place,
            false,
            None,
            false,
        );
        let call = builder.build_indirect_call(ty, code, &[value.into()], "")?;
        let memory = if stays_in_place { INACCESSIBLE_MEMORY } else { 0 };
        for (name, value) in [("memory", memory), ("nounwind", 0), ("willreturn", 0)] {
            call.add_attribute(AttributeLoc::Function, self.unit.attribute(name, value));
        }
        call.try_as_basic_value().basic().ok_or("LLVM has made no value".into())
    }
}
