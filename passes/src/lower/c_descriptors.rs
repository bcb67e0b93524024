//! `c-descriptors`: gives the descriptors that C passes for derived types the addendum that they lack.
//!
//! `CFI_CDESC_T` ends after the last dimension. All Fortran code, flang's and its runtime included,
//! reads and writes an addendum there. So a `BIND(C)` procedure works on a complete copy, and copies a
//! pointer's or an allocatable's new state back when it returns. A descriptor that Fortran made is
//! used in place, since a pointer may have other names.

use firabi_abi::DescriptorField;
use firabi_ir::{Body, Function, Module, OpKind, Result, Rewrite, Type, TypeKind};

use crate::optimize::code::{self, Code, Term};
use crate::support::callees::{Callees, for_each_caller};
use crate::support::expansion::type_description;
use crate::support::{Context, names};

/// The bit of a descriptor's `extra` that says that it has an addendum.
const HAS_ADDENDUM: i64 = 1;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |function: &Function| {
        function.attrs.has("fir.bindc_name")
            && function.cuda_kind() == "host"
            && function.inputs().iter().any(|&ty| descriptor_of_records(ty).is_some())
    };
    if context.layouts.target().is_gpu() || !module.functions().any(is_wanted) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| match is_wanted(function) {
        true => complete_arguments(function, callees, context),
        false => Ok(()),
    })
}

/// The type of the descriptor that an argument is or points to, if C could have made it.
fn descriptor_of_records(argument: Type) -> Option<Type> {
    let ty = argument.pointee().unwrap_or(argument);
    (ty.is_box() && !ty.is_polymorphic() && ty.entity().element().record().is_some()).then_some(ty)
}

fn has_description(descriptor: Type, callees: &Callees) -> bool {
    let name = descriptor.entity().element().record().and_then(names::type_description);
    name.is_some_and(|name| callees.has(name) || callees.has(names::without_dots(name)))
}

fn complete_arguments(
    function: &mut Function,
    callees: &mut Callees,
    context: &Context,
) -> Result<()> {
    let (arguments, body) = (function.arguments().to_vec(), &mut function.body);
    let entry = body.blocks(Body::ROOT)[0];
    for argument in arguments {
        let ty = descriptor_of_records(body.ty(argument));
        let Some(ty) = ty.filter(|&ty| has_description(ty, callees)) else { continue };
        let is_variable = !body.ty(argument).is_box();
        let users = body.walk(Body::ROOT);
        let [completed, is_copy] = body.prepend(entry, function.location, |b| {
            code::write(b, callees, context.layouts, |c| {
                let complete = if is_variable { complete_variable } else { complete_value };
                complete(c, c.term(argument), ty).map(|term| term.value)
            })
        });
        for op in users {
            body[op].uses_mut().filter(|used| **used == argument).for_each(|it| *it = completed);
        }
        body.rewrite(|b, op| {
            if is_variable && b.body[op].kind == OpKind::Return {
                code::write(b, callees, context.layouts, |c| {
                    let give_back = || c.term(argument).update_descriptor(c.term(completed).get());
                    c.when(c.term(is_copy), give_back);
                });
            }
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}

/// For a pointer or an allocatable: the address of a complete descriptor, and whether it is a copy.
fn complete_variable<'c>(c: &'c Code, argument: Term<'c>, ty: Type) -> [Term<'c>; 2] {
    let lacks_addendum = || (read_extra(c, argument) & HAS_ADDENDUM).equals(0);
    let is_copy = c.choose(argument.is_null(), || c.flag(false), lacks_addendum);
    let copy = || {
        let slot = complete_copy(c, argument.load(without_addendum(ty)), ty);
        if argument.ty().is_volatile() { slot.volatile(ty) } else { slot }
    };
    [c.choose(is_copy, copy, || argument), is_copy]
}

/// The same for a descriptor that the procedure cannot change.
fn complete_value<'c>(c: &'c Code, argument: Term<'c>, ty: Type) -> [Term<'c>; 2] {
    let is_copy = c.op(OpKind::IsPresent, &[argument], Type::I1);
    let copy = || complete_copy(c, argument.to(without_addendum(ty)), ty).get();
    [c.choose(is_copy, copy, || argument), is_copy]
}

/// A descriptor's type of the same rank as `ty`, whose values end after the dimensions.
fn without_addendum(ty: Type) -> Type {
    match ty.rank() {
        Some(0) => Type::I8,
        rank => {
            Type::new(TypeKind::Array { extents: vec![None; rank.unwrap_or(0)], element: Type::I8 })
        }
    }
    .boxed()
}

/// A stack slot for a descriptor of type `ty`, filled from the part that every descriptor has.
fn complete_copy<'c>(c: &'c Code, bare: Term<'c>, ty: Type) -> Term<'c> {
    let (slot, layout) = (c.value(|b| b.alloca(ty)), c.layouts.descriptor());
    slot.store(bare);
    c.fill_bytes(extra(c, slot), read_extra(c, slot) | HAS_ADDENDUM, c.index(1));
    let dimensions = c.op(OpKind::BoxRank, &[bare], Type::INDEX) * layout.dimension_size as i64;
    let field = |field: DescriptorField| slot.at(dimensions + field.offset as i64);
    let description = c.value(|b| type_description(b, ty.entity().element()));
    field(layout.derived_type(0)).store(description.bytes());
    c.fill_bytes(field(layout.length_parameter(0, 0)), c.index(0), c.index(8));
    slot
}

fn extra<'c>(c: &'c Code, descriptor: Term<'c>) -> Term<'c> {
    descriptor.at(c.index(c.layouts.descriptor().extra.offset as i64))
}

/// By a copy of bytes, since LLVM is told that no number is loaded from a descriptor.
fn read_extra<'c>(c: &'c Code, descriptor: Term<'c>) -> Term<'c> {
    let byte = c.value(|b| b.alloca(Type::I8));
    c.copy_bytes(byte, extra(c, descriptor), c.index(1));
    byte.get()
}
