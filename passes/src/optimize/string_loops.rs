//! `string-loops`: the front end expands `len_trim` and comparisons of strings into loops that take
//! one character in each iteration, and never leave a comparison early. Such a loop is cut down to
//! the one iteration that decides it, which a search finds eight characters at a time.

use firabi_ir::{
    Body, Definition, Effects, IntPredicate, Module, Op, OpId, OpKind, Result, Rewrite, Type,
    TypeKind, Value, view,
};
use rustc_hash::FxHashSet;

use crate::analysis::nesting::CountedLoop;
use crate::analysis::origin::before_conversion;
use crate::build;
use crate::build::callees::for_each_caller;
use crate::build::{Code, Term};
use crate::context::Context;

/// A loop that is known to be shorter is left for LLVM to unroll.
const FEWEST_ITERATIONS: i128 = 4;
/// The front end's loops have about half as many operations.
const MOST_OPS: usize = 40;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        function.body.rewrite(|b, id| {
            if let Some(search) = Search::of(b.body, id) {
                let op = b.body[id].clone();
                let [first, last] = build::write(b, callees, |c| search.narrow(c, &op));
                match op.try_view() {
                    Some(old @ view::DoLoop { .. }) => {
                        b.body[id].set_operands(&view::DoLoop { first, last, ..old })
                    }
                    None => {
                        b.body[id].set_operands(&view::IterateWhile { first, last, ..op.view() })
                    }
                }
            }
            Ok(Rewrite::Keep)
        })
    })
}

/// A loop that has no effect, and whose iterations change nothing until one finds a difference.
struct Search {
    inside: FxHashSet<OpId>,
    index: Value,
    /// The addresses of the characters that one iteration compares. If there is one, the other is a blank.
    addresses: Vec<Value>,
}

impl Search {
    fn of(body: &Body, id: OpId) -> Option<Self> {
        let op = &body[id];
        let types: &[_] = match op.kind {
            OpKind::DoLoop => &[Type::I8],
            OpKind::IterateWhile => &[Type::I1, Type::INDEX],
            _ => return None,
        };
        (body.types(&op.results) == types).then_some(())?;
        let counted = CountedLoop::of(op)?;
        let [last, step] = [counted.last, counted.step].map(|bound| body.constant_int(bound));
        let is_short =
            counted.span(body).is_some_and(|span| span * step.unwrap_or(0) < FEWEST_ITERATIONS);
        let (ops, &[block]) = (body.walk(counted.body), body.blocks(counted.body)) else {
            return None;
        };
        let is_harmless = |&op: &OpId| match body[op].kind {
            OpKind::Load => !body.ty(body[op].view::<view::Load>().address).is_volatile(),
            kind => kind == OpKind::Result || kind.effects() == Effects::Pure,
        };
        (!is_short && ops.len() <= MOST_OPS && ops.iter().all(is_harmless)).then_some(())?;
        let (arguments, yielded) =
            (body.arguments(block), body.terminator(block)?.try_view::<view::Yield>()?.values);
        let compared = match op.kind {
            OpKind::DoLoop if step == Some(1) => comparison(body, yielded[0], arguments[1])?,
            OpKind::IterateWhile if (last, step) == (Some(0), Some(-1)) => {
                (yielded[1] == arguments[0]).then_some(())?;
                operands_of(body, yielded[0], &[IntPredicate::Eq])?.0
            }
            _ => return None,
        };
        let mut search =
            Self { inside: ops.into_iter().collect(), index: arguments[0], addresses: vec![] };
        for (at, character) in compared.into_iter().enumerate() {
            if at == 0 || body.constant_int(character) != Some(b' '.into()) {
                search.addresses.push(search.address_of(body, character, arguments)?);
            }
        }
        (op.kind == OpKind::DoLoop || search.addresses.len() == 1).then_some(search)
    }

