//! Fits stacks and threads into a limit on the address space, which batch systems set with
//! `ulimit -v` or `ulimit -d`.
//!
//! Memory that is reserved but unused is normally free, but it counts in full against such a limit.

/// The parser, the passes and LLVM recurse on nested input. Only the pages in use cost memory.
const LARGEST_STACK_BYTES: usize = 256 << 20;
const SMALLEST_STACK_BYTES: usize = 8 << 20;

/// The approximate size of firabi's code and LLVM's libraries.
const CODE_BYTES: usize = 320 << 20;

/// The bytes that are left for the heap and the stacks together, if there is a limit.
pub(crate) fn room() -> Option<usize> {
    let limit = |resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the pointer is to a live value, which a failure leaves as it is.
        unsafe { libc::getrlimit(resource, &mut limit) };
        usize::try_from(limit.rlim_cur).ok().filter(|_| limit.rlim_cur != libc::RLIM_INFINITY)
    };
    let all = limit(libc::RLIMIT_AS).map(|bytes| bytes.saturating_sub(CODE_BYTES));
    all.into_iter().chain(limit(libc::RLIMIT_DATA)).min()
}

/// The size of each compiling thread's stack.
pub(crate) fn stack_bytes() -> usize {
    let share = room().map_or(usize::MAX, |room| room / 16);
    share.clamp(SMALLEST_STACK_BYTES, LARGEST_STACK_BYTES)
}

/// The maximum number of compiling threads. Their stacks take at most a quarter of [`room`].
pub(crate) fn most_threads() -> usize {
    room().map_or(usize::MAX, |room| (room / 4 / stack_bytes()).saturating_sub(1).max(1))
}
