//! What gfortran's users bring: flags, module files and GNU's procedures.

mod dependencies;
mod effects;
mod procedures;

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

#[rstest]
fn everyday_flags_build_a_program_quietly(#[values(0, 1, 2, 3)] quarter: usize) {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    let ways_out = [("-freal-4-real-8", "use -fdefault-real-8"), ("-fno-sign-zero", "add 0.0")];
    for flags in include_str!("everyday_flags.txt").lines().skip(quarter).step_by(4) {
        let outcome = sandbox.sh(&format!("$FC {flags} a.f90 && ./a.out"));
        if let Some((_, way_out)) = ways_out.iter().find(|it| it.0 == flags) {
            assert_contains(&outcome.fails(), way_out);
        } else {
            assert_eq!((&*outcome.stdout, &*outcome.stderr), ("42\n", ""), "{flags}");
        }
    }
}

#[rstest]
#[case::debian(
    "-g -O2 -ffile-prefix-map=/a=. -flto=auto -ffat-lto-objects -fstack-protector-strong -fstack-clash-protection \
     -fcf-protection -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -Wdate-time -D_FORTIFY_SOURCE=2 \
     -Wl,-Bsymbolic-functions -Wl,-z,relro -Wl,-z,now"
)]
#[case::fedora(
    "-O2 -flto=auto -ffat-lto-objects -fexceptions -g -grecord-gcc-switches -pipe -Wall -Wno-complain-wrong-lang \
     -Werror=format-security -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 -Wp,-D_GLIBCXX_ASSERTIONS \
     -specs=/usr/lib/rpm/redhat/redhat-hardened-cc1 -fstack-protector-strong \
     -specs=/usr/lib/rpm/redhat/redhat-annobin-cc1 -m64 -march=x86-64 -mtune=generic -fasynchronous-unwind-tables \
     -fstack-clash-protection -fcf-protection -mtls-dialect=gnu2 -I/usr/lib64/gfortran/modules -Wl,--as-needed \
     -specs=/usr/lib/rpm/redhat/redhat-hardened-ld -Wl,--build-id=sha1"
)]
#[case::conda_forge(
    "-march=nocona -mtune=haswell -ftree-vectorize -fPIC -fstack-protector-strong -fno-plt -O2 -ffunction-sections \
     -pipe -isystem /opt/include -fdebug-prefix-map=/a=/b -Wl,-O2 -Wl,--sort-common -Wl,--gc-sections"
)]
#[case::optimisations(
    "-O3 -fno-tree-pre -fipa-pta -falign-loops=32 --param max-unroll-times=4 -fno-gcse"
)]
#[case::strictness(
    "-std=f2008 -Wall -Wextra -Wpedantic -Wno-maybe-uninitialized -Wuninitialized -Werror"
)]
fn whole_sets_of_flags_work(#[case] flags: &str) {
    let sandbox = Sandbox::with(&[("a.f90", "real*8 x\nx = 42\nprint '(i0)', int(x)\nend")]);
    let outcome = sandbox.sh(&format!("$FC {flags} -c a.f90 && $FC {flags} a.o && ./a.out"));
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("42\n", ""));
}

#[test]
fn every_bad_flag_is_named_at_once() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    let messages =
        sandbox.sh("$FC -fopnemp -ff2c -marhc=native -fno-strict-alaising a.f90").fails();
    let expected = [
        "'-fopnemp'; the nearest is '-fopenmp'",
        "'-ff2c' is not supported",
        "the nearest is '-march=native'",
        "the nearest is '-fno-strict-aliasing'",
    ];
    assert_eq!(messages.lines().count(), expected.len(), "{messages}");
    for (line, part) in messages.lines().zip(expected) {
        assert!(line.starts_with("firabi-fc: error: ") && line.contains(part), "{line}");
    }
}

#[test]
fn flang_has_each_warning_that_is_passed_on() {
    let flags = include_str!("../../../src/flang/warnings.txt")
        .split_whitespace()
        .map(|it| format!("-W{it} "));
    let sandbox = Sandbox::with(&[("a.f90", "real*8 x\nend")]);
    let outcome = sandbox.sh(&format!("$FC -c {} a.f90", flags.collect::<String>()));
    assert_contains(&outcome.stderr, "TYPE*KIND");
    outcome.succeeds();
}

#[rstest]
#[case("", "m.mod")]
#[case("-Iold -fcolor-diagnostics", "old/m.mod")]
fn a_module_file_of_gfortrans_gets_one_message(#[case] flags: &str, #[case] path: &str) {
    let user = "subroutine a\nuse m, only: x\nend\nuse m\nimplicit none\nprint *, x\nend";
    let sandbox = Sandbox::with(&[("m.f90", "module m\nreal x\nend"), ("a.f90", user)]);
    sandbox.sh(&format!("mkdir old && gfortran -c m.f90 -J $(dirname {path})")).succeeds();
    assert_eq!(
        sandbox.sh(&format!("$FC {flags} -c a.f90")).fails(),
        format!(
            "./a.f90:2:5: error: '{path}' was written by gfortran, and no other compiler can read it. \
             Delete it, and compile the module's source with firabi-fc\n"
        )
    );
}
