//! Choosing a target on the command line, and what is refused for one.

use std::collections::BTreeSet;
use std::process::{Command, Output};

use firabi_abi::KNOWN_TARGETS;
use rstest::rstest;

use crate::tools::{firabi, firabi_fc, output, succeed};

fn compile(source: &str, flags: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.f90"), source).unwrap();
    output(firabi_fc().current_dir(&folder).args(flags.split(' ')).args(["-S", "a.f90", "-o", "-"]))
}

fn assert_gives(source: &str, flags: &str, wanted: &str) {
    let Output { status, stdout, stderr } = compile(source, flags);
    let text = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    assert!(status.success() && text.contains(wanted), "{text}");
}

#[test]
fn targets_are_listed_for_people_and_as_json() {
    let table = succeed(firabi().arg("targets"));
    let listed: serde_json::Value =
        serde_json::from_str(&succeed(firabi().args(["targets", "--json"]))).unwrap();
    let manual = include_str!("../../../docs/targets.md");
    for (at, known) in KNOWN_TARGETS.iter().enumerate() {
        assert_eq!(listed[at]["triple"], known.triple);
        assert!(table.lines().nth(at + 1).unwrap().starts_with(known.triple));
        assert!(manual.contains(&format!("`{}`", known.triple)), "{}", known.triple);
    }
    let powerpc = listed.as_array().unwrap().iter().find(|it| it["triple"] == "powerpc-linux-gnu");
    let powerpc = powerpc.unwrap();
    assert_eq!((&powerpc["pointer_bits"], &powerpc["byte_order"]), (&32.into(), &"big".into()));
    assert_eq!(powerpc["verification"]["emulator"], "qemu-ppc");
}

#[rstest]
#[case("--target=ppc64el-linux", ".abiversion 2")]
#[case("--target=arm64-apple-macos14", "_twice:")]
#[case("--target=armv7l-linux-gnueabihf", "vadd.f64\td0, d0, d0")]
#[case("--target=armv7-linux-gnueabihf -mfloat-abi=soft", "__aeabi_dadd")]
#[case("--target=riscv64-linux-gnu -Xfirabi --abi=lp64", "__adddf3")]
#[case("-target amd64-linux -march=haswell", "vaddsd")]
fn flags_select_the_convention(#[case] flags: &str, #[case] wanted: &str) {
    let source = "real(8) function twice(x) bind(c)\nreal(8), value :: x\ntwice = x + x\nend\n";
    assert_gives(source, &format!("-O2 {flags}"), wanted);
}

#[test]
fn long_double_is_the_targets() {
    let source = "subroutine s(x) bind(c)\nuse, intrinsic :: iso_c_binding\n\
                  real(c_long_double), value :: x\nend\n";
    assert_gives(source, "--target=arm64-apple-darwin -emit-llvm", "@s(double ");
}

#[rstest]
#[case(
    "s390x-linux-gnu",
    "k = 1\nk = transfer(1.0, k)\nk = transfer('abcd', k)",
    "7:5",
    "transfer"
)]
#[case("s390x-linux-gnu", "data k /4habcd/", "5:1", "text into a number")]
#[case("s390x-linux-gnu", "real(8) :: d = 1\nequivalence (d, k)", "6:1", "equivalenced")]
#[case("powerpc-ibm-aix", "k = storage_size(k)\nk = storage_size(x)", "6:5", "sizes")]
#[case("powerpc-ibm-aix", "real(8) d\ncommon /c/ k, d\nbind(c) :: /c/", "6:1", "common block")]
#[case("arm-linux-gnueabihf", "namelist /n/ k\nwrite (*, n)", "6:1", "namelist")]
fn what_the_front_end_gets_wrong_is_refused(
    #[case] triple: &str,
    #[case] statements: &str,
    #[case] position: &str,
    #[case] reason: &str,
) {
    let source = format!(
        "subroutine s\ntype t; integer i; real(8) r; end type\ntype(t) x\ninteger k\n{statements}\nend\n"
    );
    let Output { status, stderr, .. } = compile(&source, &format!("--target={triple}"));
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!(status.code(), Some(1), "{message}");
    assert!(message.contains(&format!("a.f90:{position}: error: ")), "{message}");
    assert!(message.contains(reason), "{message}");
}

