//! A large file, which LLVM compiles in parts on several threads.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const LIBRARY: &str = include_str!("library.f90");
const MAIN: &str = "call first(2)\ncall last(3)\nend";
const PRINTED: &str = "same text 5 8 101\nsame text 13 7\n5 101 102 8 5\n";

/// The library, with enough filler procedures between its own to be split into parts at these
/// flags. The fillers are long, but LLVM optimises them away quickly.
fn sandbox(flags: &str) -> Sandbox {
    let statements = "  k = k * n + n / 3 - (k + 1) * (n - 2)\n".repeat(40);
    let count = if flags.contains("-O") { 9 } else { 22 };
    let mut source = LIBRARY.to_owned();
    for gap in 0..2 {
        let filler = |k| format!("subroutine filler{gap}_{k}(n)\n  k = 1\n{statements}end\n");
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

#[test]
fn gdb_sees_across_parts() {
    let sandbox = compiled("-g");
    let source = String::from_utf8(sandbox.read("library.f90")).unwrap();
    let line = |mark| 1 + source.lines().position(|line| line.ends_with(mark)).unwrap();
    sandbox
        .sh("$FC -g main.f90 library.o && llvm-dwarfdump-22 --verify library.o a.out")
        .succeeds();
    let commands = [
        &format!("break library.f90:{}", line("@show")),
        "run",
        "backtrace",
        "print value",
        "up 2",
        "print weights(-1)",
        "print shared",
        "print store::total",
    ];
    let commands = commands.map(|command| format!("-ex '{command}'")).join(" ");
    let session = sandbox.sh(&format!("gdb -nx -batch {commands} a.out 2>&1")).succeeds();
    assert_contains(&session, &format!("library.f90:{}\n", line("@middle")));
    for answer in ["last (n=3)", "$1 = 13\n", "$2 = 2\n", "$3 = 101\n", "$4 = 8\n"] {
        assert_contains(&session, answer);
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
