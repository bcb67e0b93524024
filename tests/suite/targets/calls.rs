//! Calls between our code and C from the platform's own compiler. Ours is FIR that `firabi` has
//! compiled, and for the types that FIR lacks, LLVM IR that follows a plan.
//!
//! These tests verify offsets, and settle the cases where that compiler and clang disagree.

use std::fs;

use firabi_abi::{Arch, Convention, FloatKind, Signature, Target, Type, plan};
use firabi_signatures::{
    BitField, CTypes, Generator, Palette, count, llc, output, parse_signature, seed,
    without_gcc_faults,
};

use super::c::c_half;
use super::fir::{self, FirTypes};
use super::image::Case;
use super::planned;
use super::platform::{Platform, for_platforms, for_vector_platforms};
use crate::tools::firabi;

/// The four calls of each signature, in the order of `test_case.call`.
const CALLS: [&str; 4] =
    ["C calls us", "C calls us through a pointer", "we call C", "we call C through a pointer"];

/// Signatures that compilers have got wrong, or that the generator seldom makes. Each runs on the
/// targets that can pass its types.
const RARE: &[&str] = &[
    "i8(f64, f32, f64, f32, f64, f64, f32, complex<f32>, f64, complex<f32>, f32, complex<f32>)",
    "{f64, f64}(i16, i8, i64, i32, i16, i64, i64, {f32, f64}, {f64[2]}, {f64, f32}, i64, i32)",
    "{bool[9], i8[3]}(i8, i8, i64, i8, {bool, i8, {i16[3]}[2], i8}, {f64, f64, i64}, {f32}, i32)",
    "void(f64, f64, f64, f64, f64, f64, f64, f64, f32, packed{f64, f64}, f32, packed{f64}, f32)",
    "packed{f64}(i32, packed{f32}, packed{i64}, packed{f32, f64}, packed{i8, f64})",
    "{f32, bool}({bool, f64}, {bool}, {f32, ptr}, {complex<f32>}, {{f64}[1]})",
    "complex<f64>(i32, complex<f32>, i32, complex<f64>, i32, complex<f32>, i32)",
    "void(i64, i64, i64, complex<f64>, i32)",
    "{i8, f64}({i8, f64}, {f32, i16}, {i8[3]}, {i8[5]}, {i8[7]}, {i32[3]}, {i64[5]})",
    "bool(bool, i8, u8, i16, u16, i32, u32)",
    "f16(f16, i32)",
    "complex<f16>(complex<f16>, {f32, complex<f16>})",
    "f128(i32, {f128}, i32, complex<f128>, i32)",
    "{}(i32, {}, i32)",
    "void(f32, {i128}, i32, i128, i32, {i128[9]}, i32)",
    // LLVM's merging of stores overwrites an argument of this one on Arm.
    "{f64}({{f64, f64}[7], bool}, {f32, f32[1]}, {i8, i8}, {i32, i32}, {f64, f32, {f32}}, {f64, complex<f32>})",
    "i32(ptr, ..., f64, i32, i64, {f32, f32}, complex<f64>, {i64[5]}, f64, i32, i64)",
    "f32(f32, {f64, f64}, ..., {f32, f32}, f64)",
    "void(f64, f64, f64, f64, f64, f64, f64, f64, f32, {f32[0], f32}, {{}, f64}, {f32, i8[0]})",
];

/// The same for the types that FIR lacks. They include the disagreements in docs/abi.md.
const RARE_IN_C: &[&str] = &[
    "union{f32}(union{f64}, union{f32, f32[2]}, union{f32, i32}, {union{f32, f32}, f32})",
    "{f32, pad i32:8}({f32, pad i32:8}, {f32, pad i32:0, f32}, {pad i8:0, f64, i32:3})",
    "{i32, i8[]}({i32, i8[]}, {f32, f32[]}, i32)",
    "packed{i8, i32:12}(union{i8, i32:3}, packed{i8:3, pad i32:0, i8}, pack(2) {i8, i64:40})",
    "align(32) {f32}(i32, align(16) {i64}, i32, {i32 aligned(16)}, align(8) {f32}, i32)",
    "void(f64, f64, f64, f64, f64, f64, f64, f64, f32, {f32 aligned(8), f32}, f32)",
    "{f32, {pad i32:0}}({f32, {i8[0]}}, {f32, i8 packed}, union{f32, pad bool:0}, {f64, {}})",
    "void(i32, ..., pack(1) union{i64}, {}, align(16) {i64}, i32)",
    "void(packed{i8, align(2) {i8}}, i32, align(16) union{f64, f64}, i32)",
];

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn calls_work_with_the_platforms_compiler() {
    for_platforms(|platform| run_calls(platform, [RARE, RARE_IN_C], count(10)));
}

#[test]
#[ignore = "needs cross compilers, qemu-user and Node.js"]
fn wider_vectors_work_with_the_platforms_compiler() {
    for_vector_platforms(|platform| run_calls(platform, [&[], &[]], count(5)));
}

