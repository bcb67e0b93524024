//! The operations that use each value. The IR keeps no such lists, so a pass that needs them asks here.

use firabi_ir::{Body, OpId, Value};

/// It describes the body as it was when it was made.
pub struct Users(Vec<Vec<OpId>>);

impl Users {
    pub fn new(body: &Body) -> Self {
        let mut users = vec![Vec::new(); body.value_count()];
        for op in body.walk(Body::ROOT) {
            body[op].uses().for_each(|used| users[used.index()].push(op));
        }
        Self(users)
    }

    /// An operation is listed once for each use.
    pub fn of(&self, value: Value) -> &[OpId] {
        &self.0[value.index()]
    }
}
