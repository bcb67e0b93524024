//! `heap-arrays`: large variables move from the stack to the heap, so that no stack frame is large.
//!
//! One of fixed size moves for good. One whose size is known only at run time stays on the stack when
//! it fits in what the function has left. Each call has its own memory, as before, so recursion and
//! threads are safe.
//!
//! A holder in the frame has each variable's latest address on the heap, or null. That memory is freed
//! when the stack's would be: when the function returns, when the stack pointer is restored, and, as
//! `reclaim-stack` has it, when a loop makes the variable again.

use firabi_ir::{
    Block, Body, Flow, Function, IntPredicate, Module, Op, OpId, OpKind, PointerKind, Result,
    Rewrite, Type, Value, key, view,
};
use rustc_hash::FxHashMap;

use super::{control_flow, heap};
use crate::analysis::allocations::{Request, allocated_type};
use crate::analysis::recursion::{INLINED_BYTES, calls_itself, may_recurse};
use crate::build;
use crate::build::callees::{Callees, for_each_caller};
use crate::build::expansion::replace;
use crate::build::slots::{array_allocation, fixed_slot};
use crate::build::{Code, Term};
use crate::context::Context;

/// What one call of a function may take from the stack, in bytes.
struct Limits {
    /// For all variables of fixed size.
    fixed: u64,
    /// For all others that exist at once.
    varying: i64,
}

const USUAL: Limits = Limits { fixed: 256 << 10, varying: 64 << 10 };
/// A function that may recurse pays for its frame at every level.
const RECURSIVE: Limits = Limits { fixed: 16 << 10, varying: 128 };
/// A larger variable always moves. gfortran keeps none on the stack either.
const LARGEST: u64 = 64 << 10;
/// A variable of up to this size never moves.
const SMALL: u64 = 1 << 10;

/// Further variables of a function always move, since each test of a size takes long to compile.
const MOST_TESTED: usize = 64;

/// So many holders have a slot each, which LLVM keeps in a register. The rest share an array.
const SEPARATE_HOLDERS: usize = 8;

struct Variable {
    allocation: OpId,
    request: Request,
    may_stay: bool,
    /// Whether its block can run more than once.
    may_repeat: bool,
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !context.layouts.has_c_library() && !context.options.heap_arrays {
        return Ok(());
    }
    let recursive = may_recurse(module);
    for_each_caller(module, context, |function, callees| {
        let is_recursive = recursive.contains(&function.name);
        if is_recursive && context.options.optimize {
            function.attrs.write(key::INLINED_STACK, INLINED_BYTES);
        }
        let limits = if is_recursive { &RECURSIVE } else { &USUAL };
        // The test of a size takes stack too, and is a branch at which gdb would enter the procedure.
        let is_tested =
            (context.options.optimize || context.options.stack_arrays) && !calls_itself(function);
        let limits = &Limits { varying: if is_tested { limits.varying } else { 0 }, ..*limits };
        let variables = choose(&function.body, limits, context);
        match variables.is_empty() {
            true => Ok(()),
            false => relocate(function, callees, &variables, limits),
        }
    })
}

fn choose(body: &Body, limits: &Limits, context: &Context) -> Vec<Variable> {
    let (layouts, options) = (context.layouts, context.options);
    let mut variables = Vec::new();
    for (position, &block) in body.blocks(Body::ROOT).iter().enumerate() {
        for &allocation in body.ops(block) {
            let op = &body[allocation];
            if op.kind != OpKind::Alloca
                || op.attrs.holds(key::BOUNDED)
                || op.attrs.holds(key::CUDA_ARGUMENT_DATA)
            {
                continue;
            }
            let Ok(request) = Request::of(body, op, layouts) else { continue };
            let is_array = !allocated_type(op).extents().is_empty();
            let is_asked = options.heap_arrays && !options.stack_arrays && is_array;
            let (is_candidate, may_stay) = match request.fixed_size() {
                Some(size) => (size > SMALL && layouts.has_c_library(), false),
                None => (is_asked || layouts.has_c_library(), !is_asked && limits.varying > 0),
            };
            if is_candidate && heap::can_align(request.align, layouts) {
                variables.push(Variable {
                    allocation,
                    request,
                    may_stay,
                    may_repeat: position > 0,
                });
            }
        }
    }
    // The smallest are the first to stay.
    variables.sort_by_key(|it| it.request.fixed_size());
    let mut left = limits.fixed;
    variables.retain(|variable| {
        let staying = variable.request.fixed_size().filter(|&size| size <= LARGEST.min(left));
        left -= staying.unwrap_or(0);
        staying.is_none()
    });
    variables
        .iter_mut()
        .filter(|it| it.may_stay)
        .skip(MOST_TESTED)
        .for_each(|it| it.may_stay = false);
    variables.sort_by_key(|it| it.may_repeat);
    variables
}

