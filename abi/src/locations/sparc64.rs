//! SPARC V9: `CC_Sparc64` in LLVM's `SparcCallingConv.td`.
//!
//! Every argument has a slot in the parameter array, and the slot's position decides its register.
//! The callee finds the caller's o0 to o5 in i0 to i5.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};

/// The stack bias, and the sixteen registers of a window.
const ARRAY_OFFSET: u64 = 2047 + 128;

#[derive(Default)]
pub(super) struct Sparc64 {
    array: Counter,
}

impl Sparc64 {
    fn in_slot(&mut self, class: Class, bytes: u64, slot: u64) -> Span {
        let at = self.array.take(slot, slot) + slot - bytes;
        match class {
            Class::Integer if at < 6 * 8 => Span::numbered("o", at / 8, bytes),
            Class::Real(_) if at < 16 * 8 => Span::numbered("f", at / 4, bytes),
            _ => Span::stack(ARRAY_OFFSET + at, bytes),
        }
    }
}

impl Allocator for Sparc64 {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let Parameter { class, bytes, attributes, .. } = *parameter;
        match bytes {
            16 if class == Class::Integer => {
                self.array.take(0, 16);
                (0..2).map(|_| self.in_slot(class, 8, 8)).collect()
            }
            ..=4 if attributes.inreg => vec![self.in_slot(class, bytes, 4)],
            _ => vec![self.in_slot(class, bytes, bytes.max(8))],
        }
    }

    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(&parameter.as_integer())
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        match (parameter.class, parameter.bytes) {
            // A result is in f0, whereas an argument would be in f1.
            (Class::Real(_), 4) => vec![self.in_slot(parameter.class, 4, 4)],
            _ => self.argument(parameter),
        }
    }
}
