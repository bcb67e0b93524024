//! The constants that a call passes, and how a copy of the callee gets them.

use firabi_ir::view::View;
use firabi_ir::{
    Body, Builder, Function, Name, Op, OpId, OpKind, Result, Rewrite, Type, Value, view,
};

use crate::analysis::origin::origin_while;
use crate::analysis::users::Users;

/// Knowing a larger bound or extent does not change the code for the better.
const LARGEST: u128 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Constant {
    Integer(i128),
    /// A procedure without a host, and the type of its address.
    Procedure(Name, Type),
}

/// Each with the place of its dummy.
#[derive(Clone, Default, PartialEq)]
pub struct Constants(Vec<(usize, Constant)>);

impl Constants {
    /// Those that `call` passes at these places. `given` are the caller's own.
    pub fn passed_by(
        caller: &Function,
        users: &Users,
        call: OpId,
        places: impl Iterator<Item = usize>,
        given: &Self,
    ) -> Self {
        let body = &caller.body;
        let constant = |place: usize| {
            let passed = *body[call].call_arguments().get(place)?;
            let constant = (given.of(body, caller.arguments(), passed))
                .or_else(|| integer_in(body, users, passed, call))
                .or_else(|| procedure(body, passed))?;
            Some((place, constant))
        };
        Self(places.filter_map(constant).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The constant of the dummy that `name` stands for.
    fn of(&self, body: &Body, dummies: &[Value], name: Value) -> Option<Constant> {
        let dummy = origin_while(body, name, |op, _| op.kind == OpKind::Declare);
        self.0.iter().find(|it| dummies[it.0] == dummy).map(|it| it.1)
    }

    /// The function keeps its dummies, and its callers still pass them.
    pub fn substitute(&self, function: &mut Function) -> Result<()> {
        let dummies = function.arguments().to_vec();
        function.body.rewrite(|b, id| {
            let op = b.body[id].clone();
            let constant = match op.kind {
                OpKind::Load => self.of(b.body, &dummies, op.view::<view::Load>().address),
                OpKind::BoxAddr => self.of(b.body, &dummies, op.view::<view::Query>().descriptor),
                _ => folded(b.body, &op).map(Constant::Integer),
            };
            let value = match constant {
                Some(Constant::Integer(value)) => b.int(value, b.ty(op.result())),
                Some(Constant::Procedure(name, ty)) => {
                    let view::Query { descriptor: dummy } = op.view();
                    let descriptor = boxed(b, name, ty, b.ty(dummy));
                    b.value(view::Query { descriptor }.build_as(op.kind), b.ty(op.result()))
                }
                None => return Ok(Rewrite::Keep),
            };
            Ok(b.replace(id, &[value]))
        })
    }
}

/// The constant in a temporary that is only set and then passed to `call`.
fn integer_in(body: &Body, users: &Users, slot: Value, call: OpId) -> Option<Constant> {
    body.defined_as(slot, OpKind::Alloca)?;
    let &[store, user] = users.of(slot) else { return None };
    let view::Store { value, address } = body[store].try_view()?;
    let value = body.constant_int(value).filter(|it| it.unsigned_abs() <= LARGEST)?;
    (user == call && address == slot).then_some(Constant::Integer(value))
}

fn procedure(body: &Body, passed: Value) -> Option<Constant> {
    let view::EmboxProc { procedure, host_link: None } = body.made_by(passed)? else { return None };
    let view::AddressOf { symbol } = body.made_by(procedure)?;
    Some(Constant::Procedure(symbol, body.ty(procedure)))
}

fn boxed(b: &mut Builder, name: Name, address: Type, ty: Type) -> Value {
    let procedure = b.address_of(name, address);
    b.value(view::EmboxProc { procedure, host_link: None }.build(), ty)
}

/// Later passes must see that a loop from `-r` to `r` is short. These results fit every kind but the smallest.
fn folded(body: &Body, op: &Op) -> Option<i128> {
    let operation = match op.kind {
        OpKind::AddI => i128::checked_add,
        OpKind::SubI => i128::checked_sub,
        OpKind::MulI => i128::checked_mul,
        _ => return None,
    };
    let view::Binary { left, right } = op.view();
    let value = operation(body.constant_int(left)?, body.constant_int(right)?)?;
    (body.ty(left).int_bits()? >= 16 && i16::try_from(value).is_ok()).then_some(value)
}
