//! What the fuzz targets check, and how their inputs are made. `scripts/fuzz` runs them.

mod checks;
mod seeds;
mod structure;
mod text;

pub use checks::{check_parser, check_pipeline};
pub use seeds::seeds;
pub use structure::mutate_structure;
pub use text::mutate_text;

/// Replaces the first `size` bytes of `data` with a mutant, and returns its size if it fits in `room`.
pub fn mutate_in_place(data: &mut [u8], size: usize, room: usize, seed: u32) -> Option<usize> {
    let (fir, random) = (&data[..size], &mut fastrand::Rng::with_seed(seed.into()));
    let valid = (random.u8(..4) > 0).then(|| mutate_structure(fir, random)).flatten();
    let mutant = valid.unwrap_or_else(|| mutate_text(fir, random));
    data[..room].get_mut(..mutant.len())?.copy_from_slice(&mutant);
    Some(mutant.len())
}
