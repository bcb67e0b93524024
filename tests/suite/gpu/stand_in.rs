//! Builds the stand-in for the CUDA driver, which interprets the PTX that a program gives it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::source;
use crate::tools::succeed;

/// It holds `libcuda.so.1`.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cuda-stand-in");
    std::fs::create_dir_all(&folder).unwrap();
    let library = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
    let files = ["driver", "parse", "threads", "arithmetic"];
    let mut cc = Command::new("cc");
    cc.args([
        "-O1",
        "-shared",
        "-fPIC",
        "-fno-strict-aliasing",
        "-frounding-math",
        "-Wl,-Bsymbolic",
    ]);
    cc.args(files.map(|name| source(&format!("tests/gpu/stand_in/{name}.c"))));
    succeed(cc.args(["-lm", "-o"]).arg(&library));
    library.persist(folder.join("libcuda.so.1")).unwrap();
    folder
});

/// Runs a program or a script in `folder`, with the stand-in as its driver.
pub fn run(folder: &Path, name: &str) -> Command {
    let mut program = Command::new(folder.join(name));
    program.current_dir(folder).env("LD_LIBRARY_PATH", &*FOLDER);
    program
}
