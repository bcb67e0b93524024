//! 32-bit PowerPC: Power Architecture 32-bit Application Binary Interface Supplement 1.0,
//! "Parameter Passing" and "Return Values".

use super::Rules;
use super::value::{Value, integer, padding};
use crate::{Argument, Os, Piece, Return, Target, Type};

/// r3 to r10.
const REGISTERS: u64 = 8;

pub(super) struct PowerPc {
    /// Linux follows gcc: complex numbers are passed in integer registers, and every record is
    /// returned in memory. FreeBSD follows clang, where a complex number is like a record.
    linux: bool,
    /// How many integer registers are taken. Reals and vectors never use them.
    used: u64,
}

impl PowerPc {
    pub fn new(target: &Target) -> Self {
        Self { linux: target.os() == Os::Linux, used: 0 }
    }

    fn is_in_words(&self, value: &Value) -> bool {
        self.linux && matches!(value.ty, Type::Complex(_))
    }

    /// Takes the registers for a value of `words` words, and returns how many it had to skip.
    fn take_registers(&mut self, words: u64) -> u64 {
        let left = REGISTERS - self.used;
        if words == 2 {
            // A pair starts at r3, r5, r7 or r9.
            self.used = self.used.next_multiple_of(2);
        }
        // A value is never split, and once one is on the stack no later one gets a register.
        let skipped = if self.used + words > REGISTERS { left } else { 0 };
        self.used = (self.used + words).min(REGISTERS);
        skipped
    }
}

impl Rules for PowerPc {
    fn result(&mut self, value: &Value) -> Return {
        match value.size {
            _ if !value.is_aggregate() => Return::Direct { extension: value.extension_to(32) },
            _ if self.is_in_words(value) => Return::Pieces { pieces: complex_words(value) },
            0 if !self.linux => Return::Ignored,
            1..=8 if !self.linux => Return::one(value.whole(integer(value.size))),
            _ => {
                self.take_registers(1);
                value.in_memory()
            }
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if matches!(value.ty, Type::Float(_) | Type::Vector { .. }) {
            return Argument::Direct { extension: None };
        }
        if !value.is_aggregate() {
            self.take_registers(value.size.div_ceil(4));
            return Argument::Direct { extension: value.extension_to(32) };
        }
        if !self.is_in_words(value) {
            // Here LLVM passes `byval` as the ABI asks: a pointer to a copy in the caller's frame.
            self.take_registers(1);
            return Argument::StackCopy { align: value.align };
        }
        let skipped = self.take_registers(value.size / 4);
        // LLVM skips registers for an i64 by itself, but would split separate words.
        let fillers = (0..if value.size == 8 { 0 } else { skipped }).map(|_| padding(4));
        Argument::Pieces { pieces: fillers.chain(complex_words(value)).collect() }
    }
}

/// A `float _Complex` is aligned like a `long long`, and wider ones like an `int`.
fn complex_words(value: &Value) -> Vec<Piece> {
    value.as_words(if value.size == 8 { 8 } else { 4 })
}
