//! `long-chains`: records that own others through allocatable components are finalised, freed and
//! copied without recursion, and are assigned rightly when the two sides share memory.
//!
//! Each call of the runtime that might meet a long chain gets calls of `src/llvm/runtime/chains.c` round it.

use firabi_ir::{Body, Module, Op, OpId, OpKind, Record, Result, Rewrite, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::Layouts;
use crate::optimize::code::{self, Code, Storage, Term};
use crate::support::Context;
use crate::support::callees::for_each_caller;
use crate::support::type_tables::{description_type, member, row_type};

/// `enum work` and `enum assignment` of the C.
const FINALIZE: i64 = 1;
const FREE: i64 = 2;
const KEEPS_TYPE: i64 = 0;
const TAKES_TYPE: i64 = 1;
const TO_TEMPORARY: i64 = 2;

#[derive(Clone, Copy)]
enum Entry {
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

impl Entry {
    /// The input may declare these names in any way, so the call must have the runtime's form.
    fn of(body: &Body, call: &Op) -> Option<Self> {
        let name = call.callee().filter(|_| call.kind == OpKind::Call)?;
        let name = name.as_str().strip_prefix("_FortranA")?;
        let entry = match name {
            "Destroy" => Self::Destroy(FINALIZE | FREE),
            "DestroyWithoutFinalization" => Self::Destroy(FREE),
            "Finalize" => Self::Destroy(FINALIZE),
            "AllocatableDeallocate"
            | "AllocatableDeallocatePolymorphic"
            | "PointerDeallocate"
            | "PointerDeallocatePolymorphic" => Self::Deallocate(name.ends_with("Polymorphic")),
            "MoveAlloc" => Self::MoveAlloc,
            "Assign" => Self::Assign(KEEPS_TYPE),
            "AssignPolymorphic" => Self::Assign(TAKES_TYPE),
            "AssignTemporary" => Self::Assign(TO_TEMPORARY),
            "AllocatableAllocateSource" | "PointerAllocateSource" => Self::AllocateSource,
            "PushArrayConstructorValue" => Self::PushItem,
            "PushValue" => Self::PushValue,
            "DestroyValueStack" => Self::DestroyValues,
            _ => return None,
        };
        let (operands, results) = (body.types(&call.operands), body.types(&call.results));
        let is_variable = |ty: &Type| ty.pointee().is_some_and(Type::is_box);
        let is_address = |ty: &Type| ty.pointee().is_some();
        let has_form = match (entry, &operands[..], &results[..]) {
            (Self::Destroy(_), [object, ..], []) => object.is_box(),
            (Self::Deallocate(_), [variable, ..], _) => is_variable(variable),
            (Self::MoveAlloc, [to, from, ..], _) => is_variable(to) && is_variable(from),
            (Self::Assign(_), [to, from, file, Type::I32], []) => {
                is_variable(to) && from.is_box() && is_address(file)
            }
            (Self::AllocateSource, [to, from, ..], [Type::I32]) => is_variable(to) && from.is_box(),
            (Self::PushItem | Self::PushValue, [store, value], []) => {
                is_address(store) && value.is_box()
            }
            (Self::DestroyValues, [store], []) => is_address(store),
            _ => false,
        };
        has_form.then_some(entry)
    }

    /// What the call needs, if anything, given the type of the object that it works on.
    fn for_type(self, descriptor: Type, types: &mut Contents) -> Option<Self> {
        let holds = types.of(descriptor);
        match self {
            _ if holds.chains => Some(self),
            Self::Assign(kind) if kind != TO_TEMPORARY && holds.allocatables => {
                Some(Self::AssignBounded(kind))
            }
            Self::Deallocate(_) if holds.links && Storage::of(descriptor) == Storage::Pointer => {
                Some(self)
            }
            _ => None,
        }
    }
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    // The memory of CUDA Fortran's variables need not be `malloc`'s.
    let has_devices = context.layouts.target().is_gpu() || module.gpu_modules().next().is_some();
    if has_devices || context.is_rewritten || has_other_tables(module, context.layouts) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let (body, mut types) = (&mut function.body, Contents::default());
        let mut pushes_chains = false;
        let entry_of = |id: OpId| {
            let entry = Entry::of(body, &body[id])?;
            let object = match entry {
                Entry::DestroyValues => return pushes_chains.then_some((id, entry)),
                Entry::PushItem | Entry::PushValue => body[id].operands[1],
                _ => body[id].operands[0],
            };
            let cast = body.defining_op(object).filter(|op| op.kind == OpKind::Convert);
            let ty = body.ty(cast.map_or(object, |cast| cast.operands[0]));
            let entry = entry.for_type(ty.pointee().unwrap_or(ty), &mut types)?;
            pushes_chains |= matches!(entry, Entry::PushValue);
            Some((id, entry))
        };
        let entries: FxHashMap<_, _> =
            body.walk(Body::ROOT).into_iter().filter_map(entry_of).collect();
        if entries.is_empty() {
            return Ok(());
        }
        body.rewrite(|b, id| {
            let Some(&entry) = entries.get(&id) else { return Ok(Rewrite::Keep) };
            code::write(b, callees, context.layouts, |c| surround(c, id, entry));
            Ok(Rewrite::Done)
        })
    })
}

