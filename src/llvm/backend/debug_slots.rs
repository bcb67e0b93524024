//! Keeps the addresses of some variables where a debugger always finds them.
//!
//! gdb fails an assertion when a variable whose type depends on a descriptor is `<optimized out>`
//! or in registers. So in optimised code the emitter describes only a nameless tracker that holds
//! the address, and lists the real variables in metadata. After LLVM has optimised the module,
//! each surviving address is stored in a stack slot, and the variables are declared on that slot.
//! Where the address is lost the slot holds null, which gdb reports as an ordinary error. The
//! optimiser never sees the slots, so they do not hinder it. A string's length is kept in the same
//! way, since gdb takes one that it cannot find to be 1.

use inkwell::builder::{Builder, BuilderError};
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::{
    BasicValue, BasicValueEnum, FunctionValue, GlobalValue, InstructionOpcode, InstructionValue,
    PointerValue,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::debug_records::{Declarer, Node, Sighting, operands};

/// The named metadata that lists `!{tracker, bytes, variable, steps, variable, steps, ...}`.
/// `bytes` is the minimum size of what the tracker points to. Each `steps` is the DWARF expression
/// that leads from the slot to its variable.
pub(crate) const TRACKERS: &str = "firabi.debug.trackers";

/// The named metadata that lists `!{global}` for each global that the optimiser must not split or
/// remove.
pub(crate) const WHOLE_GLOBALS: &str = "firabi.debug.whole";

/// Adds a global to [`WHOLE_GLOBALS`].
pub(crate) fn keep_whole<'ctx>(module: &Module<'ctx>, global: GlobalValue<'ctx>) {
    let entry = module.get_context().metadata_node(&[global.as_pointer_value().into()]);
    module.add_global_metadata(WHOLE_GLOBALS, &entry).expect("the entry is a node");
}

pub(super) fn whole_globals<'ctx>(module: &Module<'ctx>) -> Vec<PointerValue<'ctx>> {
    let entries = module.get_global_metadata(WHOLE_GLOBALS).into_iter();
    entries.filter_map(|entry| operands(entry).first()?.pointer()).collect()
}

struct Tracker<'ctx> {
    bytes: u64,
    /// Pairs of a variable and its DWARF expression.
    variables: Vec<Node<'ctx>>,
}

/// One tracker in one function, or in one inlined call.
struct Instance<'t, 'ctx> {
    tracker: &'t Tracker<'ctx>,
    location: Node<'ctx>,
    /// Each instruction at which the address changes, and the new address.
    changes: Vec<(InstructionValue<'ctx>, Option<BasicValueEnum<'ctx>>)>,
}

pub(super) fn add(module: &Module, data: &TargetData) -> Result<(), BuilderError> {
    let read = |entry| {
        let nodes = operands(entry);
        let [tracker, bytes, variables @ ..] = &nodes[..] else { return None };
        Some((*tracker, Tracker { bytes: bytes.number()?, variables: variables.to_vec() }))
    };
    let trackers: FxHashMap<_, _> =
        module.get_global_metadata(TRACKERS).into_iter().filter_map(read).collect();
    if trackers.is_empty() {
        return Ok(());
    }
    let declarer = Declarer::new(module);
    for function in module.get_functions() {
        let Some(start) =
            function.get_first_basic_block().and_then(|it| it.get_first_instruction())
        else {
            continue;
        };
        let instances = instances(function, &trackers, &declarer, data);
        let context = module.get_context();
        let null = context.ptr_type(Default::default()).const_null().into();
        let mut slots = Slots { builder: context.create_builder(), start, null, fixed: Vec::new() };
        for instance in instances {
            let slot = slots.follow(&instance.changes)?;
            for pair in instance.tracker.variables.chunks_exact(2) {
                declarer.declare(slot, pair[0], pair[1], instance.location, start);
            }
        }
    }
    Ok(())
}

