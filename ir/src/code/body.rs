//! The tables that hold the code of one function or global.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use crate::view::View;
use crate::{Op, OpKind, Type, key};

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The position in its body's table, for side tables.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

handle!(
    /// An operation of one [`Body`].
    OpId
);
handle!(
    /// An operation's result or a block's argument.
    Value
);
handle!(
    /// A list of operations, with arguments.
    Block
);
handle!(
    /// A list of blocks; the first is the entry.
    Region
);

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is a result of this operation.
    Result(OpId),
    /// It is an argument of this block.
    Argument(Block),
    /// A stand-in that [`Body::replace_value`] is yet to redirect.
    Placeholder,
}

#[derive(Clone, Debug)]
struct ValueData {
    ty: Type,
    definition: Definition,
    replacement: Option<Value>,
}

#[derive(Clone, Debug, Default)]
struct BlockData {
    arguments: Vec<Value>,
    ops: Vec<OpId>,
}

/// Operations, values, blocks and regions. Only what can be reached from a region in use counts:
/// an operation is erased by leaving it out of its block's list.
#[derive(Clone, Debug)]
pub struct Body {
    ops: Vec<Op>,
    values: Vec<ValueData>,
    blocks: Vec<BlockData>,
    regions: Vec<Vec<Block>>,
    has_replacements: bool,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            ops: Vec::new(),
            values: Vec::new(),
            blocks: Vec::new(),
            regions: vec![Vec::new()],
            has_replacements: false,
        }
    }
}

impl Index<OpId> for Body {
    type Output = Op;

    #[inline]
    fn index(&self, op: OpId) -> &Op {
        &self.ops[op.index()]
    }
}

impl IndexMut<OpId> for Body {
    #[inline]
    fn index_mut(&mut self, op: OpId) -> &mut Op {
        &mut self.ops[op.index()]
    }
}

impl Body {
    /// The code of a function, or the initialiser of a global.
    pub const ROOT: Region = Region(0);

    /// The first block of the root region; `None` for a declaration.
    pub fn entry(&self) -> Option<Block> {
        self.blocks(Self::ROOT).first().copied()
    }

    /// The size that a side table by [`Value::index`] needs.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The size that a side table by [`Block::index`] needs.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// An empty region that belongs to no operation yet.
    pub fn new_region(&mut self) -> Region {
        self.regions.push(Vec::new());
        Region(self.regions.len() as u32 - 1)
    }

    /// A region's blocks, the entry first.
    pub fn blocks(&self, region: Region) -> &[Block] {
        &self.regions[region.index()]
    }

    /// [`Self::blocks`], to add, drop or reorder them.
    pub fn blocks_mut(&mut self, region: Region) -> &mut Vec<Block> {
        &mut self.regions[region.index()]
    }

    /// A block that is in no region yet.
    pub fn new_block(&mut self, argument_types: &[Type]) -> Block {
        let block = Block(self.blocks.len() as u32);
        self.blocks.push(BlockData::default());
        for (at, &ty) in argument_types.iter().enumerate() {
            self.insert_argument(block, at, ty);
        }
        block
    }

