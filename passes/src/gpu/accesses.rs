//! Host code that would touch device memory itself. flang leaves such accesses in conditions,
//! subscripts and the copying of arguments. They go through the driver, or are refused.

use firabi_ir::{Op, OpKind, Result, Type, Value, view};

use super::allocatables;
use super::residences::{Residences, is_out_of_reach};
use super::runtime::is_of_cudafor;
use super::transfers::{self, Sides, holds_descriptor};
use crate::analysis::origin::{origin_while, unconverted};
use crate::build::{Code, Term};
use crate::flang::names;
use crate::flang::runtime::{Entry, Parameter};

/// The runtime's functions that read or write only descriptors, by the start of their names.
const DESCRIPTOR_FUNCTIONS: [&str; 17] = [
    "AllocatableApplyMold",
    "AllocatableInit",
    "AllocatableSetBounds",
    "ClassIs",
    "CopyAndUpdateDescriptor",
    "IsAssumedSize",
    "IsContiguous",
    "Lbound",
    "PointerApplyMold",
    "PointerAssociate",
    "PointerIsAssociated",
    "PointerNullify",
    "PointerSetBounds",
    "SameTypeAs",
    "Shape",
    "Size",
    "Ubound",
];

/// What becomes of an operation.
pub enum Outcome<'c> {
    Kept,
    /// With its new result, if it has one.
    Replaced(Option<Term<'c>>),
}

pub fn lower<'c>(c: &'c Code, op: &Op, places: &Residences) -> Result<Outcome<'c>> {
    let is_remote = |address| {
        places.is_out_of_reach(address) && !c.term(address).ty().pointee().is_some_and(Type::is_box)
    };
    let copy = |to, from, size| _ = c.cuda("copy", &[to, from, size], &[]);
    match op.kind {
        OpKind::Load
            if let address = op.view::<view::Load>().address
                && is_remote(address) =>
        {
            let ty = c.result_type(op);
            let slot = c.slot(ty);
            copy(slot, c.term(address), c.size_of(ty)?);
            return Ok(Outcome::Replaced(Some(slot.get())));
        }
        OpKind::Store
            if let view::Store { value, address } = op.view()
                && is_remote(address) =>
        {
            let value = c.term(value);
            let slot = c.slot(value.ty());
            slot.store(value);
            copy(c.term(address), slot, c.size_of(value.ty())?);
        }
        OpKind::MemCpy | OpKind::MemMove if op.uses().any(is_remote) => {
            let view::CopyBytes { to, from, size } = op.view();
            copy(c.term(to), c.term(from), c.term(size));
        }
        OpKind::Copy if op.uses().any(is_remote) => {
            let view::CopyValue { from, to, .. } = op.view();
            copy(c.term(to), c.term(from), c.size_of(c.term(to).ty().entity())?);
        }
        OpKind::MemSet | OpKind::SaveResult | OpKind::CharConvert | OpKind::AtomicRmw
            if op.uses().any(is_remote) =>
        {
            return c.refuse(out_of_reach(op.kind.name()));
        }
        OpKind::FreeMem if op.uses().any(|it| places.get(it).is_some()) => {
            return c.refuse(
                "this statement cannot free device, managed or pinned memory; use `deallocate`",
            );
        }
        OpKind::Call
            if op.callee().is_some_and(is_of_cudafor)
                && op.uses().any(|it| is_c_pointer(c, it)) =>
        {
            return c.refuse(
                "`cudafor` takes the data itself, and not a `c_ptr` or a `c_devptr` to it",
            );
        }
        OpKind::Call => return runtime_call(c, op, places),
        _ => return Ok(Outcome::Kept),
    }
    Ok(Outcome::Replaced(None))
}

fn is_c_pointer(c: &Code, argument: Value) -> bool {
    let stated = c.read(|body| body.ty(origin_while(body, argument, |_, _| true)));
    let name = stated.entity().record().map_or("", names::of_record);
    matches!(name, "c_ptr" | "c_devptr")
}

fn out_of_reach(what: &str) -> String {
    format!(
        "the host cannot reach device memory in `{what}`; assign the data to a host variable first"
    )
}

fn runtime_call<'c>(c: &'c Code, op: &Op, places: &Residences) -> Result<Outcome<'c>> {
    let Some(name) = op.callee().and_then(|it| names::runtime_entry(it.as_str())) else {
        return Ok(Outcome::Kept);
    };
    let is_remote = op.uses().any(|it| places.is_out_of_reach(it));
    let Some(entry) = c.read(|body| Entry::called_by(body, op)) else {
        return keep_if_harmless(c, name, is_remote);
    };
    let argument =
        |parameter| c.term(c.read(|body| unconverted(body, entry.argument(op, parameter))));
    let place = |parameter| places.get(entry.argument(op, parameter));
    match entry {
        Entry::CopyInAssign if is_remote => {
            _ = c.cuda("copy_in", &[argument(Parameter::To), argument(Parameter::From)], &[]);
        }
        Entry::CopyOutAssign if is_remote => {
            _ = c.cuda("copy_out", &[argument(Parameter::To), argument(Parameter::From)], &[]);
        }
        Entry::Assign | Entry::AssignTemporary if is_remote => {
            let [to, from] = [Parameter::To, Parameter::From].map(place);
            let [to_host, from_host] = [to, from].map(|it| !it.is_some_and(is_out_of_reach));
            let (target, source) = (argument(Parameter::To), argument(Parameter::From));
            transfers::assign(c, target, source, to, Sides { to_host, from_host })?;
        }
        Entry::Assign | Entry::AssignExplicitLengthCharacter
            if let Some(place) = place(Parameter::To)
                && transfers::is_allocatable(argument(Parameter::To).ty()) =>
        {
            allocatables::assign_on_host(c, op, entry, argument(Parameter::To), place)?;
        }
        Entry::MoveAlloc if let Some(place) = place(Parameter::To) => {
            allocatables::release(c, argument(Parameter::To), place);
            return Ok(Outcome::Kept);
        }
        Entry::Initialize if is_remote => {
            let object = argument(Parameter::Object);
            let initial = allocatables::default_value(c, object.ty().entity().element());
            c.cuda("transfer", &[object, initial, Sides::UNKNOWN.number(c)], &[]);
        }
        Entry::Destroy
            if is_remote && !holds_descriptor(argument(Parameter::Object).ty().entity()) =>
        {
            return c.refuse("a `device` variable cannot have a final procedure");
        }
        _ => return keep_if_harmless(c, name, is_remote),
    }
    Ok(Outcome::Replaced(None))
}

fn keep_if_harmless<'c>(c: &'c Code, name: &str, is_remote: bool) -> Result<Outcome<'c>> {
    match !is_remote || DESCRIPTOR_FUNCTIONS.iter().any(|it| name.starts_with(it)) {
        true => Ok(Outcome::Kept),
        false => c.refuse(out_of_reach(name)),
    }
}
