//! `heap`: `fir.allocmem` and `fir.freemem` become calls of the C library, whose memory the runtime
//! may free too. The program stops if it gets no memory.

use firabi_abi::Os;
use firabi_ir::view::View;
use firabi_ir::{Module, Op, OpKind, Result, Rewrite, Type, key, view};

use super::control_flow;
use crate::analysis::allocations::{Request, allocated_type};
use crate::build::callees::for_each_caller;
use crate::build::expansion::{may_contain, replace};
use crate::build::{Code, Term};
use crate::context::Context;
use crate::layout::Layouts;

/// LLVM may drop an allocation of up to this many bytes that nothing reads, as if it had succeeded.
const SURE_TO_FIT: u64 = 1 << 20;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| matches!(kind, OpKind::AllocMem | OpKind::FreeMem);
    if !may_contain(module, is_wanted) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(is_wanted) {
            return Ok(());
        }
        control_flow::rewrite_keeping_form(&mut function.body, |b, id| {
            if !is_wanted(b.body[id].kind) {
                return Ok(Rewrite::Keep);
            }
            replace(b, callees, id, |c, op| match op.try_view() {
                Some(view::Free { address }) => {
                    Ok(c.call("free", &[c.term(address).bytes()], &[]).pop())
                }
                None => Ok(Some(allocate(c, op, &request_of(c, op)?, context))),
            })
        })
    })
}

pub fn can_align(align: u64, layouts: &Layouts) -> bool {
    let target = layouts.target();
    align <= layouts.heap_alignment() || target.os() != Os::Windows && !target.is_gpu()
}

fn request_of(c: &Code, op: &Op) -> Result<Request> {
    let layouts = c.layouts;
    let request =
        c.read(|body| Request::of(body, op, layouts)).map_err(|error| error.at(op.location))?;
    if can_align(request.align, layouts) {
        return Ok(request);
    }
    Err(op.location.error(format!(
        "`{}` needs an alignment of {} bytes, which the heap of {} does not give",
        allocated_type(op),
        request.align,
        layouts.target()
    )))
}

fn allocate<'c>(c: &'c Code, op: &Op, request: &Request, context: &Context) -> Term<'c> {
    let (size, bytes) = (c.value(|b| request.size(b)), [Type::I8.reference()]);
    let message = match op.attrs.or_empty(key::MUST_BE_HEAP) {
        true => "ALLOCATE found too little memory",
        false => "too little memory for a variable or a temporary",
    };
    let is_usual = request.align <= c.layouts.heap_alignment();
    // gdb enters a procedure no later than its first branch, and its variables must exist by then.
    if is_usual
        && !context.options.optimize
        && c.layouts.has_c_library()
        && !op.attrs.holds(key::MAY_FAIL)
    {
        return c.allocate_or_stop(size_t(c, size, 1), message);
    }
    let address = if is_usual {
        c.call("malloc", &[size_t(c, size, 1)], &bytes)[0]
    } else {
        let align = request.align as i64;
        c.call("aligned_alloc", &[c.size_t(c.index(align)), size_t(c, size, align)], &bytes)[0]
    };
    if op.attrs.holds(key::MAY_FAIL) {
        return address;
    }
    c.stop_if(address.is_null(), message);
    if c.layouts.has_c_library() && request.fixed_size().is_none_or(|size| size > SURE_TO_FIT) {
        keep_allocated(c, address);
    }
    address
}

/// A prefetch is a use that LLVM keeps, and through which the address does not escape. So the same
/// allocations fail at every level.
fn keep_allocated(c: &Code, address: Term) {
    let prefetch = view::Prefetch {
        address: address.value,
        is_write: false,
        is_data: true,
        locality: Some(3),
    };
    c.push(prefetch.build(), &[]);
}

/// An empty array still needs an address, or it would seem unallocated, and a size beyond the address
/// space must fail rather than wrap round.
fn size_t<'c>(c: &Code, size: Term<'c>, least: i64) -> Term<'c> {
    let size = size.max(least);
    c.size_t(match c.layouts.target().pointer_bits() {
        bits @ ..64 => size.min((1 << bits) - 1),
        _ => size,
    })
}
