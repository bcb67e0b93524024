//! `procedures`: an internal procedure that is passed on with its host link becomes a trampoline, a
//! few instructions on the host's stack that supply the link. Callers then need only an address.

use firabi_abi::{Arch, Os, Target};
use firabi_ir::{Module, OpKind, Result, Rewrite, Type};

use crate::support::Context;
use crate::support::expansion::{call_for_value, expand};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    let is_wanted = |kind| kind == OpKind::EmboxProc;
    expand(module, context, is_wanted, |b, callees, id| {
        let &[procedure, link] = &b.body[id].operands[..] else { return Ok(Rewrite::Keep) };
        let bytes = trampoline_bytes(target).ok_or_else(|| {
            b.location.error(format!(
                "an internal procedure that uses its host's variables cannot be an argument or a \
                 pointer's target on {target}, where LLVM has no trampolines; move it to a module"
            ))
        })?;
        // Words, so that the instructions and the addresses among them are aligned.
        let buffer = b.alloca(Type::array(Type::I64, Some(bytes.div_ceil(8))));
        let address = Type::I8.reference();
        let arguments = [buffer, procedure, link].map(|value| b.convert(value, address));
        callees.call(b, "llvm.init.trampoline", &arguments, &[]);
        let code = call_for_value(b, callees, "llvm.adjust.trampoline", &arguments[..1], address);
        let code = b.convert(code, b.ty(procedure));
        b.body[id].set_groups(&[[code]]);
        Ok(Rewrite::Keep)
    })
}

/// What LLVM, or on PowerPC the `__trampoline_setup` that it calls, writes.
fn trampoline_bytes(target: &Target) -> Option<u64> {
    match target.arch() {
        Arch::X86 => Some(10),
        Arch::X86_64 => Some(23),
        // Apple's systems let no stack be executed.
        Arch::AArch64 if target.os() != Os::MacOs => Some(36),
        Arch::RiscV64 => Some(32),
        Arch::PowerPc => Some(40),
        Arch::PowerPc64 | Arch::PowerPc64Le => Some(48),
        _ => None,
    }
}
