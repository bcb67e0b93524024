//! LLVM's target machine for one of our targets.

use std::sync::Once;

use firabi_abi::{Arch, ObjectFormat, Os, Target};
use inkwell::OptimizationLevel;
use inkwell::targets::{
    self, InitializationConfig, RelocMode, TargetMachine, TargetMachineOptions, TargetTriple,
};

use super::ffi;
use crate::options::{CodeModel, Relocation};
use crate::{Error, OptLevel, Options};

/// The host's triple, spelled as flang spells it.
pub(crate) fn host_triple() -> String {
    TargetMachine::get_default_triple().as_str().to_string_lossy().into_owned()
}

pub(crate) fn host_cpu() -> String {
    TargetMachine::get_host_cpu_name().to_string()
}

/// Each feature that LLVM knows, with a `+` or a `-` in front.
pub(crate) fn host_features() -> Vec<String> {
    TargetMachine::get_host_cpu_features()
        .to_string()
        .split_terminator(',')
        .map(String::from)
        .collect()
}

pub(crate) fn is_x86_64_glibc(target: &Target) -> bool {
    (target.arch(), target.os()) == (Arch::X86_64, Os::Linux) && !target.is_musl()
}

/// Registers the target's back end, and refuses a CPU or a feature that it does not know.
pub(super) fn prepare(target: &Target, tune_cpu: Option<&str>) -> Result<(), Error> {
    initialize(target.arch());
    if target.arch() == Arch::Arm {
        // This pass can overwrite a live register when it merges loads or stores (LLVM's bug 223630).
        static ONCE: Once = Once::new();
        ONCE.call_once(|| ffi::set_llvm_options(["-arm-load-store-opt=false"].into_iter()));
    }
    let baseline = target.llvm_triple().parse::<Target>().ok();
    let is_baseline =
        baseline.is_some_and(|it| (it.cpu(), it.features()) == (target.cpu(), target.features()));
    for cpu in (!is_baseline).then(|| target.cpu()).into_iter().chain(tune_cpu) {
        refuse_unknown_names(target, cpu, || drop(make(target, settings(target, cpu))))?;
    }
    Ok(())
}

fn settings(target: &Target, cpu: &str) -> TargetMachineOptions {
    TargetMachineOptions::new()
        .set_cpu(cpu)
        .set_features(target.features())
        .set_abi(target.abi_name().unwrap_or_default())
}

fn make(target: &Target, settings: TargetMachineOptions) -> Option<TargetMachine> {
    let triple = TargetTriple::create(target.llvm_triple());
    targets::Target::from_triple(&triple)
        .ok()?
        .create_target_machine_from_options(&triple, settings)
}

/// [`prepare`] must have been called for the target.
pub(super) fn create(target: &Target, options: &Options) -> Result<TargetMachine, Error> {
    let settings = settings(target, target.cpu())
        .set_level(match options.opt_level {
            OptLevel::O0 => OptimizationLevel::None,
            OptLevel::O1 => OptimizationLevel::Less,
            OptLevel::O2 => OptimizationLevel::Default,
            OptLevel::O3 => OptimizationLevel::Aggressive,
        })
        .set_reloc_mode(match relocation(target, options) {
            Relocation::Static => RelocMode::Static,
            Relocation::PositionIndependent { .. } => RelocMode::PIC,
        })
        .set_code_model(code_model(target, options.codegen.code_model)?);
    let missing = || Error::Options(format!("this build of LLVM has no back end for {target}"));
    let machine = make(target, settings).ok_or_else(missing)?;
    machine.set_asm_verbosity(options.codegen.verbose_assembly);
    Ok(machine)
}

