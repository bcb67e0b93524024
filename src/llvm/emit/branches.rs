//! Blocks and the edges between them. A block's arguments become phis.

use firabi_ir::view::{self, View};
use firabi_ir::{Attr, Block, Op, Successor};
use inkwell::basic_block::BasicBlock;
use inkwell::values::{BasicValueEnum, PhiValue};
use rustc_hash::FxHashSet;

use super::function::Emitter;
use super::memory::Place;
use super::values::{Holding, Val};
use super::{Emitted, Failure};

#[derive(Clone)]
pub struct Target<'ctx> {
    block: BasicBlock<'ctx>,
    /// One phi for each scalar in the block's arguments.
    phis: Vec<PhiValue<'ctx>>,
    /// Whether it has been emitted, in which case an edge to it is a back edge.
    is_entered: bool,
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn prepare_block(&mut self, block: Block, is_entry: bool) -> Emitted<()> {
        let mut target = Target { block: self.new_block(), phis: Vec::new(), is_entered: false };
        self.builder.position_at_end(target.block);
        for &argument in self.body.arguments(block).iter().filter(|_| !is_entry) {
            let mut phi = |ty| {
                target.phis.push(self.builder.build_phi(ty, "")?);
                Ok::<_, Failure>(target.phis[target.phis.len() - 1].as_basic_value())
            };
            let value = match self.unit.holding(self.ty(argument)) {
                Holding::Scalar => Val::Scalar(phi(self.unit.value_type(self.ty(argument))?)?),
                Holding::Pair([first, second]) => Val::Pair([
                    phi(self.unit.value_type(first)?)?,
                    phi(self.unit.value_type(second)?)?,
                ]),
                Holding::Aggregate => Val::Memory(Place::new(
                    phi(self.unit.pointer_type().into())?.into_pointer_value(),
                    1,
                )),
            };
            self.define(argument, value);
        }
        self.targets[block.index()] = Some(target);
        Ok(())
    }

    fn new_block(&self) -> BasicBlock<'ctx> {
        self.unit.context.append_basic_block(self.function, "")
    }

    pub fn enter_block(&mut self, block: Block) -> Emitted<BasicBlock<'ctx>> {
        let target = self.targets[block.index()].as_mut().ok_or("a block cannot be reached")?;
        target.is_entered = true;
        self.builder.position_at_end(target.block);
        Ok(target.block)
    }

    /// Returns the block to branch to for `edge`, and adds the incoming values to the target's
    /// phis. `is_shared` says that the source may have other edges to the same target. An edge that
    /// passes arguments is then split.
    fn edge(&self, edge: &Successor, is_shared: bool) -> Emitted<BasicBlock<'ctx>> {
        let target =
            self.targets[edge.block.index()].as_ref().ok_or("a block cannot be reached")?;
        let source = self.builder.get_insert_block().ok_or("there is no current block")?;
        let has_aggregates = edge
            .arguments
            .iter()
            .any(|&value| matches!(self.unit.holding(self.ty(value)), Holding::Aggregate));
        let own =
            (is_shared && !edge.arguments.is_empty() || has_aggregates).then(|| self.new_block());
        self.builder.position_at_end(own.unwrap_or(source));
        for (phi, value) in target.phis.iter().zip(self.passed(edge, target.is_entered)?) {
            phi.add_incoming(&[(&value, own.unwrap_or(source))]);
        }
        if own.is_some() {
            self.builder.build_unconditional_branch(target.block)?;
            self.builder.position_at_end(source);
        }
        Ok(own.unwrap_or(target.block))
    }

    /// The next iteration of a loop reuses the stack slots that hold values. So an aggregate on a
    /// back edge is copied. It is copied twice, because the arguments may swap places.
    fn passed(&self, edge: &Successor, closes_loop: bool) -> Emitted<Vec<BasicValueEnum<'ctx>>> {
        let mut values =
            edge.arguments.iter().map(|&value| self.value(value)).collect::<Emitted<Vec<_>>>()?;
        for _ in 0..if closes_loop { 2 } else { 0 } {
            for ((held, &value), &parameter) in
                values.iter_mut().zip(&edge.arguments).zip(self.body.arguments(edge.block))
            {
                if self.ty(value).is_box() && value != parameter {
                    return Err(
                        "a descriptor that changes round a loop must be kept in memory".into()
                    );
                }
                if let Val::Memory(_) = held {
                    *held = Val::Memory(self.copy_to_slot(held, self.ty(value))?);
                }
            }
        }
        let mut scalars = Vec::new();
        for (held, &value) in values.iter().zip(&edge.arguments) {
            match held {
                &Val::Scalar(scalar) => scalars.push(scalar),
                Val::Pair(parts) => scalars.extend(parts),
                _ => scalars.push(self.place_of(held, self.ty(value))?.address.into()),
            }
        }
        Ok(scalars)
    }

    pub fn branch(&self, op: &Op) -> Emitted<()> {
        let branch = match &op.successors[..] {
            [yes, no] if let Some(view::CondBranch { condition }) = view::CondBranch::of(op) => {
                let is_shared = yes.block == no.block;
                let (yes, no) = (self.edge(yes, is_shared)?, self.edge(no, is_shared)?);
                self.builder.build_conditional_branch(self.int(condition)?, yes, no)?
            }
            edges => self.builder.build_unconditional_branch(self.edge(&edges[0], false)?)?,
        };
        self.unit.annotate_branch(branch, op)
    }

    pub fn switch(&self, op: &Op) -> Emitted<()> {
        let view::Switch { selector, tags } = op.view();
        let (selector, ty) = (self.int(selector)?, self.ty(selector));
        let (mut cases, mut default, mut seen) = (Vec::new(), None, FxHashSet::default());
        for (tag, edge) in tags.iter().zip(&op.successors) {
            // LLVM rejects duplicate cases. A value that the selector's type cannot hold never
            // matches.
            match tag.as_int() {
                Some(value)
                    if Attr::int(value, ty).as_int() == Some(value) && seen.insert(value) =>
                {
                    cases.push((
                        self.number(value as u128, ty)?.into_int_value(),
                        self.edge(edge, true)?,
                    ));
                }
                None if default.is_none() => default = Some(self.edge(edge, true)?),
                _ => {}
            }
        }
        let otherwise = default.unwrap_or_else(|| self.new_block());
        self.builder.build_switch(selector, otherwise, &cases)?;
        if default.is_none() {
            self.builder.position_at_end(otherwise);
            self.builder.build_unreachable()?;
        }
        Ok(())
    }
}
