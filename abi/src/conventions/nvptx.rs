//! NVIDIA GPUs: PTX Writer's Guide to Interoperability, "Parameter Passing".
//!
//! Both kernels and device functions take an aggregate as an aligned array of bytes in parameter
//! space. LLVM lowers a `byval` argument and a returned struct to that form.

use super::gpu::Mirror;
use super::value::Value;
use super::{Role, Rules};
use crate::{Argument, Return};

/// LLVM aligns every scalar to its size, up to `i256`.
const MAX_SCALAR_ALIGN: u64 = 32;

pub(super) struct Nvptx;

impl Rules for Nvptx {
    fn result(&mut self, value: &Value) -> Return {
        if value.is_aggregate() {
            return Return::one(value.whole(Mirror::new(value, MAX_SCALAR_ALIGN).ty));
        }
        Return::Direct { extension: value.extension_to(32) }
    }

    fn refusal(&self, value: &Value, role: Role) -> Option<&'static str> {
        (role != Role::Named).then(|| Mirror::new(value, MAX_SCALAR_ALIGN).refusal())?
    }

    /// LLVM copies these to a buffer, a record member by member.
    fn unnamed(&mut self, value: &Value) -> Argument {
        match value.is_aggregate() {
            true => Argument::Pieces { pieces: Mirror::new(value, MAX_SCALAR_ALIGN).members },
            false => Argument::Direct { extension: None },
        }
    }

    fn argument(&mut self, value: &Value) -> Argument {
        if value.is_aggregate() {
            return Argument::StackCopy { align: value.align };
        }
        Argument::Direct { extension: value.extension_to(32) }
    }
}
