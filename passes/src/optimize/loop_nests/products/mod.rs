//! `matrix-products`: three loops that multiply matrices call `src/llvm/runtime/products.c`, if the
//! matrices turn out to be large enough and apart. They are flang's for `matmul`, or the program's own.

mod form;
mod request;

use firabi_abi::Arch;
use firabi_ir::{Body, Module, Op, OpId, OpKind, Result, Value, view};
use rustc_hash::FxHashSet;

use super::nest::Nest;
use crate::analysis::overlap::Overlap;
use crate::build::callees::for_each_caller;
use crate::build::expansion::follow_plans;
use crate::build::{Code, Term, trip_count};
use crate::context::Context;
use form::{Operand, Product};
use request::Request;

pub const NAME: &str = "matrix-products";

/// Below these, packing the operands costs more than it saves.
const SHORTEST_LOOP: i64 = 16;
const FEWEST_TERMS: i64 = 27_000;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let (layouts, options) = (context.layouts, context.options);
    if !matches!(layouts.target().arch(), Arch::X86_64 | Arch::AArch64)
        || layouts.target().pointer_bits() != 64
        || !layouts.has_c_library()
        || context.has_devices(module)
    {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let body = &function.body;
        let is_loop = |id: &OpId| body[*id].kind == OpKind::DoLoop;
        let inner_loops = |id: OpId| {
            super::nest::ops_of(body, body[id].regions[0]).iter().copied().filter(is_loop)
        };
        let outer_loops = body.walk(Body::ROOT).into_iter().filter(is_loop);
        let deep: Vec<_> = outer_loops
            .filter(|&id| inner_loops(id).flat_map(inner_loops).next().is_some())
            .collect();
        if deep.is_empty() || crate::float::is_strict(function) {
            return Ok(());
        }
        let overlap = Overlap::new(function);
        let plan = |id| {
            let nest = Nest::of(body, &overlap, id, &[])?;
            Some((id, Plan::new(&nest, Product::of(&nest)?)?))
        };
        let plans = deep.into_iter().filter_map(plan).collect();
        follow_plans(&mut function.body, callees, plans, |c, plan, outer| {
            c.remark(NAME, "multiplies these matrices in blocks, if they are large");
            let uses_blas = options.external_blas && options.underscoring && plan.is_intrinsic();
            plan.write(c, outer, uses_blas)
        })
    })
}

struct Plan {
    product: Product,
    inside: FxHashSet<OpId>,
    /// The control of each loop in `Product::loops`.
    controls: Vec<[Value; 3]>,
    /// The values that stand for the index of each.
    indices: Vec<Vec<Value>>,
    /// Whether the nest sets variables. The original loop then runs the last iteration, to do that.
    sets_variables: bool,
}

impl Plan {
    fn new(nest: &Nest, product: Product) -> Option<Self> {
        let is_short = |&id: &OpId| nest.span(id).is_some_and(|span| span < SHORTEST_LOOP.into());
        let terms = product.loops[..3]
            .iter()
            .try_fold(1, |all, &id| nest.span(id)?.checked_add(1)?.checked_mul(all));
        if product.loops.iter().any(is_short) || terms.is_some_and(|it| it < FEWEST_TERMS.into()) {
            return None;
        }
        let control = |&id: &OpId| {
            let view::DoLoop { first, last, step, .. } = nest.body[id].view();
            [first, last, step]
        };
        let stand_ins = |&id: &OpId| {
            let index = nest.index(id);
            let mut all: Vec<_> =
                nest.indices.iter().filter(|it| *it.1 == index).map(|it| *it.0).collect();
            all.sort_by_key(|it| it.index());
            [vec![index], all].concat()
        };
        Some(Self {
            inside: nest.inside.clone(),
            controls: product.loops.iter().map(control).collect(),
            indices: product.loops.iter().map(stand_ins).collect(),
            sets_variables: nest.accesses.iter().any(|it| it.writes && it.element.is_none()),
            product,
        })
    }

