//! Why a compilation failed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use firabi_ir::Diagnostic;

/// Why a compilation failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The FIR is wrong, or asks for something that firabi cannot do.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The options name something that does not exist, or are invalid for the target.
    #[error("{0}")]
    Options(String),
    /// A bug in firabi.
    #[error("this is a bug in firabi: {0}")]
    Internal(String),
}

/// An error in the FIR, and its position.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct InputError {
    /// What is wrong, without a position.
    pub message: String,
    /// The byte offset in the FIR text.
    pub offset: Option<usize>,
    /// The position in the Fortran source, if the FIR records it.
    pub fortran: Option<FortranPosition>,
    /// The errors that the verifier found after this one.
    pub others: Vec<InputError>,
}

impl InputError {
    /// The line and the column in `fir`, the text that was parsed. Both count from 1, the column in
    /// bytes.
    pub fn line_and_column(&self, fir: &[u8]) -> Option<(usize, usize)> {
        self.offset.map(|offset| line_and_column(fir, offset))
    }
}

pub(crate) fn line_and_column(text: &[u8], offset: usize) -> (usize, usize) {
    let before = &text[..offset.min(text.len())];
    let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before);
    let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    (line, before.iter().rev().take_while(|&&byte| byte != b'\n').count() + 1)
}

/// A place in a Fortran source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FortranPosition {
    /// The file, as the front end named it.
    pub file: PathBuf,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in bytes.
    pub column: u32,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}

impl From<Diagnostic> for InputError {
    fn from(diagnostic: Diagnostic) -> Self {
        let fortran = diagnostic.location.source().map(|position| FortranPosition {
            file: OsStr::from_bytes(position.file).into(),
            line: position.line,
            column: position.column,
        });
        let offset = diagnostic.location.offset();
        Self { message: diagnostic.message, offset, fortran, others: Vec::new() }
    }
}
