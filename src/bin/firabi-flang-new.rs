//! `firabi-fc` under a name that fpm, which goes by the name alone, takes for flang.
//!
//! It runs the `firabi-fc` beside it, which saves building a second copy of the compiler.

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
