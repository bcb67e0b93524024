//! AIX: `CC_AIX` in LLVM's `PPCISelLowering.cpp`.
//!
//! Every argument occupies words in the argument area, and the first eight words are passed in r3
//! to r10. A real occupies its words even when it is passed in a floating-point register.

use super::parameter::{Counter, consecutive};
use super::{Allocator, Class, Parameter, Span};
use crate::Target;

const REGISTERS: u64 = 8;
const LINKAGE_WORDS: u64 = 6;

pub(super) struct Aix {
    word_bytes: u64,
    words: Counter,
    float: Counter,
    vector: Counter,
}

impl Aix {
    pub fn new(target: &Target) -> Self {
        let word_bytes = u64::from(target.pointer_bits() / 8);
        Self { word_bytes, words: Counter(0), float: Counter(0), vector: Counter(0) }
    }

    /// Skips words until their offset from the stack pointer is a multiple of `align` bytes.
    fn align_words(&mut self, align: u64) {
        let words = (LINKAGE_WORDS + self.words.0).next_multiple_of(align / self.word_bytes);
        self.words.0 = words - LINKAGE_WORDS;
    }

    /// `gap` is how many bytes of its word lie before the value.
    fn in_words(&mut self, size: u64, gap: u64) -> Vec<Span> {
        let words = size.div_ceil(self.word_bytes);
        let first = self.words.take(words, 1);
        let count = REGISTERS.saturating_sub(first).min(words);
        let mut spans = consecutive("r", 3 + first, count, self.word_bytes);
        spans.push(Span::stack((LINKAGE_WORDS + first + count) * self.word_bytes + gap, size));
        spans
    }
}

impl Allocator for Aix {
    fn argument(&mut self, parameter: &Parameter) -> Vec<Span> {
        if parameter.class == Class::Integer {
            return self.in_words(parameter.bytes, self.word_bytes.saturating_sub(parameter.bytes));
        }
        if parameter.class == Class::Vector {
            return vec![match self.vector.take_within(1, 12) {
                Some(number) => Span::numbered("v", 2 + number, parameter.bytes),
                None => {
                    self.align_words(16);
                    let first = self.words.take(16 / self.word_bytes, 1);
                    Span::stack((LINKAGE_WORDS + first) * self.word_bytes, 16)
                }
            }];
        }
        let words = self.in_words(parameter.bytes, 0);
        let number = self.float.take_within(1, 13);
        number.map_or(words, |number| vec![Span::numbered("f", 1 + number, parameter.bytes)])
    }

    fn unnamed(&mut self, parameter: &Parameter) -> Vec<Span> {
        match parameter.class {
            Class::Integer => self.argument(parameter),
            _ => self.in_words(parameter.bytes, 0),
        }
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn copy(&mut self, size: u64, align: u64) -> Option<Vec<Span>> {
        self.align_words(align);
        Some(self.in_words(size, 0))
    }
}