/// Runs the `rare` signatures and `count` random ones as FIR, and then as many by their plans.
fn run_calls(platform: &Platform, rare: [&[&str]; 2], count: usize) -> Result<(), String> {
    let (target, folder) = (platform.target, platform.folder());
    let as_fir =
        signatures(target, Palette { variadic: true, ..fir::palette(target) }, rare[0], count);
    let as_planned = signatures(target, Palette::all_of_c(target), rare[1], count);
    let in_fir = as_fir.len();
    let cases = Case::all(target, as_fir.into_iter().chain(as_planned));

    let mut types = CTypes::new(target);
    fs::write(folder.join("ours.fir"), fir_half(&cases[..in_fir])).unwrap();
    fs::write(folder.join("planned.ll"), planned_half(target, &cases, in_fir)).unwrap();
    fs::write(folder.join("theirs.c"), c_half(&mut types, &cases)).unwrap();
    platform.compile_c("theirs.c".as_ref())?;
    let object = ["-O1", "-relocation-model=pic", "-filetype=obj", "planned.ll", "-o", "planned.o"];
    output(llc(target, folder).args(object))?;
    ["-O0", "-O2"].into_iter().try_for_each(|level| {
        let mut compile = firabi();
        compile.current_dir(folder).args(["compile", "ours.fir", level, "-o", "ours.o"]);
        compile.args(platform.unit.map(|unit| unit.firabi_flag()));
        output(compile.args(["--target", platform.triple]))?;
        judge(platform, &cases, types.bit_fields()).map_err(|why| format!("at {level}: {why}"))
    })
}

fn signatures(
    target: &Target,
    mut palette: Palette,
    rare: &[&str],
    count: usize,
) -> Vec<Signature> {
    palette.scalars.retain(|ty| is_usable(target, ty));
    let has_half = palette.scalars.contains(&Type::Float(FloatKind::Half));
    let rare = rare.iter().filter(|text| has_half || !text.contains("f16"));
    (rare.map(|text| parse_signature(text)))
        .filter(|signature| plan(target, Convention::C, signature).is_ok())
        .chain(Generator::new(target, palette, seed()).take(count))
        .map(|signature| without_gcc_faults(target, signature))
        .collect()
}

/// Runs the program, and reads the report that `harness.c` describes.
fn judge(platform: &Platform, cases: &[Case], bit_fields: &[BitField]) -> Result<(), String> {
    platform.link(&["ours.o", "planned.o"])?;
    let (status, report) = platform.run(&[])?;
    let finished = status.success() && report.ends_with('.');
    let mut calls: Vec<_> = report.trim_end_matches('.').split('>').collect();
    if let Ok(misplaced) = calls.remove(0).parse::<usize>() {
        let BitField { record, member, offset, .. } = &bit_fields[misplaced];
        return Err(format!("member {member} of {record} is not at bit {offset}"));
    }
    let mut failures = Vec::new();
    for (at, wrong_byte) in calls.iter().enumerate() {
        let (Case { image, signature }, call) = (&cases[at / CALLS.len()], CALLS[at % CALLS.len()]);
        if let Ok(offset) = wrong_byte.parse() {
            failures.push(format!(
                "{} is wrong when {call}\n  in {signature}",
                image.describe(signature, offset)
            ));
        } else if at + 1 == calls.len() && !finished {
            failures.push(format!("{status} when {call}: {signature}"));
        }
    }
    failures.sort_by_key(String::len);
    if calls.len() != CALLS.len() * cases.len() || !finished {
        failures.insert(0, format!("stopped at call {}: {status}", calls.len()));
    }
    match failures.len() {
        0 => Ok(()),
        n => Err(format!("{n} failures in {} calls\n{}", calls.len(), failures.join("\n"))),
    }
}

fn fir_half(cases: &[Case]) -> String {
    let mut types = FirTypes::default();
    let ends = cases.iter().enumerate();
    let ends = ends.map(|(at, case)| fir::both_ends(&mut types, at, &case.signature, &case.image));
    let functions: String = ends.collect();
    format!("{}{}{functions}", types.definitions, fir::BUFFERS)
}

fn planned_half(target: &Target, cases: &[Case], first: usize) -> String {
    let ends = cases.iter().enumerate().skip(first);
    let ends = ends.map(|(at, case)| planned::both_ends(target, at, &case.signature, &case.image));
    planned::BUFFERS.to_owned() + &ends.collect::<String>()
}

/// Whether Debian 12's gcc has the type, and gets it right.
fn is_usable(target: &Target, ty: &Type) -> bool {
    match ty {
        // In an array inside a small record, gcc loses bytes of it even when it calls itself.
        Type::Complex(FloatKind::Half) if target.arch() == Arch::X86_64 => false,
        Type::Float(FloatKind::Half) | Type::Complex(FloatKind::Half) => {
            matches!(target.arch(), Arch::X86_64 | Arch::AArch64 | Arch::LoongArch64)
        }
        // clang has it, but its code needs a support library that LoongArch lacks here.
        Type::Float(FloatKind::BFloat) => false,
        _ => true,
    }
}
