//! What other files, other compilers and the linker may do with our symbols and our code.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const CLEARS_BLOCK: &str = "
    subroutine clear
      integer :: k(8)
      common /counts/ k
      k = 0
    end
    integer :: k(8)
    common /counts/ k
    call clear
    print '(8i1)', k
    end";

/// The block starts four bytes into its section.
const BLOCK_DATA: &str = "
    block data
      integer :: first, k(8)
      common /before/ first /counts/ k
      data first /1/, k /8*7/
    end";

#[rstest]
#[case("$FC", "-O2")]
#[case("$FC -flto", "-O3 -flto")]
#[case("flang-22", "-O2 -flto")]
#[case("flang-22 -flto", "-O2 -fuse-ld=lld")]
fn a_common_block_needs_only_the_alignment_of_its_members(
    #[case] maker: &str,
    #[case] flags: &str,
) {
    let sandbox = Sandbox::with(&[("use.f90", CLEARS_BLOCK), ("data.f90", BLOCK_DATA)]);
    let line = format!("{maker} -c data.f90 && $FC {flags} use.f90 data.o && ./a.out");
    assert_eq!(sandbox.sh(&line).succeeds(), "00000000\n");
}

/// The linker keeps one copy of a string constant, and flang aligns its own to a byte.
#[test]
fn a_shared_constant_has_no_more_alignment_than_flangs() {
    let source = "subroutine s(line)\n character(32) line\n call t('thirty-two characters, in all...')\n end";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    let llvm = sandbox.sh("$FC -O2 -S -emit-llvm -o - a.f90").succeeds();
    assert_contains(&llvm, "in all...\", comdat, align 1\n");
}

#[test]
fn a_common_symbol_with_a_value_outranks_one_without() {
    let sandbox = Sandbox::with(&[
        (
            "value.fir",
            "fir.global common @b_(dense<[1, 2, 3, 4]> : vector<4xi32>) : !fir.array<4xi32>",
        ),
        ("use.f90", "common /b/ k(4)\n print '(4i1)', k\n end"),
    ]);
    sandbox.sh("$FIRABI compile value.fir -o value.o && $FC -c use.f90").succeeds();
    for objects in ["value.o use.o", "use.o value.o"] {
        assert_eq!(sandbox.sh(&format!("$FC {objects} && ./a.out")).succeeds(), "1234\n");
    }
}

#[rstest]
fn a_common_block_beyond_4_gib_has_its_full_size(
    #[values("-O0", "-O1 -flto", "-O2", "-O3 -flto")] flags: &str,
) {
    let block = "real(8) :: heap(600000000_8), tail(4)\n common /arena/ heap, tail\n";
    let mark = format!("subroutine mark\n {block} heap(size(heap)) = 1.5\n tail = 2.5\n end");
    let main = format!("{block} call mark\n print '(2f4.1)', heap(size(heap)), tail(4)\n end");
    let sandbox = Sandbox::with(&[("mark.f90", &mark), ("main.f90", &main)]);
    let line = format!("$FC -mcmodel=medium {flags} main.f90 mark.f90 && ./a.out && nm -S a.out");
    let printed = sandbox.sh(&line).succeeds();
    assert!(printed.starts_with(" 1.5 2.5\n"), "{printed}");
    assert_contains(&printed, " 000000011e1a3020 B arena_");
}

const STEP: &str = "
    subroutine step(x, n, reads)
      integer :: n, x(n), g(8)
      logical :: reads
      common /g/ g
      do j = 1, n
        if (reads) then
          x(j) = x(j) + g(1)
        else
          x(j) = 1000
        end if
      end do
    end";

const SWEEP: &str = "
    integer :: g(8)
    integer, volatile :: one = 1
    common /g/ g
    g = 1
    k = one
    do i = 1, 8 * k
      DIRECTIVE
      call step(g(i), 1, i /= k)
    end do
    print '(8i5)', g
    end";

/// Inlining at link time would move `step`'s alias facts, which hold for one call, into a loop.
#[rstest]
#[case("$FC", "")]
#[case("flang-22", "")]
#[case("flang-22", "!dir$ forceinline")]
fn alias_facts_stay_in_their_call_under_lto(#[case] compiler: &str, #[case] directive: &str) {
    let sweep = SWEEP.replace("DIRECTIVE", directive);
    let sandbox = Sandbox::with(&[("step.f90", STEP), ("sweep.f90", &sweep)]);
    let build = format!("{compiler} -O2 -flto -c sweep.f90 && $FC -O2 -flto step.f90 sweep.o");
    let printed = sandbox.sh(&format!("{build} && ./a.out && nm a.out")).succeeds();
    assert!(printed.starts_with(&format!(" 1000{}\n", " 1001".repeat(7))), "{printed}");
    assert_contains(&printed, " step_");
}
