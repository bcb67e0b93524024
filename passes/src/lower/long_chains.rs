//! `long-chains`: records that own others through allocatable components are finalised, freed and
//! copied without recursion, and are assigned rightly when the two sides share memory.
//!
//! Each call of the runtime that might meet a long chain gets calls of `src/llvm/runtime/chains.c` round it.

use firabi_ir::{Body, Module, OpId, Record, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use crate::analysis::origin::before_conversion;
use crate::build;
use crate::build::callees::for_each_caller;
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::{Entry, Parameter};
use crate::layout::tables::has_other_tables;

/// `enum work` and `enum assignment` of the C.
const FINALIZE: i64 = 1;
const FREE: i64 = 2;
const KEEPS_TYPE: i64 = 0;
const TAKES_TYPE: i64 = 1;
const TO_TEMPORARY: i64 = 2;

/// What a call of the runtime does.
#[derive(Clone, Copy)]
enum Action {
    /// With what it does to the components.
    Destroy(i64),
    /// With whether it gives the variable its declared type.
    Deallocate(bool),
    MoveAlloc,
    /// With the kind of assignment.
    Assign(i64),
    /// The same for a type that cannot own a record of its own kind.
    AssignBounded(i64),
    AllocateSource,
    /// Adds a value to an array constructor.
    PushItem,
    /// Saves a right-hand side of a `forall` or `where`.
    PushValue,
    DestroyValues,
}

impl Action {
    fn of(entry: Entry) -> Option<Self> {
        Some(match entry {
            Entry::Destroy => Self::Destroy(FINALIZE | FREE),
            Entry::DestroyWithoutFinalization => Self::Destroy(FREE),
            Entry::Finalize => Self::Destroy(FINALIZE),
            Entry::AllocatableDeallocate | Entry::PointerDeallocate => Self::Deallocate(false),
            Entry::AllocatableDeallocatePolymorphic | Entry::PointerDeallocatePolymorphic => {
                Self::Deallocate(true)
            }
            Entry::MoveAlloc => Self::MoveAlloc,
            Entry::Assign => Self::Assign(KEEPS_TYPE),
            Entry::AssignPolymorphic => Self::Assign(TAKES_TYPE),
            Entry::AssignTemporary => Self::Assign(TO_TEMPORARY),
            Entry::AllocatableAllocateSource | Entry::PointerAllocateSource => Self::AllocateSource,
            Entry::PushArrayConstructorValue => Self::PushItem,
            Entry::PushValue => Self::PushValue,
            Entry::DestroyValueStack => Self::DestroyValues,
            _ => return None,
        })
    }

    /// What the call needs, if anything, given the type of the object that it works on.
    fn for_type(self, descriptor: Type, types: &mut Contents) -> Option<Self> {
        let holds = types.of(descriptor);
        match self {
            _ if holds.chains => Some(self),
            Self::Assign(kind) if kind != TO_TEMPORARY && holds.allocatables => {
                Some(Self::AssignBounded(kind))
            }
            Self::Deallocate(_)
                if holds.links && Ownership::of(descriptor) == Ownership::Pointer =>
            {
                Some(self)
            }
            _ => None,
        }
    }
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.has_devices(module) || has_other_tables(module, context.layouts) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let (body, mut types) = (&mut function.body, Contents::default());
        let mut pushes_chains = false;
        let action_of = |id: OpId| {
            let entry = Entry::called_by(body, &body[id])?;
            let action = Action::of(entry)?;
            let object = match action {
                Action::DestroyValues => return pushes_chains.then_some((id, (entry, action))),
                Action::PushItem | Action::PushValue => Parameter::From,
                Action::Destroy(_) => Parameter::Object,
                _ => Parameter::To,
            };
            let ty = body.ty(before_conversion(body, entry.argument(&body[id], object)));
            let action = action.for_type(ty.pointee().unwrap_or(ty), &mut types)?;
            pushes_chains |= matches!(action, Action::PushValue);
            Some((id, (entry, action)))
        };
        let actions: FxHashMap<_, _> =
            body.walk(Body::ROOT).into_iter().filter_map(action_of).collect();
        if actions.is_empty() {
            return Ok(());
        }
        body.rewrite(|b, id| {
            let Some(&(entry, action)) = actions.get(&id) else { return Ok(Rewrite::Keep) };
            build::write(b, callees, |c| surround(c, id, entry, action));
            Ok(Rewrite::Done)
        })
    })
}

