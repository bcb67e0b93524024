//! 32-bit x86: System V Application Binary Interface, Intel386 Architecture Processor Supplement,
//! "Parameter Passing and Returning Values". Every argument is on the stack.

use super::Rules;
use super::value::{Value, integer};
use crate::{Argument, FloatKind, Os, PieceType, Return, Target, Type};

pub(super) struct X86 {
    /// FreeBSD and OpenBSD depart from the psABI and return small records in registers.
    small_results_in_registers: bool,
    /// gcc gives a value that needs 16-byte alignment an aligned slot, as the psABI says. clang
    /// does not.
    aligns_slots: bool,
}

impl X86 {
    pub fn new(target: &Target) -> Self {
        let clang_is_native = matches!(target.os(), Os::FreeBsd | Os::OpenBsd);
        Self { small_results_in_registers: clang_is_native, aligns_slots: !clang_is_native }
    }
}

impl Rules for X86 {
    fn result(&mut self, value: &Value) -> Return {
        if !value.is_aggregate() {
            return Return::Direct { extension: value.extension_to(32) };
        }
        if value.size == 0 && self.small_results_in_registers {
            return Return::Ignored;
        }
        // A float _Complex is in %eax and %edx, and other aggregates in memory.
        let in_registers = value.ty == Type::Complex(FloatKind::Single)
            || self.small_results_in_registers && is_register_sized(value);
        if !in_registers {
            return value.in_memory();
        }
        let ty = match value.single_element().and_then(Value::scalar_type) {
            Some(ty @ (PieceType::Float(_) | PieceType::Pointer(_))) => ty,
            _ => integer(value.size),
        };
        Return::one(value.whole(ty))
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            Argument::Direct { extension: value.extension_to(32) }
        } else if value.size == 0 {
            Argument::Ignored
        } else if is_like_separate_arguments(value) {
            Argument::Pieces { pieces: value.leaf_pieces() }
        } else {
            let aligned = self.aligns_slots && value.align >= 16;
            Argument::StackCopy { align: if aligned { value.align } else { 4 } }
        }
    }
}

/// Whether the value and each of its members, at any depth, has 1, 2, 4 or 8 bytes.
fn is_register_sized(value: &Value) -> bool {
    matches!(value.size, 1 | 2 | 4 | 8)
        && value.members.iter().all(|(_, member)| is_register_sized(member))
}

/// Whether passing a small record's fields one by one gives the same stack layout as copying it.
/// LLVM optimises separate fields better.
fn is_like_separate_arguments(value: &Value) -> bool {
    let fills_slots = |field: &Value| match field.ty {
        Type::Complex(kind) => matches!(kind.bytes(), 4 | 8),
        _ => !field.is_aggregate() && matches!(field.size, 4 | 8),
    };
    matches!(value.ty, Type::Record(_))
        && value.size <= 16
        && value.members.iter().all(|(_, field)| fills_slots(field))
        && value.members.iter().map(|(_, field)| field.size).sum::<u64>() == value.size
}
