//! The operations whose syntax no format string can give: a parser and a printer side by side.

mod calls;
mod control;
mod data;
mod gpu;

use calls::{CALL, LAUNCH, LAUNCH_REGION};
use control::{CONCURRENT_LOOP, DO_LOOP, IF, ITERATE_WHILE, SWITCH};
use data::{ALLOCATION, CONSTANT, COORDINATE, FIELD, PREFETCH, RANGE, STRING};
use gpu::{ATOMIC, CUDA_LAUNCH, EXCHANGE, EXCHANGE_PART, KERNEL_LOOP, TRANSFER};

use super::Custom;
use crate::code::ops::Custom as Name;

pub(super) fn named(name: Name) -> Custom {
    match name {
        Name::Allocation => ALLOCATION,
        Name::Atomic => ATOMIC,
        Name::Call => CALL,
        Name::ConcurrentLoop => CONCURRENT_LOOP,
        Name::Constant => CONSTANT,
        Name::Coordinate => COORDINATE,
        Name::CudaLaunch => CUDA_LAUNCH,
        Name::DoLoop => DO_LOOP,
        Name::Exchange => EXCHANGE,
        Name::ExchangePart => EXCHANGE_PART,
        Name::KernelLoop => KERNEL_LOOP,
        Name::Field => FIELD,
        Name::If => IF,
        Name::IterateWhile => ITERATE_WHILE,
        Name::Launch => LAUNCH,
        Name::LaunchRegion => LAUNCH_REGION,
        Name::Prefetch => PREFETCH,
        Name::Range => RANGE,
        Name::String => STRING,
        Name::Switch => SWITCH,
        Name::Transfer => TRANSFER,
    }
}
