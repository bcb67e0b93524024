//! Random signatures written in Fortran, compiled by `firabi-fc` and by flang, and run against the
//! platform's C compiler. With `--nocapture`, this prints the rows of the table in docs/targets.md.

use std::fs;
use std::process::Command;

use firabi_abi::{Arch, Signature, Type};
use firabi_signatures::{CTypes, Generator, Palette, count, output, seed, without_gcc_faults};

use super::c::c_half;
use super::fortran;
use super::image::Case;
use super::platform::{Platform, for_platforms};
use crate::tools::firabi_fc;

#[test]
#[ignore = "needs cross compilers, qemu-user and Wine"]
fn fortran_signatures_are_counted_beside_flangs() {
    for_platforms(|platform| {
        // Fortran is slow to compile, so by default only one target has any signatures.
        match count(if platform.triple == "aarch64-linux-gnu" { 4 } else { 0 }) {
            // Under Node.js, a program takes no arguments.
            count if count == 0 || platform.target.arch() == Arch::Wasm32 => Ok(()),
            count => compare(platform, count),
        }
    });
}

fn compare(platform: &Platform, count: usize) -> Result<(), String> {
    let (target, folder) = (platform.target, platform.folder());
    let signatures = Generator::new(target, Palette::portable(target), seed()).take(count);
    let cases = Case::all(target, signatures.map(|it| without_gcc_faults(target, it)));
    let theirs = format!("#define FOR_FORTRAN\n{}", c_half(&mut CTypes::new(target), &cases));
    fs::write(folder.join("theirs.c"), theirs).unwrap();
    platform.compile_c("theirs.c".as_ref())?;

    let sources: Vec<_> =
        cases.iter().enumerate().map(|(n, it)| fortran::both_ends(n, it)).collect();
    compile(platform, firabi_fc(), "ours", &sources.concat())?;
    platform.link(&["ours.o"])?;
    let ours = failures(platform, (0..count).collect())?;

    let groups = accepted_by_flang(platform, &cases, &sources);
    let compiled = groups.concat();
    let refused: Vec<_> = (0..count).filter(|n| !compiled.contains(n)).collect();
    // The C half refers to every case, although it runs only those that it is told to.
    let stand_ins = refused.iter().flat_map(|n| {
        ["ours", "address_of_ours", "call_theirs", "call_through"]
            .map(|it| format!("void {it}_{n}(void) {{}}\n"))
    });
    fs::write(folder.join("refused.c"), stand_ins.collect::<String>()).unwrap();
    let objects =
        groups.iter().map(|group| format!("flang{}.o", group[0])).chain(["refused.c".into()]);
    platform.link(&objects.collect::<Vec<_>>())?;
    let (refused, wrong) = (refused.len(), failures(platform, compiled)?.len());

    let (right, flang_right) = (count - ours.len(), count - refused - wrong);
    println!("| `{}` | {right} | {flang_right} | {refused} | {wrong} |", platform.triple);
    ours.first().map_or(Ok(()), |&n| Err(format!("wrong from Fortran: {}", cases[n].signature)))
}

/// The groups of cases that flang compiles, each to an object that is named after its first case.
fn accepted_by_flang(platform: &Platform, cases: &[Case], sources: &[String]) -> Vec<Vec<usize>> {
    let flang = |stem: &str, source: &str| {
        compile(platform, Command::new("flang-22"), stem, source).is_ok()
    };
    if !flang("nothing", "subroutine nothing\nend subroutine\n") {
        return Vec::new();
    }
    let compiles = |group: &Vec<usize>| {
        flang(
            &format!("flang{}", group[0]),
            &group.iter().map(|&n| &*sources[n]).collect::<String>(),
        )
    };
    // One run for many cases is much faster. flang tends to take all records or none.
    let has_record = |&n: &usize| {
        let Signature { arguments, result, .. } = &cases[n].signature;
        arguments.iter().chain(result).any(|ty| matches!(ty, Type::Record(_)))
    };
    let kinds: (Vec<_>, Vec<_>) = (0..cases.len()).partition(has_record);
    let split = |all: Vec<usize>| match all.len() > 1 && compiles(&vec![all[0]]) && compiles(&all) {
        true => vec![all],
        false => all.into_iter().map(|n| vec![n]).filter(compiles).collect(),
    };
    [kinds.0, kinds.1].into_iter().flat_map(split).collect()
}

fn compile(
    platform: &Platform,
    mut compiler: Command,
    stem: &str,
    source: &str,
) -> Result<(), String> {
    let file = format!("{stem}.f90");
    fs::write(platform.folder().join(&file), source).unwrap();
    compiler.current_dir(platform.folder()).arg(format!("--target={}", platform.triple));
    // flang refuses by crashing, and would then spend most of its time naming its stack frames.
    output(compiler.env("LLVM_DISABLE_SYMBOLIZATION", "1").args(["-w", "-O0", "-c", &file]))
        .map(drop)
}

/// Which of the cases go wrong or crash. The program is started afresh after each of them.
fn failures(platform: &Platform, cases: Vec<usize>) -> Result<Vec<usize>, String> {
    let (mut failed, mut rest) = (Vec::new(), &cases[..]);
    while !rest.is_empty() {
        let (_, report) = platform.run(&rest.iter().map(usize::to_string).collect::<Vec<_>>())?;
        rest = &rest[report.matches('+').count()..];
        failed.extend(rest.split_off_first());
    }
    Ok(failed)
}
