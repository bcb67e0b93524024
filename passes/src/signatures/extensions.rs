//! Which side of a call may rely on narrow integers being extended.
//!
//! flang extends them only for `BIND(C)` procedures, and C compilers always. The other side of a
//! plain Fortran procedure may have been built by either. So we extend all that we send, and assume
//! nothing of what we receive.

use firabi_abi::{Arch, Os, Target};
use firabi_ir::{Function, key};

use super::plan::{ResultWay, Way};
use crate::flang::names;

/// The values that may come from code built by flang.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unextended {
    Nothing,
    Arguments,
    Result,
}

impl Unextended {
    pub fn of_function(function: &Function, is_bind_c: bool) -> Self {
        let is_fortran =
            names::is_unique(function.name) || function.attrs.holds(key::INTERNAL_NAME);
        match is_fortran && !is_bind_c {
            false => Self::Nothing,
            true if function.is_declaration() => Self::Result,
            true => Self::Arguments,
        }
    }

    pub fn of_indirect_call(is_bind_c: bool) -> Self {
        if is_bind_c { Self::Nothing } else { Self::Result }
    }

    /// Takes from a plan the extensions that would be assumptions.
    pub fn weaken(self, arguments: &mut [Way], result: &mut ResultWay, target: &Target) {
        // flang builds nothing for these, and LLVM's s390x back end insists on the attributes.
        if target.arch() == Arch::S390x || target.is_gpu() {
            return;
        }
        // There LLVM reads only a result's own bytes, whatever the attribute says.
        let is_harmless =
            matches!(target.arch(), Arch::X86 | Arch::X86_64) && target.os() != Os::MacOs;
        let slots = match (self, result) {
            (Self::Result, ResultWay::Direct(slot)) if !is_harmless => vec![slot],
            (Self::Arguments, _) => (arguments.iter_mut())
                .filter_map(|way| if let Way::Direct(slot) = way { Some(slot) } else { None })
                .collect(),
            _ => Vec::new(),
        };
        for slot in slots {
            key::EXTENSIONS.iter().for_each(|&name| _ = slot.attrs.erase(name));
        }
    }
}
