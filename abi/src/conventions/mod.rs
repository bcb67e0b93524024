//! The calling conventions. There is one file for each.
//!
//! A convention picks the LLVM types and attributes that make LLVM's back end put each value where
//! the platform's ABI requires. If several choices would work, it makes the same one as clang.

mod aarch64;
mod aix;
mod amdgpu;
mod arm;
mod gpu;
mod homogeneous;
mod loongarch;
mod nvptx;
mod powerpc;
mod powerpc64;
mod refusals;
mod riscv;
mod s390x;
mod sparc64;
mod value;
mod wasm;
mod x86;
mod x86_64_sysv;
mod x86_64_windows;

use std::rc::Rc;

pub(crate) use arm::VfpRegisters;
use value::Value;

use crate::{Arch, Argument, Convention, Error, Os, Plan, Result, Return, Signature, Target, Type};

/// Applies one convention to one signature. It is given the result first, then the arguments from
/// left to right, so it can count the registers that have been used.
trait Rules {
    fn result(&mut self, value: &Value) -> Return;
    fn argument(&mut self, value: &Value) -> Argument;

    /// An argument that stands for the `...`.
    fn unnamed(&mut self, value: &Value) -> Argument {
        self.argument(value)
    }

    /// Describes the next value if LLVM cannot be made to pass it as the platform requires.
    fn refusal(&self, _value: &Value, _role: Role) -> Option<&'static str> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Result,
    Named,
    Unnamed,
}

/// Decides how the arguments and the result of a signature are passed.
///
/// # Errors
/// If the signature has a type that the target lacks or cannot pass, or an unnamed argument that
/// is not promoted, or is that of a kernel and has a result, is variadic or is not for a GPU.
pub fn plan(target: &Target, convention: Convention, signature: &Signature) -> Result<Plan> {
    if convention == Convention::Kernel {
        if !target.is_gpu() {
            return Err(Error::NoKernels { target: target.to_string() });
        }
        if signature.result.is_some() {
            return Err(Error::KernelResult);
        }
        if signature.variadic {
            return Err(Error::Variadic);
        }
    }
    let mut rules = rules(target, convention, signature.variadic);
    let result = match &signature.result {
        Some(ty) => {
            let value = passable(target, &*rules, ty, Role::Result)?;
            rules.result(&value)
        }
        None => Return::Ignored,
    };
    let mut arguments = Vec::with_capacity(signature.arguments.len());
    let (named, unnamed) = signature.arguments.split_at(signature.named());
    for ty in named {
        let value = passable(target, &*rules, ty, Role::Named)?;
        arguments.push(rules.argument(&value));
    }
    for ty in unnamed {
        if ty.promoted() != *ty {
            return Err(Error::Unpromoted(ty.clone()));
        }
        let value = passable(target, &*rules, ty, Role::Unnamed)?;
        arguments.push(rules.unnamed(&value));
    }
    Ok(Plan { result, arguments, named: signature.variadic.then_some(named.len()) })
}

fn passable(target: &Target, rules: &dyn Rules, ty: &Type, role: Role) -> Result<Rc<Value>> {
    let value = Value::new(target, ty)?;
    // LLVM counts the bytes of an argument in 32 bits.
    let is_too_large = role != Role::Result && u32::try_from(value.size).is_err();
    match is_too_large.then_some("an argument of 4 GiB or more").or(rules.refusal(&value, role)) {
        Some(what) => Err(Error::NotPassable { target: target.to_string(), what: what.into() }),
        None => Ok(value),
    }
}

fn rules(target: &Target, convention: Convention, variadic: bool) -> Box<dyn Rules> {
    match (target.arch(), target.os()) {
        (Arch::X86_64, Os::Windows) => Box::new(x86_64_windows::Windows::new(target)),
        (Arch::X86_64, _) => Box::new(x86_64_sysv::SystemV::new(target, variadic)),
        (Arch::X86, _) => Box::new(x86::X86::new(target)),
        (Arch::AArch64, _) => Box::new(aarch64::AArch64::new(target, variadic)),
        (Arch::Arm, _) => Box::new(arm::Arm::new(target, variadic)),
        (Arch::RiscV64 | Arch::RiscV32, _) => Box::new(riscv::RiscV::new(target)),
        (Arch::LoongArch64, _) => Box::new(loongarch::rules(target)),
        (Arch::PowerPc | Arch::PowerPc64, Os::Aix) => Box::new(aix::Aix::new(target)),
        (Arch::PowerPc, _) => Box::new(powerpc::PowerPc::new(target)),
        (Arch::PowerPc64 | Arch::PowerPc64Le, _) => Box::new(powerpc64::PowerPc64::new(target)),
        (Arch::S390x, _) => Box::new(s390x::S390x),
        (Arch::Sparc64, _) => Box::new(sparc64::Sparc64::new(target, variadic)),
        (Arch::Wasm32, _) => Box::new(wasm::Wasm),
        (Arch::Nvptx64, _) => Box::new(nvptx::Nvptx),
        (Arch::AmdGcn, _) if convention == Convention::Kernel => Box::new(amdgpu::Kernel),
        (Arch::AmdGcn, _) => Box::new(amdgpu::Device::new()),
    }
}
