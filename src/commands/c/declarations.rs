//! Where a declaration is, and the symbol that it names.

use clang::source::SourceLocation;
use clang::{Entity, Linkage, PrintingPolicyFlag};
use firabi_abi::{ObjectFormat, Target};

use crate::FortranPosition;
use crate::commands::interop::unit;

/// Where a macro is used, not where it is defined.
pub(crate) fn position(location: SourceLocation) -> Option<FortranPosition> {
    let place = location.get_expansion_location();
    let path = place.file?.get_path();
    Some(unit::position(path.strip_prefix(".").unwrap_or(&path), place.line, place.column))
}

/// `None` for a function that other files cannot reach, or whose name is mangled by C++.
pub(crate) fn symbol(function: Entity, target: &Target) -> Option<String> {
    let symbol = function
        .get_mangled_name()
        .filter(|_| function.get_linkage() == Some(Linkage::External))?;
    let prefix = if target.object_format() == ObjectFormat::MachO { "_" } else { "" };
    let symbol =
        symbol.strip_prefix(prefix).filter(|it| !it.starts_with("_Z") && !it.starts_with('?'))?;
    Some(symbol.to_owned())
}

/// As C would write it, without a body or attributes.
pub(crate) fn declaration_text(declaration: Entity) -> String {
    let printer = declaration.get_pretty_printer();
    printer.set_flag(PrintingPolicyFlag::UseTerseOutput, true);
    printer.set_flag(PrintingPolicyFlag::PolishForDeclaration, true);
    printer.print().trim_start_matches("extern ").to_owned()
}
