//! The runtime learns a derived type's size and offsets from constants that flang has computed.

use firabi_ir::{Item, Module, Name, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use super::{assumed_layouts, derived_types};
use crate::flang::names;
use crate::flang::type_descriptions::field_set_by;
use crate::layout::Layouts;

/// The field of a global that holds numbers of bytes, and the right number for each of flang's.
struct Correction {
    field: &'static str,
    bytes: FxHashMap<u64, u64>,
}

pub fn correct(module: &mut Module, layouts: &Layouts) -> Result<()> {
    let assumed = assumed_layouts(module, layouts.target());
    let corrections: FxHashMap<_, _> = derived_types(module)
        .filter_map(|ty| corrections(ty, &assumed, layouts))
        .flatten()
        .collect();
    for item in &mut module.items {
        let Item::Global(global) = item else { continue };
        let Some(Correction { field, bytes }) = corrections.get(&global.name) else { continue };
        global.body.rewrite(|b, id| {
            let Some((_, mut insertion)) = field_set_by(&b.body[id]).filter(|it| it.0 == *field)
            else {
                return Ok(Rewrite::Keep);
            };
            let stated = b.body.constant_int(insertion.value);
            let right = stated.and_then(|stated| bytes.get(&u64::try_from(stated).ok()?));
            let right = *right.ok_or_else(|| {
                b.location.error(format!("this `{field}` does not fit the type that it describes"))
            })?;
            insertion.value = b.int(right.into(), b.ty(insertion.value));
            b.body[id].set_operands(&insertion);
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}

/// For the description of `ty` and its tables of components, if they need any.
fn corrections(ty: Type, assumed: &Layouts, actual: &Layouts) -> Option<[(Name, Correction); 3]> {
    let record = ty.record()?;
    let sizes = (assumed.of(ty).ok()?.size, actual.of(ty).ok()?.size);
    // Where an empty component shares its offset with the next, the next one counts.
    let offsets = (0..record.fields().len() as u64)
        .map(|at| Some((assumed.offset(ty, at).ok()?, actual.offset(ty, at).ok()?)))
        .collect::<Option<FxHashMap<_, _>>>()?;
    if sizes.0 == sizes.1 && offsets.iter().all(|(old, new)| old == new) {
        return None;
    }
    let table = |name| (name, Correction { field: "offset", bytes: offsets.clone() });
    let size = Correction { field: "sizeinbytes", bytes: [sizes].into_iter().collect() };
    let [data, procedures] =
        [names::component_table(record)?, names::procedure_pointer_table(record)?];
    Some([(names::type_description(record)?, size), table(data), table(procedures)])
}
