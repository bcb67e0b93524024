//! What passes say besides errors: warnings, and why each call was or was not inlined.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use firabi_ir::{Diagnostic, Location, Name};

/// The decision about one call. Calls of flang's runtime library get none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    pub location: Location,
    pub caller: Name,
    /// `None` where the target is known only at run time.
    pub callee: Option<Name>,
    pub is_inlined: bool,
    pub reason: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_inlined { "inlined " } else { "did not inline " })?;
        match self.callee {
            Some(callee) => write!(f, "`{callee}`")?,
            None => f.write_str("a call")?,
        }
        write!(f, " into `{}`: {}", self.caller, self.reason)
    }
}

/// What an optimisation has done to a loop or a statement.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Change {
    pub location: Location,
    pub pass: &'static str,
    pub message: &'static str,
}

/// Collects remarks, in the order of the module. Its clones share one list.
#[derive(Clone, Debug, Default)]
pub struct Remarks(Arc<Mutex<Vec<Remark>>>, Arc<Mutex<Vec<Change>>>);

impl Remarks {
    #[doc(hidden)]
    pub fn take_changes(&self) -> Vec<Change> {
        let mut changes = std::mem::take(&mut *self.changes());
        changes.sort_by_key(|it| (it.location.offset(), it.pass, it.message));
        changes
    }

    pub(crate) fn changes(&self) -> MutexGuard<'_, Vec<Change>> {
        self.1.lock().unwrap_or_else(PoisonError::into_inner)
    }
    /// The remarks made since the last call.
    pub fn take(&self) -> Vec<Remark> {
        std::mem::take(&mut self.list())
    }

    pub(crate) fn list(&self) -> MutexGuard<'_, Vec<Remark>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Collects warnings. Its clones share one list.
#[derive(Clone, Debug, Default)]
pub struct Warnings(Arc<Mutex<Vec<Diagnostic>>>);

impl Warnings {
    /// The warnings given since the last call.
    pub fn take(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn add(&self, location: Location, message: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(location.warning(message));
    }
}
