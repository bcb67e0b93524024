//! The layout of flang's descriptions of types, on which `src/llvm/runtime/types.h` relies.

use firabi_ir::{Module, Type};

use super::Layouts;
use crate::flang::type_descriptions::{description_type, member, row_type};

/// Whether the descriptions of types are not laid out as the C takes them to be.
pub fn has_other_tables(module: &Module, layouts: &Layouts) -> bool {
    let offsets = |record: Type, names: &[&str]| -> Option<Vec<u64>> {
        let offset = |name: &&str| layouts.offset(record, member(record, name)?.0 as u64).ok();
        names.iter().map(offset).chain([Some(layouts.of(record).ok()?.size)]).collect()
    };
    let differs = |description| {
        let own = ["sizeinbytes", "component", "special", "specialbitset", "nodefinedassignment"];
        let of_components = ["genre", "rank", "offset", "derived", "bounds"];
        let component = row_type(description, "component").unwrap_or(Type::NONE);
        offsets(description, &own) != Some(vec![88, 232, 360, 424, 432, 440])
            || offsets(component, &of_components) != Some(vec![24, 27, 32, 56, 160, 256])
    };
    layouts.target().pointer_bits() != 64 || description_type(module).is_some_and(differs)
}
