//! An alias of `firabi-fc` for fpm, which identifies a compiler by its name and takes this one for
//! flang.
//!
//! It runs the `firabi-fc` in the same folder, so the compiler need not be built twice.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let error = match std::env::current_exe() {
        Ok(this) => {
            Command::new(this.with_file_name("firabi-fc")).args(std::env::args_os().skip(1)).exec()
        }
        Err(error) => error,
    };
    eprintln!("firabi-flang-new: error: cannot run the firabi-fc in the same folder: {error}");
    ExitCode::FAILURE
}