/// Writes the call `id`, and what goes round it.
fn surround(c: &Code, id: OpId, entry: Entry, action: Action) {
    use Parameter::{File, From, Line, Object, State, To};
    let call = c.read(|body| body[id].clone());
    let argument = |parameter| c.term(entry.argument(&call, parameter));
    let address = |parameter| argument(parameter).bytes();
    let value = |parameter| argument(parameter).untyped();
    let number = |number| c.size_t(c.index(number));
    let hidden_type = [Type::I8.reference()];
    let ask_runtime = || c.build(|b| b.place(id));
    let deallocate = |moved, restores_type| {
        let hidden = c.call("firabi_before_deallocate", &[address(To), moved], &hidden_type)[0];
        ask_runtime();
        if restores_type {
            c.call("firabi_after_deallocate", &[address(To), hidden], &[]);
        }
    };
    let try_first = |name: &str, arguments: &[Term]| {
        c.when(!c.support_does(name, arguments), ask_runtime);
    };
    let assign = |name, kind| {
        let line = c.size_t(argument(Line));
        try_first(name, &[address(To), value(From), number(kind), address(File), line]);
    };
    match action {
        Action::Destroy(work) => try_first("firabi_destroy_chain", &[value(Object), number(work)]),
        Action::Assign(kind) => assign("firabi_assign_chain", kind),
        Action::AssignBounded(kind) => assign("firabi_assign_overlap", kind),
        Action::PushItem => {
            let hidden =
                c.call("firabi_before_item", &[address(State), value(From)], &hidden_type)[0];
            ask_runtime();
            c.call("firabi_after_item", &[address(State), value(From), hidden], &[]);
        }
        Action::PushValue => try_first("firabi_push_chain", &[address(State), value(From)]),
        Action::DestroyValues => {
            c.call("firabi_free_pushed_chains", &[address(State)], &[]);
            ask_runtime();
        }
        Action::Deallocate(resets_type) => deallocate(c.null(), !resets_type),
        Action::MoveAlloc => deallocate(address(From), true),
        Action::AllocateSource => {
            let hidden =
                c.call("firabi_before_source", &[address(To), value(From)], &hidden_type)[0];
            ask_runtime();
            let status = c.size_t(c.term(call.result()));
            c.call("firabi_after_source", &[address(To), hidden, status], &[]);
        }
    }
}

/// What the records of a type may hold, at any depth.
#[derive(Clone, Copy, Default)]
struct Holds {
    /// Chains of allocatable components with no bound on their length. The other two then do not matter.
    chains: bool,
    allocatables: bool,
    /// Pointers to records, which a final subroutine may follow.
    links: bool,
}

#[derive(Default)]
struct Contents(FxHashMap<Record, Holds>);

impl Contents {
    /// For a descriptor or a component.
    fn of(&mut self, ty: Type) -> Holds {
        let unbounded = Holds { chains: true, ..Holds::default() };
        if ty.is_polymorphic() {
            return unbounded;
        }
        let mut holds = Holds::default();
        let Some(record) = record_of(ty) else { return holds };
        if let Some(&known) = self.0.get(&record) {
            return known;
        }
        // A record that is met again while it is being looked at contains itself.
        self.0.insert(record, unbounded);
        for field in record.fields().iter().map(|field| field.1) {
            if Ownership::of(field) == Ownership::Pointer {
                holds.links |= field.is_polymorphic() || record_of(field).is_some();
                continue;
            }
            let inner = firabi_ir::recurse(|| self.of(field));
            holds.chains |= inner.chains;
            holds.allocatables |= inner.allocatables || field.is_box();
            holds.links |= inner.links;
        }
        self.0.insert(record, holds);
        holds
    }
}

fn record_of(ty: Type) -> Option<Record> {
    ty.entity().element().record()
}
