//! `assigned-temporaries`: flang computes `a = b + c` into a temporary whenever `a` is allocatable, or
//! might overlap the right side. This adds a version that computes straight into `a`, for when that is
//! seen to be safe as the program runs.

use firabi_ir::view::View;
use firabi_ir::{
    Block, Body, Builder, Module, OpId, OpKind, Region, Result, Type, Value, key, view,
};
use rustc_hash::FxHashSet;

use super::elementwise::Elementwise;
use super::sweep::Sweep;
use super::{MOST_OPS, all_blocks, has_candidates};
use crate::analysis::effects::is_pure;
use crate::analysis::origin::{before_conversion, origin_while, source_of};
use crate::analysis::overlap::{Overlap, is_temporary};
use crate::analysis::users::Users;
use crate::build::callees::for_each_caller;
use crate::build::{self, Array, Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};

pub const NAME: &str = "assigned-temporaries";

const MOST_TESTS: usize = 12;

/// Each doubles a loop, and a very long procedure would take too long to compile.
const MOST_IN_A_FUNCTION: usize = 64;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !has_candidates(function) {
            return Ok(());
        }
        let (overlap, users, body) =
            (Overlap::new(function), Users::new(&function.body), &mut function.body);
        let mut found = Vec::new();
        for (region, block) in all_blocks(body) {
            let ops = body.ops(block);
            let statements =
                (0..ops.len()).filter_map(|at| Statement::of(body, &ops[at..], &overlap, &users));
            found.extend(statements.map(|it| (region, block, it)));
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
    /// Whether one of them is of the target's own array, so that a backward version may be of use.
    may_shift: bool,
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

        let mut doubtful = Vec::new();
        for load in filling
            .loads(body)
            .into_iter()
            .map(|it| &body[it])
            .filter(|it| !body.ty(it.result()).is_box())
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
        let is_own_array =
            |&read: &Value| written.is_some_and(|it| array_of(body, it) == array_of(body, read));
        (doubtful.len() <= MOST_TESTS).then_some(Self {
            may_shift: doubtful.iter().any(is_own_array),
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
            let [forwards, backwards] = self.safe_directions(c);
            let otherwise = || match self.may_shift {
                true => c.either(backwards, || self.fill_target(c, true), as_before),
                false => as_before(),
            };
            c.either(forwards, || self.fill_target(c, false), otherwise);
        });
        after.into_iter().for_each(|id| b.place(id));
    }

    fn target_at<'c>(&self, c: &'c Code, indices: &[Term<'c>]) -> Term<'c> {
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

    /// Whether the target can be filled forwards, and whether backwards.
    fn safe_directions<'c>(&self, c: &'c Code) -> [Term<'c>; 2] {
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
            let rises = written.rises(c, &extents);
            let each: Vec<_> = (self.doubtful.iter())
                .map(|&address| Sweep::of(c, &extents, &|at| self.filling.at(c, address, at)))
                .map(|read| written.spares(c, &read, rises))
                .collect();
            (0..2).map(|direction| c.all(each.iter().map(|it| it[direction]))).collect()
        };
        let neither = || vec![c.flag(false); 2];
        let safe = c.choose_all(has_elements & is_whole & conforms, never_overtakes, neither);
        [safe[0], safe[1]]
    }

    fn fill_target(&self, c: &Code, is_backwards: bool) {
        let mut outermost = c.read(|body| body[self.filling.loops[0]].clone());
        let (copy, down) =
            (c.build(|b| b.body.copy_region(outermost.regions[0])), c.index(-1).value);
        outermost.regions[0] = copy;
        c.build(|b| {
            let mut counted = b.push(outermost, &[]);
            for _ in 0..self.filling.loops.len() {
                let view::DoLoop { first, last, body, .. } = b.body[counted].view();
                b.body[counted].attrs.erase(key::UNORDERED);
                if is_backwards {
                    let reversed = view::DoLoop {
                        first: last,
                        last: first,
                        step: down,
                        reduced: &[],
                        carried: &[],
                        body,
                    };
                    b.body[counted].set_operands(&reversed);
                }
                counted = b.body.ops(b.body.blocks(body)[0])[0];
            }
        });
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

/// The variable that an element seems to be of. It only guides a choice.
fn array_of(body: &Body, element: Value) -> Value {
    let source = |it| origin_while(body, it, |_, _| true);
    let array = source(body.made_by(element).map_or(element, |it: view::ArrayCoor| it.base));
    body.made_by(array).map_or(array, |view::Load { address }| source(address))
}