fn instances<'t, 'ctx>(
    function: FunctionValue<'ctx>,
    trackers: &'t FxHashMap<Node<'ctx>, Tracker<'ctx>>,
    declarer: &Declarer<'ctx>,
    data: &TargetData,
) -> Vec<Instance<'t, 'ctx>> {
    let (mut instances, mut positions) = (Vec::new(), FxHashMap::default());
    let mut on_entry = FxHashSet::default();
    for (number, block) in function.get_basic_block_iter().enumerate() {
        let mut earlier = FxHashSet::default();
        for instruction in block.get_instructions() {
            for Sighting { variable, location, call, value } in declarer.sightings(instruction) {
                let Some(tracker) = trackers.get(&variable) else { continue };
                // Unlike an instruction, a debug record may name a value that is not defined yet.
                let address = value.filter(|address| {
                    address.as_instruction_value().is_none_or(|source| {
                        (earlier.contains(&source) || on_entry.contains(&source))
                            && slot_bytes(source, data).is_none_or(|bytes| bytes >= tracker.bytes)
                    })
                });
                let at = *positions.entry((variable, call)).or_insert_with(|| {
                    instances.push(Instance { tracker, location, changes: Vec::new() });
                    instances.len() - 1
                });
                instances[at].changes.push((instruction, address));
            }
            earlier.insert(instruction);
        }
        if number == 0 {
            on_entry = earlier;
        }
    }
    instances
}

/// The size of a stack slot of fixed size. When LLVM splits a slot, a tracker may be left with the
/// address of the first piece.
fn slot_bytes(instruction: InstructionValue, data: &TargetData) -> Option<u64> {
    let ty = instruction.get_allocated_type().ok()?;
    let count = instruction.get_operand(0)?.value()?.into_int_value();
    data.get_abi_size(&ty).checked_mul(count.get_zero_extended_constant()?)
}

/// The new stack slots of one function.
struct Slots<'ctx> {
    builder: Builder<'ctx>,
    /// The function's first instruction before any slot was added.
    start: InstructionValue<'ctx>,
    null: BasicValueEnum<'ctx>,
    /// The slots that hold one address throughout the function, each with that address.
    fixed: Vec<(BasicValueEnum<'ctx>, PointerValue<'ctx>)>,
}

impl<'ctx> Slots<'ctx> {
    /// Returns a slot that is updated at each of these changes. The usual case costs one store, on
    /// entry.
    fn follow(
        &mut self,
        changes: &[(InstructionValue<'ctx>, Option<BasicValueEnum<'ctx>>)],
    ) -> Result<PointerValue<'ctx>, BuilderError> {
        let mut addresses = changes.iter().filter_map(|change| change.1);
        let first = addresses.next().unwrap_or(self.null);
        let is_invariant = first.as_instruction_value().is_none_or(|source| {
            source.get_opcode() == InstructionOpcode::Alloca
                && source.get_parent() == self.start.get_parent()
        });
        if is_invariant && addresses.all(|address| address == first) {
            if let Some(&(_, slot)) = self.fixed.iter().find(|known| known.0 == first) {
                return Ok(slot);
            }
            let slot = self.slot_with(first)?;
            self.fixed.push((first, slot));
            return Ok(slot);
        }
        let slot = self.slot_with(self.null)?;
        for &(before, address) in changes {
            self.store(before, slot, address.unwrap_or(self.null))?;
        }
        Ok(slot)
    }

    fn slot_with(&self, address: BasicValueEnum<'ctx>) -> Result<PointerValue<'ctx>, BuilderError> {
        self.builder.position_before(&self.start);
        self.builder.unset_current_debug_location();
        let slot = self.builder.build_alloca(self.null.get_type(), "")?;
        let defined = address.as_instruction_value().and_then(|it| it.get_next_instruction());
        self.store(defined.unwrap_or(self.start), slot, address)?;
        Ok(slot)
    }

    fn store(
        &self,
        before: InstructionValue<'ctx>,
        slot: PointerValue<'ctx>,
        address: BasicValueEnum<'ctx>,
    ) -> Result<(), BuilderError> {
        self.builder.position_before(&before);
        self.builder.unset_current_debug_location();
        // Volatile, since only the debugger reads it. `set_volatile` cannot fail on a store.
        _ = self.builder.build_store(slot, address)?.set_volatile(true);
        Ok(())
    }
}
