//! Random function signatures and their C declarations, and the other tools of differential tests.

mod c;
mod comparison;
mod declaration;
mod disputes;
mod generator;
mod lowered;
mod notation;
mod palette;
mod scalars;
mod tools;
mod vector_units;

use firabi_abi::Signature;

pub use c::{BitField, CTypes};
pub use comparison::Difference;
pub use declaration::{Declaration, named_types};
pub use disputes::{without_disputed_values, without_gcc_faults};
pub use generator::Generator;
pub use lowered::{Lowered, Slot};
pub use notation::{parse_signature, parse_type};
pub use palette::Palette;
pub use scalars::{Scalar, scalars};
pub use tools::{clang, for_known_targets, for_vector_units, llc, output};
pub use vector_units::{VECTOR_UNITS, VectorUnit};

/// The signature without the arguments that stand for its `...`.
pub fn prototype_of(call: &Signature) -> Signature {
    let mut prototype = call.clone();
    prototype.arguments.truncate(call.named());
    prototype.unnamed = 0;
    prototype
}

/// How many arguments and results a signature has.
pub fn value_count(signature: &Signature) -> usize {
    signature.arguments.len() + signature.result.iter().len()
}

/// The seed of a test's signatures: `FIRABI_SEED`, or 1.
pub fn seed() -> u64 {
    setting("FIRABI_SEED").unwrap_or(1)
}

/// How many signatures a test tries on each target: `FIRABI_SIGNATURES`, or its own `default`.
pub fn count(default: usize) -> usize {
    setting("FIRABI_SIGNATURES").map_or(default, |count| count as usize)
}

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|error| panic!("{name}={text}: {error}")))
}
