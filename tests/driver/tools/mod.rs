//! Real build tools build the projects in this folder with `firabi-fc`.

use rstest::rstest;

use crate::sandbox::{Outcome, PROGRAM, Sandbox, assert_contains};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/tools");
const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/tools/project");
/// Where `scripts/test --all` installs f2py, Meson and fpm.
const WITH_PYTHONS: &str = "PATH=${XDG_CACHE_HOME:-$HOME/.cache}/firabi/build-tools/bin:$PATH";
const PRINTED: &str = "C:\\data 41\n";

fn copy_of(folder: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.sh(&format!("cp -r '{HERE}/{folder}'/* .")).succeeds();
    sandbox
}

#[rstest]
fn make(#[values("", "ccache")] launcher: &str) {
    let sandbox = copy_of("project");
    sandbox.sh(&format!("CCACHE_DIR=$PWD/cache make -j4 FC=\"{launcher} $FC\"")).succeeds();
    assert_eq!(sandbox.sh("./main").succeeds(), PRINTED);
}

#[rstest]
#[case("Unix Makefiles")]
#[case("Ninja")]
fn cmake(#[case] generator: &str) {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .sh(&format!("cmake -G '{generator}' -S '{PROJECT}' -B . && cmake --build . -j4"))
        .succeeds();
    assert_eq!(sandbox.sh("./main && ./from_c").succeeds(), format!("{PRINTED}8\n"));
}

#[test]
fn answers_the_questions_by_which_meson_recognises_flang() {
    let sandbox = Sandbox::with(&[]);
    assert_contains(&sandbox.sh("$FC --help").succeeds(), "flang LLVM compiler");
    for question in ["--version", "-Wl,--version", "-dumpmachine"] {
        let flangs = sandbox.sh(&format!("flang-22 {question}")).succeeds();
        let ours = sandbox.sh(&format!("$FC {question}")).succeeds();
        assert!(!flangs.is_empty() && ours.starts_with(&flangs), "{question}: {ours}");
    }
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn works_under_the_name_for_fpm() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    Outcome::of(sandbox.command(env!("CARGO_BIN_EXE_firabi-flang-new")).arg("a.f90")).succeeds();
    assert_eq!(sandbox.sh("./a.out").succeeds(), "42\n");
}

#[test]
fn autotools_with_libtool() {
    let sandbox = copy_of("libtool");
    let configure = "./configure --prefix=$PWD/installed FCFLAGS='-O2 -fopenmp' LDFLAGS=-Wl,-z,relro,--as-needed";
    sandbox.sh(&format!("autoreconf -i && {configure} && make install")).succeeds();
    let run = "rm -r .libs && installed/bin/main && installed/bin/from_c";
    assert_eq!(sandbox.sh(run).succeeds(), "1 10\n2 20\n1 7\n");
    assert_contains(&sandbox.sh("readelf -d installed/bin/main").succeeds(), "[libcounter.so.3]");
}

/// The second rank's numbers go to the first, and the first's count double: 1002000 + 2 * 501500.
#[rstest]
#[ignore = "needs Open MPI and MPICH"]
fn mpi_on_two_ranks(
    #[values("openmpi", "mpich")] library: &str,
    #[values("", "-DMODULE")] form: &str,
) {
    let sandbox = copy_of("mpi");
    sandbox.write("own/mpi.f90", "module mpi\n  include 'mpif.h'\nend\n");
    let compile = format!("OMPI_FC=$FC MPICH_FC=$FC mpifort.{library}");
    sandbox
        .sh(&format!("{compile} -c own/mpi.f90 && {compile} -O3 -fopenmp {form} ring.F90 mpi.o"))
        .succeeds();
    let permissions = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1";
    assert_eq!(
        sandbox.sh(&format!("{permissions} mpirun.{library} -n 2 ./a.out")).succeeds(),
        "2005000\n"
    );
}

#[test]
#[ignore = "needs NumPy and Meson"]
fn f2py_with_a_callback_module_data_and_printing() {
    let sandbox = copy_of("f2py");
    let script = "import ode; s = ode.settings; s.steps = 2; print(ode.solve(lambda y: 2 * y, 1.5), s.history, flush=True); \
                  s.history = [7]; s.report('now')";
    let build = "XDG_CACHE_HOME=$PWD/cache f2py -c ode.f90 -m ode --backend meson >&2";
    let printed =
        sandbox.sh(&format!("{WITH_PYTHONS}; {build} && python -c \"{script}\"")).succeeds();
    assert_eq!(printed, "6.0 [1.5 3.  6. ]\nnow 7.00\n");
}

#[rstest]
#[ignore = "needs fpm"]
fn fpm(
    #[values("firabi-fc", "firabi-flang-new")] name: &str,
    #[values("debug", "release")] profile: &str,
) {
    let run =
        format!("{WITH_PYTHONS}:$(dirname $FC); fpm run --compiler {name} --profile {profile}");
    assert!(copy_of("fpm").sh(&run).succeeds().ends_with("\n42\n"));
}
