//! Starts other programs, and stops them all if we must end early.

use std::collections::HashSet;
use std::ffi::c_int;
use std::io;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

/// How long a child has to clean up after SIGTERM, before it gets SIGKILL.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(2);

/// Locked for reading while a child starts. [`stop_all`] locks it for writing and never unlocks it.
static STARTING: RwLock<()> = RwLock::new(());

/// Like [`Command`]'s own methods, except that none starts a program once [`stop_all`] has begun.
pub(crate) trait Supervised {
    fn start(&mut self) -> io::Result<Child>;

    fn run(&mut self) -> io::Result<ExitStatus> {
        self.start()?.wait()
    }

    /// Collects both output streams.
    fn ask(&mut self) -> io::Result<Output>;
}

impl Supervised for Command {
    fn start(&mut self) -> io::Result<Child> {
        let _allowed = STARTING.read().unwrap_or_else(PoisonError::into_inner);
        self.spawn()
    }

    fn ask(&mut self) -> io::Result<Output> {
        let piped = self.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        piped.start()?.wait_with_output()
    }
}

/// Terminates all descendant processes. They share our process group so that the terminal's signals
/// reach them, and must therefore be signalled one by one.
pub(crate) fn stop_all() {
    adopt_orphans();
    // A thread that crashes while starting a program never releases the lock, hence the timeout.
    let start = Instant::now();
    while STARTING.try_write().map(std::mem::forget).is_err() && start.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
    let (this, start) = (std::process::id(), Instant::now());
    let mut family = HashSet::from([this]);
    // A scan of `/proc` can miss a process that starts meanwhile, so `waitpid` decides when all are
    // gone.
    while has_children() && start.elapsed() < 2 * GRACE {
        let (running, mut found) = (running_processes(), Vec::new());
        while let Some(&(child, _)) =
            running.iter().find(|(it, parent)| family.contains(parent) && !family.contains(it))
        {
            family.insert(child);
            found.push(child);
        }
        found.into_iter().for_each(|child| send(libc::SIGTERM, child));
        if start.elapsed() > GRACE {
            let left =
                running.iter().map(|it| it.0).filter(|it| *it != this && family.contains(it));
            left.for_each(|child| send(libc::SIGKILL, child));
        }
        std::thread::sleep(POLL);
    }
}

/// The id of each running process, with that of its parent.
fn running_processes() -> Vec<(u32, u32)> {
    let describe = |entry: std::fs::DirEntry| {
        let process = entry.file_name().to_str()?.parse().ok()?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        // The program's name comes first, in parentheses, and may hold anything.
        let fields = String::from_utf8_lossy(status.rsplit(|&byte| byte == b')').next()?);
        let mut fields = fields.split_whitespace();
        (fields.next()? != "Z").then_some((process, fields.next()?.parse().ok()?))
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect()
}

fn send(signal: c_int, process: u32) {
    // SAFETY: it has no preconditions.
    unsafe { libc::kill(process as libc::pid_t, signal) };
}

/// Makes orphaned descendants our own children from now on, so that they can still be found.
fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes one integer and no pointer.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Reaps the children that have exited, so any other thread that waits for one gets an error.
fn has_children() -> bool {
    loop {
        // SAFETY: the pointer to the status may be null.
        match unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
            0 => return true,
            -1 => return false,
            _ => {}
        }
    }
}
