//! Private copies of variables.
//!
//! flang gives every private array a descriptor and memory on the heap. Here the memory goes on the
//! stack and the descriptor is known, so that the array is as fast as a local one.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::view::View;
use firabi_ir::{Body, Clause, Op, OpKind, PointerKind, Region, Type, TypeKind, Value, view};
use rustc_hash::FxHashMap;

use super::recipes::{Recipe, on_stack};
use super::{Lowering, support};
use crate::analysis::allocations::Request;
use crate::build::Term;
use crate::build::slots::mark_lifetime;
use crate::flang::descriptors::{Ownership, address_type};
use crate::flang::runtime::Entry;

/// Whether this is the address of a descriptor that never comes to describe other memory.
fn holds_fixed_descriptor(address: Type) -> bool {
    address.pointee().is_some_and(|ty| ty.is_box() && Ownership::of(ty) == Ownership::Borrowed)
}

/// flang hands an array to a clause in a slot of its own, which it fills just before the directive.
pub fn descriptors_of_originals(body: &Body) -> FxHashMap<Value, Value> {
    let mut stored = FxHashMap::default();
    for view::Store { value, address } in body.all_ops().filter_map(Op::try_view) {
        if holds_fixed_descriptor(body.ty(address))
            && body.defined_as(address, OpKind::Alloca).is_some()
        {
            stored.entry(address).and_modify(|it| *it = None).or_insert(Some(value));
        }
    }
    let (clauses, uses) = ([Clause::Private, Clause::Reduction], body.use_counts());
    let directives = body.all_ops().filter(|op| op.kind.is_openmp());
    let originals = directives.flat_map(|op| clauses.into_iter().flat_map(|it| op.clause(it)));
    let unshared = originals.filter(|slot| uses[slot.index()] == 2);
    unshared.filter_map(|&slot| Some((slot, (*stored.get(&slot)?)?))).collect()
}

/// Where a copy's memory comes from.
#[derive(Clone, Copy)]
pub enum Memory<'c> {
    Stack,
    /// For a copy that outlives the code that makes it, or is made again and again.
    Heap,
    /// The allocator of an `allocate` clause.
    Allocator(Term<'c>),
}

/// The memory of one copy, and what it takes to release it.
pub struct Storage<'c> {
    memory: Memory<'c>,
    /// A slot whose lifetime has been started.
    slot: Option<Term<'c>>,
    allocated: Vec<Term<'c>>,
    /// Whether the recipe's own `fir.allocmem` has been kept.
    pub is_from_malloc: bool,
}

impl<'c> Storage<'c> {
    pub fn new(memory: Memory<'c>) -> Self {
        Self { memory, slot: None, allocated: Vec::new(), is_from_malloc: true }
    }

