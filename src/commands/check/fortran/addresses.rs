//! Where an address in FIR leads, and what that says about an actual argument.

use std::collections::HashMap;

use firabi_ir::view::{self, View};
use firabi_ir::{Body, Op, OpKind, PathStep, Value, key};
use firabi_passes::names::{self, Entity, FortranName};
use firabi_passes::origin::{origin, source_of, unconverted};
use firabi_passes::{Layouts, shapes};

use crate::commands::check::contracts::{Given, Nature};

pub(super) struct Addresses<'a> {
    pub body: &'a Body,
    pub layouts: &'a Layouts,
    /// The value in each stack slot that is stored to once, and `None` for the other slots.
    stored: HashMap<Value, Option<Value>>,
}

/// The storage that an address is in.
pub(super) struct Root {
    pub value: Value,
    /// `None` if it is not constant.
    offset: Option<u64>,
    /// Whether the source has a name for it.
    is_named: bool,
    /// Whether the address is that of an array's element.
    is_element: bool,
}

impl<'a> Addresses<'a> {
    pub fn new(body: &'a Body, layouts: &'a Layouts) -> Self {
        let mut addresses = Self { body, layouts, stored: HashMap::new() };
        for view::Store { value, address } in body.all_ops().filter_map(view::Store::of) {
            let slot = addresses.stored.entry(addresses.root(address).value);
            slot.and_modify(|stored| *stored = None).or_insert(Some(value));
        }
        addresses
    }

    pub fn only_store(&self, slot: Value) -> Option<Value> {
        self.body.defined_as(slot, OpKind::Alloca).and(*self.stored.get(&slot)?)
    }

    pub fn root(&self, address: Value) -> Root {
        let mut root = Root { value: address, offset: Some(0), is_named: false, is_element: false };
        // Blocks that cannot be reached may define values in a cycle.
        for _ in 0..self.body.value_count() {
            let Some((base, offset)) = self.body.defining_op(root.value).and_then(|op| {
                root.is_element |= op.kind == OpKind::ArrayCoor;
                let name = view::Declare::of(op).and_then(|it| it.name);
                root.is_named |= name.and_then(FortranName::in_source).is_some();
                self.step(op)
            }) else {
                break;
            };
            root.value = base;
            root.offset = root.offset.zip(offset).and_then(|(sum, more)| sum.checked_add(more));
        }
        root
    }

    /// The address that `op` starts from, and how far it moves.
    fn step(&self, op: &Op) -> Option<(Value, Option<u64>)> {
        match op.kind {
            OpKind::ArrayCoor => Some((op.view::<view::ArrayCoor>().base, self.element_offset(op))),
            OpKind::CoordinateOf => {
                Some((op.view::<view::CoordinateOf>().base, self.part_offset(op)))
            }
            // A descriptor may select a section.
            OpKind::Embox | OpKind::Rebox | OpKind::BoxAddr => Some((source_of(op)?, None)),
            OpKind::Convert if self.body.ty(source_of(op)?).int_bits().is_some() => None,
            _ => Some((source_of(op)?, Some(0))),
        }
    }

    fn element_offset(&self, op: &Op) -> Option<u64> {
        let view::ArrayCoor { base, shape, slice: None, indices, .. } = op.view() else {
            return None;
        };
        let (shape, array) = (shapes::Shape::of(self.body, shape?)?, self.body.ty(base).pointee()?);
        let mut stride = self.layouts.of(array.element()).ok()?.size;
        let mut offset = 0u64;
        for (dimension, &index) in indices.iter().enumerate() {
            let first = shape
                .lower_bounds
                .get(dimension)
                .map_or(Some(1), |&it| self.body.constant_int(it))?;
            let skipped = u64::try_from(self.body.constant_int(index)?.checked_sub(first)?).ok()?;
            offset = offset.checked_add(skipped.checked_mul(stride)?)?;
            stride = stride.checked_mul((*array.extents().get(dimension)?)?)?;
        }
        Some(offset)
    }

    /// For a component, or a byte of a COMMON block.
    fn part_offset(&self, op: &Op) -> Option<u64> {
        let whole = self.body.ty(op.view::<view::CoordinateOf>().base).pointee()?;
        match op.path()[..] {
            [PathStep::Field(index)] => self.layouts.offset(whole, index as u64).ok(),
            [PathStep::Operand(index)] if whole.rank() == Some(1) => {
                let index = u64::try_from(self.body.constant_int(index)?).ok()?;
                index.checked_mul(self.layouts.of(whole.element()).ok()?.size)
            }
            _ => None,
        }
    }

    /// One for each argument of the call.
    pub fn givens(&self, call: &Op) -> Vec<Given> {
        let origins: Vec<_> =
            call.call_arguments().iter().map(|&it| origin(self.body, it)).collect();
        let given = |(&argument, own): (&Value, &Value)| {
            let root = &self.root(argument);
            let value =
                self.only_store(root.value).filter(|_| !root.is_named).unwrap_or(root.value);
            Given {
                nature: self.nature(root),
                value: self.body.constant_int(value),
                room: self.room(root),
                is_element: root.is_element,
                unset_name: self.unset_name(root.value),
                is_repeated: origins.iter().filter(|it| *it == own).count() > 1,
            }
        };
        call.call_arguments().iter().zip(&origins).map(given).collect()
    }

    fn unset_name(&self, slot: Value) -> Option<&'static str> {
        let op = self
            .body
            .defined_as(slot, OpKind::Alloca)
            .filter(|_| !self.stored.contains_key(&slot))?;
        op.attrs.read(key::VARIABLE_NAME)
    }

    /// A dummy argument has no known size: `x(1)` is an old spelling of `x(*)`.
    fn room(&self, root: &Root) -> Option<u64> {
        let op = self.body.defining_op(root.value)?;
        let is_whole = match op.kind {
            OpKind::Alloca | OpKind::AllocMem => op.view::<view::Allocation>().extents.is_empty(),
            // Another file may make blank COMMON longer.
            OpKind::AddressOf => {
                op.view::<view::AddressOf>().symbol.as_str() != names::BLANK_COMMON
            }
            _ => false,
        };
        let ty = self.body.ty(root.value).pointee().filter(|it| is_whole && !it.is_box())?;
        self.layouts.of(ty).ok()?.size.checked_sub(root.offset?)
    }

    /// flang passes a copy of a constant, so an array constant counts as an expression.
    fn nature(&self, root: &Root) -> Nature {
        let Some(op) = self.body.defining_op(root.value) else { return Nature::Variable };
        if let Some(view::AddressOf { symbol }) = view::AddressOf::of(op) {
            let is_parameter =
                FortranName::parse(symbol.as_str()).is_some_and(|it| it.entity == Entity::Constant);
            return if is_parameter || names::is_generated(symbol) {
                Nature::Constant
            } else {
                Nature::Variable
            };
        }
        let is_temporary = op.attrs.holds(key::IS_TEMPORARY)
            || op.attrs.read(key::VARIABLE_NAME).is_some_and(|name| name.starts_with('.'));
        let is_literal = |value| {
            let value = unconverted(self.body, value);
            self.body.defined_as(value, OpKind::Constant).is_some()
        };
        match () {
            () if root.is_named || !is_temporary => Nature::Variable,
            () if self.only_store(root.value).is_some_and(is_literal) => Nature::Constant,
            () => Nature::Expression,
        }
    }
}
