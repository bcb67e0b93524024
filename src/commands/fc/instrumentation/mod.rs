//! The flags for backtraces, traps, sanitizers, coverage, profiles and remarks.

mod libraries;
mod remarks;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use firabi_abi::{Arch, Os, Target};

use super::invocation::{Invocation, Source, Stage};
use crate::instrumentation::{Messages, Profile, Trap};
use crate::llvm::runtime::reports::is_supported;
use crate::options::DebugInfo;
use crate::process::Failure;
use crate::{Inlining, Options};
pub(super) use libraries::add_libraries;
pub(super) use remarks::RemarkKind;

#[derive(Debug, Default)]
pub(super) struct InstrumentationFlags {
    pub no_backtraces: bool,
    traps: Vec<Trap>,
    addresses: bool,
    threads: bool,
    leaks: bool,
    pub coverage: bool,
    pub gprof: bool,
    /// The folder for the profile that the program writes.
    pub profile_folder: Option<PathBuf>,
    pub profile_to_use: Option<PathBuf>,
    pub remarks: remarks::Patterns,
}

pub(super) fn add_traps(invocation: &mut Invocation, list: &str) -> Result<(), &'static str> {
    let traps = &mut invocation.instrumentation.traps;
    for name in list.split(',').filter(|name| !name.is_empty()) {
        match name.to_lowercase().as_str() {
            "none" => traps.clear(),
            "invalid" => traps.push(Trap::Invalid),
            "zero" => traps.push(Trap::Zero),
            "overflow" => traps.push(Trap::Overflow),
            "underflow" => traps.push(Trap::Underflow),
            "inexact" | "precision" => traps.push(Trap::Inexact),
            "denormal" => traps.push(Trap::Denormal),
            _ => {
                return Err(
                    "the exceptions are invalid, zero, overflow, underflow, inexact and denormal",
                );
            }
        }
    }
    Ok(())
}

pub(super) fn switch_sanitizers(
    invocation: &mut Invocation,
    list: &str,
    on: bool,
) -> Result<(), &'static str> {
    for name in list.split(',') {
        let flags = &mut invocation.instrumentation;
        match name {
            "address" => flags.addresses = on,
            "thread" => flags.threads = on,
            "leak" => flags.leaks = on,
            "undefined" => invocation.sanitizes_undefined = on,
            "all" if !on => switch_sanitizers(invocation, "address,thread,leak,undefined", false)?,
            _ => return Err("the sanitizers are address, thread, leak and undefined"),
        }
    }
    Ok(())
}

/// A folder stands for the `default.profdata` in it.
pub(super) fn use_profile(invocation: &mut Invocation, path: &OsStr) {
    let path = Path::new(path);
    let is_folder = path.as_os_str().is_empty() || path.is_dir();
    invocation.instrumentation.profile_to_use =
        Some(if is_folder { path.join("default.profdata") } else { path.to_owned() });
}

/// Turns the flags into options. Call it after all are read, and before strictness is settled.
pub(super) fn settle(invocation: &mut Invocation) {
    if invocation.instrumentation.gprof
        && let Ok(target) = invocation.target()
    {
        invocation.add_function_attribute("instrument-function-entry-inlined", mcount(&target));
    }
    let Invocation { instrumentation: flags, options, llvm_options, .. } = invocation;
    let codegen = &mut options.codegen;
    let settings = &mut codegen.instrumentation;
    settings.backtraces = Some(!flags.no_backtraces);
    settings.traps.clone_from(&flags.traps);
    invocation.floating_point.trapping |= !flags.traps.is_empty();

    (settings.sanitizes_addresses, settings.sanitizes_threads) = (flags.addresses, flags.threads);
    settings.finds_leaks = flags.leaks;
    // `mcount`, and the sanitizers' records of allocations, follow frame pointers.
    if flags.gprof {
        codegen.frame_pointer = Some(true);
    } else if flags.has_sanitizer() {
        codegen.frame_pointer.get_or_insert(true);
    }
    // The main program's variables last to the end, so what they hold has not leaked.
    if flags.addresses || flags.leaks {
        invocation.front_end.insert(0, "-fsave-main-program".into());
    }

    if let Some(folder) = &flags.profile_folder {
        settings.profile = Some(Profile::Generate(folder.join("default_%m.profraw")));
    } else if let Some(file) = &flags.profile_to_use {
        settings.profile = Some(Profile::Use);
        llvm_options.push(format!("-pgo-test-profile-file={}", file.display()));
    }
    if flags.coverage {
        // LLVM counts no line that came from another procedure.
        options.inlining = Some(Inlining::Never);
        llvm_options.extend(invocation.openmp.is_on.then(|| "-gcov-atomic-counter".into()));
    }
    let for_remarks = flags.remarks.llvm_options();
    settings.has_remarks = !for_remarks.is_empty();
    llvm_options.extend(for_remarks);
    if (flags.coverage || settings.has_remarks) && codegen.debug_info == DebugInfo::None {
        (codegen.debug_info, settings.strips_lines) = (DebugInfo::LineTables, true);
    }
}

