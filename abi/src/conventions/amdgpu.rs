//! AMD GPUs: LLVM's User Guide for AMDGPU Backend, "Kernel Functions" and "Non-Kernel Functions".
//! The guide leaves the treatment of aggregates to clang, whose rules these are.

use super::Rules;
use super::gpu::Mirror;
use super::value::{Value, integer};
use crate::{Argument, Piece, Return, Type};

const CONSTANT_SPACE: u32 = 4;
const PRIVATE_SPACE: u32 = 5;

/// LLVM aligns `i128` to 8 bytes, though C aligns it to 16.
const MAX_SCALAR_ALIGN: u64 = 8;

/// How many 32-bit registers aggregates may use. The arguments and the result each have this many.
const REGISTERS: u64 = 16;

/// A kernel's arguments are all in a constant buffer that the launch fills.
pub(super) struct Kernel;

impl Rules for Kernel {
    fn result(&mut self, _: &Value) -> Return {
        unreachable!("`plan` refuses a kernel with a result")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            return Argument::Direct { extension: None };
        }
        let in_buffer = Argument::Constant { align: value.align, address_space: CONSTANT_SPACE };
        value.unwrapped().map_or(in_buffer, Argument::one)
    }
}

pub(super) struct Device {
    registers_left: u64,
}

impl Device {
    pub fn new() -> Self {
        Self { registers_left: REGISTERS }
    }

    fn spend(&mut self, registers: u64) {
        self.registers_left = self.registers_left.saturating_sub(registers);
    }
}

impl Rules for Device {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            Return::Direct { extension: value.extension_to(32) }
        } else if let Some(piece) = value.unwrapped().or_else(|| packed_into_registers(value)) {
            Return::one(piece)
        } else if fits(value, REGISTERS) {
            Return::one(value.whole(Mirror::new(value, MAX_SCALAR_ALIGN).ty))
        } else {
            Return::Pointer { align: value.align, address_space: PRIVATE_SPACE }
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            self.spend(registers(value));
            Argument::Direct { extension: value.extension_to(32) }
        } else if let Some(piece) = value.unwrapped() {
            // This does not count against the register budget, although the bare scalar would.
            Argument::one(piece)
        } else if let Some(piece) = packed_into_registers(value) {
            self.spend(value.size.div_ceil(4));
            Argument::one(piece)
        } else if fits(value, self.registers_left) {
            self.spend(registers(value));
            Argument::Pieces { pieces: Mirror::new(value, MAX_SCALAR_ALIGN).members }
        } else {
            Argument::Constant { align: value.align, address_space: PRIVATE_SPACE }
        }
    }
}

/// An aggregate of up to 8 bytes as integers.
fn packed_into_registers(value: &Value) -> Option<Piece> {
    match value.size {
        1..=2 => Some(value.whole(integer(2))),
        3..=4 => Some(value.whole(integer(4))),
        5..=8 => Some(value.as_array(integer(4), 4)),
        _ => None,
    }
}

fn fits(value: &Value, budget: u64) -> bool {
    // A register covers at most 16 bytes, padding included, so a huge value need not be walked.
    value.size <= 16 * budget && registers(value) <= budget
}

/// Estimates the registers needed. Each field of a record starts a new register, but the elements
/// of an array are packed.
fn registers(value: &Value) -> u64 {
    match value.ty {
        Type::Record(_) => value.members.iter().map(|(_, field)| registers(field)).sum(),
        _ => value.size.div_ceil(4),
    }
}
