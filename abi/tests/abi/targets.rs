//! Triples and options.

use std::fs;

use firabi_abi::{Convention, Error, FloatAbi, ObjectFormat, Target, TargetOptions, plan};
use firabi_signatures::{Lowered, for_known_targets, llc, parse_signature};
use rstest::rstest;

#[rstest]
#[case("x86_64", "x86_64-unknown-linux-gnu")]
#[case("amd64-linux", "x86_64-unknown-linux-gnu")]
#[case("x86_64-pc-linux-gnu", "x86_64-pc-linux-gnu")]
#[case("x86_64-redhat-linux", "x86_64-redhat-linux-gnu")]
#[case("x86_64-alpine-linux-musl", "x86_64-alpine-linux-musl")]
#[case("x86_64-w64-mingw32", "x86_64-w64-windows-gnu")]
#[case("x86_64-pc-windows-msvc19.33.0", "x86_64-pc-windows-msvc19.33.0")]
#[case("x86_64-windows", "x86_64-pc-windows-msvc")]
#[case("amd64-unknown-freebsd14.1", "x86_64-unknown-freebsd14.1")]
#[case("i386-linux-gnu", "i386-unknown-linux-gnu")]
#[case("arm64-linux", "aarch64-unknown-linux-gnu")]
#[case("aarch64-none-elf", "aarch64-unknown-none")]
#[case("aarch64-apple-darwin23.4.0", "arm64-apple-darwin23.4.0")]
#[case("arm64-apple-macos14", "arm64-apple-macos14")]
#[case("arm-linux-gnueabihf", "armv7-unknown-linux-gnueabihf")]
#[case("armv7l-unknown-linux-gnueabihf", "armv7-unknown-linux-gnueabihf")]
#[case("arm-none-eabi", "armv5te-unknown-none-eabi")]
#[case("riscv64gc-unknown-linux-gnu", "riscv64-unknown-linux-gnu")]
#[case("ppc64le-linux-gnu", "powerpc64le-unknown-linux-gnu")]
#[case("powerpc64-ibm-aix7.2.0.0", "powerpc64-ibm-aix7.2.0.0")]
#[case("s390x-ibm-linux", "s390x-ibm-linux-gnu")]
#[case("sparcv9-linux-gnu", "sparc64-unknown-linux-gnu")]
#[case("wasm32", "wasm32-unknown-unknown")]
#[case("wasm32-wasip1", "wasm32-unknown-wasip1")]
#[case("nvptx64", "nvptx64-nvidia-cuda")]
#[case("amdgcn--amdhsa", "amdgcn-amd-amdhsa")]
fn spellings(#[case] triple: &str, #[case] normal: &str) {
    let target: Target = triple.parse().unwrap();
    assert_eq!(target.llvm_triple(), normal);
    assert!(target.is_compatible_with(&normal.parse().unwrap()));
}

#[rstest]
#[case("", "the architectures are x86_64, ")]
#[case("mips64-linux-gnu", "the architectures are")]
#[case("aarch64_be-linux-gnu", "the architectures are")]
#[case("thumbv7em-none-eabihf", "the architectures are")]
#[case("riscv32e-unknown-elf", "the architectures are")]
#[case("x86_64-linx-gnu", "the systems for this architecture are linux, ")]
#[case("x86_64-solaris-elf", "the systems")]
#[case("i686-w64-mingw32", "the systems")]
#[case("x86_64-linux-gnux32", "the environments are gnu, ")]
#[case("aarch64-linux-android", "the environments")]
#[case("arm-linux-gnu", "are gnueabi, ")]
#[case("x86_64-linux-msvc", "only on windows")]
fn unknown_targets_are_refused_with_the_choices(#[case] triple: &str, #[case] hint: &str) {
    let message = triple.parse::<Target>().unwrap_err().to_string();
    assert!(message.contains(&format!("`{triple}`")) && message.contains(hint), "{message}");
}

fn options(features: &str, float_abi: Option<FloatAbi>, abi_name: Option<&str>) -> TargetOptions {
    let mut options = TargetOptions::default();
    options.features = features.into();
    options.float_abi = float_abi;
    options.abi_name = abi_name.map(Into::into);
    options
}

