//! What `firabi` and `firabi-fc` share as programs: start-up, failures, messages and output files.

mod failure;
mod flags;
mod output;
mod remarks;
mod report;

use std::panic::PanicHookInfo;
use std::process::ExitCode;

pub(crate) use failure::Failure;
pub(crate) use flags::CompileFlags;
pub(crate) use output::{Destination, is_standard_stream, read_input};
pub(crate) use report::{MessageFormat, Reporter, print_error_stream, program_name};

use crate::threads;

/// `EX_SOFTWARE`, so that scripts can tell a bug of ours from a fault in their input.
const BUG_STATUS: u8 = 70;

/// Runs the body of a command, and turns its failure or panic into a message and an exit status.
pub(crate) fn run(work: fn() -> Result<(), Failure>) -> ExitCode {
    threads::join_make();
    std::panic::set_hook(Box::new(report_panic));
    crate::backend::on_fatal_error(|reason| {
        Reporter::default()
            .failure(Failure::message(format!("LLVM cannot compile this: {reason}")));
        threads::return_tokens();
        crate::backend::exit_at_once(1)
    });
    let work = move || {
        // Only `threads::spread` starts more threads.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
        work()
    };
    let outcome = match std::thread::Builder::new().stack_size(threads::STACK_BYTES).spawn(work) {
        Ok(thread) => thread.join(),
        Err(error) => Ok(Err(Failure::message(format!("cannot start a thread: {error}")))),
    };
    match outcome {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(failure)) => Reporter::default().failure(failure).status().into(),
        Err(_) => BUG_STATUS.into(),
    }
}

fn report_panic(panic: &PanicHookInfo) {
    // Several workers may trip over the same bug.
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let what = panic.payload_as_str().unwrap_or("a panic");
        let place = panic.location().map(|place| format!(" (at {place})")).unwrap_or_default();
        print_error_stream(format_args!(
            "{}: error: this is a bug in firabi: {what}{place}\n\
             Please report it with the FIR that causes it. `firabi-fc -save-temps` keeps that in a \
             .fir file.\n",
            program_name()
        ));
        let backtrace = std::backtrace::Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            print_error_stream(format_args!("{backtrace}"));
        }
    });
}
