//! How each value that the body of a `!$cuf kernel do` takes from the host gets to the device.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::{Body, OpKind, Result, Type, TypeKind, Value, view};

use super::reductions::{Operator, implied_operator};
use super::residences::selected_component;
use crate::analysis::origin::{origin, origin_while, source_of};
use crate::analysis::users::Users;
use crate::build::{Code, Term};
use crate::flang::names;

#[derive(Clone, Copy, PartialEq)]
pub enum Capture {
    /// A number, or an address that the device can use.
    Direct,
    /// Each thread has its own copy of the host's variable or descriptor.
    Copied,
    Reduced(Operator),
}

/// One value, as the host has it and as the outlined body takes it.
pub struct Captured<'a> {
    pub host: &'a Body,
    pub argument: Value,
    pub is_on_device: bool,
    /// Whether the host reads the variable anywhere but in the loop, or a caller may.
    pub is_read_elsewhere: bool,
    pub body: &'a Body,
    pub users: &'a Users,
    pub parameter: Value,
}

impl Captured<'_> {
    /// The error is the reason for refusing the loop.
    pub fn classify(&self, stated: Option<Operator>) -> Result<Capture, String> {
        let ty = self.host.ty(self.argument);
        let is_shared = self.is_on_device || ty.pointee().unwrap_or(ty).is_box();
        if is_shared && self.updates_a_scalar_inside() {
            return Err(self.fault(
                "is updated by all threads at once; only a plain scalar variable can be reduced",
            ));
        }
        let data = match ty.pointee() {
            _ if ty.is_box() || ty.pointee().is_some_and(Type::is_box) => {
                return match stated {
                    None => Ok(Capture::Copied),
                    Some(_) => {
                        Err(self.fault("is allocatable or a pointer, so it cannot be reduced"))
                    }
                };
            }
            None if matches!(ty.kind(), TypeKind::BoxChar { .. }) => ty,
            None => return Ok(Capture::Direct),
            Some(data) => data,
        };
        let accesses = self.users.of(self.parameter).iter().map(|&user| &self.body[user]);
        let kinds: Vec<_> = accesses.map(|op| op.kind).collect();
        match stated.or_else(|| implied_operator(self.body, self.users, self.parameter)) {
            Some(operator) if operator.admits(data) => Ok(Capture::Reduced(operator)),
            Some(_) => Err(self.fault("cannot be reduced with that operator")),
            None if self.is_on_device && !is_carried(&kinds) => Ok(Capture::Direct),
            None if is_carried(&kinds) => Err(self.fault(
                "carries a value from one iteration to the next; if it is a reduction, name it in `reduce`",
            )),
            None if data == ty || data.has_dynamic_size() => Err(self.fault("is in host memory")),
            None if self.is_read_elsewhere && self.is_only_assigned() => Err(self.fault(
                "is in host memory, so it would not keep what the loop assigns; make it `device` or a reduction",
            )),
            None => Ok(Capture::Copied),
        }
    }

    fn fault(&self, what: &str) -> String {
        let declared = self.host.made_by::<view::Declare>(self.argument).and_then(|it| it.name);
        let name = declared.map_or("a variable".into(), |name| format!("`{}`", names::own(name)));
        format!("in this `!$cuf kernel do`, {name} {what}")
    }

    /// Whether the loop assigns a value to it, or to a part of it, that only later code can want.
    fn is_only_assigned(&self) -> bool {
        let (mut pending, mut is_assigned) = (vec![self.parameter], false);
        while let Some(address) = pending.pop() {
            for op in self.users.of(address).iter().map(|&user| &self.body[user]) {
                match op.kind {
                    OpKind::Store => {
                        is_assigned |= !self.is_discarded(op.view::<view::Store>().value)
                    }
                    OpKind::CoordinateOf | OpKind::ArrayCoor => pending.push(op.result()),
                    _ if source_of(op).is_some() => pending.push(op.results[0]),
                    _ if address == self.parameter => return false,
                    _ => {}
                }
            }
        }
        is_assigned
    }

    /// Whether the loop both reads and assigns one component, or the target of one scalar descriptor.
    fn updates_a_scalar_inside(&self) -> bool {
        let (mut pending, mut accesses) = (vec![(self.parameter, Vec::new())], Vec::new());
        while let Some((address, path)) = pending.pop() {
            for op in self.users.of(address).iter().map(|&user| &self.body[user]) {
                let gives_descriptor =
                    op.results.first().is_some_and(|&it| self.body.ty(it).is_box());
                match selected_component(self.body, op) {
                    Some(component) => {
                        pending.push((op.result(), [&path[..], &[component]].concat()))
                    }
                    None if gives_descriptor || source_of(op).is_some() => {
                        pending.push((op.results[0], path.clone()))
                    }
                    None if address != self.parameter => accesses.push((op.kind, path.clone())),
                    None => {}
                }
            }
        }
        let is_read = |path: &Vec<_>| accesses.contains(&(OpKind::Load, path.clone()));
        accesses.iter().any(|(kind, path)| *kind == OpKind::Store && is_read(path))
    }

    /// A loop's index, or the result that an atomic function forces on its caller.
    fn is_discarded(&self, value: Value) -> bool {
        let made = self.body.defining_op(origin(self.body, value)).map(|op| op.kind);
        let is_index = made.is_none() && value != self.parameter;
        is_index || matches!(made, Some(OpKind::AtomicRmw | OpKind::ExchangePart | OpKind::DoLoop))
    }
}

/// Whether a scalar with these accesses is assigned, but read first.
fn is_carried(accesses: &[OpKind]) -> bool {
    accesses.first() == Some(&OpKind::Load) && accesses.contains(&OpKind::Store)
}

/// A copy of a variable or a descriptor, on its way as a parameter of the kernel.
pub struct Packed<'c> {
    ty: Type,
    bytes: Term<'c>,
    /// `None` if it cannot be absent.
    is_present: Option<Term<'c>>,
}

impl<'c> Packed<'c> {
    /// On the host.
    pub fn new(c: &'c Code, original: Term<'c>) -> Result<Self> {
        let ty = original.ty();
        let data = ty.pointee().unwrap_or(ty);
        let layout = c.layouts.of(data).map_err(|error| error.at(c.build(|b| b.location)))?;
        let unit = layout.align.min(8);
        let words =
            Type::tuple(vec![Type::array(Type::int(8 * unit as u32), Some(layout.size / unit))]);
        let slot = c.slot(data);
        let fill = || slot.store(if ty.is_box() { original } else { original.get() });
        let is_present =
            c.read(|body| may_be_absent(body, original.value)).then(|| original.is_present());
        is_present.map_or_else(fill, |it| c.when(it, fill));
        Ok(Self {
            ty,
            bytes: if data.is_number() { slot.get() } else { slot.load(words) },
            is_present,
        })
    }

    /// In the kernel.
    pub fn unpack(&self, c: &'c Code) -> Term<'c> {
        let slot = c.slot(self.ty.pointee().unwrap_or(self.ty));
        slot.store(self.bytes);
        let copy = || if self.ty.is_box() { slot.get() } else { slot.to(self.ty) };
        let absent = || c.op(OpKind::Absent, &[], self.ty);
        self.is_present.map_or_else(copy, |it| c.choose(it, copy, absent))
    }
}

fn may_be_absent(body: &Body, value: Value) -> bool {
    let mut is_optional = false;
    let first = origin_while(body, value, |op, _| {
        is_optional |= op
            .try_view::<view::Declare>()
            .is_some_and(|it| it.flags.contains(VariableFlags::OPTIONAL));
        true
    });
    is_optional || body.definer(first, OpKind::If).is_some()
}
