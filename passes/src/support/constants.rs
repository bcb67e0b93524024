//! Constant data that a pass adds to a module.

use firabi_ir::{Attr, Body, Builder, Global, Name, Op, OpKind, Type, Value};

/// A constant that only this module can name, whose value `build` gives.
pub fn internal(name: Name, ty: Type, build: impl FnOnce(&mut Builder) -> Value) -> Global {
    let mut global = Global::declaration(name, ty);
    global.attrs.set("linkName", Attr::string("internal"));
    global.attrs.set("constant", Attr::UNIT);
    let block = global.body.new_block(&[]);
    let b = &mut Builder::new(&mut global.body, Body::ROOT, block, global.location);
    b.start(block);
    let value = build(b);
    b.push(Op::new(OpKind::HasValue, &[value]), &[]);
    global
}
