//! AArch64: stage C of AAPCS64's "Parameter passing rules", which is `CC_AArch64_AAPCS` in LLVM's
//! `AArch64CallingConvention.td`, and Apple's `CC_AArch64_DarwinPCS`.

use super::parameter::{Counter, consecutive};
use super::{Allocator, Class, Parameter, Place, Span};
use crate::{Os, Target};

const REGISTERS: u64 = 8;

pub(super) struct AArch64 {
    /// Apple packs the stack, and starts a pair at any register.
    is_apple: bool,
    /// A variadic function on Windows takes its reals in integer registers.
    only_integers: bool,
    general: Counter,
    simd: Counter,
    stack: Counter,
}

impl AArch64 {
    pub fn new(target: &Target, is_variadic: bool) -> Self {
        let [general, simd, stack] = [Counter(0); 3];
        let only_integers = is_variadic && target.os() == Os::Windows;
        Self { is_apple: target.os() == Os::MacOs, only_integers, general, simd, stack }
    }
}

impl Allocator for AArch64 {
    /// A value that does not fit uses up the registers that are left.
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        let is_integer = parameter.class == Class::Integer || self.only_integers;
        let (prefix, first, count, bytes) = if is_integer {
            let count = parameter.size().div_ceil(8);
            let align = if parameter.bytes == 16 && !self.is_apple { 2 } else { 1 };
            ("x", self.general.take(count, align), count, 8)
        } else {
            ("v", self.simd.take(parameter.count, 1), parameter.count, parameter.bytes)
        };
        if first + count <= REGISTERS {
            return consecutive(prefix, first, count, bytes);
        }
        let align = parameter.attributes.stack_align.unwrap_or(parameter.bytes);
        let align = if self.is_apple { align } else { align.max(8) };
        vec![Span::stack(self.stack.take(parameter.size(), align), parameter.size())]
    }

    /// Apple passes them all on the stack.
    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        if !self.is_apple {
            return self.argument(parameter);
        }
        let size = parameter.size();
        vec![Span::stack(self.stack.take(size, parameter.bytes.max(8)), size)]
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn result_address(&self) -> Option<Place> {
        Some(Place::Register("x8".into()))
    }
}
