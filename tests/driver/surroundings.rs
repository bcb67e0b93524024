//! Limits on memory, and other copies of flang.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox};

/// The limits are in kilobytes, and flang needs about 450,000. The larger ones check that memory
/// which is only reserved does not use up the address space.
#[rstest]
fn compiles_under_a_limit_on_memory(
    #[values("-v 500000", "-v 600000", "-v 800000", "-v 1400000", "-v 1650000", "-d 200000")]
    limit: &str,
) {
    // Enough FIR for several threads.
    let procedure = |k| format!("subroutine s{k}(a, b)\nreal a(:, :), b(:, :)\na = a + b\nend\n");
    let source: String = (0..60).map(procedure).chain([PROGRAM.into()]).collect();
    let line = format!("ulimit {limit} && RAYON_NUM_THREADS=64 $FC a.f90 && ./a.out");
    assert_eq!(Sandbox::with(&[("a.f90", &source)]).sh(&line).succeeds(), "42\n");
}

#[test]
fn too_little_memory_ends_the_command() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    let outcome = sandbox.sh("ulimit -c 0 && ulimit -d 30000 && timeout -s KILL 100 $FC a.f90");
    assert!(matches!(outcome.status, Some(0 | 1 | 70)), "{outcome:?}");
}

#[rstest]
#[case::copy("cp $real other/bin/flang-22")]
#[case::wrapper(r#"script "exec $real -resource-dir /absent \"\$@\"""#)]
#[case::wrapper_of_ours(r#"script "exec $FC \"\$@\"""#)]
fn a_flang_without_its_runtime_is_passed_over(#[case] install: &str) {
    let line = format!(
        r#"real=$(realpath $(command -v flang-22)) && mkdir -p other/bin &&
           script() {{ printf '#!/bin/sh\n%s\n' "$1" > text && install text other/bin/flang-22; }} &&
           {install} && PATH=$PWD/other/bin:$PATH $FC a.f90 && ./a.out"#
    );
    assert_eq!(Sandbox::with(&[("a.f90", PROGRAM)]).sh(&line).succeeds(), "42\n");
}

#[test]
fn a_wrapper_with_a_runtime_is_used() {
    let script =
        "#!/bin/sh\n[ \"$1\" = -fc1 ] && echo used > notice\nPATH=${PATH#*:} exec flang-22 \"$@\"";
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM), ("script", script)]);
    let line = "install -D script bin/flang-22 && PATH=$PWD/bin:$PATH $FC -c a.f90 && cat notice";
    assert_eq!(sandbox.sh(line).succeeds(), "used\n");
}
