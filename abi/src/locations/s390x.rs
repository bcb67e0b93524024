//! s390x: `CC_SystemZ_ELF` in LLVM's `SystemZCallingConv.td`.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};

const REGISTER_SAVE_BYTES: u64 = 160;
const VECTOR_REGISTERS: [u64; 8] = [24, 26, 28, 30, 25, 27, 29, 31];

pub(super) struct S390x {
    general: Counter,
    float: Counter,
    vector: Counter,
    stack: Counter,
}

impl S390x {
    pub fn new() -> Self {
        let [general, float, vector] = [Counter(0); 3];
        Self { general, float, vector, stack: Counter(REGISTER_SAVE_BYTES) }
    }

    /// A vector is left-justified in its slots, and anything else right-justified.
    fn on_stack(&mut self, parameter: &Parameter) -> Span {
        let (bytes, slots) = (parameter.bytes, parameter.bytes.max(8));
        let gap = if parameter.class == Class::Vector { 0 } else { slots - bytes };
        Span::stack(self.stack.take(slots, 8) + gap, bytes)
    }
}

impl Allocator for S390x {
    /// Uses r2 to r6; f0, f2, f4 and f6; or the vector registers.
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let bytes = parameter.bytes;
        let register = match parameter.class {
            Class::Integer => self.general.take_within(1, 5).map(|number| ("r", 2 + number)),
            Class::Vector => {
                self.vector.take_within(1, 8).map(|at| ("v", VECTOR_REGISTERS[at as usize]))
            }
            Class::Real(_) => self.float.take_within(1, 4).map(|number| ("f", 2 * number)),
        };
        vec![match register {
            Some((prefix, number)) => Span::numbered(prefix, number, bytes),
            None => self.on_stack(parameter),
        }]
    }

    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        match parameter.class {
            Class::Vector => vec![self.on_stack(parameter)],
            _ => self.argument(parameter),
        }
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }
}
