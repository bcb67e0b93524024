//! The table, the JSON and the C header of `firabi explain`.

use std::fs;
use std::path::Path;
use std::process::Command;

use firabi_signatures::{CTypes, Generator, Palette, clang, count, for_known_targets, seed};
use rstest::rstest;
use serde_json::{Value as Json, json};

use super::{SOURCES, file_count, folder_with};
use crate::targets::fir::{self, FirTypes};
use crate::tools::{firabi, firabi_fc, output, succeed, succeed_on};

pub(super) const X86_64: &str = "--target=x86_64-linux-gnu";

fn procedures(command: &mut Command) -> Vec<Json> {
    let report: Json = serde_json::from_str(&succeed(command.arg("--json"))).unwrap();
    assert_eq!(report["version"], 1);
    report["targets"][0]["procedures"].as_array().unwrap().clone()
}

/// `role name travels place` for each argument.
pub(super) fn summary(procedure: &Json) -> Vec<String> {
    let line = |it: &Json| {
        let place = &it["locations"][0];
        let place = place.get("register").unwrap_or(&place["stack"]);
        format!("{} {} {} {place}", it["role"], it["name"], it["travels"]).replace('"', "")
    };
    procedure["arguments"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn targets_stand_side_by_side() {
    let ty = "(i16, !fir.type<pair{a:f64,b:i32}>) -> complex<f32>";
    let table = succeed(firabi().args(["explain", ty, X86_64, "--target=wasm32-wasip1"]));
    let words: Vec<_> =
        table.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "f",
        "| x86_64-unknown-linux-gnu | wasm32-unknown-wasip1",
        "ARGUMENT TYPE | SIZE ALIGN TRAVELS WHERE | SIZE ALIGN TRAVELS WHERE",
        "#1 integer(2), value | 2 2 by value, sign-extended rdi | 2 2 by value, sign-extended not known",
        "#2 type(pair), value | 16 8 by value xmm0 (0-7), rsi (8-11) | 16 8 copy on the stack not known",
        "(result) complex(4) | 8 4 by value xmm0 | 8 4 through a hidden address not known",
        "x86_64-unknown-linux-gnu: declare <2 x float> @f(i16 signext, double, i32)",
    ];
    assert_eq!(words[..7], expected);
}

#[test]
fn a_record_result_follows_bind_c() {
    let explain = |flags: &[&str]| {
        procedures(firabi().args(["explain", X86_64, "() -> !fir.type<t{a:f64}>"]).args(flags))
            .remove(0)
    };
    assert_eq!(summary(&explain(&[])), ["result_address null reference rdi"]);
    let locations = json!([{"register": "xmm0", "offset": 0, "size": 8}]);
    assert_eq!(explain(&["--bind-c"])["result"]["locations"], locations);
}

#[test]
fn fortran_shows_its_hidden_arguments_and_unused_interfaces() {
    let user = "function label(text, n, v, f, o)\n use binding\n character(8) :: label\n\
        character(*) :: text, f\n external f\n integer, value :: n\n real :: v(:)\n\
        integer, value, optional :: o\n call inner\ncontains\n subroutine inner\n label = text\n\
        end subroutine\nend\n";
    let binding = "module binding\r\n use iso_c_binding\r\n interface\r\n\
        subroutine release(handle, count) bind(c, name='Release')\r\n import\r\n\
        type(c_ptr), value :: handle\r\n integer(8) :: count\r\n end\r\n end interface\r\nend";
    let files = [("user.f90", user), ("binding.f90", binding), ("binding.mod", "stale")];
    let folder = folder_with(&files);
    let all = procedures(firabi().current_dir(&folder).args([
        "explain",
        X86_64,
        "user.f90",
        "binding.f90",
    ]));
    let [label, inner, release] = &all[..] else { panic!("{all:#?}") };
    assert_eq!(label["symbol"], "label_");
    assert_eq!(label["source"], json!({"file": "user.f90", "line": 1, "column": 1}));
    let expected = [
        "result_address null reference rdi",
        "result_length null value rsi",
        "argument text reference rdx",
        "argument n value rcx",
        "argument v descriptor r8",
        "argument f procedure r9",
        "argument o copy_address 0",
        "length text value 8",
        "length f value 16",
    ];
    assert_eq!(summary(label), expected);
    assert_eq!(summary(inner), ["host_link null reference r10"]);
    assert_eq!(summary(release), ["argument handle value rdi", "argument count reference rsi"]);
    assert_eq!(file_count(folder.path()), files.len());
}

#[test]
fn fir_from_one_target_is_explained_for_another() {
    let folder = folder_with(&[("a.f90", "subroutine s(x)\n real(8), value :: x\nend\n")]);
    succeed(Command::new("flang-22").current_dir(&folder).args([
        "-fc1",
        "-emit-fir",
        "a.f90",
        "-o",
        "a.fir",
    ]));
    let all = procedures(firabi().current_dir(&folder).args([
        "explain",
        "a.fir",
        "--target=riscv64-linux",
    ]));
    assert_eq!(summary(&all[0]), ["argument x value fa0"]);
}

#[test]
fn a_kernel_follows_its_device() {
    let fir = "module attributes {gpu.container_module} { gpu.module @m [#nvvm.target<chip = \"sm_80\">] {\n\
        gpu.func @k(%a: f32) kernel { gpu.return } } }";
    let table = succeed_on(firabi().args(["explain", "-"]), fir);
    assert!(table.contains("nvptx64-nvidia-cuda"), "{table}");
    assert!(table.ends_with("declare ptx_kernel void @k(float)\n"), "{table}");
}

#[rstest]
#[case(&["(i32, ) -> f32"], "<type>:1:7: error: ")]
#[case(&["(f80) -> ()", "--target=aarch64-linux"], "has no f80 type")]
#[case(&["() -> (i32, i32)"], "several results")]
#[case(&["() -> ()", "--target=vax"], "unknown target `vax`")]
#[case(&["() -> ()", "--c-header", "--target=arm64-linux,i686-linux"], "one target")]
#[case(&["notes.txt"], "not a Fortran, C or .fir file")]
#[case(&["missing.f90"], "cannot read 'missing.f90'")]
#[case(&["bad.f90"], "bad.f90:2:")]
fn bad_input_is_refused(#[case] arguments: &[&str], #[case] message: &str) {
    let folder = folder_with(&[("bad.f90", "implicit none\nx = 1\nend\n")]);
    let run = output(firabi().current_dir(&folder).arg("explain").args(arguments));
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(1) && run.stdout.is_empty(), "{run:?}");
    assert!(said.contains(message), "{said}");
}

