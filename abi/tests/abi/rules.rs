//! Tests of individual plans: what clang's declarations cannot show, where we follow gcc, and what
//! is refused.

use firabi_abi::{Argument, Convention, Error, Location, Plan, Return, Target, locate, plan};
use firabi_signatures::for_known_targets;
use firabi_signatures::{Generator, Lowered, Palette, parse_signature, scalars, seed};
use rstest::rstest;
use serde_json::json;

fn plan_for(triple: &str, signature: &str) -> Result<Plan, Error> {
    plan(&triple.parse().unwrap(), Convention::C, &parse_signature(signature))
}

/// Each is a row of the table in docs/abi.md, and the `run` test shows that gcc expects it.
#[rstest]
#[case("x86_64-w64-mingw32", "f16(f16)", "i16 @f(i16)")]
#[case("x86_64-w64-mingw32", "f128()", "void @f(ptr sret({ [16 x i8] }) align 16)")]
#[case("x86_64-w64-mingw32", "{}()", "void @f()")]
#[case("i686", "void({f128})", "void @f(ptr byval({ [16 x i8] }) align 16)")]
#[case("powerpc", "complex<f32>(i32, complex<f32>)", "i64 @f(i32, i64)")]
#[case("powerpc", "complex<f64>(complex<f64>)", "{ i32, i32, i32, i32 } @f(i32, i32, i32, i32)")]
#[case(
    "powerpc",
    "void(i64, i64, i64, complex<f64>)",
    "void @f(i64, i64, i64, i32, i32, i32, i32, i32, i32)"
)]
#[case("powerpc64le", "void({f128, ppc_f128})", "void @f([2 x i128])")]
#[case("riscv64", "void({f32, bool})", "void @f(float, i8)")]
#[case("sparc64", "void(packed{f64})", "void @f(i64)")]
#[case("sparc64", "void(f32, {i128})", "void @f(float, i64, i64, i64)")]
#[case("x86_64", "void({f32, pad i32:8})", "void @f(i64)")]
#[case("x86_64", "void(union{f32, pad i32:0})", "void @f(i32)")]
#[case("x86_64", "void({i32, i8[]})", "void @f(i32)")]
#[case("x86_64", "void(packed{i8, align(2) {i8}})", "void @f(i24)")]
#[case("x86_64-w64-mingw32", "vector<2 x f32>({i32, i8[]})", "i64 @f(i32)")]
#[case("arm-linux-gnueabihf", "void(pack(2) {i8, i64:40})", "void @f([1 x i64])")]
#[case("riscv64", "void({f32, pad i32:0, f32})", "void @f(float, float)")]
#[case("powerpc64", "void(union{f64})", "void @f(i64)")]
#[case("s390x", "void({i64, i8[]})", "void @f(i64)")]
#[case("sparc64", "void(union{f64})", "void @f(i64)")]
#[case("sparc64", "void(ptr, ..., {f32, f32})", "void (ptr, ...) @f(ptr, i64)")]
fn gcc_wins_over_clang(#[case] triple: &str, #[case] signature: &str, #[case] expected: &str) {
    let plan = plan_for(triple, signature).unwrap();
    let lowered = Lowered::new(&triple.parse().unwrap(), &parse_signature(signature), &plan);
    assert_eq!(lowered.header("f").trim().replace(" ,", ",").replace(" )", ")"), expected);
}

