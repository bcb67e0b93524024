//! Appending operations, and rewriting a body one operation at a time.

use crate::{
    Attr, Block, Body, IntPredicate, Location, Name, Op, OpId, OpKind, Region, Result, Successor,
    Type, Value, key,
};

/// Appends to the end of one block. Everything it makes takes its `location`.
pub struct Builder<'a> {
    /// The code that is being built.
    pub body: &'a mut Body,
    /// Where errors and debuggers will say that new operations are.
    pub location: Location,
    region: Region,
    block: Block,
}

/// What [`Body::rewrite`] does with the operation just visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// It goes after whatever the visitor built.
    Keep,
    /// It is dropped, or the visitor has placed it.
    Done,
}

impl Body {
    /// Visits every operation of the root region, nested ones before their parent, with a builder
    /// positioned in its place. If the visitor starts new blocks, the rest of the old block follows
    /// into the last of them.
    pub fn rewrite(
        &mut self,
        visit: impl FnMut(&mut Builder, OpId) -> Result<Rewrite>,
    ) -> Result<()> {
        self.rewrite_in(Self::ROOT, visit)
    }

    /// [`Self::rewrite`] for any region.
    pub fn rewrite_in(
        &mut self,
        region: Region,
        mut visit: impl FnMut(&mut Builder, OpId) -> Result<Rewrite>,
    ) -> Result<()> {
        self.rewrite_region(region, &mut visit)?;
        self.apply_replacements();
        Ok(())
    }

    fn rewrite_region(
        &mut self,
        region: Region,
        visit: &mut dyn FnMut(&mut Builder, OpId) -> Result<Rewrite>,
    ) -> Result<()> {
        for block in std::mem::take(self.blocks_mut(region)) {
            let ops = std::mem::take(self.ops_mut(block));
            self.ops_mut(block).reserve(ops.len());
            let mut builder = Builder::new(self, region, block, Location::default());
            builder.start(block);
            for op in ops {
                for at in 0..builder.body[op].regions.len() {
                    let nested = builder.body[op].regions[at];
                    crate::recurse(|| builder.body.rewrite_region(nested, visit))?;
                }
                builder.body.resolve_operands(op);
                builder.location = builder.body[op].location;
                if visit(&mut builder, op)? == Rewrite::Keep {
                    builder.place(op);
                }
            }
        }
        Ok(())
    }

    /// Runs `build` at the top of `block`, in front of its operations.
    pub fn prepend<T>(
        &mut self,
        block: Block,
        location: Location,
        build: impl FnOnce(&mut Builder) -> T,
    ) -> T {
        let rest = std::mem::take(self.ops_mut(block));
        let built = build(&mut Builder::new(self, Self::ROOT, block, location));
        self.ops_mut(block).extend(rest);
        built
    }
}

impl<'a> Builder<'a> {
    /// A builder for `block`, which is in `region` or is about to be [started](Self::start).
    pub fn new(body: &'a mut Body, region: Region, block: Block, location: Location) -> Self {
        Self { body, location, region, block }
    }

    /// The block that it appends to.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The region that new blocks go in.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The type of a value.
    pub fn ty(&self, value: Value) -> Type {
        self.body.ty(value)
    }

    /// Adds `block` to the end of the region and goes on in it.
    pub fn start(&mut self, block: Block) {
        self.body.blocks_mut(self.region).push(block);
        self.block = block;
    }

    /// Appends an operation that already exists.
    pub fn place(&mut self, op: OpId) {
        self.body.ops_mut(self.block).push(op);
    }

    /// Appends an operation, and gives it results of these types.
    pub fn push(&mut self, mut op: Op, result_types: &[Type]) -> OpId {
        op.location = self.location;
        let id = self.body.new_op(op, result_types);
        self.place(id);
        id
    }

    /// Appends an operation with one result.
    pub fn value(&mut self, op: Op, ty: Type) -> Value {
        let id = self.push(op, &[ty]);
        self.body[id].result()
    }

    /// Appends an operation with one result and no attributes.
    pub fn op(&mut self, kind: OpKind, operands: &[Value], ty: Type) -> Value {
        self.value(Op::new(kind, operands), ty)
    }

    /// Redirects the uses of `op`'s results.
    pub fn replace(&mut self, op: OpId, values: &[Value]) -> Rewrite {
        for (old, &new) in self.body[op].results.clone().into_iter().zip(values) {
            self.body.replace_value(old, new);
        }
        Rewrite::Done
    }

    /// A region of one block, filled by `build`, which is given the block's arguments.
    pub fn nested<E>(
        &mut self,
        argument_types: &[Type],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<(), E>,
    ) -> Result<Region, E> {
        let (region, block) = (self.body.new_region(), self.body.new_block(argument_types));
        let arguments = self.body.arguments(block).to_vec();
        let mut inner = Builder::new(self.body, region, block, self.location);
        inner.start(block);
        build(&mut inner, &arguments)?;
        Ok(region)
    }

