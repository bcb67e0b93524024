//! Sanitizers, coverage, profiles and remarks.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

const OVERRUNNING: &str = "\
module store
  real :: table(10) = 1
contains
  subroutine put(a, i)
    real :: a(*)
    a(i) = 2
  end
  subroutine lose()
    real, pointer, volatile :: p(:)
    allocate (p(1000))
    p => null()
  end
end
program p
  use store
  real, allocatable :: kept(:)
  character(9) :: way
  call get_command_argument(1, way)
  allocate (kept(10), source=1.0)
  print '(a)', 'pending'
  call put(kept, merge(11, 10, way == 'heap'))
  call put(table, merge(11, 10, way == 'global'))
  if (way == 'leak') call lose()
  if (way == 'leak') call lose()
  print '(i0)', int(sum(kept) + sum(table))
end
";

/// A global is watched only if the object's constructor has run.
#[rstest]
fn addresses_are_checked(#[values("", "-O2 -fuse-ld=lld", "-O2 -flto -fuse-ld=lld")] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", OVERRUNNING)]);
    let line = format!("$FC -g -fsanitize=undefined,address {flags} a.f90 && ./a.out");
    assert_eq!(sandbox.sh(&line).succeeds(), "pending\n22\n");
    for way in ["heap", "global"] {
        let outcome = sandbox.sh(&format!("./a.out {way}"));
        assert_eq!(outcome.stdout, "pending\n");
        let report = outcome.fails();
        assert_contains(&report, &format!("{way}-buffer-overflow"));
        assert_contains(&report, "a.f90:6");
    }
}

#[test]
fn leaks_are_found_and_sanitizers_can_be_turned_off() {
    let sandbox = Sandbox::with(&[("a.f90", OVERRUNNING)]);
    sandbox.sh("$FC -g -fsanitize=thread,leak -fno-sanitize=thread a.f90 && ./a.out").succeeds();
    let outcome = sandbox.sh("./a.out leak");
    assert_eq!(outcome.status, Some(23));
    assert_contains(&outcome.stderr, "a.f90:10");
    sandbox.sh("$FC -fsanitize=leak -fno-sanitize=all a.f90 && ./a.out leak").succeeds();
}

#[test]
fn a_shared_library_uses_the_sanitizer_of_its_program() {
    let (library, main) = OVERRUNNING.split_once("program p").unwrap();
    let sandbox = Sandbox::with(&[("a.f90", library), ("b.f90", &format!("program p{main}"))]);
    let fc = "$FC -fsanitize=address";
    sandbox.sh(&format!("{fc} -shared -fPIC a.f90 -o a.so && {fc} b.f90 ./a.so")).succeeds();
    assert_contains(&sandbox.sh("./a.out global").fails(), "global-buffer-overflow");
}

const SHARING: &str = "\
integer :: guarded = 0, counted = 0, total = 0, racy = 0, a(400), b(400)
integer, pointer, volatile :: p => null()
!$omp parallel num_threads(4)
!$omp do schedule(dynamic) reduction(+: total)
do i = 1, 400
  !$omp critical
  guarded = guarded + 1
  !$omp end critical
  !$omp atomic
  counted = counted + 1
  total = total + 1
  a(i) = 1
end do
!$omp single
!$omp taskloop grainsize(1) reduction(+: total)
do i = 1, 400
  b(i) = a(401 - i)
  total = total + 1
end do
!$omp end single
if (command_argument_count() == 1) racy = racy + 1
!$omp end parallel
if (command_argument_count() == 2) p = 1
print '(*(i0,:,1x))', guarded, counted, total, sum(b), racy
end
";

