//! 32-bit Arm: stage C of AAPCS32's "Parameter Passing".

use super::parameter::{Counter, consecutive};
use super::{Allocator, Class, Parameter, Span};
use crate::conventions::VfpRegisters;
use crate::{FloatAbi, Target};

const CORE_REGISTERS: u64 = 4;

pub(super) struct Arm {
    hard_float: bool,
    core: Counter,
    vfp: VfpRegisters,
    stack: Counter,
}

impl Arm {
    pub fn new(target: &Target, is_variadic: bool) -> Self {
        let hard_float = target.float_abi() == FloatAbi::Hard && !is_variadic;
        Self { hard_float, core: Counter(0), vfp: VfpRegisters::default(), stack: Counter(0) }
    }

    fn in_vfp(&mut self, parameter: &Parameter) -> Vec<Span> {
        let Parameter { count, bytes, .. } = *parameter;
        let Some(first) = self.vfp.take(count, bytes) else {
            return vec![self.on_stack(parameter.size(), bytes.min(8))];
        };
        let prefix = match bytes {
            4 => "s",
            8 => "d",
            _ => "q",
        };
        consecutive(prefix, first, count, bytes)
    }

    /// A value is split between registers and stack only while the stack is empty.
    fn in_words(&mut self, size: u64, align: u64) -> Vec<Span> {
        let words = size.div_ceil(4);
        let first = self.core.take(words, align.div_ceil(4));
        let left = CORE_REGISTERS.saturating_sub(first);
        let count = if words <= left || self.stack.0 == 0 { words.min(left) } else { 0 };
        let mut spans = consecutive("r", first, count, 4);
        spans.extend((count < words).then(|| self.on_stack(4 * (words - count), align)));
        spans
    }

    fn on_stack(&mut self, size: u64, align: u64) -> Span {
        Span::stack(self.stack.take(size, align.max(4)), size)
    }
}

impl Allocator for Arm {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        if self.hard_float && parameter.class != Class::Integer {
            return self.in_vfp(parameter);
        }
        self.in_words(parameter.size(), parameter.bytes.min(8))
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        Some(self.in_words(size, align))
    }
}
