//! 32-bit x86: System V Application Binary Interface, Intel386 Architecture Processor Supplement,
//! "Parameter Passing and Returning Values". Every argument is on the stack.

use super::value::{Value, integer};
use super::{Role, Rules};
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

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        // clang passes only the largest member, and so leaves too little room on the stack.
        let is_cut_short = value.is_union() && value.fields.len() > 1 && fields_fill_slots(value);
        (is_cut_short && !self.aligns_slots && role != Role::Result)
            .then_some("an aligned union whose members' sizes add up to its own")
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if !value.is_aggregate() {
            Argument::Direct { extension: value.extension_to(32) }
        } else if value.size == 0 {
            Argument::Ignored
        } else if fields_fill_slots(value) && (!value.is_union() || value.fields.len() == 1) {
            Argument::Pieces { pieces: value.leaf_pieces() }
        } else {
            let aligned = self.aligns_slots && holds_aligned_scalar(value);
            Argument::StackCopy { align: if aligned { value.align } else { 4 } }
        }
    }
}

/// Whether the value and each of its members, at any depth, has 1, 2, 4 or 8 bytes.
fn is_register_sized(value: &Value) -> bool {
    matches!(value.size, 1 | 2 | 4 | 8)
        && !value.has_flexible_array
        && value.members().all(|member| member.is_padding() || is_register_sized(&member.value))
}

/// Whether a scalar or vector in it needs 16-byte alignment. An attribute alone does not count.
fn holds_aligned_scalar(value: &Value) -> bool {
    let mut fields = value.fields.iter().map(|field| &*field.value);
    value.align >= 16 && (!value.is_aggregate() || fields.any(holds_aligned_scalar))
}

/// Whether passing a small record's fields one by one gives the same stack layout as copying it.
/// LLVM optimises separate fields better.
fn fields_fill_slots(value: &Value) -> bool {
    let fills_slots = |field: &Value| match field.ty {
        Type::Complex(kind) => matches!(kind.bytes(), 4 | 8),
        _ => !field.is_aggregate() && matches!(field.size, 4 | 8),
    };
    value.is_record()
        && value.size <= 16
        && value.fields.iter().all(|field| field.width().is_none() && fills_slots(&field.value))
        && value.fields.iter().map(|field| field.size).sum::<u64>() == value.size
}
