//! Writing messages to standard error.

use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_SILENT: AtomicBool = AtomicBool::new(false);

/// Unlike `eprint!`, does not panic when standard error is closed.
pub(crate) fn print_error_stream(text: fmt::Arguments) {
    if !IS_SILENT.load(Ordering::SeqCst) {
        let _ = std::io::stderr().write_all(text.to_string().as_bytes());
    }
}

pub(crate) fn fall_silent() {
    IS_SILENT.store(true, Ordering::SeqCst);
}

pub(crate) fn program_name() -> String {
    let program = std::env::args_os().next().unwrap_or_default();
    Path::new(&program).file_name().map_or("firabi".into(), |name| name.display().to_string())
}
