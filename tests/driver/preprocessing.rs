//! Preprocessing and compiling in two steps, as CMake does with Ninja, gives the same program.

use rstest::rstest;

use crate::sandbox::Sandbox;

#[rstest]
#[case::free_form("f90", "")]
#[case::long_fixed_form("f", "-ffixed-line-length=132")]
fn character_literals_survive(#[case] extension: &str, #[case] flags: &str) {
    let long = r"a\b".repeat(30);
    let source = format!(
        "      print '(a)', 'C:\\', GREETING,\"\\\\\"\n      print '(a)', '{long}'\n      end\n"
    );
    let sandbox = Sandbox::with(&[(&format!("a.{extension}"), &source)]);
    let printed = sandbox.sh(&format!(
        "$FC {flags} -cpp -DGREETING=\\\"hi\\\" -E a.{extension} > a-pp.{extension} && \
         $FC {flags} a-pp.{extension} && ./a.out"
    ));
    assert_eq!(printed.succeeds(), format!("C:\\\nhi\n\\\\\n{long}\n"));
}

#[test]
fn escapes_survive_under_fbackslash() {
    let sandbox = Sandbox::with(&[("a.F90", r"print '(a)', 'x\ty\\z'; end")]);
    let printed =
        sandbox.sh("$FC -fbackslash -E a.F90 -o b.f90 && $FC -fbackslash b.f90 && ./a.out");
    assert_eq!(printed.succeeds(), "x\ty\\z\n");
}

#[rstest]
#[case::free_form("F90", "")]
#[case::fixed_form("F", "-ffixed-line-length=132")]
fn cmake_finds_the_modules_in_long_statements(#[case] extension: &str, #[case] flags: &str) {
    let [parent, child, used] =
        [("p", 40), ("c", 30), ("u", 63)].map(|(it, count)| it.repeat(count));
    let interface = "interface\nmodule subroutine s\nend\nend interface";
    let sources = [
        (
            "a",
            format!(
                "submodule({parent}:{child}) {child}2\nuse {used}\ncontains\nmodule procedure s\nprint '(i0)', n\nend\nend"
            ),
        ),
        ("b", format!("submodule({parent}) {child}\nend")),
        ("c", format!("module {parent}\n{interface}\nend")),
        ("d", format!("module {used}\ninteger :: n = 42\nend")),
        ("e", format!("use, non_intrinsic :: {parent}, only: s\ncall s\nend")),
    ];
    let project = format!(
        "cmake_minimum_required(VERSION 3.20)\nproject(p Fortran)\nfile(GLOB all *.{extension})\nadd_executable(p ${{all}})\n"
    );
    let sandbox = Sandbox::with(&[("CMakeLists.txt", &project)]);
    for (name, source) in sources {
        let indented: String = source.lines().map(|line| format!("      {line}\n")).collect();
        sandbox.write(format!("{name}.{extension}"), indented);
    }
    // Ninja builds only what this object is known to need.
    let object = format!("CMakeFiles/p.dir/a.{extension}.o");
    sandbox
        .sh(&format!("FFLAGS={flags} cmake -G Ninja -B out && ninja -C out {object}"))
        .succeeds();
    assert_eq!(sandbox.sh("ninja -C out >&2 && out/p").succeeds(), "42\n");
}