/// The relocation model: the requested one if the target allows a choice, and otherwise the
/// target's default.
pub(super) fn relocation(target: &Target, options: &Options) -> Relocation {
    let always = Relocation::PositionIndependent { large: true, executable: false };
    match (target.object_format(), options.codegen.relocation) {
        (ObjectFormat::MachO | ObjectFormat::Coff | ObjectFormat::Xcoff, _) => always,
        (_, Some(chosen)) => chosen,
        (ObjectFormat::Elf, None) if target.is_gpu() => always,
        (ObjectFormat::Elf, None) if target.os() != Os::None => {
            Relocation::PositionIndependent { large: true, executable: true }
        }
        (_, None) => Relocation::Static,
    }
}

/// Registering every back end would slow each start.
fn initialize(arch: Arch) {
    use targets::Target as Llvm;
    let initialize = match arch {
        Arch::X86_64 | Arch::X86 => Llvm::initialize_x86,
        Arch::AArch64 => Llvm::initialize_aarch64,
        Arch::Arm => Llvm::initialize_arm,
        Arch::RiscV64 | Arch::RiscV32 => Llvm::initialize_riscv,
        Arch::PowerPc | Arch::PowerPc64 | Arch::PowerPc64Le => Llvm::initialize_power_pc,
        Arch::S390x => Llvm::initialize_system_z,
        Arch::Sparc64 => Llvm::initialize_sparc,
        Arch::LoongArch64 => Llvm::initialize_loongarch,
        Arch::Wasm32 => Llvm::initialize_webassembly,
        Arch::Nvptx64 => Llvm::initialize_nvptx,
        Arch::AmdGcn => Llvm::initialize_amd_gpu,
        _ => Llvm::initialize_all,
    };
    initialize(&InitializationConfig { disassembler: false, ..InitializationConfig::default() });
}

/// LLVM cannot be asked whether a CPU or a feature exists. It complains on standard error while it
/// makes a target machine, and may abort when that machine is used.
fn refuse_unknown_names(
    target: &Target,
    cpu: &str,
    make_machine: impl FnOnce(),
) -> Result<(), Error> {
    let refuse =
        |kind, name| Err(Error::Options(format!("LLVM has no {kind} '{name}' for {target}")));
    // For `help`, LLVM would print its lists of CPUs and features. A name with a NUL cannot be
    // passed to it.
    if cpu == "help" || cpu.contains('\0') {
        return refuse("CPU", cpu);
    }
    if target.features().contains('\0') {
        return refuse("feature", target.features());
    }
    let complaints = ffi::capturing_stderr(make_machine)
        .map_err(|error| Error::Options(format!("cannot check the CPU '{cpu}': {error}")))?;
    match complaints.lines().find_map(|line| line.split_once("' is not a recognized ")) {
        Some((_, kind)) if kind.starts_with("processor") => refuse("CPU", cpu),
        Some((feature, _)) => refuse("feature", feature.trim_start_matches('\'')),
        None => Ok(()),
    }
}

fn code_model(target: &Target, model: Option<CodeModel>) -> Result<targets::CodeModel, Error> {
    use CodeModel::{Kernel, Large, Medium, Small};
    let Some(model) = model else { return Ok(targets::CodeModel::Default) };
    let available: &[CodeModel] = match target.arch() {
        Arch::X86_64 => &[Small, Kernel, Medium, Large],
        Arch::AArch64 => &[Small, Large],
        Arch::RiscV64 | Arch::LoongArch64 | Arch::Sparc64 => &[Small, Medium, Large],
        Arch::PowerPc64 | Arch::PowerPc64Le => &[Small, Medium, Large],
        Arch::RiscV32 => &[Small, Medium],
        _ => &[Small],
    };
    if !available.contains(&model) {
        let names = format!("{available:?}").to_lowercase();
        let names = names.trim_matches(['[', ']']);
        return Err(Error::Options(format!("the code models of {target} are: {names}")));
    }
    Ok(match model {
        Small => targets::CodeModel::Small,
        Kernel => targets::CodeModel::Kernel,
        Medium => targets::CodeModel::Medium,
        Large => targets::CodeModel::Large,
    })
}
