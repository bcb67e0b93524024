//! `value-stacks`: the right-hand sides that a `forall` or `where` saves go one after another into one
//! block of memory, if they are scalars that are nothing but their bytes. The runtime allocates twice for each.

use firabi_ir::dialect::Property;
use firabi_ir::{Body, Module, Op, OpId, PointerKind, Result, Rewrite, Type, Value};
use rustc_hash::FxHashMap;

use super::derived_types::{DerivedTypes, Handling};
use super::{Wanted, before_casts};
use crate::analysis::users::Users;
use crate::build::callees::for_each_caller;
use crate::build::{self, Array, Code, Term};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};
use crate::layout::Layouts;

pub const NAME: &str = "value-stacks";

/// glibc hands out blocks of up to this size fastest.
const FIRST_BYTES: i64 = 1000;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let Some(wanted) = Wanted::among(&[Entry::CreateValueStack], module, context) else {
        return Ok(());
    };
    let types = &DerivedTypes::of(module, context.layouts);
    for_each_caller(module, context, |function, callees| {
        let body = &mut function.body;
        let creations: Vec<_> = body
            .walk(Body::ROOT)
            .into_iter()
            .filter(|&id| wanted.called_by(&body[id]).is_some())
            .collect();
        if creations.is_empty() {
            return Ok(());
        }
        let (users, mut calls) = (Users::new(body), FxHashMap::default());
        for creation in creations {
            let uses = users.of(body[creation].result());
            if let Some(size) = value_size(body, uses, types, context.layouts) {
                calls.extend(uses.iter().chain([&creation]).map(|&id| (id, (creation, size))));
            }
        }
        // Each stack gets its slots at the start, where they are ahead of all its uses.
        let mut stacks: Vec<_> = calls.values().map(|it| it.0).collect();
        stacks.sort_by_key(|&it| body[it].result().index());
        stacks.dedup();
        let Some(entry) = body.entry() else { return Ok(()) };
        let slots: FxHashMap<_, _> = body.prepend(entry, function.location, |b| {
            let types = [Type::pointer(PointerKind::Ptr, Type::I8), Type::INDEX, Type::INDEX];
            stacks.iter().map(|&it| (it, types.map(|ty| b.alloca(ty)))).collect()
        });
        body.rewrite(|b, id| {
            let Some(&(creation, size)) = calls.get(&id) else { return Ok(Rewrite::Keep) };
            let op = b.body[id].clone();
            build::write(b, callees, |c| replace(c, &op, slots[&creation], size));
            Ok(Rewrite::Done)
        })
    })
}

/// The size of each value, if the stack is only filled, read and destroyed, and holds one plain type.
fn value_size(body: &Body, uses: &[OpId], types: &DerivedTypes, layouts: &Layouts) -> Option<i64> {
    let mut elements = Vec::new();
    for op in uses.iter().map(|&id| &body[id]) {
        let entry = Entry::called_by(body, op)?;
        let typed = |at| body.ty(before_casts(body, entry.argument(op, at)));
        let descriptor = match entry {
            Entry::PushValue => typed(Parameter::From),
            Entry::ValueAt => typed(Parameter::To).pointee()?,
            Entry::DestroyValueStack => continue,
            _ => return None,
        };
        (Array::is_known(descriptor, layouts) && descriptor.rank() == Some(0)).then_some(())?;
        elements.push(descriptor.entity());
    }
    let &element = elements.first()?;
    let is_plain = !element.has_dynamic_size() && types.handling(element) == Handling::Plain;
    let size = layouts
        .of(element)
        .ok()
        .filter(|_| is_plain && elements.iter().all(|&it| it == element))?
        .size;
    i64::try_from(size).ok().filter(|&it| it > 0)
}

fn replace(c: &Code, call: &Op, slots: [Value; 3], size: i64) {
    let [block, used, room] = slots.map(|it| c.term(it));
    let entry = c.read(|body| Entry::called_by(body, call)).expect("it was found as one");
    let argument = |at| c.term(c.read(|body| before_casts(body, entry.argument(call, at))));
    let base = || block.load_address(Type::I8.reference());
    match entry {
        Entry::CreateValueStack => {
            c.remark(NAME, "saves the right-hand sides in one block");
            block.store_address(c.null());
            used.store(c.index(0));
            room.store(c.index(0));
        }
        Entry::PushValue => {
            let filled = used.get();
            let grow = || {
                let larger = filled * 2 + FIRST_BYTES.max(size);
                block.store_address(moved(c, base(), filled, larger));
                room.store(larger);
                Vec::new()
            };
            c.choose_likely(!(filled + size).is_above(room.get()), Vec::new, grow);
            c.copy_bytes(
                base().at(filled),
                Array::of(c, argument(Parameter::From)).base,
                c.index(size),
            );
            used.store(filled + size);
        }
        Entry::ValueAt => {
            let variable = argument(Parameter::To);
            let element = variable.ty().pointee().map_or(Type::NONE, Type::entity);
            let base = base().at(argument(Parameter::Position).index() * size);
            Array { base, element, size: c.index(size), dimensions: Vec::new() }
                .store_descriptor(variable);
        }
        _ => c.free(base()),
    }
}

/// A larger block with the same contents.
fn moved<'c>(c: &'c Code, block: Term<'c>, filled: Term<'c>, bytes: Term<'c>) -> Term<'c> {
    let address = [Type::I8.reference()];
    let new = c.try_helper(
        Some(Property::NoInline),
        "enlarge",
        &[block, filled, bytes],
        &address,
        |c, given| {
            let new = c.allocate(given[2]);
            c.copy_bytes(new, given[0], given[1]);
            c.free(given[0]);
            Some(vec![new])
        },
    );
    new.expect("its definition cannot give up")[0]
}
