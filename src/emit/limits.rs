//! The sizes past which LLVM would run out of memory or time. `docs/robustness.md` states them.

use firabi_abi::{Arch, Os, Target};

use super::{Emitted, Failure};

pub struct Limit {
    what: &'static str,
    bytes: u64,
}

pub const WRITTEN_DATA: Limit = Limit { what: "data that must be written out", bytes: 2 << 30 };
pub const COPIED_ARGUMENT: Limit = Limit { what: "an argument that is copied", bytes: 1 << 30 };
/// LLVM takes such a value apart, scalar by scalar.
pub const DIRECT_VALUE: Limit =
    Limit { what: "an argument or result that is not passed in memory", bytes: 16 << 10 };

/// Where LLVM counts a frame's bytes in 32 bits. The rest of 2 GiB is left for what it adds itself.
pub fn stack_frame(target: &Target) -> Option<Limit> {
    let is_unlimited = match target.arch() {
        Arch::X86_64 | Arch::PowerPc64 | Arch::PowerPc64Le | Arch::S390x => true,
        Arch::AArch64 => target.os() != Os::Windows,
        _ => false,
    };
    (!is_unlimited).then_some(Limit { what: "a function's stack slots", bytes: 2_000_000_000 })
}

/// How many separate pieces a constant may have, in a body with so many values. One that is put into
/// itself over and over doubles each time.
pub fn constant_pieces(values: usize) -> u64 {
    1024 * (64 + values as u64)
}

impl Limit {
    pub fn check(&self, size: u64) -> Emitted<()> {
        let Self { what, bytes } = *self;
        match size <= bytes {
            true => Ok(()),
            false => Err(Failure(format!("{what} may take {bytes} bytes, and this takes {size}"))),
        }
    }
}
