//! Attaches the debug nodes to functions, instructions and globals.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::view::Declare;
use firabi_ir::{Function, Module, OpId, OpKind, Type, TypeKind, Value};
use firabi_passes::Layouts;
use inkwell::context::Context;
use inkwell::module::FlagBehavior;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    BasicValueEnum, InstructionOpcode, InstructionValue, MetadataValue, PointerValue,
};

use super::ffi::{self, Record, Recorder};
use super::lines::Annotations;
use super::locals::{Local, Part, stated_shape, stored_type};
use super::text::Node;
use super::{Description, describe};
use crate::llvm::backend::debug_slots::{TRACKERS, WHOLE_GLOBALS};
use crate::llvm::emit::ffi::element_address;
use crate::llvm::emit::function::Emitter;
use crate::llvm::emit::{DebugInfo, EmitOptions, Emitted};
use crate::llvm::parts::partition::Part as ModulePart;

const DW_OP_DEREF: u64 = 0x06;
const DW_OP_PLUS_UCONST: u64 = 0x23;

/// A module's description, as LLVM has read it.
pub struct Metadata<'ctx> {
    description: Description,
    nodes: Vec<MetadataValue<'ctx>>,
    recorder: Recorder<'ctx>,
}

impl<'ctx> Metadata<'ctx> {
    /// `None` if the options ask for no debug information.
    pub(in crate::llvm::emit) fn new(
        module: &Module,
        part: &ModulePart,
        layouts: &Layouts,
        options: &EmitOptions,
        context: &'ctx Context,
        llvm: &inkwell::module::Module<'ctx>,
    ) -> Emitted<Option<Self>> {
        if options.debug_info == DebugInfo::None {
            return Ok(None);
        }
        let mut description = describe(module, part, layouts, options);
        let nodes = ffi::parse(context, &std::mem::take(&mut description.text))?;
        llvm.add_global_metadata("llvm.dbg.cu", &nodes[description.unit.index()])
            .map_err(|_| "the compile unit is no node")?;
        for tracker in &description.trackers {
            llvm.add_global_metadata(TRACKERS, &nodes[tracker.index()])
                .map_err(|_| "a tracker is no node")?;
        }
        let version = inkwell::debug_info::debug_metadata_version();
        let version = context.i32_type().const_int(version.into(), false);
        llvm.add_basic_value_flag("Debug Info Version", FlagBehavior::Warning, version);
        Ok(Some(Self { description, nodes, recorder: Recorder::new(llvm) }))
    }

    fn node(&self, node: Node) -> MetadataValue<'ctx> {
        self.nodes[node.index()]
    }

    /// Must be called after every global has its initialiser.
    pub fn attach_to_globals(&self, llvm: &inkwell::module::Module<'ctx>) {
        for &(symbol, node) in &self.description.statics {
            if let Some(global) = llvm.get_global(symbol.as_str()).filter(|it| !it.is_declaration())
            {
                ffi::add_variable(global, self.node(node));
            }
        }
        let fragile = self.description.fragile_symbols.iter();
        let globals = fragile.filter_map(|symbol| llvm.get_global(symbol.as_str()));
        for global in globals.filter(|global| !global.is_declaration()) {
            let entry = llvm.get_context().metadata_node(&[global.as_pointer_value().into()]);
            llvm.add_global_metadata(WHOLE_GLOBALS, &entry).expect("the entry is a node");
        }
    }
}

/// What [`Emitter`] keeps while it emits a function that has debug information.
#[derive(Clone, Copy)]
pub struct FunctionMetadata<'a, 'ctx> {
    module: &'a Metadata<'ctx>,
    annotations: &'a Annotations,
}

