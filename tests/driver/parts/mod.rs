//! A large file, which LLVM compiles in parts on several threads.

use rstest::rstest;
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_contains};

const LIBRARY: &str = include_str!("library.f90");
const MAIN: &str = "call first(2)\ncall last(3)\nend";
const PRINTED: &str = "same text 5 8 101\nsame text 13 7\n5 101 102 8 5\n";

/// The library, with enough filler procedures between its own to be split into parts at these
/// flags. The fillers are long, but LLVM optimises them away quickly. They all use one module
/// variable and one COMMON block, which must not force them into one part.
fn sandbox(flags: &str) -> Sandbox {
    let start = "  use store\n  common /block/ m\n  k = total + m\n";
    let statements = "  k = k * n + n / 3 - (k + 1) * (n - 2)\n".repeat(40);
    let count = if flags.contains("-O") { 9 } else { 22 };
    let mut source = LIBRARY.to_owned();
    for gap in 0..2 {
        let filler = |k| format!("subroutine filler{gap}_{k}(n)\n{start}{statements}end\n");
        source = source.replacen("! filler\n", &(0..count).map(filler).collect::<String>(), 1);
    }
    Sandbox::with(&[("library.f90", &source), ("main.f90", MAIN)])
}

/// Runs a command line whose compilation prints its timings, and checks that it merged parts.
#[track_caller]
fn in_parts(sandbox: &Sandbox, line: &str) {
    assert_contains(&sandbox.sh(&format!("{line} 2>&1")).succeeds(), " ms  join\n");
}

fn compiled(flags: &str) -> Sandbox {
    let sandbox = sandbox(flags);
    in_parts(&sandbox, &format!("$FC -c {flags} library.f90 -save-temps -Xfirabi --timings"));
    sandbox
}

#[rstest]
fn links_every_way_and_exports_what_the_whole_would(
    #[values("-fPIC", "-fPIC -O2 -Xfirabi --inline=never")] flags: &str,
) {
    let sandbox = compiled(flags);
    sandbox.sh("flang-22 -c main.f90 && ar rc libparts.a library.o").succeeds();
    for link in [
        "flang-22 main.o library.o",
        "$FC main.o -static -L. -lparts -Wl,--gc-sections,--fatal-warnings",
        "$FC main.o library.o -fuse-ld=lld -Wl,--fatal-warnings",
        "$FC -shared library.o -o parts.so && flang-22 main.o ./parts.so",
        "ld -r main.o library.o -o both.o && $FC both.o",
    ] {
        assert_eq!(sandbox.sh(&format!("{link} && ./a.out")).succeeds(), PRINTED, "{link}");
    }

    // Assembly is never made in parts.
    sandbox
        .sh(&format!("$FC -S {flags} library.fir && clang-22 -c library.s -o whole.o"))
        .succeeds();
    let symbols = |file| sandbox.sh(&format!("nm -g {file} | cut -c18- | sort")).succeeds();
    assert_eq!(symbols("library.o"), symbols("whole.o"));
}

#[rstest]
fn a_closure_runs_from_any_part(#[values(0, 1)] end: usize) {
    let sandbox = sandbox("");
    let host = "subroutine host(n)\n  call apply(show)\ncontains
  subroutine show\n    print '(i0)', n\n  end\nend\n";
    let mut texts = [host.as_bytes().to_vec(), sandbox.read("library.f90")];
    texts.rotate_left(end);
    sandbox.write("library.f90", texts.concat());
    sandbox.write("main.f90", "call host(7)\nend\nsubroutine apply(f)\n  call f\nend");
    in_parts(&sandbox, "$FC -c library.f90 -Xfirabi --timings");
    assert_eq!(sandbox.sh("$FC main.f90 library.o && ./a.out").succeeds(), "7\n");
}

#[test]
fn llvm_inlines_from_one_part_into_another() {
    let sandbox = compiled("-O2 -Xfirabi --inline=never");
    let relocations = sandbox.sh("objdump -r library.o").succeeds();
    assert_contains(&relocations, "_FortranAioOutputAscii");
    for function in ["tripled", "ticket", "forced"] {
        assert!(!relocations.contains(function), "{relocations}");
    }
}

