//! `heap`: `fir.allocmem` and `fir.freemem` become calls of the C library, whose memory the runtime
//! may free too.

use firabi_abi::Os;
use firabi_ir::{
    Builder, IntPredicate, Module, Op, OpKind, Result, Rewrite, Type, TypeKind, Value,
};

use crate::Layouts;
use crate::support::Context;
use crate::support::callees::Callees;
use crate::support::expansion::{call_for_value, expand};

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| matches!(kind, OpKind::AllocMem | OpKind::FreeMem);
    expand(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        if op.kind == OpKind::FreeMem {
            let address = b.convert(op.operands[0], Type::I8.reference());
            callees.call(b, "free", &[address], &[]);
            return Ok(Rewrite::Done);
        }
        let address = allocate(b, callees, &op, context.layouts)?;
        let typed = b.convert(address, b.ty(op.result()));
        Ok(b.replace(id, &[typed]))
    })
}

fn allocate(b: &mut Builder, callees: &mut Callees, op: &Op, layouts: &Layouts) -> Result<Value> {
    let ty = op.attrs.ty("in_type").unwrap_or(Type::NONE);
    let (unit, lengths) = match *ty.element().kind() {
        TypeKind::Char { kind, len: None } => (Type::int(8 * u32::from(kind)), op.group(0)),
        _ => (ty.element(), &[][..]),
    };
    let layout = layouts.of(unit).map_err(|error| error.at(b.location))?;
    let fixed = (ty.extents().iter().flatten())
        .try_fold(layout.size, |size, &extent| size.checked_mul(extent))
        .and_then(|size| i64::try_from(size).ok())
        .ok_or_else(|| b.location.error(format!("`{ty}` is too large to allocate")))?;
    let mut size = b.int(fixed.into(), Type::I64);
    for &factor in lengths.iter().chain(op.group(1)) {
        let factor = b.convert(factor, Type::I64);
        size = b.binary(OpKind::MulI, size, factor);
    }

    let target = layouts.target();
    let bytes = Type::I8.reference();
    if layout.align <= layouts.heap_alignment() {
        let size = request(b, size, 1, layouts);
        return Ok(call_for_value(b, callees, "malloc", &[size], bytes));
    }
    if target.os() == Os::Windows || target.is_gpu() {
        return Err(b.location.error(format!(
            "`{ty}` needs an alignment of {} bytes, which the heap of {target} does not give",
            layout.align
        )));
    }
    let align = b.int(layout.align.into(), layouts.size_type());
    let size = request(b, size, layout.align, layouts);
    Ok(call_for_value(b, callees, "aligned_alloc", &[align, size], bytes))
}

/// `size` as a `size_t`. An empty array still needs an address, or it would seem unallocated, and a
/// size beyond the address space must fail rather than wrap round.
fn request(b: &mut Builder, size: Value, least: u64, layouts: &Layouts) -> Value {
    let least = b.int(least.into(), Type::I64);
    let is_empty = b.compare(IntPredicate::Slt, size, least);
    let mut size = b.select(is_empty, least, size);
    if let bits @ ..64 = layouts.target().pointer_bits() {
        let most = b.int((1 << bits) - 1, Type::I64);
        size = b.binary(OpKind::MinSI, size, most);
    }
    b.convert(size, layouts.size_type())
}
