//! The attributes that carry alias facts. A list of scopes is an `array<i64>` of their numbers.

/// On a `fir.dummy_scope`: the alias scopes that start there, which make one domain.
pub const DECLARED: &str = "firabi.scopes";
/// On a load or store: the alias scopes that it is in.
pub const WITHIN: &str = "firabi.alias_scope";
/// On a load or store: the alias scopes whose accesses it cannot overlap.
pub const APART: &str = "firabi.noalias";
/// On a function: it gains more from alias facts than from LLVM's inliner.
pub(crate) const SELECTED: &str = "firabi.wants_alias_facts";
/// On a function: it holds alias facts, so LLVM must never make a loop around its code.
#[doc(hidden)]
pub const BOUNDARY: &str = "firabi.alias_boundary";
/// On an internal procedure: two of its host's allocatables may be one.
pub(crate) const HOST_HAS_SYNONYMS: &str = "firabi.host_has_synonyms";
