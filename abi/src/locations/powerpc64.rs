//! 64-bit PowerPC: "Parameter Passing in Registers" of the 64-Bit ELF V2 ABI Specification, which
//! holds for ELFv1 with a larger frame header.
//!
//! Every argument has space in the parameter save area, and the first eight doublewords are passed
//! in r3 to r10. A real or a vector keeps its space even when it is passed in a floating-point or
//! vector register.

use super::parameter::Counter;
use super::{Allocator, Class, Parameter, Span};
use crate::{Endianness, FloatKind, Target};

const BYTES_IN_REGISTERS: u64 = 64;
const FLOAT_REGISTERS: u64 = 13;
const VECTOR_REGISTERS: u64 = 12;

pub(super) struct PowerPc64 {
    header_bytes: u64,
    is_big_endian: bool,
    area: Counter,
    float: Counter,
    vector: Counter,
}

impl PowerPc64 {
    pub fn new(target: &Target) -> Self {
        let header_bytes = if target.abi_name() == Some("elfv2") { 32 } else { 48 };
        let is_big_endian = target.endianness() == Endianness::Big;
        let [area, float, vector] = [Counter(0); 3];
        Self { header_bytes, is_big_endian, area, float, vector }
    }

    /// The bytes of the save area from `start` to `end`.
    fn in_area(&self, mut start: u64, end: u64) -> Vec<Span> {
        let mut spans = Vec::new();
        while start < end.min(BYTES_IN_REGISTERS) {
            spans.push(Span::numbered("r", 3 + start / 8, 8 - start % 8));
            start += 8 - start % 8;
        }
        spans.extend((start < end).then(|| Span::stack(self.header_bytes + start, end - start)));
        spans
    }
}

impl Allocator for PowerPc64 {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let size = parameter.size();
        let is_vector = matches!(parameter.class, Class::Vector | Class::Real(FloatKind::Quad));
        let is_aligned = is_vector || parameter.bytes == 16 && parameter.is_array;
        let mut start = self.area.take(size, if is_aligned { 16 } else { 8 });
        if self.is_big_endian && size < 8 && !parameter.is_array {
            start += 8 - size;
        }
        let (end, mut spans) = (start + size, Vec::new());
        while start < end && parameter.class != Class::Integer {
            let (prefix, first, number) = match is_vector {
                true => ("v", 2, self.vector.take_within(1, VECTOR_REGISTERS)),
                false => ("f", 1, self.float.take_within(1, FLOAT_REGISTERS)),
            };
            let Some(number) = number else { break };
            spans.push(Span::numbered(prefix, first + number, parameter.bytes));
            start += parameter.bytes;
        }
        spans.extend(self.in_area(start, end));
        spans
    }

    /// With no other register left, they are only in their own part of the save area.
    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        (self.float, self.vector) = (Counter(FLOAT_REGISTERS), Counter(VECTOR_REGISTERS));
        self.argument(parameter)
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        let start = self.area.take(size, align);
        Some(self.in_area(start, start + size))
    }
}
