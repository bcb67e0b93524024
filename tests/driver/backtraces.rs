//! What a program says when it fails, and `-ffpe-trap`.

use std::os::unix::process::ExitStatusExt;

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const FAILING: &str = include_str!("backtraces.f90");

struct Death {
    /// The exit status, or minus the signal.
    status: i32,
    stdout: String,
    stderr: String,
}

fn run(sandbox: &Sandbox, line: &str) -> Death {
    let line = format!("ulimit -c 0; ulimit -s 200; exec {line}");
    let output = sandbox.shell(&line).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = output.status.code().or(output.status.signal().map(|it| -it)).unwrap();
    Death { status, stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn built(source: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    sandbox.sh(&format!("$FC {flags} a.f90")).succeeds();
    sandbox
}

/// Each frame's name, and its line if it has one.
fn frames(report: &str) -> Vec<(&str, Option<usize>)> {
    let frames =
        report.lines().filter_map(|line| Some(line.strip_prefix("  #")?.split_once(' ')?.1));
    let frames = frames.map(|frame| match frame.split_once(" at ") {
        Some((name, place)) => (name, place.split_once("/a.f90:").map(|it| it.1.parse().unwrap())),
        None => (frame.split_once(" in ").unwrap().0, None),
    });
    frames.collect()
}

fn line_of(comment: &str) -> Option<usize> {
    Some(1 + FAILING.lines().position(|line| line.ends_with(&format!("! {comment}"))).unwrap())
}

#[rstest]
fn every_failure_has_its_reason_calls_and_status(
    #[values("-g", "-g -O2 -fuse-ld=lld")] flags: &str,
) {
    let sandbox = built(FAILING, flags);
    for (way, status, reason) in [
        ("null", -11, "use of a null address (SIGSEGV)"),
        ("wild", -11, "invalid memory reference (SIGSEGV)"),
        ("printing", -8, "integer division by zero"),
        ("ill", -4, "(SIGILL)"),
        ("bus", -7, "(SIGBUS)"),
        ("runtime", -6, "fatal Fortran runtime error"),
        ("allocate", 1, "fatal Fortran runtime error"),
        ("code", 3, "ERROR STOP: code 3"),
        ("text", 1, "ERROR STOP: why"),
    ] {
        let death = run(&sandbox, &format!("./a.out {way}"));
        let (before, trace) = death.stderr.split_once("Backtrace:\n").expect(way);
        assert_contains(before, reason);
        assert_eq!(death.status, status, "{way}");
        assert!(death.stdout.starts_with("pending\n"), "{way}");
        assert_eq!(sandbox.read("log"), b"logged\n", "{way}");
        let frames = frames(trace);
        let names: Vec<_> = frames.iter().map(|frame| frame.0).collect();
        assert_eq!(
            names,
            ["failing::outer::inner", "failing::outer", "legacy", "main program"],
            "{trace}"
        );
        let lines = [0, 2, 3].map(|at| frames[at].1);
        assert_eq!(lines, [way, "legacy", "main"].map(line_of), "{trace}");
    }
    for (way, status) in [("quiet", 4), ("stop", 5), ("none", 0)] {
        let death = run(&sandbox, &format!("./a.out {way}"));
        assert_eq!((death.status, death.stderr.contains("Backtrace")), (status, false), "{way}");
    }
}

#[rstest]
fn names_need_no_debug_information(#[values("", "-static", "-no-pie -fno-pic")] flags: &str) {
    let sandbox = built(FAILING, flags);
    let expected = ["failing::outer::inner", "failing::outer", "legacy", "main program"];
    for way in ["null", "runtime", "code"] {
        let report = run(&sandbox, &format!("./a.out {way}")).stderr;
        assert_eq!(frames(&report), expected.map(|name| (name, None)), "{report}");
    }
}

#[test]
fn a_damaged_heap_or_a_missing_symboliser_still_gives_a_trace() {
    let sandbox = built(FAILING, "");
    let death = run(&sandbox, "./a.out heap");
    assert_eq!((death.status, &*death.stdout), (-6, "pending\n"));
    assert_contains(&death.stderr, "#0 failing::outer::inner in ");

    let death = run(&sandbox, "env PATH=/nowhere ./a.out null");
    assert_eq!(death.status, -11);
    assert_contains(&death.stderr, &format!("?? in {}+0x", sandbox.path("a.out").display()));

    sandbox.sh("mkdir only && ln -s $(command -v llvm-addr2line-22) only").succeeds();
    let report = run(&sandbox, "env PATH=$PWD/only ./a.out null").stderr;
    assert_contains(&report, "#1 failing::outer in ");
}

#[test]
fn stack_overflows_are_named_and_threads_report_once() {
    let sandbox = built(FAILING, "-fopenmp");
    for (way, culprit) in [("deep", "descend"), ("wide", "hoard"), ("thread", "descend")] {
        let death = run(&sandbox, &format!("./a.out {way}"));
        assert_eq!(death.status, -11);
        assert_contains(&death.stderr, "stack overflow");
        assert_contains(&death.stderr, &format!("#0 failing::{culprit} "));
        assert!(death.stderr.lines().count() < 15, "{}", death.stderr);
    }
    let death = run(&sandbox, "./a.out threads");
    assert_eq!((death.status, &*death.stdout), (-11, "pending\n"));
    for once in ["null address", "Backtrace", "#0 inner.omp_parallel"] {
        assert_eq!(death.stderr.matches(once).count(), 1, "{}", death.stderr);
    }
}

#[test]
fn the_main_program_decides_for_every_file() {
    let (library, main) = FAILING.split_once("program p").unwrap();
    let sandbox = Sandbox::with(&[("a.f90", library), ("main.f90", &format!("program p{main}"))]);
    sandbox.sh("$FC -O2 -shared -fPIC a.f90 -o liba.so").succeeds();
    for (flags, has_trace) in [("-fno-backtrace", false), ("-fno-backtrace -fbacktrace", true)] {
        sandbox.sh(&format!("$FC -c {flags} main.f90 && flang-22 main.o ./liba.so")).succeeds();
        for (way, status) in [("null", -11), ("code", 3), ("allocate", 1)] {
            let death = run(&sandbox, &format!("./a.out {way}"));
            assert_eq!(death.status, status);
            assert_eq!(
                death.stderr.contains(" legacy in ./liba.so+"),
                has_trace,
                "{}",
                death.stderr
            );
        }
    }
}

#[test]
fn handlers_of_others_stay_and_a_library_installs_none() {
    let handler = "#include <signal.h>\n#include <unistd.h>\nstatic void end(int n) { _exit(42); }\n\
        __attribute__((constructor)) static void install(void) { signal(SIGSEGV, end); }\n";
    let main = "void legacy_(const char *, long);\nint main(void) { legacy_(\"null\", 4); }\n";
    let library = FAILING.split_once("program p").unwrap().0;
    let files = [("a.f90", FAILING), ("b.f90", library), ("handler.c", handler), ("main.c", main)];
    let sandbox = Sandbox::with(&files);
    sandbox.sh("cc -c handler.c main.c && $FC a.f90 handler.o && $FC b.f90 main.o -o b").succeeds();
    for (line, status) in [("./a.out null", 42), ("./b", -11)] {
        let death = run(&sandbox, line);
        assert_eq!((death.status, &*death.stderr), (status, ""));
    }
}

/// Reports from the middle of a `print` statement, as a failed check does.
const REPORTING: &str = "
subroutine work() bind(c)
  print '(a)', 'pending'
  print '(a,i0)', 'half', failed()
contains
  integer function failed()
    interface
      subroutine firabi_begin_report() bind(c)
      end
      subroutine firabi_backtrace() bind(c)
      end
      subroutine leave(status) bind(c, name='_exit')
        integer, value :: status
      end
    end interface
    call firabi_begin_report()
    call firabi_backtrace()
    call leave(9)
    failed = 0
  end
end";

#[test]
fn checks_can_report_from_any_program_and_compile_for_any_target() {
    let sandbox = Sandbox::with(&[
        ("a.f90", REPORTING),
        ("c.c", "void work(void);\nint main(void) { work(); }\n"),
        (
            "main.f90",
            "interface\nsubroutine work() bind(c)\nend\nend interface\ncall work()\nend\n",
        ),
    ]);
    sandbox.sh("cc -c c.c && $FC -c a.f90").succeeds();
    for (main, has_trace) in [("c.o", true), ("main.f90", true), ("main.f90 -fno-backtrace", false)]
    {
        sandbox.sh(&format!("$FC a.o {main}")).succeeds();
        let death = run(&sandbox, "./a.out");
        assert_eq!((death.status, &*death.stdout), (9, "pending\nhalf"));
        assert_eq!(death.stderr.contains("#0 work::failed in "), has_trace, "{}", death.stderr);
    }
    for target in
        ["x86_64-linux-musl", "x86_64-windows-gnu", "aarch64-apple-darwin", "s390x-linux-gnu"]
    {
        let line = format!("$FC --target={target} -c a.f90 main.f90 && llvm-nm-22 -u a.o main.o");
        let needed = sandbox.sh(&line).succeeds();
        assert_eq!(needed.contains("sigaction"), target.ends_with("linux-gnu"), "{needed}");
        assert!(!needed.contains("firabi_b"), "{needed}");
    }
}

const RAISING: &str = "
real, volatile :: zero = 0, big = huge(1.0), small = tiny(1.0), three = 3, x
real :: a(100), b(100)
character(9) :: way
call get_command_argument(1, way)
b = zero
do i = 1, 100
  a(i) = 0
  if (b(i) /= 0) a(i) = 1 / b(i)
end do
x = sum(a)
if (way == 'invalid') x = zero / zero
if (way == 'zero') x = three / zero
if (way == 'overflow') x = big * big
if (way == 'underflow') x = small * small
if (way == 'inexact') x = 1 / three
if (way == 'denormal') x = transfer(1, x)
if (way == 'denormal') x = x * big
!$omp parallel num_threads(2)
!$omp masked filter(1)
if (way == 'thread') x = three / zero
!$omp end masked
!$omp end parallel
end";

#[rstest]
#[case("invalid", "invalid floating-point operation", "zero")]
#[case("zero", "floating-point division by zero", "invalid")]
#[case("overflow", "floating-point overflow", "underflow")]
#[case("underflow", "floating-point underflow", "overflow")]
#[case("inexact", "inexact floating-point result", "zero")]
#[case("denormal", "denormal operand", "inexact")]
fn only_the_chosen_exception_traps(
    #[case] chosen: &str,
    #[case] reason: &str,
    #[case] other: &str,
) {
    let sandbox = built(RAISING, &format!("-ffpe-trap={other},none -ffpe-trap={chosen}"));
    let death = run(&sandbox, &format!("./a.out {chosen}"));
    assert_eq!(death.status, -8);
    assert_contains(&death.stderr, reason);
    assert_eq!(run(&sandbox, &format!("./a.out {other}")).status, 0);
}

#[rstest]
fn a_guarded_division_passes_and_threads_trap(
    #[values("-O2", "-Ofast -fno-trapping-math")] level: &str,
) {
    let sandbox = built(RAISING, &format!("-fopenmp -ffpe-trap=invalid,zero {level}"));
    assert_eq!(run(&sandbox, "./a.out").status, 0);
    assert_contains(&run(&sandbox, "./a.out thread").stderr, "floating-point division by zero");
}

#[test]
fn the_parts_of_a_large_file_share_the_main_programs_reports() {
    let statements = "  k = k * n + n / 3 - (k + 1) * (n - 2)\n".repeat(40);
    let filler = |k| format!("subroutine filler{k}(n, k)\n{statements}error stop 2\nend\n");
    let library: String = (0..44).map(filler).collect();
    let sandbox = Sandbox::with(&[
        ("a.f90", &format!("{library}n = 0; k = 0; call filler0(n, k)\nend")),
        ("b.f90", &library),
        ("main.c", "void filler0_(int *, int *);\nint n, k;\nint main(void) { filler0_(&n, &k); }"),
    ]);
    for (flags, link, has_trace) in [
        ("-c a.f90", "a.o", true),
        ("-S -emit-llvm a.f90", "a.ll", true),
        ("-c b.f90 && cc -c main.c", "b.o main.o", false),
    ] {
        let timings = sandbox.sh(&format!("2>&1 $FC -Xfirabi --timings {flags}")).succeeds();
        assert!(timings.contains(" ms  join\n") && !timings.contains("whole"), "{timings}");
        sandbox.sh(&format!("flang-22 {link}")).succeeds();
        let death = run(&sandbox, "./a.out");
        assert_eq!((death.status, death.stderr.contains("#0 filler0 ")), (2, has_trace));
    }
}
