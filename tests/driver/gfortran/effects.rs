//! Each of gfortran's flags that is honoured has an effect, which is absent without it.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const KERNELS: &str = "
module m
  real :: zeros(9), ones(9) = 1
contains
  subroutine axpy(x, y, a)
    real :: x(999), y(999), buffer(2000)
    complex z, w
    common /c/ z, w
    y = y + a * x
    z = z / w
    y(1) = y(2) / 3
    call use(buffer)
    call small(x)
  end
  subroutine small(x)
    real x(*)
    x(7) = 0
  end
  subroutine recurrence(k, n)
    integer k(*)
    do i = 2, n
      k(i) = ieor(k(i), k(i - 1))
    end do
  end
end
";

/// Looks in the messages, the assembly, and the object's sections and symbols. The flag removes a trace
/// that starts with `!`.
#[rstest]
#[case("-O2", "-mavx2", "%ymm")]
#[case("-O2", "-mfma", "vfmadd")]
#[case("-O2 -mprefer-vector-width=512", "-mavx512f", "%zmm")]
#[case("-O2 -march=haswell -mno-avx", "-mavx", "%ymm")]
#[case("-O2 -march=haswell", "-mno-avx", "!%ymm")]
#[case("-O2 -mfma", "-mno-fused-madd", "!vfmadd")]
#[case("-O2 -mfma", "-ffloat-store", "!vfmadd")]
#[case("-O2 -mavx2", "-mprefer-avx128", "!%ymm")]
#[case("", "-m32", "ELF32")]
#[case("", "-p", "mcount")]
#[case("-O2", "-fzero-call-used-regs=all-gpr", "xorl\t%r11d, %r11d")]
#[case("", "-mstackrealign", "andq\t$-16, %rsp")]
#[case("-O2 -fcx-limited-range", "-fcx-fortran-rules", "__divsc3")]
#[case("-O2", "-fno-inline", "callq\t_QMmPsmall")]
#[case("-O1", "-Og", "callq\t_QMmPsmall")]
#[case("-O2 -finline", "-fno-inline", "callq\t_QMmPsmall")]
#[case("-O1", "-ftree-loop-vectorize", "mulps")]
#[case("-O2", "-funsafe-math-optimizations", "0x3eaaaaab")]
#[case("-O2", "-fcx-limited-range", "!__divsc3")]
#[case("", "-ffunction-sections", ".text._QMmPsmall")]
#[case("", "-fdata-sections", ".bss._QMmEzeros")]
#[case("", "-fdata-sections", ".data._QMmEones")]
#[case("", "-fvisibility=hidden", ".hidden\t_QMmPaxpy")]
#[case("", "-fvisibility=protected", ".protected\t_QMmEones")]
#[case("", "-fno-plt", "*use_@GOTPCREL")]
#[case("", "-fstack-protector-strong", "__stack_chk_fail")]
#[case("-fno-stack-protector", "-fstack-protector", "__stack_chk_fail")]
#[case("", "-fstack-protector-all", "__stack_chk_fail")]
#[case("", "-fstack-clash-protection", "$4096, %rsp")]
#[case("", "-fstack-check", "$4096, %rsp")]
#[case("", "-fcf-protection", "IBT, SHSTK")]
#[case("", "-fcf-protection=branch", "endbr64")]
#[case("", "-fhardened", "__stack_chk_fail")]
#[case("--target=aarch64-linux-gnu", "-mbranch-protection=standard", "BTI, PAC")]
#[case("", "-ggdb3", ".debug_info")]
#[case("", "-ggdb1", ".debug_line")]
#[case("-flto", "-ffat-lto-objects", "ELF64")]
#[case("", "-fmax-stack-var-size=0", "_QMmFaxpyEbuffer")]
#[case("-fautomatic", "-fno-automatic", "_QMmFaxpyEbuffer")]
#[case("-O2", "-fopt-info-vec", "vectorized loop")]
#[case("-O2", "-fopt-info", "remark")]
#[case("-O2", "-fopt-info-vec-missed", "loop not vectorized")]
fn in_the_code(#[case] base: &str, #[case] flag: &str, #[case] trace: &str) {
    let sandbox = Sandbox::with(&[("a.f90", KERNELS)]);
    let traces = |flags: &str| {
        let compile =
            format!("$FC {flags} -fverbose-asm -S a.f90 2>&1 && $FC {flags} -c a.f90 2>&1");
        sandbox.sh(&format!("{compile} && cat a.s && {{ readelf -hSsnW a.o; true; }}")).succeeds()
    };
    let (without, with) = (traces(base), traces(&format!("{base} {flag}")));
    let (lacking, having, trace) = match trace.strip_prefix('!') {
        Some(trace) => (with, without, trace),
        None => (without, with, trace),
    };
    assert!(!lacking.contains(trace), "{lacking}");
    assert_contains(&having, trace);
}

