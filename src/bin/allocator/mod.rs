//! The allocator of `firabi` and `firabi-fc`, which LLVM uses too.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// LLVM's libraries allocate as they are loaded, long before `main`. This runs before them.
#[cfg(target_os = "linux")]
#[unsafe(link_section = ".preinit_array")]
#[used]
static BEFORE_ANY_ALLOCATION: extern "C" fn() = {
    /// mimalloc reserves a gigabyte at a time. Under a memory limit, that can leave no room for
    /// stacks.
    extern "C" fn reserve_in_small_steps_under_a_limit() {
        const STEP_IN_KIB: std::ffi::c_long = 32 << 10;
        if firabi::commands::has_memory_limit() {
            // SAFETY: it only stores the value, and no other thread exists yet.
            unsafe {
                mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_arena_reserve, STEP_IN_KIB);
            }
        }
    }
    reserve_in_small_steps_under_a_limit
};
