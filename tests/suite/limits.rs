//! Input past a limit of `docs/robustness.md` is refused, with a position and at little cost.

use std::process::Command;

use rstest::rstest;

use crate::tools::{capped_firabi, output, succeed_on};

/// `first`, and then `count` lines that each have `THIS` and `LAST` replaced by a number.
fn chain(first: &str, next: &str, count: usize) -> String {
    let line =
        |n: usize| next.replace("THIS", &n.to_string()).replace("LAST", &(n - 1).to_string());
    std::iter::once(first.to_owned()).chain((1..=count).map(line)).map(|it| it + "\n").collect()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

fn global(ty: &str) -> String {
    format!("fir.global @g : {ty} {{\n%0 = fir.zero_bits {ty}\nfir.has_value %0 : {ty}\n}}")
}

fn function(arguments: &str, body: &str) -> String {
    format!("func.func @f({arguments}) {{\n{body}\nreturn\n}}")
}

/// Each level is an array of two that holds the level below twice.
fn doubling_constant(levels: usize) -> String {
    let types = chain("!t0 = i8", "!tTHIS = !fir.array<2xtuple<!tLAST>>", levels);
    let step = "%uTHIS = fir.undefined !tTHIS
        %hTHIS = fir.insert_value %uTHIS, %vLAST, [0, 0] : (!tTHIS, !tLAST) -> !tTHIS
        %vTHIS = fir.insert_value %hTHIS, %vLAST, [1, 0] : (!tTHIS, !tLAST) -> !tTHIS";
    let values = chain("%v0 = arith.constant 1 : i8", step, levels);
    format!(
        "{types}fir.global @g : !t{levels} {{\n{values}fir.has_value %v{levels} : !t{levels}\n}}"
    )
}

#[rstest]
#[case::types(global(&nested("tuple<", "i8", ">", 100_000)), "nests more than 10000 deep")]
#[case::regions(function("%c: i1", &nested("fir.if %c {\n", "", "}\n", 100_000)), "nests more than 10000 deep")]
#[case::attributes(format!("#a = {}", nested("[", "", "]", 100_000)), "nests more than 10000 deep")]
#[case::location_cycle("#a = loc(#b)\n#b = loc(#a)".into(), "nests more than 10000 deep")]
#[case::alias_chain(
    chain("!t0 = i8", "!tTHIS = !fir.ref<!tLAST>", 20_000),
    "nests more than 10000 deep"
)]
#[case::type_aliases(
    chain("!t0 = i8", "!tTHIS = tuple<!tLAST, !tLAST>", 99),
    "more than 100000 parts"
)]
#[case::attribute_aliases(
    chain("#a0 = 1", "#aTHIS = [#aLAST, #aLAST]", 99),
    "more than 100000 parts"
)]
#[case::location_aliases(
    chain("#l0 = loc(unknown)", "#lTHIS = loc(fused[#lLAST, #lLAST])", 99),
    "100000 parts"
)]
#[case::text_aliases(chain("#a0 = 1", "#aTHIS = #x.y<#aLAST, #aLAST>", 99), "more than 1 MB")]
#[case::tuple_depth(global(&nested("tuple<", "i8", ">", 251)), "more than 250 deep")]
#[case::record_depth(
    chain("!t0 = i8", "!tTHIS = !fir.type<tTHIS{a:!tLAST}>", 20_000),
    "more than 250 deep"
)]
#[case::components(
    chain("!t0 = tuple<>", "!tTHIS = !fir.type<tTHIS{a:!tLAST,b:!tLAST}>", 99) + &global("!t99"),
    "more than 1048576 components"
)]
#[case::rank(global(&format!("!fir.array<{}i8>", "1x".repeat(16))), "the highest is 15")]
#[case::shape(function("%s: !fir.shape<4000000000>", ""), "the highest is 15")]
#[case::vector(global("vector<4000000000xi8>"), "1 to 1024 integers")]
#[case::integer(global("i8388608"), "1 to 128 bits")]
#[case::arguments(format!("func.func private @f({}i8)", "i8, ".repeat(16_384)), "more than 16384 arguments")]
#[case::product(global("!fir.array<4294967296x4294967296xi8>"), "too large")]
#[case::sum(global(&format!("tuple<{0}, {0}>", "!fir.array<2000000000000000000xi8>")), "too large")]
#[case::local(
    function(
        "",
        "%0 = fir.alloca !fir.array<9223372036854775807xf64>\nfir.call @f() : () -> ()
    %1 = fir.load %0 : !fir.ref<!fir.array<9223372036854775807xf64>>
    fir.store %1 to %0 : !fir.ref<!fir.array<9223372036854775807xf64>>"
    ),
    "too large"
)]
#[case::data(
    "fir.global @g(dense<1> : tensor<3000000000xi8>) : !fir.array<3000000000xi8>".into(),
    "may take 2147483648 bytes"
)]
#[case::repeated_data(doubling_constant(30), "too many separate pieces")]
#[case::copy(
    function("%p: !fir.ref<i8> {llvm.byval = !fir.array<5000000000xi8>}", ""),
    "may take 1073741824 bytes"
)]
#[case::value(format!(r#"module attributes {{firabi.passes = ["abstract-results", "target-rewrite"]}} {{ {} }}"#, function("%s: !fir.char<1,1000000>", "")), "may take 16384 bytes")]
fn past_a_limit(#[case] fir: String, #[case] message: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, fir).unwrap();
    // Measure through `time`, because a direct child would inherit this process's peak memory figure.
    let capped = capped_firabi(20, 4096);
    let mut command = Command::new("time");
    command.args(["--format", "%e s, %M"]).arg(capped.get_program()).args(capped.get_args());
    command.args(["compile", "--emit", "obj", "-o", "/dev/null", "--message-format", "json"]);
    let ended = output(command.arg(file.path()));
    let complaint = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.code(), Some(1), "{complaint}");
    assert!(complaint.contains(message) && complaint.contains(r#""column":"#), "{complaint}");
    let cost = complaint.lines().last().unwrap();
    println!("{cost} KiB");
    let kibibytes: u64 = cost.split_once(", ").unwrap().1.parse().unwrap();
    assert!(kibibytes << 10 < 200_000_000, "{cost} KiB");
}

#[rstest]
#[case::regions(function("%c: i1", &nested("fir.if %c {\n", "fir.call @f(%c) : (i1) -> ()\n", "}\n", 9_990)))]
#[case::types(global(&nested("tuple<", "i8", ">", 250)))]
#[case::zeros(global("!fir.array<1000000000000xf64>"))]
#[case::repeated_data(doubling_constant(10))]
fn just_within_a_limit(#[case] fir: String) {
    let assembly =
        succeed_on(capped_firabi(60, 4096).args(["compile", "-", "--emit", "asm"]), &fir);
    assert!(assembly.contains("\nf:") || assembly.contains("\ng:"), "{assembly}");
}

/// Printing each record in full at every use would take 20! records.
#[test]
fn records_that_all_point_at_each_other_are_printed() {
    let pointers: Vec<_> = (1..=20).map(|n| format!("p{n}:!fir.ptr<!fir.type<t{n}>>")).collect();
    let records = chain("", &format!("!tTHIS = !fir.type<tTHIS{{{}}}>", pointers.join(",")), 20);
    let printed =
        succeed_on(capped_firabi(20, 4096).args(["opt", "-"]), &(records + "fir.global @g : !t1"));
    assert_eq!(succeed_on(capped_firabi(20, 4096).args(["opt", "-"]), &printed), printed);
}
