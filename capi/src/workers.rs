//! Runs the compiler on threads that last for one call.
//!
//! The caller's stack may be small, and a process that forks or unloads the library must not depend
//! on threads that stay behind.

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
    /// On a worker: ends the call that it works for.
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
    // To rayon, no threads means its default.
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

/// LLVM ends the process when this handler returns, and its frames cannot be unwound. So the worker
/// gives the caller its error and sleeps for good.
pub fn survive_llvm(reason: &str) -> ! {
    ESCAPE.with(|escape| {
        let Some(escape) = escape.get() else {
            // The process uses LLVM too, and this is its own error.
            eprintln!("LLVM ERROR: {reason}");
            std::process::abort()
        };
        escape(Failure::new(FIRABI_BAD_INPUT, format!("LLVM cannot compile this: {reason}")));
    });
    loop {
        thread::park();
    }
}