#[test]
fn c_calls_fortran_through_its_header() {
    let folder = tempfile::tempdir().unwrap();
    let [fortran, c] =
        ["library.f90", "main.c"].map(|name| Path::new(SOURCES).join("header").join(name));
    succeed(
        firabi()
            .current_dir(&folder)
            .args(["explain", "--c-header", "-o", "library.h"])
            .arg(&fortran),
    );
    let strict = ["-Wall", "-Wextra", "-Werror", "-I."];
    succeed(Command::new("clang-22").current_dir(&folder).args(strict).args(["-O2", "-c"]).arg(&c));
    for (compiler, language) in [("gcc", "-xc"), ("g++", "-xc++")] {
        let syntax = ["-fsyntax-only", "-fno-builtin", "-DFIRABI_IMPORTS", language, "library.h"];
        succeed(Command::new(compiler).current_dir(&folder).args(strict).args(syntax));
    }
    succeed(firabi_fc().current_dir(&folder).arg(&fortran).args(["main.o", "-o", "program"]));
    assert_eq!(succeed(&mut Command::new(folder.path().join("program"))), "all agree\n");
}

/// clang must generate the same LLVM declarations from the header as from the signatures written
/// directly in C.
#[test]
fn headers_declare_random_signatures() {
    for_known_targets(|known, target| {
        let palette = Palette { empty: false, ..fir::palette(target) };
        let signatures: Vec<_> = Generator::new(target, palette, seed()).take(count(6)).collect();
        let (mut fir_types, mut c_types) = (FirTypes::default(), CTypes::new(target));
        let (mut fir, mut direct, mut uses) = (String::new(), String::new(), String::new());
        for (n, signature) in signatures.iter().enumerate() {
            fir += &fir::declaration(&mut fir_types, &format!("f{n}"), signature);
            direct += &format!("{};\n", c_types.prototype(&format!("f{n}"), signature));
            uses += &format!("void *use{n} = f{n};\n");
        }
        let folder = folder_with(&[("a.fir", &(fir_types.definitions + &fir))]);
        let explain = ["explain", "--c-header", "a.fir", "--target", known.triple];
        let header = succeed(firabi().current_dir(&folder).args(explain));
        let [ours, theirs] = [header, c_types.definitions().to_owned() + &direct].map(|text| {
            fs::write(folder.path().join("a.c"), text + &uses).unwrap();
            let flags = ["-ffreestanding", "-nostdlibinc", "-S", "-emit-llvm", "-o", "-", "a.c"];
            let module = succeed(clang(known.triple, target, folder.path()).args(flags));
            let types = firabi_signatures::named_types(&module);
            let headers = module.lines().filter_map(|line| line.strip_prefix("declare "));
            let read =
                |header| firabi_signatures::Declaration::parse(header, &types).canonical(target);
            headers.map(read).collect::<Vec<_>>()
        });
        assert_eq!(ours.len(), signatures.len());
        match ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs) {
            Some(n) => Err(format!("the header declares another function than {}", signatures[n])),
            None => Ok(()),
        }
    });
}
