//! OpenMP's directives and recipes.

use super::control::region;
use super::{Checked, expect, require};
use crate::key::{self, AttrValue, Key};
use crate::openmp::Dependence;
use crate::{Body, Clause, Op, OpKind, Region, Type, TypeKind, Value, view};

fn is_variable(ty: Type) -> bool {
    ty.pointee().is_some()
}

fn is_integer(ty: Type) -> bool {
    ty.int_bits().is_some()
}

fn clause(body: &Body, op: &Op, clause: Clause) -> Checked {
    use Clause::*;
    let operands = op.clause(clause);
    let (is_single, admits): (_, fn(Type) -> bool) = match clause {
        If | Final => (true, |ty| ty == Type::I1),
        Chunk | Device | Filter | Grainsize | NumTasks | NumThreads | Priority => {
            (true, is_integer)
        }
        NumTeamsLower | NumTeamsUpper | ThreadLimit => (true, is_integer),
        Allocator | LinearStep | Sizes => (false, is_integer),
        Detach => (true, |ty| ty.pointee().is_some_and(is_integer)),
        Variable | VariablePointer => (true, is_variable),
        Linear | CopyPrivate | Reduction | InReduction | TaskReduction => (false, is_variable),
        Private => (false, |ty| is_variable(ty) || matches!(ty.kind(), TypeKind::BoxChar { .. })),
        Depend => (false, |ty| ty.is_address() || ty.is_box()),
        _ => (false, |_| true),
    };
    let partners = match clause {
        Allocate => op.clause(Allocator).len(),
        Linear => op.clause(LinearStep).len(),
        Depend => {
            let kinds = op.attrs.or_empty(key::DEPENDENCES).iter();
            kinds.map_while(|&kind| Dependence::from_attr(kind)).count()
        }
        _ if clause.symbols().is_some() => op.clause_symbols(clause).count(),
        _ => operands.len(),
    };
    let is_mapped = |&value: &Value| body.defined_as(value, OpKind::OmpMapInfo).is_some();
    let needs_map = matches!(clause, Map | HasDeviceAddress | UseDeviceAddress | UseDevicePointer);
    let fits = (!is_single || operands.len() <= 1)
        && partners == operands.len()
        && operands.iter().all(|value| admits(body.ty(*value)) && (!needs_map || is_mapped(value)));
    if fits { Ok(()) } else { Err(format!("its clause `{clause:?}` is malformed")) }
}

fn known_words(op: &Op) -> Checked {
    fn known<T: AttrValue>(op: &Op, key: Key<T>) -> Checked {
        match op.attrs.raw(key).filter(|_| op.attrs.read(key).is_none()) {
            Some(value) => Err(format!("its attribute `{}` cannot be `{value}`", key.as_str())),
            None => Ok(()),
        }
    }
    (known(op, key::SCHEDULE).and(known(op, key::SCHEDULE_MODIFIER)))
        .and(known(op, key::PROC_BIND).and(known(op, key::MEMORY_ORDER)))
        .and(known(op, key::CAPTURE).and(known(op, key::BINDING)))
        .and(known(op, key::REDUCTION_MODIFIER).and(known(op, key::HINT)))
}

pub fn directive(body: &Body, op: &Op) -> Checked {
    require(op.clause_sizes().is_some(), "its operands do not fit its clauses")?;
    op.kind.clauses().iter().try_for_each(|&it| clause(body, op, it))?;
    match op.kind {
        OpKind::OmpCancel | OpKind::OmpCancellationPoint => {
            require(op.attrs.read(key::CANCELLED).is_some(), "it needs a construct to cancel")?;
        }
        OpKind::OmpMapInfo => {
            require(op.clause(Clause::Variable).len() == 1, "it needs a variable")?
        }
        _ => {}
    }
    known_words(op)
}

fn bound_types(body: &Body, op: &Op) -> Vec<Type> {
    op.kind.clauses_with_arguments().flat_map(|it| body.types(op.clause(it))).collect()
}

pub fn construct(body: &Body, op: &Op) -> Checked {
    directive(body, op)?;
    let mut arguments = bound_types(body, op);
    if matches!(op.kind, OpKind::OmpTarget | OpKind::OmpTargetData) {
        let stated = entry_types(body, op.regions[0]).unwrap_or_default();
        arguments
            .iter_mut()
            .zip(stated)
            .filter(|it| it.1.is_box())
            .for_each(|(ty, descriptor)| *ty = descriptor);
    }
    region(body, op.regions[0], &arguments, OpKind::OmpTerminator, &[])
}

/// The operations of a region that has one block.
fn only_block(body: &Body, region: Region) -> Result<Vec<&Op>, String> {
    let &[block] = body.blocks(region) else { return Err("it holds one block".into()) };
    Ok(body.ops(block).iter().map(|&op| &body[op]).collect())
}

fn entry_types(body: &Body, region: Region) -> Option<Vec<Type>> {
    Some(body.types(body.arguments(*body.blocks(region).first()?)))
}

