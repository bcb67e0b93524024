//! Operations on scalars: `arith`, and the `math` that LLVM has intrinsics for.

use firabi_ir::{FloatPredicate, IntPredicate, Op, OpKind as K};
use firabi_passes::float_attributes::{HONORS_NANS, OPAQUE};
use inkwell::values::{BasicValue, BasicValueEnum, InstructionOpcode as Opcode};

use super::Emitted;
use super::attributes::set_fast_math;
use super::function::Emitter;

/// How one kind of operation is emitted.
enum Recipe {
    Binary(Opcode),
    /// With its name in LLVM.
    FloatBinary(Opcode, &'static str),
    Cast(&'static str),
    /// Overloaded on the type of its first operand.
    Intrinsic(&'static str),
    /// The same, with a last operand that says no input gives poison.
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
        let operand = |at: usize| self.value(op.operands[at])?.scalar();
        let operands = || (0..op.operands.len()).map(operand).collect::<Emitted<Vec<_>>>();
        let result_type = || self.unit.value_type(self.ty(op.result()));
        let resized = |is_signed| {
            self.resize(
                self.int(op.operands[0])?,
                self.ty(op.result()).int_bits().unwrap_or(64),
                is_signed,
            )
        };
        let value = match (recipe(op.kind), op.kind) {
            (Some(Recipe::Binary(opcode)), _) => {
                let value = b.build_binop(opcode, operand(0)?, operand(1)?, "")?;
                set_wrapping(op, value);
                value
            }
            (Some(Recipe::FloatBinary(opcode, name)), _) => {
                self.operate(name, &[operand(0)?, operand(1)?], result_type()?, |both| {
                    Ok(b.build_binop(opcode, both[0], both[1], "")?)
                })?
            }
            (Some(Recipe::Cast(name)), _) => self.cast(name, operand(0)?, result_type()?)?,
            (Some(Recipe::Intrinsic(name)), _) => {
                let ty = result_type()?;
                self.operate(&name["llvm.".len()..], &operands()?, ty, |operands| {
                    self.intrinsic_value(name, &[ty], operands)
                })?
            }
            (Some(Recipe::TotalIntrinsic(name)), _) => {
                let arguments = [operand(0)?, self.unit.context.bool_type().const_zero().into()];
                self.intrinsic_value(name, &[result_type()?], &arguments)?
            }
            (_, K::Bitcast) => match (operand(0)?, result_type()?) {
                (BasicValueEnum::FloatValue(x), ty) if ty.is_int_type() => {
                    let bits = self.bits_of(x)?;
                    if op.attrs.has(OPAQUE) { self.obscure(bits)? } else { bits }.into()
                }
                (value, ty) => b.build_bit_cast(value, ty, "")?,
            },
            (_, K::FPowI) if self.ty(op.operands[1]).int_bits() == Some(32) => {
                let types = [result_type()?, operand(1)?.get_type()];
                self.operate("powi", &operands()?, types[0], |operands| {
                    self.intrinsic_value("llvm.powi", &types, operands)
                })?
            }
            (_, K::IsFpClass) => {
                let classes = op.attrs.int("bit").ok_or("it needs the classes to test for")?;
                let kind = self.ty(op.operands[0]).float_kind().ok_or("it needs a float")?;
                self.honor_special_values();
                self.is_in_classes(self.float(op.operands[0])?, kind, classes as u64)?.into()
            }
            (_, K::ExtSI | K::TruncI | K::IndexCast) => resized(true)?.into(),
            (_, K::ExtUI | K::IndexCastUI) => resized(false)?.into(),
            (_, K::ExtF | K::TruncF) => self
                .float_cast(self.float(op.operands[0])?, result_type()?.into_float_type())?
                .into(),
            (_, K::NegF) => b.build_float_neg(self.float(op.operands[0])?, "")?.into(),
            (_, K::CmpI) => {
                let predicate = int_predicate(IntPredicate::of(op).ok_or("it needs a predicate")?);
                b.build_int_compare(
                    predicate,
                    self.int(op.operands[0])?,
                    self.int(op.operands[1])?,
                    "",
                )?
                .into()
            }
            (_, K::CmpF) => {
                let predicate =
                    float_predicate(FloatPredicate::of(op).ok_or("it needs a predicate")?);
                if op.attrs.has(HONORS_NANS) {
                    self.honor_special_values();
                }
                let [left, right] = [self.float(op.operands[0])?, self.float(op.operands[1])?];
                self.compare_floats(predicate, left, right)?.into()
            }
            _ => return Ok(None),
        };
        // A cast that changes nothing gives back its operand, whose own flags must stay.
        if value != operand(0)? {
            set_fast_math(op, value);
        }
        Ok(Some(value))
    }
}

fn set_wrapping(op: &Op, value: BasicValueEnum) {
    let Some((flags, instruction)) =
        op.attrs.get("overflowFlags").zip(value.as_instruction_value())
    else {
        return;
    };
    for flag in flags.flags() {
        // It is an error only for an instruction that cannot have the flag.
        _ = match flag {
            "nsw" => instruction.set_no_signed_wrap_flag(true),
            "nuw" => instruction.set_no_unsigned_wrap_flag(true),
            _ => Ok(()),
        };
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
