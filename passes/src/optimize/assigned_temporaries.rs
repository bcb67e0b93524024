//! `assigned-temporaries`: flang computes `a = b + c` into a temporary whenever `a` is allocatable, or
//! might overlap the right side. This adds a version that computes straight into `a`, for when that is
//! seen to be safe as the program runs. `docs/optimisation.md` says why it is.

use firabi_ir::view::View;
use firabi_ir::{
    Block, Body, Builder, Definition, Module, OpId, OpKind, Region, Result, Type, Value, key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::effects::is_pure;
use crate::analysis::linear::Linear;
use crate::analysis::origin::{before_conversion, source_of};
use crate::analysis::overlap::{Overlap, is_temporary};
use crate::analysis::users::Users;
use crate::build::callees::for_each_caller;
use crate::build::{self, Array, Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};

pub const NAME: &str = "assigned-temporaries";

const MOST_TESTS: usize = 12;
const MOST_OPS: usize = 600;
/// Each doubles a loop, and a very long procedure would take too long to compile.
const MOST_IN_A_FUNCTION: usize = 64;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.all_ops().any(|op| op.kind == OpKind::AllocMem && is_temporary(op))
            || crate::float::is_strict(function)
        {
            return Ok(());
        }
        let (overlap, users, body) =
            (Overlap::new(function), Users::new(&function.body), &mut function.body);
        let nested = body.walk(Body::ROOT).into_iter().flat_map(|id| body[id].regions.clone());
        let mut found = Vec::new();
        for region in nested.chain([Body::ROOT]) {
            for &block in body.blocks(region) {
                let ops = body.ops(block);
                let statements = (0..ops.len())
                    .filter_map(|at| Statement::of(body, &ops[at..], &overlap, &users));
                found.extend(statements.map(|it| (region, block, it)));
            }
        }
        for (region, block, statement) in found.into_iter().take(MOST_IN_A_FUNCTION) {
            let location = body[statement.filling.loops[0]].location;
            context.remark(
                location,
                NAME,
                "assigns without a temporary, unless the two sides overlap or differ in shape",
            );
            statement.rewrite(body, (region, block), |b, write| build::write(b, callees, write));
        }
        Ok(())
    })
}

/// A perfect nest of loops from one to an extent, which stores one element in each iteration.
struct Elementwise {
    /// The outermost first.
    loops: Vec<OpId>,
    /// Both by dimension, the first of which is the innermost loop's.
    indices: Vec<Value>,
    extents: Vec<Value>,
    /// The code of the innermost loop, at any depth.
    inside: FxHashSet<OpId>,
    block: Block,
    store: OpId,
}

impl Elementwise {
    fn of(body: &Body, outermost: OpId) -> Option<Self> {
        let (mut loops, mut indices, mut extents) = (vec![outermost], Vec::new(), Vec::new());
        let (region, block) = loop {
            let op = &body[loops[loops.len() - 1]];
            let view::DoLoop { first, last, step, body: region, .. } = op.try_view()?;
            let &[block] = body.blocks(region) else { return None };
            let counts = [first, step].iter().all(|&it| body.constant_int(it) == Some(1));
            (counts
                && op.results.is_empty()
                && op.attrs.holds(key::UNORDERED)
                && !indices.contains(&last))
            .then_some(())?;
            indices.insert(0, body.arguments(block)[0]);
            extents.insert(0, last);
            match *body.ops(block) {
                [inner, _] if body[inner].kind == OpKind::DoLoop => loops.push(inner),
                _ => break (region, block),
            }
        };
        let (&[.., store, _], all) = (body.ops(block), body.walk(region)) else { return None };
        let only_reads = |&id: &OpId| {
            let is_harmless = is_pure(&body[id])
                || matches!(
                    body[id].kind,
                    OpKind::Load | OpKind::If | OpKind::Result | OpKind::DoLoop
                );
            (id == store || is_harmless) && !body[id].uses().any(|it| body.ty(it).is_volatile())
        };
        let view::Store { value, .. } = body[store].try_view()?;
        (body.ty(value).is_number() && all.len() <= MOST_OPS && all.iter().all(only_reads))
            .then_some(())?;
        Some(Self { loops, indices, extents, inside: all.into_iter().collect(), block, store })
    }

    fn stored(&self, body: &Body) -> view::Store {
        body[self.store].view()
    }

    /// The array of which an address is this iteration's element.
    fn array_at(&self, body: &Body, address: Value) -> Option<Value> {
        let view::ArrayCoor { base, slice: None, indices, .. } = body.made_by(address)? else {
            return None;
        };
        (indices == self.indices).then_some(base)
    }

