//! Calls in both directions between applied plans and the platform's own C compiler.
//!
//! This is what proves offsets, and what decides where that compiler and clang disagree.

mod applier;
mod image;

use std::fs;
use std::path::Path;
use std::process::Command;

use firabi_abi::{Arch, Convention, FloatKind, Signature, Target, Type, Verification, plan};
use firabi_signatures::{CTypes, Generator, Palette, count, parse_signature, seed};
use image::{Image, Place};

use crate::llvm::Lowered;
use crate::tools::{clang, for_known_targets, llc, output};

const C_PRELUDE: &str = "_Alignas(16) unsigned char sent[8192], received[8192];\n\
    struct test_case { unsigned size; const char *bytes, *is_data; void (*call[2])(void); };\n";

const NODE_HOST: &str = "const put = byte => process.stdout.write(String.fromCharCode(byte));\n\
    const code = new WebAssembly.Module(require('fs').readFileSync(process.argv[1]));\n\
    new WebAssembly.Instance(code, { host: { put } }).exports.main();";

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
    "f16(f16, i32)",
    "complex<f16>(complex<f16>, {f32, complex<f16>})",
    "f128(i32, {f128}, i32, complex<f128>, i32)",
    "{}(i32, {}, i32)",
    "{f128, ppc_f128}(i32, {f128, ppc_f128}, i32)",
    "void(f32, {i128}, i32, i128, i32, {i128[9]}, i32)",
];

#[test]
#[ignore = "needs cross compilers, qemu-user, Wine and Node.js"]
fn calls_work_with_the_platforms_compiler() {
    for_known_targets(|known, target| match known.verification {
        Verification::Run { compiler, emulator } => check(target, compiler, emulator),
        _ => Ok(()),
    });
}

fn check(target: &Target, compiler: &str, emulator: &str) -> Result<(), String> {
    let palette = palette(target);
    let has_half = palette.scalars.contains(&Type::Float(FloatKind::Half));
    let rare = RARE.iter().filter(|text| has_half || !text.contains("f16"));
    let rare = rare.map(|text| parse_signature(text));
    let signatures = rare
        .filter(|signature| plan(target, Convention::C, signature).is_ok())
        .chain(Generator::new(target, palette, seed()).take(count(50)))
        .map(|signature| without_gcc_crashes(target, signature));
    let cases: Vec<_> = (signatures.zip(seed()..))
        .map(|(signature, seed)| (Image::new(target, &signature, seed), signature))
        .collect();
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("ours.ll"), llvm_half(target, &cases)).unwrap();
    fs::write(directory.join("theirs.c"), c_half(target, &cases)).unwrap();
    output(llc(target, directory).args(["-O1", "-filetype=obj", "ours.ll", "-o", "ours.o"]))?;
    let mut link = c_compiler(target, compiler, directory);
    output(link.args(["-O1", "-w", "theirs.c", "ours.o", "-o", "run.exe"]))?;

    let mut run = Command::new(emulator);
    if target.arch() == Arch::Wasm32 {
        run.args(["-e", NODE_HOST]);
    }
    run.arg("./run.exe").current_dir(directory).env("WINEDEBUG", "-all");
    run.env("WINEDLLOVERRIDES", "winedbg.exe,mscoree,mshtml=d");
    let outcome = run.output().map_err(|error| format!("cannot run {emulator}: {error}"))?;
    let report = String::from_utf8_lossy(&outcome.stdout);
    let finished = outcome.status.success() && report.ends_with('.');
    let calls: Vec<_> = report.trim_end_matches('.').split('>').skip(1).collect();
    let mut failures = Vec::new();
    for (call, wrong_byte) in calls.iter().enumerate() {
        let (image, signature) = &cases[call / 2];
        let direction = ["C calls us", "we call C"][call % 2];
        if let Ok(offset) = wrong_byte.parse() {
            failures
                .push(format!("{} is wrong when {direction}: {signature}", image.describe(offset)));
        } else if call + 1 == calls.len() && !finished {
            failures.push(format!("{} when {direction}: {signature}", outcome.status));
        }
    }
    failures.sort_by_key(String::len);
    if calls.len() != 2 * cases.len() || !finished {
        failures.insert(0, format!("stopped at call {}: {}", calls.len(), outcome.status));
    }
    match failures.len() {
        0 => Ok(()),
        n => Err(format!("{n} failures in {} calls\n{}", 2 * cases.len(), failures.join("\n"))),
    }
}

/// Everything but the types that Debian 12's gcc lacks or gets wrong.
fn palette(target: &Target) -> Palette {
    let mut palette = Palette::everything(target);
    palette.scalars.retain(|ty| match ty {
        // In an array inside a small record, gcc loses bytes of it even when it calls itself.
        Type::Complex(FloatKind::Half) if target.arch() == Arch::X86_64 => false,
        Type::Float(FloatKind::Half) | Type::Complex(FloatKind::Half) => {
            matches!(target.arch(), Arch::X86_64 | Arch::AArch64 | Arch::LoongArch64)
        }
        Type::Float(FloatKind::BFloat) | Type::Complex(FloatKind::BFloat) => {
            target.arch() == Arch::LoongArch64
        }
        _ => true,
    });
    palette
}

