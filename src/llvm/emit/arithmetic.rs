//! Operations on scalars: `arith`, and the `math` that LLVM has intrinsics for.

use firabi_ir::dialect::Overflow;
use firabi_ir::view::{self, View};
use firabi_ir::{FloatPredicate, IntPredicate, Op, OpKind as K, key};
use inkwell::values::{BasicValue, BasicValueEnum, InstructionOpcode as Opcode};

use super::Emitted;
use super::attributes::set_fast_math;
use super::function::{Emitter, only_operand};

/// How one kind of operation is emitted.
enum Recipe {
    Binary(Opcode),
    /// With its name in LLVM.
    FloatBinary(Opcode, &'static str),
    Cast(&'static str),
    /// Overloaded on the type of its first operand.
    Intrinsic(&'static str),
    /// Like `Intrinsic`, with an extra `false` operand so that no input gives poison.
    TotalIntrinsic(&'static str),
}

fn recipe(kind: K) -> Option<Recipe> {
    use Recipe::{Binary, Cast, FloatBinary, Intrinsic, TotalIntrinsic};
    Some(match kind {
        K::AddI => Binary(Opcode::Add),
        K::SubI => Binary(Opcode::Sub),
        K::MulI => Binary(Opcode::Mul),
        K::DivSI => Binary(Opcode::SDiv),
        K::DivUI => Binary(Opcode::UDiv),
        K::RemSI => Binary(Opcode::SRem),
        K::RemUI => Binary(Opcode::URem),
        K::ShlI => Binary(Opcode::Shl),
        K::ShrSI => Binary(Opcode::AShr),
        K::ShrUI => Binary(Opcode::LShr),
        K::AndI => Binary(Opcode::And),
        K::OrI => Binary(Opcode::Or),
        K::XorI => Binary(Opcode::Xor),
        K::AddF => FloatBinary(Opcode::FAdd, "fadd"),
        K::SubF => FloatBinary(Opcode::FSub, "fsub"),
        K::MulF => FloatBinary(Opcode::FMul, "fmul"),
        K::DivF => FloatBinary(Opcode::FDiv, "fdiv"),
        K::RemF => FloatBinary(Opcode::FRem, "frem"),
        K::SIToFP => Cast("sitofp"),
        K::UIToFP => Cast("uitofp"),
        K::FPToSI => Cast("fptosi"),
        K::FPToUI => Cast("fptoui"),
        K::AbsI => TotalIntrinsic("llvm.abs"),
        K::CountLeadingZeros => TotalIntrinsic("llvm.ctlz"),
        K::CountTrailingZeros => TotalIntrinsic("llvm.cttz"),
        K::CountOnes => Intrinsic("llvm.ctpop"),
        K::MaxSI => Intrinsic("llvm.smax"),
        K::MinSI => Intrinsic("llvm.smin"),
        K::MaxUI => Intrinsic("llvm.umax"),
        K::MinUI => Intrinsic("llvm.umin"),
        K::MaxNumF => Intrinsic("llvm.maxnum"),
        K::MinNumF => Intrinsic("llvm.minnum"),
        K::MaximumF => Intrinsic("llvm.maximum"),
        K::MinimumF => Intrinsic("llvm.minimum"),
        K::AbsF => Intrinsic("llvm.fabs"),
        K::CopySign => Intrinsic("llvm.copysign"),
        K::Fma => Intrinsic("llvm.fma"),
        K::Floor => Intrinsic("llvm.floor"),
        K::Ceil => Intrinsic("llvm.ceil"),
        K::Trunc => Intrinsic("llvm.trunc"),
        K::Round | K::LlvmRound => Intrinsic("llvm.round"),
        K::RoundEven => Intrinsic("llvm.roundeven"),
        K::Sqrt => Intrinsic("llvm.sqrt"),
        K::Exp => Intrinsic("llvm.exp"),
        K::Exp2 => Intrinsic("llvm.exp2"),
        K::Log => Intrinsic("llvm.log"),
        K::Log2 => Intrinsic("llvm.log2"),
        K::Log10 => Intrinsic("llvm.log10"),
        K::Sin => Intrinsic("llvm.sin"),
        K::Cos => Intrinsic("llvm.cos"),
        K::Tan => Intrinsic("llvm.tan"),
        K::Asin => Intrinsic("llvm.asin"),
        K::Acos => Intrinsic("llvm.acos"),
        K::Atan => Intrinsic("llvm.atan"),
        K::Atan2 => Intrinsic("llvm.atan2"),
        K::Sinh => Intrinsic("llvm.sinh"),
        K::Cosh => Intrinsic("llvm.cosh"),
        K::Tanh => Intrinsic("llvm.tanh"),
        K::PowF => Intrinsic("llvm.pow"),
        _ => return None,
    })
}

impl<'ctx> Emitter<'_, 'ctx> {
    /// `None` if `op` is not arithmetic.
    pub fn arithmetic(&self, op: &Op) -> Emitted<Option<BasicValueEnum<'ctx>>> {
        let b = &self.builder;
        let scalar = |value| self.value(value)?.scalar();
        let operand = || scalar(only_operand(op));
        let operands = || op.operands.iter().copied().map(scalar).collect::<Emitted<Vec<_>>>();
        let result_type = || self.unit.value_type(self.ty(op.result()));
        let resized = |is_signed| {
            let bits = self.ty(op.result()).int_bits().unwrap_or(64);
            self.resize(self.int(only_operand(op))?, bits, is_signed)
        };
        let value = match (recipe(op.kind), op.kind) {
            (Some(Recipe::Binary(opcode)), _) => {
                let view::Binary { left, right } = op.view();
                let value = b.build_binop(opcode, scalar(left)?, scalar(right)?, "")?;
                set_wrapping(op, value);
                value
            }
            (Some(Recipe::FloatBinary(opcode, name)), _) => {
                let view::Binary { left, right } = op.view();
                self.operate(name, &[scalar(left)?, scalar(right)?], result_type()?, |both| {
                    Ok(b.build_binop(opcode, both[0], both[1], "")?)
                })?
            }
            (Some(Recipe::Cast(name)), _) => self.cast(name, operand()?, result_type()?)?,
            (Some(Recipe::Intrinsic(name)), _) => {
                let ty = result_type()?;
                self.operate(&name["llvm.".len()..], &operands()?, ty, |operands| {
                    self.intrinsic_value(name, &[ty], operands)
                })?
            }
            (Some(Recipe::TotalIntrinsic(name)), _) => {
                let arguments = [operand()?, self.unit.context.bool_type().const_zero().into()];
                self.intrinsic_value(name, &[result_type()?], &arguments)?
            }
            (_, K::Bitcast) => match (operand()?, result_type()?) {
                (BasicValueEnum::FloatValue(x), ty) if ty.is_int_type() => {
                    let bits = self.bits_of(x)?;
                    if op.attrs.holds(key::OPAQUE) { self.obscure(bits)? } else { bits }.into()
                }
                (value, ty) => b.build_bit_cast(value, ty, "")?,
            },
            (_, K::FPowI)
                if let view::Power { exponent, .. } = op.view()
                    && self.ty(exponent).int_bits() == Some(32) =>
            {
                let types = [result_type()?, scalar(exponent)?.get_type()];
                self.operate("powi", &operands()?, types[0], |operands| {
                    self.intrinsic_value("llvm.powi", &types, operands)
                })?
            }
            (_, K::IsFpClass) => {
                let view::IsFpClass { operand, classes } = op.view();
                let classes = classes.ok_or("it needs the classes to test for")?;
                let kind = self.ty(operand).float_kind().ok_or("it needs a float")?;
                self.honor_special_values();
                self.is_in_classes(self.float(operand)?, kind, classes as u64)?.into()
            }
            (_, K::ExtSI | K::TruncI | K::IndexCast) => resized(true)?.into(),
            (_, K::ExtUI | K::IndexCastUI) => resized(false)?.into(),
            (_, K::ExtF | K::TruncF) => {
                let ty = result_type()?.into_float_type();
                self.float_cast(self.float(only_operand(op))?, ty)?.into()
            }
            (_, K::NegF) => b.build_float_neg(self.float(only_operand(op))?, "")?.into(),
            (_, K::CmpI) => {
                let view::Binary { left, right } = op.view();
                let predicate = int_predicate(IntPredicate::of(op).ok_or("it needs a predicate")?);
                b.build_int_compare(predicate, self.int(left)?, self.int(right)?, "")?.into()
            }
            (_, K::CmpF) => {
                let view::Binary { left, right } = op.view();
                let predicate =
                    float_predicate(FloatPredicate::of(op).ok_or("it needs a predicate")?);
                if op.attrs.holds(key::HONORS_NANS) {
                    self.honor_special_values();
                }
                self.compare_floats(predicate, self.float(left)?, self.float(right)?)?.into()
            }
            _ => return Ok(None),
        };
        // A cast that changes nothing returns its operand, whose own flags must stay.
        if view::Unary::of(op).is_none() || value != operand()? {
            set_fast_math(op, value);
        }
        Ok(Some(value))
    }
}

fn set_wrapping(op: &Op, value: BasicValueEnum) {
    let Some((flags, instruction)) = op.attrs.read(key::OVERFLOW).zip(value.as_instruction_value())
    else {
        return;
    };
    // These fail only for an instruction that cannot have the flag.
    if flags.contains(Overflow::NSW) {
        _ = instruction.set_no_signed_wrap_flag(true);
    }
    if flags.contains(Overflow::NUW) {
        _ = instruction.set_no_unsigned_wrap_flag(true);
    }
}

fn int_predicate(predicate: IntPredicate) -> inkwell::IntPredicate {
    use inkwell::IntPredicate::{EQ, NE, SGE, SGT, SLE, SLT, UGE, UGT, ULE, ULT};
    [EQ, NE, SLT, SLE, SGT, SGE, ULT, ULE, UGT, UGE][predicate as usize]
}

fn float_predicate(predicate: FloatPredicate) -> inkwell::FloatPredicate {
    use inkwell::FloatPredicate::*;
    [
        PredicateFalse,
        OEQ,
        OGT,
        OGE,
        OLT,
        OLE,
        ONE,
        ORD,
        UEQ,
        UGT,
        UGE,
        ULT,
        ULE,
        UNE,
        UNO,
        PredicateTrue,
    ][predicate as usize]
}
