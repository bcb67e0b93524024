//! The attributes and module flags by which LLVM hardens code, as clang writes them.

use firabi_abi::{Arch, Target};

use crate::options::Hardening;

pub(super) fn function_attributes(
    hardening: &Hardening,
    target: &Target,
) -> impl Iterator<Item = (String, String)> + use<> {
    let is_aarch64 = target.arch() == Arch::AArch64;
    let attributes = [
        (hardening.probes_stack && !target.is_gpu(), "probe-stack", "inline-asm"),
        (hardening.guards_branches && is_aarch64, "branch-target-enforcement", ""),
        (hardening.guards_returns && is_aarch64, "sign-return-address", "non-leaf"),
        (hardening.guards_returns && is_aarch64, "sign-return-address-key", "a_key"),
    ];
    attributes.into_iter().filter(|it| it.0).map(|(_, name, value)| (name.into(), value.into()))
}

pub(super) fn module_flags(hardening: &Hardening, target: &Target) -> Vec<&'static str> {
    let names = match target.arch() {
        Arch::X86_64 | Arch::X86 => ["cf-protection-branch", "cf-protection-return"],
        Arch::AArch64 => ["branch-target-enforcement", "sign-return-address"],
        _ => return Vec::new(),
    };
    let wanted = [hardening.guards_branches, hardening.guards_returns];
    names.into_iter().zip(wanted).filter(|it| it.1).map(|it| it.0).collect()
}
