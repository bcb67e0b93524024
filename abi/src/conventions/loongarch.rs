//! LoongArch: Procedure Call Standard for the LoongArch Architecture, "Passing Arguments" and
//! "Returning".
//!
//! Its case analysis comes to RISC-V's rules, with GRLEN for XLEN and FRLEN for FLEN: eight
//! registers of each kind, flattened pairs that hold a real, and 32-bit integers sign-extended
//! whatever their type.

use super::riscv::RiscV;
use crate::Target;

pub(super) fn rules(target: &Target) -> RiscV {
    RiscV::new(target)
}