/// i386 aligns a `double` to four bytes, and s390x a 16-byte number to eight.
#[rstest]
#[case("i686-linux-gnu", "real(8)", 12)]
#[case("i686-linux-gnu", "integer(8)", 12)]
#[case("i686-linux-gnu", "real(c_long_double)", 16)]
#[case("s390x-linux-gnu", "real(c_long_double)", 24)]
#[case("aarch64-linux-gnu", "complex(c_long_double_complex)", 48)]
fn the_front_end_knows_the_targets_layout(
    #[case] triple: &str,
    #[case] ty: &str,
    #[case] size: u32,
) {
    let source = format!(
        "integer function bytes() bind(c)\nuse iso_c_binding\n\
         type, bind(c) :: t; integer :: i; {ty} :: x; end type\ntype(t) :: x\nbytes = c_sizeof(x)\nend\n"
    );
    assert_gives(
        &source,
        &format!("--target={triple} -O1 -emit-llvm"),
        &format!("ret i32 {size}\n"),
    );
}

/// With `BIND(C)`, a block is C's struct. Any other is shared with objects from flang, which pads it.
#[rstest]
#[case::as_in_c("bind(c) :: /c/", 4)]
#[case::as_flang("", 8)]
fn a_common_block_on_i386_has_the_padding_of_its_other_users(
    #[case] line: &str,
    #[case] offset: u32,
) {
    let source = format!("subroutine s\nreal(8) d\ncommon /c/ k, d\n{line}\nd = 0\nend\n");
    assert_gives(&source, "--target=i686-linux-gnu -O1 -emit-llvm", &format!(", i32 {offset})"));
}

#[rstest]
fn common_blocks_are_laid_out_as_without_the_plugin(
    #[values("i686-linux-gnu", "s390x-linux-gnu")] triple: &str,
) {
    let source = "subroutine s\ntype t; sequence; integer i; integer(16) w; real(8) r; end type\n\
        type(t) x(2)\nreal(8) d(2), e(9)\ncomplex(8) z\ncharacter(3) c\ninteger, pointer :: p\n\
        common /a/ k, d, c, z, x, j, p /b/ l, e\nequivalence (d(2), m), (m, n), (e(9), y(1))\nreal y(5)\n\
        data k /1/, m /2/\ncall f(k, d, c, z, x, j, p, m, n, e, y)\nend\n\
        subroutine other\ninteger many(19)\ncommon /b/ many\ncall g(many)\nend\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.f90"), source).unwrap();
    let run = |command: &mut Command| succeed(command.current_dir(&folder).arg("a.f90"));
    run(firabi_fc().args([&format!("--target={triple}"), "-S", "-save-temps"]));
    let ours = std::fs::read_to_string(folder.path().join("a.fir")).unwrap();
    let flangs =
        run(Command::new("flang-22").args(["-fc1", "-emit-fir", "-triple", triple, "-o", "-"]));
    let places = |fir: &str| {
        let after = |word| {
            fir.split(word).skip(1).map(|it| it.split([')', ':']).next().unwrap().to_owned())
        };
        let sizes =
            (fir.lines().filter(|line| line.contains("fir.address_of"))).filter_map(|line| {
                line.split_once("!fir.array<")?.1.split_once("xi8>")?.0.parse().ok()
            });
        let offsets = after("storage(").map(|it| it.split('[').nth(1).unwrap().to_owned());
        (offsets.collect::<Vec<_>>(), sizes.collect::<BTreeSet<u32>>())
    };
    // Thirteen variables, and the one in which flang gathers the initial values.
    assert_eq!(places(&flangs).0.len(), 14);
    assert_eq!(places(&flangs).1.len(), 2);
    assert_eq!(places(&ours), places(&flangs));
}

/// The front end takes the pointer in `padded` to have 64 bits, whatever the target.
const TYPES: &str = "
module types
  use iso_c_binding
  type :: padded; integer(c_int) :: i; real(c_double) :: x; real, pointer :: p => null(); end type
  type, bind(c) :: even; real(c_double) :: x, y; end type
  type :: outer; type(padded) :: inner(2); integer :: k(4); type(even) :: e; end type
  type, extends(outer) :: child; end type
  type :: linked; integer, pointer :: next; end type
  type(padded) :: kept
  interface operator(.pad.); module procedure pad; end interface
  private pad