/// gcc 12 for SPARC crashes on two kinds of record late in an argument list: an array of one real
/// past the sixth slot, and a `float _Complex` field that straddles the sixteenth.
fn without_gcc_crashes(target: &Target, mut signature: Signature) -> Signature {
    fn is_wrapped_real(ty: &Type, in_array: bool) -> bool {
        match ty {
            Type::Record(record) => {
                matches!(record.fields(), [only] if is_wrapped_real(only, in_array))
            }
            Type::Array { element, len } => *len == 1 && is_wrapped_real(element, true),
            _ => in_array && matches!(ty, Type::Float(_) | Type::Complex(_)),
        }
    }
    fn has_complex_field(ty: &Type) -> bool {
        matches!(ty, Type::Record(record) if record.fields().iter().any(|field| {
            *field == Type::Complex(FloatKind::Single) || has_complex_field(field)
        }))
    }
    if target.arch() == Arch::Sparc64 {
        // An argument takes at most three slots, and the result one.
        let mut before = 0..;
        signature.arguments.retain(|ty| {
            let latest_slot = 1 + 3 * before.next().unwrap();
            let has_two_slots = (9..=16).contains(&target.data_layout().layout(ty).unwrap().size);
            !(latest_slot >= 5 && is_wrapped_real(ty, false)
                || latest_slot >= 15 && has_two_slots && has_complex_field(ty))
        });
    }
    signature
}

fn c_compiler(target: &Target, compiler: &str, directory: &Path) -> Command {
    let mut command = match compiler {
        "clang-22" => clang(target.llvm_triple(), target, directory),
        _ => Command::new(compiler),
    };
    command.current_dir(directory).args::<&[_], _>(match target.arch() {
        Arch::Wasm32 => &["-ffreestanding", "-nostdlib", "-Wl,--no-entry,--export=main"],
        Arch::LoongArch64 => {
            &["-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld", "-mno-lsx"]
        }
        Arch::PowerPc64 => &["-static", "-maltivec"],
        _ => &["-static"],
    });
    command
}

fn llvm_half(target: &Target, cases: &[(Image, Signature)]) -> String {
    let mut text = format!("target datalayout = \"{}\"\n", target.llvm_data_layout());
    text += applier::PRELUDE;
    for (index, (image, signature)) in cases.iter().enumerate() {
        let plan = plan(target, Convention::C, signature).unwrap();
        text += &applier::both_ends(index, &plan, &Lowered::new(target, signature, &plan), image);
    }
    text
}

/// Defines `theirs_N` and `call_ours_N`, the counterparts of [`applier::both_ends`].
fn c_half(target: &Target, cases: &[(Image, Signature)]) -> String {
    let mut types = CTypes::new(target);
    let (mut functions, mut table) = (String::new(), String::new());
    for (index, (image, signature)) in cases.iter().enumerate() {
        let (mut callee, mut operands) = (String::new(), Vec::new());
        for (k, (ty, &place)) in signature.arguments.iter().zip(&image.arguments).enumerate() {
            callee += &receive(&format!("a{k}"), place);
            // A callee may overwrite its argument, which must not be the caller's own.
            callee +=
                &format!("*(volatile char *)&a{k} = 0;\n").repeat(usize::from(place.size > 0));
            operands.push(send(&types.name(ty), place));
        }
        let mut caller = format!("ours_{index}({});\n", operands.join(", "));
        if let (Some(ty), Some(place)) = (&signature.result, image.result) {
            let ty = types.name(ty);
            callee += &format!("return {};\n", send(&ty, place));
            caller = format!("{ty} result = {caller}{}", receive("result", place));
        }
        let ours = types.prototype(&format!("ours_{index}"), signature);
        let theirs = types.prototype(&format!("theirs_{index}"), signature);
        functions +=
            &format!("{ours};\nvoid call_theirs_{index}(void);\n{theirs} {{\n{callee}}}\n");
        functions += &format!("static void call_ours_{index}(void) {{\n{caller}}}\n");
        let (size, bytes, is_data) =
            (image.bytes.len(), escape(&image.bytes), escape(&image.is_data));
        table += &format!(
            "{{{size}, \"{bytes}\", \"{is_data}\", {{call_ours_{index}, call_theirs_{index}}}}},\n"
        );
    }
    let (definitions, harness) = (types.definitions(), include_str!("harness.c"));
    format!(
        "{C_PRELUDE}{definitions}{functions}const struct test_case cases[] = {{\n{table}}};\n{harness}"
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
