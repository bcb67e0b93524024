//! LoongArch: Procedure Call Standard for the LoongArch Architecture, "Passing Arguments" and
//! "Returning".
//!
//! The rules are equivalent to RISC-V's, with GRLEN for XLEN and FRLEN for FLEN. There are eight
//! registers of each kind, a pair that holds a real is flattened, and a 32-bit integer is
//! sign-extended even if it is unsigned.

use super::riscv::RiscV;
use crate::Target;

pub(super) fn rules(target: &Target) -> RiscV {
    RiscV::new(target)
}