#[rstest]
#[case("", "--emit obj")]
#[case("", "--emit llvm-ir")]
#[case("-O2 -g", "-O2 -g --emit obj")]
#[case("-O2 -g --target=aarch64-linux-gnu", "-O2 -g --emit obj")]
fn any_number_of_threads_gives_the_same_bytes(#[case] flags: &str, #[case] arguments: &str) {
    let sandbox = compiled(flags);
    let [one, two, many] = ["1", "2", "7"].map(|threads| {
        let compile = format!("$FIRABI compile library.fir {arguments} --timings -o {threads}");
        in_parts(&sandbox, &format!("RAYON_NUM_THREADS={threads} {compile}"));
        sandbox.read(threads)
    });
    assert!(one == two && one == many);
}

#[test]
fn joined_llvm_ir_is_one_valid_module() {
    let sandbox = sandbox("");
    in_parts(&sandbox, "$FC -S -emit-llvm library.f90 -Xfirabi --timings");
    let build = "clang-22 -c -fverify-intermediate-code library.ll && $FC main.f90 library.o";
    assert_eq!(sandbox.sh(&format!("{build} && ./a.out")).succeeds(), PRINTED);
}

/// The number of the line of the library that ends with `mark`.
fn line_of(sandbox: &Sandbox, mark: &str) -> usize {
    let source = String::from_utf8(sandbox.read("library.f90")).unwrap();
    1 + source.lines().position(|line| line.ends_with(mark)).unwrap()
}

fn gdb(sandbox: &Sandbox, commands: &[&str]) -> String {
    let commands: Vec<_> = commands.iter().map(|command| format!("-ex '{command}'")).collect();
    sandbox.sh(&format!("gdb -nx -batch {} a.out 2>&1", commands.join(" "))).succeeds()
}

#[test]
fn gdb_sees_across_parts() {
    let sandbox = compiled("-g");
    sandbox.sh("$FC -g main.f90 library.o && llvm-dwarfdump-22 --verify a.out").succeeds();
    let commands = [
        &format!("break library.f90:{}", line_of(&sandbox, "@show")),
        "run",
        "backtrace",
        "print value",
        "up 2",
        "print weights(-1)",
        "print shared",
        "print store::total",
    ];
    let session = gdb(&sandbox, &commands);
    assert_contains(&session, &format!("library.f90:{}\n", line_of(&sandbox, "@middle")));
    for answer in ["last (n=3)", "$1 = 13\n", "$2 = 2\n", "$3 = 101\n", "$4 = 8\n"] {
        assert_contains(&session, answer);
    }
}

/// `first` and `middle` are in different parts, and neither holds the definition of the COMMON block.
/// No statement of `middle` uses that block or the module's variables.
#[rstest]
fn gdb_sees_across_optimised_parts(#[values("never", "auto")] inline: &str) {
    let sandbox = compiled(&format!("-g -O2 -Xfirabi --inline={inline}"));
    let build = "$FC -g main.f90 library.o && llvm-dwarfdump-22 --quiet --verify a.out";
    assert_eq!(sandbox.sh(&format!("{build} && ./a.out")).succeeds(), PRINTED);
    let commands = [
        "break first",
        "break middle",
        "run",
        "print shared",
        "print total",
        "continue",
        "print shared",
        "print total",
        "print weights(-1)",
        &format!("break library.f90:{}", line_of(&sandbox, "@show")),
        "continue",
        "backtrace",
    ];
    let session = gdb(&sandbox, &commands);
    assert_contains(&session, &format!("library.f90:{}\n", line_of(&sandbox, "@middle")));
    for answer in ["$1 = 0\n", "$2 = 5\n", "$3 = 101\n", "$4 = 8\n", "$5 = 2\n", "last (n=3)"] {
        assert_contains(&session, answer);
    }
}

