//! 32-bit Arm: stage C of AAPCS32's "Parameter Passing".

use super::parameter::{Counter, consecutive};
use super::{Allocator, Class, Parameter, Span};
use crate::{FloatAbi, Target};

const CORE_REGISTERS: u64 = 4;

pub(super) struct Arm {
    hard_float: bool,
    core: Counter,
    /// A bit for each of s0 to s15 that is taken. A double register is two of them.
    vfp: u32,
    stack: Counter,
}

impl Arm {
    pub fn new(target: &Target) -> Self {
        let hard_float = target.float_abi() == FloatAbi::Hard;
        Self { hard_float, core: Counter(0), vfp: 0, stack: Counter(0) }
    }

    /// Takes the lowest run of free registers, back-filling gaps. Once one real is on the stack,
    /// all later reals are too.
    fn in_vfp(&mut self, parameter: &Parameter) -> Vec<Span> {
        let (width, singles) = (parameter.bytes / 4, parameter.size() / 4);
        let run = (1 << singles) - 1;
        let mut starts = (0..=16 - singles).step_by(width as usize);
        let Some(start) = starts.find(|start| self.vfp & run << start == 0) else {
            self.vfp = u32::MAX;
            return vec![self.on_stack(parameter.size(), parameter.bytes)];
        };
        self.vfp |= run << start;
        let prefix = if width == 1 { "s" } else { "d" };
        consecutive(prefix, start / width, parameter.count, parameter.bytes)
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
        self.in_words(parameter.size(), parameter.bytes)
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        Some(self.in_words(size, align))
    }
}
