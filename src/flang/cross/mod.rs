//! flang's front end was built for a 64-bit little-endian host, and assumes one in places that the
//! FIR no longer shows. The pass `host-assumptions` deals with those that it does show.

mod dump;
pub(crate) mod folded_constants;
pub(crate) mod intrinsic_modules;
mod scopes;
