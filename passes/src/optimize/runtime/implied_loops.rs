//! `implied-loops`: in an unformatted `read` or `write`, `(a(i), i = m, n)` is transferred as one section
//! if its elements are adjacent. The original loop does the last element, and so leaves `i` as it should be.

use firabi_ir::view::View;
use firabi_ir::{Body, Module, Op, OpId, OpKind, Result, Type, TypeKind, Value, view};
use rustc_hash::FxHashSet;

use super::Wanted;
use super::unformatted_arrays::{TRANSFERS, is_unformatted};
use crate::analysis::effects::{is_pure, uses_volatile};
use crate::analysis::linear::Linear;
use crate::analysis::origin::before_conversion;
use crate::analysis::overlap::Overlap;
use crate::build::callees::for_each_caller;
use crate::build::expansion::follow_plans;
use crate::build::{Code, Term, trip_count};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

pub const NAME: &str = "implied-loops";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let Some(wanted) = Wanted::among(TRANSFERS, module, context) else { return Ok(()) };
    for_each_caller(module, context, |function, callees| {
        let body = &function.body;
        let transfers = |op: &Op| {
            wanted
                .called_by(op)
                .is_some_and(|it| is_unformatted(body, it.argument(op, Parameter::State)))
        };
        if !body.all_ops().any(transfers) {
            return Ok(());
        }
        let overlap = Overlap::new(function);
        let found = body
            .walk(Body::ROOT)
            .into_iter()
            .filter_map(|id| Some((id, Transfer::of(body, &body[id], &overlap)?)));
        let loops = found.collect();
        follow_plans(&mut function.body, callees, loops, |c, transfer, counted| {
            c.remark(NAME, "transfers these elements as one section");
            transfer.write(c, counted)
        })
    })
}

/// A loop that sets its variable and transfers one element. flang writes a `fir.do_loop` only if an error
/// ends the program, so it does not matter which elements have been read by then.
struct Transfer {
    inside: FxHashSet<OpId>,
    /// The loop's index, and the values that are the same number.
    indices: Vec<Value>,
    element: Value,
    entry: Entry,
    call: Op,
}

impl Transfer {
    fn of(body: &Body, counted: &Op, overlap: &Overlap) -> Option<Self> {
        let view::DoLoop { step, reduced: [], carried: [], body: region, .. } =
            counted.try_view()?
        else {
            return None;
        };
        let &[block] = body.blocks(region) else { return None };
        let (ops, index) = (body.ops(block), body.arguments(block)[0]);
        let [narrowing, setting, ref computing @ .., call, _] = *ops else { return None };
        let view::Store { value, address: variable } = body[setting].try_view()?;
        let entry = Entry::called_by(body, &body[call]).filter(|it| TRANSFERS.contains(it))?;
        let item = before_conversion(body, entry.argument(&body[call], Parameter::Object));
        let view::Embox { address: element, shape: None, .. } = body.made_by(item)? else {
            return None;
        };
        let view::ArrayCoor { base, shape, slice, indices: [subscript, others @ ..], .. } =
            body.made_by(element)?
        else {
            return None;
        };
        let is_plain = body.constant_int(step) == Some(1)
            && body[narrowing].results[..] == [value]
            && body[narrowing].try_view().is_some_and(|view::Convert { source }| source == index)
            && is_unformatted(body, entry.argument(&body[call], Parameter::State))
            && body.ty(element).entity().is_number()
            && overlap.are_apart(body, variable, element);
        is_plain.then_some(())?;

        let (mut indices, mut varying) = (vec![index, value], FxHashSet::from_iter([index, value]));
        for op in computing.iter().map(|&it| &body[it]) {
            let is_harmless = match op.try_view() {
                Some(view::Load { address }) if address == variable => {
                    indices.push(op.result());
                    varying.insert(op.result());
                    true
                }
                Some(view::Load { address }) => {
                    let is_read = || {
                        entry == Entry::InputDescriptor
                            && !overlap.are_apart(body, element, address)
                    };
                    body.ty(op.result()).is_box()
                        || overlap.are_apart(body, variable, address) && !is_read()
                }
                None => is_pure(op),
            };
            (is_harmless && !uses_volatile(body, op)).then_some(())?;
            if op.uses().any(|it| varying.contains(&it)) {
                varying.extend(&op.results);
            }
        }
        let first =
            Linear::of(body, *subscript, &|it| if indices.contains(&it) { index } else { it });
        let rest = first.clone().without(index);
        let mut fixed =
            rest.values().chain(others.iter().copied()).chain([base]).chain(shape).chain(slice);
        let is_linear = first.factor(index) == 1 && fixed.all(|it| !varying.contains(&it));
        is_linear.then(|| Self {
            inside: ops.iter().copied().collect(),
            indices,
            element,
            entry,
            call: body[call].clone(),
        })
    }

    fn element_at<'c>(&self, c: &'c Code, index: Term<'c>) -> Term<'c> {
        c.recompute(
            self.element,
            &self.inside,
            self.indices.iter().map(|&it| (it, index.to(c.term(it).ty()))),
        )
    }

    fn write(&self, c: &Code, counted: &Op) -> Vec<Value> {
        let view::DoLoop { first, last, step, .. } = counted.view();
        let (count, first) = (c.value(|b| trip_count(b, [first, last, step])), c.term(first));
        let ty = c.term(self.element).ty().entity();
        let all_but_last = || {
            let start = self.element_at(c, first);
            let size = c.layouts.of(ty).map_or(0, |it| it.size as i64);
            let are_adjacent = (self.element_at(c, first + 1).index() - start.index()).equals(size);
            c.when(are_adjacent, || {
                let array = Type::array(ty, None);
                let shape =
                    Some(c.op(OpKind::Shape, &[count - 1], Type::new(TypeKind::Shape(1))).value);
                let section = view::Embox {
                    address: start.to(array.reference()).value,
                    shape,
                    slice: None,
                    lengths: &[],
                    mold: None,
                };
                let mut call = self.call.clone();
                self.entry.set_argument(
                    &mut call,
                    Parameter::Object,
                    c.make(section.build(), array.boxed()).untyped().value,
                );
                c.push_again(call);
            });
            are_adjacent.select(c.term(last), first)
        };
        c.resume_loop(counted, c.choose(count.is_above(2), all_but_last, || first))
    }
}
