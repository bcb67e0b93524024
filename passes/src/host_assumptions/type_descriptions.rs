//! The runtime learns a derived type's size and offsets from constants that flang has computed.

use firabi_ir::{Item, Module, Name, OpKind, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use super::{assumed_layouts, derived_types};
use crate::{Layouts, names};

/// The field of a global that holds numbers of bytes, and the right number for each of flang's.
struct Correction {
    field: &'static str,
    bytes: FxHashMap<u64, u64>,
}

pub fn correct(module: &mut Module, layouts: &Layouts) -> Result<()> {
    let assumed = assumed_layouts();
    let corrections: FxHashMap<_, _> = derived_types(module)
        .filter_map(|ty| corrections(ty, &assumed, layouts))
        .flatten()
        .collect();
    for item in &mut module.items {
        let Item::Global(global) = item else { continue };
        let Some(Correction { field, bytes }) = corrections.get(&global.name) else { continue };
        global.body.rewrite(|b, id| {
            let op = &b.body[id];
            let member = op.attrs.array("coor").first().and_then(|name| name.as_str());
            if op.kind != OpKind::InsertValue || member != Some(field) {
                return Ok(Rewrite::Keep);
            }
            let (stated, ty) = (b.body.constant_int(op.operands[1]), b.ty(op.operands[1]));
            let right = stated.and_then(|stated| bytes.get(&u64::try_from(stated).ok()?));
            let right = *right.ok_or_else(|| {
                b.location.error(format!("this `{field}` does not fit the type that it describes"))
            })?;
            b.body[id].operands[1] = b.int(right.into(), ty);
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
    let description = names::type_description(record)?;
    let table = |tag| {
        let name = Name::new(&description.as_str().replacen(".dt.", tag, 1));
        (name, Correction { field: "offset", bytes: offsets.clone() })
    };
    let size = Correction { field: "sizeinbytes", bytes: [sizes].into_iter().collect() };
    Some([(description, size), table(".c."), table(".p.")])
}
