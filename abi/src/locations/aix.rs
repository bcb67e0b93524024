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
}

impl Aix {
    pub fn new(target: &Target) -> Self {
        let word_bytes = u64::from(target.pointer_bits() / 8);
        Self { word_bytes, words: Counter(0), float: Counter(0) }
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
        let words = self.in_words(parameter.bytes, 0);
        let number = self.float.take_within(1, 13);
        number.map_or(words, |number| vec![Span::numbered("f", 1 + number, parameter.bytes)])
    }

    fn result(&mut self, parameter: &Parameter) -> Vec<Span> {
        self.argument(parameter)
    }

    fn copy(&mut self, size: u64, _align: u64) -> Option<Vec<Span>> {
        Some(self.in_words(size, 0))
    }
}
