//! `-fopenmp`, as users and build systems meet it. `tests/openmp/` has the directives themselves.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

/// Prints the number of threads.
const COUNTING: &str =
    "n = 0\n!$omp parallel reduction(+: n)\nn = n + 1\n!$omp end parallel\nprint '(i0)', n\nend\n";

#[rstest]
#[case("-fopenmp", "3\n")]
#[case("-fopenmp=libomp -O2 -flto", "3\n")]
#[case("-fopenmp -fopenmp-version=45 -Werror", "3\n")]
#[case("-fopenmp -fno-openmp", "1\n")]
#[case("-fopenmp-simd", "1\n")]
fn flags_decide_whether_there_is_a_team(#[case] flags: &str, #[case] printed: &str) {
    let sandbox = Sandbox::with(&[("a.f90", COUNTING)]);
    let line = format!("$FC {flags} a.f90 2>&1 && OMP_NUM_THREADS=3 ./a.out");
    assert_eq!(sandbox.sh(&line).succeeds(), printed);
}

#[rstest]
#[case("", "202011 T\n")]
#[case("-fopenmp-version=45", "201511 T\n")]
fn header_macro_and_sentinel_work_beside_our_own_modules(
    #[case] flag: &str,
    #[case] printed: &str,
) {
    let source = "      use iso_fortran_env\n      include 'omp_lib.h'\n      real(real128) x\n      \
        x = 0\nc$    x = omp_get_max_threads()\n      print '(i0,1x,l1)', _OPENMP, x > 0\n      end\n";
    let sandbox = Sandbox::with(&[("a.F", source)]);
    let line = format!("$FC -fopenmp -Werror {flag} a.F 2>&1 && ./a.out");
    assert_eq!(sandbox.sh(&line).succeeds(), printed);
}

#[rstest]
#[case("$FC -fopenmp=libgomp a.f90", "calls LLVM's libomp")]
#[case("$FC -fopenmp -fopenmp-version=44 a.f90", "the versions are 31")]
#[case(
    "$FC -fopenmp -fopenmp-targets=nvptx64 a.f90",
    "'-fopenmp-targets=nvptx64' is not supported"
)]
#[case("$FC -fdo-concurrent-to-openmp=host a.f90", "needs -fopenmp")]
#[case("$FC -fopenmp -fdo-concurrent-to-openmp=device a.f90", "only on the host")]
#[case("FIRABI_PLUGIN=off $FC -fopenmp a.f90", "-fopenmp needs firabi's plug-in")]
fn refuses(#[case] line: &str, #[case] message: &str) {
    let sandbox = Sandbox::with(&[("a.f90", COUNTING)]);
    assert_contains(&sandbox.sh(line).fails(), message);
    assert_eq!(sandbox.files(), ["a.f90"]);
}

#[rstest]
#[case::doacross(
    "!$omp do ordered(1)\ndo i = 1, 9\n!$omp ordered depend(sink: i - 1)\nend do",
    "a.f90:4:"
)]
#[case::scope("!$omp scope\nk = 2\n!$omp end scope", "a.f90:2:")]
#[case::conditional("!$omp do lastprivate(conditional: k)\ndo i = 1, 9\nk = i\nend do", "a.f90:")]
#[case::crash("!$omp do\n!$omp tile sizes(2)\ndo i = 1, 9\nk = i\nend do", "a.f90:")]
fn what_the_front_end_cannot_lower_is_a_located_error(#[case] code: &str, #[case] place: &str) {
    let sandbox = Sandbox::with(&[("a.f90", &format!("k = 1\n{code}\nend\n"))]);
    let message = sandbox.sh("$FC -fopenmp a.f90").fails();
    assert_contains(&message, place);
    assert_contains(&message, "error: flang's front end cannot lower");
    assert_eq!(message.lines().count(), 1, "{message}");
    assert_eq!(sandbox.files(), ["a.f90"]);
}

