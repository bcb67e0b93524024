//! The target-specific side of the support code that reports failures.

use firabi_abi::{Arch, Os, Target};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;

/// Whether the declarations in `reports.h` and its users hold for the target.
pub(crate) fn is_supported(target: &Target) -> bool {
    target.os() == Os::Linux && !target.is_musl()
}

/// What other targets get in place of the files that other code may call.
pub(super) fn idle_code(target: &Target) -> String {
    let word = target.pointer_bits();
    format!(
        "define void @firabi_begin_report() {{ ret void }}\n\
         define void @firabi_backtrace() {{ ret void }}\n\
         define void @firabi_enter_thread() {{ ret void }}\n\
         define void @firabi_before_error_exit(i{word} %is_quiet) {{ ret void }}\n"
    )
}

/// `firabi_signals`, as LLVM IR. The numbers are those of glibc's headers.
pub(super) fn signals(target: &Target) -> String {
    let bits = target.pointer_bits();
    // The flags are `SA_SIGINFO | SA_ONSTACK | SA_NODEFER`.
    let (bus_error, flags_at, flags) = match target.arch() {
        Arch::Sparc64 => (10, 35, 0x221),
        Arch::S390x => (7, 3, 0x4800_0004),
        _ => (7, 32 + bits / 32, 0x4800_0004),
    };
    let stack_pointer_at = match target.arch() {
        Arch::X86_64 => 20,
        Arch::X86 => 12,
        Arch::AArch64 => 54,
        Arch::Arm => 21,
        Arch::RiscV64 => 24,
        Arch::PowerPc64 | Arch::PowerPc64Le => 30,
        Arch::S390x => 22,
        _ => 0,
    };
    let words = [bus_error, flags_at, flags, stack_pointer_at].map(|it| format!("i{bits} {it}"));
    format!("@firabi_signals = internal constant [4 x i{bits}] [{}]\n", words.join(", "))
}

/// clang has optimised this code already. Doing so again, and generating good machine code for it,
/// would take longer than compiling a small program.
pub(crate) fn compile_quickly(support: &Module) {
    for name in ["noinline", "optnone", "noprofile"] {
        let kind = Attribute::get_named_enum_kind_id(name);
        let attribute = support.get_context().create_enum_attribute(kind, 0);
        for function in support.get_functions().filter(|it| it.count_basic_blocks() > 0) {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}