/// Whether the descriptions of types are not laid out as the C takes them to be.
fn has_other_tables(module: &Module, layouts: &Layouts) -> bool {
    let offsets = |record: Type, names: &[&str]| -> Option<Vec<u64>> {
        let offset = |name: &&str| layouts.offset(record, member(record, name)?.0 as u64).ok();
        names.iter().map(offset).chain([Some(layouts.of(record).ok()?.size)]).collect()
    };
    let differs = |description| {
        let own = ["sizeinbytes", "component", "special", "specialbitset", "nodefinedassignment"];
        let of_components = ["genre", "rank", "offset", "derived", "bounds"];
        let component = row_type(description, "component").unwrap_or(Type::NONE);
        offsets(description, &own) != Some(vec![88, 232, 360, 424, 432, 440])
            || offsets(component, &of_components) != Some(vec![24, 27, 32, 56, 160, 256])
    };
    layouts.target().pointer_bits() != 64 || description_type(module).is_some_and(differs)
}

/// Writes the call `id`, and what goes round it.
fn surround(c: &Code, id: OpId, entry: Entry) {
    let call = c.read(|body| body[id].clone());
    let variable = |at: usize| c.term(call.operands[at]).bytes();
    let value = |at: usize| c.term(call.operands[at]).to(Type::NONE.boxed());
    let number = |number| c.size_t(c.index(number));
    let (answer, hidden_type) = ([c.layouts.size_type()], [Type::I8.reference()]);
    let ask_runtime = || c.build(|b| b.place(id));
    let deallocate = |moved, restores_type| {
        let hidden = c.call("firabi_before_deallocate", &[variable(0), moved], &hidden_type)[0];
        ask_runtime();
        if restores_type {
            c.call("firabi_after_deallocate", &[variable(0), hidden], &[]);
        }
    };
    let try_first = |name: &str, arguments: &[Term]| {
        c.when(c.call(name, arguments, &answer)[0].equals(0), ask_runtime);
    };
    let assign = |name, kind| {
        let line = c.size_t(c.term(call.operands[3]));
        try_first(name, &[variable(0), value(1), number(kind), variable(2), line]);
    };
    match entry {
        Entry::Destroy(work) => try_first("firabi_destroy_chain", &[value(0), number(work)]),
        Entry::Assign(kind) => assign("firabi_assign_chain", kind),
        Entry::AssignBounded(kind) => assign("firabi_assign_overlap", kind),
        Entry::PushItem => {
            let hidden = c.call("firabi_before_item", &[variable(0), value(1)], &hidden_type)[0];
            ask_runtime();
            c.call("firabi_after_item", &[variable(0), value(1), hidden], &[]);
        }
        Entry::PushValue => try_first("firabi_push_chain", &[variable(0), value(1)]),
        Entry::DestroyValues => {
            c.call("firabi_free_pushed_chains", &[variable(0)], &[]);
            ask_runtime();
        }
        Entry::Deallocate(resets_type) => deallocate(c.null(), !resets_type),
        Entry::MoveAlloc => deallocate(variable(1), true),
        Entry::AllocateSource => {
            let hidden = c.call("firabi_before_source", &[variable(0), value(1)], &hidden_type)[0];
            ask_runtime();
            let status = c.size_t(c.term(call.result()));
            c.call("firabi_after_source", &[variable(0), hidden, status], &[]);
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
            if Storage::of(field) == Storage::Pointer {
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
    let TypeKind::Record(record) = *ty.entity().element().kind() else { return None };
    Some(record)
}