    /// Whether every iteration computes this value, and gets the same.
    fn is_invariant(&self, body: &Body, value: Value) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            match body.definition(value) {
                Definition::Result(id) if self.inside.contains(&id) => {
                    if !body[id].regions.is_empty() || !body.ops(self.block).contains(&id) {
                        return false;
                    }
                    pending.extend(body[id].uses().filter(|&it| seen.insert(it)));
                }
                _ if self.indices.contains(&value) => return false,
                _ => {}
            }
        }
        true
    }

    /// Whether every iteration computes this address, and it moves by a fixed amount in each dimension.
    fn is_regular(&self, body: &Body, address: Value) -> bool {
        let is_linear = |&subscript: &Value| {
            Linear::of(body, subscript, &|it| it)
                .values()
                .all(|it| self.indices.contains(&it) || self.is_invariant(body, it))
        };
        let is_unconditional = body
            .definer(address, OpKind::ArrayCoor)
            .is_some_and(|it| body.ops(self.block).contains(&it));
        self.is_invariant(body, address)
            || is_unconditional
                && body.made_by(address).is_some_and(
                    |view::ArrayCoor { base, shape, slice, indices, lengths }| {
                        let mut fixed = [base]
                            .into_iter()
                            .chain(shape)
                            .chain(slice)
                            .chain(lengths.iter().copied());
                        fixed.all(|it| self.is_invariant(body, it)) && indices.iter().all(is_linear)
                    },
                )
    }

    /// Computes one of the innermost loop's values here, for these indices.
    fn at<'c>(&self, c: &'c Code, value: Value, indices: &[Term]) -> Term<'c> {
        let mut known =
            self.indices.iter().copied().zip(indices.iter().map(|it| it.value)).collect();
        c.term(self.copy(c, value, &mut known))
    }

    fn copy(&self, c: &Code, value: Value, known: &mut FxHashMap<Value, Value>) -> Value {
        if let Definition::Result(id) = c.read(|body| body.definition(value))
            && self.inside.contains(&id)
            && !known.contains_key(&value)
        {
            let mut op = c.read(|body| body[id].clone());
            op.uses_mut()
                .for_each(|used| *used = firabi_ir::recurse(|| self.copy(c, *used, known)));
            known.extend(c.push_copy(op));
        }
        known.get(&value).copied().unwrap_or(value)
    }
}

enum Target {
    /// The address of its descriptor.
    Allocatable(Value),
    /// What these loops copy the temporary to.
    Section(Elementwise),
}

/// The operations from the allocation of a temporary to its release.
struct Statement {
    /// Those that neither touch the temporary nor write memory.
    independent: Vec<OpId>,
    dependent: Vec<OpId>,
    filling: Elementwise,
    target: Target,
    /// The extents with which the temporary is filled, and then read.
    shapes: [Vec<Value>; 2],
    /// The addresses of the loads that may overlap the target.
    doubtful: Vec<Value>,
}