#[rstest]
#[case::assumed_size(
    "real a(*)\n!$omp parallel reduction(+: a(1:2))",
    "part of an assumed-size array"
)]
#[case::two_parts(
    "real a(4)\n!$omp parallel reduction(+: a(1)) reduction(*: a(2))",
    "two reductions"
)]
#[case::optional("real, optional :: a(:)\n!$omp parallel firstprivate(a)", "optional argument 'a'")]
#[case::polymorphic(
    "class(*), allocatable :: a\n!$omp parallel\n!$omp single private(a)\n!$omp end single",
    "polymorphic 'a'"
)]
#[case::lower_bounds(
    "real a(0:3)\n!$omp parallel private(a)\n!$omp single private(a)\n!$omp end single",
    "a second copy of 'a'"
)]
fn what_the_front_end_would_get_wrong_is_refused(#[case] code: &str, #[case] message: &str) {
    let sandbox =
        Sandbox::with(&[("a.f90", &format!("subroutine s(a)\n{code}\n!$omp end parallel\nend\n"))]);
    let errors = sandbox.sh("$FC -fopenmp -c a.f90").fails();
    assert_contains(&errors, message);
    assert_contains(&errors, &format!("a.f90:{}:", code.lines().count().min(3) + 1));
}

#[test]
fn only_the_first_thread_may_use_a_threadprivate_namelist() {
    let source = "use omp_lib\ninteger, save :: k = 1\n!$omp threadprivate(k)\nnamelist /n/ k\nwrite (*, n)\n\
        !$omp parallel num_threads(2)\nif (omp_get_thread_num() == 1) write (*, n)\n!$omp end parallel\nend\n";
    let ran = Sandbox::with(&[("a.f90", source)]).sh("$FC -fopenmp a.f90 && ./a.out");
    assert_contains(&ran.stdout, "K= 1");
    assert_contains(&ran.fails(), "only the first thread can use a namelist");
}

#[test]
fn do_concurrent_with_a_shared_temporary_stays_on_one_thread() {
    let source = "interface\npure integer function thread() bind(c, name='omp_get_thread_num')\nend\n\
        end interface\ninteger :: who(4), k\ndo concurrent (i = 1:4)\nk = thread()\nwho(i) = k\nend do\n\
        print '(4i1)', who\ndo concurrent (i = 1:4) local(k)\nk = thread()\nwho(i) = k\nend do\nprint '(4i1)', who\nend\n";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let line =
        "$FC -fopenmp -fdo-concurrent-to-openmp=host a.f90 2>&1 && OMP_NUM_THREADS=2 ./a.out";
    assert_eq!(sandbox.sh(line).succeeds(), "0000\n0011\n");
}

#[test]
fn do_concurrent_may_use_a_team() {
    let source = "interface\npure integer function thread() bind(c, name='omp_get_thread_num')\nend\n\
        end interface\ninteger :: who(4, 2)\ndo concurrent (j = 1:2, i = 1:4)\nwho(i, j) = thread()\n\
        end do\nprint '(8i1)', who\nend\n";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let line =
        "$FC -fopenmp -fdo-concurrent-to-openmp=host a.f90 2>&1 && OMP_NUM_THREADS=2 ./a.out";
    assert_eq!(sandbox.sh(line).succeeds(), "00001111\n");
}

/// Without the directive, LLVM may neither reorder the sum nor assume that the pointers differ.
#[test]
fn simd_needs_no_library() {
    let source = "real function total(x, n)\nreal x(n)\ntotal = 0\n!$omp simd reduction(+: total)\n\
        do i = 1, n\ntotal = total + x(i)\nend do\nend\n";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let code = |flag| sandbox.sh(&format!("$FC -O2 {flag} -S -emit-llvm a.f90 -o -")).succeeds();
    assert!(!code("").contains("x float>"));
    assert_contains(&code("-fopenmp-simd"), "x float>");
    assert!(!code("-fopenmp-simd").contains("__kmpc"));
}

#[rstest]
#[case::assumed_shape("x(:), y(:)", "", "do i = 1, size(x)\nx(i) = x(i) + y(i)\nend do")]
#[case::collapsed(
    "x(n, n), y(n, n)",
    "collapse(2)",
    "do j = 1, n\ndo i = 1, n\nx(i, j) = x(i, j) + y(j, j) * y(i, j)\nend do\nend do"
)]
#[case::private_array(
    "x(n, n), y(n), work(n)",
    "private(work)",
    "do j = 1, n\nwork = x(:, j) * y\nx(2:, j) = work(:n - 1)\nend do"
)]
fn shared_loops_are_vectorised_with_no_test_for_overlap(
    #[case] variables: &str,
    #[case] clause: &str,
    #[case] nest: &str,
) {
    let source = format!(
        "subroutine s(x, y, n)\nreal {variables}\n!$omp parallel do {clause}\n{nest}\nend\n"
    );
    let sandbox = Sandbox::with(&[("a.f90", &source)]);
    let code = sandbox.sh("$FC -O2 -fopenmp -S -emit-llvm a.f90 -o -").succeeds();
    assert_contains(&code, "x float>");
    assert!(!code.contains("memcheck") && !code.contains("found.conflict"), "{code}");
}

