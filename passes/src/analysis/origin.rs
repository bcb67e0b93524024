//! The walk from a value back to what it was converted from or declared as.

use firabi_ir::{Attr, AttrKind, Body, Name, Op, OpKind, Value, key, view};

/// The operand that the result of `op` stands for: the same number, or the same memory.
pub fn source_of(op: &Op) -> Option<Value> {
    Some(match op.kind {
        OpKind::Convert => op.view::<view::Convert>().source,
        OpKind::Declare => op.view::<view::Declare>().address,
        OpKind::VolatileCast | OpKind::UnboxChar => op.view::<view::Unary>().operand,
        OpKind::EmboxChar => op.view::<view::EmboxChar>().address,
        OpKind::Embox => op.view::<view::Embox>().address,
        OpKind::Rebox => op.view::<view::Rebox>().descriptor,
        OpKind::BoxAddr => op.view::<view::Query>().descriptor,
        _ => return None,
    })
}

/// Goes back through conversions, declarations, and the making and opening of descriptors, for as
/// long as `follows` accepts the operation with its source.
pub fn origin_while(
    body: &Body,
    mut value: Value,
    mut follows: impl FnMut(&Op, Value) -> bool,
) -> Value {
    // Blocks that cannot be reached may define values in a cycle.
    for _ in 0..body.value_count() {
        match body.defining_op(value).and_then(|op| Some((op, source_of(op)?))) {
            Some((op, source)) if follows(op, source) => value = body.resolve(source),
            _ => break,
        }
    }
    value
}

/// The value before all conversions and declarations.
pub fn origin(body: &Body, value: Value) -> Value {
    use OpKind::{Convert, Declare, VolatileCast};
    origin_while(body, value, |op, _| matches!(op.kind, Convert | VolatileCast | Declare))
}

/// The value before every `fir.convert`.
pub fn unconverted(body: &Body, value: Value) -> Value {
    origin_while(body, value, |op, _| op.kind == OpKind::Convert)
}

/// The value before its last `fir.convert`. flang casts away the type of what it passes to its runtime.
pub fn before_conversion(body: &Body, value: Value) -> Value {
    body.made_by(value).map_or(value, |view::Convert { source }| source)
}

/// The symbol whose address a value is, perhaps converted to other types of address.
pub fn symbol_behind(body: &Body, address: Value) -> Option<Name> {
    let is_cast = |op: &Op, source| op.kind == OpKind::Convert && body.ty(source).is_address();
    let address_of = body.defined_as(origin_while(body, address, is_cast), OpKind::AddressOf)?;
    own_symbol(address_of.attrs.raw(key::SYMBOL)?)
}

/// The function that a call names, or whose address it calls.
pub fn callee_of(body: &Body, call: &Op) -> Option<Name> {
    match call.call_target() {
        Some(target) => symbol_behind(body, target),
        None => own_symbol(call.attrs.raw(key::CALLEE).filter(|_| call.kind == OpKind::Call)?),
    }
}

/// A name that leads into another module gives none.
fn own_symbol(reference: Attr) -> Option<Name> {
    reference
        .as_symbol()
        .filter(|_| matches!(reference.kind(), AttrKind::Symbol(path) if path.len() == 1))
}