impl Statement {
    fn of(body: &Body, ops: &[OpId], overlap: &Overlap, users: &Users) -> Option<Self> {
        let allocation =
            Some(&body[ops[0]]).filter(|op| op.kind == OpKind::AllocMem && is_temporary(op))?;
        // One of fixed size goes on the stack, or into registers.
        let is_small = |ty: Type| {
            ty.extents()
                .iter()
                .try_fold(1u64, |all, it| all.checked_mul((*it)?))
                .is_some_and(|it| it <= 256)
        };
        (!is_small(body.ty(allocation.result()).entity())).then_some(())?;
        let mut names = vec![allocation.result()];
        let (mut independent, mut dependent, mut actions) = (Vec::new(), vec![ops[0]], Vec::new());
        for &id in ops[1..].iter().take(MOST_OPS) {
            let op = &body[id];
            if source_of(op).is_some_and(|it| names.contains(&it)) {
                names.push(op.result());
            } else if (op.kind == OpKind::Constant
                || actions.len() < 2 && (is_pure(op) || op.kind == OpKind::Load))
                && !op.uses().any(|it| names.contains(&it) || body.ty(it).is_volatile())
            {
                independent.push(id);
                continue;
            } else {
                actions.push(id);
            }
            dependent.push(id);
            if actions.len() == 3 {
                break;
            }
        }
        let [fill, assign, free] = actions[..] else { return None };
        let filling = Elementwise::of(body, fill)?;
        let view::Store { value, address: filled } = filling.stored(body);
        let is_own = |it: Option<Value>| it.is_some_and(|it| names.contains(&it));
        (is_own(filling.array_at(body, filled))
            && is_own(body[free].try_view().map(|it: view::Free| it.address)))
        .then_some(())?;

        let mut readers: FxHashSet<_> =
            dependent.iter().copied().chain(body.definer(filled, OpKind::ArrayCoor)).collect();
        let extents_of = |shape: Option<Value>, loops: &Elementwise| {
            let id = body.definer(shape?, OpKind::Shape).filter(|it| !loops.inside.contains(it))?;
            Some(body[id].view::<view::Shape>().bounds.to_vec())
                .filter(|it| it.len() == loops.indices.len())
        };
        let (target, written, read_as) = if Entry::called_by(body, &body[assign])
            == Some(Entry::Assign)
        {
            let [to, from] = [Parameter::To, Parameter::From]
                .map(|it| before_conversion(body, Entry::Assign.argument(&body[assign], it)));
            let variable = body.ty(to).pointee().filter(|it| {
                Ownership::of(*it) == Ownership::Allocatable && !it.is_polymorphic()
            })?;
            let view::Embox { address, shape, slice, .. } = body.made_by(from)?;
            let is_whole = slice.is_none() && names.contains(&address);
            let is_alike = variable.entity().element() == body.ty(value)
                && variable.entity().rank() == Some(filling.indices.len());
            (is_whole && is_alike && !body.ty(to).is_volatile()).then_some((
                Target::Allocatable(to),
                None,
                extents_of(shape, &filling)?,
            ))?
        } else {
            let copying = Elementwise::of(body, assign)?;
            let view::Store { value: copied, address } = copying.stored(body);
            let source = body.made_by::<view::Load>(copied)?.address;
            let loads = copying.inside.iter().filter(|&&it| body[it].kind == OpKind::Load).count();
            let is_copy = is_own(copying.array_at(body, source))
                && loads == 1
                && copying.indices.len() == filling.indices.len();
            (is_copy && copying.is_regular(body, address)).then_some(())?;
            readers.extend(body.definer(source, OpKind::ArrayCoor));
            let extents = extents_of(body.made_by::<view::ArrayCoor>(source)?.shape, &copying)?;
            (Target::Section(copying), Some(address), extents)
        };
        let shapes =
            [extents_of(body.made_by::<view::ArrayCoor>(filled)?.shape, &filling)?, read_as];
        let is_private = names.iter().flat_map(|&it| users.of(it)).all(|it| readers.contains(it))
            && users.of(filled).len() == 1;
        is_private.then_some(())?;

        let mut loads: Vec<_> =
            filling.inside.iter().copied().filter(|&it| body[it].kind == OpKind::Load).collect();
        loads.sort_by_key(|&it| body[it].result().index());
        let mut doubtful = Vec::new();
        for load in
            loads.into_iter().map(|it| &body[it]).filter(|it| !body.ty(it.result()).is_box())
        {
            let view::Load { address } = load.view();
            let is_apart = match (&target, written) {
                (&Target::Allocatable(variable), _) => {
                    overlap.is_apart_from_data(body, address, variable)
                }
                (_, written) => written.is_some_and(|it| overlap.are_apart(body, address, it)),
            };
            if !is_apart && !doubtful.contains(&address) {
                (body.ty(load.result()).is_number() && filling.is_regular(body, address))
                    .then_some(())?;
                doubtful.push(address);
            }
        }
        (doubtful.len() <= MOST_TESTS).then_some(Self {
            independent,
            dependent,
            filling,
            target,
            shapes,
            doubtful,
        })
    }

    fn rewrite(
        &self,
        body: &mut Body,
        (region, block): (Region, Block),
        write: impl FnOnce(&mut Builder, &dyn Fn(&Code)),
    ) {
        let location = body[self.filling.loops[0]].location;
        let start = body
            .ops(block)
            .iter()
            .position(|&it| it == self.dependent[0])
            .expect("it was found there");
        let after = body
            .ops_mut(block)
            .split_off(start)
            .split_off(self.independent.len() + self.dependent.len());
        let b = &mut Builder::new(body, region, block, location);
        self.independent.iter().for_each(|&id| b.place(id));
        write(b, &|c| {
            let as_before = || c.build(|b| self.dependent.iter().for_each(|&id| b.place(id)));
            c.either(self.is_safe(c), || self.fill_target(c), as_before);
        });
        after.into_iter().for_each(|id| b.place(id));
    }

