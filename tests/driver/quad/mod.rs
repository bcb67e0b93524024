//! `real(16)` and `complex(16)`, against gfortran, C and values that are known.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const FILES: [(&str, &str); 8] = [
    ("checks.f90", include_str!("checks.f90")),
    ("ieee.F90", include_str!("ieee.F90")),
    ("input_output.f90", include_str!("input_output.f90")),
    ("intrinsics.f90", include_str!("intrinsics.f90")),
    ("known_values.f90", include_str!("known_values.f90")),
    ("wide_integers.f90", include_str!("wide_integers.f90")),
    ("with_c.c", include_str!("with_c.c")),
    ("with_c.f90", include_str!("with_c.f90")),
];

/// The commands that build and run a program for one target.
struct Machine {
    fortran: &'static str,
    c: &'static str,
    run: &'static str,
}

const HOST: Machine = Machine { fortran: "$FC", c: "gcc", run: "./a.out" };
const ARM: Machine = Machine {
    fortran: "$FC --target=aarch64-linux-gnu -static",
    c: "aarch64-linux-gnu-gcc",
    run: "qemu-aarch64 ./a.out",
};

/// Runs a program that uses the module `checks`.
fn assert_passes(machine: &Machine, level: &str, inputs: &str) {
    let Machine { fortran, c, run } = machine;
    let line = format!("{c} -O2 -c with_c.c && {fortran} {level} checks.f90 {inputs} && {run}");
    assert_eq!(Sandbox::with(&FILES).sh(&line).succeeds(), "ok\n");
}

#[rstest]
#[case::known_values("known_values.f90")]
#[case::input_and_output("input_output.f90")]
#[case::calls_to_and_from_c("with_c.f90 with_c.o")]
#[case::ieee("-DK=16 -DOTHER=8 ieee.F90")]
#[case::wide_integers("wide_integers.f90")]
#[case::ieee_of_a_narrower_kind("-DK=4 -DOTHER=16 ieee.F90")]
fn the_checks_hold(#[case] inputs: &str, #[values("-O0", "-O2")] level: &str) {
    assert_passes(&HOST, level, inputs);
}

#[rstest]
#[case::known_values("known_values.f90")]
#[case::input_and_output("input_output.f90")]
#[case::calls_to_and_from_c("with_c.f90 with_c.o")]
#[case::ieee("-DK=16 -DOTHER=8 ieee.F90")]
#[case::ieee_of_a_narrower_kind("-DK=8 -DOTHER=4 ieee.F90")]
#[ignore = "needs qemu and flang's runtime for AArch64"]
fn the_checks_hold_on_aarch64(#[case] inputs: &str) {
    assert_passes(&ARM, "-O2", inputs);
}

#[test]
fn a_power_that_would_lose_bits_is_refused_or_stops() {
    let unsigned = "unsigned(16) u, v\nread *, u, v\nprint *, u**v\nend\n";
    let complex = "integer(16) :: n = 2_16**64\nprint *, (0.5, 0.0)**n\nend\n";
    let sandbox = Sandbox::with(&[("u.f90", unsigned), ("z.f90", complex)]);
    assert_contains(&sandbox.sh("$FC -funsigned u.f90").fails(), "u.f90\":3:");
    let stopped = sandbox.sh("$FC -g z.f90 && ./a.out");
    assert_ne!(stopped.status, Some(0));
    assert_contains(&stopped.stderr, "z.f90:2): the exponent of a complex power needs more");
}

#[rstest]
#[case(&HOST, "-O0")]
#[case(&HOST, "-O2")]
#[ignore = "needs qemu and flang's runtime for AArch64"]
#[case(&ARM, "-O2 -ffp-contract=off")]
fn every_intrinsic_agrees_with_gfortran(#[case] machine: &Machine, #[case] flags: &str) {
    let sandbox = Sandbox::with(&FILES);
    let theirs = sandbox.sh("gfortran intrinsics.f90 && ./a.out && rm *.mod").succeeds();
    // The standard allows either spelling.
    let theirs = theirs.replace("Infinity", "Inf");
    let Machine { fortran, run, .. } = machine;
    let ours = sandbox.sh(&format!("{fortran} {flags} intrinsics.f90 && {run}")).succeeds();
    assert!(theirs.lines().count() > 10_000, "{theirs}");
    assert_eq!(ours.lines().count(), theirs.lines().count());
    let different: Vec<_> = (ours.lines().zip(theirs.lines()))
        .filter(|&(ours, theirs)| !lines_agree(ours, theirs))
        .map(|(ours, theirs)| format!("  firabi {ours}\ngfortran {theirs}"))
        .collect();
    assert!(different.is_empty(), "{}", different.join("\n"));
}

fn lines_agree(ours: &str, theirs: &str) -> bool {
    let [ours, theirs] = [ours, theirs].map(|line| Vec::from_iter(line.split_whitespace()));
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| words_agree(a, b))
}

/// Whether two words are the same, or are reals that differ only in the last two of 34 digits.
fn words_agree(a: &str, b: &str) -> bool {
    // The program prints 36 digits.
    const TOLERANCE: u128 = 10_000;
    let parse = |word: &str| {
        let (digits, exponent) = word.split_once('E')?;
        Some((digits.replace('.', "").parse::<i128>().ok()?, exponent.parse::<i32>().ok()?))
    };
    match (parse(a), parse(b)) {
        (Some((a, first)), Some((b, second))) if a != 0 && b != 0 => match first - second {
            0 => a.abs_diff(b) < TOLERANCE,
            1 => a.abs_diff(b / 10) < TOLERANCE,
            -1 => b.abs_diff(a / 10) < TOLERANCE,
            _ => false,
        },
        _ => a == b,
    }
}
