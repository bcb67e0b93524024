//! flang's scheme for the names of symbols.

use firabi_ir::{Name, Record};

/// The global that describes a derived type to the runtime: `_QMmE.dt.t` for `_QMmTt`.
pub fn type_description(record: Record) -> Option<Name> {
    // Fortran names are lower case here, so each capital starts a part: scopes, then `T` and the
    // type's name, then `K` and each kind parameter, with `N` for a minus sign.
    let (scopes, own) = record.name().as_str().split_once('T')?;
    let own = own.replace("KN", ".-").replace('K', ".");
    scopes.starts_with("_Q").then(|| Name::new(&format!("{scopes}E.dt.{own}")))
}

/// The name in the object file of a symbol that flang made up. Assemblers dislike its dots.
pub fn without_dots(name: Name) -> Name {
    let text = name.as_str();
    if text.starts_with("_Q") && text.contains('.') {
        Name::new(&text.replace('.', "X"))
    } else {
        name
    }
}

/// Whether this is one of LLVM's intrinsics, which no calling convention applies to.
pub fn is_intrinsic(name: Name) -> bool {
    name.as_str().starts_with("llvm.")
}