    fn target_at<'c>(&self, c: &'c Code, indices: &[Term]) -> Term<'c> {
        match &self.target {
            Target::Section(copying) => {
                copying.at(c, c.read(|body| copying.stored(body).address), indices)
            }
            &Target::Allocatable(variable) => {
                let (descriptor, rank) = (c.term(variable).get(), indices.len());
                let array = descriptor.ty().entity();
                let base = descriptor
                    .query(OpKind::BoxAddr, Type::pointer(firabi_ir::PointerKind::Heap, array))
                    .value;
                let bounds: Vec<_> =
                    (0..rank).map(|at| descriptor.dimension(at).extent.value).collect();
                let shape = c.make(
                    view::Shape { bounds: &bounds }.build_as(OpKind::Shape),
                    Type::new(firabi_ir::TypeKind::Shape(rank as u32)),
                );
                let indices: Vec<_> = indices.iter().map(|it| it.value).collect();
                let element = view::ArrayCoor {
                    base,
                    shape: Some(shape.value),
                    slice: None,
                    indices: &indices,
                    lengths: &[],
                };
                c.make(element.build(), array.element().reference())
            }
        }
    }

    fn is_safe<'c>(&self, c: &'c Code) -> Term<'c> {
        let extents = c.terms(&self.filling.extents);
        let has_elements = c.all(extents.iter().map(|it| it.is_above(0)));
        let are_same = |others: &[Value]| {
            c.all(c.terms(others).iter().zip(&extents).map(|(a, &b)| a.index().equals(b)))
        };
        let is_whole = are_same(&self.shapes[0]) & are_same(&self.shapes[1]);
        let conforms = match &self.target {
            Target::Section(copying) => are_same(&copying.extents),
            &Target::Allocatable(variable) => {
                let array = Array::of(c, c.term(variable).get());
                let same = || {
                    c.all(array.dimensions.iter().zip(&extents).map(|(a, &b)| a.extent.equals(b)))
                };
                c.choose(array.base.is_null(), || c.flag(false), same)
            }
        };
        let never_overtakes = || {
            let written = Sweep::of(c, &extents, &|at| self.target_at(c, at));
            c.all(self.doubtful.iter().map(|&address| {
                written.spares(c, &Sweep::of(c, &extents, &|at| self.filling.at(c, address, at)))
            }))
        };
        c.choose(has_elements & is_whole & conforms, never_overtakes, || c.flag(false))
    }

    fn fill_target(&self, c: &Code) {
        let mut outermost = c.read(|body| body[self.filling.loops[0]].clone());
        let copy = c.build(|b| b.body.copy_region(outermost.regions[0]));
        outermost.regions[0] = copy;
        c.push_again(outermost);
        // Only one operation stores, and its address is the temporary's element.
        c.edit(copy, &|kind| kind == OpKind::Store, &mut |op| {
            let view::Store { value, address } = op.view();
            let indices = c.read(|body| {
                body.made_by(address).map(|it: view::ArrayCoor| it.indices.to_vec())
            })?;
            self.target_at(c, &c.terms(&indices)).store(c.term(value));
            Some(Vec::new())
        });
        let temporary =
            c.read(|body| self.filling.array_at(body, self.filling.stored(body).address));
        c.edit(copy, &|kind| kind == OpKind::ArrayCoor, &mut |op| {
            (Some(op.view::<view::ArrayCoor>().base) == temporary).then(Vec::new)
        });
    }
}

/// The memory that one access goes through.
struct Sweep<'c> {
    start: Term<'c>,
    /// From the first element to the last of each dimension, in bytes.
    spans: Vec<Term<'c>>,
    bytes: u64,
}

impl<'c> Sweep<'c> {
    fn of(c: &'c Code, extents: &[Term<'c>], address: &dyn Fn(&[Term<'c>]) -> Term<'c>) -> Self {
        let corner = |far: Option<usize>| {
            address(
                &(0..extents.len())
                    .map(|at| if far == Some(at) { extents[at] } else { c.index(1) })
                    .collect::<Vec<_>>(),
            )
        };
        let first = corner(None);
        let (start, bytes) =
            (first.index(), c.layouts.of(first.ty().entity()).map_or(32, |it| it.size));
        Self {
            start,
            spans: (0..extents.len()).map(|at| corner(Some(at)).index() - start).collect(),
            bytes,
        }
    }

    fn ends(&self) -> [Term<'c>; 2] {
        let lowest = self.spans.iter().fold(self.start, |at, span| at + span.min(0));
        [
            lowest,
            self.spans.iter().fold(self.start + self.bytes as i64, |at, span| at + span.max(0)),
        ]
    }

    /// Whether each element that `read` visits is not written, or is written in that very iteration.
    fn spares(&self, c: &'c Code, read: &Self) -> Term<'c> {
        let ([low, high], [read_low, read_high]) = (self.ends(), read.ends());
        let in_step = self.spans.iter().zip(&read.spans).map(|(a, &b)| a.equals(b));
        let is_same =
            c.flag(read.bytes <= self.bytes) & self.start.equals(read.start) & c.all(in_step);
        is_same | !high.is_above(read_low) | !read_high.is_above(low)
    }
}
