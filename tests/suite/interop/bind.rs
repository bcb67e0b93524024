//! `firabi bind`: its modules compile, pass `firabi check`, and drive their libraries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rstest::rstest;

use super::{SOURCES, file_count, folder_with, quick_firabi};
use crate::tools::{firabi, firabi_fc, output, succeed};

const AWKWARD_FLAGS: [&str; 6] = [
    "--variables",
    "--shim=shim.c",
    "--scalar=divide:quotient",
    "--call=total_of_two=total(int count, double a, float b)",
    "--call=TWICE(int x)",
    "-obinding.f90",
];

fn source(name: &str) -> PathBuf {
    Path::new(SOURCES).join("bind").join(name)
}

fn bind(header: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.h"), header).unwrap();
    succeed(quick_firabi().current_dir(&folder).args(["bind", "a.h"]).args(flags))
}

/// The lines of a module, without their indentation.
fn lines(module: &str) -> Vec<&str> {
    module.lines().map(str::trim).collect()
}

/// `firabi check` must compare at least `least` procedures with their C, and find nothing.
fn assert_passes_check(check: &mut Command, least: usize) {
    let run = output(check.args(["--deny-warnings", "--verbose"]));
    let said = String::from_utf8_lossy(&run.stderr);
    let compared = said
        .split(" procedures compared")
        .next()
        .and_then(|it| it.rsplit(' ').next()?.parse().ok());
    assert!(run.status.success() && compared >= Some(least), "{said}");
}

/// Builds `binding.f90` and `program` with each compiler, and runs the result.
fn assert_both_print(folder: &Path, program: &Path, libraries: &[&str], expected: &str) {
    let mut gfortran = Command::new("gfortran");
    gfortran.args(["-std=f2018", "-cpp"]);
    for (mut compiler, modules) in [(firabi_fc(), "ours"), (gfortran, "theirs")] {
        fs::create_dir(folder.join(modules)).unwrap();
        compiler.current_dir(folder).args(["-O2", "-J", modules, "binding.f90"]).arg(program);
        succeed(compiler.args(libraries).args(["-o", "program"]));
        assert_eq!(succeed(&mut Command::new(folder.join("program"))), expected, "{modules}");
    }
}

#[rstest]
// The first is the check value of CRC-32.
#[case("zlib", &["--scalar=*:destLen"], "-lz", "CBF43926\nT\n1000 T\n")]
#[case("sqlite3", &[], "-lsqlite3", "0.25 Mars\n1.00 Earth\n4\n")]
// The discrete Fourier transform of 1, 2, 3, 4, in full and in FFTW's half-complex order.
#[case("fftw3", &["--include=complex.h"], "-lfftw3", "10 0 -2 2 -2 0 -2 -2\n10 -2 -2 2\n")]
fn a_library_is_driven_through_its_module(
    #[case] name: &str,
    #[case] flags: &[&str],
    #[case] library: &str,
    #[case] expected: &str,
) {
    let (folder, header) = (tempfile::tempdir().unwrap(), format!("{name}.h"));
    succeed(firabi().current_dir(&folder).args(["bind", &header, "-o", "binding.f90"]).args(flags));
    let program = source(&format!("{name}.f90"));
    let inputs = ["check", "binding.f90", &format!("/usr/include/{header}")];
    assert_passes_check(firabi().current_dir(&folder).args(inputs).arg(&program), 70);
    assert_both_print(folder.path(), &program, &[library], expected);
}

#[test]
fn awkward_declarations_work() {
    let folder = tempfile::tempdir().unwrap();
    succeed(
        quick_firabi()
            .current_dir(&folder)
            .arg("bind")
            .arg(source("awkward.h"))
            .args(AWKWARD_FLAGS),
    );
    let sources = ["awkward.c", "awkward.f90"].map(source);
    assert_passes_check(
        quick_firabi().current_dir(&folder).args(["check", "binding.f90", "shim.c"]).args(sources),
        25,
    );
    // clang's code, unlike gcc's, counts on the caller to extend narrow arguments.
    let strict = ["-O2", "-Wall", "-Wextra", "-Werror", "-c"];
    succeed(Command::new("clang-22").current_dir(&folder).args(strict).arg(source("awkward.c")));
    succeed(Command::new("gcc").current_dir(&folder).args(strict).arg("shim.c"));
    assert_both_print(
        folder.path(),
        &source("awkward.f90"),
        &["awkward.o", "shim.o"],
        "all agree\n",
    );
}