#[rstest]
fn each_part_is_a_valid_compile_unit(
    #[values("x86_64", "aarch64")] arch: &str,
    #[values("-g", "-g -O2", "-gdwarf-5 -O2")] flags: &str,
) {
    let sandbox = compiled(&format!("{flags} -fPIC --target={arch}-linux-gnu"));
    sandbox.sh("ld.lld-22 -shared library.o -o parts.so").succeeds();
    sandbox.sh("llvm-dwarfdump-22 --verify library.o parts.so").succeeds();
    let unit_of = |name: &str| {
        let symbol = format!("llvm-nm-22 parts.so | sed -n 's/ T {name}_$//p'");
        let found = format!("llvm-dwarfdump-22 --lookup=0x$({symbol}) parts.so");
        let found = sandbox.sh(&found).succeeds();
        let line = line_of(&sandbox, &format!("subroutine {name}(n)"));
        assert_contains(&found, &format!("start line {line}\n"));
        found.lines().find(|line| line.ends_with("DW_TAG_compile_unit")).unwrap().to_owned()
    };
    let units = ["first", "middle", "last", "filler0_0", "filler1_8"].map(unit_of);
    assert!(units.iter().any(|unit| *unit != units[0]), "{units:?}");
    assert_contains(&sandbox.sh("llvm-nm-22 library.o").succeeds(), " C block_\n");
}

/// Each part that uses `real(3)` has its own copy of a support function.
#[rstest]
fn short_reals_work_in_several_parts(#[values("-c", "-S -emit-llvm")] stage: &str) {
    let sandbox = sandbox("");
    let user = |name: &str| {
        format!("subroutine {name}(x)\n  real(3) :: x\n  x = merge(x + x, x, x > 1)\nend\n")
    };
    let texts = [user("early").into(), sandbox.read("library.f90"), user("late").into()];
    sandbox.write("library.f90", texts.concat());
    let main = "real(3) :: x = 3\ncall early(x)\ncall late(x)\nprint '(i0)', int(real(x))\nend";
    sandbox.write("main.f90", main);
    in_parts(&sandbox, &format!("$FC {stage} library.f90 -Xfirabi --timings"));
    let build = "{ test -e library.o || clang-22 -c library.ll; } && $FC main.f90 library.o";
    assert_eq!(sandbox.sh(&format!("{build} && ./a.out")).succeeds(), "12\n");
}

/// The stages that ran, and why the module was compiled whole.
fn timings(sandbox: &Sandbox, arguments: &str) -> (Vec<String>, Option<String>) {
    let line = format!("$FIRABI compile {arguments} --timings --message-format json 2>&1");
    let report: Value = serde_json::from_str(&sandbox.sh(&line).succeeds()).unwrap();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let stages = report["stages"].as_array().unwrap().iter().map(|stage| text(&stage["name"]));
    (stages.collect(), report.get("compiled_whole").map(text))
}

#[test]
fn timings_say_why_a_large_module_is_compiled_whole() {
    let sandbox = compiled("");
    for (arguments, expected) in [
        ("-o out.s", "assembly cannot be merged"),
        ("-o out.ll -g", "LLVM IR with debug information cannot be merged"),
        ("-o out.bc", "bitcode cannot be merged"),
    ] {
        let (stages, reason) = timings(&sandbox, &format!("library.fir {arguments}"));
        assert_eq!(reason.as_deref(), Some(expected));
        assert!(!stages.contains(&"partition".into()), "{stages:?}");
    }
    assert_eq!(timings(&sandbox, "library.fir -o out.o").1, None);
    let table = sandbox.sh("$FC -c -flto library.f90 -Xfirabi --timings 2>&1").succeeds();
    assert_contains(&table, "total\ncompiled whole: link-time optimisation needs one module\n");

    sandbox.write("small.fir", "func.func @f() { return }");
    assert_eq!(timings(&sandbox, "small.fir -o out.s").1, None);
}

#[test]
fn timings_name_a_procedure_that_is_too_large_to_share() {
    let statements = "  k = k * n + n / 3 - (k + 1) * (n - 2)\n".repeat(800);
    let sandbox = Sandbox::with(&[("a.f90", &format!("subroutine long(k, n)\n{statements}end"))]);
    let table = sandbox.sh("$FC -c -O1 a.f90 -Xfirabi --timings 2>&1").succeeds();
    assert_contains(&table, "compiled whole: most of the code is in `long_`");
}

