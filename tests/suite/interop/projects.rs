//! `firabi check` on builds and folders, and the forms of its output.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::rstest;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::check::findings;
use super::folder_with;
use crate::tools::{firabi, output, succeed};

/// Each finding as `FILE NAME SUBJECT`.
fn outline(folder: &Path, arguments: &[&str]) -> Vec<String> {
    let text = |it: &Json, key: &str| it[key].as_str().unwrap_or("-").to_owned();
    let line = |it: &Json| ["file", "name", "subject"].map(|key| text(it, key)).join(" ");
    let mut lines: Vec<_> = findings(folder, arguments).iter().map(line).collect();
    lines.sort();
    lines
}

fn run(folder: &TempDir, arguments: &[&str]) -> (i32, String) {
    let run = output(firabi().current_dir(folder).arg("check").args(arguments));
    (run.status.code().unwrap(), String::from_utf8(run.stderr).unwrap())
}

/// Writes a database from each file's CMake target, name and flags.
fn write_database(folder: &Path, files: &[(&str, &str, &str)]) {
    let entry = |&(target, file, flags): &(&str, &str, &str)| {
        let compiler = if file.ends_with(".c") { "ccache cc" } else { "gfortran" };
        let command =
            format!("{compiler} {flags} -c ../{file} -o CMakeFiles/{target}.dir/{file}.o");
        json!({"directory": folder.join("build"), "file": format!("../{file}"), "command": command})
    };
    fs::create_dir_all(folder.join("build")).unwrap();
    let text = format!("\u{feff}{:#}", files.iter().map(entry).collect::<Json>());
    fs::write(folder.join("build/compile_commands.json"), text.replace('\n', "\r\n")).unwrap();
}

#[test]
fn each_file_has_its_own_flags() {
    let count = "subroutine count(n)\n#ifndef __GFORTRAN__\n#error\n#endif\nend\n";
    let folder = folder_with(&[
        ("count.f90", count),
        ("narrow.c", "#include <count.h>\nvoid f(INT *n) { count(n); }\n"),
        ("wide.c", "#include <count.h>\nvoid g(INT *n) { count(n); }\n"),
        ("in clude/count.h", "void count(INT *);\n"),
        ("build/wide.rsp", "'-DINT=long long'"),
        ("f2c.f90", "end\n"),
    ]);
    let odd = "-Wall -fanalyzer -fno-range-check -MD -MF count.d";
    write_database(
        folder.path(),
        &[
            ("a", "count.f90", &format!("-cpp -fdefault-integer-8 -fno-underscoring {odd}")),
            ("a", "narrow.c", "-I '../in clude' -D INT=int -fconserve-stack"),
            ("a", "wide.c", "-I../in\\ clude @wide.rsp"),
            ("a", "generated.f90", ""),
            ("a", "start.s", ""),
            ("b", "f2c.f90", "-ff2c"),
        ],
    );
    let expected =
        ["- unread-file f2c.f90", "- unread-file generated.f90", "narrow.c argument-type count"];
    assert_eq!(outline(folder.path(), &["-p", "build"]), expected);
    let rest = ["build/compile_commands.json", "--exclude", "n*.c", "--ignore=unread-file"];
    let (status, said) = run(&folder, &rest);
    assert!(
        status == 0
            && said.ends_with("read 2 of 4 files and compared 1 procedure: 0 errors, 0 warnings\n"),
        "{said}"
    );
}

/// One library is built with two kinds, and two programs use the same names for different things.
#[test]
fn programs_and_builds_of_a_library_are_kept_apart() {
    let program = |ty: &str| {
        format!(
            "use kinds\nreal(wp) x, dt\n{ty} y, z\ncommon /own/ z /config/ dt\ncall scale(x)\ncall helper(y)\nend\n"
        )
    };
    let folder = folder_with(&[
        ("kinds.f90", "module kinds\ninteger, parameter :: wp = kind(1.0)\nend\n"),
        ("scale.f90", "subroutine scale(x)\nuse kinds\nreal(wp) x\ncommon /config/ dt\nend\n"),
        ("single.f90", &program("integer")),
        ("double.f90", &program("real")),
        ("integers.f90", "subroutine helper(n)\nend\n"),
        ("wrong.f90", "common /config/ n\nend\n"),
    ]);
    let wide = "-fdefault-real-8 -fdefault-double-8";
    write_database(
        folder.path(),
        &[
            ("single", "single.f90", "-Ifour"),
            ("single", "integers.f90", ""),
            ("double", "double.f90", "-Ieight"),
            ("wrong", "wrong.f90", ""),
            ("four", "scale.f90", "-Jfour"),
            ("four", "kinds.f90", "-Jfour"),
            ("eight", "scale.f90", &format!("-J eight {wide}")),
            ("eight", "kinds.f90", &format!("-J eight {wide}")),
        ],
    );
    let expected = ["double.f90 undefined-symbol helper_", "wrong.f90 common-layout config_"];
    assert_eq!(outline(folder.path(), &["-p", "build"]), expected);
}

