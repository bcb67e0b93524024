//! 32-bit PowerPC: `CC_PPC32_SVR4` in LLVM's `PPCCallingConv.td`.

use super::parameter::{Counter, consecutive};
use super::{Allocator, Class, Parameter, Span};

const REGISTERS: u64 = 8;

/// The back chain and the saved link register.
const LINKAGE_BYTES: u64 = 8;

pub(super) struct PowerPc {
    general: Counter,
    float: Counter,
    vector: Counter,
    stack: Counter,
}

impl PowerPc {
    pub fn new() -> Self {
        let [general, float, vector] = [Counter(0); 3];
        Self { general, float, vector, stack: Counter(LINKAGE_BYTES) }
    }

    fn on_stack(&mut self, bytes: u64) -> Vec<Span> {
        let slot = bytes.next_multiple_of(4);
        vec![Span::stack(self.stack.take(slot, slot) + slot - bytes, bytes)]
    }
}

impl Allocator for PowerPc {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let slot = parameter.bytes.next_multiple_of(4);
        if parameter.class == Class::Integer {
            // A pair starts at r3, r5, r7 or r9.
            let first = self.general.take(slot / 4, slot / 4);
            if first < REGISTERS {
                return consecutive("r", 3 + first, slot / 4, 4);
            }
        } else if parameter.class == Class::Vector {
            if let Some(number) = self.vector.take_within(1, 12) {
                return vec![Span::numbered("v", 2 + number, slot)];
            }
        } else if let Some(number) = self.float.take_within(1, REGISTERS) {
            return vec![Span::numbered("f", 1 + number, slot)];
        }
        self.on_stack(parameter.bytes)
    }

    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        match parameter.class {
            Class::Vector => self.on_stack(parameter.bytes),
            _ => self.argument(parameter),
        }
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        let mut spans = self.argument(parameter);
        // An integer of five to seven bytes is right-justified in its pair.
        if let [high, _] = &mut spans[..] {
            high.bytes = parameter.bytes - 4;
        }
        spans
    }
}