pub fn loop_wrapper(body: &Body, op: &Op) -> Checked {
    use OpKind::{OmpDistribute, OmpLoopNest, OmpSimd, OmpTaskLoop, OmpWorksharingLoop};
    directive(body, op)?;
    let [inner] = only_block(body, op.regions[0])?[..] else {
        return Err("it holds one loop".into());
    };
    let may_nest = matches!(
        (op.kind, inner.kind),
        (_, OmpLoopNest)
            | (OmpDistribute, OmpWorksharingLoop)
            | (OmpDistribute | OmpWorksharingLoop | OmpTaskLoop, OmpSimd)
    );
    require(may_nest, "it cannot stand round that operation")?;
    require(
        entry_types(body, op.regions[0]) == Some(bound_types(body, op)),
        "its region has the wrong arguments",
    )
}

pub fn loop_nest(body: &Body, op: &Op) -> Checked {
    let depth = op.operands.len() / 3;
    require(
        depth > 0 && op.operands.len() == 3 * depth,
        "it needs two bounds and a step for each index",
    )?;
    known_words(op)?;
    region(body, op.regions[0], &body.types(&op.operands[..depth]), OpKind::OmpYield, &[])
}

pub fn canonical_loop(body: &Body, op: &Op) -> Checked {
    region(body, op.regions[0], &body.types(&op.operands[..1]), OpKind::OmpTerminator, &[])
}

pub fn sections(body: &Body, op: &Op) -> Checked {
    construct(body, op)?;
    let is_section = |inner: &&Op| {
        inner.kind == OpKind::OmpSection
            && entry_types(body, inner.regions[0]) == entry_types(body, op.regions[0])
    };
    let ops = only_block(body, op.regions[0])?;
    require(
        ops[..ops.len() - 1].iter().all(is_section),
        "it holds only sections, with its own arguments",
    )
}

pub fn section(body: &Body, op: &Op) -> Checked {
    directive(body, op)?;
    let arguments = entry_types(body, op.regions[0]).unwrap_or_default();
    region(body, op.regions[0], &arguments, OpKind::OmpTerminator, &[])
}

/// The variable that an atomic operation reads or writes.
fn atomic_variable(op: &Op) -> Option<Value> {
    let is_atomic =
        matches!(op.kind, OpKind::OmpAtomicRead | OpKind::OmpAtomicWrite | OpKind::OmpAtomicUpdate);
    op.operands.first().copied().filter(|_| is_atomic)
}

pub fn atomic_access(body: &Body, op: &Op) -> Checked {
    known_words(op)?;
    let ty = body.ty(op.operands[0]).pointee().filter(|ty| !ty.has_dynamic_size() && !ty.is_box());
    let ty = ty.ok_or("its variable must have a fixed size")?;
    match op.kind {
        OpKind::OmpAtomicUpdate => region(body, op.regions[0], &[ty], OpKind::OmpYield, &[ty]),
        OpKind::OmpAtomicWrite => expect("the value", body.ty(op.operands[1]), ty),
        _ => Ok(()),
    }
}

pub fn atomic_capture(body: &Body, op: &Op) -> Checked {
    construct(body, op)?;
    let [first, second, _] = only_block(body, op.regions[0])?[..] else {
        return Err("it holds two atomic operations".into());
    };
    let reads = [first, second].map(|it| it.kind == OpKind::OmpAtomicRead);
    let is_pair = reads[0] != reads[1]
        && atomic_variable(first).is_some()
        && atomic_variable(first) == atomic_variable(second);
    require(is_pair, "it must read and change one variable")
}

/// Each region of a recipe is empty, or takes one of these numbers of arguments and yields so many values.
fn recipe(body: &Body, regions: &[(Region, &[usize], usize)]) -> Checked {
    for &(part, counts, yielded) in regions {
        let Some(arguments) = entry_types(body, part) else { continue };
        require(counts.contains(&arguments.len()), "one of its regions has the wrong arguments")?;
        let first = arguments.first().copied();
        let ends = body.blocks(part).iter().filter_map(|&block| body.terminator(block));
        let end = ends.into_iter().find(|end| end.kind == OpKind::OmpYield);
        let results = first.map_or_else(
            || body.types(end.map_or(&[], |end| &end.operands)),
            |ty| vec![ty; yielded],
        );
        require(results.len() == yielded, "one of its regions yields the wrong values")?;
        region(
            body,
            part,
            &vec![first.unwrap_or(Type::NONE); arguments.len()],
            OpKind::OmpYield,
            &results,
        )?;
    }
    Ok(())
}

pub fn private(body: &Body, op: &Op) -> Checked {
    let [init, copy, dealloc] = op.regions[..] else { return Ok(()) };
    recipe(body, &[(init, &[2], 1), (copy, &[2], 1), (dealloc, &[1], 0)])
}

pub fn reduction(body: &Body, op: &Op) -> Checked {
    let view::DeclareReduction { alloc, init, combiner, cleanup, .. } = op.view();
    require(
        [init, combiner].iter().all(|&it| !body.blocks(it).is_empty()),
        "it needs `init` and `combiner`",
    )?;
    let initialized: &[_] = if body.blocks(alloc).is_empty() { &[1] } else { &[2] };
    recipe(
        body,
        &[(alloc, &[0, 1], 1), (init, initialized, 1), (combiner, &[2], 1), (cleanup, &[1], 0)],
    )
}