/// No operation names a type description, so the parts are planned without knowing who needs it.
#[test]
fn a_second_compilation_is_reported() {
    let sandbox = compiled("-O2");
    let make_local = r"sed -E 's/linkonce_odr (@_QMstoreE.dt.shape )/internal \1/' library.fir";
    sandbox.sh(&format!("{make_local} > local.fir")).succeeds();
    let (stages, reason) = timings(&sandbox, "local.fir -O2 -o local.o");
    assert_contains(&reason.unwrap(), "shape` is local to one part, and another needs it");
    assert!(stages.contains(&"discarded-parts".into()), "{stages:?}");
    assert_eq!(sandbox.sh("$FC main.f90 local.o && ./a.out").succeeds(), PRINTED);
}

#[test]
fn of_errors_in_several_parts_the_first_is_reported() {
    let sandbox = compiled("");
    let fir = String::from_utf8(sandbox.read("library.fir")).unwrap();
    let faulty = |fir: String, name: &str, linkage: &str| {
        let function = format!(
            "func.func @{name}_bad() attributes {{llvm.linkage = #llvm.linkage<{linkage}>}} {{ return }}"
        );
        let next = format!("func.func @_QP{name}(");
        fir.replacen(&next, &format!("{function}\n{next}"), 1)
    };
    sandbox.write("faulty.fir", faulty(faulty(fir, "first", "appending"), "last", "extern_weak"));
    for threads in [1, 7] {
        let line = format!("RAYON_NUM_THREADS={threads} $FIRABI compile faulty.fir -o out.o");
        assert_contains(&sandbox.sh(&line).fails(), "the linkage `appending` is not supported");
    }
}

#[test]
fn an_error_is_reported_as_for_a_small_file() {
    let sandbox = compiled("");
    let fir = String::from_utf8(sandbox.read("library.fir")).unwrap();
    let (items, _) = fir.trim_end().rsplit_once('\n').unwrap();
    let faulty = "  fir.global weak @x : i32 {
    %0 = fir.alloca i32
    %1 = fir.load %0 : !fir.ref<i32>
    fir.has_value %1 : i32
  }";
    sandbox.write("faulty.fir", format!("{items}\n{faulty}\n}}\n"));
    let position = format!("faulty.fir:{}:5: error: cannot compile", items.lines().count() + 2);
    assert_contains(&sandbox.sh("$FIRABI compile faulty.fir -o out.o").fails(), &position);
    assert!(!sandbox.path("out.o").exists());
}

/// Tokens go back at the end of the queue, so their order shows how many were taken.
#[rstest]
#[case::one_more_thread("abc", "bca")]
#[case::none_to_spare("", "")]
fn takes_and_returns_jobserver_tokens(#[case] before: &str, #[case] after: &str) {
    let line = format!(
        "mkfifo jobs && exec 3<>jobs && printf '{before}' >&3 &&
         MAKEFLAGS='-j4 --jobserver-auth=fifo:jobs' RAYON_NUM_THREADS=2 $FC -c library.f90 &&
         echo >&3 && head -1 <&3"
    );
    assert_eq!(sandbox("").sh(&line).succeeds(), format!("{after}\n"));
}

/// The signal comes while a second thread holds the only token and others wait for one.
#[rstest]
fn a_fatal_signal_returns_jobserver_tokens(
    #[values("INT", "QUIT", "USR1", "ALRM", "XCPU", "40", "ABRT")] signal: &str,
) {
    let line = format!(
        r#"ulimit -c 0 && mkfifo jobs && exec 3<>jobs && printf a >&3
           export MAKEFLAGS='-j8 --jobserver-auth=fifo:jobs' RAYON_NUM_THREADS=8
           env --default-signal $FC -c -O2 library.f90 &
           while grep -q ') [^Z] ' /proc/$!/stat && bash -c 'read -t 0' <&3; do sleep 0.01; done
           kill -{signal} $!; wait $! || echo stopped; echo >&3; head -1 <&3"#
    );
    assert_eq!(sandbox("").sh(&line).succeeds(), "stopped\na\n");
}

/// Make complains if it ends with more or fewer tokens than it began with.
#[test]
fn parallel_make_has_no_complaint() {
    let sandbox = sandbox("");
    let rules =
        "all: a.o b.o\na.o:\n\t+@$$FC -c library.f90 -o $@\nb.o:\n\t@$$FC -c library.f90 -o $@\n";
    sandbox.write("Makefile", rules);
    assert_eq!(sandbox.sh("make -j3 2>&1 && cmp a.o b.o").succeeds(), "");
}