/// Where a variable's value is to be found.
enum Source<'ctx> {
    Value(BasicValueEnum<'ctx>),
    /// In the memory that these DWARF operations lead to from an address.
    Memory(PointerValue<'ctx>, Vec<u64>),
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub(in crate::llvm::emit) fn begin_debug_info(&mut self, function: &Function) -> Emitted<()> {
        let Some(module) = &self.unit.debug else { return Ok(()) };
        let annotations = &module.description.functions[&function.name];
        ffi::set_subprogram(self.function, module.node(annotations.subprogram));
        self.debug = Some(FunctionMetadata { module, annotations });
        // Keep the entry block from being empty. LLVM would take its jump for the end of the
        // prologue.
        self.slot(Type::I8).map(drop)
    }

    /// Sets the location and declares any variables. Must be called before the operation is
    /// emitted.
    pub(in crate::llvm::emit) fn annotate(&self, id: OpId) -> Emitted<()> {
        let Some(FunctionMetadata { module, annotations }) = self.debug else { return Ok(()) };
        if let Some(location) = annotations.locations.get(&id) {
            ffi::set_location(&self.builder, location.map(|node| module.node(node)));
        }
        let Some((location, locals)) = annotations.locals.get(&id) else { return Ok(()) };
        let declare = &self.body[id].view();
        for &Local { node, part } in locals {
            let is_kept = part == Part::Address && annotations.inlined_arguments.contains(&id);
            let copy = if is_kept { self.lasting_address(declare)? } else { None };
            let Some(source) = copy.or_else(|| self.source(declare, part)) else { continue };
            let (record, operand, steps) = self.record(declare, source)?;
            let (variable, location) = (module.node(node), module.node(*location));
            module.recorder.append(&self.builder, record, operand, &steps, variable, location);
        }
        Ok(())
    }

    /// Keeps an inlined call's argument in memory, where LLVM would otherwise optimise it away.
    /// That costs about as much as passing it did, which is little compared with the loop in the
    /// callee.
    fn lasting_address(&self, declare: &Declare) -> Emitted<Option<Source<'ctx>>> {
        let Ok(from) = self.pointer(declare.address) else { return Ok(None) };
        let (ty, word) = (self.ty(declare.address), self.unit.pointer_type());
        let word_bytes = u64::from(self.unit.layouts.target().pointer_bits() / 8);
        // Setting this fails only for an instruction that is no access.
        let keep = |store: InstructionValue| _ = store.set_volatile(true);
        if !ty.is_box() {
            keep(self.builder.build_store(self.slot_of(word.into(), word_bytes)?.address, from)?);
            return Ok(None);
        }
        // LLVM drops the stores to a descriptor that nothing reads, so this one is a copy.
        let is_present = !declare.flags.contains(VariableFlags::OPTIONAL);
        let Some(rank) = ty.rank().filter(|_| is_present) else { return Ok(None) };
        let words = self.unit.layouts.descriptor().lower_bound(rank as u32).offset / word_bytes;
        let copy = self.slot_of(word.array_type(words as u32).into(), word_bytes)?.address;
        // LLVM splits a slot unless its address escapes.
        keep(self.slots.build_store(copy, copy)?);
        let integer = self.unit.context.ptr_sized_int_type(&self.unit.data, None);
        for at in 0..words {
            let index = integer.const_int(at, false);
            let place = |base| element_address(&self.builder, word.into(), base, index, true);
            let ty: BasicTypeEnum = if at == 0 { word.into() } else { integer.into() };
            let value = self.builder.build_load(ty, place(from)?, "")?;
            keep(self.builder.build_store(place(copy)?, value)?);
        }
        Ok(Some(Source::Value(copy.into())))
    }

    /// `None` leaves the variable without a value: `-g` is no reason to refuse a program.
    fn source(&self, declare: &Declare, part: Part) -> Option<Source<'ctx>> {
        let memory = |steps| Some(Source::Memory(self.pointer(declare.address).ok()?, steps));
        let number = |value: Option<&Value>, scale: u8| {
            let scale = self.index_constant(scale.into());
            let scaled = self.multiply(self.index(*value?).ok()?, scale).ok()?;
            let bits = self.unit.layouts.target().pointer_bits();
            Some(Source::Value(self.resize(scaled, bits, true).ok()?.into()))
        };
        match part {
            Part::Address => Some(Source::Value(self.pointer(declare.address).ok()?.into())),
            Part::Storage => memory(Vec::new()),
            Part::Described => memory(vec![DW_OP_DEREF]),
            Part::DescribedLength => {
                memory(vec![DW_OP_PLUS_UCONST, self.unit.layouts.descriptor().elem_len.offset])
            }
            Part::LowerBound(at) => {
                number(stated_shape(self.body, declare).lower_bounds.get(at), 1)
            }
            Part::Extent(at) => number(stated_shape(self.body, declare).extents.get(at), 1),
            Part::Length => match *stored_type(self.body, declare).element().kind() {
                TypeKind::Char { kind, .. } => number(declare.lengths.first(), kind),
                _ => None,
            },
        }
    }

    /// Debug information must not slow optimised code, so there LLVM tracks the value as best it
    /// can. Unoptimised code keeps it in a stack slot, where it stays readable after its last use.
    fn record(
        &self,
        declare: &Declare,
        source: Source<'ctx>,
    ) -> Emitted<(Record, BasicValueEnum<'ctx>, Vec<u64>)> {
        let (value, steps) = match (source, self.unit.options.optimize) {
            (Source::Memory(address, steps), _) if self.is_own_slot(declare, address) => {
                return Ok((Record::Declare, address.into(), steps));
            }
            (Source::Value(value), true) => return Ok((Record::Value, value, Vec::new())),
            (Source::Memory(address, steps), true) => {
                return Ok((Record::Value, address.into(), [&steps[..], &[DW_OP_DEREF]].concat()));
            }
            (Source::Value(value), false) => (value, Vec::new()),
            (Source::Memory(address, steps), false) => {
                (address.into(), [&[DW_OP_DEREF], &steps[..]].concat())
            }
        };
        let align = self.unit.data.get_abi_alignment(&value.get_type());
        let slot = self.slot_of(value.get_type(), align.into())?.address;
        // An argument can then be read wherever the prologue ends.
        let is_argument = self.function.get_param_iter().any(|parameter| parameter == value);
        (if is_argument { &self.slots } else { &self.builder }).build_store(slot, value)?;
        Ok((Record::Declare, slot.into(), steps))
    }

    /// A descriptor that LLVM has split into registers is of no use to a debugger.
    fn is_own_slot(&self, declare: &Declare, address: PointerValue<'ctx>) -> bool {
        self.body.defined_as(declare.address, OpKind::Alloca).is_some()
            && !(self.unit.options.optimize && stored_type(self.body, declare).is_box())
            && address.as_instruction().is_some_and(|slot| {
                slot.get_opcode() == InstructionOpcode::Alloca
                    && slot.get_parent() == self.slots.get_insert_block()
            })
    }
}
