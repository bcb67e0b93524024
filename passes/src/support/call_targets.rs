//! Which function a call reaches.

use firabi_ir::{AttrKind, Body, Name, Op, OpKind};

/// The function that a call names, or whose converted address it calls. A name that leads into
/// another module gives none.
pub fn callee_of(body: &Body, call: &Op) -> Option<Name> {
    if call.kind != OpKind::Call {
        return None;
    }
    let symbol = call.attrs.get("callee").or_else(|| {
        let defining = |op: &Op| body.defining_op(*op.operands.first()?);
        // The bound ends a cycle of conversions, which dead blocks may hold.
        let source = std::iter::successors(defining(call), |op| defining(op))
            .take(body.value_count())
            .find(|op| op.kind != OpKind::Convert || !body.ty(op.operands[0]).is_address())?;
        source.attrs.get("symbol").filter(|_| source.kind == OpKind::AddressOf)
    })?;
    match symbol.kind() {
        AttrKind::Symbol(path) if path.len() == 1 => Some(path[0]),
        _ => None,
    }
}
