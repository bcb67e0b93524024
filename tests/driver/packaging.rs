//! The Debian package, made from the commands under test.

use crate::sandbox::{Sandbox, assert_contains};

#[test]
#[ignore = "needs debhelper"]
fn the_package_works_where_it_is_unpacked() {
    let program =
        "!$omp parallel num_threads(2)\nprint '(f22.20)', 1 / 3._16\n!$omp end parallel\nend";
    let sandbox = Sandbox::with(&[("a.f90", program)]);
    // cargo leaves the C API's libraries here when it builds only tests.
    let gather = "mkdir built && here=$(dirname $FC) && ln -s $FC $FIRABI $here/firabi-flang-new $here/deps/libfirabi_capi.so $here/deps/libfirabi_capi.a built";
    let build = concat!(
        "DPKG_DEB_COMPRESSOR_TYPE=none '",
        env!("CARGO_MANIFEST_DIR"),
        "/scripts/build-deb' . built"
    );
    sandbox.sh(&format!("{gather} && dpkg-deb -x $({build}) root")).succeeds();

    let needs = sandbox.sh("dpkg-deb -f firabi_*.deb Depends").succeeds();
    assert!(
        needs.contains("flang-22") && !needs.contains("llvm-22-dev") && !needs.contains("rust"),
        "{needs}"
    );
    let run = "root/usr/bin/firabi-fc -fopenmp -fcheck=all a.f90 && ./a.out";
    assert_eq!(sandbox.sh(run).succeeds(), "0.33333333333333333333\n".repeat(2));
    assert_contains(
        &sandbox.sh("zcat root/usr/share/man/man1/firabi-fc.1.gz").succeeds(),
        "\\-fcheck",
    );
    let others = "include/firabi.h lib/libfirabi_capi.so lib/pkgconfig/firabi.pc share/man/man1/firabi.1.gz \
                  share/bash-completion/completions/firabi-fc share/zsh/vendor-completions/_firabi";
    sandbox
        .sh(&format!("cd root/usr && for file in {others}; do test -s $file || exit; done"))
        .succeeds();
}
