//! Reading and destroying errors.

use std::ffi::c_char;

use crate::failure::Failure;
use crate::table::{Object, Table};

/// Why a call failed. `id` is 0 if it did not. An error belongs to no context.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FirabiError {
    pub id: u64,
}

/// The kind of an error. Later versions may add kinds.
pub type FirabiCode = u32;

/// No error.
pub const FIRABI_OK: FirabiCode = 0;
/// A handle is null, destroyed, stale or of another kind, or is borrowed where it must be owned.
pub const FIRABI_BAD_HANDLE: FirabiCode = 1;
/// A pointer is NULL, a string is not UTF-8, or a constant is unknown.
pub const FIRABI_BAD_ARGUMENT: FirabiCode = 2;
/// An index is out of range, or a list has the wrong length.
pub const FIRABI_OUT_OF_RANGE: FirabiCode = 3;
/// There is no symbol or attribute of that name.
pub const FIRABI_NOT_FOUND: FirabiCode = 4;
/// The FIR is wrong, or asks for something that firabi cannot do.
pub const FIRABI_BAD_INPUT: FirabiCode = 5;
/// An option, a pass or a target does not exist, or does not fit.
pub const FIRABI_BAD_OPTION: FirabiCode = 6;
/// Another thread changed the module while passes ran on it.
pub const FIRABI_CONFLICT: FirabiCode = 7;
/// A bug in firabi, or the system refused a thread.
pub const FIRABI_INTERNAL: FirabiCode = 8;

/// Where an error is. Lines and columns count from 1, columns in bytes; what is not known is 0.
#[repr(C)]
#[derive(Default)]
pub struct FirabiPosition {
    /// The line in the text that the operation, type or attribute was parsed from.
    pub line: usize,
    pub column: usize,
    /// The file of the operation's `loc(...)`, or NULL. It is valid until the error is destroyed.
    pub source_file: *const c_char,
    pub source_line: usize,
    pub source_column: usize,
}

fn read<T>(table: &Table, error: FirabiError, read: impl FnOnce(&Failure) -> T) -> Option<T> {
    if let Object::Error(failure) = table.get(error.id)? { Some(read(failure)) } else { None }
}

fn code(table: &Table, error: FirabiError) -> FirabiCode {
    let otherwise = if error.id == 0 { FIRABI_OK } else { FIRABI_BAD_HANDLE };
    read(table, error, |failure| failure.code).unwrap_or(otherwise)
}

/// The error's code: FIRABI_OK for the null error, and FIRABI_BAD_HANDLE if the handle is not an
/// error. The caller still owns `error`.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_error_code(error: FirabiError) -> FirabiCode {
    code(&Table::lock(), error)
}

/// The error's message, without a position. It is never NULL. The string is borrowed from `error`.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_error_message(error: FirabiError) -> *const c_char {
    let otherwise = if error.id == 0 { c"no error" } else { c"this is not the handle of an error" };
    read(&Table::lock(), error, |failure| failure.message.as_ptr()).unwrap_or(otherwise.as_ptr())
}

/// Where the error is, as far as is known. The file's name is borrowed from `error`.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_error_position(error: FirabiError) -> FirabiPosition {
    let position = read(&Table::lock(), error, |failure| {
        let mut position = FirabiPosition::default();
        (position.line, position.column) = failure.in_text.unwrap_or_default();
        if let Some((file, line, column)) = &failure.in_source {
            position.source_file = file.as_ptr();
            (position.source_line, position.source_column) = (*line as usize, *column as usize);
        }
        position
    });
    position.unwrap_or_default()
}

/// Destroys `error` and returns its code, as firabi_error_code would, so that it can wrap any call.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_error_destroy(error: FirabiError) -> FirabiCode {
    let mut table = Table::lock();
    let code = code(&table, error);
    if let Some(Object::Error(_)) = table.get(error.id) {
        table.remove(error.id);
    }
    code
}
