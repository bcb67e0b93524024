//! The threads of one compilation: no more than its size can use, or than make's jobserver allows.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use firabi_ir::Module;
use rayon::ThreadPoolBuilder;

use crate::address_space;

/// With less FIR than this for each, a thread costs more to start than it saves.
const FIR_BYTES_PER_THREAD: usize = 64 << 10;

/// How often a thread that has no token asks again. Make's other jobs end one by one.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Gives a token that is returned when it is dropped, or none for now. An error means none ever.
type Jobserver = dyn Fn() -> io::Result<Option<Box<dyn Send>>> + Send + Sync;

/// Unset outside a parallel make, and in the library.
static JOBSERVER: OnceLock<Box<Jobserver>> = OnceLock::new();

/// One for each thread but the first, which runs on the token that make spent on this process.
static TOKENS: Mutex<Vec<Token>> = Mutex::new(Vec::new());

struct Token {
    /// Whether the work that it was taken for has ended.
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
        // Make runs several jobs, and has not given this one the means to ask for more.
        Err(_) => Box::new(|| Err(io::ErrorKind::NotConnected.into())),
    };
    let _ = JOBSERVER.set(jobserver);
}

/// For a process that must end at once: make would miss the tokens for the rest of the build.
pub(crate) fn return_tokens() {
    let mut held = tokens();
    held.clear();
    // A thread that is waiting for one would take it straight back.
    std::mem::forget(held);
}

fn tokens() -> MutexGuard<'static, Vec<Token>> {
    TOKENS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// About how long the module would be as text.
pub(crate) fn fir_bytes_of(module: &Module) -> usize {
    const BYTES_PER_VALUE: usize = 64;
    module.functions().map(|function| BYTES_PER_VALUE * function.body.value_count()).sum()
}

/// Runs `work` on a pool of threads that suits so many bytes of FIR.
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

/// Stops the waiting for tokens and returns those that are held, after a panic too.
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
        // Held while asking, so that no token arrives after the last has been returned.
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

    /// How many of six threads take part in work that goes on until `expected` of them have.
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
