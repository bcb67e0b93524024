//! LLVM's intrinsics: those that we call, and those that the input declares and calls by name.

use firabi_abi::Arch;
use inkwell::intrinsics::Intrinsic;
use inkwell::types::{AsTypeRef, BasicTypeEnum};
use inkwell::values::{AnyValue, BasicValueEnum, CallSiteValue, FunctionValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::Emitter;
use super::{Emitted, Failure};

#[derive(Default)]
pub struct Intrinsics<'ctx> {
    /// By name and the types that each is overloaded on.
    declared: FxHashMap<(&'static str, [usize; 2]), FunctionValue<'ctx>>,
    /// The intrinsic calls that LLVM's verifier has accepted, keyed by their constant and function
    /// arguments.
    accepted: FxHashSet<(FunctionValue<'ctx>, Vec<Option<BasicValueEnum<'ctx>>>)>,
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn declare_intrinsic(
        &self,
        name: &'static str,
        overloads: &[BasicTypeEnum<'ctx>],
    ) -> Emitted<FunctionValue<'ctx>> {
        let key =
            (name, [0, 1].map(|at| overloads.get(at).map_or(0, |ty| ty.as_type_ref() as usize)));
        let known = &mut self.unit.intrinsics.borrow_mut().declared;
        let function = known
            .get(&key)
            .copied()
            .or_else(|| Intrinsic::find(name)?.get_declaration(self.unit.llvm, overloads));
        let function = function.ok_or_else(|| Failure(format!("LLVM has no `{name}`")))?;
        known.insert(key, function);
        Ok(function)
    }

    pub fn intrinsic(
        &self,
        name: &'static str,
        overloads: &[BasicTypeEnum<'ctx>],
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Emitted<CallSiteValue<'ctx>> {
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.into()).collect();
        Ok(self.builder.build_call(self.declare_intrinsic(name, overloads)?, &arguments, "")?)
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

    /// Only LLVM knows each intrinsic's rules, so the call is copied into a scratch module and
    /// verified there.
    pub fn check_intrinsic_call(
        &self,
        callee: FunctionValue<'ctx>,
        arguments: &[BasicValueEnum<'ctx>],
    ) -> Emitted<()> {
        let is_known = |value: &BasicValueEnum<'ctx>| match value {
            BasicValueEnum::IntValue(int) => int.is_constant_int(),
            BasicValueEnum::PointerValue(pointer) => {
                pointer.as_any_value_enum().is_function_value()
            }
            _ => false,
        };
        let key = (callee, arguments.iter().map(|&value| Some(value).filter(is_known)).collect());
        let accepted = &mut self.unit.intrinsics.borrow_mut().accepted;
        if accepted.contains(&key) {
            return Ok(());
        }
        let (context, name) = (self.unit.context, callee.get_name().to_string_lossy());
        if Intrinsic::find(&name).is_none() {
            return Err(Failure(format!("LLVM has no `{name}`")));
        }
        let target = self.unit.layouts.target();
        if !is_available(&name, target.arch()) {
            return Err(Failure(format!("LLVM has no `{name}` for {target}")));
        }
        let (module, builder) = (context.create_module(""), context.create_builder());
        module.set_data_layout(&self.unit.data.get_data_layout());
        let [declared, caller] =
            [&*name, "caller"].map(|name| module.add_function(name, callee.get_type(), None));
        builder.position_at_end(context.append_basic_block(caller, ""));
        let stand_in = |(known, any): (&Option<_>, BasicValueEnum<'ctx>)| match *known {
            Some(BasicValueEnum::PointerValue(_)) => {
                caller.as_global_value().as_pointer_value().into()
            }
            number => number.unwrap_or(any).into(),
        };
        let passed: Vec<_> = key.1.iter().zip(caller.get_param_iter()).map(stand_in).collect();
        builder.build_call(declared, &passed, "")?;
        builder.build_unreachable()?;
        module.verify().map_err(|complaint| {
            let complaint = complaint.to_string_lossy();
            Failure(format!(
                "LLVM refuses this `{name}`: {}",
                complaint.lines().next().unwrap_or("")
            ))
        })?;
        accepted.insert(key);
        Ok(())
    }
}

/// LLVM's verifier accepts any target's intrinsics, but its code generator then gives up or crashes.
fn is_available(name: &str, arch: Arch) -> bool {
    use Arch::*;
    let mut words = name.split('.').skip(1);
    let owners: &[Arch] = match (words.next().unwrap_or(""), words.next()) {
        ("x86", _) => &[X86_64, X86],
        ("aarch64", _) => &[AArch64],
        ("arm", _) => &[Arm],
        ("riscv", _) => &[RiscV64, RiscV32],
        ("ppc", _) => &[PowerPc, PowerPc64, PowerPc64Le],
        ("s390", _) => &[S390x],
        ("loongarch", _) => &[LoongArch64],
        ("wasm", _) => &[Wasm32],
        ("nvvm", _) => &[Nvptx64],
        ("amdgcn" | "r600", _) => &[AmdGcn],
        ("bpf" | "dx" | "hexagon" | "mips" | "spv" | "ve" | "xcore", _) => &[],
        ("set", Some("rounding")) => {
            return !matches!(arch, S390x | Sparc64 | LoongArch64 | Wasm32 | Nvptx64);
        }
        _ => return true,
    };
    owners.contains(&arch)
}
