//! The commands as a user installs them, from nothing but the packaged crates.

use std::path::Path;

use crate::sandbox::{Outcome, Sandbox, assert_contains};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn installed_commands_compile_a_program() {
    let sandbox = Sandbox::with(&[
        ("heat.f90", include_str!("../../examples/heat/heat.f90")),
        ("report.c", include_str!("../../examples/heat/report.c")),
    ]);
    let cargo = |program: &str| {
        let mut command = sandbox.command(program);
        command.env("CARGO_NET_OFFLINE", "true").env("CARGO_TARGET_DIR", sandbox.path("target"));
        command
    };
    let mut package = cargo("cargo");
    package.args("package --workspace --exclude firabi-signatures --locked".split(' '));
    Outcome::of(package.args(["--no-verify", "--allow-dirty"]).current_dir(CHECKOUT)).succeeds();

    let mut install = cargo(&format!("{CHECKOUT}/scripts/install-crates"));
    install.args(["target/package", "--debug", "--root", "installed"]);
    // The same profile and intermediate files as the tests', so that few dependencies are built again.
    install.env("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    install.args(["--config", "profile.dev.package.'*'.debug=false"]);
    Outcome::of(install.args(["--config", "profile.dev.debug='line-tables-only'"])).succeeds();

    let run = |line: &str| sandbox.sh(&format!("PATH=$PWD/moved/bin:/usr/bin:/bin; {line}"));
    run("mv installed moved && rm -r target && cc -c report.c").succeeds();
    assert_eq!(run("ls moved/bin").succeeds(), "firabi\nfirabi-fc\nfirabi-flang-new\n");
    for compiler in ["firabi-fc -O2", "firabi-flang-new"] {
        let printed =
            run(&format!("{compiler} heat.f90 report.o && ./a.out && rm a.out")).succeeds();
        assert_eq!(printed, "after 2 steps at diffusivity 0.25: 0 4 16 24 16 4 0\n");
    }
    assert_contains(&run("firabi-fc --version").succeeds(), "with firabi's plug-in");
    let llvm_ir = run("flang-22 -fc1 -emit-fir heat.f90 -o - | firabi compile -").succeeds();
    assert_contains(&llvm_ir, "@_QQmain(");
}
