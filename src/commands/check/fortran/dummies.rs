//! What a procedure's declarations and body demand of its actual arguments.

use std::collections::HashSet;

use firabi_ir::dialect::VariableFlags;
use firabi_ir::view::{self, View};
use firabi_ir::{IntPredicate, Op, OpKind, Value, key};
use firabi_passes::shapes;

use super::addresses::Addresses;
use crate::commands::check::contracts::{Demands, Formula, Writes};

/// A larger size is taken as unknown.
const DEEPEST_FORMULA: u32 = 20;

/// One for each of `dummies`, the function's arguments.
pub(super) fn demands(addresses: &Addresses, dummies: &[Value]) -> Vec<Demands> {
    let body = addresses.body;
    let written = body.all_ops().filter_map(|op| match op.kind {
        OpKind::Store => Some(op.view::<view::Store>().address),
        OpKind::Copy => Some(op.view::<view::CopyValue>().to),
        OpKind::MemCpy | OpKind::MemMove => Some(op.view::<view::CopyBytes>().to),
        _ => None,
    });
    let written: HashSet<_> = written.map(|address| addresses.root(address).value).collect();
    let sizes = Sizes { addresses, dummies };
    let mut all = vec![Demands::default(); dummies.len()];
    for op in body.all_ops().filter(|op| op.attrs.holds(key::DUMMY_POSITION)) {
        let Some(declare) = view::Declare::of(op) else { continue };
        let root = addresses.root(declare.address).value;
        let Some(index) = dummies.iter().position(|&it| it == root) else { continue };
        let has = |flag| declare.flags.contains(flag);
        all[index].bytes = sizes.of(op);
        all[index].writes = match () {
            () if has(VariableFlags::VALUE) => None,
            () if has(VariableFlags::INTENT_OUT) => Some(Writes::IntentOut),
            () if has(VariableFlags::INTENT_INOUT) => Some(Writes::IntentInOut),
            () => written.contains(&root).then_some(Writes::Assigns),
        };
    }
    all
}

struct Sizes<'a> {
    addresses: &'a Addresses<'a>,
    dummies: &'a [Value],
}

impl Sizes<'_> {
    /// In bytes. `None` for an assumed size, shape or length.
    fn of(&self, declare: &Op) -> Option<Formula> {
        let Addresses { body, layouts, .. } = self.addresses;
        let element = body.ty(declare.result()).pointee().filter(|it| !it.is_box())?.element();
        let mut bytes = Formula::Constant(layouts.of(element).ok()?.size.into());
        if let Some(shape) = declare.view::<view::Declare>().shape {
            for extent in shapes::Shape::of(body, shape)?.extents {
                bytes =
                    Formula::Binary(i128::checked_mul, Box::new([bytes, self.formula(extent, 0)?]));
            }
        }
        Some(bytes)
    }

    fn formula(&self, value: Value, depth: u32) -> Option<Formula> {
        let body = self.addresses.body;
        if let Some(index) = self.dummies.iter().position(|&it| it == value) {
            return Some(Formula::Argument(index));
        }
        let op = body.defining_op(value).filter(|_| depth < DEEPEST_FORMULA)?;
        let inner = |value| self.formula(value, depth + 1);
        let combine = |apply, left, right| {
            Some(Formula::Binary(apply, Box::new([inner(left)?, inner(right)?])))
        };
        let binary = |apply| {
            let view::Binary { left, right } = op.view();
            combine(apply, left, right)
        };
        let (max, min) = (|a: i128, b| Some(a.max(b)), |a: i128, b| Some(a.min(b)));
        match op.kind {
            OpKind::Constant => body.constant_int(value).map(Formula::Constant),
            OpKind::Convert => inner(op.view::<view::Convert>().source),
            OpKind::NoReassoc => inner(op.view::<view::Unary>().operand),
            OpKind::Load => {
                let address = op.view::<view::Load>().address;
                let view::Declare { address, .. } = body.made_by(address)?;
                // A dummy with `VALUE` has been copied to a stack slot.
                inner(self.addresses.only_store(address).unwrap_or(address))
            }
            OpKind::AddI => binary(i128::checked_add),
            OpKind::SubI => binary(i128::checked_sub),
            OpKind::MulI => binary(i128::checked_mul),
            OpKind::DivSI => binary(i128::checked_div),
            OpKind::MaxSI => binary(max),
            OpKind::MinSI => binary(min),
            OpKind::Select => {
                let view::Select { condition, yes, no } = op.view();
                let test = body.defined_as(condition, OpKind::CmpI)?;
                let view::Binary { left, right } = test.view();
                let (greater, less) = match IntPredicate::of(test)? {
                    IntPredicate::Sgt | IntPredicate::Sge => (left, right),
                    IntPredicate::Slt | IntPredicate::Sle => (right, left),
                    _ => return None,
                };
                match (yes, no) {
                    pair if pair == (greater, less) => combine(max, yes, no),
                    pair if pair == (less, greater) => combine(min, yes, no),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