/// By `llvm.intr.stackrestore`: the variables that it is sure to release, by their positions. Such a
/// one lies on every path from the save, so it was made after the save.
fn released(body: &Body, variables: &[Variable]) -> FxHashMap<OpId, Vec<usize>> {
    if !body.may_contain(|kind| kind == OpKind::StackRestore) {
        return FxHashMap::default();
    }
    let places: FxHashMap<OpId, (Block, usize)> = (body.blocks(Body::ROOT).iter())
        .flat_map(|&block| body.ops(block).iter().zip(0..).map(move |(&op, at)| (op, (block, at))))
        .collect();
    let flow = Flow::new(body, Body::ROOT);
    let dominates = |earlier: OpId, later: OpId| match (places.get(&earlier), places.get(&later)) {
        (Some(earlier), Some(later)) if earlier.0 == later.0 => earlier.1 < later.1,
        (Some(earlier), Some(later)) => flow.dominates(earlier.0, later.0),
        _ => false,
    };
    let restores = places.keys().filter(|&&op| body[op].kind == OpKind::StackRestore);
    let each = restores.filter_map(|&restore| {
        let save =
            body.definer(body[restore].view::<view::StackRestore>().saved, OpKind::StackSave)?;
        let is_released = |&at: &usize| {
            let Variable { allocation, request, .. } = &variables[at];
            request.fixed_size().is_none()
                && dominates(save, *allocation)
                && dominates(*allocation, restore)
        };
        Some((restore, (0..variables.len()).filter(is_released).collect()))
    });
    each.collect()
}

fn relocate(
    function: &mut Function,
    callees: &mut Callees,
    variables: &[Variable],
    limits: &Limits,
) -> Result<()> {
    let body = &mut function.body;
    let released = released(body, variables);
    let positions: FxHashMap<_, _> = variables.iter().map(|it| it.allocation).zip(0..).collect();
    mark_declarations(body, &positions);
    let entry = body.blocks(Body::ROOT)[0];
    let frame = body.prepend(entry, function.location, |b| {
        build::write(b, callees, |c| Frame::new(c, variables))
    });
    control_flow::rewrite_keeping_form(body, |b, id| {
        if let Some(&at) = positions.get(&id) {
            return replace(b, callees, id, |c, op| {
                Ok(Some(frame.place(c, op, &variables[at], at, limits)))
            });
        }
        if b.body[id].kind.is_return() {
            build::write(b, callees, |c| frame.release_all(c));
        }
        for &at in released.get(&id).into_iter().flatten() {
            build::write(b, callees, |c| release(c, frame.holder(c, at)));
        }
        Ok(Rewrite::Keep)
    })
}

/// Debug information tells a variable from an associate name by where its memory comes from.
fn mark_declarations(body: &mut Body, moved: &FxHashMap<OpId, usize>) {
    for id in body.walk(Body::ROOT) {
        if let Some(view::Declare { address, .. }) = body[id].try_view()
            && let Some(source) = body.definer(address, OpKind::Alloca)
            && moved.contains_key(&source)
            && body[source].attrs.raw(key::UNIQUE_NAME) == body[id].attrs.raw(key::UNIQUE_NAME)
        {
            body[id].attrs.mark(key::OWN_STORAGE);
        }
    }
}

