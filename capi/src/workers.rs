//! Runs the compiler on worker threads that exist only for the duration of one call.
//!
//! The caller's stack may be too small for the compiler. The threads do not outlive the call,
//! because the process may fork or unload the library.

use std::cell::OnceCell;
use std::sync::mpsc;
use std::thread;

use crate::boundary::catching_panics;
use crate::exports::error::{FIRABI_BAD_INPUT, FIRABI_INTERNAL};
use crate::failure::{Failure, Outcome};

/// The passes and LLVM recurse on nested input. Only the pages in use cost memory.
const STACK_BYTES: usize = 256 << 20;

/// With less FIR than this, more threads cost more to start than they save.
const LEAST_BYTES_TO_SHARE: usize = 64 << 10;

type Escape = Box<dyn Fn(Failure)>;

thread_local! {
    /// Set on each worker thread. It makes the API call that the worker serves return an error.
    static ESCAPE: OnceCell<Escape> = const { OnceCell::new() };
}

enum Ending<T> {
    Returned(Outcome<T>),
    Stranded(Failure),
}

pub fn run<T: Send + 'static>(
    fir_bytes: usize,
    work: impl FnOnce() -> Outcome<T> + Send + 'static,
) -> Outcome<T> {
    let (sender, receiver) = mpsc::channel();
    let mut threads = Vec::new();
    let start = |worker: rayon::ThreadBuilder| {
        let sender = sender.clone();
        let escape = move |failure| _ = sender.send(Ending::Stranded(failure));
        threads.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            ESCAPE.with(|cell| _ = cell.set(Box::new(escape)));
            worker.run();
        })?);
        Ok(())
    };
    // rayon treats a thread count of 0 as its default.
    let count = if fir_bytes < LEAST_BYTES_TO_SHARE { 1 } else { 0 };
    let pool = (rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(start).build())
        .map_err(|error| {
            Failure::new(FIRABI_INTERNAL, format!("cannot start a thread: {error}"))
        })?;
    pool.spawn(move || _ = sender.send(Ending::Returned(catching_panics(work))));
    drop(pool);

    match receiver.recv().expect("the work always answers") {
        Ending::Returned(outcome) => {
            threads.into_iter().for_each(|thread| _ = thread.join());
            outcome
        }
        Ending::Stranded(failure) => Err(failure),
    }
}

/// LLVM exits the process if this handler returns, and LLVM's frames cannot be unwound. So the
/// worker sends the error to the caller and then blocks forever.
pub fn survive_llvm(reason: &str) -> ! {
    ESCAPE.with(|escape| {
        let Some(escape) = escape.get() else {
            // This is not one of our workers, so the error comes from the host program's own use of
            // LLVM.
            eprintln!("LLVM ERROR: {reason}");
            std::process::abort()
        };
        escape(Failure::new(FIRABI_BAD_INPUT, format!("LLVM cannot compile this: {reason}")));
    });
    loop {
        thread::park();
    }
}
