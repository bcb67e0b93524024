//! The loops of `maxval`, `minval`, `maxloc` and `minloc`. Once the extreme value is known, the original loop
//! runs only the iteration that decides its results.

use firabi_ir::{Body, FloatPredicate, IntPredicate, Op, OpId, OpKind, Type, Value, key, view};
use rustc_hash::FxHashSet;

use super::{FEWEST_ITERATIONS, better_of, number_or, worst};
use crate::analysis::effects::{is_pure, uses_volatile};
use crate::analysis::nesting::CountedLoop;
use crate::build::{Code, Term};

const MOST_OPS: usize = 80;

/// A loop in which every carried value changes just when an element beats the best so far.
pub struct Search {
    inside: FxHashSet<OpId>,
    index: Value,
    element: Value,
    /// The position of the best so far among the carried values, and its value in the loop.
    best: (usize, Value),
    beats: Value,
    is_maximum: bool,
}

impl Search {
    pub fn of(body: &Body, counted: &Op) -> Option<Self> {
        let view::DoLoop { first, step, reduced: [], carried: [_, ..], body: region, .. } =
            counted.try_view()?
        else {
            return None;
        };
        let &[block] = body.blocks(region) else { return None };
        let ((&index, carried), (&end, ops)) =
            (body.arguments(block).split_first()?, body.ops(block).split_last()?);
        let only_reads =
            |op: &Op| (is_pure(op) || op.kind == OpKind::Load) && !uses_volatile(body, op);
        let is_plain = [first, step].iter().all(|&it| body.constant_int(it) == Some(1))
            && counted.results.len() == carried.len()
            && CountedLoop::of(counted)?.span(body).is_none_or(|it| it >= FEWEST_ITERATIONS.into())
            && ops.len() <= MOST_OPS
            && ops.iter().all(|&it| only_reads(&body[it]));
        is_plain.then_some(())?;

        let yielded = body[end].view::<view::Yield>().values.iter();
        let choices: Vec<view::Select> =
            yielded.map(|&it| body.made_by(it)).collect::<Option<_>>()?;
        let beats = choices[0].condition;
        let (element, so_far, is_maximum) = comparison(body, beats)?;
        let at =
            carried.iter().position(|&it| it == so_far).filter(|&at| choices[at].yes == element)?;
        let mut dependent: FxHashSet<_> = carried.iter().copied().collect();
        for op in ops.iter().map(|&it| &body[it]) {
            if op.uses().any(|it| dependent.contains(&it)) {
                dependent.extend(&op.results);
            }
        }
        let is_replaced = |(choice, &own): (&view::Select, &Value)| {
            choice.condition == beats && choice.no == own && !dependent.contains(&choice.yes)
        };
        let ty = body.ty(element);
        // LLVM vectorises the greatest integer by itself.
        let gains = [Type::F32, Type::F64].contains(&ty)
            || carried.len() > 1 && [Type::I32, Type::I64].contains(&ty);
        let inside = ops.iter().copied().collect();
        (gains && choices.iter().zip(carried).all(is_replaced)).then_some(Self {
            inside,
            index,
            element,
            best: (at, so_far),
            beats,
            is_maximum,
        })
    }

    fn element_at<'c>(&self, c: &'c Code, position: Term<'c>) -> Term<'c> {
        c.recompute(self.element, &self.inside, [(self.index, position + 1)])
    }

    pub fn write(&self, c: &Code, counted: &Op) -> Vec<Value> {
        let whole: view::DoLoop = counted.view();
        let (count, so_far) = (c.term(whole.last), c.term(whole.carried[self.best.0]));
        let ty = so_far.ty();
        let all = || vec![c.index(1), count, so_far];
        let narrowed = || {
            let worst = worst(c, ty, self.is_maximum);
            let start = number_or(so_far, worst);
            let extreme = c.fold(count, &[start], |at, best| {
                vec![better_of(
                    c,
                    best[0],
                    number_or(self.element_at(c, at), start),
                    self.is_maximum,
                )]
            })[0];
            let is_extreme = |it| match ty.float_kind() {
                Some(_) => extreme.compare_floats(FloatPredicate::Oeq, it),
                None => extreme.equals(it),
            };
            let none = |best| vec![c.index(1), c.index(0), best];
            let first_extreme = || {
                let at = c.find(count, |at| is_extreme(self.element_at(c, at)));
                // An expression may round differently the second time.
                c.choose_all(at.is_below(count), || vec![at + 1, at + 1, so_far], all)
            };
            let take = || match whole.carried.len() {
                // Only the first zero tells the sign.
                1 => c.choose_all(is_extreme(c.float(0.0, ty)), first_extreme, || none(extreme)),
                _ => first_extreme(),
            };
            let beats = c.recompute(
                self.beats,
                &self.inside,
                [(self.element, extreme), (self.best.1, so_far)],
            );
            c.choose_all(is_extreme(worst), all, || c.choose_all(beats, take, || none(so_far)))
        };
        // A position costs a second pass.
        let fewest =
            if whole.carried.len() > 1 { 3 * FEWEST_ITERATIONS } else { FEWEST_ITERATIONS };
        let part = c.choose_all(count.is_below(fewest), all, narrowed);
        let (mut rest, mut carried) = (counted.clone(), whole.carried.to_vec());
        carried[self.best.0] = part[2].value;
        rest.set_operands(&view::DoLoop {
            first: part[0].value,
            last: part[1].value,
            carried: &carried,
            ..whole
        });
        c.push_again(rest).iter().map(|it| it.value).collect()
    }
}

/// For `element > best` or `element < best`: those two, and whether it is the first. For reals, flang adds
/// that any number beats a NaN.
fn comparison(body: &Body, beats: Value) -> Option<(Value, Value, bool)> {
    let test = |value, kind, predicate: u64| {
        let op = body
            .defined_as(value, kind)
            .filter(|op| op.attrs.read(key::PREDICATE) == Some(predicate))?;
        let view::Binary { left, right } = op.view();
        Some((left, right))
    };
    let ordering = |value, kind, [above, below]: [u64; 2]| {
        let greater = test(value, kind, above).map(|it| (it.0, it.1, true));
        greater.or_else(|| test(value, kind, below).map(|it| (it.0, it.1, false)))
    };
    let Some(either) = body.defined_as(beats, OpKind::OrI) else {
        return ordering(beats, OpKind::CmpI, [IntPredicate::Sgt as u64, IntPredicate::Slt as u64]);
    };
    let view::Binary { left: exceeds, right: replaces_nan } = either.view();
    let found @ (element, best, _) =
        ordering(exceeds, OpKind::CmpF, [FloatPredicate::Ogt as u64, FloatPredicate::Olt as u64])?;
    let view::Binary { left: is_nan, right: is_number } =
        body.defined_as(replaces_nan, OpKind::AndI)?.view();
    (test(is_nan, OpKind::CmpF, FloatPredicate::Une as u64)? == (best, best)
        && test(is_number, OpKind::CmpF, FloatPredicate::Oeq as u64)? == (element, element))
        .then_some(found)
}
