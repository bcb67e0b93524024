//! An estimate of the code that an operation becomes.

use firabi_ir::{Effects, Op, OpKind};

/// Whether an operation that gives a real takes only a few cycles, unlike a division or a function.
pub fn is_quick(kind: OpKind) -> bool {
    use OpKind as K;
    matches!(kind, K::AddF | K::SubF | K::MulF | K::NegF | K::AbsF | K::NoReassoc | K::Select)
        || matches!(kind, K::Load | K::Convert | K::Constant)
}

/// About its number of instructions, without those of its regions.
pub fn cost(op: &Op) -> u64 {
    use OpKind as K;
    match op.kind {
        K::Constant | K::Undefined | K::ZeroBits | K::Absent | K::AddressOf | K::Convert => 0,
        K::Shape | K::ShapeShift | K::Shift | K::Slice | K::FieldIndex | K::NoReassoc => 0,
        K::EmboxChar | K::UnboxChar | K::CoordinateOf | K::LifetimeStart | K::LifetimeEnd => 0,
        K::Return | K::GpuReturn | K::Result | K::ScfYield | K::Branch => 0,
        K::Alloca if op.operands.is_empty() => 0,
        K::Embox | K::Rebox | K::ReboxAssumedRank => 5,
        K::Alloca | K::AllocMem | K::DoLoop | K::IterateWhile | K::DoConcurrentLoop => 10,
        _ if op.kind.effects() == Effects::Unknown => 15,
        _ => (op.kind.effects() != Effects::Marks).into(),
    }
}
