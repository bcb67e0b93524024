//! Text and code that C receives.

use std::ffi::c_char;

use super::error::FirabiError;
use crate::boundary::perform;
use crate::table::{Object, Table};

/// Text or code that the caller owns. It belongs to no context.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FirabiBuffer {
    pub id: u64,
    /// `size` bytes and then a NUL. They last until the buffer is destroyed.
    pub data: *const c_char,
    pub size: usize,
}

impl Table {
    pub fn buffer(&mut self, content: impl Into<Vec<u8>>) -> FirabiBuffer {
        let mut bytes = content.into();
        let size = bytes.len();
        bytes.push(0);
        let data = bytes.as_ptr().cast();
        FirabiBuffer { id: self.insert(Object::Buffer(bytes)), data, size }
    }
}

/// Destroys `buffer`.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_buffer_destroy(buffer: FirabiBuffer) -> FirabiError {
    perform(|| {
        let mut table = Table::lock();
        let Some(Object::Buffer(_)) = table.get(buffer.id) else {
            return Err(table.refuse(buffer.id, "buffer"));
        };
        table.remove(buffer.id);
        Ok(())
    })
}
