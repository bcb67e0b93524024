//! `llvm.intr.is.fpclass`, which implements `ieee_is_nan` and similar inquiries, emitted as integer
//! comparisons.
//!
//! LLVM turns its own intrinsic into a comparison of reals, which signals for a signalling NaN and
//! which fast-math folds away. It would do the same to a test of the bits if it knew their origin.

use firabi_ir::FloatKind;
use inkwell::IntPredicate::{NE, SGE, ULT};
use inkwell::values::{FloatValue, IntValue};

use super::Emitted;
use super::function::Emitter;

/// The intrinsic's bit for each class of positive and of negative numbers, in order of magnitude:
/// zero, subnormal, normal, infinite, signalling NaN and quiet NaN.
const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];

/// The least magnitude of each of those classes, and then the sign bit.
fn boundaries(kind: FloatKind) -> [u128; 7] {
    let (fraction_bits, leading_one) = match kind {
        FloatKind::F16 => (10, 0),
        FloatKind::BF16 => (7, 0),
        FloatKind::F32 => (23, 0),
        FloatKind::F64 => (52, 0),
        FloatKind::F80 => (63, 1),
        _ => (112, 0),
    };
    let (sign, stored_one) = (1 << (kind.bits() - 1), leading_one << fraction_bits);
    let normal = 1 << (fraction_bits + leading_one);
    let infinity = sign - normal + stored_one;
    [0, 1, normal, infinity, infinity + 1, infinity + (1 << (fraction_bits - 1)), sign]
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn is_in_classes(
        &self,
        x: FloatValue<'ctx>,
        kind: FloatKind,
        classes: u64,
    ) -> Emitted<IntValue<'ctx>> {
        let (b, ty, starts) = (&self.builder, self.unit.int_type(kind.bits())?, boundaries(kind));
        let number = |n: u128| ty.const_int_arbitrary_precision(&[n as u64, (n >> 64) as u64]);
        let bits = self.bits_of(x)?;
        let mut magnitude = b.build_and(bits, number(starts[6] - 1), "")?;
        if kind == FloatKind::F80 {
            // The x87 treats a number with a non-zero exponent and no leading one bit as a
            // signalling NaN.
            let has_one = b.build_and(bits, number(1 << 63), "")?;
            let has_one = b.build_int_compare(NE, has_one, ty.const_zero(), "")?;
            let is_small = b.build_int_compare(ULT, magnitude, number(starts[2]), "")?;
            let is_valid = b.build_or(has_one, is_small, "")?;
            magnitude =
                b.build_select(is_valid, magnitude, number(starts[4]), "")?.into_int_value();
        }
        let is_below = |bound: u128| -> Emitted<IntValue<'ctx>> {
            if bound == 0 || bound == starts[6] {
                return Ok(self.unit.context.bool_type().const_int((bound != 0).into(), false));
            }
            // Compare by adding, and test the carry into the sign bit. Vector units that lack a
            // 64-bit comparison still have an addition, and the top 32 bits are enough to show the
            // sign.
            let mut sum = b.build_int_add(magnitude, number(starts[6] - bound), "")?;
            if let Some(excess @ 1..) = kind.bits().checked_sub(32) {
                sum = self.resize(
                    b.build_right_shift(sum, number(excess.into()), false, "")?,
                    32,
                    false,
                )?;
            }
            Ok(b.build_int_compare(SGE, self.obscure(sum)?, sum.get_type().const_zero(), "")?)
        };
        let test = |wanted: [bool; 6]| -> Emitted<IntValue<'ctx>> {
            let (mut answer, mut at) = (self.unit.context.bool_type().const_zero(), 0);
            for run in wanted.chunk_by(|one, next| one == next) {
                let (start, end) = (starts[at], starts[at + run.len()]);
                at += run.len();
                if run[0] {
                    let is_within =
                        b.build_and(b.build_not(is_below(start)?, "")?, is_below(end)?, "")?;
                    answer = b.build_or(is_within, answer, "")?;
                }
            }
            Ok(answer)
        };
        let [positive, negative] =
            [POSITIVE, NEGATIVE].map(|it| it.map(|at| classes >> at & 1 != 0));
        if positive == negative {
            return test(positive);
        }
        let is_positive = b.build_int_compare(ULT, self.obscure(bits)?, number(starts[6]), "")?;
        Ok(b.build_select(is_positive, test(positive)?, test(negative)?, "")?.into_int_value())
    }
}
