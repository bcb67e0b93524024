//! `small-temporaries`: a temporary that is small, or turns out to be, takes a slot in the stack
//! frame and no memory from the heap. The slot is there from entry, so a loop allocates nothing.

use firabi_ir::{
    Body, Builder, IntPredicate, Module, Op, OpId, OpKind, Result, Rewrite, Successor, Type, Value,
    key, view,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::allocations::{Request, allocated_type};
use crate::analysis::recursion::{calls_itself, may_recurse};
use crate::analysis::temporaries::Temporaries;
use crate::analysis::users::Users;
use crate::build::dead_code::remove_dead_code;
use crate::build::expansion::may_contain;
use crate::build::slots::{fixed_slot, mark_lifetime};
use crate::context::{Context, for_each_definition};
use crate::layout::Layouts;

/// In bytes.
pub struct Limits {
    /// The largest temporary of known size that moves.
    pub fixed: u64,
    /// The slot for one whose size is known only when the program runs.
    pub varying: u64,
    /// For the slots that are in use together. LLVM lets the others share their place, from `-O1`.
    pub at_once: u64,
    pub total: u64,
}

const USUAL: Limits = Limits { fixed: 4096, varying: 1024, at_once: 32 << 10, total: 32 << 10 };
/// A function that may recurse pays for its frame at every level.
const RECURSIVE: Limits = Limits { fixed: 128, varying: 64, at_once: 128, total: 2 << 10 };

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    run_within(&USUAL, module, context)
}

/// `usual` is for the functions that cannot recurse.
pub fn run_within(usual: &Limits, module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() || !may_contain(module, |kind| kind == OpKind::AllocMem) {
        return Ok(());
    }
    let recursive = may_recurse(module);
    for_each_definition(module, |function| {
        if !function.body.may_contain(|kind| kind == OpKind::AllocMem) || calls_itself(function) {
            return Ok(());
        }
        let limits = if recursive.contains(&function.name) { &RECURSIVE } else { usual };
        let total = if context.options.optimize { limits.total } else { limits.at_once };
        remove_dead_code(&mut function.body, true)?;
        forward_descriptors(&mut function.body)?;
        relocate(&mut function.body, &Limits { total, ..*limits }, context.layouts)
    })
}

/// The result of an intrinsic is stored in a descriptor and loaded at once. Going round that shows
/// which allocation is freed.
fn forward_descriptors(body: &mut Body) -> Result<()> {
    let users = Users::new(body);
    let is_private = |&slot: &Value| {
        let is_access = |op: &Op| {
            op.kind == OpKind::Load || op.try_view().is_some_and(|it: view::Store| it.value != slot)
        };
        users.of(slot).iter().all(|&user| is_access(&body[user]))
    };
    let slots =
        body.all_ops().filter(|op| op.kind == OpKind::Alloca && allocated_type(op).is_box());
    let private: FxHashSet<_> = slots.map(Op::result).filter(is_private).collect();
    let (mut block, mut stored) = (None, FxHashMap::default());
    body.rewrite(|b, id| {
        if block.replace(b.block()) != Some(b.block()) {
            stored.clear();
        }
        if let Some(view::Store { value, address }) = b.body[id].try_view()
            && private.contains(&address)
        {
            stored.insert(address, value);
        } else if let Some(view::Load { address }) = b.body[id].try_view()
            && let Some(&descriptor) = stored.get(&address)
        {
            return Ok(b.replace(id, &[descriptor]));
        }
        Ok(Rewrite::Keep)
    })
}

/// A temporary that has a slot.
struct Moved {
    slot: Value,
    /// Whether it is in the slot this time, if it may be too large.
    fits: Option<Value>,
}

fn relocate(body: &mut Body, limits: &Limits, layouts: &Layouts) -> Result<()> {
    let temporaries = Temporaries::of(body);
    let (mut left, mut moved) = (limits.total, FxHashMap::default());
    // The sizes of the slots in use. A temporary lasts for one statement or construct, and their
    // blocks keep the order of the source.
    let mut in_use = FxHashMap::<OpId, u64>::default();
    // Blocks need not be in the order that they run, so all allocations go first.
    body.rewrite(|b, id| {
        temporaries.freed_by(id).and_then(|allocation| in_use.remove(&allocation));
        let request = temporaries.contains(id).then(|| Request::of(b.body, &b.body[id], layouts));
        let Some(Ok(request)) = request else { return Ok(Rewrite::Keep) };
        let size = request.fixed_size().unwrap_or(limits.varying).max(1);
        let room = limits.at_once - in_use.values().sum::<u64>();
        if size > limits.fixed.min(left).min(room) || request.unit > size {
            return Ok(Rewrite::Keep);
        }
        left -= size;
        in_use.insert(id, size);
        // Bytes stand for any type, as they do for `malloc`.
        let slot = slot(b, size, request.align.max(layouts.heap_alignment()));
        let fits = request.fixed_size().is_none().then(|| {
            let (wanted, size) = (request.size(b), b.int(size.into(), Type::I64));
            b.compare(IntPredicate::Ule, wanted, size)
        });
        let address = b.convert(slot, b.ty(b.body[id].result()));
        let address = fits.map_or(address, |fits| unless(b, fits, id, &[address])[0]);
        moved.insert(id, Moved { slot, fits });
        Ok(b.replace(id, &[address]))
    })?;
    body.rewrite(|b, id| {
        let Some(Moved { slot, fits }) = temporaries.freed_by(id).and_then(|it| moved.get(&it))
        else {
            return Ok(Rewrite::Keep);
        };
        if let &Some(fits) = fits {
            unless(b, fits, id, &[]);
        }
        mark_lifetime(b, OpKind::LifetimeEnd, *slot);
        Ok(Rewrite::Done)
    })
}

fn slot(b: &mut Builder, size: u64, align: u64) -> Value {
    let ty = Type::array(Type::I8, Some(size));
    let slot =
        b.value(fixed_slot(ty).marked(key::BOUNDED).having(key::ALIGN, align), ty.reference());
    mark_lifetime(b, OpKind::LifetimeStart, slot);
    slot
}

/// Runs a copy of `id` unless the condition holds. Gives its results, or else `instead`.
fn unless(b: &mut Builder, condition: Value, id: OpId, instead: &[Value]) -> Vec<Value> {
    let types = b.body.types(instead);
    let (on_heap, after) = (b.body.new_block(&[]), b.body.new_block(&types));
    b.branch_if(condition, Successor::new(after, instead), Successor::new(on_heap, &[]));
    b.start(on_heap);
    let copy = b.push(b.body[id].clone(), &types);
    b.branch(after, &b.body[copy].results.clone());
    b.start(after);
    b.body.arguments(after).to_vec()
}
