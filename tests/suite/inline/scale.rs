//! Call graphs that make a careless inliner quadratic or exponential.

use firabi_ir::{Body, Module};
use firabi_passes::Inlining;
use rstest::rstest;

use super::{count_inlined, inline, read};
use crate::tools::{capped_firabi, firabi, succeed_on};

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
/// This operation has a cost of zero, so only the growth limits stop the inliner.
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

/// LLVM obeys `forceinline` at every level, and has no growth limit of its own.
#[rstest]
#[case::on_calls(") : (i32)", ") {inline_attr = #fir.inline_attrs<always_inline>} : (i32)")]
#[case::on_functions("-> i32 {", "-> i32 attributes {always_inline} {")]
fn forced_doubling_tree_compiles(#[case] plain: &str, #[case] forced: &str) {
    let fir = ladder(31, 2, SQUARE).replace(plain, forced);
    let llvm = succeed_on(capped_firabi(60, 4096).args(["compile", "-"]), &fir);
    assert!((1_000..31 * 20_010).contains(&llvm.lines().count()));
}

#[test]
fn many_callers_share_one_allowance() {
    let work: String = (1..=5_000).map(|n| format!("\n%w{n} = {SQUARE}")).collect();
    let caller =
        |n| format!("func.func @g{n}(%x: i32) {{\nfir.call @f0(%x) : (i32) -> i32\nreturn\n}}\n");
    let callers: String = (0..1_000).map(caller).collect();
    let mut module = read(&(ladder(1, 0, &(SQUARE.to_owned() + &work)) + &callers));
    assert_eq!(count_inlined(&inline(&mut module, Inlining::All, Default::default())), 0);
}
