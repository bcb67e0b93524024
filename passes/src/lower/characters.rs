//! `characters`: `fir.char_convert` becomes a loop that widens or truncates each code.

use firabi_ir::{Module, OpKind, Result, Type, TypeKind, view};

use crate::build::Term;
use crate::build::expansion::expand;
use crate::context::Context;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| kind == OpKind::CharConvert;
    expand(module, context, is_wanted, |c, op| {
        let view::CharConvert { from, count, to } = op.view();
        let [(from, from_code), (to, to_code)] = [from, to].map(|it| as_codes(c.term(it)));
        c.repeat(c.term(count).index(), |index| {
            let code = c.op(OpKind::CoordinateOf, &[from, index], from_code.reference()).get();
            let code = match from_code.int_bits() < to_code.int_bits() {
                true => c.op(OpKind::ExtUI, &[code], to_code),
                false => code.to(to_code),
            };
            c.op(OpKind::CoordinateOf, &[to, index], to_code.reference()).store(code);
        });
        Ok(None)
    })
}

/// The address of a string as that of an array of integers, and the type of those.
fn as_codes(string: Term<'_>) -> (Term<'_>, Type) {
    let code = match *string.ty().entity().element().kind() {
        TypeKind::Char { kind, .. } => Type::int(8 * u32::from(kind)),
        _ => Type::I8,
    };
    (string.to(Type::array(code, None).reference()), code)
}
