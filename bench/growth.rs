//! What ten times the input costs our stages, from FIR to an object.

use std::io;

use crate::compile_time::write_fir;
use crate::compilers::{FIRABI, command};
use crate::inputs;
use crate::measure::{Cost, best_of};
use crate::table::{Filter, Table, cell};

const HEADING: &str = "Compile time at ten times the size";

/// A name, a generator of sources, the smaller size to give it, and the level of optimisation.
type Case = (&'static str, fn(usize) -> String, usize, &'static str);

const CASES: [Case; 3] = [
    ("Procedures", inputs::numeric, 100, "-O0"),
    ("Procedures", inputs::numeric, 30, "-O2"),
    ("Derived types", inputs::derived_types, 8, "-O0"),
];

pub fn run(filter: &Filter) -> io::Result<()> {
    let columns = ["Size", "FIR", "Smaller", "Larger", "Time", "Memory"];
    let mut table = Table::new(HEADING, columns.map(String::from).into());
    for (name, generate, size, level) in CASES {
        let name = format!("{name}, {level}");
        if !filter.wants(HEADING, &name) {
            continue;
        }
        let (small_fir, small) = cost(&generate(size), level)?;
        let (large_fir, large) = cost(&generate(10 * size), level)?;
        let cells = [
            format!("{size} to {}", 10 * size),
            format!("{small_fir:.1} to {large_fir:.1} MB"),
            cell(small),
            cell(large),
            format!("{:.1}", large.seconds / small.seconds),
            format!("{:.1}", large.megabytes / small.megabytes),
        ];
        table.row(&name, &cells);
    }
    Ok(())
}

/// The megabytes of FIR that `source` gives, and the cost of compiling that.
fn cost(source: &str, level: &str) -> io::Result<(f64, Cost)> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("in.f90"), source)?;
    let megabytes = write_fir(folder.path())?;
    let compile = command(FIRABI, &["compile", "in.fir", level, "-o", "out.o"]);
    Ok((megabytes, best_of(&[compile], folder.path())?[0]))
}
