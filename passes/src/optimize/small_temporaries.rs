//! `small-temporaries`: a temporary that is small, or turns out to be, takes a slot in the stack
//! frame and no memory from the heap. The slot is there from entry, so a loop allocates nothing.

use firabi_ir::{
    Body, Builder, Function, IntPredicate, Module, Name, Op, OpId, OpKind, Result, Rewrite,
    Successor, Type, TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Layouts;
use crate::inline::recursive_functions;
use crate::lower::dead_code;
use crate::support::expansion::may_contain;
use crate::support::temporaries::Temporaries;
use crate::support::{ALIGN, Context, for_each_definition};

/// In bytes. Slots whose lifetimes do not meet share their place, so a frame seldom grows by `total`.
struct Limits {
    /// The largest temporary of known size that moves.
    fixed: u64,
    /// The slot for one whose size is known only when the program runs.
    varying: u64,
    total: u64,
}

const USUAL: Limits = Limits { fixed: 4096, varying: 1024, total: 32 << 10 };
/// A recursive function pays for its frame at every level.
const RECURSIVE: Limits = Limits { fixed: 128, varying: 128, total: 256 };

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.layouts.target().is_gpu() || !may_contain(module, |kind| kind == OpKind::AllocMem) {
        return Ok(());
    }
    let recursive = may_recurse(module);
    for_each_definition(module, |function| {
        if !function.body.may_contain(|kind| kind == OpKind::AllocMem) {
            return Ok(());
        }
        let is_recursive = recursive.contains(&function.name);
        dead_code::remove(&mut function.body)?;
        forward_descriptors(&mut function.body)?;
        relocate(
            &mut function.body,
            if is_recursive { &RECURSIVE } else { &USUAL },
            context.layouts,
        )
    })
}

/// The functions that call themselves, and those that may through a binding or a procedure argument.
fn may_recurse(module: &Module) -> FxHashSet<Name> {
    let bodies = module.functions().map(|it| &it.body).chain(module.globals().map(|it| &it.body));
    let addressed: FxHashSet<_> = (bodies
        .filter(|it| it.may_contain(|it| it == OpKind::AddressOf)))
    .flat_map(|body| {
        body.walk(Body::ROOT).into_iter().filter_map(|op| body[op].attrs.symbol("symbol"))
    })
    .collect();
    let calls_indirectly = |function: &&Function| {
        let mut ops = function.body.walk(Body::ROOT).into_iter().map(|op| &function.body[op]);
        ops.any(|op| op.kind == OpKind::Call && op.callee().is_none())
    };
    let reachable = module.functions().filter(|function| addressed.contains(&function.name));
    let mut found = recursive_functions(module);
    found.extend(reachable.filter(calls_indirectly).map(|function| function.name));
    found
}

/// The result of an intrinsic is stored in a descriptor and loaded at once. Going round that shows
/// which allocation is freed.
fn forward_descriptors(body: &mut Body) -> Result<()> {
    let ops = body.walk(Body::ROOT);
    let is_slot =
        |op: &&Op| op.kind == OpKind::Alloca && op.attrs.ty("in_type").is_some_and(Type::is_box);
    let all = || ops.iter().map(|&op| &body[op]);
    let mut private: FxHashSet<_> = all().filter(is_slot).map(Op::result).collect();
    for op in all().filter(|op| op.kind != OpKind::Load) {
        let accessed = usize::from(op.kind == OpKind::Store);
        op.uses().take(op.uses().count() - accessed).for_each(|used| _ = private.remove(&used));
    }
    let (mut block, mut stored) = (None, FxHashMap::default());
    body.rewrite(|b, id| {
        if block.replace(b.block()) != Some(b.block()) {
            stored.clear();
        }
        let op = &b.body[id];
        if op.kind == OpKind::Store && private.contains(&op.operands[1]) {
            stored.insert(op.operands[1], op.operands[0]);
        } else if op.kind == OpKind::Load
            && let Some(&descriptor) = stored.get(&op.operands[0])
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
    // Blocks need not be in the order that they run, so all allocations go first.
    body.rewrite(|b, id| {
        let Some((unit, align)) =
            temporaries.contains(id).then(|| unit_of(&b.body[id], layouts)).flatten()
        else {
            return Ok(Rewrite::Keep);
        };
        let factors = &b.body[id].operands;
        let fixed = factors.iter().try_fold(unit, |size, &factor| {
            size.checked_mul(u64::try_from(b.body.constant_int(factor)?).ok()?)
        });
        let size = fixed.unwrap_or(limits.varying).max(1);
        if size > limits.fixed.min(left) || unit > size {
            return Ok(Rewrite::Keep);
        }
        left -= size;
        let slot = slot(b, size, align);
        let fits = fixed.is_none().then(|| fits(b, id, size / unit.max(1)));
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
        lifetime(b, OpKind::LifetimeEnd, *slot);
        Ok(Rewrite::Done)
    })
}

/// The bytes that an allocation's operands multiply, and its alignment.
fn unit_of(allocation: &Op, layouts: &Layouts) -> Option<(u64, u64)> {
    let ty = allocation.attrs.ty("in_type")?;
    let (size, align) = match *ty.element().kind() {
        TypeKind::Char { kind, len: None } => (kind.into(), 1),
        _ if !allocation.group(0).is_empty() => return None,
        _ => layouts.of(ty.element()).ok().map(|layout| (layout.size, layout.align))?,
    };
    let size = ty.extents().iter().flatten().try_fold(size, |size, &it| size.checked_mul(it))?;
    // Bytes stand for any type, as they do for `malloc`.
    Some((size, align.max(layouts.heap_alignment())))
}

fn slot(b: &mut Builder, size: u64, align: u64) -> Value {
    let ty = Type::array(Type::I8, Some(size));
    let op = Op::new(OpKind::Alloca, &[]).with("in_type", firabi_ir::Attr::of_type(ty));
    let slot =
        b.value(op.with(ALIGN, firabi_ir::Attr::int(align.into(), Type::I64)), ty.reference());
    lifetime(b, OpKind::LifetimeStart, slot);
    slot
}

fn lifetime(b: &mut Builder, marker: OpKind, slot: Value) {
    let address = b.convert(slot, Type::POINTER);
    b.push(Op::new(marker, &[address]), &[]);
}

fn fits(b: &mut Builder, allocation: OpId, most: u64) -> Value {
    let mut count = b.int(1, Type::INDEX);
    for factor in b.body[allocation].operands.clone() {
        let factor = b.convert(factor, Type::INDEX);
        count = b.binary(OpKind::MulI, count, factor);
    }
    let most = b.int(most.into(), Type::INDEX);
    b.compare(IntPredicate::Ule, count, most)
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
