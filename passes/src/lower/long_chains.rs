//! `long-chains`: records that own others through allocatable components are finalised, freed and
//! copied without recursion.
//!
//! Each call of the runtime that might meet a long chain gets calls of `src/runtime/chains.c` round it.

use firabi_ir::{Body, Module, Op, OpId, OpKind, Record, Result, Rewrite, Type, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Layouts;
use crate::optimize::code::{self, Code, Storage};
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
    AllocateSource,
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
            _ => return None,
        };
        let (operands, results) = (body.types(&call.operands), body.types(&call.results));
        let is_variable = |ty: &Type| ty.pointee().is_some_and(Type::is_box);
        let has_form = match (entry, &operands[..], &results[..]) {
            (Self::Destroy(_), [object, ..], []) => object.is_box(),
            (Self::Deallocate(_), [variable, ..], _) => is_variable(variable),
            (Self::MoveAlloc, [to, from, ..], _) => is_variable(to) && is_variable(from),
            (Self::Assign(_), [to, from, ..], [])
            | (Self::AllocateSource, [to, from, ..], [Type::I32]) => {
                is_variable(to) && from.is_box()
            }
            _ => false,
        };
        has_form.then_some(entry)
    }
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    // The memory of CUDA Fortran's variables need not be `malloc`'s.
    let has_devices = context.layouts.target().is_gpu() || module.gpu_modules().next().is_some();
    if has_devices || context.is_rewritten || has_other_tables(module, context.layouts) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        let (body, mut depths) = (&mut function.body, Depths::default());
        let entry_of = |id: OpId| {
            let entry = Entry::of(body, &body[id])?;
            let object = body[id].operands[0];
            let cast = body.defining_op(object).filter(|op| op.kind == OpKind::Convert);
            let ty = body.ty(cast.map_or(object, |cast| cast.operands[0]));
            depths.is_unbounded(ty.pointee().unwrap_or(ty)).then_some((id, entry))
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
    match entry {
        Entry::Destroy(work) => {
            let is_done = c.call("firabi_destroy_chain", &[value(0), number(work)], &answer)[0];
            c.when(is_done.equals(0), ask_runtime);
        }
        Entry::Assign(kind) => {
            let arguments = [variable(0), value(1), number(kind)];
            c.when(c.call("firabi_assign_chain", &arguments, &answer)[0].equals(0), ask_runtime);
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

/// Which types put no bound on the length of a chain.
#[derive(Default)]
struct Depths {
    bounded: FxHashSet<Record>,
    /// These are unbounded, or are being looked at, and then contain themselves if they are met again.
    others: FxHashSet<Record>,
}

impl Depths {
    /// For a descriptor or a component.
    fn is_unbounded(&mut self, ty: Type) -> bool {
        if ty.is_polymorphic() {
            return true;
        }
        let TypeKind::Record(record) = *ty.entity().element().kind() else { return false };
        if self.bounded.contains(&record) {
            return false;
        }
        let is_owned = |field: &Type| Storage::of(*field) != Storage::Pointer;
        let mut owned = record.fields().iter().map(|field| field.1).filter(is_owned);
        let is_unbounded = !self.others.insert(record)
            || owned.any(|field| firabi_ir::recurse(|| self.is_unbounded(field)));
        if !is_unbounded {
            self.bounded.insert(record);
        }
        is_unbounded
    }
}
