//! Arithmetic in a `strictfp` function, which must not be moved, and must use the current rounding
//! mode.
//!
//! Where LLVM's code generator has a constrained intrinsic for an operation, that is used. Any other
//! operation is fenced: its operands and its result pass through a volatile stack slot, so that LLVM
//! can neither fold it, nor merge it with another, nor move it past a call or out of a branch.

use firabi_abi::Arch;
use firabi_passes::names;
use inkwell::FloatPredicate;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::{BasicTypeEnum, IntType};
use inkwell::values::{
    BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, FloatValue, FunctionValue, IntValue,
};

use super::Emitted;
use super::function::Emitter;
use super::memory::Place;

const PREFIX: &str = "llvm.experimental.constrained.";

macro_rules! constrained {
    ($($stem:ident)*) => {
        &[$(concat!("llvm.experimental.constrained.", stringify!($stem))),*]
    };
}

// These lists leave out some of LLVM's constrained intrinsics, such as `lround`, `lrint` and
// `maximum`, because some back ends abort on them.
/// The intrinsics that take a rounding mode.
const ROUNDING: &[&str] = constrained!(
    fadd fsub fmul fdiv frem fma sqrt fptrunc sitofp uitofp rint nearbyint pow powi exp exp2 log
    log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh
);
const NOT_ROUNDING: &[&str] =
    constrained!(fcmp fpext fptosi fptoui ceil floor round roundeven trunc);

/// The constrained intrinsics that x86-64 supports for `half`. Its unconstrained conversions may
/// read stale vector lanes, and raise exceptions for those.
const ON_HALVES: &[&str] = &[
    "fadd", "fsub", "fmul", "fdiv", "frem", "sqrt", "fcmp", "fpext", "fptrunc", "sitofp", "uitofp",
];

/// These only change bits, so they never round or raise an exception.
const QUIET: [&str; 2] = ["fabs", "copysign"];

pub fn is_strict(function: FunctionValue) -> bool {
    let kind = Attribute::get_named_enum_kind_id("strictfp");
    function.get_enum_attribute(AttributeLoc::Function, kind).is_some()
}