#[rstest]
fn races_are_told_from_what_openmp_orders(#[values("", "-O2 -fuse-ld=lld")] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", SHARING)]);
    let line = format!("$FC -g -fopenmp -fsanitize=thread {flags} a.f90 && ./a.out 2>&1");
    assert_eq!(sandbox.sh(&line).succeeds(), "400 400 800 400 0\n");
    let outcome = sandbox.sh("./a.out race");
    assert_eq!(outcome.status, Some(66));
    assert_contains(&outcome.stderr, "data race");
    assert_contains(&outcome.stderr, "a.f90:21");
    assert_contains(&sandbox.sh("./a.out null pointer").stderr, "ThreadSanitizer: SEGV");
}

const COUNTED: &str = "\
module steps
contains
  integer function step(n)
    if (mod(n, 10) == 0) then
      step = 2
    else if (n < 0) then
      step = 3
    else
      step = 1
    end if
  end
end
program p
  use steps
  k = 0
  do i = 1, 100 + command_argument_count()
    k = k + step(i)
  end do
  print '(i0)', k
end
";

#[rstest]
#[case("$FC --coverage src/a.f90 -o out/p", "out/p-a.gcda")]
#[case(
    "$FC -fprofile-arcs -ftest-coverage -O2 -c src/a.f90 -o out/b.o && $FC --coverage out/b.o -fuse-ld=lld -o out/p",
    "out/b.gcda"
)]
#[case("$FC --coverage -g -O2 -flto -fuse-ld=lld src/a.f90 -o out/p", "out/p-a.gcda")]
fn gcovr_reports_each_line(#[case] build: &str, #[case] counts: &str) {
    let sandbox = Sandbox::with(&[("src/a.f90", COUNTED), ("out/empty", "")]);
    sandbox.sh(&format!("{build} && cd src && ../out/p")).succeeds();
    assert!(sandbox.path(counts).is_file());
    let report = sandbox.sh("gcovr --gcov-executable 'llvm-cov-22 gcov' --json").succeeds();
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["files"][0]["file"], "src/a.f90");
    let lines = report["files"][0]["lines"].as_array().unwrap();
    let count = |line| lines.iter().find(|it| it["line_number"] == line)?["count"].as_u64();
    assert_eq!([5, 7, 9, 19].map(count), [10, 0, 90, 1].map(Some));
}

#[test]
fn a_large_file_is_instrumented_throughout() {
    let statements = "  k = k * n + n / 3 - (k + 1) * (n - 2)\n".repeat(40);
    let fillers = (0..44).map(|k| format!("subroutine filler{k}(n, k)\n{statements}end\n"));
    let sandbox =
        Sandbox::with(&[("a.f90", &(OVERRUNNING.to_owned() + &String::from_iter(fillers)))]);
    let build =
        |flags| sandbox.sh(&format!("$FC {flags} -Xfirabi --timings a.f90 2>&1")).succeeds();
    assert_contains(&build("-pg"), " ms  join\n");
    assert_contains(&sandbox.sh("./a.out && gprof -b a.out").succeeds(), "_QMstorePput");
    assert_contains(&build("--coverage -fsanitize=address"), "need one module");
    assert_contains(&sandbox.sh("./a.out global").fails(), "global-buffer-overflow");
    let functions = sandbox.sh("./a.out && llvm-cov-22 gcov -f -n a-a.gcda").succeeds();
    assert_eq!(functions.matches("Function 'filler").count(), 44);
}

#[rstest]
fn gprof_counts_calls(#[values("", "-no-pie -fuse-ld=lld", "-static")] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", COUNTED)]);
    let report =
        sandbox.sh(&format!("$FC -pg {flags} a.f90 && ./a.out && gprof -bp a.out")).succeeds();
    let row = report.lines().find(|line| line.ends_with("_QMstepsPstep")).expect(&report);
    assert_eq!(row.split_whitespace().nth(3), Some("100"), "{report}");
}

