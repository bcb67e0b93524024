//! The passes of `-O2` are applied to the programs that check their results, and say so.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

fn with_program(name: &str) -> (Sandbox, String) {
    let read =
        |extension| std::fs::read_to_string(format!("{PROGRAMS}/{name}.{extension}")).unwrap();
    (Sandbox::with(&[("a.f90", &read("f90"))]), read("expected"))
}

/// Each remark is for the first line that starts with the given words.
#[rstest]
#[case("blocked_products", "matrix-products", &["call show('matmul'", "z = matmul", "do i = 1, m", "do j = 1, 32"])]
#[case("long_extrema", "extrema", &["print '(4(f5.1, 1x), *", "do i = 1, n"])]
#[case("long_extrema", "forwarded-temporaries", &["print '(4(f5.1, 1x), *"])]
#[case("shifts_in_expressions", "wrapped-loops", &["a = cshift(b, by)"])]
#[case("shifts_in_expressions", "loop-fusion", &["c = a * b"])]
#[case("unformatted_blocks", "implied-loops", &["write (10) n,", "read (10) ((back"])]
#[case("unformatted_blocks", "unformatted-arrays", &["write (10) short", "read (10) short"])]
#[case("saved_right_sides", "value-stacks", &["forall (i = 2:n)"])]
#[case("plain_polymorphs", "polymorphic-scalars", &["allocate (copy", "kept = copy", "deallocate (copy)"])]
#[case("random_sequence", "random-numbers", &["call random_number(doubles)"])]
fn the_pass_is_applied(#[case] program: &str, #[case] pass: &str, #[case] statements: &[&str]) {
    let (sandbox, _) = with_program(program);
    let remarks =
        sandbox.sh(&format!("$FC -O2 -w -c -emit-llvm -Rpass={pass} a.f90 2>&1")).succeeds();
    let source = String::from_utf8(sandbox.read("a.f90")).unwrap();
    for statement in statements {
        let line =
            1 + source.lines().position(|it| it.trim_start().starts_with(statement)).unwrap();
        assert_contains(&remarks, &format!("a.f90:{line}:"));
    }
}

#[test]
fn products_are_right_with_the_widest_vectors() {
    let (sandbox, expected) = with_program("blocked_products");
    assert_eq!(sandbox.sh("$FC -O2 -march=native a.f90 && ./a.out").succeeds(), expected);
}

#[test]
fn only_matmul_calls_an_external_blas() {
    let (sandbox, expected) = with_program("blocked_products");
    assert_eq!(sandbox.sh("$FC -O2 -fexternal-blas a.f90 -lblas && ./a.out").succeeds(), expected);
    let called = sandbox.sh("nm -u a.out").succeeds();
    ["sgemm_", "dgemm_", "cgemm_", "zgemm_"].iter().for_each(|it| assert_contains(&called, it));

    let by_hand = "subroutine s(a, b, c, n)\nreal a(n, n), b(n, n), c(n, n)\n\
                   do j = 1, n\ndo k = 1, n\nc(:, j) = c(:, j) + a(:, k) * b(k, j)\nend do\nend do\nend";
    sandbox.write("b.f90", by_hand);
    let called = sandbox.sh("$FC -O2 -fexternal-blas -c b.f90 && nm -u b.o").succeeds();
    assert!(called.contains("malloc") && !called.contains("gemm"), "{called}");
}

fn assembly(source: &str, flags: &str) -> String {
    let sandbox = Sandbox::with(&[("a.f90", source)]);
    sandbox.sh(&format!("$FC --target=x86_64-linux-gnu {flags} -S a.f90 -o -")).succeeds()
}

#[test]
fn zen_4_gets_no_gathers_and_half_its_vector_width() {
    let source = "subroutine s(a, b, c, k, n)\nreal(8) a(11, n), b(n), c(n)\ninteger k(n)\n\
                  do i = 1, n\na(1, i) = sqrt(b(k(i))) / a(2, i)\nend do\nc = b / 3\nend";
    let code = assembly(source, "-O3 -march=znver4");
    assert!(
        code.contains("%ymm") && !["gather", "scatter", "%zmm"].iter().any(|it| code.contains(it)),
        "{code}"
    );
    assert_contains(&assembly(source, "-O3 -march=znver4 -mprefer-vector-width=512"), "%zmm");
}

#[rstest]
#[case("s = s + a(i) * b(i)", false)]
#[case("a(i) = a(i) + s * b(i)", true)]
fn a_sum_that_is_waited_for_is_not_fused(#[case] statement: &str, #[case] is_fused: bool) {
    let source =
        format!("subroutine p(a, b, s, n)\nreal a(n), b(n)\ndo i = 1, n\n{statement}\nend do\nend");
    assert_eq!(assembly(&source, "-O2 -march=haswell").contains("vfmadd"), is_fused);
}

/// LLVM's own limits end after a hundred stores.
#[test]
fn a_long_loop_reads_its_descriptors_once() {
    let stores: String =
        (1..=150).map(|it| format!("d({it}, i) = u({}, i) * {it}\n", 1 + it % 5)).collect();
    let source = format!(
        "module m\nreal, allocatable :: u(:, :), v(:, :)\nreal d(151, 99)\ncontains\nsubroutine s(n)\n\
         do i = 1, n\n{stores}d(151, i) = v(1, i)\nend do\nend\nend"
    );
    let sandbox = Sandbox::with(&[("a.f90", &source)]);
    let code = sandbox.sh("$FC -O2 -fno-vectorize -S -emit-llvm a.f90 -o -").succeeds();
    assert!(code.rfind("@_QMmEv").unwrap() < code.find("store ").unwrap(), "{code}");
}