/// Each later flag undoes the one before.
#[rstest]
#[case("-fno-automatic -fautomatic")]
#[case("-fno-inline -finline")]
#[case("-fmax-stack-var-size=0 -frecursive")]
#[case("-fmax-stack-var-size=0 -fmax-stack-var-size=65536")]
#[case("-fcheck=array-temps -fno-check-array-temporaries")]
#[case("-fno-plt -fplt")]
#[case("-ggdb -ggdb0")]
#[case("-Og -O2")]
#[case("-ffunction-sections -fdata-sections -fno-function-sections -fno-data-sections")]
#[case("-fhardened -fno-stack-protector -fno-stack-clash-protection -fcf-protection=none")]
#[case("-fvisibility=hidden -fvisibility=default")]
#[case("-funsafe-math-optimizations -fno-unsafe-math-optimizations")]
#[case("-fcx-limited-range -fno-cx-limited-range")]
fn undone(#[case] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", KERNELS)]);
    sandbox
        .sh(&format!("$FC -O2 -c a.f90 && $FC -O2 {flags} -c a.f90 -o b.o && cmp a.o b.o"))
        .succeeds();
}

#[rstest]
#[case("-funroll-all-loops", "-funroll-loops")]
#[case("-O2 -fno-tree-loop-vectorize", "-O2 -fno-vectorize")]
#[case("-fsignaling-nans", "-ftrapping-math")]
#[case("-fPIC -emit-llvm", "-emit-llvm -o .libs/b.o && mv .libs/b.o b.o")]
fn same_as(#[case] flags: &str, #[case] other: &str) {
    let sandbox = Sandbox::with(&[("a.f90", KERNELS), (".libs/keep", "")]);
    let compile = |flags: &str| {
        sandbox.sh(&format!("$FC -O1 -c a.f90 -o b.o {flags}")).succeeds();
        sandbox.read("b.o")
    };
    assert!(compile(flags) == compile(other));
    assert!(
        compile(flags)
            != compile(
                flags.split(' ').find(|it| ["-O2", "-emit-llvm"].contains(it)).unwrap_or_default()
            )
    );
}

const STOPPING: &str = "x = command_argument_count()\nprint '(f3.0)', 1 / x\nstop\nend";
const RECURSING: &str = "call a(2)\nend\nsubroutine a(n)\nif (n > 0) call b(n)\nend\nsubroutine b(n)\ncall a(n - 1)\nend";
const CANCELLING: &str = "x = 1e8 + command_argument_count()\nprint *, (x + 1) - x\nend";
const EXTENSION: &str = "real*8 x\nend";

