//! The thread pool of one compilation. Its size is limited by the size of the input and by make's
//! jobserver.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use firabi_ir::Module;
use rayon::ThreadPoolBuilder;

use crate::address_space;

/// With less FIR than this per thread, starting a thread costs more than it saves.
const FIR_BYTES_PER_THREAD: usize = 64 << 10;

/// How often a thread without a token asks again. Tokens become free as make's other jobs finish.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Tries to acquire a token, which is released when dropped. `None` means that none is free now,
/// and an error that none ever will be.
type Jobserver = dyn Fn() -> io::Result<Option<Box<dyn Send>>> + Send + Sync;

/// Unset outside a parallel make, and in the library.
static JOBSERVER: OnceLock<Box<Jobserver>> = OnceLock::new();

/// One for each thread but the first, which runs on the token that make spent on this process.
static TOKENS: Mutex<Vec<Token>> = Mutex::new(Vec::new());

struct Token {
    /// Whether the compilation that acquired it has ended.
    has_ended: Arc<AtomicBool>,
    _acquired: Box<dyn Send>,
}

/// Looks for a jobserver. A command calls this before it opens any file.
#[cfg(feature = "commands")]
pub(crate) fn join_make() {
    use jobserver::{Client, FromEnvErrorKind};

    // SAFETY: nothing in the process has opened a descriptor yet, so any that the environment
    // names and that is an open pipe came from the parent.
    let found = unsafe { Client::from_env_ext(true) };
    let jobserver: Box<Jobserver> = match found.client.map_err(|error| error.kind()) {
        Ok(client) => Box::new(move || Ok(client.try_acquire()?.map(|it| Box::new(it) as _))),
        Err(FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver) => return,
        // Make is running in parallel, but has not given this job access to the jobserver.
        Err(_) => Box::new(|| Err(io::ErrorKind::NotConnected.into())),
    };
    let _ = JOBSERVER.set(jobserver);
}

/// Releases all tokens before an abrupt exit. Otherwise make would lose them for the rest of the
/// build.
pub(crate) fn return_tokens() {
    let mut held = tokens();
    held.clear();
    // Keep the lock, or a waiting thread would acquire a token again at once.
    std::mem::forget(held);
}

fn tokens() -> MutexGuard<'static, Vec<Token>> {
    TOKENS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An estimate of the module's size as text, in bytes.
pub(crate) fn fir_bytes_of(module: &Module) -> usize {
    const BYTES_PER_VALUE: usize = 64;
    module.functions().map(|function| BYTES_PER_VALUE * function.body.value_count()).sum()
}

/// Runs `work` on a thread pool whose size suits this much FIR.
pub(crate) fn spread<T: Send>(fir_bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    let useful = (1 + fir_bytes / FIR_BYTES_PER_THREAD).min(address_space::most_threads());
    run_on(ThreadPoolBuilder::new(), useful, JOBSERVER.get().map(|it| &**it), work)
}

/// Runs `work` on as many threads as are allowed.
pub(crate) fn spread_fully<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    spread(usize::MAX, work)
}

fn run_on<T: Send>(
    pool: ThreadPoolBuilder,
    useful_threads: usize,
    jobserver: Option<&'static Jobserver>,
    work: impl FnOnce() -> T + Send,
) -> T {
    let end = End::default();
    // A worker that never starts has no work of its own, so the others do not miss it.
    let start = |worker: rayon::ThreadBuilder| {
        let thread = std::thread::Builder::new().stack_size(address_space::stack_bytes());
        if worker.index() == 0 {
            return thread.spawn(|| worker.run()).map(drop);
        }
        if worker.index() < useful_threads {
            let has_ended = end.0.clone();
            let _ =
                thread.spawn(move || wait_for_token(jobserver, &has_ended).then(|| worker.run()));
        }
        Ok(())
    };
    match pool.spawn_handler(start).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// When dropped, even by a panic, stops threads from waiting for tokens and releases the tokens
/// that are held.
#[derive(Default)]
struct End(Arc<AtomicBool>);

impl Drop for End {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
        tokens().retain(|token| !token.has_ended.load(Ordering::SeqCst));
    }
}

/// Whether one more thread may run.
fn wait_for_token(jobserver: Option<&Jobserver>, has_ended: &Arc<AtomicBool>) -> bool {
    let Some(try_acquire) = jobserver else { return true };
    loop {
        // The lock is held while asking, so that no token is acquired after all have been released.
        let mut held = tokens();
        if has_ended.load(Ordering::SeqCst) {
            return false;
        }
        match try_acquire() {
            Ok(Some(acquired)) => {
                held.push(Token { has_ended: has_ended.clone(), _acquired: acquired });
                return true;
            }
            Ok(None) => drop(held),
            Err(_) => return false,
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::time::Instant;

    use rayon::prelude::*;

    use super::*;

    /// Counts how many of six threads take part in work that continues until `expected` of them
    /// have.
    fn threads_used(useful: usize, jobserver: Option<Box<Jobserver>>, expected: usize) -> usize {
        let jobserver = jobserver.map(|jobserver| &*Box::leak(jobserver));
        run_on(ThreadPoolBuilder::new().num_threads(6), useful, jobserver, || {
            let (mut seen, start) = (HashSet::new(), Instant::now());
            while seen.len() < expected && start.elapsed() < Duration::from_secs(20) {
                seen.par_extend((0..60).into_par_iter().with_max_len(1).map(|_| {
                    std::thread::sleep(Duration::from_millis(2));
                    std::thread::current().id()
                }));
            }
            seen.len()
        })
    }

    #[test]
    fn small_work_gets_few_threads() {
        assert_eq!(threads_used(2, None, 2), 2);
    }

    #[test]
    fn a_withheld_jobserver_allows_one_thread() {
        let withheld = Box::new(|| Err(io::ErrorKind::NotConnected.into()));
        assert_eq!(threads_used(6, Some(withheld), 1), 1);
    }

    #[rstest::rstest]
    fn each_token_allows_one_more_thread_and_is_returned(#[values(0, 2)] tokens: usize) {
        // Each token is one more reference to this.
        let counter = Arc::new(());
        let weak = Arc::downgrade(&counter);
        let jobserver: Box<Jobserver> = Box::new(move || {
            Ok((weak.strong_count() <= tokens).then(|| Box::new(weak.upgrade()) as _))
        });
        assert_eq!(threads_used(6, Some(jobserver), 1 + tokens), 1 + tokens);
        assert_eq!(Arc::strong_count(&counter), 1);
    }
}
