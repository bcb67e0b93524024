//! Compares the layouts and plans of random signatures with the LLVM IR that clang generates for
//! the same C declarations.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use firabi_abi::{Convention, DescriptorField, Signature, Target, TargetOptions, Type, plan};
use firabi_signatures::{
    CTypes, Declaration, Generator, Palette, clang, count, for_known_targets, named_types, output,
    seed, without_disputed_values,
};
use rstest::rstest;

use crate::llvm::Lowered;

#[test]
fn functions_agree_with_clang() {
    for_known_targets(|known, target| compare(known.triple, target, &[], Convention::C));
}

#[rstest]
fn kernels_agree_with_clang(#[values("nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa")] triple: &str) {
    let outcome = compare(triple, &triple.parse().unwrap(), &[], Convention::Kernel);
    outcome.unwrap_or_else(|complaint| panic!("{complaint}"));
}

#[rstest]
#[case("arm-linux-gnueabihf", "-mfloat-abi=softfp")]
#[case("armv7-linux-gnueabi", "-mfloat-abi=hard")]
#[case("riscv64-linux-gnu", "-mabi=lp64f")]
#[case("riscv32-linux-gnu", "-mabi=ilp32f")]
#[case("loongarch64-linux-gnu", "-mabi=lp64s")]
#[case("powerpc64-linux-gnu", "-mabi=elfv2")]
fn options_select_the_convention(#[case] triple: &str, #[case] flag: &str) {
    let mut options = TargetOptions::default();
    options.abi_name = flag.strip_prefix("-mabi=").map(Into::into);
    options.float_abi = flag.strip_prefix("-mfloat-abi=").map(|name| name.parse().unwrap());
    let outcome = compare(triple, &Target::new(triple, &options).unwrap(), &[flag], Convention::C);
    outcome.unwrap_or_else(|complaint| panic!("{complaint}"));
}

fn compare(
    triple: &str,
    target: &Target,
    flags: &[&str],
    convention: Convention,
) -> Result<(), String> {
    let signatures = signatures(target, convention);
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("a.c"), c_source(target, convention, &signatures)).unwrap();
    let mut clang = clang(triple, target, directory.path());
    let module = output(clang.args(flags).args(["-S", "-emit-llvm", "-o", "-", "a.c"]))?;

    let data_layout = format!("target datalayout = \"{}\"", target.llvm_data_layout());
    if !module.contains(&data_layout) {
        return Err(format!("clang does not say {data_layout}"));
    }
    let named = named_types(&module);
    let headers: Vec<_> = module
        .lines()
        .filter_map(|line| line.strip_prefix("declare ").or(line.strip_prefix("define ")))
        .filter(|header| header.contains(" @f"))
        .collect();
    assert_eq!(headers.len(), signatures.len());

    let llvm_convention = match target.kernel_calling_convention() {
        Some(71) if convention == Convention::Kernel => "ptx_kernel",
        Some(91) if convention == Convention::Kernel => "amdgpu_kernel",
        _ => "",
    };
    let mut differences = Vec::new();
    for (signature, theirs) in signatures.iter().zip(headers) {
        let plan = plan(target, convention, signature).map_err(|e| format!("{signature}: {e}"))?;
        let ours =
            format!("{llvm_convention} {}", Lowered::new(target, signature, &plan).header("f"));
        let read = |header| Declaration::parse(header, &named).canonical(target);
        if read(&ours) != read(theirs) {
            differences.push(format!("{signature}\n  ours:  {ours}\n  clang: {theirs}"));
        }
    }
    differences.sort_by_key(String::len);
    match differences.len() {
        0 => Ok(()),
        n => Err(format!("{n} of {} differ\n{}", signatures.len(), differences.join("\n"))),
    }
}

fn signatures(target: &Target, convention: Convention) -> Vec<Signature> {
    let generator = Generator::new(target, Palette::everything(target), seed());
    let comparable = |mut signature: Signature| {
        if convention == Convention::Kernel {
            signature.result = None;
        }
        without_disputed_values(target, signature)
    };
    generator.take(count(60)).map(comparable).collect()
}

fn c_source(target: &Target, convention: Convention, signatures: &[Signature]) -> String {
    let mut types = CTypes::new(target);
    let (long_bits, char_is_signed) = (target.long_bits(), u8::from(target.char_is_signed()));
    let long_double = types.name(&Type::Float(target.long_double()));
    let mut text = format!(
        "_Static_assert(8 * sizeof(long) == {long_bits}, \"long\");\n\
         _Static_assert(((char)-1 < 0) == {char_is_signed}, \"char\");\n\
         _Static_assert(sizeof(long double) == sizeof({long_double}), \"long double\");\n"
    );
    text += &descriptor_facts(target);
    for (index, signature) in signatures.iter().enumerate() {
        let prototype = types.prototype(&format!("f{index}"), signature);
        text += &match convention {
            Convention::Kernel => format!("__attribute__((device_kernel)) {prototype} {{}}\n"),
            _ => format!("{prototype};\nvoid *use{index} = f{index};\n"),
        };
    }
    format!("{}{text}", types.definitions())
}

/// Asserts our layout of descriptors against flang's header and its runtime's addendum.
fn descriptor_facts(target: &Target) -> String {
    static INCLUDE: LazyLock<String> =
        LazyLock::new(|| output(Command::new("llvm-config-22").arg("--includedir")).unwrap());
    let descriptor = target.data_layout().descriptor();
    let header = [
        ("base_addr", descriptor.base_addr),
        ("elem_len", descriptor.elem_len),
        ("version", descriptor.version),
        ("rank", descriptor.rank),
        ("type", descriptor.type_code),
        ("attribute", descriptor.attribute),
        ("extra", descriptor.extra),
        ("dim[0].lower_bound", descriptor.lower_bound(0)),
        ("dim[1].extent", descriptor.extent(1)),
        ("dim[2].sm", descriptor.stride(2)),
    ];
    let addendum =
        [("type", descriptor.derived_type(3)), ("len[1]", descriptor.length_parameter(3, 1))];
    let mut text = format!(
        "#include \"{}/flang/ISO_Fortran_binding.h\"\n\
         typedef CFI_CDESC_T(3) D;\ntypedef struct {{ void *type; long long len[2]; }} A;\n\
         _Static_assert(sizeof(D) == {} && sizeof(D) + sizeof(A) == {}, \"descriptor\");\n",
        INCLUDE.trim(),
        descriptor.layout(3, None).size,
        descriptor.layout(3, Some(2)).size,
    );
    for (record, start, fields) in [("D", "0", &header[..]), ("A", "sizeof(D)", &addendum)] {
        for (name, DescriptorField { offset, size }) in fields {
            text += &format!(
                "_Static_assert({start} + offsetof({record}, {name}) == {offset} \
                 && sizeof((({record} *)0)->{name}) == {size}, \"{name}\");\n"
            );
        }
    }
    text
}
