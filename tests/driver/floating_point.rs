//! Floating-point semantics that depend on other files, the main program or the processor.

use rstest::rstest;

use crate::sandbox::Sandbox;

const THIRD: &str = "
    subroutine third(r)
      real(8) :: r, three
      three = 3
      r = 1 / three
    end";

const RELAY: &str = "
    subroutine relay(r)
      real(8) :: r
      call third(r)
    end";

#[rstest]
#[case::after_ieee_rint("r = ieee_rint(r); call third(r)")]
#[case::by_name_from_another_file("call relay(r)")]
fn the_rounding_mode_reaches_a_callee(#[case] statements: &str) {
    let main = format!(
        "{THIRD}
        use ieee_arithmetic
        real(8) :: r = 2.5
        call ieee_set_rounding_mode(ieee_up)
        {statements}
        print '(z16)', transfer(r, 1_8)
        end"
    );
    let sandbox = Sandbox::with(&[("main.f90", &main), ("relay.f90", RELAY)]);
    let printed = sandbox.sh("$FC -O2 main.f90 relay.f90 && ./a.out").succeeds();
    assert_eq!(printed, "3FD5555555555556\n");
}

#[test]
fn inquiries_see_the_results_of_fast_math_code_inlined_by_the_linker() {
    let main = "
        use ieee_arithmetic
        x = command_argument_count()
        print '(2l1)', ieee_is_nan(ratio(x, x)), ieee_is_finite(ratio(x + 1, 0.))
        end";
    let ratio = "function ratio(x, y)\n ratio = x / y\n end";
    let sandbox = Sandbox::with(&[("main.f90", main), ("ratio.f90", ratio)]);
    assert_eq!(sandbox.sh("$FC -Ofast -flto main.f90 ratio.f90 && ./a.out").succeeds(), "TF\n");
}

/// The other lanes of the register that held `d` look like 16-bit signalling NaNs.
#[test]
fn half_precision_signals_nothing_for_other_lanes() {
    let main = "
        use ieee_arithmetic
        real(2), volatile :: a = 1, b = 2, c
        real(8), volatile :: d, e
        logical :: raised
        d = transfer(int(z'40007D007D007D00', 8), d)
        call ieee_set_flag(ieee_all, .false.)
        e = d + d
        c = a + b
        call ieee_get_flag(ieee_invalid, raised)
        print '(f3.1, l2)', real(c), raised
        end";
    let sandbox = Sandbox::with(&[("main.f90", main)]);
    let line = "for level in 0 2; do $FC -O$level -march=native main.f90 && ./a.out; done";
    assert_eq!(sandbox.sh(line).succeeds(), "3.0 F\n3.0 F\n");
}
