//! Integer overflow, division by zero, and the counts of shifts.
//!
//! Nothing marks the user's own arithmetic. flang's is mostly in `index`, and the rest is known by its form.

use firabi_ir::dialect::Overflow;
use firabi_ir::{Body, Definition, Op, OpKind, Result, Type, Value, key, view};

use super::marks::{check, require};
use super::subject::Subject;
use crate::analysis::users::Users;
use crate::build::{Code, Term};

/// The size of an integer whose overflow can be found in a wider one.
fn user_bits(ty: Type) -> Option<u32> {
    ty.int_bits().filter(|bits| ty != Type::INDEX && !ty.is_unsigned() && (8..=64).contains(bits))
}

/// Whether a number is `unsigned`, or is made of the bits of a real.
fn is_bit_pattern(body: &Body, value: Value, depth: u32) -> bool {
    use OpKind as K;
    body.ty(value).is_unsigned()
        || body.defining_op(value).is_some_and(|op| match op.kind {
            K::Bitcast => true,
            K::Convert | K::AndI | K::OrI | K::XorI | K::ShlI | K::ShrUI | K::ShrSI | K::Select => {
                depth > 0 && op.uses().any(|used| is_bit_pattern(body, used, depth - 1))
            }
            _ => false,
        })
}

fn is_users(body: &Body, op: &Op, users: &Users) -> bool {
    let uses = || users.of(op.result()).iter().map(|&it| &body[it]);
    let is_idle = |it: &Op| it.kind == OpKind::CmpI && users.of(it.result()).is_empty();
    let is_only_for = |kinds: &[OpKind]| uses().all(|it| kinds.contains(&it.kind) || is_idle(it));
    // A loop's variable goes one step past its end, its trips are counted without a sign, and `modulo`
    // adds before it knows that it must.
    let is_step = op.attrs.or_empty(key::OVERFLOW).contains(Overflow::NSW)
        && is_only_for(&[OpKind::Store, OpKind::Result]);
    // `sign(x, -1)` goes by way of `abs(x)`, which need not fit.
    let negates_size = |it: &Op| {
        let subtrahend = |it: &Op, kind| body.defined_as(it.view::<view::Binary>().right, kind);
        it.kind == OpKind::SubI
            && body.constant_int(it.view::<view::Binary>().left) == Some(0)
            && subtrahend(it, OpKind::SubI)
                .is_some_and(|size| subtrahend(size, OpKind::ShrSI).is_some())
    };
    let is_exempt = is_step
        || uses().chain([op]).any(negates_size)
        || is_only_for(&[OpKind::Select, OpKind::DivUI, OpKind::MinUI])
        || uses().any(|it| it.kind == OpKind::Convert && body.ty(it.result()).is_unsigned())
        || op.uses().any(|used| {
            matches!(body.definition(used), Definition::Argument(_))
                || is_bit_pattern(body, used, 4)
        });
    !is_exempt
}

pub fn overflow(subject: &mut Subject) -> Result<()> {
    use OpKind as K;
    let users = &Users::new(subject.body());
    let plans = subject.plan(|body, _, op| {
        let what = match op.kind {
            K::AddI => "a sum",
            K::SubI => "a difference",
            K::MulI => "a product",
            K::IPowI => "a power",
            K::Convert => "a converted value",
            _ => return None,
        };
        let bits = user_bits(body.ty(op.result()))?;
        if let Some(view::Convert { source }) = op.try_view() {
            let is_computed = body
                .defining_op(source)
                .is_some_and(|it| matches!(it.kind, K::AddI | K::SubI | K::MulI | K::Load));
            let is_stored = users.of(op.result()).iter().any(|&it| body[it].kind == K::Store);
            (user_bits(body.ty(source))? > bits && is_computed && is_stored).then_some(())?;
        }
        // flang folds `huge(k) - n + 5` to a constant that has wrapped round, less `n`.
        let has_wrapped = |it| {
            body.constant_int(it).is_some_and(|it| {
                bits >= 32 && it < -(1 << (bits - 2)) && it != 1 - (1 << (bits - 1))
            })
        };
        (is_users(body, op, users) && !op.uses().any(has_wrapped)).then_some((what, bits))
    });
    subject.before(plans, |c, op, (what, bits)| {
        let (most, operands) = (i64::MAX >> (64 - bits), c.terms(&op.operands));
        let unknown = format!("integer overflow: {what} does not fit in integer({})", bits / 8);
        let exact = |ty| {
            operands.iter().map(|it| it.to(ty)).reduce(|left, right| left.binary(op.kind, right))
        };
        if op.kind == K::IPowI {
            let arguments = [operands[0], operands[1], c.index(most)].map(|it| it.to(Type::I64));
            require(
                c,
                !c.call("firabi_power_fits", &arguments, &[Type::I32])[0].equals(0),
                &unknown,
            );
        } else if let Some(wide) = (bits == 64).then(|| exact(Type::int(128))).flatten() {
            require(c, wide.to(Type::I64).to(wide.ty()).equals(wide), &unknown);
        } else if let Some(wide) = exact(Type::INDEX) {
            check(
                c,
                [wide, c.index(-most - 1), c.index(most)],
                &format!("integer overflow: {what} is {{0}}, outside {{1}}:{{2}}"),
            );
        }
    })
}

/// The divisor of an integer division, unless it is a constant other than zero.
pub fn divisor(body: &Body, op: &Op) -> Option<Value> {
    matches!(op.kind, OpKind::DivSI | OpKind::RemSI | OpKind::DivUI | OpKind::RemUI)
        .then_some(())?;
    Some(op.view::<view::Binary>().right)
        .filter(|&it| body.constant_int(it).is_none_or(|it| it == 0))
}

pub fn require_nonzero(c: &Code, value: Value, message: &str) {
    require(c, !c.term(value).equals(0), message);
}

pub fn division(subject: &mut Subject) -> Result<()> {
    let plans =
        subject.plan(|body, _, op| divisor(body, op).filter(|&it| body.ty(it) != Type::INDEX));
    subject.before(plans, |c, _, divisor| require_nonzero(c, divisor, "integer division by zero"))
}

/// Every intrinsic for bits shifts by no more than the size of its integer, if its arguments are valid.
/// Those for one bit shift by less.
pub fn shifts(subject: &mut Subject) -> Result<()> {
    let users = &Users::new(subject.body());
    let plans = subject.plan(|body, _, op| {
        matches!(op.kind, OpKind::ShlI | OpKind::ShrUI | OpKind::ShrSI).then_some(())?;
        let view::Binary { left, right: count } = op.view();
        let bits = body.ty(left).int_bits().filter(|_| body.ty(left) != Type::INDEX)?;
        let is_one = |&value: &Value| body.constant_int(value) == Some(1);
        let mut uses = users.of(op.result()).iter().map(|&it| &body[it]);
        let is_for_one_bit = match op.kind {
            OpKind::ShlI => {
                is_one(&left) && uses.all(|it| matches!(it.kind, OpKind::OrI | OpKind::XorI))
            }
            _ => uses.all(|it| it.kind == OpKind::AndI && it.operands.iter().any(is_one)),
        };
        let is_exempt = body.constant_int(count).is_some() || is_bit_pattern(body, count, 4);
        (!is_exempt).then_some((count, i64::from(bits) - i64::from(is_for_one_bit)))
    });
    subject.before(plans, |c, _, (count, most)| {
        let count: Term = c.term(count);
        check(
            c,
            [count, c.index(0), c.index(most)],
            "the position of a bit, or the size of a shift, is {0}, outside {1}:{2}",
        );
    })
}
