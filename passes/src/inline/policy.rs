//! Which calls are worth inlining, and how far a function may grow.

use firabi_ir::dialect::{InlineDirective, Property};
use firabi_ir::{Body, Function, Op, Result};

use crate::analysis::allocations::fixed_slot_type;
use crate::analysis::cost::cost;
use crate::analysis::recursion::INLINED_BYTES;
use crate::context::{Inlining, Refusal};
use crate::layout::Layouts;

/// The highest cost that `auto` takes. It is low because LLVM inlines afterwards, and simplifies a
/// callee once where it would have to simplify each of our copies.
const THRESHOLD: u64 = 20;
/// Added for a call in a loop.
const LOOP_BONUS: u64 = 20;
/// The highest cost for a call that LLVM will not be allowed to inline. It is about LLVM's own.
const LAST_CHANCE_THRESHOLD: u64 = 150;
/// The highest cost for a call under `!dir$ inline`, and for such a call that is its callee's only one.
const HINT_THRESHOLD: u64 = 1000;

/// How much inlining may add to one function.
struct Bounds {
    ops: u64,
    stack_bytes: u64,
    depth: u32,
}

/// For what the user asked for.
const WIDE: Bounds = Bounds { ops: 20_000, stack_bytes: 1 << 20, depth: 24 };
/// For what `auto` chose by itself.
const NARROW: Bounds = Bounds { ops: 2_000, stack_bytes: 4 << 10, depth: 8 };
/// The operations that the callers of a module share equally, on top of [`OWN_GROWTH`].
const SHARED_OPS: u64 = 1_000_000;
/// Whatever its share, a caller may grow by this many times its own size.
const OWN_GROWTH: u64 = 10;
/// A recursive function pays for its frame at every level.
const RECURSIVE_STACK_BYTES: u64 = 1 << 10;

/// The most operations that a body of `own_ops` may gain, in a module with so many callers.
pub fn allowance(own_ops: usize, callers: usize) -> u64 {
    WIDE.ops.min(SHARED_OPS / callers.max(1) as u64 + OWN_GROWTH * own_ops as u64)
}

/// The size of a function, or of all that has been inlined into one.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// An estimate of the instructions.
    cost: u64,
    ops: u64,
    stack_bytes: u64,
    /// How many calls deep its inlined code goes.
    depth: u32,
}

impl Size {
    /// Measures a function that has gained `inlined`.
    pub fn of(body: &Body, inlined: Self, layouts: &Layouts) -> Self {
        let mut size = Self { depth: inlined.depth, ..Self::default() };
        for op in body.all_ops() {
            let slot = fixed_slot_type(op).and_then(|ty| layouts.of(ty).ok());
            size.stack_bytes = size.stack_bytes.saturating_add(slot.map_or(0, |slot| slot.size));
            size.cost += cost(op);
            size.ops += 1;
        }
        size
    }

    #[must_use]
    pub fn with_inlined(self, callee: Self) -> Self {
        Self {
            cost: self.cost + callee.cost,
            ops: self.ops + callee.ops,
            stack_bytes: self.stack_bytes.saturating_add(callee.stack_bytes),
            depth: self.depth.max(callee.depth + 1),
        }
    }
}

/// What the policy knows of one call.
pub struct Candidate<'a> {
    pub op: &'a Op,
    pub callee: &'a Function,
    pub callee_size: Size,
    /// What the caller has gained so far.
    pub inlined: Size,
    /// The most operations that it may gain.
    pub allowance: u64,
    pub is_in_loop: bool,
    /// Whether LLVM will not be allowed to inline the callee, which is to get alias facts.
    pub is_last_chance: bool,
    /// Whether this is the only call of a function that no other file can name.
    pub is_only_call: bool,
    /// Whether the caller's alias facts cannot stand in for those that the callee would lose.
    pub loses_facts: bool,
    pub is_caller_recursive: bool,
    pub may_caller_recurse: bool,
}

impl Candidate<'_> {
    /// Why the call should be inlined if that is legal, or why not.
    pub fn decide(&self, inlining: Inlining) -> Result<String, Refusal> {
        let is_directed = |directive| self.op.attrs.inline_directive().contains(directive);
        let has = |property| self.callee.attrs.has_property(property);
        Refusal::when(is_directed(InlineDirective::NEVER), "the call is marked `noinline`")?;
        let (reason, bounds) = if is_directed(InlineDirective::ALWAYS)
            || has(Property::AlwaysInline)
        {
            ("it is marked `forceinline`".to_owned(), WIDE)
        } else if inlining == Inlining::All {
            ("`--inline all` asks for it".to_owned(), WIDE)
        } else if is_directed(InlineDirective::HINT) || has(Property::InlineHint) {
            (self.weigh(HINT_THRESHOLD)?, WIDE)
        } else if self.may_caller_recurse && self.callee_size.stack_bytes > INLINED_BYTES {
            return Err(Refusal::new(format!(
                "the caller may recurse, and the callee takes more than {INLINED_BYTES} bytes of stack"
            )));
        } else if self.is_last_chance {
            Refusal::when(self.loses_facts, "its loops would lose their alias facts")?;
            let threshold = if self.is_only_call { HINT_THRESHOLD } else { LAST_CHANCE_THRESHOLD };
            (self.weigh(threshold)?, NARROW)
        } else {
            (self.weigh(THRESHOLD + if self.is_in_loop { LOOP_BONUS } else { 0 })?, NARROW)
        };
        self.check_growth(&bounds).map(|()| reason)
    }

    fn weigh(&self, threshold: u64) -> Result<String, Refusal> {
        let cost = self.callee_size.cost;
        match cost <= threshold {
            true => Ok(format!("its cost of {cost} is within the threshold of {threshold}")),
            false => Err(Refusal::new(format!(
                "its cost of {cost} is over the threshold of {threshold}"
            ))),
        }
    }

    fn check_growth(&self, bounds: &Bounds) -> Result<(), Refusal> {
        let grown = self.inlined.with_inlined(self.callee_size);
        let stack_bytes =
            if self.is_caller_recursive { RECURSIVE_STACK_BYTES } else { bounds.stack_bytes };
        let ops = bounds.ops.min(self.allowance);
        let exceeded = if grown.ops > ops {
            format!("the caller would grow by more than {ops} operations")
        } else if self.callee_size.stack_bytes > 0 && grown.stack_bytes > stack_bytes {
            format!("the caller's stack frame would grow by more than {stack_bytes} bytes")
        } else if self.callee_size.depth >= bounds.depth {
            format!("inlined calls would nest more than {} deep", bounds.depth)
        } else {
            return Ok(());
        };
        Err(Refusal::new(exceeded))
    }
}
