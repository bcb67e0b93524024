//! 32-bit x86: `CC_X86_32_C` and `RetCC_X86_32_C` in LLVM's `X86CallingConv.td`.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};
use crate::FloatKind;

#[derive(Default)]
pub(super) struct X86 {
    stack: Counter,
}

impl X86 {
    fn on_stack(&mut self, size: u64, align: u64) -> Vec<Span> {
        vec![Span::stack(self.stack.take(size, align.max(4)), size)]
    }
}

impl Allocator for X86 {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.on_stack(parameter.bytes, if parameter.bytes == 16 { 16 } else { 4 })
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        match parameter.class {
            Class::Integer => vec![Span::register("eax", 4), Span::register("edx", 4)],
            _ => vec![Span::register("st0", parameter.bytes)],
        }
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        Some(self.on_stack(size, align))
    }

    fn returns_in_memory(&self, parameter: &Parameter) -> bool {
        parameter.class == Class::Real(FloatKind::Quad)
    }
}