contains
  type(padded) function pad(n); intent(in) n; pad%i = n; end function
end module
subroutine other
  use types, only: a => kept
  type even; integer i; real(8), pointer :: x; end type
  type(even) :: e
  call take(a, e)
end
subroutine s(n)
  use types, renamed => padded
  type(renamed) :: p, some(n)
  type(even) :: e
  type(child) :: o
  type(linked) :: l
  type(c_ptr) :: addresses(4)
  integer(c_int) :: a(4)
  complex(8) :: z
  character(16) :: text
  call consume(p)
";

#[rstest]
fn sizes_that_no_misjudged_type_enters_are_accepted(
    #[values("i686-linux-gnu", "powerpc-ibm-aix")] triple: &str,
) {
    let statements = "
        n = c_sizeof(a) + sizeof(e) + storage_size(z) + sizeof(text) + c_sizeof(addresses)
        n = n + sizeof(o%k) + sizeof(o%e) + sizeof(o%inner%x) + sizeof(a(p%i)) + sizeof(z + z)
        n = n + sizeof([e, e]) + size(transfer(a, [1_1])) + sizeof('a=b, p') + storage_size(1d0)
        associate (b => a, f => e); n = n + sizeof(b); end associate
        e = transfer(even(1, 2), e)";
    assert_gives(&format!("{TYPES}{statements}\nend\n"), &format!("--target={triple}"), "consume_");
}

#[rstest]
#[case("n = sizeof(p)")]
#[case("n = storage_size(a=kept)")]
#[case("n = sizeof(some)")]
#[case("n = sizeof(o%inner(n))")]
#[case("n = sizeof(o)")]
#[case("n = sizeof(l)")]
#[case("n = sizeof(.pad. 1)")]
#[case("n = sizeof([p, p])")]
#[case("n = sizeof(renamed(1, 2))")]
#[case("associate (a => p); n = sizeof(a); end associate")]
#[case("block; type(renamed) :: a; n = sizeof(a); end block")]
#[case("contains; subroutine inner; n = sizeof(p); end")]
#[case("n = size(transfer(a, [p]))")]
#[case("n = sum(shape(transfer(p, a)))")]
#[case("n = ubound(transfer(p, a) + 1, 1)")]
#[case("associate (words => transfer(p, a)); n = size(words); end associate")]
#[case("a(1:3) = transfer(renamed(1, 2), a, 3)")]
#[case("p = transfer([1, 2, 3, 4], p)")]
fn a_constant_from_a_misjudged_type_is_refused(#[case] statements: &str) {
    let Output { status, stderr, .. } =
        compile(&format!("{TYPES}{statements}\nend\n"), "--target=i686-linux-gnu");
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!(status.code(), Some(1), "{message}");
    assert!(message.contains("a.f90:32:") && message.contains("x86-64's layout"), "{message}");
}

#[test]
fn an_intrinsic_is_refused_under_another_name_too() {
    let source = "module a\nintrinsic transfer\nend\nmodule b\nuse a, recast => transfer\nend\n\
                  subroutine s(k)\nuse b, cast => recast\nk = cast([1_2, 2_2], k)\nend\n";
    let Output { status, stderr, .. } = compile(source, "--target=s390x-linux-gnu");
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!(status.code(), Some(1), "{message}");
    assert!(message.contains("a.f90:") && message.contains("little-endian"), "{message}");
}

#[test]
fn constants_that_do_not_depend_on_the_host_are_accepted() {
    let source = "subroutine s(k, c)\ninteger(8) k(3)\nreal(8) :: d = 1\ninteger(8) same\n\
                  character(4) c, text\nequivalence (d, same)\ndata text /'abcd'/\n\
                  k = [transfer(1d0, k(1)), transfer(c, k(1)), sizeof(d) + same]\nend\n";
    assert_gives(source, "--target=powerpc-linux-gnu -emit-llvm", "4607182418800017408");
}
