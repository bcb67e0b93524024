//! The inlining rules of the dialects that we know.

mod byval;
mod fir;
mod gpu;
mod legality;
mod stack;

pub use fir::FirInlining;
pub use gpu::GpuInlining;
pub use stack::fixed_slot_type;
