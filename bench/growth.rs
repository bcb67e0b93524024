//! Measures how the cost of compiling FIR to an object grows with ten times the input.

use std::io;

use crate::compile_time::write_fir;
use crate::compilers::{FIRABI, command};
use crate::inputs;
use crate::measure::{Cost, best_of};
use crate::table::{Filter, Table};

const HEADING: &str = "Compile time at ten times the size";

/// A name, a generator of sources, the smaller size to give it, and the level of optimisation.
type Case = (&'static str, fn(usize) -> String, usize, &'static str);

const CASES: [Case; 9] = [
    ("Numeric procedures", inputs::numeric, 50, "-O0"),
    ("Numeric procedures", inputs::numeric, 15, "-O2"),
    ("Derived types", inputs::derived_types, 5, "-O0"),
    ("Derived types", inputs::derived_types, 4, "-O2"),
    ("Chain of calls", inputs::call_chain, 300, "-O0"),
    ("Chain of calls", inputs::call_chain, 300, "-O2"),
    ("Loops in one procedure", inputs::long_procedure, 100, "-O0"),
    ("Loops in one procedure", inputs::long_procedure, 20, "-O2"),
    ("Tables", inputs::tables, 300, "-O0"),
];

pub fn run(filter: &Filter) -> io::Result<()> {
    let columns = ["Size", "FIR", "Own stages", "Time", "With LLVM", "Time", "Memory"];
    let mut table = Table::new(HEADING, columns.map(String::from).into());
    for (name, generate, size, level) in CASES {
        let name = format!("{name}, {level}");
        if !filter.wants(HEADING, &name) {
            continue;
        }
        let small = Sample::of(&generate(size), level)?;
        let large = Sample::of(&generate(10 * size), level)?;
        let cells = [
            format!("{size} to {}", 10 * size),
            format!("{:.2} to {:.1} MB", small.fir_megabytes, large.fir_megabytes),
            format!("{:.1} to {:.0} ms", 1e3 * small.own_seconds, 1e3 * large.own_seconds),
            format!("{:.1}", large.own_seconds / small.own_seconds),
            format!("{:.2} to {:.2} s", small.whole.seconds, large.whole.seconds),
            format!("{:.1}", large.whole.seconds / small.whole.seconds),
            format!("{:.1}", large.whole.megabytes / small.whole.megabytes),
        ];
        table.row(&name, &cells);
    }
    Ok(())
}

struct Sample {
    fir_megabytes: f64,
    /// The time in firabi's own stages, from parsing to merging. It excludes LLVM and process start-up.
    own_seconds: f64,
    whole: Cost,
}

impl Sample {
    fn of(source: &str, level: &str) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        std::fs::write(folder.join("in.f90"), source)?;
        let fir_megabytes = write_fir(folder, level)?;
        // Use one thread. Otherwise only the large input would get several, which would lower the
        // ratio.
        let line = format!(
            "RAYON_NUM_THREADS=1 exec \"$0\" compile in.fir {level} -o out.o --timings \
             --message-format json 2>>timings"
        );
        let whole = best_of(&[command("sh", &["-c", &line, FIRABI])], folder)?[0];
        let mut own_seconds = f64::INFINITY;
        for report in std::fs::read_to_string(folder.join("timings"))?.lines() {
            own_seconds = own_seconds.min(own_stages(&serde_json::from_str(report)?));
        }
        Ok(Self { fir_megabytes, own_seconds, whole })
    }
}

fn own_stages(report: &serde_json::Value) -> f64 {
    let is_own = |name: &str| !name.starts_with("llvm-") && !matches!(name, "read" | "write");
    let stages = report["stages"].as_array().into_iter().flatten();
    let own = stages.filter(|stage| stage["name"].as_str().is_some_and(is_own));
    own.filter_map(|stage| stage["seconds"].as_f64()).sum()
}
