//! The programs in `programs/`, built at -O2 by each compiler. Each checks its own result.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::compilers::COMPILERS;
use crate::measure::{self, OUTPUT};
use crate::table::{Filter, Table};

pub const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/bench/programs");

/// How programs are built, and the words that go before each when it is run.
pub struct Setting<'a> {
    pub flags: &'a [&'a str],
    pub launcher: &'a [&'a str],
}

pub fn run(filter: &Filter) -> io::Result<()> {
    let (programs, setting) = (Path::new(PROGRAMS), Setting { flags: &["-O2"], launcher: &[] });
    compare("Run time", &sources_in(programs)?, &setting, filter)?;
    let reported = sources_in(&programs.join("reported"))?;
    compare("Run time where flang is known to be slow", &reported, &setting, filter)
}

pub fn sources_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut sources: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    sources.retain(|source| source.extension().is_some_and(|it| it == "f90"));
    sources.sort();
    Ok(sources)
}

pub fn compare(
    heading: &'static str,
    sources: &[PathBuf],
    setting: &Setting,
    filter: &Filter,
) -> io::Result<()> {
    let (mut table, mut ratios) = (Table::of_ratios(heading), [Vec::new(), Vec::new()]);
    for source in sources {
        let case = source.file_stem().unwrap_or_default().to_string_lossy();
        if filter.wants(heading, &case) {
            let scratch = tempfile::tempdir()?;
            let costs = measure::best_of(&build(source, setting, scratch.path())?, scratch.path())?;
            table.compare(&case, &costs);
            for (ratios, peer) in ratios.iter_mut().zip(&costs[1..]) {
                ratios.push(costs[0].seconds / peer.seconds);
            }
        }
    }
    if !ratios[0].is_empty() {
        let [flang, gfortran] = ratios.map(|all| geometric_mean(&all));
        table.row("Geometric mean", &["", "", &flang, "", "", &gfortran].map(String::from));
    }
    Ok(())
}

pub fn geometric_mean(all: &[f64]) -> String {
    format!("{:.3}", all.iter().product::<f64>().powf(1.0 / all.len() as f64))
}

/// Builds `source` with each compiler, checks that the programs print the same, and returns the
/// commands that run them.
fn build(source: &Path, setting: &Setting, scratch: &Path) -> io::Result<Vec<Vec<String>>> {
    let (mut commands, mut outputs) = (Vec::new(), Vec::new());
    for compiler in COMPILERS.iter() {
        // Module files of different compilers do not mix.
        let folder = scratch.join(compiler.name);
        fs::create_dir(&folder)?;
        let flags = ["-w", &source.to_string_lossy(), "-o", "program"];
        measure::run(&compiler.command(&[setting.flags, &flags].concat()), &folder)?;
        let program = folder.join("program").to_string_lossy().into_owned();
        commands.push(
            setting.launcher.iter().map(|&it| it.to_owned()).chain([program]).collect::<Vec<_>>(),
        );
        measure::run(&commands[commands.len() - 1], &folder)?;
        outputs.push(fs::read(folder.join(OUTPUT))?);
    }
    match outputs.iter().all(|output| *output == outputs[0]) {
        true => Ok(commands),
        false => Err(io::Error::other(format!("{} prints different results", source.display()))),
    }
}
