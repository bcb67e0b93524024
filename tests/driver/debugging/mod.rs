//! Tests `-g` by running programs under gdb.
//!
//! In a `.gdb` file, each `> command` is followed by pieces of text that it must print, in order.
//! `@name` stands for the number of the Fortran line that ends in `! @name`.

use rstest::rstest;

use crate::sandbox::{Sandbox, assert_contains};

const VARIABLES: &str = include_str!("variables.f90");
const CALLS: &str = include_str!("calls.f90");
const FRAMES: &str = include_str!("frames.gdb");

/// What gdb is made to print between commands.
const SEPARATOR: &str = "=====";

fn sandbox() -> Sandbox {
    Sandbox::with(&[
        ("data.f90", include_str!("data.f90")),
        ("bump.inc", include_str!("bump.inc")),
        ("variables.f90", VARIABLES),
        ("calls.f90", CALLS),
    ])
}

/// Runs `a.out` under gdb.
fn debug(sandbox: &Sandbox, source: &str, dialogue: &str) {
    let mut dialogue = format!("\n{dialogue}");
    for (line, number) in source.lines().zip(1..) {
        if let Some((_, name)) = line.split_once("! @") {
            dialogue = dialogue.replace(&format!("@{name}"), &number.to_string());
        }
    }
    let exchanges: Vec<_> =
        dialogue.split("\n> ").skip(1).map(|it| it.split_once('\n').unwrap_or((it, ""))).collect();
    let commands = exchanges.iter().flat_map(|(command, _)| {
        ["-ex".to_owned(), (*command).to_owned(), "-ex".into(), format!("echo {SEPARATOR}")]
    });
    let commands: Vec<_> = commands.collect();
    let arguments = shlex::try_join(commands.iter().map(String::as_str)).unwrap();
    let output = sandbox.sh(&format!("gdb -nx -batch {arguments} a.out 2>&1")).succeeds();

    let answers: Vec<_> = output.split_terminator(SEPARATOR).collect();
    assert_eq!(answers.len(), exchanges.len(), "{output}");
    let is_wrong = |((_, expected), answer): &((&str, &str), &str)| {
        let rest = expected.lines().try_fold(*answer, |rest, it| Some(rest.split_once(it)?.1));
        rest.is_none()
    };
    let wrong: Vec<_> = exchanges.into_iter().zip(answers).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn gdb_steps_and_prints_every_kind_of_variable() {
    let sandbox = sandbox();
    sandbox.sh("$FC -g data.f90 variables.f90").succeeds();
    debug(&sandbox, VARIABLES, include_str!("variables.gdb"));
}

/// The commands with no expected output print variables that may be optimised out. They only check
/// that gdb does not crash.
#[rstest]
fn gdb_follows_descriptors_at_every_level(#[values("-O0", "-O1", "-O2", "-O3")] level: &str) {
    let source = include_str!("descriptors.f90");
    let main = include_str!("descriptors_main.f90");
    let sandbox = Sandbox::with(&[("descriptors.f90", source), ("main.f90", main)]);
    sandbox.sh(&format!("$FC -g {level} descriptors.f90 main.f90")).succeeds();
    debug(&sandbox, source, include_str!("descriptors.gdb"));
}

#[rstest]
fn an_inlined_loop_shows_its_arguments(#[values("-O0", "-O1", "-O2", "-O3")] level: &str) {
    let source = include_str!("relax.f90");
    let sandbox = Sandbox::with(&[("relax.f90", source)]);
    sandbox.sh(&format!("$FC -g {level} relax.f90")).succeeds();
    let dialogue = "> break relax.f90:@inner\n> run\n> print self%name\n= 'plate'\n\
        > print w\n= (1, <repeats 200 times>)";
    debug(&sandbox, source, dialogue);
}

#[rstest]
fn a_name_means_the_variable_in_sight(#[values("-O0", "-O1", "-O2", "-O3")] level: &str) {
    let source = include_str!("namesakes.f90");
    let sandbox = Sandbox::with(&[("namesakes.f90", source)]);
    sandbox.sh(&format!("$FC -g {level} namesakes.f90")).succeeds();
    let blocks = if level == "-O0" { include_str!("blocks.gdb") } else { "" };
    debug(&sandbox, source, &format!("{}{blocks}", include_str!("submodules.gdb")));
}

#[test]
fn inlined_calls_have_frames_and_variables_of_their_own() {
    let sandbox = sandbox();
    sandbox.sh("$FC -g -Xfirabi --inline=all calls.f90").succeeds();
    debug(&sandbox, CALLS, &format!("{FRAMES}{}", include_str!("inlined.gdb")));
}

#[rstest]
#[case::optimised("-g -O2")]
#[case::line_tables("-gline-tables-only")]
fn a_backtrace_has_every_call(#[case] flags: &str) {
    let sandbox = sandbox();
    sandbox.sh(&format!("$FC {flags} calls.f90")).succeeds();
    debug(&sandbox, CALLS, FRAMES);
}

#[test]
fn optimised_code_computes_the_same_and_repeats_its_bytes() {
    let sandbox = sandbox();
    sandbox.sh("$FC -g -O2 -c data.f90 variables.f90 && cp variables.o first.o").succeeds();
    sandbox.sh("$FC -g -O2 -c variables.f90 && cmp variables.o first.o").succeeds();
    assert_eq!(sandbox.sh("$FC data.o variables.o && ./a.out").succeeds(), "254 9.5\n");
}

#[test]
fn a_module_array_has_its_bounds_where_no_procedure_uses_it() {
    let module = "module m\n  integer :: a(-1:1, 0:0) = reshape([7, 8, 9], [3, 1])\nend\n";
    let sandbox = Sandbox::with(&[("m.f90", module), ("main.f90", "print *\nend\n")]);
    sandbox.sh("$FC -g m.f90 main.f90").succeeds();
    debug(&sandbox, "", "> start\n> print m::a(-1, 0)\n= 7\n> print m::a(1, 0)\n= 9");
}

#[test]
fn an_odd_file_name_stays_text() {
    let sandbox = Sandbox::with(&[("a \"b\" \\41 é.f90", "end\n")]);
    let table = sandbox.sh("$FC -g -c *.f90 -o a.o && llvm-dwarfdump-22 --show-sources a.o");
    assert_contains(&table.succeeds(), "/a \"b\" \\41 é.f90\n");
}

#[rstest]
#[case::elf_32("i686-unknown-linux-gnu")]
#[case::mach_o("arm64-apple-darwin")]
#[case::coff("x86_64-pc-windows-msvc")]
#[case::xcoff("powerpc64-ibm-aix")]
#[case::wasm("wasm32-unknown-wasi")]
fn each_object_format_takes_it(#[case] triple: &str) {
    let sandbox = Sandbox::with(&[("portable.f90", include_str!("portable.f90"))]);
    let front_end =
        "flang-22 -fc1 -emit-fir -debug-info-kind=standalone -mmlir --mlir-print-debuginfo";
    let line = format!(
        "{front_end} -triple {triple} portable.f90 -o p.fir && $FIRABI compile -g p.fir -o p.o \
         && llvm-dwarfdump-22 --debug-info p.o"
    );
    let dump = sandbox.sh(&line).succeeds();
    for part in ["DW_TAG_module", "DW_TAG_common_block", "DW_TAG_string_type", "DW_AT_rank"] {
        assert_contains(&dump, part);
    }
}

#[test]
fn gdb_shows_shared_and_private_variables() {
    let source = include_str!("threads.f90");
    let sandbox = Sandbox::with(&[("threads.f90", source)]);
    sandbox.sh("$FC -g -fopenmp threads.f90").succeeds();
    debug(&sandbox, source, include_str!("threads.gdb"));
}
