//! x86-64 Windows: `CC_X86_Win64_C` in LLVM's `X86CallingConv.td`.
//!
//! Each argument has a slot of 8 bytes. The first four are reserved, and are passed in registers.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};

const INTEGERS: [&str; 4] = ["rcx", "rdx", "r8", "r9"];

#[derive(Default)]
pub(super) struct Windows {
    slots: Counter,
}

impl Allocator for Windows {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let slot = self.slots.take(1, 1);
        vec![match (INTEGERS.get(slot as usize), parameter.class) {
            (None, _) => Span::stack(8 * slot, 8),
            (Some(name), Class::Integer) => Span::register(name, 8),
            (Some(_), _) => Span::numbered("xmm", slot, 8),
        }]
    }

    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(&parameter.as_integer())
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        vec![match parameter.class {
            Class::Integer => Span::register("rax", parameter.bytes),
            _ => Span::sse(0, parameter.bytes),
        }]
    }

    fn passes_in_memory(&self, parameter: &Parameter) -> bool {
        parameter.class == Class::Vector
    }
}
