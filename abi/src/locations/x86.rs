//! 32-bit x86: `CC_X86_32_C` and `RetCC_X86_32_C` in LLVM's `X86CallingConv.td`.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};
use crate::FloatKind;

const VECTOR_REGISTERS: u64 = 3;

pub(super) struct X86 {
    vector: Counter,
    stack: Counter,
}

impl X86 {
    /// A variadic function takes even its named vectors on the stack.
    pub fn new(is_variadic: bool) -> Self {
        Self { vector: Counter(if is_variadic { VECTOR_REGISTERS } else { 0 }), stack: Counter(0) }
    }

    fn on_stack(&mut self, size: u64, align: u64) -> Vec<Span> {
        vec![Span::stack(self.stack.take(size, align.max(4)), size)]
    }
}

impl Allocator for X86 {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let Parameter { class, bytes, .. } = *parameter;
        if class == Class::Vector
            && let Some(number) = self.vector.take_within(1, VECTOR_REGISTERS)
        {
            return vec![Span::sse(number, bytes)];
        }
        self.on_stack(bytes, if bytes >= 16 { bytes } else { 4 })
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        match parameter.class {
            Class::Integer => vec![Span::register("eax", 4), Span::register("edx", 4)],
            Class::Vector => vec![Span::sse(0, parameter.bytes)],
            Class::Real(_) => vec![Span::register("st0", parameter.bytes)],
        }
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        Some(self.on_stack(size, align))
    }

    fn returns_in_memory(&self, parameter: &Parameter) -> bool {
        parameter.class == Class::Real(FloatKind::Quad)
    }
}
