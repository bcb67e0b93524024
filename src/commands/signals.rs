//! Turns signals into events for the main thread, which does nothing but wait for one.

use std::cell::Cell;
use std::ffi::c_int;
use std::io::{self, PipeReader, Read};
use std::os::fd::IntoRawFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering};

use firabi_ir::Activity;

/// The signals that other processes send, and that terminate the process by default.
fn interruptions() -> impl Iterator<Item = c_int> {
    use libc::*;
    #[cfg(target_os = "linux")]
    let others = [SIGIO, SIGPWR, SIGSTKFLT].into_iter().chain(SIGRTMIN()..=SIGRTMAX());
    #[cfg(not(target_os = "linux"))]
    let others = [];
    let requests = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    requests.into_iter().chain([SIGALRM, SIGPROF, SIGSYS, SIGVTALRM, SIGXCPU]).chain(others)
}

const CRASHES: [(c_int, &str); 6] = [
    (libc::SIGABRT, "SIGABRT, which is also how a lack of memory ends"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGTRAP, "SIGTRAP"),
];
/// No signal has this number.
const FINISHED: u8 = 0;

/// The write end of the pipe by which handlers notify the main thread. It is never closed.
static NOTICES: AtomicI32 = AtomicI32::new(-1);
static INTERRUPTED_BY: AtomicI32 = AtomicI32::new(0);
static CRASHED_IN: OnceLock<Activity> = OnceLock::new();
thread_local!(static IS_WATCHING: Cell<bool> = const { Cell::new(false) });

pub(super) enum Event {
    Finished,
    Interrupted(c_int),
    Crashed(&'static str, Activity),
}

pub(super) struct Events(PipeReader);

impl Events {
    pub fn watch() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        NOTICES.store(writer.into_raw_fd(), Ordering::SeqCst);
        // `crashed` never returns, so it must not run on this thread.
        mask_crashes(libc::SIG_BLOCK);
        IS_WATCHING.set(true);
        // A signal that already has a handler, such as a profiler's, is not fatal.
        let is_fatal = |&signal: &c_int| disposition(signal) == libc::SIG_DFL;
        interruptions().filter(is_fatal).for_each(|signal| handle(signal, interrupted));
        CRASHES.into_iter().for_each(|(signal, _)| handle(signal, crashed));
        // A write past the file size limit then fails with an error, like a write to a full disk.
        handle(libc::SIGXFSZ, passed_over);
        Ok(Self(reader))
    }

    pub fn wait(mut self) -> Event {
        let mut notice = [FINISHED];
        self.0.read_exact(&mut notice).expect("the pipe stays open");
        let signal = c_int::from(notice[0]);
        match CRASHES.into_iter().find(|crash| crash.0 == signal) {
            Some((_, name)) => Event::Crashed(name, CRASHED_IN.get().copied().unwrap_or_default()),
            // The work may end first, because the same signal has killed a tool.
            None => match INTERRUPTED_BY.load(Ordering::SeqCst) {
                0 => Event::Finished,
                signal => Event::Interrupted(signal),
            },
        }
    }
}

/// Unblocks the crash signals. The working thread inherits their mask from the main thread.
pub(super) fn begin_work() {
    mask_crashes(libc::SIG_UNBLOCK);
}

fn mask_crashes(how: c_int) {
    // SAFETY: the set is initialised before it is read, and all pointers are live or null.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        CRASHES.into_iter().for_each(|(signal, _)| _ = libc::sigaddset(&mut set, signal));
        libc::pthread_sigmask(how, &set, std::ptr::null_mut());
    }
}

pub(super) fn announce_finish() {
    notify(FINISHED);
}

/// Ends the process as `signal` would have, so that make and the shell stop too.
pub(super) fn die_by(signal: c_int) -> ! {
    // SAFETY: neither call has a precondition.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    crate::process::exit_at_once(128 + signal as u8)
}

fn disposition(signal: c_int) -> libc::sighandler_t {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction
    }
}

/// Installs a handler. A signal that the parent left ignored, as `nohup` does, stays ignored.
fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    if disposition(signal) == libc::SIG_IGN {
        return;
    }
    // SAFETY: all zeros is a valid `sigaction`, and each handler does only what a handler may.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as libc::sighandler_t;
        // Rust gives each thread an alternate signal stack, so handlers run even after a stack
        // overflow.
        action.sa_flags = libc::SA_RESTART | libc::SA_ONSTACK;
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

fn notify(notice: u8) {
    // SAFETY: the buffer is the one byte that is written.
    unsafe { libc::write(NOTICES.load(Ordering::SeqCst), (&raw const notice).cast(), 1) };
}

extern "C" fn interrupted(signal: c_int) {
    INTERRUPTED_BY.store(signal, Ordering::SeqCst);
    notify(signal as u8);
}

extern "C" fn crashed(signal: c_int) {
    // `abort` unblocks its signal, so it can reach the main thread. That thread must exit here,
    // since no other would end the process.
    if IS_WATCHING.get() {
        const MESSAGE: &str = "firabi: error: out of memory\n";
        // SAFETY: the buffer is the message, and a handler may make both calls.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(super::bug::STATUS.into());
        }
    }
    let _ = CRASHED_IN.set(Activity::current());
    notify(signal as u8);
    loop {
        // SAFETY: it has no preconditions.
        unsafe { libc::pause() };
    }
}

extern "C" fn passed_over(_: c_int) {}
