//! Layouts and plans for random signatures against the LLVM IR that clang makes of their C.

mod declaration;

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use declaration::{Declaration, LlvmType, NamedTypes};
use firabi_abi::{
    Arch, Convention, DescriptorField, FloatKind, Layout, Os, Signature, Target, TargetOptions,
    Type, plan,
};
use firabi_signatures::{CTypes, Generator, Palette, count, scalars, seed};
use rstest::rstest;

use crate::llvm::Lowered;
use crate::tools::{clang, for_known_targets, output};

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
    let named: NamedTypes = module.lines().filter_map(|line| line.split_once(" = type ")).collect();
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
        let read = |header| canonical(target, Declaration::parse(header, &named));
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
        signature.arguments.retain(|ty| !follows_gcc(target, ty, false));
        signature.result.take_if(|ty| follows_gcc(target, ty, true));
        signature
    };
    generator.take(count(150)).map(comparable).collect()
}

/// The cases in docs/abi.md where clang is not the platform's compiler and departs from it. The
/// tests in `run` and `rules` cover them.
fn follows_gcc(target: &Target, ty: &Type, is_result: bool) -> bool {
    let Layout { size, align, .. } = target.data_layout().layout(ty).unwrap();
    let has = |kind| scalars(target.data_layout(), ty).iter().any(|s| s.ty == Type::Float(kind));
    match (target.arch(), target.os()) {
        (Arch::X86_64, Os::Windows) if !target.is_msvc() => {
            *ty == Type::Float(FloatKind::Half)
                || is_result && (size == 0 || *ty == Type::Float(FloatKind::Quad))
        }
        (Arch::X86, Os::Linux | Os::NetBsd) => !is_result && align == 16,

        (Arch::PowerPc, Os::Linux) => matches!(ty, Type::Complex(_)),
        (Arch::PowerPc64Le, _) => has(FloatKind::Quad) && has(FloatKind::DoubleDouble),
        (Arch::Sparc64, _) => has_packed_record(ty) || !is_result && align == 16,
        _ => false,
    }
}

fn has_packed_record(ty: &Type) -> bool {
    matches!(ty, Type::Record(record)
        if record.is_packed() || record.fields().iter().any(has_packed_record))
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

/// Removes differences that do not move a value.
fn canonical(target: &Target, mut declaration: Declaration) -> Declaration {
    // A CPU returns an aggregate scalar by scalar, whatever struct wraps them.
    if !target.is_gpu() {
        let fields = declaration.result.ty.flattened();
        declaration.result.ty = LlvmType::Struct { fields, packed: false };
    }
    for slot in declaration.parameters.iter_mut().chain([&mut declaration.result]) {
        let is_piece = slot.attributes.is_empty();
        let scalars = match &mut slot.ty {
            LlvmType::Struct { fields, .. } => &mut fields[..],
            ty => std::slice::from_mut(ty),
        };
        for scalar in scalars {
            let LlvmType::Scalar(name) = scalar else { continue };
            match (target.arch(), name.as_str()) {
                // clang reads past the end of a trailing array, and takes padding for more lanes.
                (Arch::X86_64, "half" | "bfloat" | "float" | "<2 x float>")
                | (Arch::X86_64, "<2 x half>" | "<4 x half>" | "<2 x bfloat>" | "<4 x bfloat>") => {
                    *name = "narrow reals".into();
                }
                // clang gives a record's bool one bit of its register, and the psABI a byte.
                (Arch::RiscV64 | Arch::RiscV32 | Arch::LoongArch64, "i1") if is_piece => {
                    *name = "i8".into();
                }
                _ => {}
            }
        }
    }
    for parameter in &mut declaration.parameters {
        // Arm takes a homogeneous struct and an array of its members alike.
        if target.arch() == Arch::Arm && matches!(parameter.ty, LlvmType::Struct { .. }) {
            let members = parameter.ty.flattened();
            assert!(members.iter().all(|member| *member == members[0]));
            parameter.ty = LlvmType::Array(members.len(), Box::new(members[0].clone()));
        }
    }
    declaration
}
