//! Walks a function's blocks, and dispatches each operation to the code that emits it.

use std::cell::Cell;

use firabi_ir::{
    Block, Body, Diagnostic, Flow, Function, Op, OpId, OpKind, Type, Value, key, view,
};
use inkwell::builder::Builder;
use inkwell::values::{FunctionValue, IntValue};

use super::alias_scopes::AliasScopes;
use super::branches::Target;
use super::debug::FunctionMetadata;
use super::memory::Place;
use super::symbols::Symbol;
use super::values::Val;
use super::{Emitted, Failure, Unit};

/// Emits the operations of one body.
pub struct Emitter<'a, 'ctx> {
    pub unit: &'a Unit<'a, 'ctx>,
    pub body: &'a Body,
    pub function: FunctionValue<'ctx>,
    pub builder: Builder<'ctx>,
    /// Appends to a block in front of all others, which holds the fixed-size stack slots.
    pub slots: Builder<'ctx>,
    pub slot_bytes: Cell<u64>,
    /// Whether this is a global's initialiser, where LLVM must be able to fold everything.
    pub is_constant: bool,
    /// Whether arithmetic must respect the floating-point environment.
    pub is_strict: bool,
    pub fence_slot: Cell<Option<Place<'ctx>>>,
    pub hidden_zero: Cell<Option<IntValue<'ctx>>>,
    pub values: Vec<Option<Val<'ctx>>>,
    pub use_counts: Vec<u32>,
    pub targets: Vec<Option<Target<'ctx>>>,
    pub alias_scopes: AliasScopes<'ctx>,
    pub debug: Option<FunctionMetadata<'a, 'ctx>>,
    /// The operations of the current block that come after the current one.
    pub upcoming: &'a [OpId],
}

/// The operand of a [`view::Unary`].
pub fn only_operand(op: &Op) -> Value {
    op.view::<view::Unary>().operand
}

pub fn emit<'a, 'ctx>(unit: &'a Unit<'a, 'ctx>, function: &'a Function) -> Result<(), Diagnostic> {
    let located = |failure: Failure| failure.at(function.location);
    let Symbol::Function(declared) = unit.symbol(function.name).map_err(located)? else {
        return Ok(());
    };
    let mut emitter = Emitter::new(unit, &function.body, declared);
    let order = Flow::reverse_postorder(&function.body, Body::ROOT);
    emitter.slots.position_at_end(unit.context.append_basic_block(declared, ""));
    emitter.begin_debug_info(function).map_err(located)?;
    for &block in &order {
        emitter.prepare_block(block, block == order[0]).map_err(located)?;
    }
    let first = emitter.enter_block(order[0]).map_err(located)?;
    for (&argument, parameter) in function.arguments().iter().zip(declared.get_param_iter()) {
        let value = emitter.unpack(parameter, function.body.ty(argument)).map_err(located)?;
        emitter.define(argument, value);
    }
    if function.attrs.holds(key::ALIAS_BOUNDARY) {
        emitter.keep_loads_from_callers().map_err(located)?;
    }
    emitter.attributions(function).map_err(located)?;
    for &block in &order {
        emitter.enter_block(block).map_err(located)?;
        emitter.operations(block)?;
    }
    if emitter.is_strict {
        emitter.honor_special_values();
        emitter.mark_strict_calls();
    }
    emitter.slots.build_unconditional_branch(first).map(drop).map_err(|error| located(error.into()))
}

