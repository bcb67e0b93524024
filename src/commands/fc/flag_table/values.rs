//! Parsers for the flag values that are too complex for one line of the table.

use std::ffi::OsStr;

use firabi_passes::PathMap;
use inkwell::GlobalVisibility;

use super::super::invocation::{Invocation, KeepFir, Language};
use crate::OptLevel;
use crate::options::DebugInfo;
use crate::options::{CodeModel, Relocation};

type Parsed = Result<(), &'static str>;

pub(super) fn opt_level(invocation: &mut Invocation, level: &str) -> Parsed {
    invocation.options.codegen.size_attributes = match level {
        "s" => &["optsize"],
        "z" => &["optsize", "minsize"],
        _ => &[],
    };
    invocation.optimizes_for_debugging = level == "g";
    let number = match level {
        "" | "g" => 1,
        "s" | "z" => 2,
        "fast" => {
            invocation.floating_point.set_fast_math(true);
            invocation.options.codegen.stack_arrays = true;
            3
        }
        _ => level.parse().map_err(|_| "the levels are -O0 to -O3, -Og, -Os, -Oz and -Ofast")?,
    };
    invocation.options.opt_level = OptLevel::from_number(number);
    Ok(())
}

pub(super) fn language(invocation: &mut Invocation, name: &str) -> Parsed {
    invocation.language = match name {
        "none" => None,
        "f95" => Some(Language::Fortran),
        "f95-cpp-input" => Some(Language::FortranWithCpp),
        "f77" => Some(Language::Fixed),
        "f77-cpp-input" => Some(Language::FixedWithCpp),
        "cuda" => Some(Language::Cuda),
        "fir" => Some(Language::Fir),
        _ => {
            return Err(
                "the languages are f95, f95-cpp-input, f77, f77-cpp-input, cuda, fir and none",
            );
        }
    };
    Ok(())
}

pub(super) fn color(invocation: &mut Invocation, when: &str) -> Parsed {
    invocation.color = match when {
        "always" => Some(true),
        "never" => Some(false),
        "auto" => None,
        _ => return Err("the choices are always, never and auto"),
    };
    Ok(())
}

pub(super) fn save_temps(invocation: &mut Invocation, place: &str) -> Parsed {
    invocation.keep_fir = Some(match place {
        "" | "=cwd" => KeepFir::InCurrentFolder,
        "=obj" => KeepFir::BesideOutput,
        _ => return Err("the places are cwd and obj"),
    });
    Ok(())
}

pub(super) fn dwarf(invocation: &mut Invocation, version: &str) -> Parsed {
    let codegen = &mut invocation.options.codegen;
    codegen.dwarf_version = match version.as_bytes() {
        [] => None,
        [b'-', digit @ b'2'..=b'5'] => Some(digit - b'0'),
        _ => return Err("the versions are 2 to 5"),
    };
    if codegen.debug_info == DebugInfo::None {
        codegen.debug_info = DebugInfo::Full;
    }
    Ok(())
}

pub(super) fn code_model(invocation: &mut Invocation, name: &str) -> Parsed {
    invocation.options.codegen.code_model = Some(match name {
        "small" | "medlow" | "normal" => CodeModel::Small,
        "kernel" => CodeModel::Kernel,
        "medium" | "medany" => CodeModel::Medium,
        "large" | "extreme" => CodeModel::Large,
        _ => return Err("the models are small, kernel, medium and large"),
    });
    Ok(())
}

pub(super) fn position_independent(invocation: &mut Invocation, large: bool, executable: bool) {
    invocation.options.codegen.relocation =
        Some(Relocation::PositionIndependent { large, executable });
}

pub(super) fn lto(invocation: &mut Invocation, mode: &str) -> Parsed {
    if !matches!(mode, "full" | "thin" | "auto" | "jobserver") && mode.parse::<u32>().is_err() {
        return Err("the modes are full, thin, auto, jobserver and a number of jobs");
    }
    invocation.options.codegen.lto = true;
    Ok(())
}

