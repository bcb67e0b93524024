//! The commands `firabi` and `firabi-fc`, and the start-up, messages and output files that they share.
//!
//! The public items are for this package's binaries. They are not part of the library's interface.

mod bind;
mod bug;
mod c;
mod check;
mod excerpt;
mod explain;
mod fc;
mod firabi;
mod flags;
mod interop;
mod output;
mod remarks;
mod report;
mod signals;

use std::process::ExitCode;

pub use fc::main as firabi_fc;
pub use firabi::main as firabi;
pub(crate) use flags::CompileFlags;
pub(crate) use output::{Destination, is_standard_stream, read_input};
pub(crate) use report::{MessageFormat, Reporter};

use crate::process::{Failure, children, error_stream, exit_at_once, scratch};
use crate::threads;
use signals::{Event, Events};

const SPARE_BYTES: usize = 2 << 20;

/// Whether the address space is limited. It does not allocate, so an allocator may call it.
pub fn has_memory_limit() -> bool {
    crate::address_space::room().is_some()
}

/// Runs the body of a command. However it ends, the user gets a message and an exit status, and no
/// temporary file or child process is left behind.
pub(crate) fn run(work: fn() -> Result<(), Failure>) -> ExitCode {
    threads::join_make();
    std::panic::set_hook(Box::new(bug::report_panic));
    crate::llvm::backend::on_fatal_error(|reason| {
        Reporter::chosen().failure(Failure::message(format!("LLVM cannot compile this: {reason}")));
        abandon();
        exit_at_once(1)
    });
    let work = move || {
        signals::begin_work();
        // Only `threads::spread` starts more threads.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
        let outcome = std::panic::catch_unwind(work);
        signals::announce_finish();
        outcome.ok()
    };
    // Freed after a crash, to leave room for the message and the cleanup if memory has run out.
    let spare_memory = std::hint::black_box(Vec::<u8>::with_capacity(SPARE_BYTES));
    let thread = std::thread::Builder::new().stack_size(crate::address_space::stack_bytes());
    let outcome = match Events::watch().and_then(|events| Ok((events, thread.spawn(work)?))) {
        Ok((events, thread)) => match events.wait() {
            Event::Finished => thread.join().ok().flatten(),
            Event::Interrupted(signal) => {
                abandon();
                signals::die_by(signal)
            }
            Event::Crashed(signal, activity) => {
                drop(spare_memory);
                bug::report(signal, activity);
                None
            }
        },
        Err(error) => Some(Err(Failure::message(format!("cannot start: {error}")))),
    };
    match outcome {
        Some(Ok(())) => ExitCode::SUCCESS,
        Some(Err(failure)) => Reporter::chosen().failure(failure).status().into(),
        None => {
            abandon();
            exit_at_once(bug::STATUS)
        }
    }
}

/// Cleans up before the process exits while its threads are still running.
fn abandon() {
    // Those threads would report errors about the children and files that disappear.
    error_stream::fall_silent();
    // This comes first, since whoever sent the signal may follow it with SIGKILL if the rest takes
    // too long.
    threads::return_tokens();
    children::stop_all();
    scratch::remove_all();
}
