//! The types that no convention of a target can pass, because its C compilers lack them or disagree
//! about them. Any plan for one would be a guess.

use super::value::Value;
use crate::{Arch, FloatKind, Target, Type};

/// Unions and empty records can repeat a member without growing, so that a walk over a small value
/// could take exponential time. This many fields are allowed beyond those that its size explains.
const SPARE_FIELDS: u64 = 1 << 16;

/// gcc aligns the next argument for it, and clang does not.
pub(super) const ALIGNED_EMPTY_RECORD: &str = "an empty record that is aligned to two words";

/// Describes why the value cannot be passed, even as a member of another.
pub(super) fn unpassable(target: &Target, value: &Value) -> Option<String> {
    let what = match value.ty {
        Type::Int { bits: 128, .. } if !target.has_int128() => "a 128-bit integer",
        Type::Vector { len, .. } => return unpassable_vector(target, value, len),
        // This is the limit of a thread's local memory.
        _ if value.size > 512 << 10 && target.arch() == Arch::Nvptx64 => "more than 512 KiB",
        _ if value.field_count > value.size.saturating_mul(512).saturating_add(SPARE_FIELDS) => {
            "a type with so many overlapping members"
        }
        // Microsoft's C has none, and CUDA and HIP give one a byte.
        Type::Record(_) if value.size == 0 && (target.is_msvc() || target.is_gpu()) => {
            "an empty record"
        }
        // C leaves their behaviour undefined.
        Type::Record(_) if value.size == 0 && value.has_flexible_array => {
            "a record with nothing but a flexible array"
        }
        Type::Record(_) if value.size != 0 && value.members().all(|it| it.is_padding()) => {
            "a record with nothing but padding"
        }
        _ => return None,
    };
    Some(what.into())
}

fn unpassable_vector(target: &Target, vector: &Value, lanes: u32) -> Option<String> {
    let lane = vector.element();
    let has_lanes = match (&lane.ty, lanes) {
        // `__m64`, `int64x1_t` and `float64x1_t`.
        (Type::Int { bits: 64, .. }, 1) => {
            matches!(target.arch(), Arch::X86_64 | Arch::AArch64 | Arch::Arm)
        }
        (Type::Float(FloatKind::Double), 1) => target.arch() == Arch::AArch64,
        _ => lanes > 1 && lanes.is_power_of_two() && lane.size <= 8,
    };
    if !target.vector_sizes().contains(&vector.size) {
        return Some(format!("with this CPU and its features, a vector of {} bytes", vector.size));
    }
    (!has_lanes).then(|| format!("a {}", vector.ty))
}
