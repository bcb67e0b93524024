//! The data that a `FirabiError` handle refers to.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

use crate::exports::error::{
    FIRABI_BAD_ARGUMENT, FIRABI_BAD_INPUT, FIRABI_BAD_OPTION, FIRABI_INTERNAL, FirabiCode,
};

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub code: FirabiCode,
    pub message: CString,
    /// The line and column in the FIR text.
    pub in_text: Option<(usize, usize)>,
    /// The file, line and column of the operation's `loc(...)`.
    pub in_source: Option<(CString, u32, u32)>,
}

impl Failure {
    pub fn new(code: FirabiCode, message: impl AsRef<str>) -> Self {
        Self {
            code,
            message: c_string(message.as_ref().as_bytes()),
            in_text: None,
            in_source: None,
        }
    }

    pub fn bad_argument(message: impl AsRef<str>) -> Self {
        Self::new(FIRABI_BAD_ARGUMENT, message)
    }

    /// Converts a compiler error about the FIR in `text`.
    pub fn about(text: &[u8], error: impl Into<firabi::Error>) -> Self {
        match error.into() {
            firabi::Error::Input(error) => Self {
                in_text: error.line_and_column(text),
                in_source: (error.fortran)
                    .map(|at| (c_string(at.file.as_os_str().as_bytes()), at.line, at.column)),
                ..Self::new(FIRABI_BAD_INPUT, error.message)
            },
            firabi::Error::Options(message) => Self::new(FIRABI_BAD_OPTION, message),
            other => Self::new(FIRABI_INTERNAL, other.to_string()),
        }
    }
}

/// A message may quote input that holds a NUL.
fn c_string(bytes: &[u8]) -> CString {
    let visible: Vec<_> = bytes.iter().map(|&byte| if byte == 0 { b'?' } else { byte }).collect();
    CString::new(visible).unwrap_or_default()
}
