//! The dummy arguments that a procedure only reads, and whose values shape its loops or name what it calls.

use firabi_ir::dialect::{Linkage, Property};
use firabi_ir::{Body, Function, Item, OpKind, TypeKind, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::call_graph::CallGraph;
use crate::analysis::effects::is_pure;
use crate::analysis::users::Users;
use crate::flang::names;

/// What a procedure, and those that it calls, do with a dummy. Of several uses, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Reads,
    Gains,
    MayWrite,
}

/// By the position of a function, the use of each dummy. There are none if it may not be copied.
pub struct Gains(Vec<Vec<Use>>);

impl Gains {
    pub fn of(items: &[Item], graph: &CallGraph) -> Self {
        let mut gains = Self(vec![Vec::new(); items.len()]);
        for &at in graph.levels.iter().flatten().filter(|&&at| graph.calls[at] > 0) {
            if let Item::Function(function) = &items[at]
                && may_be_copied(function)
            {
                let (body, users) = (&function.body, &Users::new(&function.body));
                let direct = graph.sites[at].iter().filter(|it| body[it.op].callee().is_some());
                let callees: FxHashMap<_, _> =
                    direct.filter_map(|it| Some((it.op, &gains.0[it.callee?]))).collect();
                let passed_on = |call, place: usize| callees.get(&call)?.get(place).copied();
                let uses =
                    function.arguments().iter().map(|&it| use_of(body, users, it, &passed_on));
                gains.0[at] = uses.collect();
            }
        }
        gains
    }

    pub fn dummies(&self, function: usize) -> impl Iterator<Item = usize> {
        let uses = self.0[function].iter().enumerate();
        uses.filter(|it| *it.1 == Use::Gains).map(|it| it.0)
    }
}

/// C can tell a `BIND(C)` procedure from a copy, and the linker may replace a weak one.
fn may_be_copied(function: &Function) -> bool {
    let (attrs, forbidding) = (&function.attrs, [Property::NoInline, Property::ReturnsTwice]);
    names::is_unique(function.name)
        && !attrs.holds(key::BINDC_NAME)
        && !attrs.or_empty(key::VARARGS)
        && !function.known_linkage().is_some_and(Linkage::is_replaceable)
        && !forbidding.into_iter().any(|it| attrs.has_property(it))
}

fn use_of(
    body: &Body,
    users: &Users,
    dummy: Value,
    passed_on: &dyn Fn(firabi_ir::OpId, usize) -> Option<Use>,
) -> Use {
    let ty = body.ty(dummy);
    let is_procedure = matches!(ty.kind(), TypeKind::BoxProc(..));
    if !is_procedure && (ty.is_volatile() || ty.pointee().and_then(|it| it.int_bits()).is_none()) {
        return Use::MayWrite;
    }
    // A procedure is passed by value, so nothing can change it.
    let other = if is_procedure { Use::Reads } else { Use::MayWrite };
    let uses = users.of(dummy).iter().map(|&id| match body[id].kind {
        OpKind::Declare if body[id].view::<view::Declare>().address == dummy => {
            firabi_ir::recurse(|| use_of(body, users, body[id].result(), passed_on))
        }
        OpKind::Load if shapes_a_loop(body, users, body[id].result()) => Use::Gains,
        OpKind::Load => Use::Reads,
        OpKind::BoxAddr if is_procedure => Use::Gains,
        OpKind::Call => {
            let places = body[id].call_arguments().iter().enumerate().filter(|it| *it.1 == dummy);
            let uses = places.map(|it| passed_on(id, it.0).filter(|&it| it != Use::MayWrite));
            uses.map(|it| it.unwrap_or(other)).max().unwrap_or(other)
        }
        _ => other,
    });
    uses.max().unwrap_or(Use::Reads)
}

/// Whether a bound, a step or an array's shape is computed from the value.
fn shapes_a_loop(body: &Body, users: &Users, value: Value) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        for op in users.of(value).iter().map(|&id| &body[id]) {
            match op.kind {
                OpKind::DoLoop | OpKind::IterateWhile => return true,
                OpKind::Shape | OpKind::ShapeShift => {
                    return body.may_contain(|kind| kind == OpKind::DoLoop);
                }
                _ if is_pure(op) => {
                    let integers =
                        op.results.iter().filter(|&&it| body.ty(it).int_bits().is_some());
                    pending.extend(integers.filter(|&&it| seen.insert(it)));
                }
                _ => {}
            }
        }
    }
    false
}