pub(super) fn vector_library(invocation: &mut Invocation, name: &str) -> Parsed {
    invocation.vector_library = match name {
        "libmvec" | "LIBMVEC" => Some(true),
        "none" => Some(false),
        _ => return Err("the only vector library is libmvec"),
    };
    Ok(())
}

pub(super) fn vectorize_loops(invocation: &mut Invocation, on: bool) {
    invocation.options.codegen.force_loop_vectorizer = on;
    invocation.switch_llvm_option("vectorize-loops", on);
}

pub(super) fn interchange(invocation: &mut Invocation, on: bool) {
    invocation.options.codegen.keeps_loop_order = !on;
    invocation.switch_llvm_option("enable-loopinterchange", on);
}

pub(super) fn vectorize_slp(invocation: &mut Invocation, on: bool) {
    invocation.options.codegen.force_slp_vectorizer = on;
    invocation.switch_llvm_option("vectorize-slp", on);
}

pub(super) fn vector_width(invocation: &mut Invocation, bits: &str) -> Parsed {
    if bits != "none" && bits.parse::<u32>().is_err() {
        return Err("the width is a number of bits, or none");
    }
    invocation.add_function_attribute("prefer-vector-width", bits);
    Ok(())
}

pub(super) fn reciprocal_estimates(invocation: &mut Invocation, operations: &str) -> Parsed {
    let operations = match operations {
        "" => "all",
        "=all" | "=none" | "=default" => &operations[1..],
        _ => return Err("the choices are all, none and default"),
    };
    invocation.add_function_attribute("reciprocal-estimates", operations);
    Ok(())
}

pub(super) fn instrument_functions(invocation: &mut Invocation) {
    invocation.add_function_attribute("instrument-function-entry", "__cyg_profile_func_enter");
    invocation.add_function_attribute("instrument-function-exit", "__cyg_profile_func_exit");
}

/// The options of flang's MLIR layer that take effect before it prints FIR.
const FRONT_END_MLIR_OPTIONS: [&str; 7] = [
    "array-constructor-initial-buffer-size",
    "flang-inline-matmul-as-elemental",
    "force-mlir-complex",
    "math-runtime",
    "no-inline-hlfir-copy-in",
    "skip-external-rtti-definition",
    "use-alloc-runtime",
];

pub(super) fn mlir_option(invocation: &mut Invocation, option: &str) -> Parsed {
    if option.trim_start_matches('-') == "fdynamic-heap-array" {
        invocation.options.codegen.heap_arrays = true;
        return Ok(());
    }
    let name = option.trim_start_matches('-').split('=').next().unwrap_or_default();
    if !FRONT_END_MLIR_OPTIONS.contains(&name) {
        return Err("firabi does not run flang's passes after FIR, so it would have no effect");
    }
    invocation.front_end.extend(["-mmlir".into(), option.into()]);
    Ok(())
}

pub(super) fn float_abi(invocation: &mut Invocation, name: &str) -> Result<(), &'static str> {
    let chosen = name.parse().map_err(|_| "the choices are soft, softfp and hard")?;
    invocation.options.codegen.float_abi = Some(chosen);
    Ok(())
}

pub(super) fn variadic(invocation: &mut Invocation, list: &str) -> Parsed {
    list.parse().map(|functions| invocation.options.variadic.merge(&functions))
}

pub(super) fn stack_variables(invocation: &mut Invocation, bytes: &str) -> Parsed {
    invocation.has_no_stack_variables =
        bytes.parse::<i64>().map_err(|_| "the limit is a number of bytes")? == 0;
    Ok(())
}

pub(super) fn exception_summary(invocation: &mut Invocation, list: &str) -> Parsed {
    const BY_BIT: [&str; 6] = ["invalid", "denormal", "zero", "overflow", "underflow", "inexact"];
    const ALL: u8 = (1 << BY_BIT.len()) - 1;
    let mut reported = 0;
    for name in list.to_lowercase().split(',').filter(|name| !name.is_empty()) {
        reported = match (name, BY_BIT.iter().position(|it| *it == name)) {
            ("none", _) => 0,
            ("all", _) => ALL,
            (_, Some(bit)) => reported | 1 << bit,
            _ => {
                return Err(
                    "the choices are none, all, invalid, zero, overflow, underflow, inexact and denormal",
                );
            }
        };
    }
    invocation.options.codegen.unreported_exceptions = ALL & !reported;
    Ok(())
}

