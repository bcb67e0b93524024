//! Random signatures written in Fortran, compiled by `firabi-fc` and by flang, and run against the
//! platform's C compiler. With `--nocapture`, this prints the rows of the table in docs/targets.md.

use std::fs;
use std::process::Command;

use firabi_abi::Arch;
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
        // flang needs a run of its own for each signature, so by default only one target has any.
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

    let compiles = |&n: &usize| {
        compile(platform, Command::new("flang-22"), &format!("flang{n}"), &sources[n]).is_ok()
    };
    let (compiled, refused): (Vec<_>, Vec<_>) = (0..count).partition(compiles);
    // The C half refers to every case, although it runs only those that it is told to.
    let stand_ins = refused.iter().flat_map(|n| {
        ["ours", "address_of_ours", "call_theirs", "call_through"]
            .map(|it| format!("void {it}_{n}(void) {{}}\n"))
    });
    fs::write(folder.join("refused.c"), stand_ins.collect::<String>()).unwrap();
    let objects = compiled.iter().map(|n| format!("flang{n}.o")).chain(["refused.c".into()]);
    platform.link(&objects.collect::<Vec<_>>())?;
    let (refused, wrong) = (refused.len(), failures(platform, compiled)?.len());

    let (right, flang_right) = (count - ours.len(), count - refused - wrong);
    println!("| `{}` | {right} | {flang_right} | {refused} | {wrong} |", platform.triple);
    ours.first().map_or(Ok(()), |&n| Err(format!("wrong from Fortran: {}", cases[n].signature)))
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
