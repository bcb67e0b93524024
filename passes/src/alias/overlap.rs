//! Calls whose no-alias facts must not reach the caller.
//!
//! `call step(x(i), x(1), i /= 1)` is fine if `step` leaves its second dummy alone when told to. But
//! with such a call inlined into a loop, LLVM takes the two to be apart on every trip, reads `x(1)` once
//! before the loop, and misses the trip that writes it. So where two arguments may be one variable, we
//! inline without scopes or keep LLVM from inlining.

use firabi_ir::{
    Body, Definition, Effects, Function, Name, Op, OpKind, PathStep, Type, TypeKind, Value,
};

use super::provenance::is_allocatable_descriptor;
use super::{Provenance, Storage, unaliased_arguments};

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Value(Value),
    Symbol(Name),
    /// Whatever has the `TARGET` attribute.
    AnyTarget,
}

/// The variable that an actual argument is part of.
#[derive(Clone, Copy)]
struct Variable {
    base: Base,
    /// The component of `base` that holds all of it.
    component: Option<usize>,
    is_target: bool,
}

impl Variable {
    fn may_overlap(self, other: Self) -> bool {
        match (self.base, other.base) {
            (Base::AnyTarget, _) | (_, Base::AnyTarget) => self.is_target && other.is_target,
            (ours, theirs) => {
                ours == theirs && self.component.zip(other.component).is_none_or(|(a, b)| a == b)
            }
        }
    }
}

/// How many definitions are followed from one argument before it may be anything.
const LONGEST_SEARCH: usize = 200;

/// A temporary that is made only if need be gives more than one.
fn variables(body: &Body, argument: Value) -> Vec<Variable> {
    use OpKind as K;
    let any = Variable { base: Base::AnyTarget, component: None, is_target: true };
    let (mut found, mut pending) = (Vec::new(), vec![(argument, None, false)]);
    for _ in 0..LONGEST_SEARCH {
        let Some((value, component, is_target)) = pending.pop() else { return found };
        let value = body.resolve(value);
        let mut reach = |base| found.push(Variable { base, component, is_target });
        let Definition::Result(op) = body.definition(value) else {
            reach(Base::Value(value));
            continue;
        };
        let op = &body[op];
        let has = |flag| op.attrs.has_flag("fortran_attrs", flag);
        let mut follow =
            |component| pending.push((op.operands[0], component, is_target || has("target")));
        match op.kind {
            K::Absent | K::ZeroBits | K::Undefined => {}
            K::Alloca | K::AllocMem => reach(Base::Value(value)),
            K::AddressOf => reach(op.attrs.symbol("symbol").map_or(Base::AnyTarget, Base::Symbol)),
            K::Declare if has("target") && op.optional(3).is_some() => found.push(any),
            K::Declare if has("host_assoc") && is_loaded(body, op.operands[0]) => {
                found.push(Variable {
                    base: Base::Value(value),
                    component,
                    is_target: has("target"),
                });
            }
            // A slice may select a component, and a conversion may renumber them.
            K::Embox | K::Rebox | K::ArrayCoor if op.optional(2).is_some() => follow(None),
            K::Convert | K::PackArray => follow(None),
            K::Declare | K::VolatileCast | K::Embox | K::Rebox | K::ArrayCoor => follow(component),
            K::BoxAddr | K::EmboxChar | K::UnboxChar => follow(component),
            K::Load if is_allocatable_descriptor(body.ty(value)) => follow(component),
            K::CoordinateOf => follow(match op.path().first() {
                Some(&PathStep::Field(index)) => Some(index),
                _ => None,
            }),
            K::Select | K::If => {
                pending
                    .extend(choices(body, op, value).into_iter().map(|it| (it, None, is_target)));
            }
            _ => found.push(any),
        }
    }
    found.push(any);
    found
}

fn is_loaded(body: &Body, value: Value) -> bool {
    body.defining_op(value).is_some_and(|op| op.kind == OpKind::Load)
}

fn choices(body: &Body, op: &Op, result: Value) -> Vec<Value> {
    if op.kind == OpKind::Select {
        return op.operands[1..].to_vec();
    }
    let at = op.results.iter().position(|&own| own == result).unwrap_or(0);
    let blocks = op.regions.iter().flat_map(|&region| body.blocks(region));
    let ends = blocks.filter_map(|&block| body.terminator(block));
    ends.filter(|end| end.kind == OpKind::Result).map(|end| end.operands[at]).collect()
}

/// The positions of a call's arguments that may be parts of one variable.
pub fn overlapping_pairs(body: &Body, call: &Op) -> Vec<[usize; 2]> {
    let leads_to_memory = |ty: Type| {
        ty.pointee().is_some() || ty.is_box() || matches!(ty.kind(), TypeKind::BoxChar { .. })
    };
    let mut all = Vec::new();
    for (at, &argument) in call.call_arguments().iter().enumerate() {
        if leads_to_memory(body.ty(argument)) {
            all.extend(variables(body, argument).into_iter().map(|variable| (at, variable)));
        }
    }
    let pairs = all.iter().flat_map(|first| all.iter().map(move |second| (first, second)));
    pairs
        .filter(|(first, second)| first.0 < second.0 && first.1.may_overlap(second.1))
        .map(|(first, second)| [first.0, second.0])
        .collect()
}

/// What a callee does with each of its arguments.
pub struct Promises {
    is_unaliased: Vec<bool>,
    may_be_written: Vec<bool>,
    /// Without branches or calls, each call makes every access, and what holds in one holds in all.
    is_straight: bool,
}

impl Promises {
    pub fn of(callee: &Function) -> Self {
        let body = &callee.body;
        let provenance = Provenance::new(body, Body::ROOT);
        let mut may_be_written = vec![false; callee.inputs().len()];
        let (mut is_straight, mut writes_allocated) = (true, false);
        for op in body.walk(Body::ROOT).into_iter().map(|op| &body[op]) {
            let effects = op.kind.effects();
            is_straight &=
                op.regions.is_empty() && op.successors.is_empty() && effects != Effects::Unknown;
            if matches!(effects, Effects::Writes | Effects::Unknown) {
                for storage in op.uses().map(|value| provenance.of(value)) {
                    writes_allocated |= matches!(storage, Storage::Allocated(_));
                    if let Storage::Argument(at) = storage
                        && let Some(is_written) = may_be_written.get_mut(at)
                    {
                        *is_written = true;
                    }
                }
            }
        }
        for (is_written, ty) in may_be_written.iter_mut().zip(callee.inputs()) {
            let may_own_data =
                ty.entity().element().record().is_some() || ty.pointee().is_some_and(Type::is_box);
            *is_written |= writes_allocated && may_own_data;
        }
        let is_unaliased = unaliased_arguments(callee, body, Body::ROOT, &provenance);
        Self { is_unaliased, may_be_written, is_straight }
    }

    /// Whether a fact about one of these pairs could be applied to another call than its own.
    pub fn may_leak(&self, pairs: &[[usize; 2]]) -> bool {
        let either =
            |flags: &[bool], pair: &[usize; 2]| pair.iter().any(|&at| flags.get(at) == Some(&true));
        !self.is_straight
            && (pairs.iter())
                .any(|pair| either(&self.is_unaliased, pair) && either(&self.may_be_written, pair))
    }
}
