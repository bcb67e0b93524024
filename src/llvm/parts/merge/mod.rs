//! Makes one output of those of a module's parts.
//!
//! Each joiner knows only what LLVM writes for us. It gives `None` for anything else, and the
//! module is then compiled whole.

mod elf;
mod elf_file;
mod text;

use firabi_abi::{Arch, ObjectFormat, Target};

use crate::options::DebugInfo;
use crate::{Emit, OptLevel, Options};

pub(crate) type Joiner = fn(&[Vec<u8>]) -> Option<Vec<u8>>;

/// The joiner for this kind of output, if there is one.
pub(crate) fn joiner(target: &Target, options: &Options) -> Option<Joiner> {
    let is_plain_elf = target.object_format() == ObjectFormat::Elf
        && matches!(target.arch(), Arch::X86_64 | Arch::AArch64);
    // The optimiser makes up names and changes signatures, and a module has one compile unit.
    let is_as_emitted =
        options.opt_level == OptLevel::O0 && options.codegen.debug_info == DebugInfo::None;
    match options.emit {
        _ if options.codegen.lto || target.is_gpu() => None,
        Emit::Object if is_plain_elf => Some(elf::join),
        Emit::LlvmIr if is_as_emitted => Some(text::join),
        _ => None,
    }
}