    /// The values that a block takes.
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.blocks[block.index()].arguments
    }

    /// The caller updates the branches to the block.
    pub fn insert_argument(&mut self, block: Block, at: usize, ty: Type) -> Value {
        let value = self.new_value(ty, Definition::Argument(block));
        self.blocks[block.index()].arguments.insert(at, value);
        value
    }

    /// The caller replaces or removes any uses of the value returned.
    pub fn remove_argument(&mut self, block: Block, at: usize) -> Value {
        self.blocks[block.index()].arguments.remove(at)
    }

    /// A block's operations, in order.
    pub fn ops(&self, block: Block) -> &[OpId] {
        &self.blocks[block.index()].ops
    }

    /// [`Self::ops`], to add, drop or reorder them.
    pub fn ops_mut(&mut self, block: Block) -> &mut Vec<OpId> {
        &mut self.blocks[block.index()].ops
    }

    /// The operation that ends a block, if it has one yet.
    pub fn terminator(&self, block: Block) -> Option<&Op> {
        self.ops(block).last().map(|&op| &self[op]).filter(|op| op.kind.is_terminator())
    }

    /// An operation that is in no block yet.
    pub fn new_op(&mut self, op: Op, result_types: &[Type]) -> OpId {
        let id = OpId(self.ops.len() as u32);
        self.ops.push(op);
        self.set_results(id, result_types);
        id
    }

    /// Gives an operation fresh results. The caller replaces any uses of the old ones.
    pub fn set_results(&mut self, op: OpId, types: &[Type]) {
        self[op].results.clear();
        for &ty in types {
            let value = self.new_value(ty, Definition::Result(op));
            self[op].results.push(value);
        }
    }

    fn new_value(&mut self, ty: Type, definition: Definition) -> Value {
        self.values.push(ValueData { ty, definition, replacement: None });
        Value(self.values.len() as u32 - 1)
    }

    /// A value to use before its definition exists. [`Self::replace_value`] must redirect it.
    pub fn new_placeholder(&mut self, ty: Type) -> Value {
        self.new_value(ty, Definition::Placeholder)
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    /// The type of each value.
    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    /// Changes a value's type, and nothing that defines or uses it.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value.index()].ty = ty;
    }

    /// Where a value comes from, after any replacement.
    pub fn definition(&self, value: Value) -> Definition {
        self.values[self.resolve(value).index()].definition
    }

    /// The operation that has the value as a result.
    pub fn defining_op(&self, value: Value) -> Option<&Op> {
        match self.definition(value) {
            Definition::Result(op) => Some(&self[op]),
            _ => None,
        }
    }

    /// The operation that has the value as a result, if it has this form.
    #[doc(hidden)]
    #[inline]
    pub fn made_by<'a, V: View<'a>>(&'a self, value: Value) -> Option<V> {
        V::of(self.defining_op(value)?)
    }

    /// The operation that has the value as a result, if it is of this kind.
    #[doc(hidden)]
    #[inline]
    pub fn defined_as(&self, value: Value, kind: OpKind) -> Option<&Op> {
        self.defining_op(value).filter(|op| op.kind == kind)
    }

    /// [`Self::defined_as`], for the operation's handle.
    #[doc(hidden)]
    pub fn definer(&self, value: Value, kind: OpKind) -> Option<OpId> {
        match self.definition(value) {
            Definition::Result(op) if self[op].kind == kind => Some(op),
            _ => None,
        }
    }

    /// The operations of the root region at any depth, each before those nested in it.
    #[doc(hidden)]
    pub fn all_ops(&self) -> impl Iterator<Item = &Op> {
        self.walk(Self::ROOT).into_iter().map(|op| &self[op])
    }

    /// The value of an integer constant, seen through conversions that keep it.
    pub fn constant_int(&self, mut value: Value) -> Option<i128> {
        let mut narrowest = 128;
        loop {
            narrowest = narrowest.min(self.ty(value).int_bits()?);
            let op = self.defining_op(value)?;
            match op.kind {
                OpKind::Convert => value = op.operands[0],
                OpKind::Constant => {
                    let constant = op.attrs.raw(key::VALUE)?.as_int()?;
                    let is_kept = narrowest >= self.ty(value).int_bits()?
                        || matches!(constant >> (narrowest - 1), 0 | -1);
                    return is_kept.then_some(constant);
                }
                _ => return None,
            }
        }
    }

    /// Redirects every use of `old`. There are no use lists: operands change at the next
    /// [`Self::apply_replacements`], and until then [`Self::resolve`] gives the new value.
    pub fn replace_value(&mut self, old: Value, new: Value) {
        if self.resolve(new) != old {
            self.values[old.index()].replacement = Some(new);
            self.has_replacements = true;
        }
    }

    /// The value that stands for this one, after any [replacement](Self::replace_value).
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = self.values[value.index()].replacement {
            value = next;
        }
        value
    }

    pub(crate) fn resolve_operands(&mut self, op: OpId) {
        let Self { ops, values, has_replacements: true, .. } = self else { return };
        ops[op.index()].uses_mut().for_each(|value| {
            while let Some(next) = values[value.index()].replacement {
                *value = next;
            }
        });
    }

    /// Rewrites every operand that has been [replaced](Self::replace_value).
    pub fn apply_replacements(&mut self) {
        if self.has_replacements {
            (0..self.ops.len() as u32).for_each(|op| self.resolve_operands(OpId(op)));
            self.has_replacements = false;
        }
    }

    /// Every operation in a region at any depth, each before those nested in it.
    pub fn walk(&self, region: Region) -> Vec<OpId> {
        fn collect(body: &Body, region: Region, all: &mut Vec<OpId>) {
            for &op in body.blocks(region).iter().flat_map(|&block| body.ops(block)) {
                all.push(op);
                for &nested in &body[op].regions {
                    crate::recurse(|| collect(body, nested, all));
                }
            }
        }
        let mut all = Vec::with_capacity(if region == Self::ROOT { self.ops.len() } else { 0 });
        collect(self, region, &mut all);
        all
    }

    /// A quick test that lets a pass skip a body. Erased operations count too.
    #[doc(hidden)]
    pub fn may_contain(&self, wanted: impl Fn(OpKind) -> bool) -> bool {
        self.ops.iter().any(|op| wanted(op.kind))
    }

    /// How often each value is used in the root region, by [`Value::index`].
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.values.len()];
        for op in self.walk(Self::ROOT) {
            self[op].uses().for_each(|value| counts[self.resolve(value).index()] += 1);
        }
        counts
    }

    /// Copies a region of another body into this one. `values` maps the source's values to ours:
    /// it gives those defined outside the region, and gains those defined inside.
    pub fn import_region(
        &mut self,
        source: &Self,
        region: Region,
        values: &mut FxHashMap<Value, Value>,
    ) -> Region {
        let first_new = self.ops.len();
        let copy = self.copy_structure(Some(source), region, values);
        // Only now is every value mapped: a use may come before its definition in block order.
        for value in self.ops[first_new..].iter_mut().flat_map(Op::uses_mut) {
            *value = values[&source.resolve(*value)];
        }
        copy
    }

    /// Copies a region of this body. The copy uses the same values from outside it.
    #[doc(hidden)]
    pub fn copy_region(&mut self, region: Region) -> Region {
        let (first_new, values) = (self.ops.len(), &mut FxHashMap::default());
        let copy = self.copy_structure(None, region, values);
        for op in first_new..self.ops.len() {
            self.resolve_operands(OpId(op as u32));
            self.ops[op].uses_mut().for_each(|used| *used = *values.get(used).unwrap_or(used));
        }
        copy
    }

    /// Copies from `source`, or else from this body. The operands stay those of the original.
    fn copy_structure(
        &mut self,
        source: Option<&Self>,
        region: Region,
        values: &mut FxHashMap<Value, Value>,
    ) -> Region {
        let (copy, originals) = (self.new_region(), source.unwrap_or(self).blocks(region).to_vec());
        let mut blocks = FxHashMap::default();
        for &block in &originals {
            let arguments = source.unwrap_or(self).arguments(block).to_vec();
            let new = self.new_block(&source.unwrap_or(self).types(&arguments));
            values.extend(arguments.into_iter().zip(self.arguments(new).iter().copied()));
            self.blocks_mut(copy).push(new);
            blocks.insert(block, new);
        }
        for block in originals {
            for old in source.unwrap_or(self).ops(block).to_vec() {
                let mut op = source.unwrap_or(self)[old].clone();
                op.successors.iter_mut().for_each(|edge| edge.block = blocks[&edge.block]);
                for nested in &mut op.regions {
                    *nested = crate::recurse(|| self.copy_structure(source, *nested, values));
                }
                let results = op.results.clone();
                let new = self.new_op(op, &source.unwrap_or(self).types(&results));
                values.extend(results.into_iter().zip(self[new].results.iter().copied()));
                self.ops_mut(blocks[&block]).push(new);
            }
        }
        copy
    }
}
