//! FIR, with the standard dialects that flang prints beside it.

use firabi_ir::{Attrs, Builder, Op, OpKind, Result, Type, TypeKind, Value, key};

use super::{byval, legality, stack};
use crate::alias::{describe_call, forget_scopes, renew_scopes};
use crate::context::{Call, InlineDialect, InlinedBlocks, Refusal};

/// The rules for `fir`, `func` and every other dialect but `gpu`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FirInlining;

impl InlineDialect for FirInlining {
    fn check_call(&self, call: &Call) -> Result<(), Refusal> {
        legality::check_arguments(call)
    }

    fn check_region(&self, call: &Call) -> Result<(), Refusal> {
        legality::check_callee(call)
    }

    fn check_op(&self, call: &Call, op: &Op) -> Result<(), Refusal> {
        Refusal::when(legality::returns_twice(call, op), "it calls a function that returns twice")
    }

    /// Only conversions that give what the callee would have found in its register.
    fn materialize_call_conversion(
        &self,
        b: &mut Builder,
        value: Value,
        ty: Type,
        attrs: &Attrs,
    ) -> Option<Value> {
        let from = b.ty(value);
        match (from.kind(), ty.kind()) {
            (&TypeKind::Int { bits: from, .. }, &TypeKind::Int { bits: to, .. }) => {
                resize(b, value, from, to, attrs).map(|resized| b.convert(resized, ty))
            }
            (TypeKind::Function { .. }, TypeKind::Function { .. })
            | (TypeKind::BoxProc(_), TypeKind::BoxProc(_)) => Some(b.convert(value, ty)),
            _ => (address_space(from)? == address_space(ty)?).then(|| b.convert(value, ty)),
        }
    }

    /// `sret`, `byref` and a pointer to the caller's copy need nothing: the callee is meant to use
    /// the very memory that it is given.
    fn handle_argument(
        &self,
        b: &mut Builder,
        call: &Call,
        position: usize,
        value: Value,
        attrs: &Attrs,
    ) -> Value {
        byval::copy_if_needed(b, call, position, value, attrs)
    }

    fn process_inlined_blocks(&self, call: &Call, blocks: &mut InlinedBlocks) {
        // LLVM would apply the facts of one iteration's call to the next.
        if call.is_in_loop {
            forget_scopes(blocks.body, blocks.region);
        } else {
            renew_scopes(blocks.scopes, blocks.body, blocks.region);
            describe_call(blocks.scopes, call.callee, call.op.location, blocks.body, blocks.region);
        }
        for op in blocks.body.walk(blocks.region) {
            if matches!(blocks.body[op].kind, OpKind::Declare | OpKind::DummyScope) {
                blocks.body[op].attrs.mark(key::INLINED);
            }
        }
        stack::confine(blocks, call.op.location);
    }
}

fn address_space(ty: Type) -> Option<u32> {
    match *ty.kind() {
        TypeKind::Pointer { .. } => Some(0),
        TypeKind::OpaquePointer { address_space } => Some(address_space),
        _ => None,
    }
}

/// Without an attribute that says how, the upper bits of a narrow integer are anyone's guess.
fn resize(b: &mut Builder, value: Value, from: u32, to: u32, attrs: &Attrs) -> Option<Value> {
    let kind = match from.cmp(&to) {
        std::cmp::Ordering::Equal => return Some(value),
        std::cmp::Ordering::Greater => OpKind::TruncI,
        _ if attrs.holds(key::ZEROEXT) => OpKind::ExtUI,
        _ if attrs.holds(key::SIGNEXT) => OpKind::ExtSI,
        _ => return None,
    };
    let signless = b.convert(value, Type::int(from));
    Some(b.op(kind, &[signless], Type::int(to)))
}
