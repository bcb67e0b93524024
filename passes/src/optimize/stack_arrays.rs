//! `stack-arrays`: under `-fstack-arrays`, larger temporaries than usual take a slot in the stack frame.
//!
//! Where there may be no heap, every array temporary moves to the stack, whatever its size.

use firabi_ir::{Body, Module, OpId, OpKind, Result, Rewrite, Type, key};

use crate::analysis::allocations::allocated_type;
use crate::analysis::temporaries::Temporaries;
use crate::context::{Context, for_each_definition};

use super::small_temporaries;
use super::small_temporaries::Limits;

const LIMITS: Limits =
    Limits { fixed: 64 << 10, varying: 16 << 10, at_once: 128 << 10, total: 1 << 20 };

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    match context.layouts.has_c_library() {
        true => small_temporaries::run_within(&LIMITS, module, context),
        false => move_all(module, context),
    }
}

fn move_all(module: &mut Module, context: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let body = &mut function.body;
        if !body.may_contain(|kind| kind == OpKind::AllocMem) {
            return Ok(());
        }
        let temporaries = Temporaries::of(body);
        let is_array = |body: &Body, id: OpId| !allocated_type(&body[id]).extents().is_empty();
        body.rewrite(|b, id| {
            if temporaries.contains(id) && is_array(b.body, id) {
                let mut op = b.body[id].clone();
                let heap = b.ty(op.result());
                op.kind = OpKind::Alloca;
                // Bytes stand for any type, as they do for `malloc`.
                if heap.entity().element() == Type::I8 {
                    op.attrs.write(key::ALIGN, context.layouts.heap_alignment());
                }
                let storage = b.value(op, heap.pointee().unwrap_or(Type::NONE).reference());
                let storage = b.convert(storage, heap);
                return Ok(b.replace(id, &[storage]));
            }
            let is_needless = temporaries.freed_by(id).is_some_and(|it| is_array(b.body, it));
            Ok(if is_needless { Rewrite::Done } else { Rewrite::Keep })
        })
    })
}
