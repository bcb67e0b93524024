//! Each flag for the back end changes the code in the way that it promises.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const LOOP: &str = "
subroutine scale(n, a, b)
  integer :: n, i
  real :: a(n), b(n)
  do i = 1, n
    a(i) = a(i) + 2 * b(i)
  end do
end";

const MISSING_VALUES: &str = "
function total(n, a)
  use ieee_arithmetic
  real(8) :: total, a(n)
  total = sum(a, mask=.not. ieee_is_nan(a))
end";

const ASKING: &str = "
subroutine scale(n, a, b)
  use ieee_arithmetic
  real(8) :: a(n), b(n)
  a = merge(0d0, 2 + b, ieee_is_nan(b))
end";

const STRAIGHT_LINE: &str = "
subroutine square(a)
  real :: a(4)
  a(1) = a(1) * a(1)
  a(2) = a(2) * a(2)
  a(3) = a(3) * a(3)
  a(4) = a(4) * a(4)
end";

const SINES: &str = "
subroutine sines(n, a)
  real(8) :: a(n)
  a = sin(a)
end";

const GLOBAL: &str = "
subroutine bump
  common /counters/ n
  n = n + 1
end";

const SAVED: &str = "
subroutine lend
  integer, save :: n
  call take(n)
end";

const TEMPORARY: &str = "
subroutine shift(a)
  real :: a(4000)
  a = a(4000:1:-1) + 1
end";

fn assembly(source: &str, flags: &str) -> String {
    Sandbox::with(&[("a.f90", source)]).sh(&format!("$FC -S {flags} a.f90 -o -")).succeeds()
}

/// The text `sign` must be in the assembly with the first flags, and not with the second.
#[rstest]
#[case::loop_vectorizer(LOOP, "addps", "-O2", "-O1")]
#[case::no_loop_vectorizer(LOOP, "addps", "-O3", "-O3 -fno-vectorize")]
#[case::early_loop_vectorizer(LOOP, "addps", "-O1 -fvectorize", "-O0 -fvectorize")]
#[case::slp_vectorizer(STRAIGHT_LINE, "mulps", "-O2", "-O2 -fno-slp-vectorize")]
#[case::early_slp_vectorizer(STRAIGHT_LINE, "mulps", "-O1 -fslp-vectorize", "-O1")]
#[case::llvm_option(LOOP, "addps", "-O2", "-O2 -mllvm -force-vector-width=1")]
#[case::small(LOOP, ".p2align", "-Os -O2", "-Os")]
#[case::smallest(LOOP, "addps", "-O2", "-Oz")]
#[case::cpu(LOOP, "%ymm", "-O2 -march=haswell", "-O2 -march=haswell -mprefer-vector-width=128")]
#[case::contraction(LOOP, "vfmadd", "-O1 -march=haswell", "-O1 -march=haswell -ffp-contract=off")]
#[case::trapping(LOOP, "addps", "-O2 -ftrapping-math -fno-trapping-math", "-O2 -ftrapping-math")]
#[case::rounding(LOOP, "addps", "-O2 -frounding-math -fno-rounding-math", "-frounding-math -Ofast")]
#[case::finite(LOOP, "nnan ninf", "-emit-llvm -ffinite-math-only", "-emit-llvm")]
#[case::inquiry_in_a_loop(ASKING, "addpd", "-O2", "-O2 -ftrapping-math")]
#[case::inquiry_in_a_sum(MISSING_VALUES, "addpd", "-Ofast", "-O2")]
#[case::vector_library_by_default(SINES, "_ZGVbN2v_sin", "-O3", "-O3 -fveclib=none")]
#[case::guarded_vector_call(
    "subroutine s(x)\nreal(8) x(999)\ndo i = 1, 999\nif (x(i) > 0) x(i) = log(x(i))\nend do\nend",
    "_ZGVdN4v_log",
    "-O3 -march=haswell -fveclib=libmvec",
    "-O3 -march=haswell"
)]
#[case::interchange(
    "subroutine s(a, x, n)\nreal a(n, n), x(n)\ndo i = 1, n\ndo j = 1, n\nx(i) = x(i) + a(i, j)\nend do\nend do\nend",
    "addps",
    "-O2",
    "-O2 -fno-loop-interchange"
)]
#[case::vector_library(SINES, "_ZGVbN2v_sin", "-O2 -fveclib=libmvec", "-O2")]
#[case::wide_vector_library(
    SINES,
    "_ZGVdN4v_sin",
    "-O2 -fveclib=libmvec -march=haswell",
    "-O2 -fveclib=libmvec -march=sandybridge"
)]
#[case::frame_pointer(GLOBAL, "%rbp", "-O0", "-O0 -fomit-frame-pointer")]
#[case::kept_frame_pointer(GLOBAL, "%rbp", "-O2 -fno-omit-frame-pointer", "-O2")]
#[case::position_independence(SAVED, "(%rip)", "-O1 -fPIC", "-O1 -fno-pic")]
#[case::code_model(GLOBAL, "movabsq", "-O1 -fno-pic -mcmodel=large", "-O1 -fno-pic")]
#[case::underscoring(GLOBAL, "bump_", "", "-fno-underscoring")]
#[case::common_underscoring(GLOBAL, "counters_", "", "-fno-underscoring")]
#[case::instrumentation(GLOBAL, "__cyg_profile_func_exit", "-finstrument-functions", "")]
#[case::stack_arrays(TEMPORARY, "malloc", "", "-fstack-arrays")]
#[case::target(GLOBAL, "adrp", "--target=aarch64-linux-gnu", "--target=riscv64-linux-gnu")]
fn flag_changes_the_code(
    #[case] source: &str,
    #[case] sign: &str,
    #[case] with: &str,
    #[case] without: &str,
) {
    assert_contains(&assembly(source, with), sign);
    let other = assembly(source, without);
    assert!(!other.contains(sign), "{sign} in:\n{other}");
}

#[test]
fn fast_math_reaches_instructions_and_functions() {
    let llvm_ir = assembly(LOOP, "-emit-llvm -ffast-math");
    assert_contains(&llvm_ir, "fadd fast");
    assert_contains(&llvm_ir, r#""no-nans-fp-math"="true""#);
}

#[test]
fn riscv_objects_use_the_hard_float_convention() {
    let sandbox = Sandbox::with(&[("a.f90", LOOP)]);
    let header = sandbox.sh("$FC --target=riscv64-linux-gnu -c a.f90 && readelf -h a.o").succeeds();
    assert_contains(&header, "double-float ABI");
}

#[test]
fn automatic_arrays_can_be_larger_than_the_stack() {
    let source = "
        call work(1000000)
        contains
          subroutine work(n)
            character(n / 250000) :: labels(n)
            integer :: counts(n)
            labels = 'abcd'
            counts = len_trim(labels)
            print '(i0)', sum(counts)
          end subroutine
        end";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let printed = sandbox.sh("$FC -mmlir -fdynamic-heap-array a.f90 && ulimit -s 1024 && ./a.out");
    assert_eq!(printed.succeeds(), "4000000\n");
}
