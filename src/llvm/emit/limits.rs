//! The sizes past which LLVM would run out of memory or time. `docs/robustness.md` states them.

use firabi_abi::{Arch, Os, Target};

use super::{Emitted, Failure};

pub struct Limit {
    what: &'static str,
    bytes: u64,
}

pub const WRITTEN_DATA: Limit = Limit { what: "data that must be written out", bytes: 2 << 30 };
pub const COPIED_ARGUMENT: Limit = Limit { what: "an argument that is copied", bytes: 1 << 30 };
/// LLVM splits such a value into its scalars.
pub const DIRECT_VALUE: Limit =
    Limit { what: "an argument or result that is not passed in memory", bytes: 16 << 10 };

pub fn stack_frame(target: &Target) -> Option<Limit> {
    let bytes = match target.arch() {
        Arch::X86_64 => return None,
        // With terabytes, LLVM runs out of registers or takes an instruction for every 16 MB.
        Arch::PowerPc64 | Arch::PowerPc64Le | Arch::S390x => 64 << 30,
        Arch::AArch64 if target.os() != Os::Windows => 64 << 30,
        // LLVM counts these frames in 32 bits. The rest of 2 GiB is left for the slots that LLVM
        // adds.
        _ => 2_000_000_000,
    };
    Some(Limit { what: "a function's stack slots", bytes })
}

/// The most pieces that a constant may have, in a body with this many values. A constant that is
/// repeatedly inserted into itself doubles in size each time.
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
