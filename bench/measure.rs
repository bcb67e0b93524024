//! The wall time and peak memory of a command.

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

const RUNS: usize = 3;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident size of the command's largest process.
    pub megabytes: f64,
}

/// The least cost of each command. They take turns, so that other load hits them alike.
pub fn best_of<const N: usize>(commands: [&[&str]; N], folder: &Path) -> io::Result<[Cost; N]> {
    let mut best = [Cost { seconds: f64::INFINITY, megabytes: f64::INFINITY }; N];
    for _ in 0..RUNS {
        for (command, best) in commands.iter().zip(&mut best) {
            let cost = run(command, folder)?;
            best.seconds = best.seconds.min(cost.seconds);
            best.megabytes = best.megabytes.min(cost.megabytes);
        }
    }
    Ok(best)
}

pub fn run(command: &[&str], folder: &Path) -> io::Result<Cost> {
    let start = Instant::now();
    let ended =
        Command::new(command[0]).args(&command[1..]).current_dir(folder).spawn()?.wait4()?;
    if !ended.status.success() {
        return Err(io::Error::other(format!("{} ended with {}", command.join(" "), ended.status)));
    }
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: ended.rusage.maxrss as f64 / 1e6 })
}