    fn allocate(&mut self, c: &'c Lowering, allocator: Term<'c>, bytes: Term<'c>) -> Term<'c> {
        let memory =
            support::ALLOCATE.ask(c, &[support::thread(c), c.size_t(bytes), c.size_t(allocator)]);
        self.allocated.push(memory);
        memory
    }

    /// Room for the variable itself, which may be only a descriptor.
    pub fn variable(&mut self, c: &'c Lowering, ty: Type) -> Term<'c> {
        let size =
            c.layouts.of(ty).map_err(|error| c.refuse(error.to_string())).map_or(0, |it| it.size);
        match self.memory {
            Memory::Allocator(allocator) if !ty.is_box() => {
                self.allocate(c, allocator, c.index(size as i64)).to(ty.reference())
            }
            _ => {
                let slot = c.slot(ty);
                c.build(|b| mark_lifetime(b, OpKind::LifetimeStart, slot.value));
                *self.slot.insert(slot)
            }
        }
    }

    /// Runs the part of a recipe that gives `copy` its shape and memory.
    pub fn initialize(
        &mut self,
        c: &'c Lowering,
        (recipe, init): (Recipe, Region),
        original: Term<'c>,
        copy: Term<'c>,
    ) -> Term<'c> {
        // An allocatable may be deallocated, and so needs memory that can be freed.
        let is_fixed = holds_fixed_descriptor(copy.ty());
        let may_move = (is_fixed || copy.ty().pointee().is_none()) && recipe.allocates_once(init);
        let given = [original, copy];
        let made = match self.memory {
            Memory::Stack if may_move => {
                recipe.run_allocating(c, init, &given, |op| on_stack(c, op))
            }
            Memory::Allocator(allocator) if may_move => {
                recipe.run_allocating(c, init, &given, |op| {
                    let request = c.read(|body| Request::of(body, op, c.layouts));
                    let bytes = request.map(|request| c.value(|b| request.size(b)));
                    self.allocate(
                        c,
                        allocator,
                        bytes.map_err(|it| c.refuse(it.to_string())).unwrap_or(allocator),
                    )
                })
            }
            _ => recipe.run(c, init, &given),
        };
        self.is_from_malloc = !may_move || matches!(self.memory, Memory::Heap);
        made.map_or(copy, |made| made.to(copy.ty()))
    }

    pub fn release(self, c: &Lowering) {
        if let Memory::Allocator(allocator) = self.memory {
            for memory in self.allocated {
                support::FREE.call_on_thread(c, &[memory, c.size_t(allocator)]);
            }
        }
        if let Some(slot) = self.slot {
            // A debugger shows a construct's variable for as long as its declaration is used.
            let declared = c.facts.declarations.borrow().get(&slot.value).copied();
            c.build(|b| mark_lifetime(b, OpKind::LifetimeEnd, declared.unwrap_or(slot.value)));
        }
    }
}

/// The descriptor that has just been put in a slot, if it is there for good.
pub fn fix_descriptor<'c>(c: &'c Lowering, slot: Term<'c>) -> Option<Term<'c>> {
    holds_fixed_descriptor(slot.ty()).then_some(())?;
    let stored = c.build(|b| {
        let view::Store { value, address } = b.body[*b.body.ops(b.block()).last()?].try_view()?;
        (b.body.resolve(address) == slot.value).then(|| b.body.resolve(value))
    })?;
    c.facts.descriptors.borrow_mut().insert(slot.value, stored);
    Some(c.term(stored))
}

pub fn is_optional(body: &Body, variable: Value) -> bool {
    body.made_by::<view::Declare>(variable)
        .is_some_and(|it| it.flags.contains(VariableFlags::OPTIONAL))
}

/// Whether an optional dummy is present; `None` for any other variable.
fn presence<'c>(c: &'c Lowering, original: Term<'c>) -> Option<Term<'c>> {
    let may_be_absent =
        c.read(|body| is_optional(body, original.value)) && original.ty().is_address();
    may_be_absent.then(|| original.is_present())
}

/// Finalises a copy of a derived type, and frees its components. flang's recipes leave that out.
fn destroy_components(c: &Lowering, copy: Term) {
    let Some(ty) = copy.ty().pointee() else { return };
    let needs_it = ty.is_polymorphic() || c.facts.recipes.needs_destruction(ty.entity().element());
    if !needs_it || Ownership::of(ty) == Ownership::Pointer {
        return;
    }
    let destroy = |object: Term| _ = c.call_runtime(Entry::Destroy, &[object.untyped()], &[]);
    if ty.is_box() {
        let descriptor = copy.get();
        c.when(!descriptor.query(OpKind::BoxAddr, address_type(ty)).is_null(), || {
            destroy(descriptor)
        });
    } else {
        let address = copy.to(ty.reference()).value;
        destroy(c.make(
            view::Embox { address, shape: None, slice: None, lengths: &[], mold: None }.build(),
            ty.boxed(),
        ));
    }
}

fn is_polymorphic_allocatable(variable: Term) -> bool {
    variable
        .ty()
        .pointee()
        .is_some_and(|it| it.is_polymorphic() && Ownership::of(it) == Ownership::Allocatable)
}

/// flang's recipe would give the copy the declared type.
fn allocate_like(c: &Lowering, original: Term, copy: Term) {
    let descriptor = original.get();
    copy.store(descriptor);
    c.when(!descriptor.query(OpKind::BoxAddr, address_type(descriptor.ty())).is_null(), || {
        // The first field of a descriptor is its address.
        copy.store_address(c.null());
        let ([file, line], no_message) =
            (c.no_position(), c.op(OpKind::Absent, &[], Type::NONE.boxed()));
        let arguments = [
            copy.to(Type::NONE.boxed().reference()),
            c.null(),
            c.flag(false),
            no_message,
            file,
            line,
            c.null(),
        ];
        c.call_runtime(Entry::AllocatableAllocate, &arguments, &[Type::I32]);
    });
}

fn when_present(c: &Lowering, presence: Option<Term>, build: impl FnOnce()) {
    match presence {
        Some(is_present) => c.when(is_present, build),
        None => build(),
    }
}

pub struct Private<'c> {
    recipe: Recipe<'c>,
    /// Its address, or a string with its length.
    copy: Term<'c>,
    /// The copy of an absent argument is absent.
    presence: Option<Term<'c>>,
    storage: Storage<'c>,
    /// What a task must free besides.
    block: Option<Term<'c>>,
}

