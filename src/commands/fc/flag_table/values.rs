//! Parsers for the flag values that are too complex for one line of the table.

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
    let number = match level {
        "" => 1,
        "s" | "z" => 2,
        "fast" => {
            invocation.floating_point.set_fast_math(true);
            invocation.options.codegen.stack_arrays = true;
            3
        }
        _ => level.parse().map_err(|_| "the levels are -O0 to -O3, -Os, -Oz and -Ofast")?,
    };
    invocation.options.opt_level = OptLevel::from_number(number);
    Ok(())
}

pub(super) fn language(invocation: &mut Invocation, name: &str) -> Parsed {
    invocation.language = match name {
        "none" => None,
        "f95" => Some(Language::Fortran),
        "f95-cpp-input" => Some(Language::FortranWithCpp),
        "cuda" => Some(Language::Cuda),
        "fir" => Some(Language::Fir),
        _ => return Err("the languages are f95, f95-cpp-input, cuda, fir and none"),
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
    if !matches!(mode, "full" | "thin" | "auto" | "jobserver") {
        return Err("the modes are full, thin, auto and jobserver");
    }
    invocation.options.codegen.lto = true;
    Ok(())
}

pub(super) fn vector_library(invocation: &mut Invocation, name: &str) -> Parsed {
    invocation.options.codegen.libmvec = match name {
        "libmvec" | "LIBMVEC" => true,
        "none" => false,
        _ => return Err("the only vector library is libmvec"),
    };
    Ok(())
}

pub(super) fn vectorize_loops(invocation: &mut Invocation, on: bool) {
    invocation.options.codegen.force_loop_vectorizer = on;
    invocation.switch_llvm_option("vectorize-loops", on);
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
