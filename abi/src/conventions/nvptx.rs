//! NVIDIA GPUs: PTX Writer's Guide to Interoperability, "Parameter Passing".
//!
//! Both kernels and device functions take an aggregate as an aligned array of bytes in parameter
//! space. LLVM lowers a `byval` argument and a returned struct to that form.

use super::Rules;
use super::gpu::Mirror;
use super::value::Value;
use crate::{Argument, Return};

/// LLVM aligns every scalar to its size.
const MAX_SCALAR_ALIGN: u64 = 16;

pub(super) struct Nvptx;

impl Rules for Nvptx {
    fn result(&mut self, value: &Value) -> Return {
        if value.is_aggregate() {
            return Return::one(value.whole(Mirror::new(value, MAX_SCALAR_ALIGN).ty));
        }
        Return::Direct { extension: value.extension_to(32) }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if value.is_aggregate() {
            return Argument::StackCopy { align: value.align };
        }
        Argument::Direct { extension: value.extension_to(32) }
    }
}