/// Looks in all that the compiler and the program print.
#[rstest]
#[case("#if __firabi__ == 1\nprint *, 'ours'\n#endif\nend", "-U__firabi__", "", "ours")]
#[case("print *, A + B\nend", "", "-Wp,-DA=40,-DB=2", " 42")]
#[case("#include <n.h>\nend", "", "-isystem late", "late")]
#[case("#include <n.h>\nend", "", "-idirafter late", "late")]
#[case("#include <n.h>\nend", "-isystem late", "-isystem late -iquote early", "early")]
#[case("x = 1\nprint *, x\nend", "-Dx=3", "-Dx=3 -fpreprocessed", " 1.")]
#[case("C fixed\n      print *, 7\n      end", "", "-x f77", " 7\n")]
#[case(CANCELLING, "-Ofast", "-Ofast -fprotect-parens", " 0.\n")]
#[case(
    CANCELLING,
    "-O2 -funsafe-math-optimizations -fno-protect-parens",
    "-O2 -funsafe-math-optimizations",
    " 0.\n"
)]
#[case("print *, A\nend", "", "-Xpreprocessor -DA=42", " 42")]
#[case(EXTENSION, "--std=gnu", "--pedantic", "TYPE*KIND")]
#[case(STOPPING, "-ffpe-summary=none", "-ffpe-summary=all", "DIVBYZERO")]
#[case(STOPPING, "-ffpe-summary=invalid,overflow", "-ffpe-summary=invalid,zero", "DIVBYZERO")]
#[case(RECURSING, "-fcheck=recursion -frecursive", "-fcheck=recursion", "not RECURSIVE")]
#[case(EXTENSION, "", "-Wpedantic", "TYPE*KIND")]
#[case(EXTENSION, "-Wpedantic -Wno-pedantic", "-pedantic-errors", "TYPE*KIND")]
#[case(EXTENSION, "-std=f2018 -std=legacy", "-std=f2018", "TYPE*KIND")]
#[case(EXTENSION, "-pedantic -Werror -Wno-error", "-pedantic -Werror", "error:")]
#[case("module m\nend\nend", "", "-module late && ls late && : ", "m.mod")]
fn in_the_output(
    #[case] source: &str,
    #[case] without: &str,
    #[case] with: &str,
    #[case] trace: &str,
) {
    let sandbox = Sandbox::with(&[
        ("a.F90", source),
        ("late/n.h", "print *, 'late'\n"),
        ("early/n.h", "print *, 'early'\n"),
    ]);
    let printed = |flags: &str| {
        let (flags, more) = flags.split_at(flags.find("&&").unwrap_or(flags.len()));
        sandbox.sh(&format!("exec 2>&1; $FC {flags} a.F90 {more} && ./a.out")).stdout
    };
    assert!(!printed(without).contains(trace));
    assert_contains(&printed(with), trace);
}

#[rstest]
#[case("-soname libq.so.3", "libq.so.3")]
#[case("-z now", "BIND_NOW")]
#[case("-Bsymbolic", "SYMBOLIC")]
#[case("--whole-archive libextra.a --no-whole-archive", "extra_")]
#[case("-version-script versions", "RELEASE_7")]
#[case("--version-script=versions", "RELEASE_7")]
#[case(
    "-shared-libflangrt -static-libgfortran -Wl,-u,_FortranAStopStatement",
    "_FortranAStopStatement"
)]
fn in_the_link(#[case] flags: &str, #[case] trace: &str) {
    let sandbox = Sandbox::with(&[
        ("a.f90", KERNELS),
        ("e.f90", "subroutine extra\nend"),
        ("versions", "RELEASE_7 { *; };"),
    ]);
    sandbox.sh("$FC -fPIC -c a.f90 e.f90 && ar rc libextra.a e.o").succeeds();
    let traces = |flags: &str| {
        sandbox.sh(&format!("$FC -shared a.o {flags} && readelf -dsW a.out")).succeeds()
    };
    assert!(!traces("").contains(trace));
    assert_contains(&traces(flags), trace);
}

