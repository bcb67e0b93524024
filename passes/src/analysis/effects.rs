//! Which memory an operation reads and writes.

use firabi_ir::{Body, Effects, Op, OpKind, Value, view};

/// The addresses of an operation that does nothing but move data.
#[derive(Clone, Copy)]
pub struct Access {
    pub read: Option<Value>,
    pub written: Option<Value>,
    /// The value that it puts in memory, where anything may later find it.
    pub stored: Option<Value>,
}

impl Access {
    /// `None` for any other operation, of which [`OpKind::effects`] says all that is known.
    pub fn of(op: &Op) -> Option<Self> {
        let (read, written, stored) = match op.kind {
            OpKind::Load => (Some(op.view::<view::Load>().address), None, None),
            OpKind::Store => {
                let view::Store { value, address } = op.view();
                (None, Some(address), Some(value))
            }
            OpKind::SaveResult => {
                let view::SaveResult { value, address, .. } = op.view();
                (None, Some(address), Some(value))
            }
            OpKind::Copy => {
                let view::CopyValue { from, to, .. } = op.view();
                (Some(from), Some(to), None)
            }
            OpKind::MemCpy | OpKind::MemMove => {
                let view::CopyBytes { from, to, .. } = op.view();
                (Some(from), Some(to), None)
            }
            OpKind::MemSet => (None, Some(op.view::<view::FillBytes>().to), None),
            _ => return None,
        };
        Some(Self { read, written, stored })
    }
}

/// Whether an operation does nothing but give its results.
pub fn is_pure(op: &Op) -> bool {
    op.kind.effects() == Effects::Pure && op.regions.is_empty()
}

pub fn uses_volatile(body: &Body, op: &Op) -> bool {
    op.uses().any(|it| body.ty(it).is_volatile())
}

/// Whether an operation may write memory, not counting those nested in it.
pub fn may_write(op: &Op) -> bool {
    matches!(op.kind.effects(), Effects::Writes | Effects::Unknown)
}