impl<'c> Private<'c> {
    pub fn new(
        c: &'c Lowering,
        recipe: Recipe<'c>,
        original: Term<'c>,
        memory: Memory<'c>,
    ) -> Self {
        let mut storage = Storage::new(memory);
        let room = original.ty().pointee().map(|ty| storage.variable(c, ty));
        Self::fill(c, recipe, original, room, storage)
    }

    /// A string whose length is known only at run time needs no `room`: its recipe makes some.
    fn fill(
        c: &'c Lowering,
        recipe: Recipe<'c>,
        original: Term<'c>,
        room: Option<Term<'c>>,
        mut storage: Storage<'c>,
    ) -> Self {
        let (view::Local { init, copy: first, .. }, presence) =
            (recipe.view(), presence(c, original));
        let mut copy =
            room.unwrap_or_else(|| c.op(OpKind::Undefined, &[], original.ty())).to(original.ty());
        if presence.is_none() && !is_polymorphic_allocatable(copy) {
            copy = storage.initialize(c, (recipe, init), original, copy);
            fix_descriptor(c, copy);
        }
        when_present(c, presence, || {
            if is_polymorphic_allocatable(copy) {
                allocate_like(c, original, copy);
            } else if presence.is_some() {
                recipe.run(c, init, &[original, copy]);
            }
            recipe.run(c, first, &[original, copy]);
        });
        Self { recipe, copy, presence, storage, block: None }
    }

    /// What stands for the variable in the construct.
    pub fn variable(&self, c: &'c Lowering) -> Term<'c> {
        let absent = || c.op(OpKind::Absent, &[], self.copy.ty());
        self.presence.map_or(self.copy, |is_present| is_present.select(self.copy, absent()))
    }

    pub fn destroy(self, c: &Lowering) {
        let view::Local { dealloc, .. } = self.recipe.view();
        when_present(c, self.presence, || {
            destroy_components(c, self.copy);
            self.recipe.destroy(c, dealloc, self.copy, self.storage.is_from_malloc);
        });
        self.block.into_iter().for_each(|block| c.free(block));
        self.storage.release(c);
    }
}

/// A task's copy, as far as it must be made when the task is.
pub enum Packed<'c> {
    /// It takes nothing from the original.
    Unmade(Recipe<'c>, Term<'c>),
    /// Its value, which the task puts in a slot of its own.
    Value(Private<'c>, Term<'c>),
    Whole(Private<'c>),
}

impl<'c> Packed<'c> {
    pub fn new(c: &'c Lowering, recipe: Recipe<'c>, original: Term<'c>) -> Self {
        let view::Local { init, copy, .. } = recipe.view();
        if !recipe.has(init) && !recipe.has(copy) {
            return Self::Unmade(recipe, original);
        }
        let fill = |room| Private::fill(c, recipe, original, room, Storage::new(Memory::Heap));
        let Some(ty) = original.ty().pointee() else { return Self::Whole(fill(None)) };
        if !matches!(
            ty.kind(),
            TypeKind::Record(_) | TypeKind::Array { .. } | TypeKind::Char { .. }
        ) {
            let private = fill(Some(c.slot(ty)));
            let value = private.copy.get();
            return Self::Value(private, value);
        }
        c.layouts.of(ty).map_err(|error| c.refuse(error.to_string())).ok();
        let request = view::Allocation { lengths: &[], extents: &[], ty };
        let block =
            c.make(request.build_as(OpKind::AllocMem), Type::pointer(PointerKind::Heap, ty));
        Self::Whole(Private { block: Some(block), ..fill(Some(block)) })
    }

    /// For a variable whose value is set only once the task exists. `openmp-outlining` knows this load.
    pub fn of_event(recipe: Recipe<'c>, handle: Term<'c>) -> Self {
        let storage = Storage::new(Memory::Heap);
        Self::Value(
            Private { recipe, copy: handle, presence: None, storage, block: None },
            handle.get(),
        )
    }

    /// In the task.
    pub fn unpack(self, c: &'c Lowering) -> Private<'c> {
        match self {
            Self::Unmade(recipe, original) => Private::new(c, recipe, original, Memory::Stack),
            Self::Whole(private) => private,
            Self::Value(mut private, value) => {
                private.copy = private.storage.variable(c, value.ty()).to(private.copy.ty());
                private.copy.store(value);
                fix_descriptor(c, private.copy);
                private
            }
        }
    }
}
