//! `atomic`, for variables of any type.
//!
//! Small aligned ones take the processor's instructions, and any other takes libatomic, as in flang and
//! clang. An update that no instruction has is computed and then exchanged, until no thread interferes.

use firabi_ir::openmp::MemoryOrder;
use firabi_ir::{Op, OpKind, Region, Type, Value, key, view};

use super::Lowering;
use crate::build::Term;

struct Variable<'c> {
    address: Term<'c>,
    ty: Type,
    bytes: u64,
    has_instructions: bool,
    order: MemoryOrder,
}

pub fn lower(c: &Lowering, op: &Op) {
    let steps: Vec<Op> = match op.kind {
        OpKind::OmpAtomicCapture => c.read(|body| {
            let ops = body.ops(body.blocks(op.regions[0])[0]);
            ops.iter().take(2).map(|&step| body[step].clone()).collect()
        }),
        _ => vec![op.clone()],
    };
    let order = op.attrs.read(key::MEMORY_ORDER).unwrap_or(MemoryOrder::Relaxed);
    let variable = |address| Variable::new(c, c.term(address), order);
    let (mut old, mut new) = (None, None);
    for step in &steps {
        if let Some(view::AtomicUpdate { address, body }) = step.try_view() {
            (old, new) = Some(variable(address).update(c, body)).unzip();
        } else if let Some(view::AtomicWrite { address, value }) = step.try_view() {
            match steps.len() {
                1 => variable(address).write(c, c.term(value)),
                _ => (old, new) = Some(variable(address).exchange(c, |_| c.term(value))).unzip(),
            }
        }
    }
    for (step, seen) in steps.iter().zip([old, new]) {
        if let Some(view::AtomicRead { address, to }) = step.try_view() {
            let value = seen.unwrap_or_else(|| variable(address).read(c));
            let to = c.term(to);
            to.store(to.ty().pointee().map_or(value, |ty| value.to(ty)));
        }
    }
}

impl<'c> Variable<'c> {
    fn new(c: &'c Lowering, address: Term<'c>, order: MemoryOrder) -> Self {
        let ty = address.ty().pointee().unwrap_or(Type::NONE);
        let layout = c.layouts.of(ty).map_err(|error| c.refuse(error.to_string()));
        let (bytes, align) = layout.map_or((0, 0), |layout| (layout.size, layout.align));
        Self {
            address,
            ty,
            bytes,
            has_instructions: matches!(bytes, 1 | 2 | 4 | 8) && align >= bytes,
            order,
        }
    }

    /// Calls libatomic's function `name`, or our own with the same parameters.
    fn call(
        &self,
        c: &'c Lowering,
        name: &str,
        buffers: &[Term<'c>],
        orders: &[MemoryOrder],
        results: &[Type],
    ) -> Vec<Term<'c>> {
        let prefix = if self.has_instructions { "firabi_atomic" } else { "__atomic" };
        let number = |order: &MemoryOrder| match order {
            MemoryOrder::Relaxed => 0,
            MemoryOrder::Acquire => 2,
            MemoryOrder::Release => 3,
            MemoryOrder::AcquireRelease => 4,
            MemoryOrder::Sequential => 5,
        };
        let mut arguments = vec![c.size_t(c.index(self.bytes as i64)), self.address.bytes()];
        arguments.extend(buffers.iter().map(|buffer| buffer.bytes()));
        arguments.extend(orders.iter().map(|order| c.int(number(order), Type::I32)));
        c.call_marked(
            &format!("{prefix}_{name}"),
            &[key::RUNTIME, key::SYNCHRONISES],
            &arguments,
            results,
        )
    }

    fn read(&self, c: &'c Lowering) -> Term<'c> {
        let order = match self.order {
            MemoryOrder::Release => MemoryOrder::Relaxed,
            MemoryOrder::AcquireRelease => MemoryOrder::Acquire,
            other => other,
        };
        let buffer = c.slot(self.ty);
        self.call(c, "load", &[buffer], &[order], &[]);
        buffer.get()
    }

    fn write(&self, c: &'c Lowering, value: Term<'c>) {
        let order = match self.order {
            MemoryOrder::Acquire => MemoryOrder::Relaxed,
            MemoryOrder::AcquireRelease => MemoryOrder::Release,
            other => other,
        };
        let buffer = c.slot(self.ty);
        buffer.store(value);
        self.call(c, "store", &[buffer], &[order], &[]);
    }

    /// Replaces the value by what `compute` makes of it. Gives the old one and the new one.
    fn exchange(
        &self,
        c: &'c Lowering,
        compute: impl FnOnce(Term<'c>) -> Term<'c>,
    ) -> (Term<'c>, Term<'c>) {
        let [old, new] = [(); 2].map(|()| c.slot(self.ty));
        // The padding of a `real(10)` is compared too, so it is better defined.
        c.fill_bytes(new, c.index(0), c.index(self.bytes as i64));
        self.call(c, "load", &[old], &[MemoryOrder::Relaxed], &[]);
        c.repeat_while(|| {
            new.store(compute(old.get()));
            let orders = [self.order, MemoryOrder::Relaxed];
            (self.call(c, "compare_exchange", &[old, new], &orders, &[Type::I8])[0] & 1).equals(0)
        });
        (old.get(), new.get())
    }

    fn update(&self, c: &'c Lowering, code: Region) -> (Term<'c>, Term<'c>) {
        let compute = |old| c.splice(code, &[old]).pop().unwrap_or(old);
        let ordering = match self.order {
            MemoryOrder::Relaxed => "monotonic",
            MemoryOrder::Acquire => "acquire",
            MemoryOrder::Release => "release",
            MemoryOrder::AcquireRelease => "acq_rel",
            MemoryOrder::Sequential => "seq_cst",
        };
        let instruction = self.instruction(c, code).and_then(|(operation, operand)| {
            Op::atomic(operation, self.address.to(Type::POINTER).value, operand, ordering)
        });
        let Some(instruction) = instruction else { return self.exchange(c, compute) };
        let old = c.make(instruction, self.ty);
        (old, compute(old))
    }

    /// The word of `llvm.atomicrmw` and its operand, if that does the whole update.
    fn instruction(&self, c: &Lowering, code: Region) -> Option<(&'static str, Value)> {
        c.read(|body| {
            let &[block] = body.blocks(code) else { return None };
            let (&[step, end], old) = (body.ops(block), body.arguments(block)[0]) else {
                return None;
            };
            let view::Binary { left, right } = body[step].try_view()?;
            let word = match body[step].kind {
                OpKind::AddI => "add",
                OpKind::SubI if left == old => "sub",
                OpKind::AndI => "_and",
                OpKind::OrI => "_or",
                OpKind::XorI => "_xor",
                OpKind::MaxSI => "max",
                OpKind::MinSI => "min",
                _ => return None,
            };
            let is_result = *body[end].try_view::<view::Yield>()?.values == [body[step].result()];
            (self.has_instructions
                && self.bytes >= 4
                && is_result
                && (left == old) != (right == old))
                .then_some((word, if left == old { right } else { left }))
        })
    }
}
