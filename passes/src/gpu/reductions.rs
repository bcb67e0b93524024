//! The reductions of `!$cuf kernel do`: finding those that the directive does not name, and combining
//! their values.

use firabi_ir::{
    Attr, Body, FloatPredicate, IntPredicate, Op, OpKind, Type, TypeKind, Value, key, view,
};

use crate::analysis::users::Users;
use crate::build::{Code, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Multiply,
    Max,
    Min,
    And,
    Or,
    /// `ieor` and `.neqv.`
    Xor,
    Equivalent,
}

impl Operator {
    /// For a `#fir.reduce_attr`.
    pub fn named(attr: Attr) -> Option<Self> {
        Some(match attr.body()? {
            "add" => Self::Add,
            "multiply" => Self::Multiply,
            "max" => Self::Max,
            "min" => Self::Min,
            "and" | "iand" => Self::And,
            "or" | "ior" => Self::Or,
            "neqv" | "ieor" => Self::Xor,
            "eqv" => Self::Equivalent,
            _ => return None,
        })
    }

    pub fn admits(self, ty: Type) -> bool {
        let (is_integer, is_real) = (ty.int_bits().is_some(), ty.float_kind().is_some());
        match self {
            Self::Add | Self::Multiply => is_integer || is_real || ty.complex_part().is_some(),
            Self::Max | Self::Min => is_integer || is_real,
            Self::And | Self::Or | Self::Xor => is_integer || is_logical(ty),
            Self::Equivalent => is_logical(ty),
        }
    }

    /// What each thread starts from. The variable's own value will do if using it twice changes nothing.
    pub fn start<'c>(self, c: &'c Code, own: Term<'c>) -> Term<'c> {
        let (ty, number) = match self {
            Self::Add | Self::Xor => (own.ty(), 0),
            Self::Multiply | Self::Equivalent => (own.ty(), 1),
            _ => return own,
        };
        match ty.complex_part() {
            Some(part) => c.aggregate(&[c.float(number.into(), part), c.float(0.0, part)], ty),
            None => c.int(number.into(), Type::I32).to(ty),
        }
    }

    pub fn combine<'c>(self, left: Term<'c>, right: Term<'c>) -> Term<'c> {
        let ty = left.ty();
        let [left, right] =
            [left, right].map(|it| if is_logical(ty) { it.to(Type::I1) } else { it });
        let exceeds = |one: Term<'c>, other| match ty.float_kind() {
            Some(_) => one.compare_floats(FloatPredicate::Ogt, other),
            None => one.is_above(other),
        };
        let combined = match self {
            Self::Add => left + right,
            Self::Multiply => left * right,
            Self::Max => exceeds(left, right).select(left, right),
            Self::Min => exceeds(right, left).select(left, right),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left.binary(OpKind::XorI, right),
            Self::Equivalent => left.equals(right),
        };
        combined.to(ty)
    }

    /// The operator of `op`, and how many of its first operands the variable may be.
    fn of(body: &Body, op: &Op) -> Option<(Self, usize)> {
        use OpKind as K;
        Some(match op.kind {
            K::AddI | K::AddF | K::AddC | K::ComplexAdd => (Self::Add, 2),
            K::SubI | K::SubF | K::SubC | K::ComplexSub => (Self::Add, 1),
            K::MulI | K::MulF | K::MulC | K::ComplexMul => (Self::Multiply, 2),
            K::MaxSI | K::MaxNumF => (Self::Max, 2),
            K::MinSI | K::MinNumF => (Self::Min, 2),
            K::AndI => (Self::And, 2),
            K::OrI => (Self::Or, 2),
            K::XorI => (Self::Xor, 2),
            K::Select => (Self::of_selection(body, op.view())?, 3),
            _ => return None,
        })
    }

    /// flang writes `max` and `min` as a comparison and a selection.
    fn of_selection(
        body: &Body,
        view::Select { condition, yes, no }: view::Select,
    ) -> Option<Self> {
        let test = body.defining_op(condition).filter(|it| it.operands[..] == [yes, no])?;
        let [greater, less] = match test.kind {
            OpKind::CmpI => [IntPredicate::Sgt, IntPredicate::Slt].map(|it| it as u64),
            OpKind::CmpF => [FloatPredicate::Ogt, FloatPredicate::Olt].map(|it| it as u64),
            _ => return None,
        };
        let predicate = test.attrs.read(key::PREDICATE)?;
        [(greater, Self::Max), (less, Self::Min)]
            .into_iter()
            .find(|it| it.0 == predicate)
            .map(|it| it.1)
    }
}

fn is_logical(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Logical { .. })
}

/// The operator, if the code only ever replaces the variable by its combination with other values.
pub fn implied_operator(body: &Body, users: &Users, variable: Value) -> Option<Operator> {
    let (mut operator, mut updates, mut stores) = (None, 0, 0);
    for op in users.of(variable).iter().map(|&user| &body[user]) {
        match op.kind {
            OpKind::Store => stores += 1,
            OpKind::Load => {
                follow(body, users, op.result(), variable, &mut operator)?;
                updates += 1;
            }
            _ => return None,
        }
    }
    operator.filter(|it| updates == stores && it.admits(body.ty(variable).entity()))
}

/// Goes from a value of the variable to the store of its next value. Nothing else may see either.
fn follow(
    body: &Body,
    users: &Users,
    mut value: Value,
    variable: Value,
    operator: &mut Option<Operator>,
) -> Option<()> {
    loop {
        let op = match *users.of(value) {
            [only] => &body[only],
            [test, choice]
                if users.of(*body[test].results.first()?) == [choice]
                    && body[choice].kind == OpKind::Select =>
            {
                &body[choice]
            }
            _ => return None,
        };
        let is_exact = |ty: Type| ty == Type::I1 || is_logical(ty);
        let is_real = |ty: Type| ty.float_kind().is_some();
        match op.kind {
            OpKind::Store => return (op.view::<view::Store>().address == variable).then_some(()),
            OpKind::NoReassoc => {}
            OpKind::Convert => {
                let types = [value, op.result()].map(|it| body.ty(it));
                let are_integers = types.iter().all(|ty| ty.int_bits() > Some(1));
                (are_integers || types.into_iter().all(is_real) || types.into_iter().all(is_exact))
                    .then_some(())?;
            }
            _ => {
                let (found, positions) = Operator::of(body, op)?;
                let is_operand = op.operands[..positions].contains(&value);
                (is_operand && *operator.get_or_insert(found) == found).then_some(())?;
            }
        }
        value = op.result();
    }
}

/// Combines one value from each thread of a block, in dynamic shared memory. Only the first thread gets
/// the result. The order is fixed, so every run rounds alike.
pub fn combine_in_block<'c>(
    c: &'c Code,
    operator: Operator,
    value: Term<'c>,
    [thread, threads]: [Term<'c>; 2],
) -> Term<'c> {
    let shared = c.op(OpKind::GpuDynamicShared, &[], super::device::shared_bytes(None));
    let place = |index| super::memrefs::element(c, shared, value.ty(), index);
    let wait = || _ = c.push(Op::new(OpKind::GpuBarrier, &[]), &[]);
    place(thread).store(value);
    // A block has at most 1024 threads.
    c.repeat(c.index(10), |round| {
        let half = c.index(512).binary(OpKind::ShrUI, round);
        wait();
        c.when(thread.is_below(half) & (thread + half).is_below(threads), || {
            place(thread).store(operator.combine(place(thread).get(), place(thread + half).get()));
        });
    });
    let result = place(thread).get();
    // The next reduction lays out the same memory in its own way.
    wait();
    result
}
