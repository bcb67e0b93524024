//! `records`: default initialisation and destruction of derived types that have no finalisers.

use firabi_ir::view::View;
use firabi_ir::{Module, Result, Type, TypeKind, view};

use super::derived_types::{DerivedTypes, Handling, Initial};
use super::{Call, Replaced, replace_calls};
use crate::build::{Array, Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[Entry::Initialize, Entry::Destroy, Entry::DestroyWithoutFinalization];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(module, context, ENTRIES, DerivedTypes::of, replace)
}

fn replace<'c>(call: &Call<'c, '_, '_>, types: &DerivedTypes) -> Replaced<'c> {
    let array = call.array(Parameter::Object)?;
    if call.entry == Entry::Initialize {
        initialize(call.c, &array, types.initial(array.element)?);
    } else if types.handling(array.element) == Handling::Runtime {
        return None;
    } else {
        call.c.when(!array.base.is_null(), || destroy(call.c, types, &array));
    }
    Some(Vec::new())
}

fn for_each_element<'c>(array: &Array<'c>, visit: impl Fn(Term<'c>)) {
    Array::fold([array], &[], &|[element], _| {
        visit(element);
        Vec::new()
    });
}

/// The component at `index` of the record at `address`, as an array of whatever its type holds.
fn component<'c>(c: &'c Code, address: Term<'c>, record: Type, index: usize) -> Array<'c> {
    let field = record.member(index).unwrap_or(Type::NONE);
    let offset = c.layouts.offset(record, index as u64).unwrap_or(0);
    let size = c.index(c.layouts.of(field.element()).map_or(0, |layout| layout.size) as i64);
    let base = address.at(c.index(offset as i64));
    let scalar = Array { base, element: field.element(), size, dimensions: Vec::new() };
    match field.extents() {
        [] => scalar,
        extents => {
            scalar.with_extents(&[c.index(extents.iter().flatten().product::<u64>() as i64)])
        }
    }
}

/// Calls, for each record in an array, a helper that visits each component with its position.
fn on_components(
    c: &Code,
    verb: &str,
    records: &Array,
    visit: impl for<'h> Fn(&'h Code, usize, Array<'h>),
) {
    let Some(record) = records.element.record() else { return };
    for_each_element(records, |address| {
        c.helper(&format!("{verb}.{}", record.name()), &[address], &[], |c, given| {
            for index in 0..record.fields().len() {
                visit(c, index, component(c, given[0], records.element, index));
            }
            Vec::new()
        });
    });
}

pub(super) fn initialize(c: &Code, array: &Array, initial: &Initial) {
    match initial {
        Initial::Undefined => {}
        &Initial::Global(name, ty) => {
            let source = c.value(|b| b.address_of(name, ty.reference()));
            // A component's default is one value for the whole of it.
            match c.layouts.of(ty).is_ok_and(|it| Some(it.size.into()) == array.size.constant()) {
                true => {
                    for_each_element(array, |element| c.copy_bytes(element, source, array.size))
                }
                false => c.copy_bytes(array.base, source, array.bytes()),
            }
        }
        Initial::Unallocated => {
            let (ty, zero) = (array.element, c.index(0));
            let base = c.null();
            let nothing =
                Array { base, element: ty.entity().element(), size: zero, dimensions: vec![] };
            let nothing = nothing.with_extents(&vec![zero; ty.rank().unwrap_or(0)]);
            nothing.store_descriptor(array.base.to(ty.reference()));
        }
        Initial::Components(each) => {
            on_components(c, "initialize", array, |c, index, component| {
                firabi_ir::recurse(|| initialize(c, &component, &each[index]));
            })
        }
    }
}

/// Visits the allocated allocatables among the components of each record, by the address of their
/// descriptor, and has `nested` visit the components that are records themselves.
fn on_allocatables(
    c: &Code,
    types: &DerivedTypes,
    (verb, records): (&str, &Array),
    nested: fn(&Code, &DerivedTypes, &Array),
    visit: impl for<'h> Fn(&'h Code, Term<'h>, &Array<'h>),
) {
    if types.handling(records.element) != Handling::Deep {
        return;
    }
    on_components(c, verb, records, |c, _, component| {
        firabi_ir::recurse(|| match Ownership::of(component.element) {
            Ownership::Allocatable => {
                let variable = component.base.to(component.element.reference());
                let data = Array::of(c, variable.get());
                c.when(!data.base.is_null(), || visit(c, variable, &data));
            }
            _ => nested(c, types, &component),
        });
    });
}

/// Frees what the records in an array own.
pub(super) fn destroy(c: &Code, types: &DerivedTypes, records: &Array) {
    on_allocatables(c, types, ("destroy", records), destroy, |c, variable, data| {
        deallocate(c, types, variable, data);
    });
}

/// Gives records that were copied byte by byte their own copies of their allocatables.
pub(super) fn unshare(c: &Code, types: &DerivedTypes, records: &Array) {
    on_allocatables(c, types, ("unshare", records), unshare, |c, variable, data| {
        let copy = data.allocate_like();
        c.copy_bytes(copy.base, data.base, data.bytes());
        unshare(c, types, &copy);
        set_address(c, variable, copy.base);
    });
}

pub(super) fn deallocate<'c>(c: &'c Code, types: &DerivedTypes, variable: Term<'c>, data: &Array) {
    destroy(c, types, data);
    c.free(data.base);
    set_address(c, variable, c.null());
}

fn set_address<'c>(c: &'c Code, variable: Term<'c>, address: Term<'c>) {
    let Some(&TypeKind::Box { inner, .. }) = variable.ty().pointee().map(Type::kind) else {
        return;
    };
    let op = view::BoxOffset { address: variable.value, field: 0 }.build();
    let field = Type::pointer(firabi_ir::PointerKind::Llvm, inner.entity().reference());
    c.make(op, field).store(address.to(inner.entity().reference()));
}