#[rstest]
#[case("", "", "default.profdata")]
#[case("-O2 -g -fuse-ld=lld", "=counts", "counts/default.profdata")]
#[case("-O2 -flto -fuse-ld=lld", "=counts", "counts/default.profdata")]
fn a_profile_guides_the_next_build(#[case] flags: &str, #[case] place: &str, #[case] file: &str) {
    let sandbox = Sandbox::with(&[("a.f90", COUNTED)]);
    let raw = file.replace(".profdata", "_*.profraw");
    let fc = format!("$FC {flags} -Xfirabi --inline=never a.f90");
    let train = format!("{fc} -fprofile-generate{place} && ./a.out");
    sandbox.sh(&format!("{train} && llvm-profdata-22 merge -o {file} {raw}")).succeeds();
    let using = format!("{fc} -fprofile-use{place}");
    assert_contains(
        &sandbox.sh(&format!("{using} -S -emit-llvm -o -")).succeeds(),
        "\"function_entry_count\", i64 1}",
    );
    assert_eq!(sandbox.sh(&format!("{using} 2>&1 && ./a.out")).succeeds(), "110\n");

    sandbox.write("a.f90", COUNTED.replace("step = 3", "if (n < -5) stop"));
    assert_contains(
        &sandbox.sh(&format!("{using} -c 2>&1")).succeeds(),
        "a.f90: warning: function control flow change",
    );
    sandbox.write(file, "not a profile");
    assert_contains(&sandbox.sh(&format!("{using} -c")).fails(), "default.profdata");
}

const LOOPS: &str = "\
subroutine scale(a, n)
  real :: a(n)
  do i = 1, n
    a(i) = twice(a(i))
  end do
  do i = 1, n
    call opaque(a(i))
  end do
contains
  real function twice(x)
    twice = 2 * x
  end
end
";

#[rstest]
#[case("-Rpass=loop-vec", "a.f90:3:", "remark: vectorized loop", "inlined")]
#[case("-Rpass=inline", "a.f90:4:", "remark: inlined `_QFscalePtwice`", "vectorized")]
#[case("-Rpass-missed=loop-vectorize", "a.f90:6:", "remark: loop not vectorized", "a.f90:3:")]
#[case("-Rpass-analysis=vectorize", "a.f90:7:", "call instruction cannot be vectorized", "inlined")]
fn remarks_come_from_the_chosen_passes(
    #[case] flag: &str,
    #[case] place: &str,
    #[case] remark: &str,
    #[case] other: &str,
) {
    let sandbox = Sandbox::with(&[("a.f90", LOOPS)]);
    let remarks = sandbox.sh(&format!("$FC -O2 -c {flag} a.f90 2>&1")).succeeds();
    assert!(remarks.lines().any(|it| it.contains(place) && it.contains(remark)), "{remarks}");
    assert!(!remarks.contains(other), "{remarks}");
    assert!(!sandbox.sh("objdump -h a.o").succeeds().contains(".debug_"));
}

#[rstest]
#[case("-fsanitize=memory", "the sanitizers are address, thread, leak and undefined")]
#[case("-fsanitize=address,thread", "cannot be combined")]
#[case("-fsanitize=address -static", "cannot be combined with -static")]
#[case("-fsanitize=address -resource-dir=.", "apt-get install libclang-rt-22-dev")]
#[case("--coverage -resource-dir=.", "apt-get install libclang-rt-22-dev")]
#[case("-fsanitize=thread -c --target=x86_64-windows-gnu", "-fsanitize is not available for")]
#[case("-fprofile-use", "there is no profile 'default.profdata'")]
#[case("-fprofile-use -fprofile-generate", "cannot be combined")]
#[case("'-Rpass=a('", "regular expression")]
#[case("'-Rpass=a|'", "regular expression")]
#[case("-ffpe-trap=nan", "the exceptions are")]
#[case("-ffpe-trap=denormal -c --target=aarch64-linux-gnu", "denormal is not available for")]
fn what_cannot_work_is_refused(#[case] flags: &str, #[case] reason: &str) {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    assert_contains(&sandbox.sh(&format!("$FC {flags} a.f90")).fails(), reason);
}
