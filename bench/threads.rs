//! The programs in `programs/openmp/`, built at -O3 with `-fopenmp`.

use std::path::Path;
use std::{fs, io};

use crate::compilers::{COMPILERS, command};
use crate::measure;
use crate::run_time::{PROGRAMS, Setting, compare, sources_in};
use crate::table::{Filter, Table, cell};

pub fn run(filter: &Filter) -> io::Result<()> {
    let folders = ["loops", "coordination"].map(|it| Path::new(PROGRAMS).join("openmp").join(it));
    let sources = [sources_in(&folders[0])?, sources_in(&folders[1])?];
    let setting = Setting { flags: &["-O3", "-fopenmp"], launcher: &["env", "OMP_NUM_THREADS=2"] };
    compare("OpenMP on two threads", &sources.concat(), &setting, filter)?;

    let heading = "OpenMP on one thread, against serial code";
    let mut table = Table::new(heading, ["-fopenmp", "Serial", "Time"].map(String::from).into());
    for source in &sources[0] {
        let case = source.file_stem().unwrap_or_default().to_string_lossy();
        if filter.wants(heading, &case) {
            let scratch = tempfile::tempdir()?;
            let build = |flag| {
                let flags = ["-O3", flag, &source.to_string_lossy(), "-o", &format!("p{flag}")];
                measure::run(&COMPILERS[0].command(&flags), scratch.path())?;
                let program = fs::canonicalize(scratch.path().join(flags[4]))?;
                io::Result::Ok(command("env", &["OMP_NUM_THREADS=1", &program.to_string_lossy()]))
            };
            let costs = measure::best_of(&[build("-fopenmp")?, build("-w")?], scratch.path())?;
            let ratio = format!("{:.3}", costs[0].seconds / costs[1].seconds);
            table.row(&case, &[cell(costs[0]), cell(costs[1]), ratio]);
        }
    }
    Ok(())
}
