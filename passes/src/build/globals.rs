//! Data that a pass adds to a module.

use firabi_ir::dialect::Linkage;
use firabi_ir::view::View;
use firabi_ir::{Attr, Body, Builder, Global, Name, Type, TypeKind, Value, key, view};

/// A variable that only this module can name. It starts as zeros, unless it is given a value.
pub fn internal_global(name: Name, ty: Type) -> Global {
    let mut global = Global::declaration(name, ty);
    global.attrs.write(key::GLOBAL_LINKAGE, Linkage::Internal.word());
    global
}

/// A variable of zeros that all the objects of a program share.
pub fn shared_global(name: &str, ty: Type) -> Global {
    let mut global = Global::declaration(Name::new(name), ty);
    global.attrs.write(key::GLOBAL_LINKAGE, Linkage::Weak.word());
    with_value(global, |b| b.op(firabi_ir::OpKind::ZeroBits, &[], ty))
}

/// Gives a global the value that `build` computes.
pub fn with_value(mut global: Global, build: impl FnOnce(&mut Builder) -> Value) -> Global {
    let block = global.body.new_block(&[]);
    let b = &mut Builder::new(&mut global.body, Body::ROOT, block, global.location);
    b.start(block);
    let value = build(b);
    b.push(view::HasValue { value }.build(), &[]);
    global
}

/// An internal constant that holds `text` and a NUL.
pub fn c_string(name: Name, text: &[u8]) -> Global {
    let ty = Type::new(TypeKind::Char { kind: 1, len: Some(text.len() as u64 + 1) });
    let mut global = internal_global(name, ty);
    global.attrs.write(key::INITIAL_VALUE, Attr::string([text, b"\0"].concat()));
    global.attrs.mark(key::CONSTANT);
    global
}
