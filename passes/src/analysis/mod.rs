//! Questions that passes and the emitter ask about code. Nothing here changes it.

pub mod allocations;
pub mod call_graph;
pub mod cost;
pub mod cycles;
pub mod dummies;
pub mod effects;
pub mod exposure;
pub mod linear;
pub mod nesting;
pub mod origin;
pub mod overlap;
pub mod processor;
pub mod provenance;
pub mod recursion;
pub mod sameness;
pub mod scope_numbers;
pub mod shapes;
pub mod symbols;
pub mod synchronisation;
pub mod temporaries;
pub mod users;
