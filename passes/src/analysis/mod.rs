//! Questions that passes and the emitter ask about code. Nothing here changes it.

pub mod origin;
pub mod shapes;