#[rstest]
#[case("x86_64", options("-sse2", None, None))]
#[case("x86_64", options("avx2", None, None))]
#[case("x86_64", options("", Some(FloatAbi::Soft), None))]
#[case("x86_64", options("", None, Some("lp64")))]
#[case("riscv64", options("-d", None, None))]
#[case("riscv64", options("", None, Some("ilp32")))]
#[case("riscv64", options("", Some(FloatAbi::Soft), Some("lp64d")))]
#[case("powerpc64le", options("", None, Some("elfv1")))]
fn options_that_break_the_convention_are_refused(
    #[case] triple: &str,
    #[case] options: TargetOptions,
) {
    assert!(matches!(Target::new(triple, &options), Err(Error::BadOption { .. })));
}

#[test]
fn options_reach_llvm() {
    let soft =
        Target::new("armv7-linux-gnueabihf", &options("", Some(FloatAbi::Soft), None)).unwrap();
    assert_eq!(soft.llvm_triple(), "armv7-unknown-linux-gnueabi");
    assert!(!soft.is_compatible_with(&"armv7-linux-gnueabihf".parse().unwrap()));

    let vector = Target::new("riscv64", &options("+v", None, None)).unwrap();
    assert_eq!((vector.features(), vector.abi_name()), ("+m,+a,+f,+d,+c,+v", Some("lp64d")));
    assert_eq!("riscv64gc-unknown-none-elf".parse::<Target>().unwrap().abi_name(), Some("lp64d"));
}

#[rstest]
#[case("x86_64", "", "", &[8, 16])]
#[case("x86_64", "", "+fma", &[8, 16, 32])]
#[case("x86_64", "znver4", "", &[8, 16, 32, 64])]
#[case("x86_64", "znver4", "-avx2", &[8, 16, 32])]
#[case("x86_64", "znver4", "-sse4.2", &[8, 16])]
#[case("x86_64", "a-later-processor", "", &[8, 16])]
#[case("i686", "", "", &[])]
#[case("i686", "", "+avx,-sse", &[])]
#[case("arm-linux-gnueabihf", "", "", &[])]
#[case("aarch64", "", "-neon", &[])]
#[case("s390x", "z14", "-vector", &[])]
fn vectors_follow_the_cpu_and_its_features(
    #[case] triple: &str,
    #[case] cpu: &str,
    #[case] features: &str,
    #[case] sizes: &[u64],
) {
    let mut options = options(features, None, None);
    options.cpu = Some(cpu.into());
    assert_eq!(Target::new(triple, &options).unwrap().vector_sizes(), sizes);
}

#[test]
fn the_host_is_this_machine() {
    fn shareable<T: Send + Sync>(value: T) -> T {
        value
    }
    assert_eq!(shareable(Target::host().unwrap()).pointer_bits(), usize::BITS);
}

/// LLVM only warns about an unknown CPU, feature or ABI name, and carries on with another.
#[test]
fn llvm_accepts_every_known_target_silently() {
    for_known_targets(|_, target| {
        let signature = parse_signature("void(f64, complex<f32>, {i8, f64}, {i32[20]})");
        let plan = plan(target, Convention::C, &signature).unwrap();
        let header = Lowered::new(target, &signature, &plan).header("f");
        let (declare, join) =
            if target.has_comdats() { ("$f = comdat any", "comdat") } else { ("", "") };
        let directory = tempfile::tempdir().unwrap();
        let module = format!("{declare}\ndefine weak_odr {header} {join} {{ ret void }}");
        fs::write(directory.path().join("a.ll"), module).unwrap();

        let (file_type, start): (_, &[u8]) = match target.object_format() {
            ObjectFormat::Elf => ("obj", b"\x7fELF"),
            ObjectFormat::MachO => ("obj", b"\xcf\xfa\xed\xfe"),
            ObjectFormat::Wasm => ("obj", b"\0asm"),
            ObjectFormat::Xcoff => ("obj", b"\x01"),
            ObjectFormat::Coff => ("obj", b"\x64"),
            _ => ("asm", b"//"),
        };
        let mut llc = llc(target, directory.path());
        let output = llc.args(["-O0", "-filetype", file_type, "a.ll", "-o", "-"]).output().unwrap();
        if output.status.success() && output.stderr.is_empty() && output.stdout.starts_with(start) {
            return Ok(());
        }
        Err(format!("llc: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr)))
    });
}