#[test]
fn what_is_not_bound_is_listed_with_its_reason() {
    let module = succeed(quick_firabi().arg("bind").arg(source("awkward.h")));
    let listed: Vec<_> =
        lines(&module).into_iter().filter_map(|it| it.strip_prefix("! Not bound: ")).collect();
    let expected = [
        ("WIDE_TENTH,", "double"),
        ("PAIR,", "no constant"),
        ("OPEN,", "no constant"),
        ("NESTED,", "no constant"),
        ("HERE,", "no constant"),
        ("TWICE,", "--call"),
        ("items:", "double[]"),
        ("line,", "alignment of 64"),
        ("call_count,", "--variables"),
        ("weights,", "--variables"),
        ("per_thread,", "thread"),
        ("plus_one,", "inline"),
        ("negated,", "union number by value"),
        ("bits_high,", "struct bits by value"),
        ("total,", "variadic"),
        ("total_of_list,", "va_list"),
        ("unprototyped,", "no prototype"),
        ("very_wide,", "__int128"),
    ];
    assert_eq!(listed.len(), expected.len(), "{listed:#?}");
    for (line, (name, reason)) in listed.iter().zip(expected) {
        assert!(line.starts_with(name) && line.contains(reason), "{line}");
    }
    assert!(!module.contains("GONE") && !module.contains("AWKWARD_H"));
}

#[test]
fn comments_stay_with_their_declarations() {
    let header = "/* Licence. */\n\n// Before one.\nint one(int n /* A count. */, int m);\n\n\
        int two(void);\n/* After two. */\n\n#if 0\n/* Dead. */\n#endif\n\
        #define THREE 3 /**< Beside three. */\n";
    let module = bind(header, &[]);
    let comments: Vec<_> =
        lines(&module).into_iter().skip(2).filter(|it| it.contains('!')).collect();
    let expected = [
        "! ---- a.h ----",
        "! Licence.",
        "! Before one.",
        "! int one(int n, int m)",
        "integer(c_int), value :: n  ! A count.",
        "! int two(void)",
        "! After two.",
        "integer(c_int), parameter :: THREE = 3  ! Beside three.",
    ];
    assert_eq!(comments, expected);
    assert!(!bind(header, &["--exclude=two"]).contains("After two"));
    let as_windows_saves_it = format!("\u{feff}{}", header.trim_end().replace('\n', "\r\n"));
    assert_eq!(bind(as_windows_saves_it, &[]), module);
    assert_eq!(bind(header.replace('\n', "\r"), &[]), module);
}

#[test]
fn no_text_of_a_header_becomes_code() {
    let (long, word) = ("n".repeat(200), "é".repeat(200));
    let mut header = format!(
        "/*$omp barrier*/\n//dir$ free\n// opens /* nothing\n/* {word} \x0c ends in \\ */\n\
         int {long}(int {long}1, int {long}2);\n#define TEXT \"{long} ' & ! /*\"\n"
    )
    .into_bytes();
    header.extend(b"/* Latin-1: \xe9 */\n#define LATIN \"\xe9\"\n");
    let module = bind(header, &[]);
    assert!(module.lines().all(|line| line.len() <= 132), "{module}");
    let program = "use a\nprint '(i0, 1x, a, 1x, i0)', len(TEXT), TEXT(202:), ichar(LATIN)\nend\n";
    let folder = folder_with(&[("binding.f90", &module), ("main.f90", program)]);
    assert_both_print(folder.path(), Path::new("main.f90"), &[], "209 ' & ! /* 233\n");
}