struct Frame {
    separate: Vec<Value>,
    /// The array of the other holders, and their number.
    shared: Option<(Value, usize)>,
    /// The stack pointer on entry.
    top: Option<Value>,
}

fn held() -> Type {
    Type::pointer(PointerKind::Heap, Type::I8)
}

fn stack_pointer<'c>(c: &'c Code) -> Term<'c> {
    c.op(OpKind::StackSave, &[], Type::POINTER).bytes().index()
}

fn release(c: &Code, holder: Term) {
    let address = holder.get();
    c.when(!address.is_null(), || {
        c.free(address);
        holder.store(c.null().to(held()));
    });
}

impl Frame {
    fn new(c: &Code, variables: &[Variable]) -> Self {
        let separate = variables.iter().take(SEPARATE_HOLDERS).map(|_| {
            let holder = c.slot(held());
            holder.store(c.null().to(held()));
            holder.value
        });
        let others = variables.len().saturating_sub(SEPARATE_HOLDERS);
        let shared = (others > 0).then(|| {
            let size = others as u64 * u64::from(c.layouts.target().pointer_bits() / 8);
            let words = Type::array(c.layouts.size_type(), Some(others as u64));
            let holders = c.make(fixed_slot(words).marked(key::BOUNDED), words.reference());
            c.fill_bytes(holders, c.index(0), c.index(size as i64));
            (holders.value, others)
        });
        let top = variables.iter().any(|it| it.may_stay).then(|| stack_pointer(c).value);
        Self { separate: separate.collect(), shared, top }
    }

    fn holder<'c>(&self, c: &'c Code, at: usize) -> Term<'c> {
        match (self.separate.get(at), self.shared) {
            (Some(&holder), _) => c.term(holder),
            (None, shared) => {
                let (holders, _) = shared.expect("every variable has a holder");
                shared_holder(c, holders, c.index((at - SEPARATE_HOLDERS) as i64))
            }
        }
    }

    fn release_all(&self, c: &Code) {
        self.separate.iter().for_each(|&holder| release(c, c.term(holder)));
        if let Some((holders, count)) = self.shared {
            c.repeat(c.index(count as i64), |at| release(c, shared_holder(c, holders, at)));
        }
    }

    /// The address of the variable that `op` makes.
    fn place<'c>(
        &self,
        c: &'c Code,
        op: &Op,
        variable: &Variable,
        at: usize,
        limits: &Limits,
    ) -> Term<'c> {
        let (holder, reference) = (self.holder(c, at), c.result_type(op));
        let allocate = || {
            let mut op = op.clone();
            op.kind = OpKind::AllocMem;
            let heap = Type::pointer(PointerKind::Heap, allocated_type(&op));
            let address = c.make(op, heap);
            holder.store(address.to(held()));
            address.to(reference)
        };
        if variable.may_repeat && variable.request.fixed_size().is_some() {
            // A slot of fixed size is the same one each time.
            let address = holder.get();
            return c.choose(address.is_null(), allocate, || address.to(reference));
        }
        let on_heap = || {
            if variable.may_repeat {
                c.free(holder.get());
            }
            allocate()
        };
        let Some(top) = self.top.filter(|_| variable.may_stay) else { return on_heap() };
        let size = c.value(|b| variable.request.size(b)).index();
        // The stack grows downwards on every target.
        let taken = c.term(top) - stack_pointer(c);
        let fits = !size.is_above(limits.varying)
            & (taken + size).compare(IntPredicate::Ule, limits.varying);
        let on_stack = || {
            // A size that turns out to be constant gets a slot, whether or not this branch is taken.
            let (slot, ty) =
                array_allocation(OpKind::Alloca, Type::I8, size.min(limits.varying).value);
            c.make(slot.having(key::ALIGN, variable.request.align).marked(key::BOUNDED), ty)
                .to(reference)
        };
        c.choose(fits, on_stack, on_heap)
    }
}

fn shared_holder<'c>(c: &'c Code, holders: Value, at: Term<'c>) -> Term<'c> {
    let width = i64::from(c.layouts.target().pointer_bits() / 8);
    c.term(holders).at(at * width).to(held().reference())
}
