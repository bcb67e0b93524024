//! From sources and objects to programs and libraries that run.

use rstest::rstest;

use crate::sandbox::{PROGRAM, Sandbox, assert_contains};

const LIBRARY: &str = "
module shapes
contains
  integer function area(width, height)
    integer, intent(in) :: width, height
    area = width * height
  end function
end module";

const USER: &str = "use shapes\nprint '(i0)', area(6, 7)\nend";

#[test]
fn the_bundled_example_runs() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/heat");
    let printed = Sandbox::with(&[]).sh(&format!(
        "cc -c '{example}/report.c' && $FC -O2 '{example}/heat.f90' report.o && ./a.out"
    ));
    // Each step spreads a point over its neighbours as 1/4, 1/2, 1/4.
    assert_eq!(printed.succeeds(), "after 2 steps at diffusivity 0.25: 0 4 16 24 16 4 0\n");
}

#[rstest]
#[case::one_command("$FC lib.f90 main.f90")]
#[case::module_folder("mkdir m && $FC -c -Jm lib.f90 && $FC -I m main.f90 lib.o")]
#[case::archive("$FC -c lib.f90 && ar rc libs.a lib.o && $FC main.f90 -L. -ls")]
#[case::shared("$FC -shared -fPIC lib.f90 -o libs.so && $FC main.f90 -L. -ls -Wl,-rpath,.")]
#[case::fully_static("$FC -static lib.f90 main.f90")]
#[case::fixed_address("$FC -fno-pie -no-pie lib.f90 main.f90")]
#[case::assembly("$FC -S lib.f90 && cc -c lib.s && $FC main.f90 lib.o")]
#[case::library_from_flang("flang-22 -c lib.f90 && $FC main.f90 lib.o")]
#[case::library_for_flang("$FC -c lib.f90 && flang-22 main.f90 lib.o")]
#[case::host_by_another_name("$FC --target=x86_64-linux-gnu lib.f90 main.f90")]
#[case::same_file_name("mkdir d && mv lib.f90 d/main.f90 && $FC d/main.f90 main.f90")]
#[case::standard_input("$FC lib.f90 -ffree-form -x f95 - < main.f90")]
#[case::kept_fir("$FC -c -save-temps lib.f90 && $FC main.f90 lib.fir")]
#[case::response_file(r#"mv lib.f90 'a b.f90' && printf '\357\273\277"a b.f90"\r\n@2' >1 && echo main.f90 >2 && $FC @1"#)]
#[case::long_command_line(
    "yes -- -Lsome/folder/without/libraries | head -3000 >1 && $FC @1 lib.f90 main.f90"
)]
#[case::odd_names(
    r#"n=$(printf -- '-\351 "$x.f90') && mv -- lib.f90 "$n" && $FC -- "$n" main.f90"#
)]
fn builds_a_program(#[case] build: &str) {
    let sandbox = Sandbox::with(&[("lib.f90", LIBRARY), ("main.f90", USER)]);
    assert_eq!(sandbox.sh(&format!("{build} && ./a.out")).succeeds(), "42\n");
}

#[test]
fn link_time_optimisation_inlines_across_files() {
    let sandbox = Sandbox::with(&[("lib.f90", LIBRARY), ("main.f90", USER)]);
    let symbols = |flags| {
        let build = format!("$FC -O2 {flags} -c lib.f90 main.f90 && $FC -O2 {flags} lib.o main.o");
        assert_eq!(sandbox.sh(&format!("{build} && ./a.out")).succeeds(), "42\n");
        sandbox.sh("nm a.out").succeeds()
    };
    assert_contains(&symbols(""), "_QMshapesParea");
    assert!(!symbols("-flto").contains("_QMshapesParea"));
}

#[test]
fn vector_maths_links_and_is_right() {
    let source = "
        real(8) :: a(64)
        a = [(i + command_argument_count(), i = 1, 64)]
        a = sin(a)**2 + cos(a)**2
        print '(i0)', nint(sum(a) * 1000)
        end";
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    assert_eq!(sandbox.sh("$FC -O2 -fveclib=libmvec a.f90 && ./a.out").succeeds(), "64000\n");
}

/// flang computes these through quad-precision entry points that Debian's runtime lacks.
#[rstest]
#[case::ours("$FC -c lib.f90 && flang-22 lib.o main.f90")]
#[case::flangs("flang-22 -c lib.f90 && $FC lib.o main.f90")]
#[case::fully_static("flang-22 -c lib.f90 && $FC -static lib.o main.f90")]
#[case::shared(
    "flang-22 -fPIC -c lib.f90 && $FC -shared lib.o -o l.so && flang-22 main.f90 ./l.so"
)]
#[case::flangs_shared("flang-22 -fPIC -shared lib.f90 -o l.so && $FC main.f90 ./l.so")]
fn extended_precision_links(#[case] build: &str) {
    let library = "integer function length(z)\n complex(10) :: z\n length = nint(abs(z))\n end";
    let user = "print '(i0)', length((20.0_10, -21.0_10))\n end";
    let sandbox = Sandbox::with(&[("lib.f90", library), ("main.f90", user)]);
    assert_eq!(sandbox.sh(&format!("{build} && ./a.out")).succeeds(), "29\n");
}

#[test]
fn every_quad_entry_point_that_flang_knows_is_supplied() {
    let sandbox = Sandbox::with(&[("a.f90", PROGRAM)]);
    let flang = "$(realpath $(command -v flang-22))";
    let names =
        sandbox.sh(&format!("grep -aoE '_FortranA[A-Za-z0-9]+F128' {flang} | sort -u")).succeeds();
    assert!(names.lines().count() > 50, "{names}");
    let required: String =
        names.lines().map(|name| format!(" -Wl,--require-defined={name}")).collect();
    assert_eq!(sandbox.sh(&format!("$FC a.f90 {required} && ./a.out")).succeeds(), "42\n");
}
