//! `firabi explain` on C, by itself and beside Fortran.

use std::process::Command;

use firabi_abi::{Convention, Location, Place, Signature, Target, locate, plan};
use firabi_signatures::{
    CTypes, Generator, Palette, clang, count, for_known_targets, seed, without_disputed_values,
};
use rstest::rstest;
use serde_json::{Value as Json, json};

use super::explain::{X86_64, summary};
use super::{folder_with, quick_firabi};
use crate::tools::{output, succeed};

fn prototypes(command: &mut Command) -> Vec<Json> {
    let report: Json = serde_json::from_str(&succeed(command.arg("--json"))).unwrap();
    report["targets"][0]["prototypes"].as_array().unwrap().clone()
}

fn words(table: &str) -> Vec<String> {
    table.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// The places are those of the psABIs.
#[rstest]
#[case::union_of_reals(X86_64, "union u { float a; double b; }; void f(union u x)", "value xmm0")]
#[case::union_with_integer(X86_64, "union u { int a; double b; }; void f(union u x)", "value rdi")]
#[case::bit_field(X86_64, "struct s { float a; int b : 3; }; void f(struct s x)", "value rdi")]
#[case::pragma(
    X86_64,
    "#pragma pack(2)\nstruct s { short a; int b; }; void f(struct s x)",
    "stack_copy 0"
)]
#[case::typedef(
    X86_64,
    "typedef int t __attribute__((aligned(2))); struct s { short a; t b; }; void f(struct s x)",
    "stack_copy 0"
)]
#[case::computed(
    X86_64,
    "struct s { _Alignas(4 * sizeof(double)) int a; }; void f(struct s x)",
    "stack_copy 0"
)]
#[case::transparent(
    "--target=s390x-linux",
    "typedef union { int *a; long *b; } u __attribute__((transparent_union)); void f(u x)",
    "value r2"
)]
#[case::array(X86_64, "void f(double x[3])", "reference rdi")]
#[case::callback(X86_64, "void f(int (*x)(void))", "procedure rdi")]
#[case::atomic(X86_64, "void f(_Atomic int x)", "unknown null")]
#[case::convention(X86_64, "__attribute__((ms_abi)) void f(int x)", "unknown null")]
fn a_prototype_is_explained(#[case] target: &str, #[case] text: &str, #[case] expected: &str) {
    let all = prototypes(quick_firabi().args(["explain", target, text]));
    assert_eq!(summary(&all[0]), [format!("argument x {expected}")]);
}

#[test]
fn a_wide_vector_needs_its_feature() {
    let arguments =
        ["explain", X86_64, "typedef float v __attribute__((vector_size(32))); void f(v x)"];
    assert_eq!(
        summary(&prototypes(quick_firabi().args(arguments))[0]),
        ["argument x unknown null"]
    );
    assert_eq!(
        summary(&prototypes(quick_firabi().args(arguments).arg("--features=+avx"))[0]),
        ["argument x value ymm0"]
    );
}

#[test]
fn unnamed_arguments_are_promoted_and_placed() {
    let flags = ["--unnamed=float", X86_64, "--target=arm64-apple-darwin"];
    let table = succeed(quick_firabi().args(["explain", "void say(size_t n, ...)"]).args(flags));
    let expected = [
        "say, C, variadic",
        "| x86_64-unknown-linux-gnu | arm64-apple-darwin",
        "ARGUMENT TYPE | SIZE ALIGN TRAVELS WHERE | SIZE ALIGN TRAVELS WHERE",
        "n size_t | 8 8 by value rdi | 8 8 by value x0",
        "... float | 8 8 by value xmm0 | 8 8 by value stack+0",
        "void say(size_t n, ...)",
    ];
    assert_eq!(words(&table), expected);
}

#[test]
fn a_header_shows_its_own_functions() {
    let header =
        "#include <stdio.h>\nint one(void);\nint two(void);\nint two(void) __asm__(\"deux\");\n";
    let folder = folder_with(&[("a.h", header)]);
    let explain = |flags: &[&str]| {
        prototypes(quick_firabi().current_dir(&folder).args(["explain", "a.h"]).args(flags))
    };
    let symbols = |all: Vec<Json>| all.iter().map(|it| it["symbol"].clone()).collect::<Json>();
    assert_eq!(explain(&[])[0]["source"], json!({"file": "a.h", "line": 2, "column": 5}));
    assert_eq!(symbols(explain(&[])), json!(["one", "deux"]));
    assert_eq!(symbols(explain(&["--only=puts,o?e"])), json!(["puts", "one"]));
}

