//! `heap-arrays`: under `-mmlir -fdynamic-heap-array`, arrays whose size is known only at run time
//! move from the stack to the heap.
//!
//! Each has a slot that holds its latest address, or null. That memory is freed when the array is
//! made again, on the next trip of a loop, and when the function returns.

use firabi_ir::{Body, Builder, Module, Op, OpKind, PointerKind, Result, Rewrite, Type, Value};

use crate::support::{Context, for_each_definition};

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let body = &mut function.body;
        let entry = body.blocks(Body::ROOT)[0];
        let mut slots = Vec::new();
        for id in body.walk(Body::ROOT) {
            let Some(array) = dynamic_array(&body[id]) else { continue };
            let slot = body.prepend(entry, body[id].location, |b| {
                let address = Type::pointer(PointerKind::Heap, array);
                let slot = b.alloca(address);
                let null = b.op(OpKind::ZeroBits, &[], address);
                b.store(null, slot);
                slot
            });
            slots.push((id, array, slot));
        }
        if slots.is_empty() {
            return Ok(());
        }

        body.rewrite(|b, id| {
            if b.body[id].kind.is_return() {
                slots.iter().for_each(|&(_, _, slot)| free(b, slot));
            }
            let Some(&(_, array, slot)) = slots.iter().find(|(alloca, ..)| *alloca == id) else {
                return Ok(Rewrite::Keep);
            };
            free(b, slot);
            let mut op = b.body[id].clone();
            let reference = b.ty(op.result());
            op.kind = OpKind::AllocMem;
            let storage = b.value(op, Type::pointer(PointerKind::Heap, array));
            b.store(storage, slot);
            let storage = b.convert(storage, reference);
            Ok(b.replace(id, &[storage]))
        })
    })
}

fn dynamic_array(op: &Op) -> Option<Type> {
    let is_dynamic = op.kind == OpKind::Alloca && !op.operands.is_empty();
    is_dynamic.then(|| op.attrs.ty("in_type"))?.filter(|ty| !ty.extents().is_empty())
}

fn free(b: &mut Builder, slot: Value) {
    let address = b.load(slot);
    b.push(Op::new(OpKind::FreeMem, &[address]), &[]);
}
