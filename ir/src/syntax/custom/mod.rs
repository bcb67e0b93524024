//! The operations whose syntax no format string can give: a parser and a printer side by side.

mod calls;
mod control;
mod data;
mod gpu;

pub use calls::{CALL, LAUNCH, LAUNCH_REGION};
pub use control::{CONCURRENT_LOOP, DO_LOOP, IF, ITERATE_WHILE, SWITCH};
pub use data::{ALLOCATION, CONSTANT, COORDINATE, FIELD, PREFETCH, RANGE, STRING};
pub use gpu::{ATOMIC, CUDA_LAUNCH, TRANSFER};
