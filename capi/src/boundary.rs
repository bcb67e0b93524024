//! Reads the pointers that C passes, and turns failures and panics into error values.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::exports::error::{FIRABI_INTERNAL, FirabiError};
use crate::failure::{Failure, Outcome};
use crate::table::{Object, Table};

/// A `const char *` parameter. Only C code can create one, and the header requires it to be NULL or
/// a NUL-terminated string.
#[repr(transparent)]
pub struct StringPointer(*const c_char);

impl StringPointer {
    /// `name` is the parameter's name, for error messages.
    pub fn read(&self, name: &str) -> Outcome<&str> {
        if self.0.is_null() {
            return Err(null(name));
        }
        // SAFETY: it is not null, so it is a string that lasts for the call, as `self` does.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|_| Failure::bad_argument(format!("`{name}` is not UTF-8")))
    }
}

/// A copy of the parameters `text` and `size`.
///
/// # Safety
/// `text` is null, or points to `size` bytes.
pub unsafe fn copy_text(text: *const c_char, size: usize) -> Outcome<Vec<u8>> {
    if text.is_null() {
        return Err(null("text"));
    }
    if u32::try_from(size).is_err() {
        return Err(Failure::bad_argument("`size` is more than 4 GB"));
    }
    // SAFETY: by this function's contract.
    Ok(unsafe { std::slice::from_raw_parts(text.cast(), size) }.to_vec())
}

pub fn null(parameter: &str) -> Failure {
    Failure::bad_argument(format!("`{parameter}` is NULL"))
}

pub fn catching_panics<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let what = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Failure::new(FIRABI_INTERNAL, format!("this is a bug in firabi: {what}")))
    })
}

/// The body of an exported function that has no output.
pub fn perform(work: impl FnOnce() -> Outcome<()>) -> FirabiError {
    match catching_panics(work) {
        Ok(()) => FirabiError::default(),
        Err(failure) => FirabiError { id: Table::lock().insert(Object::Error(failure)) },
    }
}

/// The body of an exported function with one output, which is zeroed if it fails.
pub fn produce<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Outcome<T>,
) -> FirabiError {
    perform(|| {
        let out = out.ok_or_else(|| null("out"))?.write(T::default());
        *out = work()?;
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exports::error::firabi_error_destroy;
    use crate::workers;

    #[test]
    fn a_panic_becomes_an_error_and_leaves_the_table_usable() {
        let mut out = MaybeUninit::new(7_usize);
        let error = produce(Some(&mut out), || {
            let _held = Table::lock();
            panic!("while the table is held")
        });
        assert_eq!(firabi_error_destroy(error), FIRABI_INTERNAL);
    }

    #[test]
    fn a_panic_on_a_worker_reaches_the_caller() {
        let failure =
            workers::run(usize::MAX, || Ok(rayon::join(|| (), || panic!("far {}", "away"))));
        assert_eq!(&*failure.unwrap_err().message, c"this is a bug in firabi: far away");
    }
}
