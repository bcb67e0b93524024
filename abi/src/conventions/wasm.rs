//! WebAssembly: the Basic C ABI of the WebAssembly tool conventions, "Function signatures".

use super::Rules;
use super::value::Value;
use crate::{Argument, Return};

pub(super) struct Wasm;

impl Rules for Wasm {
    fn result(&mut self, value: &Value) -> Return {
        match value.size {
            _ if !value.is_aggregate() => Return::Direct { extension: value.extension_to(32) },
            0 => Return::Ignored,
            _ => value.unwrapped().map_or(value.in_memory(), Return::one),
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        match value.size {
            _ if !value.is_aggregate() => Argument::Direct { extension: value.extension_to(32) },
            0 => Argument::Ignored,
            // Here LLVM passes `byval` as the ABI asks: a pointer to a copy in the caller's frame.
            _ => {
                value.unwrapped().map_or(Argument::StackCopy { align: value.align }, Argument::one)
            }
        }
    }

    /// `va_arg` aligns a record by its own alignment, and LLVM by that of the piece. So a packed
    /// record of one scalar is passed as narrower words.
    fn unnamed(&mut self, value: &Value) -> Argument {
        let align = value.align.max(4);
        match value.single_element() {
            Some(element) if element.size > align => {
                Argument::Pieces { pieces: value.as_words(align) }
            }
            _ => self.argument(value),
        }
    }
}
