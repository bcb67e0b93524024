//! Tests `firabi explain` and `firabi check`. The registers that they report are compared with
//! generated code in `targets/locations.rs`.

mod bind;
mod check;
mod explain;
mod seeded;

use std::path::Path;

use tempfile::TempDir;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/interop");

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn file_count(folder: &Path) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}
