//! Calls and returns.

use firabi_abi::Arch;
use firabi_ir::dialect::ProcedureFlags;
use firabi_ir::{FloatKind, Op, TypeKind, Value, key, view};
use firabi_passes::{names, variadic_calls_suit_all};
use inkwell::attributes::AttributeLoc;
use inkwell::values::{BasicMetadataValueEnum, BasicValue, BasicValueEnum, FunctionValue};

use super::Emitted;
use super::attributes::set_fast_math;
use super::function::Emitter;
use super::symbols::Symbol;

/// The attribute of a call that the back end is to make variadic once the optimiser has run.
pub const MAY_BE_VARIADIC: &str = "firabi-may-be-variadic";

impl<'ctx> Emitter<'_, 'ctx> {
    fn packed(&self, values: &[Value]) -> Emitted<Vec<BasicValueEnum<'ctx>>> {
        values.iter().map(|&value| self.pack(&self.value(value)?, self.ty(value))).collect()
    }

    pub fn call(&mut self, op: &Op) -> Emitted<()> {
        let values = self.packed(op.call_arguments())?;
        let arguments: Vec<BasicMetadataValueEnum> = values.iter().map(|&it| it.into()).collect();
        let call = match op.callee().map(|name| self.unit.symbol(name)).transpose()? {
            Some(Symbol::Function(callee)) => {
                if op.callee().is_some_and(names::is_intrinsic) {
                    self.check_intrinsic_call(callee, &values)?;
                    if self.is_strict && self.strict_intrinsic(op, callee, &values)? {
                        return Ok(());
                    }
                }
                self.builder.build_call(callee, &arguments, "")?
            }
            _ => {
                let named = op.attrs.read(key::NAMED_ARGUMENTS).map(|named| named as usize);
                let ty = self.unit.function_type(
                    &self.body.types(&op.call_arguments()[..named.unwrap_or(values.len())]),
                    &self.body.types(&op.results),
                    named.is_some(),
                )?;
                let target = self.pointer(op.call_target().ok_or("its callee is no function")?)?;
                self.builder.build_indirect_call(ty, target, &arguments, "")?
            }
        };
        if op.attrs.holds(key::ARGUMENT_ATTRS) || op.attrs.holds(key::RESULT_ATTRS) {
            self.unit.signature_attributes(
                &op.argument_attrs(),
                &op.result_attrs(),
                |place, attribute| {
                    call.add_attribute(place, attribute);
                },
            )?;
        }
        if op.attrs.holds(key::CALL_INLINING)
            && let Some(attribute) = self.unit.inlining_attribute(&op.attrs)
        {
            call.add_attribute(AttributeLoc::Function, attribute);
        }
        if op.callee().is_none() && self.unit.layouts.target().is_gpu() {
            call.add_attribute(AttributeLoc::Function, self.unit.attribute("convergent", 0));
        }
        if self.may_be_variadic(op) {
            let mark = self.unit.context.create_string_attribute(MAY_BE_VARIADIC, "");
            call.add_attribute(AttributeLoc::Function, mark);
        }
        if op.attrs.holds(key::GUARDED) {
            // A function that LLVM knew would become its intrinsic again.
            for name in ["nobuiltin", "memory", "nounwind", "willreturn"] {
                call.add_attribute(AttributeLoc::Function, self.unit.attribute(name, 0));
            }
        }
        let Some(returned) = call.try_as_basic_value().basic() else { return Ok(()) };
        set_fast_math(op, returned);
        for (&result, at) in op.results.iter().zip(0..) {
            let value = match op.results.len() {
                1 => returned,
                _ => self.builder.build_extract_value(returned.into_struct_value(), at, "")?,
            };
            self.define(result, self.unpack(value, self.ty(result))?);
        }
        Ok(())
    }

    /// Whether a call with fixed arguments may reach a variadic C function, and can be made to suit
    /// one.
    fn may_be_variadic(&self, op: &Op) -> bool {
        let target = self.unit.layouts.target();
        // `...` would take these out of their vector registers.
        let moves = |&value: &Value| {
            let ty = self.ty(value);
            let lane = if let TypeKind::Array { element, .. } = *ty.kind() { element } else { ty };
            match (lane.kind(), target.arch()) {
                (TypeKind::Vector { .. }, Arch::X86_64) => {
                    self.unit.layouts.of(lane).is_ok_and(|layout| layout.size > 16)
                }
                (TypeKind::Float(FloatKind::F128), arch) => arch != Arch::X86_64,
                (kind, _) => matches!(kind, TypeKind::Vector { .. }),
            }
        };
        let is_fixed = match op.callee().map(|name| self.unit.symbol(name)) {
            Some(Ok(Symbol::Function(callee))) => !callee.get_type().is_var_arg(),
            _ => !op.attrs.holds(key::NAMED_ARGUMENTS),
        };
        op.attrs.or_empty(key::CALL_FLAGS).contains(ProcedureFlags::BIND_C)
            && is_fixed
            && variadic_calls_suit_all(target)
            && !op.call_arguments().is_empty()
            && !op.call_arguments().iter().any(moves)
    }

    /// Emits a strict call of a floating-point intrinsic. Returns false, and emits nothing, for any
    /// other intrinsic.
    fn strict_intrinsic(
        &mut self,
        op: &Op,
        callee: FunctionValue<'ctx>,
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Emitted<bool> {
        let stem = op.callee().and_then(|name| name.as_str().split('.').nth(1)).unwrap_or("");
        let (Some(ty), &[result]) = (callee.get_type().get_return_type(), &op.results[..]) else {
            return Ok(false);
        };
        // Only the reals go through a fence, since another argument may have to stay a constant.
        let count = arguments.iter().take_while(|it| it.is_float_value() || stem == "powi").count();
        if count == 0 {
            return Ok(false);
        }
        let value = self.operate(stem, &arguments[..count], ty, |reals| {
            let all: Vec<_> =
                reals.iter().chain(&arguments[count..]).map(|&it| it.into()).collect();
            let call = self.builder.build_call(callee, &all, "")?;
            call.try_as_basic_value().basic().ok_or("it gives no value".into())
        })?;
        self.define(result, self.unpack(value, self.ty(result))?);
        Ok(true)
    }

    pub fn return_op(&self, view::Yield { values }: view::Yield) -> Emitted<()> {
        let returned = match self.packed(values)?[..] {
            [] => None,
            [only] => Some(only),
            ref several => Some(self.structure(several)?),
        };
        self.builder.build_return(returned.as_ref().map(|value| value as &dyn BasicValue))?;
        Ok(())
    }
}