impl<'a, 'ctx> Emitter<'a, 'ctx> {
    pub fn new(unit: &'a Unit<'a, 'ctx>, body: &'a Body, function: FunctionValue<'ctx>) -> Self {
        Self {
            unit,
            body,
            function,
            builder: unit.context.create_builder(),
            slots: unit.context.create_builder(),
            slot_bytes: Cell::new(0),
            is_constant: false,
            is_strict: super::strict::is_strict(function) && !unit.layouts.target().is_gpu(),
            fence_slot: Cell::new(None),
            hidden_zero: Cell::new(None),
            values: vec![None; body.value_count()],
            use_counts: body.use_counts(),
            targets: vec![None; body.block_count()],
            alias_scopes: AliasScopes::default(),
            debug: None,
            upcoming: &[],
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.body.ty(value)
    }

    pub fn operations(&mut self, block: Block) -> Result<(), Diagnostic> {
        self.upcoming = self.body.ops(block);
        while let Some(&id) = self.upcoming.split_off_first() {
            let op = &self.body[id];
            self.annotate(id).map_err(|failure| failure.at(op.location))?;
            self.with_scopes(op, |emitter| emitter.operation(op)).map_err(|failure| {
                op.location.error(format!("cannot compile `{}`: {}", op.kind.name(), failure.0))
            })?;
        }
        Ok(())
    }

    fn operation(&mut self, op: &'a Op) -> Emitted<()> {
        use OpKind as K;
        let value = match op.kind {
            // These emit nothing. Their users read their operands directly.
            K::Shape | K::ShapeShift | K::Shift | K::Slice | K::FieldIndex | K::LenParamIndex => {
                return Ok(());
            }
            K::DummyScope if !self.is_constant => return self.declare_scopes(op),
            K::DummyScope | K::UseStatement | K::HasValue => return Ok(()),
            K::NoReassoc if op.attrs.holds(key::PINNED) => {
                self.pin(self.float(only_operand(op))?.into())?.into()
            }
            K::VolatileCast | K::NoReassoc => self.value(only_operand(op))?,
            K::Declare => self.value(op.view::<view::Declare>().address)?,
            K::Constant => {
                self.scalar_attr(op.view::<view::Constant>().value, self.ty(op.result()))?
            }
            K::Undefined => self.filled(self.ty(op.result()), false)?,
            K::ZeroBits | K::Absent => self.filled(self.ty(op.result()), true)?,
            K::StringLit => self.string(op)?,
            K::AddressOf => self.unit.address_of(op.view::<view::AddressOf>().symbol)?.into(),
            K::TypeDesc => self.unit.type_description(op.view::<view::TypeDesc>().ty)?.into(),
            K::ExtractValue => self.extract_value(op)?,
            K::InsertValue | K::InsertOnRange => self.insert_value(op)?,
            K::Select => self.select(op)?,
            K::Convert => {
                let view::Convert { source } = op.view();
                self.convert(self.value(source)?, self.ty(source), self.ty(op.result()))?
            }
            K::ArrayCoor => self.array_coor(op)?.into(),
            K::CoordinateOf => self.coordinate_of(op)?.into(),
            K::Embox => self.embox(op)?,
            K::Rebox => self.rebox(op)?,
            K::EmboxChar => self.embox_char(op.view())?,
            K::EmboxProc if let view::EmboxProc { procedure, host_link: None } = op.view() => {
                self.value(procedure)?
            }
            K::UnboxChar => return self.unbox_char(op),
            K::BoxDims => return self.box_dims(op),
            _ => match self.descriptor_query(op)? {
                Some(value) => value,
                None => match self.arithmetic(op)? {
                    Some(value) => value.into(),
                    None => return self.effect(op),
                },
            },
        };
        self.define(op.result(), value);
        Ok(())
    }

    /// The operations with side effects, which a global's initialiser cannot have.
    fn effect(&mut self, op: &'a Op) -> Emitted<()> {
        use OpKind as K;
        match op.kind {
            _ if self.is_constant => Err("it cannot be part of a global's value".into()),
            K::Alloca => self.alloca(op),
            K::Load => self.load_op(op),
            K::Store => {
                let view::Store { value, address } = op.view();
                self.store_op(op, value, address)
            }
            K::SaveResult => {
                let view::SaveResult { value, address, .. } = op.view();
                self.store_op(op, value, address)
            }
            K::Copy => self.copy_value(op),
            K::MemCpy | K::MemMove | K::MemSet => self.copy_or_fill_bytes(op),
            K::StackSave => self.stack_save(op),
            K::StackRestore => self.stack_restore(op.view()),
            K::LifetimeStart => self.lifetime("llvm.lifetime.start", op.view()),
            K::LifetimeEnd => self.lifetime("llvm.lifetime.end", op.view()),
            K::Prefetch => self.prefetch(op.view()),
            K::OmpThreadPrivate => {
                self.thread_copy(op).map(|copy| self.define(op.result(), copy.into()))
            }
            K::Call => self.call(op),
            K::Return | K::GpuReturn => self.return_op(op.view()),
            K::Branch | K::CondBranch => self.branch(op),
            K::Switch | K::SelectRank => self.switch(op),
            K::Unreachable => Ok(self.builder.build_unreachable().map(drop)?),
            _ => self.device_operation(op),
        }
    }
}
