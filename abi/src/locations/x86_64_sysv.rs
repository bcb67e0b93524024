//! x86-64 outside Windows: `CC_X86_64_C` and `RetCC_X86_64_C` in LLVM's `X86CallingConv.td`.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};
use crate::FloatKind;

const ARGUMENTS: [&str; 6] = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
const RESULTS: [&str; 2] = ["rax", "rdx"];

#[derive(Default)]
pub(super) struct SystemV {
    integer: Counter,
    sse: Counter,
    x87: Counter,
    stack: Counter,
}

impl SystemV {
    /// A 128-bit integer takes two registers or none.
    fn in_registers(&mut self, parameter: &Parameter, integers: &[&str]) -> Option<Vec<Span>> {
        if parameter.class != Class::Integer {
            return Some(vec![Span::sse(self.sse.take_within(1, 8)?, parameter.bytes)]);
        }
        let count = parameter.bytes.div_ceil(8);
        let first = self.integer.take_within(count, integers.len() as u64)?;
        let names = &integers[first as usize..][..count as usize];
        Some(names.iter().map(|name| Span::register(name, 8)).collect())
    }

    fn on_stack(&mut self, size: u64, align: u64) -> Vec<Span> {
        vec![Span::stack(self.stack.take(size, align.max(8)), size)]
    }
}

impl Allocator for SystemV {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let is_x87 = parameter.class == Class::Real(FloatKind::X87);
        let registers = if is_x87 { None } else { self.in_registers(parameter, &ARGUMENTS) };
        let slot = parameter.bytes.next_multiple_of(8);
        registers.unwrap_or_else(|| self.on_stack(slot, slot))
    }

    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        match parameter.bytes {
            bytes @ 32.. => self.on_stack(bytes, bytes),
            _ => self.argument(parameter),
        }
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        if parameter.class == Class::Real(FloatKind::X87) {
            return vec![Span::numbered("st", self.x87.take(1, 1), parameter.bytes)];
        }
        self.in_registers(parameter, &RESULTS).unwrap_or_default()
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        Some(self.on_stack(size, align))
    }
}