#[test]
fn an_interface_stands_beside_its_prototype() {
    let header = "double area(int n, const double *x);\nvoid right(long n);\nvoid unused(void);\n";
    let fortran = "module m\n use iso_c_binding\n interface\n\
        real(c_double) function area(n, x) bind(c)\n import\n integer(c_int) :: n\n real(c_double) :: x(*)\n end\n\
        subroutine right(n) bind(c)\n import\n integer(c_long), value :: n\n end\n\
        subroutine lost() bind(c)\n end\n end interface\nend\n";
    let folder = folder_with(&[("a.h", header), ("a.f90", fortran)]);
    let arguments = ["explain", X86_64, "a.f90", "a.h"];
    let table = words(&succeed(quick_firabi().current_dir(&folder).args(arguments)));
    let expected = [
        "area, BIND(C)",
        "against area, C, declared at a.h:1, on x86_64-unknown-linux-gnu",
        "Fortran | C",
        "ARGUMENT TYPE SIZE ALIGN TRAVELS WHERE | ARGUMENT TYPE SIZE ALIGN TRAVELS WHERE",
        "n integer(4) 4 4 by address rdi | n int 4 4 by value rdi",
        "x real(8), dimension(*) ? 8 by address rsi | x const double * 8 8 by address rsi",
        "(result) real(8) 8 8 by value xmm0 | (result) double 8 8 by value xmm0",
    ];
    assert_eq!(table[..7], expected);
    assert!(
        table[7].starts_with("error: argument 1") && table[7].ends_with("is VALUE missing?"),
        "{table:#?}"
    );
    assert_eq!(table.iter().filter(|it| *it == "The two agree.").count(), 1);
    assert_eq!(table.last().unwrap(), "No C input declares the symbol lost.");

    let all = prototypes(quick_firabi().current_dir(&folder).args(arguments));
    let [area, right] = &all[..] else { panic!("{all:#?}") };
    assert_eq!(area["disagreements"][0]["severity"], "error");
    assert_eq!(right["disagreements"], json!([]));
}

#[rstest]
#[case(&["missing.h"], "'missing.h' file not found")]
#[case(&["bad.h"], "bad.h:2:1: error: unknown type name 'thing'")]
#[case(&["int f(thing x)"], "unknown type name 'thing'")]
#[case(&["int f(int, ...)", "--unnamed=thing x"], "unknown type name 'thing'")]
#[case(&["int f(void)", "--c-header"], "use firabi bind")]
fn bad_input_is_refused(#[case] arguments: &[&str], #[case] message: &str) {
    let folder = folder_with(&[("bad.h", "int a;\nthing b;\n")]);
    let run = output(quick_firabi().current_dir(&folder).arg("explain").args(arguments));
    assert!(run.status.code() == Some(1) && run.stdout.is_empty(), "{run:?}");
    assert!(String::from_utf8_lossy(&run.stderr).contains(message), "{run:?}");
}

/// The registers and stack offsets of each named argument and of the result, if they are known.
fn places(signature: &Signature, target: &Target) -> Option<Vec<Vec<String>>> {
    let locations = locate(target, signature, &plan(target, Convention::C, signature).unwrap())?;
    let spell = |place: &Place| match place {
        Place::Register(name) => name.clone(),
        Place::Stack(offset) => offset.to_string(),
    };
    let list = |location: &Location| match location {
        Location::Parts(parts) => parts.iter().map(|part| spell(&part.place)).collect(),
        Location::Behind(place) => vec![spell(place)],
    };
    Some(
        locations.arguments[..signature.named()]
            .iter()
            .chain([&locations.result])
            .map(list)
            .collect(),
    )
}

/// Each type must survive the way from `firabi-abi` to C and back through libclang.
#[test]
fn random_prototypes_are_placed_as_their_signatures() {
    for_known_targets(|known, target| {
        let generator = Generator::new(target, Palette::all_of_c(target), seed());
        let signatures: Vec<_> =
            generator.take(count(6)).map(|it| without_disputed_values(target, it)).collect();
        let mut types = CTypes::new(target);
        let declare =
            |(n, signature)| format!("{};\n", types.prototype(&format!("f{n}"), signature));
        let declarations: String = signatures.iter().enumerate().map(declare).collect();
        let folder = folder_with(&[("a.h", &(types.definitions().to_owned() + &declarations))]);
        let reference = clang(known.triple, target, folder.path());
        let flags = reference.get_args().map(|flag| format!("--c-flag={}", flag.display()));
        let all = prototypes(
            quick_firabi()
                .current_dir(&folder)
                .args(["explain", "a.h", "--target", known.triple])
                .args(flags),
        );
        assert_eq!(all.len(), signatures.len());
        for (prototype, signature) in all.iter().zip(&signatures) {
            if prototype.to_string().contains("unknown") {
                return Err(format!("{signature} is not understood"));
            }
            let Some(expected) = places(signature, target) else { continue };
            let place =
                |it: &Json| it.get("register").unwrap_or(&it["stack"]).to_string().replace('"', "");
            let list = |value: &Json| {
                value["locations"].as_array().into_iter().flatten().map(place).collect()
            };
            let values =
                prototype["arguments"].as_array().unwrap().iter().chain([&prototype["result"]]);
            let found: Vec<Vec<_>> = values.map(list).collect();
            if found != expected {
                return Err(format!("{signature}\nis at {found:?}\n and not {expected:?}"));
            }
        }
        Ok(())
    });
}
