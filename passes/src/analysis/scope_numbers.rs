//! The numbers that a function's alias scopes have not taken yet.

use firabi_ir::{Body, key};

pub struct ScopeNumbers {
    next: i64,
}

impl ScopeNumbers {
    pub fn of(body: &Body) -> Self {
        let declared = body.all_ops().flat_map(|op| op.attrs.or_empty(key::DECLARED_SCOPES));
        Self { next: declared.max().map_or(0, |last| last.wrapping_add(1)) }
    }

    pub fn fresh(&mut self) -> i64 {
        let scope = self.next;
        self.next = scope.wrapping_add(1);
        scope
    }
}
