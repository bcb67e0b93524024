//! Living within a limit on the address space, as batch systems set with `ulimit -v` or `ulimit -d`.
//!
//! Memory that is only reserved costs nothing otherwise, but counts in full against such a limit.

/// The parser, the passes and LLVM recurse on nested input. Only the pages in use cost memory.
const LARGEST_STACK_BYTES: usize = 256 << 20;
const SMALLEST_STACK_BYTES: usize = 8 << 20;

/// About what our code and LLVM's libraries take.
const CODE_BYTES: usize = 320 << 20;

/// How many bytes the heap and the stacks may have between them, if there is a limit.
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

/// How many threads may compile side by side. Their stacks take a quarter of the room at most.
pub(crate) fn most_threads() -> usize {
    room().map_or(usize::MAX, |room| (room / 4 / stack_bytes()).saturating_sub(1).max(1))
}
