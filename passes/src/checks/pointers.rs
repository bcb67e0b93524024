//! `-fcheck=pointer`: uses of what is not associated, allocated or present.
//!
//! Such a thing may be passed on, pointed to and asked about. So the checks start from each real use,
//! and go back to the descriptor or the argument.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::{Body, Op, OpId, OpKind, Result, Type, TypeKind, Value, key, view};
use rustc_hash::FxHashMap;

use super::marks::require;
use super::readers;
use super::subject::{Subject, Surroundings};
use super::variables::{measured, name_of, when_present, whole};
use crate::analysis::effects::Access;
use crate::analysis::origin::{callee_of, origin_while, unconverted};
use crate::analysis::users::Users;
use crate::flang::descriptors::{Ownership, address_type};
use crate::flang::names;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pointer,
    Allocatable,
    Optional,
    Procedure,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Use {
    pub kind: Kind,
    /// The descriptor, the argument or the procedure.
    pub value: Value,
    pub name: String,
    /// Whether an element is used, so that there must be one.
    pub is_of_element: bool,
}

/// What a value is another view of, if that may be missing.
fn source(body: &Body, value: Value, is_of_element: bool) -> Option<Use> {
    let is_view = |op: &Op, _| match op.kind {
        OpKind::Declare => !op.view::<view::Declare>().flags.contains(VariableFlags::OPTIONAL),
        OpKind::Rebox => op.view::<view::Rebox>().slice.is_none(),
        OpKind::Embox => op.view::<view::Embox>().slice.is_none(),
        _ => true,
    };
    let value = origin_while(body, value, is_view);
    let op = body.defining_op(value)?;
    let kind = match (op.kind, Ownership::of(body.ty(value))) {
        (OpKind::Declare, _) => Kind::Optional,
        (OpKind::If, _) => when_present(body, op).map(|_| Kind::Optional)?,
        (OpKind::Load, Ownership::Pointer) => Kind::Pointer,
        (OpKind::Load, Ownership::Allocatable) => Kind::Allocatable,
        _ => return None,
    };
    Some(Use { kind, value, name: name_of(body, value)?, is_of_element })
}

/// The descriptors whose bounds or length a number is worked out from.
fn inquired(body: &Body, value: Value, depth: u32, found: &mut Vec<Value>) {
    use OpKind as K;
    match body.defining_op(value) {
        Some(op) if let Some(descriptor) = measured(op) => found.push(descriptor),
        Some(op)
            if depth > 0
                && matches!(op.kind, K::AddI | K::SubI | K::MulI | K::Select | K::Convert) =>
        {
            op.uses().for_each(|used| inquired(body, used, depth - 1, found));
        }
        _ => {}
    }
}

