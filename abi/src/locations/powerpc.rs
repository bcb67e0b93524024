//! 32-bit PowerPC: `CC_PPC32_SVR4` in LLVM's `PPCCallingConv.td`.

use super::parameter::{Counter, consecutive};
use super::{Allocator, Class, Parameter, Span};

const REGISTERS: u64 = 8;

/// The back chain and the saved link register.
const LINKAGE_BYTES: u64 = 8;

pub(super) struct PowerPc {
    general: Counter,
    float: Counter,
    stack: Counter,
}

impl PowerPc {
    pub fn new() -> Self {
        Self { general: Counter(0), float: Counter(0), stack: Counter(LINKAGE_BYTES) }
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
        } else if let Some(number) = self.float.take_within(1, REGISTERS) {
            return vec![Span::numbered("f", 1 + number, slot)];
        }
        let end = self.stack.take(slot, slot) + slot;
        vec![Span::stack(end - parameter.bytes, parameter.bytes)]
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