    /// Whether the order of the sums is ours to choose.
    fn is_intrinsic(&self) -> bool {
        let Product { left, right, subtracts, .. } = &self.product;
        !self.sets_variables && !subtracts && left.factor.or(right.factor).is_none()
    }

    fn write(&self, c: &Code, outer: &Op, uses_blas: bool) -> Vec<Value> {
        let first = c.term(outer.view::<view::DoLoop>().first);
        let done = self.if_all_are_long(c, Vec::new(), &|loops| self.multiply(c, loops, uses_blas));
        c.resume_loop(outer, first + done)
    }

    /// Gives what `work` gives, or zero. The bounds of a loop are computed only if those around it run.
    fn if_all_are_long<'c>(
        &self,
        c: &'c Code,
        mut loops: Vec<Range<'c>>,
        work: &dyn Fn(&[Range<'c>]) -> Term<'c>,
    ) -> Term<'c> {
        let Some(control) = self.controls.get(loops.len()) else { return work(&loops) };
        let control = control.map(|it| c.recompute(it, &self.inside, None).value);
        let count = c.value(|b| trip_count(b, control));
        let count = if loops.is_empty() && self.sets_variables { count.max(0) - 1 } else { count };
        loops.push(Range { first: c.term(control[0]), count });
        c.choose(
            count.is_below(SHORTEST_LOOP),
            || c.index(0),
            || self.if_all_are_long(c, loops, work),
        )
    }

    /// The address of a matrix, and how far it moves with each of two loops.
    fn matrix<'c>(
        &self,
        c: &'c Code,
        loops: &[Range<'c>],
        address: Value,
        along: [usize; 2],
    ) -> [Term<'c>; 3] {
        let at = |stepped: Option<usize>| {
            let given =
                self.indices.iter().zip(loops).enumerate().flat_map(|(at, (values, range))| {
                    let index = range.first + i64::from(stepped == Some(at));
                    values.iter().map(move |&it| (it, index.to(c.term(it).ty())))
                });
            c.recompute(address, &self.inside, given).index()
        };
        let start = at(None);
        [start, at(Some(along[0])) - start, at(Some(along[1])) - start]
    }

    /// Gives how many iterations of the outer loop it has done.
    fn multiply<'c>(&self, c: &'c Code, loops: &[Range<'c>], uses_blas: bool) -> Term<'c> {
        let Product { roles: [rows, columns, depth], ty, .. } = self.product;
        let invariant = |value| c.recompute(value, &self.inside, None);
        let factor = |operand: &Operand| {
            operand.factor.map_or_else(|| c.float(1.0, ty.complex_part().unwrap_or(ty)), invariant)
        };
        let (left, right) = (&self.product.left, &self.product.right);
        let target = self.matrix(c, loops, self.product.target, [rows, columns]);
        let extents = [rows, columns, depth].map(|it| loops[it].count);
        let request = Request {
            ty,
            extents,
            matrices: [
                target,
                self.matrix(c, loops, left.address, [rows, depth]),
                self.matrix(c, loops, right.address, [depth, columns]),
            ],
            factors: [
                if self.product.subtracts { -factor(left) } else { factor(left) },
                factor(right),
            ],
            initial: self.product.initial.map(invariant),
        };
        let terms = extents.iter().fold(c.index(1), |all, it| all * it.min(FEWEST_TERMS));
        let mut is_wanted = !terms.is_below(FEWEST_TERMS);
        if let Some(address) = self.product.cleared {
            // The loop that sets the initial values must visit just the target's elements.
            let (along, other) = if rows == 0 { ([0, 3], columns) } else { ([3, 0], rows) };
            let cleared = self.matrix(c, loops, address, along);
            let is_same = c.all(cleared.iter().zip(target).map(|(a, b)| a.equals(b)));
            is_wanted = is_wanted & is_same & loops[3].count.equals(loops[other].count);
        }
        c.choose(is_wanted, || request.send(c, uses_blas), || c.flag(false))
            .select(loops[0].count, 0)
    }
}

#[derive(Clone, Copy)]
struct Range<'c> {
    first: Term<'c>,
    count: Term<'c>,
}
