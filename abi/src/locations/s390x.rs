//! s390x: `CC_SystemZ_ELF` in LLVM's `SystemZCallingConv.td`.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};

const REGISTER_SAVE_BYTES: u64 = 160;

pub(super) struct S390x {
    general: Counter,
    float: Counter,
    stack: Counter,
}

impl S390x {
    pub fn new() -> Self {
        Self { general: Counter(0), float: Counter(0), stack: Counter(REGISTER_SAVE_BYTES) }
    }
}

impl Allocator for S390x {
    /// Uses r2 to r6, or f0, f2, f4 and f6. After those, a value is right-justified in an 8-byte
    /// stack slot.
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let bytes = parameter.bytes;
        let register = match parameter.class {
            Class::Integer => self.general.take_within(1, 5).map(|number| ("r", 2 + number)),
            _ => self.float.take_within(1, 4).map(|number| ("f", 2 * number)),
        };
        vec![match register {
            Some((prefix, number)) => Span::numbered(prefix, number, bytes),
            None => Span::stack(self.stack.take(8, 8) + 8 - bytes, bytes),
        }]
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }
}
