//! `seeds FOLDER FILE...` cuts FIR files into inputs that are small enough to fuzz.

use std::path::PathBuf;

// It is built with the same instrumentation as the targets, which calls into libFuzzer.
use libfuzzer_sys as _;

fn main() -> std::io::Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let folder = paths.next().ok_or(std::io::Error::other("usage: seeds FOLDER FILE..."))?;
    for (number, path) in paths.enumerate() {
        for (at, seed) in firabi_fuzz::seeds(&std::fs::read(path)?).iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{number}-{at}")), seed)?;
        }
    }
    Ok(())
}
