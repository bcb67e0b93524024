//! Defines the one library function that LLVM still calls for `real(3)` after the pass `bfloat`.
//!
//! LLVM's code generator widens such a value when it is live across blocks, and narrows it again
//! with `__truncsfbf2`, which libgcc may lack. So the module gets a private copy. Those values are
//! exact, but link-time optimisation also binds other files' calls to the copy, so it rounds to the
//! nearest.

use firabi_ir::{FloatKind, Type};
use inkwell::IntPredicate::UGT;
use inkwell::module::Linkage;

use super::{Emitted, Unit};

pub const NARROWING: &str = "__truncsfbf2";

impl Unit<'_, '_> {
    pub fn add_bfloat_narrowing(&self) -> Emitted<()> {
        let is_used = self.types.borrow().contains_key(&Type::float(FloatKind::BF16));
        if !is_used || self.layouts.target().is_gpu() || self.llvm.get_function(NARROWING).is_some()
        {
            return Ok(());
        }
        let (context, b) = (self.context, self.context.create_builder());
        let ty = context.bf16_type().fn_type(&[context.f32_type().into()], false);
        let function = self.llvm.add_function(NARROWING, ty, Some(Linkage::Internal));
        b.position_at_end(context.append_basic_block(function, ""));
        let bits = b.build_bit_cast(function.get_params()[0], context.i32_type(), "")?;
        let (bits, int) = (bits.into_int_value(), |n| context.i32_type().const_int(n, false));
        let is_odd = b.build_and(b.build_right_shift(bits, int(16), false, "")?, int(1), "")?;
        let rounded = b.build_int_add(bits, b.build_int_add(is_odd, int(0x7fff), "")?, "")?;
        // A NaN that loses bits is made quiet, so that it stays a NaN.
        let has_above = |mask, bound| {
            b.build_int_compare(UGT, b.build_and(bits, int(mask), "")?, int(bound), "")
        };
        let is_cut =
            b.build_and(has_above(0x7fff_ffff, 0x7f80_0000)?, has_above(0xffff, 0)?, "")?;
        let chosen = b.build_select(is_cut, b.build_or(bits, int(0x40_0000), "")?, rounded, "")?;
        let upper = b.build_right_shift(chosen.into_int_value(), int(16), false, "")?;
        let upper = b.build_int_truncate(upper, context.i16_type(), "")?;
        b.build_return(Some(&b.build_bit_cast(upper, context.bf16_type(), "")?))?;

        // Only the code generator will refer to it, so keep the optimiser from removing it.
        let kept =
            self.pointer_type().const_array(&[function.as_global_value().as_pointer_value()]);
        let list = self.llvm.add_global(kept.get_type(), None, "llvm.used");
        list.set_initializer(&kept);
        list.set_linkage(Linkage::Appending);
        list.set_section(Some("llvm.metadata"));
        Ok(())
    }
}
