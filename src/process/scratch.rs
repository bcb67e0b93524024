//! Temporary files and folders, which are removed even after a crash or a signal.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Failure;

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file or folder that is removed, with its contents, when this is dropped.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    /// Creates a folder in the system's temporary directory.
    pub fn folder() -> Result<Self, Failure> {
        let parent = std::env::temp_dir();
        Self::folder_in(&parent).map_err(Failure::io("make a folder in", &parent))
    }

    pub fn folder_in(parent: &Path) -> io::Result<Self> {
        let mut live = live();
        let path = names().tempdir_in(parent)?.keep();
        live.push(path.clone());
        Ok(Self(path))
    }

    /// Creates a file with the default permissions, not the private ones of a usual temporary file.
    pub fn file_in(parent: &Path) -> io::Result<(Self, File)> {
        let mut live = live();
        let (file, path) = names().make_in(parent, |path| File::create_new(path))?.keep()?;
        live.push(path.clone());
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut live = live();
        remove(&self.0);
        live.retain(|path| *path != self.0);
    }
}

/// Removes all temporary files and folders. A thread that then tries to create one blocks forever.
pub(crate) fn remove_all() {
    let live = live();
    live.iter().for_each(|path| remove(path));
    std::mem::forget(live);
}

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(".firabi-");
    names
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path);
    // Another thread may still be adding files.
    while fs::remove_dir_all(path).is_err_and(|it| it.kind() == io::ErrorKind::DirectoryNotEmpty) {}
}
