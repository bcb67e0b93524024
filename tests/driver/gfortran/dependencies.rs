//! `-MD` and its kin.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const USER: &str = "module user\nuse iso_fortran_env\nuse base\n#define N 3\n#include \"size $1.h\"\ninclude 'more.inc'\nend\n";
const READ: &str = "a.F90 inc/size\\ $$1.h more.inc mods/base.mod";

fn project() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("a.F90", USER),
        ("base.f90", "module base\nend\n"),
        ("inc/size $1.h", "integer x(N)\n"),
        ("more.inc", "real y\n"),
    ]);
    sandbox.sh("mkdir mods out && $FC -c base.f90 -Jmods").succeeds();
    sandbox
}

#[rstest]
#[case("-c -MD && cat a.d", "a.o")]
#[case("-c -MMD -o out/b.o && cat out/b.d", "out/b.o")]
#[case("-c -MMD -MF rules -MT '$(A)' -MQ '$ b' && cat rules", "$(A) $$\\ b")]
#[case("-c -Wp,-MD,rules && cat rules", "a.o")]
#[case("-fsyntax-only -MD && cat a.d", "a.o")]
#[case("-M && test ! -e a.o", "a.o")]
#[case("-MM -o rules && cat rules", "a.o")]
fn the_rule_lists_modules_and_included_files(#[case] rest: &str, #[case] target: &str) {
    let rule = project().sh(&format!("$FC -Iinc -Jmods a.F90 {rest}")).succeeds();
    assert_eq!(rule, format!("{target} mods/user.mod: {READ}\n"));
}

#[test]
fn preprocessing_needs_no_modules() {
    let line =
        "rm -r mods && $FC -Iinc -E -MD -MP a.F90 -o a.f90 && grep -c 'x(3)' a.f90 && cat a.d";
    let rules = "1\na.o: a.F90 inc/size\\ $$1.h more.inc\ninc/size\\ $$1.h:\nmore.inc:\n";
    assert_eq!(project().sh(line).succeeds(), rules);
}

#[test]
fn make_rebuilds_by_the_rule() {
    let sandbox = project();
    sandbox.write("Makefile", "a.o:\n\t$(FC) -Iinc -Jmods -MMD -MP -c a.F90\n-include a.d\n");
    sandbox.sh("make && make -q").succeeds();
    for file in ["'inc/size $1.h'", "more.inc", "mods/base.mod"] {
        sandbox.sh(&format!("touch -d tomorrow {file} && make -q")).fails();
        sandbox.sh(&format!("touch -d yesterday {file} && make -q")).succeeds();
    }
}

#[test]
fn a_submodule_depends_on_its_parent_and_a_failure_writes_no_rule() {
    let parent = "module p\ninterface\nmodule subroutine s\nend\nend interface\nend";
    let sandbox = Sandbox::with(&[("p.f90", parent), ("c.f90", "submodule (p) c\nend")]);
    assert_contains(&sandbox.sh("$FC -c -MD c.f90").fails(), "error");
    assert_eq!(sandbox.files(), ["c.f90", "p.f90"]);
    let rules = sandbox.sh("$FC -c -MD p.f90 c.f90 && cat p.d c.d").succeeds();
    assert_eq!(rules, "p.o p.mod: p.f90\nc.o p-c.mod: c.f90 p.mod\n");
}
