//! The wall time and peak memory of a command.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

/// The file in a command's folder that receives its standard output.
pub const OUTPUT: &str = "stdout.txt";

/// Each command runs at least this often, and a quick one until it has used [`ENOUGH_SECONDS`].
const LEAST_RUNS: usize = 3;
const ENOUGH_SECONDS: f64 = 2.0;
/// A command that has used this much time is not run again, because noise is small in comparison.
const MOST_SECONDS: f64 = 10.0;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident size of the command's largest process.
    pub megabytes: f64,
}

/// The lowest cost of each command. Their runs are interleaved, so that other load affects all alike.
pub fn best_of(commands: &[Vec<String>], folder: &Path) -> io::Result<Vec<Cost>> {
    let mut costs = vec![Vec::<Cost>::new(); commands.len()];
    let wants_more = |costs: &[Cost]| {
        let used: f64 = costs.iter().map(|cost| cost.seconds).sum();
        used < if costs.len() < LEAST_RUNS { MOST_SECONDS } else { ENOUGH_SECONDS }
    };
    while costs.iter().any(|costs| wants_more(costs)) {
        for (command, costs) in commands.iter().zip(&mut costs).filter(|it| wants_more(it.1)) {
            costs.push(run(command, folder)?);
        }
    }
    let least = |a: Cost, b: Cost| Cost {
        seconds: a.seconds.min(b.seconds),
        megabytes: a.megabytes.min(b.megabytes),
    };
    Ok(costs.into_iter().filter_map(|costs| costs.into_iter().reduce(least)).collect())
}

/// Runs a command once, and fails if it does.
pub fn run(command: &[String], folder: &Path) -> io::Result<Cost> {
    let failure = |why: String| io::Error::other(format!("{}: {why}", command.join(" ")));
    let mut process = Command::new(&command[0]);
    process.args(&command[1..]).current_dir(folder).stdout(File::create(folder.join(OUTPUT))?);
    // Cargo's jobserver and library path are not part of what is measured.
    process.env_remove("CARGO_MAKEFLAGS").env_remove("LD_LIBRARY_PATH");
    let start = Instant::now();
    let ended = process.spawn().map_err(|error| failure(error.to_string()))?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    if !ended.status.success() {
        return Err(failure(ended.status.to_string()));
    }
    Ok(Cost { seconds, megabytes: ended.rusage.maxrss as f64 / 1e6 })
}
