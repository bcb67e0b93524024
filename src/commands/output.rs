//! Reads inputs, and writes outputs so that a failed run leaves the old file unchanged.

use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::process::{Failure, Scratch};

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn read_input(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = if is_standard_stream(path) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.map_err(Failure::io("read", path))
}

/// Where an output goes.
#[derive(Debug)]
pub(crate) enum Destination {
    StandardOutput,
    /// A device, a pipe or an open descriptor, which a rename would destroy.
    InPlace(PathBuf),
    /// A file that is written under another name and then renamed.
    Replace(PathBuf),
}

impl Destination {
    /// Refuses a `path` that is one of `inputs`, under any name.
    pub fn new(path: &Path, inputs: &[&Path]) -> Result<Self, Failure> {
        if is_standard_stream(path) {
            return Ok(Self::StandardOutput);
        }
        let Ok(existing) = fs::metadata(path) else { return Ok(Self::Replace(path.to_owned())) };
        if !existing.is_file() {
            return Ok(Self::InPlace(path.to_owned()));
        }
        let is_same =
            |other: fs::Metadata| (other.dev(), other.ino()) == (existing.dev(), existing.ino());
        if let Some(input) = inputs.iter().find(|input| fs::metadata(input).is_ok_and(is_same)) {
            return Err(Failure::message(format!(
                "the output '{}' would overwrite the input '{}'",
                path.display(),
                input.display()
            )));
        }
        Ok(match path {
            _ if !path.is_symlink() => Self::Replace(path.to_owned()),
            // Such as /dev/stdout, which leads to a file that another process has open.
            _ if path.starts_with("/dev") || path.starts_with("/proc") => {
                Self::InPlace(path.to_owned())
            }
            _ => Self::Replace(path.canonicalize().map_err(Failure::io("write", path))?),
        })
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        match self {
            Self::StandardOutput => {
                let mut stream = io::stdout().lock();
                stream.write_all(bytes).and_then(|()| stream.flush()).map_err(|error| {
                    Failure::message(format!("cannot write to standard output: {error}"))
                })
            }
            Self::InPlace(path) => fs::write(path, bytes).map_err(Failure::io("write", path)),
            Self::Replace(path) => replace(path, bytes).map_err(Failure::io("write", path)),
        }
    }

    /// Has another program write the output. `tool` receives the path that it must write.
    pub fn write_through(
        &self,
        tool: impl FnOnce(&Path) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (path, folder) = match self {
            Self::InPlace(path) => return tool(path),
            Self::Replace(path) => (path.as_path(), folder_of(path).to_owned()),
            Self::StandardOutput => (Path::new("a.out"), std::env::temp_dir()),
        };
        // Stage the file in a folder, so that it has its final name: linkers record that name, and
        // derive others from it.
        let failure = Failure::io("write", path);
        let staging = Scratch::folder_in(&folder).map_err(&failure)?;
        let staged = staging.path().join(path.file_name().unwrap_or_default());
        tool(&staged)?;
        if let Self::StandardOutput = self {
            return self.write(&read_input(&staged)?);
        }
        for written in fs::read_dir(staging.path()).map_err(&failure)? {
            let written = written.map_err(&failure)?;
            fs::rename(written.path(), folder.join(written.file_name())).map_err(&failure)?;
        }
        Ok(())
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (staged, mut file) = Scratch::file_in(folder_of(path))?;
    file.write_all(bytes)?;
    fs::rename(staged.path(), path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
