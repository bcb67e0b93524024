//! `allocate`, `deallocate` and assignment, for allocatables and pointers in CUDA's kinds of memory.

use firabi_ir::dialect::CudaData;
use firabi_ir::view::View;
use firabi_ir::{Op, OpKind, Result, Type, TypeKind, Value, key, view};

use super::residences::is_out_of_reach;
use super::transfers::{self, Sides, holds_descriptor};
use crate::build::{Code, Term};
use crate::flang::runtime::{Entry, Parameter};

/// `cuf.allocate`. It has no attribute if only its source is on the device.
pub fn allocate<'c>(c: &'c Code, op: &Op) -> Result<Term<'c>> {
    let view::CufAllocate { variable, message, is_pinned, source, stream: _ } = op.view();
    let (variable, place) = (c.term(variable), op.attrs.read(key::CUDA_DATA));
    let element = checked_element(c, variable, place)?;
    let source = match source.map(|it| c.term(it)) {
        Some(_) if holds_descriptor(element) => {
            return c.refuse(
                "`source=` cannot copy allocatable or pointer components to or from the device",
            );
        }
        Some(source) if source.ty().is_box() => source,
        Some(source) if source.ty().pointee().is_some_and(Type::is_box) => source.get(),
        Some(source) => return c.refuse(format!("`source=` cannot be a `{}`", source.ty())),
        None if element.record().is_some() => default_value(c, element),
        None => absent(c),
    };
    let start = [variable, c.cuda_memory(place), source];
    let stat = c.cuda(
        "allocate_variable",
        &[&start[..], &reporting(c, op, message)].concat(),
        &[Type::I32],
    )[0];
    if let Some(flag) = is_pinned.map(|it| c.term(it)) {
        flag.store(stat.equals(0).to(flag.ty().entity()));
    }
    Ok(stat)
}

/// `cuf.deallocate`
pub fn deallocate<'c>(c: &'c Code, op: &Op) -> Result<Term<'c>> {
    let view::CufDeallocate { variable, message } = op.view();
    let (variable, place) = (c.term(variable), op.attrs.read(key::CUDA_DATA));
    checked_element(c, variable, place)?;
    Ok(destroy_and_free(c, variable, place, reporting(c, op, message)))
}

/// Deallocates a variable if it is allocated.
pub fn release(c: &Code, variable: Term, place: CudaData) {
    destroy_and_free(c, variable, Some(place), [c.index(1), absent(c), c.null(), c.index(0)]);
}

fn destroy_and_free<'c>(
    c: &'c Code,
    variable: Term,
    place: Option<CudaData>,
    reporting: [Term; 4],
) -> Term<'c> {
    let variable = c.term(variable.value);
    if variable.ty().entity().element().record().is_some() && !place.is_some_and(is_out_of_reach) {
        // The runtime passes over a variable that is not allocated.
        c.call_runtime(Entry::Destroy, &[variable.untyped()], &[]);
    }
    let arguments =
        [variable, c.cuda_memory(place)].into_iter().chain(reporting.map(|it| c.term(it.value)));
    c.cuda("deallocate_variable", &arguments.collect::<Vec<_>>(), &[Type::I32])[0]
}

fn checked_element(c: &Code, variable: Term, place: Option<CudaData>) -> Result<Type> {
    let element = variable.ty().entity().element();
    match place {
        Some(
            place @ (CudaData::Unified | CudaData::Texture | CudaData::Shared | CudaData::Constant),
        ) => c.refuse(format!("allocating a `{}` variable is not supported", place.word())),
        _ if variable.ty().pointee().is_some_and(Type::is_polymorphic) => {
            c.refuse("a polymorphic variable in device, managed or pinned memory is not supported")
        }
        Some(CudaData::Device) if holds_descriptor(element) => c.refuse(COMPONENTS_ON_DEVICE),
        _ => Ok(element),
    }
}

pub const COMPONENTS_ON_DEVICE: &str = "a `device` variable with allocatable or pointer components is not supported; make it `managed`";

fn absent<'c>(c: &'c Code) -> Term<'c> {
    c.op(OpKind::Absent, &[], Type::NONE.boxed())
}

/// Whether the statement has `stat=`, then its `errmsg=`, file and line.
fn reporting<'c>(c: &'c Code, op: &Op, message: Option<Value>) -> [Term<'c>; 4] {
    let message = message.map(|it| c.term(it)).filter(|it| it.ty().is_box());
    let [_, file, line] = c.report("");
    [
        c.index(op.attrs.holds(key::HAS_STAT).into()),
        message.unwrap_or_else(|| absent(c)),
        file,
        line,
    ]
}

/// A descriptor of one record on the host, with its default values.
pub fn default_value<'c>(c: &'c Code, record: Type) -> Term<'c> {
    let value = c.op(OpKind::Embox, &[c.slot(record)], record.boxed()).untyped();
    let [file, line] = c.no_position();
    c.call_runtime(Entry::Initialize, &[value, file, line], &[]);
    value
}

/// An assignment to a managed or pinned allocatable. The host can do it once the shapes agree, but
/// must not see that the variable is allocatable, or it might use its own heap.
pub fn assign_on_host(
    c: &Code,
    call: &Op,
    entry: Entry,
    variable: Term,
    place: CudaData,
) -> Result<()> {
    let source = c.term(entry.argument(call, Parameter::From));
    let (variable, data) = (c.term(variable.value), variable.ty().entity());
    if holds_descriptor(data) || matches!(data.element().kind(), TypeKind::Char { .. }) {
        return c.refuse(format!(
            "an assignment to the whole of a `{}` allocatable of strings, or of records with \
             allocatable or pointer components, is not supported",
            place.word()
        ));
    }
    let sides = Sides { to_host: true, from_host: true };
    c.when(!transfers::reallocate(c, variable, source, Some(place), sides), || {
        let whole = view::Rebox { descriptor: variable.get().value, shape: None, slice: None };
        let slot = c.slot(data.boxed());
        slot.store(c.make(whole.build(), data.boxed()));
        let (mut call, target) = (call.clone(), slot.to(Type::NONE.boxed().reference()));
        entry.set_argument(&mut call, Parameter::To, target.value);
        c.push_again(call);
    });
    Ok(())
}
