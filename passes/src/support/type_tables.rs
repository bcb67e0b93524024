//! The records in which flang describes derived types to its runtime.

use firabi_ir::{Module, OpKind, Type};

/// The type of a derived type's description, if the module has any.
pub fn description_type(module: &Module) -> Option<Type> {
    let mut infos = module.symbol_ops().filter(|symbol| symbol.op.kind == OpKind::TypeInfo);
    let info = infos.find(|info| info.name.as_str() == "_QM__fortran_type_infoTderivedtype")?;
    info.op.attrs.ty("type")
}

/// The position and type of a record's field.
pub fn member(record: Type, name: &str) -> Option<(usize, Type)> {
    let index = record.record()?.field_index(name)?;
    Some((index, record.member(index)?))
}

/// The type of the records in the table that a field points to.
pub fn row_type(record: Type, name: &str) -> Option<Type> {
    Some(member(record, name)?.1.entity().element())
}
