//! `characters`: `fir.char_convert` becomes a loop that widens or truncates each code.

use firabi_ir::{Builder, Module, OpKind, Result, Rewrite, Type, Value};

use crate::support::Context;
use crate::support::expansion::{counted_loop, expand};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| kind == OpKind::CharConvert;
    expand(module, context, is_wanted, |b, _, id| {
        let operands = b.body[id].operands.clone();
        let [(from, from_code), (to, to_code)] = [0, 2].map(|at| as_codes(b, operands[at]));
        let count = b.convert(operands[1], Type::INDEX);
        let [zero, one] = [0, 1].map(|value| b.int(value, Type::INDEX));
        let last = b.binary(OpKind::SubI, count, one);
        counted_loop(b, [zero, last, one], |b, index| {
            let source = b.op(OpKind::CoordinateOf, &[from, index], from_code.reference());
            let code = b.load(source);
            let code = match from_code.int_bits() < to_code.int_bits() {
                true => b.op(OpKind::ExtUI, &[code], to_code),
                false => b.convert(code, to_code),
            };
            let destination = b.op(OpKind::CoordinateOf, &[to, index], to_code.reference());
            b.store(code, destination);
        });
        Ok(Rewrite::Done)
    })
}

/// The address of a string as that of an array of integers, and the type of those.
fn as_codes(b: &mut Builder, string: Value) -> (Value, Type) {
    let code = match *b.ty(string).entity().element().kind() {
        firabi_ir::TypeKind::Char { kind, .. } => Type::int(8 * u32::from(kind)),
        _ => Type::I8,
    };
    (b.convert(string, Type::array(code, None).reference()), code)
}