#[test]
fn unused_procedures_are_collected() {
    let sandbox = Sandbox::with(&[(
        "a.f90",
        &format!("{KERNELS}\nuse m\nprint '(f3.1)', ones(2) + zeros(1)\nend"),
    )]);
    let line = "$FC -ffunction-sections -fdata-sections -Wl,--gc-sections a.f90 && ./a.out && ! nm a.out | grep axpy";
    assert_eq!(sandbox.sh(line).succeeds(), "1.0\n");
}

#[test]
fn libgomp_gives_way_to_libomp() {
    let source = "use omp_lib\nn = 0\n!$omp parallel num_threads(3) reduction(+:n)\nn = omp_get_thread_num()\n!$omp end parallel\nprint '(i0)', n\nend";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    assert_eq!(sandbox.sh("$FC -fopenmp a.f90 -lgomp && ./a.out").succeeds(), "3\n");
}

#[rstest]
fn a_mapped_folder_leaves_no_trace(
    #[values("-O0 -g -fcheck=everything", "-O2 -g -fopenmp")] flags: &str,
) {
    let source = "real, allocatable :: x(:)\nallocate(x(2))\n!$omp parallel\n!$omp end parallel\n\
                  if (command_argument_count() > 0) allocate(x(2))\nopen(9, file='absent', status='old')\nend";
    let sandbox = Sandbox::with(&[("one/a.f90", source), ("another/a.f90", source)]);
    let compile =
        format!("$FC {flags} -ffile-prefix-map=/=/no -ffile-prefix-map=$PWD=/src -c $PWD/a.f90");
    sandbox
        .sh(&format!("cd one && {compile} && cd ../another && {compile} && cmp a.o ../one/a.o"))
        .succeeds();
    let messages =
        sandbox.sh(&format!("$FC {flags} one/a.o -fno-backtrace; ./a.out; ./a.out again")).stderr;
    assert_contains(&messages, "(/src/a.f90:6)");
    assert_contains(&messages, "(/src/a.f90:5)");
}

#[test]
fn the_debug_map_leaves_messages_and_literals_alone() {
    let sandbox = Sandbox::with(&[(
        "a.F90",
        "print '(a)', __FILE__ // char(0)\nopen(9, file='absent', status='old')\nend",
    )]);
    let real = sandbox.path("a.F90").display().to_string();
    let outcome = sandbox.sh("$FC -g -fdebug-prefix-map=$PWD=/src $PWD/a.F90 && readelf -wi a.out | grep comp_dir && ./a.out");
    assert_contains(&outcome.stdout, ": /src\n");
    assert_contains(&outcome.stderr, &format!("({real}:2)"));
    let printed = sandbox.sh("$FC -O1 -ffile-prefix-map=$PWD=/src $PWD/a.F90 && ./a.out").stdout;
    assert_eq!(printed, format!("{real}\0\n"));
}

/// The values are gfortran 16's.
#[test]
fn large_literals_are_whole_values_under_no_range_check() {
    let source = "integer :: mask = 2567483615\nparameter (low = -2147483648)\ninteger(8) k\n\
                  k = 3000000000\ni = 4294967297\nx = 4294967296\n\
                  print '(5(i0, 1x))', ieor(i, mask), low, k, int(x, 8), max(i, -2147483648)\nend";
    let refused = "parameter (n = 4294967295)\nclass(*), allocatable :: any\nprint *, ieor(7, 2567483615)\nany = 3000000000\nend";
    let sandbox = Sandbox::with(&[("a.f90", source), ("b.f90", refused)]);
    let printed = sandbox.sh("$FC -w -fno-range-check a.f90 && ./a.out").succeeds();
    assert_eq!(printed, "-1727483682 -2147483648 3000000000 4294967296 1\n");
    let refusal = sandbox.sh("$FC -fno-range-check b.f90").fails();
    for place in ["1:16", "3:18", "4:7"] {
        assert_contains(
            &refusal,
            &format!("b.f90:{place}: error: this literal is too large for a default integer"),
        );
    }
}
