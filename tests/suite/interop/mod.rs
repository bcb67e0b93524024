//! Tests `firabi explain` and `firabi check`. The registers that they report are compared with
//! generated code in `targets/locations.rs`.

mod bind;
mod check;
mod explain;
mod explain_c;
mod marks;
mod projects;
mod seeded;

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::tools::{firabi, succeed};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/interop");

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// `firabi`, told where libclang is. Searching for it takes longer than reading a small header.
fn quick_firabi() -> Command {
    static FOLDER: LazyLock<String> =
        LazyLock::new(|| succeed(Command::new("llvm-config-22").arg("--libdir")));
    let mut command = firabi();
    command.env("LIBCLANG_PATH", FOLDER.trim());
    command
}

fn file_count(folder: &Path) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}
