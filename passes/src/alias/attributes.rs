//! The attributes that carry alias scopes. Each is an `array<i64>` of scope numbers.

/// On a `fir.dummy_scope`: the alias scopes that start there, which make one domain.
pub const DECLARED: &str = "firabi.scopes";
/// On a load or store: the alias scopes that it is in.
pub const WITHIN: &str = "firabi.alias_scope";
/// On a load or store: the alias scopes whose accesses it cannot overlap.
pub const APART: &str = "firabi.noalias";
