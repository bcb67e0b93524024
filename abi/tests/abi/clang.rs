//! Compares the layouts and plans of random signatures with the LLVM IR that clang generates for
//! the same C declarations.

use std::collections::HashMap;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use firabi_abi::{Convention, DescriptorField, Signature, Target, TargetOptions, Type, plan};
use firabi_signatures::{
    BitField, CTypes, Declaration, Generator, Lowered, Palette, clang, count, for_known_targets,
    for_vector_units, named_types, output, seed, value_count, without_disputed_values,
};
use rstest::rstest;

#[test]
fn functions_agree_with_clang() {
    for_known_targets(|known, target| compare(known.triple, target, &[], Convention::C));
}

#[test]
fn wider_vectors_agree_with_clang() {
    for_vector_units(|unit| compare(unit.triple, &unit.target(), &[unit.flag], Convention::C));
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
    let mut types = CTypes::new(target);
    fs::write(directory.path().join("a.c"), c_source(&mut types, target, convention, &signatures))
        .unwrap();
    let mut clang = clang(triple, target, directory.path());
    clang.args(flags).args(["-Xclang", "-fdump-record-layouts-simple", "-fno-caret-diagnostics"]);
    let layouts = output(clang.args(["-S", "-emit-llvm", "a.c"]))?;
    compare_bit_fields(&types, &layouts)?;

    let module = fs::read_to_string(directory.path().join("a.ll")).unwrap();
    let data_layout = format!("target datalayout = \"{}\"", target.llvm_data_layout());
    if !module.contains(&data_layout) {
        return Err(format!("clang does not say {data_layout}"));
    }
    let named = named_types(&module);
    let headers: HashMap<_, _> = module.lines().filter_map(numbered_header).collect();

    let llvm_convention = match target.kernel_calling_convention() {
        Some(71) if convention == Convention::Kernel => "ptx_kernel",
        Some(91) if convention == Convention::Kernel => "amdgpu_kernel",
        _ => "",
    };
    let mut differences = Vec::new();
    for (index, signature) in signatures.iter().enumerate() {
        let theirs = headers[&index];
        let plan = plan(target, convention, signature).map_err(|e| format!("{signature}: {e}"))?;
        let lowered = Lowered::new(target, signature, &plan);
        let ours = format!("{llvm_convention} {}", lowered.header("f"));
        let read = |header| Declaration::parse(header, &named).canonical(target);
        if let Some(difference) = read(&ours).difference(&read(theirs)) {
            let culprit = match difference.parameter {
                Some(at) => lowered
                    .argument_of(at)
                    .map_or(signature.result.as_ref(), |at| signature.arguments.get(at)),
                None => signature.result.as_ref(),
            };
            let culprit = culprit.map_or("the end".into(), Type::to_string);
            differences.push(format!("{culprit}: {difference}\n  in {signature}"));
        }
    }
    differences.sort_by_key(String::len);
    match differences.len() {
        0 => Ok(()),
        n => Err(format!("{n} of {} differ\n{}", signatures.len(), differences.join("\n"))),
    }
}

/// The declaration or definition of `@fN`, or its call if it is variadic, with `N`.
fn numbered_header(line: &str) -> Option<(usize, &str)> {
    let (_, header) =
        ["declare ", "define ", " call "].iter().find_map(|it| line.split_once(it))?;
    let (number, parameters) = header.split_once(" @f")?.1.split_once('(')?;
    Some((number.parse().ok()?, header)).filter(|_| !parameters.contains("..."))
}

fn compare_bit_fields(types: &CTypes, layouts: &str) -> Result<(), String> {
    let read = |layout| {
        let name = str::lines(layout).next()?.rsplit(' ').next()?;
        let offsets = layout.split_once("FieldOffsets: [")?.1.split_once(']')?.0;
        Some((name, offsets.split(", ").collect::<Vec<_>>()))
    };
    let offsets: HashMap<_, _> = layouts.split("\nType: ").skip(1).filter_map(read).collect();
    types.bit_fields().iter().try_for_each(|BitField { record, name, member, offset, .. }| {
        match offsets[name.as_str()][*member] {
            theirs if theirs == offset.to_string() => Ok(()),
            theirs => {
                Err(format!("member {member} of {record}: bit {offset}, and {theirs} in clang"))
            }
        }
    })
}

/// Fails if so many values are refused or disputed that the comparison would mean little.
fn signatures(target: &Target, convention: Convention) -> Vec<Signature> {
    let mut palette = Palette::all_of_c(target);
    palette.variadic = convention == Convention::C;
    let mut generator = Generator::new(target, palette, seed());
    let mut drawn: Vec<_> = generator.by_ref().take(count(60)).collect();
    drawn.iter_mut().for_each(|it| _ = it.result.take_if(|_| convention == Convention::Kernel));
    let kept: Vec<_> = drawn.iter().map(|it| without_disputed_values(target, it.clone())).collect();

    let values = |all: &[Signature]| all.iter().map(value_count).sum::<usize>();
    let (compared, refused) = (values(&kept), generator.refused());
    let disputed = values(&drawn).saturating_sub(compared);
    println!(
        "{target} {}: {compared} values, {disputed} disputed, {refused} refused",
        target.cpu()
    );
    assert!(
        refused <= 10 + compared / 25 && disputed <= 30 + compared / 4,
        "{target}: too much is left out"
    );
    kept
}

fn c_source(
    types: &mut CTypes,
    target: &Target,
    convention: Convention,
    signatures: &[Signature],
) -> String {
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
            _ if signature.variadic => {
                let load = |ty| format!("*({} *)p", types.name(ty));
                let operands = signature.arguments.iter().map(load).collect::<Vec<_>>().join(", ");
                format!("{prototype};\nvoid use{index}(void *p) {{ f{index}({operands}); }}\n")
            }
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