#[rstest]
fn mixes_with_flang_and_clang(#[values("-O0", "-O2")] level: &str) {
    let sandbox = Sandbox::with(&[
        ("ours.f90", include_str!("ours.f90")),
        ("flangs.f90", include_str!("flangs.f90")),
        ("clangs.c", include_str!("clangs.c")),
    ]);
    sandbox.sh("flang-22 -O2 -fopenmp -c flangs.f90").succeeds();
    sandbox.sh("clang-22 -O2 -fopenmp -fnoopenmp-use-tls -c clangs.c").succeeds();
    sandbox.sh(&format!("$FC {level} -fopenmp ours.f90 flangs.o clangs.o")).succeeds();
    for threads in [1, 2, 5] {
        let printed = sandbox.sh(&format!("OMP_NUM_THREADS={threads} ./a.out")).succeeds();
        assert_eq!(printed, "18000 0\n24000 0\n");
    }
}

#[rstest]
fn threadprivate_survives_parts_and_shared_libraries(
    #[values("-O0", "-O2 -Xfirabi --inline=never")] flags: &str,
) {
    let statements = "k = k * n + n / 3 - (k + 1) * (n - 2)\n".repeat(40);
    let step = |at| {
        format!("subroutine step{at}(n)\nuse own\nk = 0\n{statements}steps = steps + n\nend\n")
    };
    let library = "module own\ninteger :: steps = 0\n!$omp threadprivate(steps)\nend\n".to_owned()
        + &(0..44).map(step).collect::<String>();
    let main = "use own\nuse omp_lib\n!$omp parallel num_threads(3)\ncall step0(omp_get_thread_num())\n\
        call step43(1)\nif (steps /= omp_get_thread_num() + 1) error stop\n!$omp end parallel\n\
        print '(i0)', steps\nend\n";
    let sandbox = Sandbox::with(&[("library.f90", &library), ("main.f90", main)]);
    let compile = format!("$FC -fopenmp -fPIC {flags} -c library.f90 -Xfirabi --timings 2>&1");
    assert_contains(&sandbox.sh(&compile).succeeds(), " ms  join\n");
    for link in ["library.o", "library.o -fuse-ld=lld", "./library.so"] {
        let shared = "$FC -fopenmp -shared library.o -o library.so";
        assert_eq!(
            sandbox.sh(&format!("{shared} && $FC -fopenmp main.f90 {link} && ./a.out")).succeeds(),
            "1\n"
        );
    }
}

#[test]
fn cmake_finds_it() {
    let project = "cmake_minimum_required(VERSION 3.20)\nproject(p Fortran)\n\
        find_package(OpenMP REQUIRED)\nadd_executable(a a.f90)\n\
        target_link_libraries(a OpenMP::OpenMP_Fortran)\n";
    let sandbox = Sandbox::with(&[("a.f90", COUNTING), ("CMakeLists.txt", project)]);
    sandbox.sh("cmake -B build && cmake --build build").succeeds();
    assert_eq!(sandbox.sh("OMP_NUM_THREADS=3 build/a").succeeds(), "3\n");
}

#[test]
fn answers_the_probe_by_which_meson_finds_it() {
    let sandbox = Sandbox::with(&[("a.f90", "   \"START\"\n_OPENMP\n\"END\"\n")]);
    let line = "$FC a.f90 -cpp -E -P -fopenmp -Werror=implicit-function-declaration";
    assert_contains(&sandbox.sh(line).succeeds(), "\"START\"\n202011\n\"END\"\n");
}

/// Only compiled: Debian has libomp for one architecture at a time.
#[rstest]
fn compiles_for_other_targets(
    #[values(
        "aarch64-linux-gnu",
        "i686-linux-gnu",
        "s390x-linux-gnu",
        "x86_64-w64-windows-gnu",
        "arm64-apple-macosx"
    )]
    target: &str,
) {
    let sandbox = Sandbox::with(&[("ours.f90", include_str!("ours.f90"))]);
    let line = format!("$FC --target={target} -fopenmp -O2 -c ours.f90 && llvm-nm-22 -u ours.o");
    assert_contains(&sandbox.sh(&line).succeeds(), "__kmpc_fork_call");
}
