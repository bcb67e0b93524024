//! The records in which flang describes derived types to its runtime.

use firabi_ir::{Module, Op, SymbolOp, Type, view};

use super::names;

/// Each `fir.type_info` of a module.
pub fn type_infos(module: &Module) -> impl Iterator<Item = (&SymbolOp, view::TypeInfo)> {
    module.symbol_ops().filter_map(|symbol| Some((symbol, symbol.op.try_view()?)))
}

/// The names of a type's bindings, in the order of the runtime's table.
pub fn bindings(info: &SymbolOp) -> Vec<&'static str> {
    let entries = info.body.walk(info.op.view::<view::TypeInfo>().bindings).into_iter();
    entries.filter_map(|it| Some(info.body[it].try_view::<view::DispatchEntry>()?.method)).collect()
}

/// The type of a derived type's description, if the module has any.
pub fn description_type(module: &Module) -> Option<Type> {
    let mut infos = type_infos(module);
    infos.find(|it| it.0.name.as_str() == names::DESCRIPTION_TYPE).map(|it| it.1.ty)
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

/// The field of a description that an operation sets, with its operands.
pub fn field_set_by(op: &Op) -> Option<(&'static str, view::InsertValue)> {
    let insertion: view::InsertValue = op.try_view()?;
    Some((insertion.path.as_array()?.first()?.as_str()?, insertion))
}
