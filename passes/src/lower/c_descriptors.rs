//! `c-descriptors`: gives the descriptors that C passes for derived types the addendum that they lack.
//!
//! `CFI_CDESC_T` ends after the last dimension. All Fortran code, flang's and its runtime included,
//! reads and writes an addendum there. So a `BIND(C)` procedure works on a complete copy, and copies a
//! pointer's or an allocatable's new state back when it returns. A descriptor that Fortran made is
//! used in place, since a pointer may have other names.

use firabi_abi::DescriptorField;
use firabi_ir::dialect::CudaProcedure;
use firabi_ir::{Body, Function, Module, OpKind, Result, Rewrite, Type, TypeKind, Value, key};
use rustc_hash::FxHashMap;

use crate::build;
use crate::build::callees::{Callees, for_each_caller};
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::names;

/// The bit of a descriptor's `extra` that says that it has an addendum.
const HAS_ADDENDUM: i64 = 1;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |function: &Function| {
        function.attrs.holds(key::BINDC_NAME)
            && function.cuda_procedure() == CudaProcedure::Host
            && function.inputs().iter().any(|&ty| descriptor_of_records(ty).is_some())
    };
    if context.layouts.target().is_gpu() || !module.functions().any(is_wanted) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| match is_wanted(function) {
        true => complete_arguments(function, callees),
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

fn complete_arguments(function: &mut Function, callees: &mut Callees) -> Result<()> {
    let body = &function.body;
    let arguments: Vec<_> = (function.arguments().iter())
        .filter_map(|&argument| Some((argument, descriptor_of_records(body.ty(argument))?)))
        .filter(|&(_, ty)| has_description(ty, callees))
        .collect();
    let body = &mut function.body;
    let (entry, users) = (body.blocks(Body::ROOT)[0], body.walk(Body::ROOT));
    let (mut variables, mut completed) = (Vec::new(), FxHashMap::default());
    body.prepend(entry, function.location, |b| {
        build::write(b, callees, |c| {
            for (argument, ty) in arguments {
                let used = if c.term(argument).ty().is_box() {
                    complete_value(c, c.term(argument), ty).value
                } else {
                    variables.push(Variable::complete(c, c.term(argument), ty, &variables));
                    variables[variables.len() - 1].used
                };
                completed.insert(argument, used);
            }
        });
    });
    for op in users {
        body[op].uses_mut().for_each(|used| *used = *completed.get(used).unwrap_or(used));
    }
    body.rewrite(|b, op| {
        if b.body[op].kind == OpKind::Return {
            build::write(b, callees, |c| {
                variables.iter().for_each(|variable| variable.give_back(c));
            });
        }
        Ok(Rewrite::Keep)
    })
}

/// A dummy that is a pointer or an allocatable.
struct Variable {
    argument: Value,
    /// The address of a complete descriptor.
    used: Value,
    /// Whether that is a copy, made for this dummy.
    is_copy: Value,
    /// The address of what the copy held at first.
    initial: Value,
}

impl Variable {
    /// One pointer may be passed as several dummies, which then share a copy.
    fn complete(c: &Code, argument: Term, ty: Type, earlier: &[Self]) -> Self {
        let number = |address: Term| c.term(address.value).bytes().index();
        let lacks_addendum = || (read_extra(c, argument) & HAS_ADDENDUM).equals(0);
        let mut is_copy = c.choose(argument.is_null(), || c.flag(false), lacks_addendum);
        let mut shared = argument.bytes();
        for other in earlier {
            let is_same = number(c.term(other.argument)).equals(number(argument));
            is_copy = is_copy & !is_same;
            shared = is_same.select(c.term(other.used).bytes(), shared);
        }
        let copy = || complete_copy(c, argument.load(without_addendum(ty)), ty).bytes();
        let both = c.choose_all(is_copy, || vec![copy(), copy()], || vec![shared, shared]);
        let used = match argument.ty().is_volatile() {
            true => both[0].volatile(ty),
            false => both[0].to(argument.ty()),
        };
        let [argument, used, is_copy, initial] =
            [argument, used, is_copy, both[1]].map(|it| it.value);
        Self { argument, used, is_copy, initial }
    }

    /// A descriptor that did not change is not written: it may be constant.
    fn give_back(&self, c: &Code) {
        c.when(c.term(self.is_copy), || {
            let (now, layout) = (c.term(self.used).get(), c.layouts.descriptor());
            let size = dimension_bytes(c, now) + layout.lower_bound(0).offset as i64;
            let compared = [c.term(self.used).bytes(), c.term(self.initial), c.size_t(size)];
            let differs = !c.call("memcmp", &compared, &[Type::I32])[0].equals(0);
            c.when(differs, || c.term(self.argument).update_descriptor(now));
        });
    }
}

fn dimension_bytes<'c>(c: &'c Code, descriptor: Term<'c>) -> Term<'c> {
    descriptor.query(OpKind::BoxRank, Type::INDEX) * c.layouts.descriptor().dimension_size as i64
}

/// A complete copy of a descriptor that the procedure cannot change.
fn complete_value<'c>(c: &'c Code, argument: Term<'c>, ty: Type) -> Term<'c> {
    let is_present = argument.is_present();
    let copy = || complete_copy(c, argument.to(without_addendum(ty)), ty).get();
    c.choose(is_present, copy, || argument)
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
    let (slot, layout) = (c.slot(ty), c.layouts.descriptor());
    slot.store(bare);
    c.fill_bytes(extra(c, slot), read_extra(c, slot) | HAS_ADDENDUM, c.index(1));
    let dimensions = dimension_bytes(c, bare);
    let field = |field: DescriptorField| slot.at(dimensions + field.offset as i64);
    let description = c.type_description(ty.entity().element());
    field(layout.derived_type(0)).store(description.bytes());
    c.fill_bytes(field(layout.length_parameter(0, 0)), c.index(0), c.index(8));
    slot
}

fn extra<'c>(c: &'c Code, descriptor: Term<'c>) -> Term<'c> {
    descriptor.at(c.index(c.layouts.descriptor().extra.offset as i64))
}

/// By a copy of bytes, since LLVM is told that no number is loaded from a descriptor.
fn read_extra<'c>(c: &'c Code, descriptor: Term<'c>) -> Term<'c> {
    let byte = c.slot(Type::I8);
    c.copy_bytes(byte, extra(c, descriptor), c.index(1));
    byte.get()
}
