//! Temporary files and folders, which go even if we must end early.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Failure;

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A path that is removed, with all that it holds, when this is dropped.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    /// A folder among the system's temporary files.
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

    /// It has the permissions of any new file, and not those of a private one.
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

/// Removes them all. A thread that wants another waits for good.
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
