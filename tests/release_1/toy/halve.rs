//! A pass of our own: `x / 2` becomes `x * 0.5`, which is the same number and comes sooner.

use firabi::ir::{Attr, Module, OpKind, Result, Rewrite, Type};

pub fn run(module: &mut Module) -> Result<()> {
    let two = Attr::float(2.0, Type::F64);
    for function in module.functions_mut() {
        function.body.rewrite(|builder, id| {
            let op = &builder.body[id];
            let (OpKind::DivF, &[dividend, divisor]) = (op.kind, &op.operands[..]) else {
                return Ok(Rewrite::Keep);
            };
            let constant =
                builder.body.defining_op(divisor).filter(|op| op.kind == OpKind::Constant);
            if constant.and_then(|op| op.attrs.get("value")) != Some(two) {
                return Ok(Rewrite::Keep);
            }
            let half = builder.float(0.5, Type::F64);
            let product = builder.binary(OpKind::MulF, dividend, half);
            Ok(builder.replace(id, &[product]))
        })?;
    }
    Ok(())
}
