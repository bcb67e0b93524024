//! Merges the outputs of a module's parts into one, in memory.
//!
//! Each merger handles only what LLVM writes for firabi, and refuses anything else.

mod elf;
mod elf_file;
mod text;

use std::fmt::Display;

use firabi_abi::{Arch, ObjectFormat, Target};

use super::Stop;
use crate::options::DebugInfo;
use crate::{Emit, Error, OptLevel, Options};

type Merged<T> = Result<T, Stop>;

type Merger = fn(&[Vec<u8>]) -> Merged<Vec<u8>>;

/// For parts that are valid, but that the merger does not handle. `what` completes "because ...".
fn unsupported(what: impl Display) -> Stop {
    Stop::CannotSplit(format!("the compiled parts cannot be merged, because {what}"))
}

/// For parts that only a bug can produce.
fn invalid(what: impl Display) -> Stop {
    Stop::Failed(Error::Internal(format!("the compiled parts are invalid, because {what}")))
}

/// The merger for this kind of output, or the reason why there is none.
pub(super) fn merger(target: &Target, options: &Options) -> Result<Merger, String> {
    let is_supported_elf = target.object_format() == ObjectFormat::Elf
        && matches!(target.arch(), Arch::X86_64 | Arch::AArch64);
    let reason = match options.emit {
        _ if options.codegen.lto => "link-time optimisation needs one module",
        _ if options.codegen.instrumentation.needs_one_module() => {
            "sanitizers, coverage, profiles and remarks need one module"
        }
        _ if target.is_gpu() => "GPU code is not split",
        Emit::Object if is_supported_elf => return Ok(elf::merge),
        Emit::Object => "only ELF objects for x86-64 and AArch64 can be merged",
        // The optimiser makes up names and changes signatures.
        Emit::LlvmIr if options.opt_level > OptLevel::O0 => "optimised LLVM IR cannot be merged",
        // The merged module would need one compile unit.
        Emit::LlvmIr if options.codegen.debug_info != DebugInfo::None => {
            "LLVM IR with debug information cannot be merged"
        }
        Emit::LlvmIr => return Ok(text::merge),
        Emit::Bitcode => "bitcode cannot be merged",
        Emit::Assembly => "assembly cannot be merged",
    };
    Err(reason.to_owned())
}

#[cfg(test)]
impl Stop {
    /// Whether the module is compiled whole, and the end of the message.
    fn summary(self) -> (bool, String) {
        let (falls_back, message) = match self {
            Self::CannotSplit(reason) => (true, reason),
            Self::Failed(error) => (false, error.to_string()),
        };
        (falls_back, message.split_once(", because ").unwrap().1.to_owned())
    }
}