pub(super) fn has_two_paths(rule: &str) -> Parsed {
    rule.contains('=').then_some(()).ok_or("it takes the old prefix, an = and the new one")
}

fn add_path_rule(map: &mut PathMap, rule: &OsStr) {
    let mut halves = rule.as_encoded_bytes().rsplitn(2, |&byte| byte == b'=');
    if let (Some(new), Some(old)) = (halves.next(), halves.next()) {
        map.add(old, new);
    }
}

pub(super) fn map_message_paths(invocation: &mut Invocation, rule: &OsStr) {
    add_path_rule(&mut invocation.options.codegen.message_paths, rule);
}

pub(super) fn map_debug_paths(invocation: &mut Invocation, rule: &OsStr) {
    add_path_rule(&mut invocation.options.codegen.debug_paths, rule);
}

pub(super) fn x86_feature(invocation: &mut Invocation, flag: &str) {
    let feature = match (flag, flag.strip_prefix("-mno-")) {
        ("-msse4", _) => "+sse4.2".into(),
        ("-mno-sse4", _) => "-sse4.1".into(),
        (_, Some(name)) => format!("-{name}"),
        (_, None) => format!("+{}", &flag[2..]),
    };
    invocation.options.codegen.features.push(feature);
    invocation.x86_flag = Some(flag.into());
}

pub(super) fn visibility(invocation: &mut Invocation, name: &str) -> Parsed {
    invocation.options.codegen.symbols.visibility = match name {
        "default" => None,
        "hidden" | "internal" => Some(GlobalVisibility::Hidden),
        "protected" => Some(GlobalVisibility::Protected),
        _ => return Err("the choices are default, hidden, internal and protected"),
    };
    Ok(())
}

pub(super) fn stack_protector(invocation: &mut Invocation, flag: &str) {
    invocation.options.codegen.hardening.stack_protector = match flag {
        "-fstack-protector" => Some("ssp"),
        "-fstack-protector-strong" => Some("sspstrong"),
        "-fstack-protector-all" => Some("sspreq"),
        _ => None,
    };
}

pub(super) fn control_flow_protection(invocation: &mut Invocation, what: &str) -> Parsed {
    let hardening = &mut invocation.options.codegen.hardening;
    (hardening.guards_branches, hardening.guards_returns) = match what {
        "" | "=full" => (true, true),
        "=branch" => (true, false),
        "=return" => (false, true),
        "=none" => (false, false),
        _ => return Err("the choices are full, branch, return and none"),
    };
    Ok(())
}

pub(super) fn branch_protection(invocation: &mut Invocation, what: &str) -> Parsed {
    let same = match what {
        "standard" | "pac-ret+bti" | "bti+pac-ret" => "=full",
        "bti" => "=branch",
        "pac-ret" => "=return",
        "none" => "=none",
        _ => return Err("the choices are standard, bti, pac-ret and none"),
    };
    control_flow_protection(invocation, same)
}

/// They ask for position-independent programs, and for notes about the build.
pub(super) fn fedoras_specs(_: &mut Invocation, path: &str) -> Parsed {
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_known = ["redhat-hardened-", "redhat-annobin-", "redhat-package-notes"]
        .iter()
        .any(|it| name.starts_with(it));
    is_known.then_some(()).ok_or("only gcc reads spec files. Pass the flags that this one adds")
}

pub(super) fn zeroed_registers(invocation: &mut Invocation, which: &str) -> Parsed {
    let kinds = which.strip_prefix("used").or_else(|| which.strip_prefix("all"));
    if which != "skip" && !matches!(kinds, Some("" | "-gpr" | "-arg" | "-gpr-arg")) {
        return Err("the choices are skip, used and all, the last two perhaps with -gpr and -arg");
    }
    invocation.add_function_attribute("zero-call-used-regs", which);
    Ok(())
}
