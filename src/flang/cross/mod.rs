//! flang's front end assumes a 64-bit little-endian target, like its host. This module handles the
//! assumptions that cannot be seen in the FIR, and the pass `host-assumptions` those that can.

mod dump;
pub(crate) mod folded_constants;

mod scopes;