/// Sets the options that differ from one source to the next.
pub(super) fn prepare(invocation: &Invocation, source: &Source, options: &mut Options) {
    let (flags, settings) = (&invocation.instrumentation, &mut options.codegen.instrumentation);
    settings.messages = Messages::default();
    settings.coverage = flags.coverage.then(|| coverage_path(invocation, source));
    flags.remarks.prepare(options);
}

/// As in gcc: beside the object, or beside the program and named after both it and the source.
fn coverage_path(invocation: &Invocation, source: &Source) -> PathBuf {
    let own = super::output_name(&source.path, "gcno");
    let output = invocation.output.as_deref().filter(|&it| it != "-" && it != "/dev/null");
    let path = match (invocation.stage, output) {
        (Stage::Link, _) => {
            let mut name = output.unwrap_or(Path::new("a")).as_os_str().to_owned();
            name.extend(["-".as_ref(), own.as_os_str()]);
            name.into()
        }
        (_, Some(output)) => output.with_extension("gcno"),
        (_, None) => own,
    };
    // The program may run in another folder.
    std::path::absolute(&path).unwrap_or(path)
}

/// glibc's function that records a call for gprof.
fn mcount(target: &Target) -> &'static str {
    match target.arch() {
        Arch::X86_64 | Arch::X86 | Arch::S390x => "mcount",
        Arch::Arm => "llvm.arm.gnu.eabi.mcount",
        _ => "_mcount",
    }
}

impl InstrumentationFlags {
    fn has_sanitizer(&self) -> bool {
        self.addresses || self.threads || self.leaks
    }

    /// Refuses what cannot work together, or on the target.
    pub fn check(&self, target: &Target, compiles: bool) -> Result<(), Failure> {
        let is_x86 = matches!(target.arch(), Arch::X86_64 | Arch::X86);
        let counts = self.coverage || self.profile_folder.is_some();
        let unavailable = [
            ("-ffpe-trap", !self.traps.is_empty() && !is_supported(target)),
            ("-ffpe-trap=denormal", self.traps.contains(&Trap::Denormal) && !is_x86),
            ("-fsanitize", self.has_sanitizer() && target.os() != Os::Linux),
            ("-pg", self.gprof && !is_supported(target)),
            ("counting for coverage or a profile", counts && target.is_gpu()),
        ];
        let why = if let Some((flag, _)) = unavailable.into_iter().find(|(_, is_so)| *is_so) {
            format!("{flag} is not available for {target}")
        } else if self.threads && (self.addresses || self.leaks) {
            "-fsanitize=thread cannot be combined with address or leak".into()
        } else if self.profile_folder.is_some() && self.profile_to_use.is_some() {
            "-fprofile-generate cannot be combined with -fprofile-use".into()
        } else if let Some(file) =
            self.profile_to_use.as_ref().filter(|it| compiles && !it.is_file())
        {
            let file = file.display();
            format!(
                "there is no profile '{file}'. Make it with: llvm-profdata-22 merge -o {file} *.profraw"
            )
        } else {
            return Ok(());
        };
        Err(Failure::message(why))
    }
}
