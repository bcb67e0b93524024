//! What each thread is working on, so that a report of a bug can say so.

use std::cell::Cell;

use crate::Name;

/// A stage of the compiler, and the function or global that it has reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Activity {
    pub stage: Option<&'static str>,
    pub item: Option<Name>,
}

thread_local! {
    static CURRENT: Cell<Activity> = const { Cell::new(Activity { stage: None, item: None }) };
}

impl Activity {
    /// This thread's. A signal handler may ask.
    pub fn current() -> Self {
        CURRENT.get()
    }

    pub fn stage(name: &'static str) -> Self {
        Self { stage: Some(name), item: None }
    }

    /// Does this stage's `work` for one item, on whichever thread calls.
    pub fn on<T>(self, item: impl Into<Option<Name>>, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Self { item: item.into(), ..self });
        let result = work();
        CURRENT.set(outer);
        result
    }
}
