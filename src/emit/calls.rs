//! Calls, returns and LLVM's intrinsics.

use firabi_ir::{Op, Value};
use inkwell::attributes::AttributeLoc;
use inkwell::intrinsics::Intrinsic;
use inkwell::types::{AsTypeRef, BasicTypeEnum};
use inkwell::values::{
    BasicMetadataValueEnum, BasicValue, BasicValueEnum, CallSiteValue, FunctionValue,
};
use rustc_hash::FxHashMap;

use super::attributes::set_fast_math;
use super::function::Emitter;
use super::symbols::Symbol;
use super::{Emitted, Failure};

/// By name and the types that each is overloaded on.
pub type Intrinsics<'ctx> = FxHashMap<(&'static str, [usize; 2]), FunctionValue<'ctx>>;

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn intrinsic(
        &self,
        name: &'static str,
        overloads: &[BasicTypeEnum<'ctx>],
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Emitted<CallSiteValue<'ctx>> {
        let key =
            (name, [0, 1].map(|at| overloads.get(at).map_or(0, |ty| ty.as_type_ref() as usize)));
        let mut known = self.unit.intrinsics.borrow_mut();
        let function = known
            .get(&key)
            .copied()
            .or_else(|| Intrinsic::find(name)?.get_declaration(self.unit.llvm, overloads));
        let function = function.ok_or_else(|| Failure(format!("LLVM has no `{name}`")))?;
        known.insert(key, function);
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.into()).collect();
        Ok(self.builder.build_call(function, &arguments, "")?)
    }

    pub fn intrinsic_value(
        &self,
        name: &'static str,
        overloads: &[BasicTypeEnum<'ctx>],
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Emitted<BasicValueEnum<'ctx>> {
        let result = self.intrinsic(name, overloads, arguments)?.try_as_basic_value().basic();
        result.ok_or_else(|| Failure(format!("`{name}` gives no value")))
    }

    fn packed(&self, values: &[Value]) -> Emitted<Vec<BasicValueEnum<'ctx>>> {
        values.iter().map(|&value| self.pack(&self.value(value)?, self.ty(value))).collect()
    }

    pub fn call(&mut self, op: &Op) -> Emitted<()> {
        let arguments: Vec<BasicMetadataValueEnum> =
            self.packed(op.call_arguments())?.into_iter().map(Into::into).collect();
        let call = match op.callee().map(|name| self.unit.symbol(name)).transpose()? {
            Some(Symbol::Function(callee)) => self.builder.build_call(callee, &arguments, "")?,
            _ => {
                let ty = self.unit.function_type(
                    &self.body.types(op.call_arguments()),
                    &self.body.types(&op.results),
                )?;
                self.builder.build_indirect_call(
                    ty,
                    self.pointer(op.operands[0])?,
                    &arguments,
                    "",
                )?
            }
        };
        if op.attrs.has("arg_attrs") || op.attrs.has("res_attrs") {
            self.unit.signature_attributes(
                &op.argument_attrs(),
                &op.result_attrs(),
                |place, attribute| {
                    call.add_attribute(place, attribute);
                },
            )?;
        }
        if let Some(attribute) =
            op.attrs.get("inline_attr").and_then(|_| self.unit.inlining_attribute(&op.attrs))
        {
            call.add_attribute(AttributeLoc::Function, attribute);
        }
        if op.callee().is_none() && self.unit.layouts.target().is_gpu() {
            call.add_attribute(AttributeLoc::Function, self.unit.attribute("convergent", 0));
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

    pub fn return_op(&self, op: &Op) -> Emitted<()> {
        let returned = match self.packed(&op.operands)?[..] {
            [] => None,
            [only] => Some(only),
            ref several => Some(self.structure(several)?),
        };
        self.builder.build_return(returned.as_ref().map(|value| value as &dyn BasicValue))?;
        Ok(())
    }
}
