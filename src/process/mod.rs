//! What a command needs from the operating system: child processes, temporary files, standard error
//! and an exit status.

pub(crate) mod child_memory;
pub(crate) mod children;
pub(crate) mod error_stream;
mod failure;
pub(crate) mod scratch;

pub(crate) use children::Supervised;
pub(crate) use error_stream::{print_error_stream, program_name};
pub(crate) use failure::Failure;
pub(crate) use scratch::Scratch;

/// Exits without running the destructors of LLVM's globals, which other threads may be using.
pub(crate) fn exit_at_once(status: u8) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(status.into()) }
}
