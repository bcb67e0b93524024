//! Tests GPU code without a GPU. NVIDIA's assembler and LLVM's linker check the device code, and a
//! mock CUDA driver receives the host's launches.

mod device_code;
mod emulation;
mod launches;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::firabi_fc;

/// A file of this repository.
fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The command that compiles only the device code of a Fortran or FIR file.
fn device_only(folder: &Path, path: &str, flags: &[&str]) -> Command {
    let mut compile = firabi_fc();
    compile.current_dir(folder).args(["-Xfirabi", "--device-only"]).args(flags).arg(source(path));
    compile
}