/// The build has gfortran's module files, and links a library without debug information.
#[rstest]
fn reads_what_cmake_built_with_gfortran(#[values("Ninja", "Unix Makefiles")] generator: &str) {
    let lists = "cmake_minimum_required(VERSION 3.18)\nproject(p Fortran)\n\
        add_executable(main main.f90 api.f90 solve.f)\n\
        target_include_directories(main PRIVATE outside)\n\
        add_executable(other other.f90)\n\
        target_include_directories(other PRIVATE outside)\n\
        target_link_libraries(main ${CMAKE_SOURCE_DIR}/outside/outside.o)\n";
    let api = "module api\n  private\n  public solve\n  interface\n    subroutine solve(x)\n    end\n  end interface\nend\n";
    let folder = folder_with(&[
        ("CMakeLists.txt", lists),
        ("main.f90", "use api\ncall solve(x)\ncall outside\nend\n"),
        ("api.f90", api),
        ("solve.f", "      subroutine solve(n)\n      end\n"),
        ("other.f90", "use foreign\nend\n"),
        ("outside/outside.f90", "module foreign\nend\nsubroutine outside\nend\n"),
    ]);
    succeed(
        Command::new("gfortran")
            .current_dir(folder.path().join("outside"))
            .args(["-c", "outside.f90"]),
    );
    let flags = ["-DCMAKE_Fortran_COMPILER=gfortran", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"];
    succeed(
        Command::new("cmake").current_dir(&folder).args(["-Bbuild", "-G", generator]).args(flags),
    );
    succeed(Command::new("cmake").current_dir(&folder).args(["--build", "build"]));

    let found = findings(folder.path(), &["-p", "build"]);
    let names: Vec<_> = found.iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["unread-file", "no-debug-info", "argument-type"]);
    assert!(
        found[0]["message"].as_str().unwrap().contains("only gfortran can read"),
        "{}",
        found[0]
    );
    let declared = &found[2]["notes"][0];
    assert_eq!((&declared["file"], &declared["line"]), (&json!("api.f90"), &json!(5)));
    let with_source = outline(folder.path(), &["-p", "build", "outside"]);
    assert_eq!(with_source, ["main.f90 argument-type solve_"]);
}

fn project_with_an_error_and_a_warning() -> TempDir {
    folder_with(&[
        ("src/my café.c", "#include <api/count.h>\nvoid f(float *x) { count_(x); absent(); }\n"),
        ("include/api/count.h", "void count_();\n"),
        ("src/count.f90", "subroutine count(n)\nend\n"),
        (".git/old.f90", "?"),
        ("build/CMakeFiles/trial.c", "?"),
    ])
}

#[rstest]
#[case("", 1, "1 error, 1 warning")]
#[case("--ignore=argument-type", 0, "0 errors, 1 warning")]
#[case("--ignore=argument-type --deny-warnings", 1, "0 errors, 1 warning")]
#[case("--ignore=COUNT,abs*", 0, "0 errors, 0 warnings")]
#[case("--ignore=argument-type:absent --ignore=undefined-symbol:absent", 1, "1 error, 0 warnings")]
#[case("--ignore=argument-typo", 2, "no finding is named 'argument-typo'")]
fn a_finding_is_silenced_by_name(#[case] flags: &str, #[case] expected: i32, #[case] words: &str) {
    let arguments: Vec<_> = flags.split_whitespace().chain(["."]).collect();
    let (status, said) = run(&project_with_an_error_and_a_warning(), &arguments);
    assert!(status == expected && said.contains(words), "{status}: {said}");
}

#[test]
fn many_undefined_symbols_make_one_list() {
    let folder = folder_with(&[("a.c", "void f(void) { d(); c(); b(); a(); sqrt(2); F(); }\n")]);
    let (status, said) = run(&folder, &["a.c"]);
    assert!(status == 0 && said.contains("these 4 symbols: a b c d. "), "{said}");
    assert!(
        said.contains("a.c:1:45: warning: no file or library defines `F`; is `f` meant?"),
        "{said}"
    );
}

