//! What firabi knows about flang: its names, its runtime's functions and its descriptions of types.

pub mod names;
