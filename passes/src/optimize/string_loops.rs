//! `string-loops`: the front end expands `len_trim` and comparisons of strings into loops that take
//! one character a trip, and never leave a comparison early. Such a loop is left only the trip that
//! decides it, which a search finds eight characters at a time.

use firabi_ir::{
    Body, Definition, Effects, IntPredicate, Module, Op, OpId, OpKind, Result, Rewrite, Type,
    TypeKind, Value,
};
use rustc_hash::FxHashSet;

use super::code::{self, Code, Term};
use crate::support::Context;
use crate::support::callees::for_each_caller;

/// A loop that is known to be shorter is left for LLVM to unroll.
const FEWEST_TRIPS: i128 = 4;
/// The front end's loops have about half as many operations.
const MOST_OPS: usize = 40;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() || context.is_rewritten {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        function.body.rewrite(|b, id| {
            if let Some(search) = Search::of(b.body, id) {
                let op = b.body[id].clone();
                let bounds = code::write(b, callees, context.layouts, |c| search.narrow(c, &op));
                b.body[id].operands[..2].copy_from_slice(&bounds);
            }
            Ok(Rewrite::Keep)
        })
    })
}

/// A loop that has no effect, and whose trips change nothing until one finds a difference.
struct Search {
    inside: FxHashSet<OpId>,
    index: Value,
    /// The addresses of the characters that one trip compares. If there is one, the other is a blank.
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
        let [first, last, step] = [0, 1, 2].map(|at| body.constant_int(op.operands[at]));
        let is_short =
            first.zip(last).is_some_and(|(a, b)| (b - a) * step.unwrap_or(0) < FEWEST_TRIPS);
        let (ops, &[block]) = (body.walk(op.regions[0]), body.blocks(op.regions[0])) else {
            return None;
        };
        let is_harmless = |&op: &OpId| match body[op].kind {
            OpKind::Load => !body.ty(body[op].operands[0]).is_volatile(),
            kind => kind == OpKind::Result || kind.effects() == Effects::Pure,
        };
        (!is_short && ops.len() <= MOST_OPS && ops.iter().all(is_harmless)).then_some(())?;
        let (arguments, yielded) = (body.arguments(block), &body.terminator(block)?.operands);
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
        let load =
            made_by(body, character, OpKind::ExtractValue).map_or(character, |it| it.operands[0]);
        let address = made_by(body, load, OpKind::Load)?.operands[0];
        let uncast = made_by(body, address, OpKind::Convert).map_or(address, |it| it.operands[0]);
        let &[text, mut offset] = &made_by(body, uncast, OpKind::CoordinateOf)?.operands[..] else {
            return None;
        };
        while offset != self.index {
            let sum = body.defining_op(offset)?;
            let is_sum = matches!(sum.kind, OpKind::AddI | OpKind::SubI);
            (is_sum && self.is_fixed(body, sum.operands[1], arguments)).then_some(())?;
            offset = sum.operands[0];
        }
        let array = body.ty(text).pointee().filter(|array| array.extents().len() == 1)?;
        let is_bytes = *array.element().kind() == TypeKind::Char { kind: 1, len: Some(1) };
        (is_bytes && body.ty(character) == Type::I8 && self.is_fixed(body, text, arguments))
            .then_some(address)
    }

    /// Whether a value is the same on every trip, and can be worked out even if there is none.
    fn is_fixed(&self, body: &Body, value: Value, arguments: &[Value]) -> bool {
        match body.definition(value) {
            Definition::Result(op) if self.inside.contains(&op) => {
                matches!(body[op].kind, OpKind::Convert | OpKind::Constant)
                    && body[op].uses().all(|used| self.is_fixed(body, used, arguments))
            }
            _ => !arguments.contains(&value),
        }
    }

    /// What `value` is on the trip with this index.
    fn on_trip<'c>(&self, c: &'c Code, value: Value, index: Term<'c>) -> Term<'c> {
        c.recompute(value, &self.inside, Some((self.index, index)))
    }

    /// The new first and last index.
    fn narrow(&self, c: &Code, op: &Op) -> [Value; 2] {
        let [first, last] = [0, 1].map(|at| c.term(op.operands[at]));
        if op.kind == OpKind::IterateWhile {
            let length = c.trimmed_length(self.on_trip(c, self.addresses[0], last), first + 1);
            return [first.min((length - 1).max(0)).value, last.value];
        }
        let is_undecided = c.term(op.group(4)[0]).equals(0);
        let count = is_undecided.select(last - first + 1, 0);
        let texts: Vec<_> = self.addresses.iter().map(|&it| self.on_trip(c, it, first)).collect();
        let deciding = first
            + match texts[..] {
                [left, right] => c.common_prefix([left, right], count),
                _ => c.leading_blanks(texts[0], count),
            };
        [deciding.value, deciding.min(last).value]
    }
}

fn made_by(body: &Body, value: Value, kind: OpKind) -> Option<&Op> {
    body.defining_op(value).filter(|op| op.kind == kind)
}

fn operands_of(
    body: &Body,
    condition: Value,
    predicates: &[IntPredicate],
) -> Option<([Value; 2], IntPredicate)> {
    let compare = made_by(body, condition, OpKind::CmpI)?;
    let predicate = IntPredicate::of(compare).filter(|it| predicates.contains(it))?;
    Some(([compare.operands[0], compare.operands[1]], predicate))
}

/// The two characters of a trip that keeps `order` unless that is zero and they differ, and then
/// yields something other than zero.
fn comparison(body: &Body, yielded: Value, order: Value) -> Option<[Value; 2]> {
    let choice = made_by(body, yielded, OpKind::If)?;
    let ([tested, zero], _) = operands_of(body, choice.operands[0], &[IntPredicate::Eq])?;
    let given = |side: usize| {
        body.terminator(*body.blocks(choice.regions[side]).first()?)?.operands.first().copied()
    };
    (tested == order && body.constant_int(zero) == Some(0) && given(1)? == order).then_some(())?;
    let verdict = |value| {
        let select = made_by(body, value, OpKind::Select)?;
        body.constant_int(select.operands[1]).filter(|&sign| sign != 0)?;
        let ordered =
            operands_of(body, select.operands[0], &[IntPredicate::Ult, IntPredicate::Ugt])?;
        Some((ordered, select.operands[2]))
    };
    let ((pair, one_way), otherwise) = verdict(given(0)?)?;
    let ((same_pair, other_way), kept) = verdict(otherwise)?;
    (pair == same_pair && one_way != other_way && kept == order).then_some(pair)
}