#[test]
fn writes_sarif() {
    let folder = project_with_an_error_and_a_warning();
    assert_eq!(run(&folder, &[".", "--sarif", "out.sarif"]).0, 1);
    let log: Json =
        serde_json::from_slice(&fs::read(folder.path().join("out.sarif")).unwrap()).unwrap();
    let [warning, error] = &log["runs"][0]["results"].as_array().unwrap()[..] else {
        panic!("{log}")
    };
    assert_eq!(
        [&warning["level"], &error["level"], &error["ruleId"]],
        ["warning", "error", "argument-type"]
    );
    let place = |uri, column| {
        json!({"artifactLocation": {"uri": uri, "uriBaseId": "SRCROOT"},
               "region": {"startLine": if column == 1 { 1 } else { 2 }, "startColumn": column}})
    };
    assert_eq!(error["locations"][0]["physicalLocation"], place("src/my%20caf%C3%A9.c", 20));
    assert_eq!(error["relatedLocations"][1]["physicalLocation"], place("src/count.f90", 1));

    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/check.md")).unwrap();
    for rule in log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        let row = format!("\n| `{}` |", rule["id"].as_str().unwrap());
        assert!(page.contains(&row), "docs/check.md lacks {rule}");
    }
}

#[test]
fn shows_progress_only_on_a_terminal() {
    let folder = project_with_an_error_and_a_warning();
    let mut script = Command::new("script");
    script.current_dir(&folder).env("TERM", "xterm").env("FIRABI", firabi().get_program());
    let shown = output(script.args(["-qc", "\"$FIRABI\" check .", "/dev/null"])).stdout;
    assert!(String::from_utf8_lossy(&shown).contains("reading 0/2 src/count.f90"));
    assert!(!run(&folder, &["."]).1.contains("reading"));
}

#[test]
fn a_call_is_variadic_if_the_build_says_so() {
    let user = "interface\nsubroutine note(n, m) bind(c)\ninteger, value :: n, m\nend\nend interface\n\
                call note(1, 2)\nend\n";
    let folder = folder_with(&[("user.f90", user), ("note.c", "void note(int n, ...) {}\n")]);
    let check = |flag: &str| {
        let flags = format!("--target=arm64-apple-darwin {flag}");
        write_database(folder.path(), &[("a", "user.f90", &flags), ("a", "note.c", "")]);
        outline(folder.path(), &["-p", "build"])
    };
    assert_eq!(check(""), ["user.f90 variadic-call note"]);
    assert!(check("-fvariadic=note:1").is_empty());
}

#[test]
fn a_header_stands_for_its_library() {
    let module = "module m\nuse iso_c_binding\ninterface\n\
        integer(c_size_t) function strlen(s) bind(c)\nimport\ncharacter s(*)\nend\n\
        subroutine scale(x) bind(c)\nreal x\nend\nend interface\nend\n";
    let folder =
        folder_with(&[("m.f90", module), ("m.h", "#include <string.h>\nvoid scale(float);\n")]);
    assert_eq!(outline(folder.path(), &["m.f90", "m.h"]), ["m.f90 argument-type scale"]);
}

#[rstest]
#[case(&["-p", "."], "'.' has no compile_commands.json")]
#[case(&["-p", "cut.json"], "cannot read 'cut.json': EOF while parsing an object at line 2")]
#[case(&["-p", "bare.json"], "entry 1 has no \"command\"")]
#[case(&["empty"], "there are no Fortran, FIR, C or C++ sources")]
#[case(&["broken"], "no file can be read")]
#[case(&["a.c", "-labsent"], "cannot read '-labsent': it is not in any library folder")]
#[case(&["a.c", "text.so"], "cannot read 'text.so': it is not an object or a library")]
#[case(&["a.c", "--sarif", "a.c"], "would overwrite the input")]
fn a_bad_project_is_refused(#[case] arguments: &[&str], #[case] message: &str) {
    let folder = folder_with(&[
        ("cut.json", "[\n{"),
        ("bare.json", r#"[{"directory": "/", "file": "a.c"}]"#),
        ("empty/notes.txt", ""),
        ("broken/b.c", "?"),
        ("a.c", ""),
        ("text.so", "text"),
    ]);
    let (status, said) = run(&folder, arguments);
    assert!(status == 1 && said.contains(message), "{said}");
}