    /// Where a character comes from, if that is one byte further on for each step of the index.
    fn address_of(&self, body: &Body, character: Value, arguments: &[Value]) -> Option<Value> {
        let loaded =
            body.made_by(character).map_or(character, |it: view::ExtractValue| it.aggregate);
        let view::Load { address } = body.made_by(loaded)?;
        let view::CoordinateOf { base: text, indices: &[mut offset] } =
            body.made_by(before_conversion(body, address))?
        else {
            return None;
        };
        while offset != self.index {
            let sum = body
                .defining_op(offset)
                .filter(|op| matches!(op.kind, OpKind::AddI | OpKind::SubI))?;
            let view::Binary { left, right } = sum.view();
            offset = self.is_fixed(body, right, arguments).then_some(left)?;
        }
        let array = body.ty(text).pointee().filter(|array| array.extents().len() == 1)?;
        let is_bytes = *array.element().kind() == TypeKind::Char { kind: 1, len: Some(1) };
        (is_bytes && body.ty(character) == Type::I8 && self.is_fixed(body, text, arguments))
            .then_some(address)
    }

    /// Whether a value is the same in every iteration, and can be worked out even if there is none.
    fn is_fixed(&self, body: &Body, value: Value, arguments: &[Value]) -> bool {
        match body.definition(value) {
            Definition::Result(op) if self.inside.contains(&op) => {
                matches!(body[op].kind, OpKind::Convert | OpKind::Constant)
                    && body[op].uses().all(|used| self.is_fixed(body, used, arguments))
            }
            _ => !arguments.contains(&value),
        }
    }

    /// What `value` is in the iteration with this index.
    fn in_iteration<'c>(&self, c: &'c Code, value: Value, index: Term<'c>) -> Term<'c> {
        c.recompute(value, &self.inside, Some((self.index, index)))
    }

    /// The new first and last index.
    fn narrow(&self, c: &Code, op: &Op) -> [Value; 2] {
        let counted = CountedLoop::of(op).expect("a search is a counted loop");
        let [first, last] = [counted.first, counted.last].map(|bound| c.term(bound));
        let Some(view::DoLoop { carried, .. }) = op.try_view() else {
            let length = c.trimmed_length(self.in_iteration(c, self.addresses[0], last), first + 1);
            return [first.min((length - 1).max(0)).value, last.value];
        };
        let is_undecided = c.term(carried[0]).equals(0);
        let count = is_undecided.select(last - first + 1, 0);
        let texts: Vec<_> =
            self.addresses.iter().map(|&it| self.in_iteration(c, it, first)).collect();
        let deciding = first
            + match texts[..] {
                [left, right] => c.common_prefix([left, right], count),
                _ => c.leading_blanks(texts[0], count),
            };
        [deciding.value, deciding.min(last).value]
    }
}

fn operands_of(
    body: &Body,
    condition: Value,
    predicates: &[IntPredicate],
) -> Option<([Value; 2], IntPredicate)> {
    let compare = body.defined_as(condition, OpKind::CmpI)?;
    let predicate = IntPredicate::of(compare).filter(|it| predicates.contains(it))?;
    let view::Binary { left, right } = compare.view();
    Some(([left, right], predicate))
}

/// The two characters of an iteration that keeps `order` unless that is zero and they differ, and then
/// yields something other than zero.
fn comparison(body: &Body, yielded: Value, order: Value) -> Option<[Value; 2]> {
    let view::If { condition, then, otherwise } = body.made_by(yielded)?;
    let ([tested, zero], _) = operands_of(body, condition, &[IntPredicate::Eq])?;
    let given = |side| {
        body.terminator(*body.blocks(side).first()?)?
            .try_view::<view::Yield>()?
            .values
            .first()
            .copied()
    };
    (tested == order && body.constant_int(zero) == Some(0) && given(otherwise)? == order)
        .then_some(())?;
    let verdict = |value| {
        let view::Select { condition, yes, no } = body.made_by(value)?;
        body.constant_int(yes).filter(|&sign| sign != 0)?;
        Some((operands_of(body, condition, &[IntPredicate::Ult, IntPredicate::Ugt])?, no))
    };
    let ((pair, one_way), otherwise) = verdict(given(then)?)?;
    let ((same_pair, other_way), kept) = verdict(otherwise)?;
    (pair == same_pair && one_way != other_way && kept == order).then_some(pair)
}
