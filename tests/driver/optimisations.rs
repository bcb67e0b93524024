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
#[case("concurrent_nests", "concurrent-order", &["do concurrent (i = 1:n, j = 1:n)"])]
#[case("concurrent_nests", "loop-nests", &["forall (i = 1:n, j = 1:n)", "do concurrent (j = low:high)"])]
#[case("concurrent_nests", "matrix-products", &["do concurrent (k = low:high)"])]
#[case("complex_columns", "independent-loops", &["do row = 1, n"])]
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
#[case("b(i) = sqrt(b(i))", "", true)]
#[case("b(i) = sqrt(b(i))", "-mprefer-vector-width=256", false)]
#[case("a(1, i) = sqrt(a(2, i)) / b(i)", "", false)]
#[case("do k = 1, 2\nb(i) = b(i) + a(k, 1) * b(i + k)\nend do", "", true)]
#[case("do k = 1, 2\na(k, i) = a(k, i) + sqrt(b(i))\nend do", "", false)]
fn zen_5_gets_wide_vectors_for_adjacent_elements(
    #[case] statement: &str,
    #[case] flags: &str,
    #[case] is_wide: bool,
) {
    let source = format!(
        "subroutine s(a, b, n)\nreal(8) a(2, n), b(n + 2)\ndo i = 1, n\n{statement}\nend do\nend"
    );
    let code = assembly(&source, &format!("-O2 -march=znver5 -emit-llvm {flags}"));
    assert_eq!(code.contains(r#""prefer-vector-width"="512""#), is_wide);
}

#[test]
fn a_dummy_in_a_subscript_leaves_the_loop_to_the_vectoriser() {
    let source = "subroutine s(a, b, c, n, m, j)\nreal a(n, m + 1), b(n, m + 1), c(n)\ndo i = 1, n\n\
                  c(i) = b(i, j)\na(i, m + 1) = a(i, m + 1) + b(i, m + 1)\nb(i, m + 1) = c(i)\nend do\nend";
    assert_contains(&assembly(source, "-O2"), "addps");
}

#[rstest]
fn complex_numbers_stay_in_their_half_of_a_register(#[values(4, 8)] kind: u8) {
    let source = format!(
        "subroutine s(a, x, y, n)\ncomplex({kind}) a, x(n), y(n)\ny = y + a * conjg(x) * (2, 3)\nend"
    );
    let code = assembly(&source, "-O3 -march=znver3");
    let crosses = ["vpermp", "vperm2"].iter().any(|it| code.contains(it));
    assert!(code.contains("%ymm") && !crosses, "{code}");
}

/// Adding 1 to 2**24 changes nothing, but any regrouping adds some of the ones first.
#[test]
fn a_directive_to_vectorise_regroups_no_sum() {
    let statements = [
        "s = s + a(i)",
        "z = z + a(i)",
        "a(1001) = a(1001) + a(i)",
        "call add(s, a(i))",
        "a(i) = s\ns = s + 1",
    ];
    let directives = ["ivdep", "vector always", "vector vectorlength(4)"];
    let loops = statements.iter().flat_map(|statement| {
        directives.map(|directive| {
            format!(
                "s = big\nz = big\na = one\na(1001) = big\n!dir$ {directive}\ndo i = 1, 1000\n{statement}\nend do\n\
                 print '(i0)', nint(max(s, z%re, maxval(a)))\n"
            )
        })
    });
    let source = format!(
        "real a(1001)\ncomplex z\nreal, volatile :: big = 2.0**24, one = 1\n{}contains\n\
         subroutine add(x, y)\nx = x + y\nend subroutine\nend",
        loops.collect::<String>()
    );
    let sandbox = Sandbox::with(&[("a.f90", &source)]);
    let expected = "16777216\n".repeat(statements.len() * directives.len());
    for level in ["-O1", "-O2", "-O3 -march=native"] {
        assert_eq!(sandbox.sh(&format!("$FC {level} a.f90 && ./a.out")).succeeds(), expected);
    }
}

#[rstest]
#[case("t = a(i) / 3\na(i) = t + s", "", true)]
#[case("k = k + a(i) / 3", "", false)]
#[case("k = k + int(a(i))", "", true)]
#[case("s = s + a(i)", "", false)]
#[case("s = s + a(i)", "-ffast-math", true)]
fn a_directive_to_vectorise_is_kept_where_no_order_matters(
    #[case] statement: &str,
    #[case] flags: &str,
    #[case] is_kept: bool,
) {
    let source = format!(
        "subroutine p(a, s, k, n)\nreal a(n)\n!dir$ vector always\n!dir$ unroll 3\ndo i = 1, n\n{statement}\nend do\nend"
    );
    let code = assembly(&source, &format!("-O0 -emit-llvm {flags}"));
    assert_eq!(code.contains("llvm.loop.vectorize.enable"), is_kept, "{code}");
    assert_contains(&code, r#""llvm.loop.unroll.count", i32 3"#);
}

/// Four jammed sums, and the one that is left.
#[test]
fn jammed_sums_stay_small_at_o2() {
    let source = "subroutine s(a, x, y, n)\nreal(8) a(n, n), x(n), y(n), t\ndo j = 1, n\nt = 0\n\
                  do i = 1, n\nt = t + a(i, j) * x(i)\nend do\ny(j) = t\nend do\nend";
    let code = assembly(source, "-O2 -fno-slp-vectorize -emit-llvm");
    assert_eq!(code.matches(" = fmul ").count(), 5, "{code}");
}

/// A section's own subscript says nothing of how it lies in its array.
#[rstest]
#[case("y(j) = dot_product(a(:, j), x)", "jammed")]
#[case("y(j) = sum(a(j, :) * x)", "moved this loop")]
fn a_sum_over_a_section_still_goes_down_columns(#[case] statement: &str, #[case] remark: &str) {
    let source = format!(
        "subroutine s(a, x, y, n)\nreal a(n, n), x(n), y(n)\ndo j = 1, n\n{statement}\nend do\nend"
    );
    let sandbox = Sandbox::with(&[("a.f90", &source)]);
    assert_contains(&sandbox.sh("$FC -O2 -c -Rpass=loop-nests a.f90 2>&1").succeeds(), remark);
}

#[rstest]
#[case("s = s + a(i) / b(i)", "divps")]
#[case("s = s + a(i) * b(i)", "mulss")]
fn only_the_slow_terms_of_a_sum_are_computed_in_vectors(
    #[case] statement: &str,
    #[case] instruction: &str,
) {
    let source =
        format!("subroutine p(a, b, s, n)\nreal a(n), b(n)\ndo i = 1, n\n{statement}\nend do\nend");
    let code = assembly(&source, "-O2");
    assert!(code.contains(instruction) && !code.contains("addps") && !code.contains("mulps"));
}

/// A load of two components would wait for the caller's stores of each.
#[test]
fn a_short_sum_in_order_loads_its_terms_one_by_one() {
    let source =
        "function f(a, b)\nreal a(3), b(3)\nf = a(1) * b(1) + a(2) * b(2) + a(3) * b(3)\nend";
    let code = assembly(source, "-O2");
    assert!(code.contains("mulss") && !code.contains("mulps"), "{code}");
    assert_contains(&assembly(source, "-O2 -mllvm -slp-vectorize-hor"), "mulps");
}

#[test]
fn constants_go_to_copies_of_procedures_that_only_read_them() {
    let (sandbox, expected) = with_program("constant_arguments");
    let remarks = sandbox.sh("$FC -O3 -g -w -Rpass=constant-arguments a.f90 2>&1").succeeds();
    assert_eq!(sandbox.sh("./a.out").succeeds(), expected);
    let source = String::from_utf8(sandbox.read("a.f90")).unwrap();
    for (line, text) in (1..).zip(source.lines()) {
        let is_copied = remarks.contains(&format!("a.f90:{line}:"));
        assert_eq!(is_copied, text.ends_with("! copied"), "{text}\n{remarks}");
    }
    for flags in ["-O2", "-O3 -fno-inline", "-O3 -fcheck=bounds", "-O3 --coverage"] {
        let command = format!("$FC {flags} -w -c -Rpass=constant-arguments a.f90 2>&1");
        assert_eq!(sandbox.sh(&command).succeeds(), "", "{flags}");
    }
}

#[test]
fn four_iterations_update_an_element_in_their_order() {
    let (sandbox, expected) = with_program("accumulations");
    let remarks = sandbox.sh("$FC -O3 -w -Rpass=loop-nests a.f90 2>&1").succeeds();
    assert_eq!(sandbox.sh("./a.out").succeeds(), expected);
    let source = String::from_utf8(sandbox.read("a.f90")).unwrap();
    for (line, text) in (1..).zip(source.lines()) {
        let says_so = |it: &str| it.contains(&format!("a.f90:{line}:")) && it.contains("four");
        assert_eq!(remarks.lines().any(says_so), text.ends_with("! jammed"), "{text}\n{remarks}");
    }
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