fn used_by(body: &Body, op: &Op, users: &Users, surroundings: &Surroundings) -> Vec<Use> {
    use OpKind as K;
    let (mut elements, mut wholes) = (Vec::new(), Vec::new());
    match op.kind {
        K::ArrayCoor | K::CoordinateOf => elements.extend(whole(body, op)),
        K::Load => elements.push(op.view::<view::Load>().address),
        K::Store => {
            let view::Store { value, address } = op.view();
            elements.push(address);
            wholes.extend(is_assigned_to(body, address, users).then_some(value));
        }
        K::Rebox if op.view::<view::Rebox>().slice.is_some() => wholes.extend(whole(body, op)),
        K::Embox if op.view::<view::Embox>().slice.is_some() => wholes.extend(whole(body, op)),
        K::Dispatch if op.attrs.holds(key::PASSED_OBJECT) => {
            wholes.push(op.view::<view::Dispatch>().object)
        }
        // flang's own inquiries stay in 64 bits.
        K::Convert if body.ty(op.result()) == Type::I32 => {
            inquired(body, op.view::<view::Convert>().source, 8, &mut wholes)
        }
        K::DoLoop => inquired(body, op.view::<view::DoLoop>().last, 0, &mut wholes),
        K::Check => op.uses().for_each(|used| inquired(body, used, 4, &mut wholes)),
        K::Call => {
            wholes.extend(readers::arguments(body, op).iter().map(|it| it.data));
            let callee = callee_of(body, op)
                .filter(|&it| !names::is_runtime(it) && !names::is_intrinsic(it));
            let optional = callee
                .and_then(|it| surroundings.optional_arguments.get(&it))
                .into_iter()
                .flatten();
            wholes.extend(
                op.call_arguments().iter().zip(optional).filter(|it| !it.1).map(|it| *it.0),
            );
        }
        _ => {
            wholes.extend(Access::of(op).into_iter().flat_map(|it| [it.read, it.written]).flatten())
        }
    }
    let mut uses: Vec<_> = elements.into_iter().filter_map(|it| source(body, it, true)).collect();
    uses.extend(wholes.into_iter().filter_map(|it| source(body, it, false)));
    // An absent argument has no descriptor to look into.
    let opened = whole(body, op)
        .filter(|&it| matches!(op.kind, K::BoxAddr | K::Rebox) && body.ty(it).is_box());
    uses.extend(
        measured(op)
            .or(opened)
            .and_then(|it| source(body, it, false))
            .filter(|it| it.kind == Kind::Optional),
    );
    uses.extend(procedure_called(body, op));
    uses.dedup();
    uses
}

/// Whether this is the slot in which flang hands the left-hand side of an assignment to the runtime.
fn is_assigned_to(body: &Body, slot: Value, users: &Users) -> bool {
    let is_assignment = |&call: &OpId| {
        body[call].callee().and_then(|it| names::runtime_entry(it.as_str())) == Some("Assign")
    };
    let mut casts =
        users.of(slot).iter().map(|&it| &body[it]).filter(|it| it.kind == OpKind::Convert);
    body.defined_as(slot, OpKind::Alloca).is_some()
        && casts.any(|cast| users.of(cast.result()).iter().any(is_assignment))
}

fn procedure_called(body: &Body, op: &Op) -> Option<Use> {
    let value = op.call_target().filter(|_| op.kind == OpKind::Call)?;
    let view::Query { descriptor } =
        body.defined_as(unconverted(body, value), OpKind::BoxAddr)?.view();
    matches!(body.ty(descriptor).kind(), TypeKind::BoxProc(_)).then_some(())?;
    let name = body
        .made_by(unconverted(body, descriptor))
        .and_then(|view::Load { address }| name_of(body, address));
    Some(Use { kind: Kind::Procedure, value, name: name.unwrap_or_default(), is_of_element: false })
}

pub fn uses(subject: &Subject) -> FxHashMap<OpId, Vec<Use>> {
    let users = &Users::new(subject.body());
    subject.plan(|body, _, op| {
        Some(used_by(body, op, users, subject.surroundings)).filter(|it| !it.is_empty())
    })
}

pub fn nulls(subject: &mut Subject) -> Result<()> {
    subject.before(uses(subject), |c, _, uses| {
        for Use { kind, value, name, .. } in uses {
            let value = c.term(value);
            let has_data = || !value.query(OpKind::BoxAddr, address_type(value.ty())).is_null();
            match kind {
                Kind::Pointer => {
                    require(c, has_data(), &format!("the pointer {name} is not associated"))
                }
                Kind::Allocatable => require(c, has_data(), &format!("{name} is not allocated")),
                Kind::Optional => require(
                    c,
                    value.is_present(),
                    &format!("the optional argument {name} is absent"),
                ),
                Kind::Procedure if name.is_empty() => {
                    require(c, !value.is_null(), "the procedure that is called is absent")
                }
                Kind::Procedure => require(
                    c,
                    !value.is_null(),
                    &format!("the procedure pointer {name} is not associated"),
                ),
            }
        }
    })
}