/// The places follow from each psABI's rules for `...`. Only a value's first part is given.
#[rstest]
#[case("x86_64", "rdi xmm0 xmm1 rsi rdx xmm2")]
#[case("x86_64-windows-msvc", "rcx xmm1 r8 r9 stack+32 stack+40")]
#[case("i686", "stack+0 stack+4 stack+12 stack+20 stack+24 stack+32")]
#[case("aarch64", "x0 v0 v1 x1 x2 v2")]
#[case("arm64-apple-darwin", "x0 v0 stack+0 stack+8 stack+16 stack+24")]
#[case("aarch64-windows-msvc", "x0 x1 x2 x3 x4 x5")]
#[case("arm-linux-gnueabihf", "r0 r2 stack+0 stack+8 stack+16 stack+24")]
#[case("riscv64", "a0 fa0 a1 a2 a3 a4")]
#[case("riscv32", "a0 fa0 a2 a4 a6 stack+0")]
#[case("powerpc", "r3 f1 f2 r4 r5 r7")]
#[case("powerpc64le", "r3 f1 r5 r6 r7 r8")]
#[case("powerpc64-ibm-aix", "r3 f1 r5 r6 r7 r8")]
#[case("s390x", "r2 f0 f2 r3 r4 r5")]
#[case("sparc64", "o0 f2 o2 o3 o4 o5")]
fn unnamed_arguments_are_located(#[case] triple: &str, #[case] expected: &str) {
    let text = "void(ptr, f64, ..., f64, i32, i64, {f32, f32})";
    let (target, plan) = (triple.parse().unwrap(), plan_for(triple, text).unwrap());
    let first = |location: &Location| match location {
        Location::Parts(parts) => parts[0].place.to_string(),
        Location::Behind(place) => place.to_string(),
    };
    let found = locate(&target, &parse_signature(text), &plan).unwrap();
    assert_eq!(found.arguments.iter().map(first).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn signatures_are_read_as_they_are_written() {
    let target = "x86_64".parse().unwrap();
    for signature in Generator::new(&target, Palette::all_of_c(&target), seed()).take(100) {
        assert_eq!(parse_signature(&signature.to_string()), signature);
    }
}

#[rstest]
#[case("riscv64", "{i8, f64}", &[(0, 1), (8, 8)])]
#[case("riscv64", "packed{i8, f64}", &[(0, 1), (1, 8)])]
#[case("aarch64", "{i8[3]}", &[(0, 3)])]
#[case("x86_64", "{i32[3]}", &[(0, 8), (8, 4)])]
#[case("x86_64", "{i8[11]}", &[(0, 8), (8, 3)])]
#[case("sparc64", "{i8, f32, i16}", &[(0, 4), (4, 4), (8, 4)])]
fn pieces_say_which_bytes(#[case] triple: &str, #[case] ty: &str, #[case] expected: &[(u64, u64)]) {
    let plan = plan_for(triple, &format!("void({ty})")).unwrap();
    let Argument::Pieces { pieces } = &plan.arguments[0] else { panic!("{plan:?}") };
    let spans: Vec<_> = pieces.iter().map(|piece| (piece.offset.unwrap(), piece.size)).collect();
    assert_eq!(spans, expected);
}

#[test]
fn pieces_cover_every_scalar_once_and_stay_inside_the_value() {
    for_known_targets(|_, target| {
        for signature in Generator::new(target, Palette::all_of_c(target), seed()).take(60) {
            let plan = plan(target, Convention::C, &signature).unwrap();
            let mut split = Vec::new();
            if let (Return::Pieces { pieces }, Some(ty)) = (&plan.result, &signature.result) {
                split.push((ty, pieces));
            }
            for (argument, ty) in plan.arguments.iter().zip(&signature.arguments) {
                if let Argument::Pieces { pieces } = argument {
                    split.push((ty, pieces));
                }
            }
            for (ty, pieces) in split {
                let size = target.data_layout().layout(ty).unwrap().size;
                let spans = pieces.iter().filter_map(|p| p.offset.map(|at| at..at + p.size));
                let once = |byte| spans.clone().filter(|span| span.contains(&byte)).count() == 1;
                let covered = scalars(target.data_layout(), ty).iter().all(|s| once(s.offset));
                if !covered || spans.clone().any(|span| span.end > size) {
                    return Err(format!("{ty}: {pieces:?}"));
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_copy_for_windows_is_aligned_to_16_bytes() {
    let plan = plan_for("x86_64-windows-msvc", "void({i8[3]})").unwrap();
    assert_eq!(plan.arguments, [Argument::CallerCopy { align: 16 }]);
}

#[test]
fn empty_components_are_skipped_on_x86_64() {
    let with = plan_for("x86_64", "{f64, {}, i8[0]}({{}, i32, f32[0], f32})");
    assert_eq!(with.unwrap(), plan_for("x86_64", "{f64}({i32, f32})").unwrap());
}

#[test]
fn plans_follow_an_overridden_layout() {
    let target: Target = "nvptx64".parse().unwrap();
    let mut layout = target.data_layout().clone();
    layout.set_integer_align(64, 4).unwrap();
    let signature = parse_signature("void({i32, i64})");
    let plan = plan(&target.with_data_layout(layout), Convention::Kernel, &signature).unwrap();
    assert_eq!(plan.arguments, [Argument::StackCopy { align: 4 }]);
}

#[rstest]
#[case(
    "aarch64",
    "void({f80})",
    "has no f80 type; its floating-point types are f16, bf16, f32, f64, f128"
)]
#[case("arm64-apple-darwin", "complex<f128>()", "has no f128 type")]
#[case("i686", "i128()", "a 128-bit integer cannot be passed")]
#[case("x86_64", "void(i24)", "an integer of 24 bits is not a valid type")]
#[case("x86_64", "void(vector<8 x f32>)", "its features, a vector of 32 bytes")]
#[case("x86_64", "void({vector<3 x f32>})", "a vector<3 x f32> cannot be passed")]
#[case("s390x", "void(vector<4 x f32>)", "its features, a vector of 16 bytes")]
#[case("x86_64", "void({i8[4294967296]})", "4 GiB or more")]
#[case("x86_64", "void({pad i32:3})", "nothing but padding")]
#[case("x86_64", "void({{}, i8[]})", "nothing but a flexible array")]
#[case("x86_64-windows-msvc", "void({i32, {}})", "an empty record")]
#[case("aarch64-windows-msvc", "void(ptr, ..., vector<4 x f32>)", "of a variadic function")]
#[case("sparc64", "void({}, i64, i64, i64, i64, i64, i64)", "an empty record before")]
#[case("sparc64", "void(pack(4) {i32, f64})", "misaligned")]
#[case("sparc64", "{i64:8, f32}()", "aligned to its size")]
#[case("aarch64", "void({complex<f32>, i8[0]})", "beside nothing but")]
#[case("powerpc64le", "{f128, i8[0]}()", "beside nothing but")]
#[case("riscv64", "void(align(16) {})", "aligned to two words")]
#[case("arm-linux-gnueabihf", "void(packed{i64:8})", "an odd number of words")]
#[case("nvptx64", "union{{i8, i64}, i8[16]}()", "most aligned member has padding")]
#[case("x86_64", "void(ptr, ..., f32)", "f32 cannot follow `...`, where C passes it as f64")]
#[case("x86_64", "void(ptr, ..., bool)", "as i32")]
#[case("x86_64", "void({i8:9})", "member 1 is an impossible bit-field")]
#[case("x86_64", "void({i8, f32:3})", "member 2 is an impossible bit-field")]
#[case(
    "x86_64-unknown-freebsd",
    "void({f16, f16, pad i64:7, f16, f16[2]})",
    "an unnamed bit-field"
)]
#[case("x86_64-apple-darwin", "void(union{pad u128:126, f64})", "an unnamed bit-field")]
#[case("powerpc64le", "void(packed{f128[0], complex<f128>})", "a member without bytes")]
#[case("x86_64", "void({i32:0})", "impossible bit-field")]
#[case("x86_64", "void({i8[], i32})", "a flexible array that does not follow")]
#[case("x86_64", "void(align(3) {i8})", "an alignment of 3 bytes")]
fn refusals(#[case] triple: &str, #[case] signature: &str, #[case] reason: &str) {
    let message = plan_for(triple, signature).unwrap_err().to_string();
    assert!(message.contains(reason), "{message}");
}

#[test]
fn impossible_kernels_are_refused() {
    let (cpu, gpu): (Target, Target) = ("x86_64".parse().unwrap(), "amdgcn".parse().unwrap());
    let mut signature = parse_signature("i32(ptr)");
    assert_eq!(plan(&gpu, Convention::Kernel, &signature), Err(Error::KernelResult));
    assert!(matches!(plan(&cpu, Convention::Kernel, &signature), Err(Error::NoKernels { .. })));
    (signature.result, signature.variadic) = (None, true);
    assert_eq!(plan(&gpu, Convention::Kernel, &signature), Err(Error::Variadic));
}

/// Stored plans must stay readable, so fields may be added to this JSON but not changed.
#[test]
fn json_is_stable() {
    let plan = plan_for("x86_64", "{i64[3]}(i8, complex<f32>, {f80})").unwrap();
    let stored = json!({
        "result": { "kind": "pointer", "align": 8, "address_space": 0 },
        "arguments": [
            { "kind": "direct", "extension": "sign" },
            { "kind": "pieces", "pieces": [{
                "type": { "vector": [{ "float": "single" }, 2] },
                "offset": 0,
                "size": 8,
                "attributes": { "extension": null, "inreg": false, "stack_align": null },
            }] },
            { "kind": "stack_copy", "align": 16 },
        ],
    });
    assert_eq!(serde_json::to_value(&plan).unwrap(), stored);
    assert_eq!(serde_json::from_value::<Plan>(stored).unwrap(), plan);

    let variadic = plan_for("x86_64", "void(ptr, ..., f64)").unwrap();
    assert_eq!(serde_json::to_value(&variadic).unwrap()["named"], 1);
}
