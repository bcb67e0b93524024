//! AMD GPUs: LLVM's User Guide for AMDGPU Backend, "Kernel Functions" and "Non-Kernel Functions".
//! The guide leaves the treatment of aggregates to clang, whose rules these are.

use super::gpu::Mirror;
use super::value::{Value, integer};
use super::{Role, Rules};
use crate::{Argument, Piece, Return, Type};

const CONSTANT_SPACE: u32 = 4;
const PRIVATE_SPACE: u32 = 5;

/// LLVM aligns `i128` to 8 bytes, though C aligns it to 16.
const MAX_SCALAR_ALIGN: u64 = 8;

/// How many 32-bit registers aggregates may use. The arguments and the result each have this many.
const REGISTERS: u64 = 16;

/// An unnamed record is spelled out field by field, so its size has a limit.
const LARGEST_UNNAMED: u64 = 512 << 10;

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
        } else if value.has_flexible_array {
            in_private_memory(value)
        } else if let Some(piece) = value.unwrapped().or_else(|| packed_into_registers(value)) {
            Return::one(piece)
        } else if registers_within(value, REGISTERS).is_some() {
            Return::one(value.whole(Mirror::new(value, MAX_SCALAR_ALIGN).ty))
        } else {
            in_private_memory(value)
        }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        let budget = if role == Role::Result { REGISTERS } else { self.registers_left };
        let is_split = value.size > 8
            && value.single_element().is_none()
            && registers_within(value, budget).is_some();
        match role {
            Role::Named if value.has_flexible_array => Some("a record with a flexible array"),
            Role::Unnamed if value.size > LARGEST_UNNAMED => Some("more than 512 KiB after `...`"),
            _ if is_split || role == Role::Unnamed => {
                Mirror::new(value, MAX_SCALAR_ALIGN).refusal()
            }
            _ => None,
        }
    }

    /// LLVM copies these to a buffer, each as a value of its own type.
    fn unnamed(&mut self, value: &Value) -> Argument {
        match value.is_aggregate() {
            true => Argument::one(value.whole(Mirror::new(value, MAX_SCALAR_ALIGN).ty)),
            false => Argument::Direct { extension: None },
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            self.spend(registers_within(value, REGISTERS).unwrap_or(REGISTERS));
            Argument::Direct { extension: value.extension_to(32) }
        } else if let Some(piece) = value.unwrapped() {
            // This does not count against the register budget, although the bare scalar would.
            Argument::one(piece)
        } else if let Some(piece) = packed_into_registers(value) {
            self.spend(value.size.div_ceil(4));
            Argument::one(piece)
        } else if let Some(registers) = registers_within(value, self.registers_left) {
            self.spend(registers);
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

fn in_private_memory(value: &Value) -> Return {
    Return::Pointer { align: value.align, address_space: PRIVATE_SPACE }
}

/// Estimates the registers needed, unless that is over the budget. Each member of a struct or
/// union and each lane of a vector starts a new register, but the elements of an array and 16-bit
/// lanes are packed.
fn registers_within(value: &Value, budget: u64) -> Option<u64> {
    let registers = match value.ty {
        Type::Record(_) => value.fields.iter().try_fold(0, |used, field| {
            Some(used + registers_within(&field.value, budget - used)?)
        })?,
        Type::Vector { len, .. } if value.element().size == 1 => len.into(),
        _ => value.size.div_ceil(4),
    };
    (registers <= budget).then_some(registers)
}