impl<'ctx> Emitter<'_, 'ctx> {
    /// Emits the operation that LLVM calls `name`. It just calls `plain`, unless the function is
    /// strict and the operation involves reals.
    pub fn operate(
        &self,
        name: &str,
        operands: &[BasicValueEnum<'ctx>],
        result: BasicTypeEnum<'ctx>,
        plain: impl FnOnce(&[BasicValueEnum<'ctx>]) -> Emitted<BasicValueEnum<'ctx>>,
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let has_reals = result.is_float_type() || operands.iter().any(|it| it.is_float_value());
        if !self.is_strict || !has_reals || QUIET.contains(&name) {
            return plain(operands);
        }
        let mut operands = operands.to_vec();
        // LLVM folds an exact operation on constants, though its result may be subnormal.
        if let [first @ BasicValueEnum::FloatValue(_), ..] = &mut operands[..]
            && self.unit.module_has(&names::runtime_symbol("SetUnderflowMode"))
        {
            *first = self.pin(*first)?;
        }
        match self.constrained(name, &operands, result, None)? {
            Some(value) => Ok(value),
            None => self.fenced(&operands, plain),
        }
    }

    /// Comparisons are quiet, since flang writes `<` and `ieee_quiet_lt` alike.
    pub fn compare_floats(
        &self,
        predicate: FloatPredicate,
        left: FloatValue<'ctx>,
        right: FloatValue<'ctx>,
    ) -> Emitted<IntValue<'ctx>> {
        use FloatPredicate::*;
        let holds_for_nan = matches!(predicate, UGE | UGT | ULE | ULT);
        let is_order = holds_for_nan || matches!(predicate, OGE | OGT | OLE | OLT);
        if !self.is_strict || !is_order || left.get_type().get_bit_width() < 128 {
            return self.compare_directly(predicate, left, right);
        }
        // The support library's tests of order raise invalid for a quiet NaN, so they get none.
        let is_unordered = self.compare_directly(UNO, left, right)?;
        let zero = left.get_type().const_zero();
        let [left, right] = [left, right].map(|it| {
            self.builder.build_select(is_unordered, zero, it, "").map(|it| it.into_float_value())
        });
        let order = self.compare_directly(predicate, left?, right?)?;
        let for_nan = is_unordered.get_type().const_int(holds_for_nan.into(), false);
        Ok(self.builder.build_select(is_unordered, for_nan, order, "")?.into_int_value())
    }

    fn compare_directly(
        &self,
        predicate: FloatPredicate,
        left: FloatValue<'ctx>,
        right: FloatValue<'ctx>,
    ) -> Emitted<IntValue<'ctx>> {
        let operands = [left.into(), right.into()];
        let plain = |both: &[BasicValueEnum<'ctx>]| {
            let [left, right] = [0, 1].map(|at| both[at].into_float_value());
            Ok(self.builder.build_float_compare(predicate, left, right, "")?.into())
        };
        let is_constant =
            matches!(predicate, FloatPredicate::PredicateTrue | FloatPredicate::PredicateFalse);
        let answer = if !self.is_strict || is_constant {
            plain(&operands)?
        } else {
            let (word, ty) =
                (format!("{predicate:?}").to_lowercase(), self.unit.context.bool_type());
            match self.constrained("fcmp", &operands, ty.into(), Some(&word))? {
                Some(answer) => answer,
                None => self.fenced(&operands, plain)?,
            }
        };
        Ok(answer.into_int_value())
    }

    /// `llvm.fptosi.sat` has no constrained form. This computes the same values, and raises IEEE
    /// 754's exceptions.
    pub fn saturate_strictly(
        &self,
        x: FloatValue<'ctx>,
        ty: IntType<'ctx>,
        is_signed: bool,
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let (b, width) = (&self.builder, ty.get_bit_width());
        let name = if is_signed { "fptosi" } else { "fptoui" };
        let is_short = x.get_type().get_bit_width() == 16;
        let x = if is_short { self.float_cast(x, self.unit.context.f32_type())? } else { x };
        let limit = 2_f64.powi((width - u32::from(is_signed)) as i32);
        // The processor may convert through a wider integer, where an out-of-range value fits and
        // raises nothing. So such a value is replaced by a NaN, which raises invalid at any width.
        let mut source = x.into();
        if width < 32 || !is_signed {
            let below = if is_signed { -limit - 1.0 } else { -1.0 };
            let constant = |number| x.get_type().const_float(number);
            for (predicate, bound) in [(FloatPredicate::OGE, limit), (FloatPredicate::OLE, below)] {
                let is_beyond = self.compare_floats(predicate, x, constant(bound))?;
                source = b.build_select(is_beyond, constant(f64::NAN).into(), source, "")?;
            }
        }
        let mut value = self.cast(name, source, ty.into())?;
        let sign_bits = ty.const_int(is_signed.into(), false);
        let largest = b.build_right_shift(ty.const_all_ones(), sign_bits, false, "")?;
        let (lowest, least) = match is_signed {
            true => (-limit, largest.const_not()),
            false => (0.0, ty.const_zero()),
        };
        for (predicate, bound, answer) in [
            (FloatPredicate::OGE, limit, largest),
            (FloatPredicate::OLE, lowest, least),
            (FloatPredicate::UNO, 0.0, ty.const_zero()),
        ] {
            let is_beyond = self.compare_floats(predicate, x, x.get_type().const_float(bound))?;
            value = b.build_select(is_beyond, answer.into(), value, "")?;
        }
        Ok(value)
    }

    fn constrained(
        &self,
        stem: &str,
        operands: &[BasicValueEnum<'ctx>],
        result: BasicTypeEnum<'ctx>,
        predicate: Option<&str>,
    ) -> Emitted<Option<BasicValueEnum<'ctx>>> {
        let find =
            |names: &[&'static str]| names.iter().copied().find(|it| it[PREFIX.len()..] == *stem);
        let is_supported = |ty: BasicTypeEnum| match ty {
            BasicTypeEnum::FloatType(ty) if ty == self.unit.context.f16_type() => {
                self.unit.layouts.target().arch() == Arch::X86_64 && ON_HALVES.contains(&stem)
            }
            BasicTypeEnum::FloatType(ty) => ty.get_bit_width() > 16,
            BasicTypeEnum::IntType(ty) => ty.get_bit_width() <= 64,
            _ => false,
        };
        let is_available = self.has_constrained(stem)
            && operands.iter().map(BasicValueEnum::get_type).chain([result]).all(is_supported);
        let Some(name) = find(ROUNDING).or(find(NOT_ROUNDING)).filter(|_| is_available) else {
            return Ok(None);
        };
        let source = operands[0].get_type();
        let overloads: &[_] = match predicate {
            Some(_) => &[source],
            None if source == result => &[result],
            None => &[result, source],
        };
        let rounding = find(ROUNDING).map(|_| "round.dynamic");
        let words = [predicate, rounding, Some("fpexcept.strict")].into_iter().flatten();
        let arguments: Vec<BasicMetadataValueEnum> = (operands.iter().map(|&it| it.into()))
            .chain(words.map(|word| self.unit.context.metadata_string(word).into()))
            .collect();
        let call =
            self.builder.build_call(self.declare_intrinsic(name, overloads)?, &arguments, "")?;
        Ok(call.try_as_basic_value().basic())
    }

    /// The other back ends turn a constrained intrinsic into a plain operation, which they then move.
    fn has_constrained(&self, stem: &str) -> bool {
        use Arch::*;
        match self.unit.layouts.target().arch() {
            X86_64 | X86 | AArch64 | RiscV64 | RiscV32 | S390x => true,
            PowerPc | PowerPc64 | PowerPc64Le => true,
            Arm => stem != "fma",
            _ => false,
        }
    }

    fn fenced(
        &self,
        operands: &[BasicValueEnum<'ctx>],
        plain: impl FnOnce(&[BasicValueEnum<'ctx>]) -> Emitted<BasicValueEnum<'ctx>>,
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let operands: Vec<_> = operands.iter().map(|&it| self.fence(it)).collect::<Emitted<_>>()?;
        self.fence(plain(&operands)?)
    }

    /// Passes a number through a volatile store and load.
    pub fn fence(&self, value: BasicValueEnum<'ctx>) -> Emitted<BasicValueEnum<'ctx>> {
        let ty = value.get_type();
        if self.unit.data.get_store_size(&ty) > 16 {
            return Ok(value);
        }
        let slot = match self.fence_slot.get() {
            Some(slot) => slot,
            None => Place { is_volatile: true, ..self.slot_of(self.unit.bytes_type(16), 16)? },
        };
        self.fence_slot.set(Some(slot));
        self.store_scalar(value, slot)?;
        self.load_scalar(slot, ty)
    }

    /// LLVM requires `strictfp` on every call in a strict function. The calls also get `noinline`:
    /// LLVM's inliner would turn the callee's operations into constrained intrinsics, even those
    /// that we fence because the back end has none. Our own inliner handles these calls instead.
    pub fn mark_strict_calls(&self) {
        let always_inline = Attribute::get_named_enum_kind_id("alwaysinline");
        let instructions =
            self.function.get_basic_block_iter().flat_map(|it| it.get_instructions());
        for call in instructions.filter_map(|it| CallSiteValue::try_from(it).ok()) {
            call.add_attribute(AttributeLoc::Function, self.unit.attribute("strictfp", 0));
            if call.get_called_fn_value().is_none_or(|callee| callee.get_intrinsic_id() == 0) {
                call.remove_enum_attribute(AttributeLoc::Function, always_inline);
                call.add_attribute(AttributeLoc::Function, self.unit.attribute("noinline", 0));
            }
        }
    }

    /// Removes the function attributes that let the code generator assume no NaNs, infinities or
    /// signed zeros.
    pub fn honor_special_values(&self) {
        for name in ["no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math"] {
            self.function.remove_string_attribute(AttributeLoc::Function, name);
        }
    }
}
