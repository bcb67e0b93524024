//! What a compilation adds to a program so that it can be watched.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Instrumentation {
    /// Whether a main program reports its failures. `None` leaves the program as the FIR has it.
    pub backtraces: Option<bool>,
    /// The exceptions that halt a main program.
    pub traps: Vec<Trap>,
    pub sanitizes_addresses: bool,
    pub sanitizes_threads: bool,
    pub finds_leaks: bool,
    /// Counts how often each line runs. The notes and the counts go to this path, with the
    /// extensions `.gcno` and `.gcda`.
    pub coverage: Option<PathBuf>,
    pub profile: Option<Profile>,
    /// Whether LLVM's options ask its optimiser for remarks.
    pub has_remarks: bool,
    /// The debug information serves only coverage or remarks, and stays out of the output.
    pub strips_lines: bool,
    pub messages: Messages,
}

/// A floating-point exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trap {
    Invalid,
    Zero,
    Overflow,
    Underflow,
    Inexact,
    Denormal,
}

#[derive(Clone, Debug)]
pub(crate) enum Profile {
    /// The program writes its counts to a file whose name follows this pattern.
    Generate(PathBuf),
    /// One of LLVM's options names the file.
    Use,
}

/// Collects LLVM's remarks and warnings, each as `SEVERITY: TEXT`. Its clones share one list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Messages(Arc<Mutex<Vec<String>>>);

impl Messages {
    pub fn add(&self, lines: impl IntoIterator<Item = String>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(lines);
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Instrumentation {
    /// Whether LLVM's passes add tables and constructors, or write notes, once for the whole file.
    pub fn needs_one_module(&self) -> bool {
        self.sanitizes_addresses
            || self.sanitizes_threads
            || self.finds_leaks
            || self.coverage.is_some()
            || self.profile.is_some()
            || self.has_remarks
    }
}