#[rstest]
#[case(
    "x86_64-linux-gnu",
    "integer(c_long), parameter :: WORD = 8_c_long",
    "integer(c_int64_t) :: storage(1)"
)]
#[case(
    "i686-linux-gnu",
    "integer(c_int), parameter :: WORD = 4",
    "integer(c_int32_t) :: storage(1)"
)]
fn values_and_layouts_are_the_targets(
    #[case] target: &str,
    #[case] constant: &str,
    #[case] storage: &str,
) {
    let module =
        bind("#define WORD sizeof(long)\nunion u { long a; char b; };", &["--target", target]);
    assert!(lines(&module).contains(&constant) && lines(&module).contains(&storage), "{module}");
}

#[rstest]
#[case(&[], "real(c_double), optional, target :: x(*)")]
#[case(&["--scalar=f:x"], "real(c_double), optional, target :: x")]
#[case(&["--address=*", "--array=f:x"], "real(c_double), optional, target :: x(*)")]
#[case(&["--address=f:*"], "type(c_ptr), value :: x")]
fn flags_choose_the_form_of_a_pointer(#[case] flags: &[&str], #[case] declaration: &str) {
    let module = bind("void f(double *x);", flags);
    assert!(lines(&module).contains(&declaration), "{module}");
}

#[test]
fn the_parts_of_a_header_are_bound_and_other_libraries_are_not() {
    let header = "#include <time.h>\n#include \"part.h\"\n#ifdef WANTED\nvoid whole(struct timespec t);\n#endif\n";
    let folder =
        folder_with(&[("whole.h", header), ("part.h", "static inline void part(void) {}")]);
    fs::create_dir(folder.path().join("out")).unwrap();
    let flags = ["bind", "whole.h", "-DWANTED", "--shim=out/shim.c"];
    let module = succeed(quick_firabi().current_dir(&folder).args(flags));
    for wanted in
        ["module whole_h", "end subroutine whole", "end subroutine part", "end type timespec"]
    {
        assert!(lines(&module).contains(&wanted), "{wanted}: {module}");
    }
    assert!(!module.contains("mktime"));
    assert!(
        succeed(quick_firabi().current_dir(&folder).args(flags).arg("--follow=*/time.h"))
            .contains("mktime")
    );
    succeed(Command::new("gcc").current_dir(&folder).args(["-fsyntax-only", "out/shim.c"]));
}

#[rstest]
#[case(&["missing.h"], "'missing.h' file not found")]
#[case(&["a.h\"b.h"], "cannot include")]
#[case(&["a.h", "--shim=no/s.c"], "cannot write 'no/s.c'")]
#[case(&["bad.h"], "bad.h:2:1: error: unknown type name 'thing'")]
#[case(&["cut.h"], "cut.h:1:")]
#[case(&["empty.h"], "nothing to bind")]
#[case(&["a.h", "--only=g*"], "--only 'g*' matches no name")]
#[case(&["a.h", "--scalar=f:y"], "--scalar 'f:y' matches no")]
#[case(&["a.h", "--module=F"], "beside a C symbol")]
#[case(&["a.h", "--target=vax"], "unknown target `vax`")]
#[case(&["a.h", "--shim=old.f90"], "different files")]
#[case(&["a.h", "--shim=a.h"], "would overwrite the input")]
#[case(&["a.h", "--shim=s.c", "--call=g(int n)"], "--call 'g(int n)': call to undeclared function")]
#[case(&["a.h", "--shim=s.c", "--call=f(int n)"], "--call 'f(int n)': incompatible integer to pointer")]
#[case(&["a.h", "--shim=s.c", "--call=f(double *)"], "a type and a name")]
fn bad_input_is_refused_and_nothing_is_written(#[case] arguments: &[&str], #[case] message: &str) {
    let files = [
        ("a.h", "void f(double *x);"),
        ("bad.h", "int a;\nthing b;\n"),
        ("cut.h", "struct s { int a;"),
        ("empty.h", ""),
        ("old.f90", "old"),
    ];
    let folder = folder_with(&files);
    let run =
        output(quick_firabi().current_dir(&folder).args(["bind", "-o", "old.f90"]).args(arguments));
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.code() == Some(1) && said.contains(message), "{said}");
    assert_eq!(fs::read_to_string(folder.path().join("old.f90")).unwrap(), "old");
    assert_eq!(file_count(folder.path()), files.len());
}
