//! The calling conventions, one to a file.
//!
//! A convention picks the LLVM types and attributes that make LLVM's back end put each value where
//! the platform's ABI wants it. Where several would do, it picks clang's.

mod value;
mod x86_64_sysv;

use value::Value;

use crate::{Arch, Argument, Convention, Error, Os, Plan, Result, Return, Signature, Target};

/// One convention at work on one signature. It sees the result, then the arguments from left to
/// right, and counts registers on the way if it needs to.
trait Rules {
    fn result(&mut self, value: &Value) -> Return;
    fn argument(&mut self, value: &Value) -> Argument;
}

/// Decides how the arguments and the result of a signature travel.
///
/// # Errors
/// If the signature is variadic, has a type that the target lacks or cannot pass, or is that of a
/// kernel and has a result or is not for a GPU.
pub fn plan(target: &Target, convention: Convention, signature: &Signature) -> Result<Plan> {
    if signature.variadic {
        return Err(Error::Variadic);
    }
    if convention == Convention::Kernel {
        if !target.is_gpu() {
            return Err(Error::NoKernels { target: target.to_string() });
        }
        if signature.result.is_some() {
            return Err(Error::KernelResult);
        }
    }
    let mut rules: Box<dyn Rules> = match (target.arch(), target.os()) {
        (Arch::X86_64, os) if os != Os::Windows => Box::new(x86_64_sysv::SystemV::new()),
        _ => return Err(Error::NotPassable { target: target.to_string(), what: "a value".into() }),
    };
    let result = match &signature.result {
        Some(ty) => rules.result(&*Value::new(target, ty)?),
        None => Return::Ignored,
    };
    let arguments = signature.arguments.iter();
    let arguments = arguments.map(|ty| Ok(rules.argument(&*Value::new(target, ty)?)));
    Ok(Plan { result, arguments: arguments.collect::<Result<_>>()? })
}
