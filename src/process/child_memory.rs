//! Settings for glibc's allocator in the programs that we start.

use std::process::Command;

const SETTING: &str = "GLIBC_TUNABLES";

/// Huge pages for the heap, and longer lists of freed blocks. The front end and the linker make
/// many small objects, and lose about a tenth of their time without these.
const TUNABLES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=2000";

/// Tunes the allocator, unless the user has set the variable or the address space is limited. Other
/// C libraries ignore the variable.
pub(crate) fn tune(command: &mut Command) -> &mut Command {
    let is_left_alone =
        std::env::var_os(SETTING).is_some() || crate::address_space::room().is_some();
    if is_left_alone { command } else { command.env(SETTING, TUNABLES) }
}
