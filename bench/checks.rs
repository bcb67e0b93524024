//! The programs in `programs/`, built at -O2 with run-time checks.

use std::io;
use std::path::Path;

use crate::compilers::COMPILERS;
use crate::measure;
use crate::run_time::{PROGRAMS, geometric_mean, sources_in};
use crate::table::{Filter, Table};

pub fn run(filter: &Filter) -> io::Result<()> {
    let heading = "Run-time checks";
    let columns = ["Unchecked", "bounds", "bounds / gfortran", "everything / none"];
    let (mut table, mut ratios) =
        (Table::new(heading, columns.map(String::from).into()), [vec![], vec![]]);
    let [ours, _, gfortran] = &*COMPILERS;
    let builds = [
        (ours, "-w"),
        (ours, "-fcheck=bounds"),
        (gfortran, "-fcheck=bounds"),
        (ours, "-fcheck=everything,no-array-temps"),
    ];
    for source in sources_in(Path::new(PROGRAMS))? {
        let case = source.file_stem().unwrap_or_default().to_string_lossy();
        if !filter.wants(heading, &case) {
            continue;
        }
        let (scratch, mut commands) = (tempfile::tempdir()?, Vec::new());
        for (at, (compiler, flag)) in builds.iter().enumerate() {
            let folder = scratch.path().join(at.to_string());
            std::fs::create_dir(&folder)?;
            measure::run(
                &compiler.command(&["-O2", "-w", flag, &source.to_string_lossy()]),
                &folder,
            )?;
            commands.push(vec![folder.join("a.out").to_string_lossy().into_owned()]);
        }
        let seconds: Vec<_> =
            measure::best_of(&commands, scratch.path())?.iter().map(|it| it.seconds).collect();
        let (to_gfortran, to_unchecked) = (seconds[1] / seconds[2], seconds[3] / seconds[0]);
        ratios[0].push(to_gfortran);
        ratios[1].push(to_unchecked);
        let times = [seconds[0], seconds[1]].map(|it| format!("{it:.3} s"));
        table.row(
            &case,
            &[times, [to_gfortran, to_unchecked].map(|it| format!("{it:.3}"))].concat(),
        );
    }
    if !ratios[0].is_empty() {
        table.row(
            "Geometric mean",
            &[[String::new(), String::new()], ratios.map(|all| geometric_mean(&all))].concat(),
        );
    }
    Ok(())
}
