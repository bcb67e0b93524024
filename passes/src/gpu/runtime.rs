//! Adds `runtime.fir` to a host module, and builds the calls into it.

use firabi_abi::{Endianness, Os};
use firabi_ir::dialect::Linkage;
use firabi_ir::{
    Attr, Body, Builder, Global, Item, Location, Module, Name, Op, OpKind, Result, Type, TypeKind,
    Value, key,
};

use super::memory::needs_driver;
use crate::build::callees::Callees;
use crate::build::globals::c_string;
use crate::context::Context;

const SOURCE: &str = include_str!("runtime.fir");
const LAUNCH: &str = "__firabi_cuda_launch";
const UPLOAD: &str = "__firabi_cuda_upload";
const FREE: &str = "__firabi_cuda_free";

pub fn add_to(module: &mut Module, context: &Context) -> Result<()> {
    let target = context.layouts.target();
    if (target.os(), target.pointer_bits(), target.endianness())
        != (Os::Linux, 64, Endianness::Little)
    {
        let bodies = module.functions().map(|function| &function.body);
        let mut ops = bodies.flat_map(Body::all_ops);
        let user = ops.find(|op| needs_driver(op.kind)).map_or(module.location, |op| op.location);
        return Err(user.error(format!(
            "the CUDA driver is used only from 64-bit little-endian Linux, not from {target}"
        )));
    }
    if module.functions().any(|function| function.name.as_str() == LAUNCH) {
        return Ok(());
    }
    let (mut runtime, mut texts) = (firabi_ir::parse(SOURCE.as_bytes())?, Vec::new());
    for function in runtime.functions_mut() {
        // Positions in this text would be taken for positions in the user's.
        function.location = Location::default();
        for id in function.body.walk(Body::ROOT) {
            let op = &mut function.body[id];
            op.location = Location::default();
            if let Some(text) =
                op.attrs.read(key::SYMBOL).and_then(|it| it.as_str().strip_prefix('='))
            {
                let name = Name::new(&format!("__firabi_cuda_text_{}", texts.len()));
                op.attrs.write(key::SYMBOL, name);
                texts.push(Item::Global(c_string(name, text.as_bytes())));
            }
        }
        if !function.is_declaration() {
            function.attrs.write(key::LINKAGE, Linkage::Internal);
            function.attrs.mark(key::NO_INLINE);
        }
        if context.is_rewritten() {
            function.attrs.mark(key::NEEDS_REWRITE);
        }
    }
    runtime.items.retain(|new| module.items.iter().all(|item| item.name() != new.name()));
    module.items.extend(runtime.items.into_iter().chain(texts));
    Ok(())
}

/// A handle leads to a kernel or a device variable: the addresses of its module's state, of that
/// module's code, and of its own name. Other objects use it by this name and in this form.
pub fn handle_name(symbol: Name) -> Name {
    Name::new(&format!("__firabi_device_{symbol}"))
}

pub fn handle_type() -> Type {
    Type::tuple(vec![Type::I8.reference(); 3])
}

/// A module's lock, then its `CUmodule`.
pub fn state_type() -> Type {
    Type::array(Type::I64, Some(9))
}

/// The runtime takes every address and size as an `i64`.
pub fn word(b: &mut Builder, mut value: Value) -> Value {
    if b.ty(value).memref().is_some() {
        value = b.convert(value, Type::I8.reference());
    }
    b.convert(value, Type::I64)
}

fn call(b: &mut Builder, callees: &mut Callees, name: &str, arguments: &[Value]) {
    let words: Vec<_> = arguments.iter().map(|&value| word(b, value)).collect();
    callees.call(b, name, &words, &[]);
}

fn call_for_address(b: &mut Builder, callees: &mut Callees, name: &str, words: &[Value]) -> Value {
    let call = callees.call(b, name, words, &[Type::I64]);
    b.convert(b.body[call].result(), Type::I8.reference())
}

fn handle(b: &mut Builder, callees: &mut Callees, name: Name) -> Value {
    callees.require(name, || Item::Global(Global::declaration(name, handle_type())));
    let address = b.address_of(name, handle_type().reference());
    word(b, address)
}

pub fn allocate(b: &mut Builder, callees: &mut Callees, size: Value, is_managed: bool) -> Value {
    let arguments = [word(b, size), b.int(is_managed.into(), Type::I1)];
    call_for_address(b, callees, "__firabi_cuda_allocate", &arguments)
}

pub fn free(b: &mut Builder, callees: &mut Callees, address: Value) {
    call(b, callees, FREE, &[address]);
}

pub fn copy(b: &mut Builder, callees: &mut Callees, to: Value, from: Value, size: Value) {
    call(b, callees, "__firabi_cuda_copy", &[to, from, size]);
}

/// An assignment from one descriptor's data to another's.
pub fn transfer(b: &mut Builder, callees: &mut Callees, to: Value, from: Value) {
    let any_rank = Type::new(TypeKind::Array { extents: Vec::new(), element: Type::NONE }).boxed();
    let sides = [to, from].map(|side| b.op(OpKind::Convert, &[side], any_rank));
    callees.call(b, "__firabi_cuda_transfer", &sides, &[]);
}

/// Where a device variable is.
pub fn address(b: &mut Builder, callees: &mut Callees, variable: Name) -> Value {
    let variable = handle(b, callees, variable);
    call_for_address(b, callees, "__firabi_cuda_address", &[variable])
}

/// A copy of a descriptor in device memory. It is passed as it stands, since it travels as its address.
pub fn upload(b: &mut Builder, callees: &mut Callees, descriptor: Value, size: u64) -> Value {
    let size = b.int(size.into(), Type::I64);
    call_for_address(b, callees, UPLOAD, &[descriptor, size])
}

/// `rest` is the grid, the block, the size of dynamic shared memory and the list of parameters.
pub fn launch(b: &mut Builder, callees: &mut Callees, kernel: Name, rest: &[Value]) {
    let kernel = handle(b, callees, kernel);
    call(b, callees, LAUNCH, &[&[kernel], rest].concat());
}

/// Names the functions that `launch` will call, so that they do not look unused until then.
pub fn keep_for_launch(launch: &mut Op) {
    let names = [LAUNCH, UPLOAD, FREE].map(|name| Attr::symbol(Name::new(name)));
    launch.attrs.set(key::RUNTIME_USED, Attr::array(names));
}
