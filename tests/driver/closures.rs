//! Internal procedures that are passed as arguments, under each way of building and linking.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

/// `CHECKS` calls `start` in `LIBRARY`, and prints only a full stop if all is well.
const LIBRARY: &str = include_str!("../cross/closures.f90");
const CHECKS: &str = include_str!("../cross/closures.c");

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("library.f90", LIBRARY),
        ("checks.c", CHECKS),
        ("freestanding.h", include_str!("../cross/freestanding.h")),
    ])
}

#[track_caller]
fn assert_stack_is_not_executable(sandbox: &Sandbox, file: &str) {
    assert_contains(
        &sandbox.sh(&format!("readelf -lW {file} | grep GNU_STACK")).succeeds(),
        " RW ",
    );
}

#[rstest]
#[case::debugging("-g")]
#[case::lld("-O1 -fuse-ld=lld")]
#[case::link_time_optimisation("-O2 -flto -fuse-ld=lld")]
#[case::everything_inlined("-O3 -Xfirabi --inline=all")]
fn a_program_needs_no_executable_stack(#[case] flags: &str) {
    let sandbox = sandbox();
    let line = format!("cc -c checks.c && $FC {flags} library.f90 checks.o && ./a.out");
    assert_eq!(sandbox.sh(&line).succeeds(), ".");
    assert_stack_is_not_executable(&sandbox, "a.out");
}

#[test]
fn a_shared_library_can_be_loaded() {
    let sandbox = sandbox();
    let loader = "#include <dlfcn.h>
int main(void) { return ((int (*)(void))dlsym(dlopen(\"./lib.so\", RTLD_NOW), \"run\"))(); }";
    sandbox.write("loader.c", loader);
    let line = "cc -c -fPIC -Dmain=run checks.c && $FC -O2 -fPIC -c library.f90 \
        && cc -shared -Wl,-z,text library.o checks.o -o lib.so && cc loader.c -ldl && ./a.out";
    assert_eq!(sandbox.sh(line).succeeds(), ".");
    assert_stack_is_not_executable(&sandbox, "lib.so");
}

#[test]
fn a_host_may_be_inlined_into_a_loop_before_its_closures_are_made() {
    let source = "module m
contains
  subroutine apply(f)
    call f
  end
  subroutine host(n)
    call pass_on
  contains
    subroutine pass_on
      call apply(show)
    end
    subroutine show
      print '(i0)', n
    end
  end
end
use m
do i = 1, 3
  call host(i)
end do
end";
    let sandbox = Sandbox::with(&[("p.f90", source)]);
    let line = "flang-22 -fc1 -emit-fir p.f90 -o p.fir \
        && $FIRABI compile -O2 --passes inline --inline=all p.fir --emit exe -o a.out && ./a.out";
    assert_eq!(sandbox.sh(line).succeeds(), "1\n2\n3\n");
}

#[test]
fn the_embedded_support_code_is_what_its_source_compiles_to() {
    let root = env!("CARGO_MANIFEST_DIR");
    // If this fails, run `scripts/build-runtime`.
    let line = format!(
        "'{root}/scripts/build-runtime' . && diff -ru '{root}/src/llvm/runtime/generated' ."
    );
    Sandbox::with(&[]).sh(&line).succeeds();
}
