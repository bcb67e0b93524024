//! Call graphs that make a careless inliner quadratic or exponential.

use firabi_ir::{Body, Module};
use firabi_passes::Inlining;
use rstest::rstest;

use super::{count_inlined, inline, read};
use crate::tools::{firabi, succeed_on};

/// Each function but the first calls the one before it `calls` times, after `work` on `%x`.
fn ladder(functions: usize, calls: usize, work: &str) -> String {
    let function = |number: usize| {
        let call =
            |at| format!("%v{} = fir.call @f{}(%v{at}) : (i32) -> i32\n", at + 1, number - 1);
        let calls = if number == 0 { 0 } else { calls };
        let body: String = (0..calls).map(call).collect();
        format!(
            "func.func @f{number}(%x: i32) -> i32 {{\n%v0 = {work}\n{body}return %v{calls} : i32\n}}\n"
        )
    };
    (0..functions).map(function).collect()
}

const SQUARE: &str = "arith.muli %x, %x : i32";
/// The cost model counts this as nothing, so only the bounds stop it.
const FREE: &str = "fir.convert %x : (i32) -> i32";

fn ops(module: &Module) -> usize {
    module.functions().map(|function| function.body.walk(Body::ROOT).len()).sum()
}

#[rstest]
#[case::chain(10_000, 1, Inlining::Auto, 12)]
#[case::chain_all(10_000, 1, Inlining::All, 30)]
#[case::tree(31, 2, Inlining::Auto, 2_000)]
#[case::tree_all(31, 2, Inlining::All, 20_010)]
fn growth_is_bounded(
    #[case] functions: usize,
    #[case] calls: usize,
    #[case] inlining: Inlining,
    #[case] ops_per_function: usize,
    #[values(SQUARE, FREE)] work: &str,
) {
    let mut module = read(&ladder(functions, calls, work));
    let inlined = count_inlined(&inline(&mut module, inlining, Default::default()));
    assert!(inlined > functions / 4, "only {inlined} calls were inlined");
    assert!(ops(&module) <= functions * ops_per_function, "{} operations", ops(&module));
}

#[test]
fn doubling_tree_compiles_with_optimisation() {
    let llvm = succeed_on(firabi().args(["compile", "-", "-O2"]), &ladder(31, 2, SQUARE));
    assert!(llvm.lines().count() < 20_000 && llvm.contains("@f30("));
}