    /// An integer constant, wrapped to the width of `ty`.
    pub fn int(&mut self, value: i128, ty: Type) -> Value {
        self.value(Op::new(OpKind::Constant, &[]).having(key::VALUE, Attr::int(value, ty)), ty)
    }

    /// The real constant of type `ty` that is nearest to `value`.
    pub fn float(&mut self, value: f64, ty: Type) -> Value {
        self.value(Op::new(OpKind::Constant, &[]).having(key::VALUE, Attr::float(value, ty)), ty)
    }

    /// An operation whose result has the type of its operands.
    pub fn binary(&mut self, kind: OpKind, left: Value, right: Value) -> Value {
        self.op(kind, &[left, right], self.ty(left))
    }

    /// Compares two integers, giving an `i1`.
    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.value(
            Op::new(OpKind::CmpI, &[left, right]).having(key::PREDICATE, predicate as u64),
            Type::I1,
        )
    }

    /// One of two values, by an `i1`.
    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.op(OpKind::Select, &[condition, yes, no], self.ty(yes))
    }

    /// `fir.convert`, unless the value has that type already.
    pub fn convert(&mut self, mut value: Value, ty: Type) -> Value {
        let from = self.ty(value);
        if from.is_volatile() && !ty.is_volatile() {
            // FIR drops volatility only by a cast of its own.
            let mut plain = from.kind().clone();
            if let crate::TypeKind::Pointer { volatile, .. }
            | crate::TypeKind::Box { volatile, .. } = &mut plain
            {
                *volatile = false;
            }
            value = self.op(OpKind::VolatileCast, &[value], Type::new(plain));
        }
        if self.ty(value) == ty { value } else { self.op(OpKind::Convert, &[value], ty) }
    }

    /// A stack slot of fixed size. Wherever it stands, it is allocated once on entry.
    pub fn alloca(&mut self, ty: Type) -> Value {
        self.value(Op::new(OpKind::Alloca, &[]).having(key::IN_TYPE, ty), ty.reference())
    }

    /// Reads what a typed address points to.
    pub fn load(&mut self, address: Value) -> Value {
        self.op(OpKind::Load, &[address], self.ty(address).pointee().unwrap_or(Type::NONE))
    }

    /// Writes `value` at `address`.
    pub fn store(&mut self, value: Value, address: Value) -> OpId {
        self.push(Op::new(OpKind::Store, &[value, address]), &[])
    }

    /// Copies `size` bytes between two addresses whose ranges do not overlap.
    pub fn copy_bytes(&mut self, to: Value, from: Value, size: Value) -> OpId {
        let operands = [self.convert(to, Type::POINTER), self.convert(from, Type::POINTER), size];
        self.push(Op::new(OpKind::MemCpy, &operands).having(key::IS_VOLATILE, false), &[])
    }

    /// The member at `index` of a record, tuple or complex value.
    pub fn extract(&mut self, aggregate: Value, index: usize) -> Value {
        let ty = self.ty(aggregate).member(index).unwrap_or(Type::NONE);
        self.value(
            Op::new(OpKind::ExtractValue, &[aggregate]).having(key::COORDINATES, member(index)),
            ty,
        )
    }

    /// A record, tuple or complex value made of its members.
    pub fn aggregate(&mut self, members: &[Value], ty: Type) -> Value {
        let empty = self.op(OpKind::Undefined, &[], ty);
        members.iter().enumerate().fold(empty, |partial, (index, &value)| {
            let insert = Op::new(OpKind::InsertValue, &[partial, value]);
            self.value(insert.having(key::COORDINATES, member(index)), ty)
        })
    }

    /// The address of a global or a function, as a value of type `ty`.
    pub fn address_of(&mut self, symbol: Name, ty: Type) -> Value {
        self.value(Op::new(OpKind::AddressOf, &[]).having(key::SYMBOL, symbol), ty)
    }

    /// Calls a function that the module defines or declares.
    pub fn call(&mut self, callee: Name, arguments: &[Value], result_types: &[Type]) -> OpId {
        self.push(Op::new(OpKind::Call, arguments).having(key::CALLEE, callee), result_types)
    }

    /// Leaves a `func.func` with these results.
    pub fn ret(&mut self, values: &[Value]) -> OpId {
        self.push(Op::new(OpKind::Return, values), &[])
    }

    /// Ends the block with a jump.
    pub fn branch(&mut self, to: Block, arguments: &[Value]) -> OpId {
        let mut op = Op::new(OpKind::Branch, &[]);
        op.successors = vec![Successor::new(to, arguments)];
        self.push(op, &[])
    }

    /// Ends the block with one of two jumps, by an `i1`.
    pub fn branch_if(&mut self, condition: Value, yes: Successor, no: Successor) -> OpId {
        let mut op = Op::new(OpKind::CondBranch, &[condition]);
        op.successors = vec![yes, no];
        self.push(op, &[])
    }
}

fn member(index: usize) -> Attr {
    Attr::array([Attr::int(index as i128, Type::INDEX)])
}
