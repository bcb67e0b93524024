//! RISC-V and LoongArch, whose registers even have the same names: the "Integer Calling
//! Convention" and "Hardware Floating-point Calling Convention" of the RISC-V ABIs Specification.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};
use crate::Target;

const REGISTERS: u64 = 8;

pub(super) struct RiscV {
    xlen: u64,
    flen: u64,
    integer: Counter,
    float: Counter,
    stack: Counter,
}

impl RiscV {
    pub fn new(target: &Target) -> Self {
        let [integer, float, stack] = [Counter(0); 3];
        let xlen = u64::from(target.pointer_bits() / 8);
        Self { xlen, flen: target.float_register_bytes(), integer, float, stack }
    }

    fn word(&mut self, stack_align: u64) -> Span {
        match self.integer.take_within(1, REGISTERS) {
            Some(number) => Span::numbered("a", number, self.xlen),
            None => Span::stack(self.stack.take(self.xlen, stack_align), self.xlen),
        }
    }
}

impl Allocator for RiscV {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        if parameter.class != Class::Integer
            && parameter.bytes <= self.flen
            && let Some(number) = self.float.take_within(1, REGISTERS)
        {
            return vec![Span::numbered("fa", number, parameter.bytes)];
        }
        // A pair may be split between a7 and the stack.
        let first = self.word(parameter.bytes.max(self.xlen));
        let rest = (1..parameter.size().div_ceil(self.xlen)).map(|_| self.word(self.xlen));
        std::iter::once(first).chain(rest).collect()
    }

    /// A value that is aligned to two words starts at an even register.
    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.integer.take(0, parameter.bytes.div_ceil(self.xlen));
        self.argument(&parameter.as_integer())
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn passes_in_memory(&self, parameter: &Parameter) -> bool {
        parameter.bytes > 2 * self.xlen
    }

    fn returns_in_memory(&self, parameter: &Parameter) -> bool {
        self.passes_in_memory(parameter)
    }
}
