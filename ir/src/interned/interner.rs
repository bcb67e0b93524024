//! Process-wide tables that give each distinct value one small handle.
//!
//! Worker threads share them, so handle numbers depend on timing: nothing may be ordered by one.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

const RECENT_SLOTS: usize = 4096;

pub(crate) struct Interner<T: ?Sized + 'static> {
    values: boxcar::Vec<&'static T>,
    handles: RwLock<FxHashMap<&'static T, u32>>,
    /// A guess at the handle for each hash. Threads that take the lock for every value crawl.
    recent: Box<[AtomicU32]>,
}

impl<T: ?Sized + Hash + Eq> Interner<T> {
    pub fn new() -> Self {
        let recent = (0..RECENT_SLOTS).map(|_| AtomicU32::new(0)).collect();
        Self { values: boxcar::Vec::new(), handles: RwLock::default(), recent }
    }

    pub fn intern<V: Borrow<T> + Into<Box<T>>>(&self, value: V) -> u32 {
        let slot = &self.recent[FxBuildHasher.hash_one(value.borrow()) as usize % RECENT_SLOTS];
        let guess = slot.load(Ordering::Acquire);
        if self.values.get(guess as usize).is_some_and(|known| *known == value.borrow()) {
            return guess;
        }
        let handle = self.find_or_add(value);
        slot.store(handle, Ordering::Release);
        handle
    }

    fn find_or_add<V: Borrow<T> + Into<Box<T>>>(&self, value: V) -> u32 {
        let handles = self.handles.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(&handle) = handles.get(value.borrow()) {
            return handle;
        }
        drop(handles);
        let mut handles = self.handles.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have come first, and a second copy would be lost for good.
        if let Some(&handle) = handles.get(value.borrow()) {
            return handle;
        }
        let stored: &'static T = Box::leak(value.into());
        let handle = self.values.push(stored) as u32;
        handles.insert(stored, handle);
        handle
    }

    #[inline]
    pub fn get(&self, handle: u32) -> &'static T {
        self.values[handle as usize]
    }
}
