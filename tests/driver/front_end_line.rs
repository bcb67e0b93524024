//! We write the `flang -fc1` line ourselves, so compare it with the one that flang's driver writes.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox};

/// Our macro, flags for what happens after FIR, and those that only repeat the front end's defaults.
const AFTER_FIR: [&str; 11] = [
    "-D __firabi__=1",
    "-emit-obj",
    "-emit-fir",
    "-o ",
    "-triple x86_64-pc-linux-gnu",
    "-resource-dir ",
    "-mrelocation-model ",
    "-pic-",
    "-mframe-pointer=",
    "-vectorize-",
    "-fversion-loops-for-stride",
];

/// The flags of the `-fc1` job in `-###` output, each with its values, sorted.
fn front_end_flags(plan: &str) -> Vec<String> {
    let job = plan.lines().find(|line| line.contains("\"-fc1\"")).expect(plan);
    let mut flags: Vec<String> = Vec::new();
    for word in shlex::split(job).unwrap().into_iter().skip(2) {
        match flags.last_mut() {
            Some(flag)
                if word == "-"
                    || !word.starts_with('-')
                    || flag == "-target-feature"
                    || flag == "-mmlir" =>
            {
                *flag += &format!(" {word}");
            }
            _ => flags.push(word),
        }
    }
    flags.retain(|flag| !AFTER_FIR.iter().any(|prefix| flag.starts_with(prefix)));
    flags.retain(|flag| !flag.starts_with("-mmlir --mlir-print-"));
    flags.sort();
    flags
}

#[rstest]
#[case("")]
#[case("-O2 -g")]
#[case("-O3 -O1 -gline-tables-only")]
#[case("-Ofast")]
#[case("-Ofast -O2 -fno-stack-arrays")]
#[case("-ffast-math -fhonor-nans")]
#[case("-ffast-math -fno-fast-math")]
#[case("-ffp-contract=off")]
#[case("-ffast-math -fcomplex-arithmetic=full -fno-fast-real-mod")]
#[case("-fassociative-math -freciprocal-math")]
#[case(
    "-fno-honor-nans -fno-honor-infinities -fapprox-func -fno-signed-zeros -fassociative-math -freciprocal-math"
)]
#[case("-Ia -I 'b c' -DX=1 -U Y -cpp -Jmodules -fintrinsic-modules-path=own")]
#[case("-module-dirmodules -ffixed-form -ffixed-line-length-132 -fbackslash -fimplicit-none")]
#[case("-fdefault-real-8 -fdefault-integer-8 -fconvert=big-endian -fno-automatic -fwrapv")]
#[case("-frepack-arrays -fstack-arrays -fno-underscoring -fno-init-global-zero")]
#[case("-Wall -Wextra -Werror -pedantic -std=f2018 -w -fdiagnostics-color=always")]
#[case("-x f95-cpp-input")]
#[case("-march=haswell -mtune=znver3")]
#[case("-march=native -mtune=native")]
#[case("--target=aarch64-linux-gnu -march=armv8.2-a+sve")]
#[case("--target=loongarch64-linux-gnu -mno-lsx")]
fn is_what_flang_would_run(#[case] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    let plan =
        |compiler| sandbox.sh(&format!("{compiler} '-###' -c {flags} a.f90 2>&1")).succeeds();
    assert_eq!(front_end_flags(&plan("FIRABI_PLUGIN=off $FC")), front_end_flags(&plan("flang-22")));
    assert_eq!(sandbox.files(), ["a.f90"]);
}
