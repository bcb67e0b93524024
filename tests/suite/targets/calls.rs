//! Calls between FIR that `firabi` has compiled and C from the platform's own compiler.
//!
//! These tests verify offsets, and settle the cases where that compiler and clang disagree.

use std::fs;

use firabi_abi::{Arch, Convention, FloatKind, Signature, Target, Type, plan};
use firabi_signatures::{
    CTypes, Generator, Palette, count, output, parse_signature, seed, without_gcc_faults,
};

use super::fir::{self, FirTypes};
use super::image::{Image, Place};
use super::platform::{Platform, for_platforms};
use crate::tools::firabi;

/// The four calls of each signature, in the order of `test_case.call`.
const CALLS: [&str; 4] =
    ["C calls us", "C calls us through a pointer", "we call C", "we call C through a pointer"];

const C_PRELUDE: &str = "_Alignas(64) unsigned char sent[8192], received[8192], junk[8];\n\
    struct test_case { unsigned size; const char *bytes, *is_data; void (*call[4])(void); };\n";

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
];

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn calls_work_with_the_platforms_compiler() {
    for_platforms(|platform| {
        let (cases, folder) = (cases(platform.target), platform.folder());
        fs::write(folder.join("ours.fir"), fir_half(&cases)).unwrap();
        fs::write(folder.join("theirs.c"), c_half(platform.target, &cases)).unwrap();
        platform.compile_c("theirs.c".as_ref())?;
        ["-O0", "-O2"].into_iter().try_for_each(|level| {
            let mut compile = firabi();
            compile.current_dir(folder).args(["compile", "ours.fir", level, "-o", "ours.o"]);
            output(compile.args(["--target", platform.triple]))?;
            judge(platform, &cases).map_err(|complaint| format!("at {level}: {complaint}"))
        })
    });
}

fn cases(target: &Target) -> Vec<(Image, Signature)> {
    let palette = palette(target);
    let has_half = palette.scalars.contains(&Type::Float(FloatKind::Half));
    let rare = RARE.iter().filter(|text| has_half || !text.contains("f16"));
    let rare = rare.map(|text| parse_signature(text));
    let signatures = rare
        .filter(|signature| plan(target, Convention::C, signature).is_ok())
        .chain(Generator::new(target, palette, seed()).take(count(12)))
        .map(|signature| without_gcc_faults(target, signature));
    (signatures.zip(seed()..))
        .map(|(signature, seed)| (Image::new(target, &signature, seed), signature))
        .collect()
}

/// Runs the program, and reads the report that `harness.c` describes.
fn judge(platform: &Platform, cases: &[(Image, Signature)]) -> Result<(), String> {
    let (status, report) = platform.link_and_run()?;
    let finished = status.success() && report.ends_with('.');
    let calls: Vec<_> = report.trim_end_matches('.').split('>').skip(1).collect();
    let mut failures = Vec::new();
    for (at, wrong_byte) in calls.iter().enumerate() {
        let ((image, signature), call) = (&cases[at / CALLS.len()], CALLS[at % CALLS.len()]);
        if let Ok(offset) = wrong_byte.parse() {
            failures.push(format!("{} is wrong when {call}: {signature}", image.describe(offset)));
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

fn fir_half(cases: &[(Image, Signature)]) -> String {
    let mut types = FirTypes::default();
    let ends = cases.iter().enumerate();
    let ends =
        ends.map(|(at, (image, signature))| fir::both_ends(&mut types, at, signature, image));
    let functions: String = ends.collect();
    format!("{}{}{functions}", types.definitions, fir::BUFFERS)
}

/// Everything but the types that Debian 12's gcc lacks or gets wrong.
fn palette(target: &Target) -> Palette {
    let mut palette = fir::palette(target);
    palette.scalars.retain(|ty| match ty {
        // In an array inside a small record, gcc loses bytes of it even when it calls itself.
        Type::Complex(FloatKind::Half) if target.arch() == Arch::X86_64 => false,
        Type::Float(FloatKind::Half) | Type::Complex(FloatKind::Half) => {
            matches!(target.arch(), Arch::X86_64 | Arch::AArch64 | Arch::LoongArch64)
        }
        // clang has it, but its code needs a support library that LoongArch lacks here.
        Type::Float(FloatKind::BFloat) => false,
        _ => true,
    });
    palette
}

/// Defines `theirs_N` and `call_ours_N`, the counterparts of [`fir::both_ends`].
fn c_half(target: &Target, cases: &[(Image, Signature)]) -> String {
    let mut types = CTypes::new(target);
    let (mut functions, mut table) = (String::new(), String::new());
    for (index, (image, signature)) in cases.iter().enumerate() {
        let (mut callee, mut operands) = (String::new(), Vec::new());
        for (k, (ty, &place)) in signature.arguments.iter().zip(&image.arguments).enumerate() {
            callee += &receive(&format!("a{k}"), place);
            // A callee may overwrite its argument, so the caller must pass a copy.
            callee +=
                &format!("*(volatile char *)&a{k} = 0;\n").repeat(usize::from(place.size > 0));
            operands.push(send(&types.name(ty), place));
        }
        let mut caller = format!("callee({});\n", operands.join(", "));
        if let (Some(ty), Some(place)) = (&signature.result, image.result) {
            let ty = types.name(ty);
            callee += &format!("return {};\n", send(&ty, place));
            caller = format!("{ty} result = {caller}{}", receive("result", place));
        }
        let ours = types.prototype(&format!("ours_{index}"), signature);
        let theirs = types.prototype(&format!("theirs_{index}"), signature);
        functions += &format!(
            "{ours};\n{theirs} {{\n{callee}}}\ntypedef __typeof__(ours_{index}) *pointer_{index};\n\
             void call_theirs_{index}(void), call_through_{index}(pointer_{index});\n\
             pointer_{index} address_of_ours_{index}(void);\n\
             static void call_ours_{index}(pointer_{index} callee) {{\n{caller}}}\n\
             static void direct_{index}(void) {{ call_ours_{index}(ours_{index}); }}\n\
             static void indirect_{index}(void) {{ call_ours_{index}(address_of_ours_{index}()); }}\n\
             static void give_{index}(void) {{ call_through_{index}(theirs_{index}); }}\n"
        );
        let calls = format!("direct_{index}, indirect_{index}, call_theirs_{index}, give_{index}");
        let (size, bytes, is_data) =
            (image.bytes.len(), escape(&image.bytes), escape(&image.is_data));
        table += &format!("{{{size}, \"{bytes}\", \"{is_data}\", {{{calls}}}}},\n");
    }
    let (definitions, harness) = (types.definitions(), include_str!("harness.c"));
    format!(
        "#include \"freestanding.h\"\n{C_PRELUDE}{definitions}{functions}const struct test_case cases[] = {{\n{table}}};\n{harness}"
    )
}

fn send(ty: &str, place: Place) -> String {
    format!("*({ty} *)(sent + {})", place.offset)
}

fn receive(variable: &str, place: Place) -> String {
    let mut text =
        format!("*(__typeof__({variable}) *)(received + {}) = {variable};\n", place.offset);
    if let Some(widened) = place.widened {
        text += &format!("*(long long *)(received + {widened}) = {variable};\n");
    }
    text
}

fn escape(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("\\{byte:o}")).collect()
}
