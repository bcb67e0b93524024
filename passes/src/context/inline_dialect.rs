//! What the inliner asks of a dialect.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use firabi_ir::{Attrs, Body, Builder, Function, Name, Op, OpId, Region, Type, Value};

use crate::analysis::call_graph::Functions;
use crate::analysis::scope_numbers::ScopeNumbers;
use crate::layout::Layouts;

/// Why a call stays a call. It completes "not inlined: ...".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(Cow<'static, str>);

impl Refusal {
    pub fn new(reason: impl Into<Cow<'static, str>>) -> Self {
        Self(reason.into())
    }

    pub(crate) fn when(is_refused: bool, reason: &'static str) -> Result<(), Self> {
        if is_refused { Err(Self::new(reason)) } else { Ok(()) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A call that may be inlined. Its values belong to the body of the [`Builder`] that a hook is given.
#[non_exhaustive]
pub struct Call<'a> {
    pub op: &'a Op,
    pub callee: &'a Function,
    pub caller_name: Name,
    pub caller_attrs: &'a Attrs,
    /// The target and data layout in force at the call.
    pub layouts: &'a Layouts,
    /// Whether the call stands in the body of a `gpu.launch`.
    pub is_in_launch: bool,
    /// Whether `target-rewrite` has run, so that the call states its own ABI attributes.
    pub is_rewritten: bool,
    /// Whether the call may run again in the same call of its caller.
    pub(crate) is_in_loop: bool,
    pub(crate) functions: &'a Functions<'a>,
}

impl Call<'_> {
    /// The attributes of any function in the call's module.
    pub fn attrs_of(&self, function: Name) -> Option<&Attrs> {
        self.functions.named(function).map(|function| &function.attrs)
    }
}

/// The copy of a callee's blocks, already part of the caller's body but in no operation yet.
///
/// The entry block still has the callee's arguments, and starts with whatever
/// [`InlineDialect::handle_argument`] built. The returns are still returns.
#[non_exhaustive]
pub struct InlinedBlocks<'a> {
    pub body: &'a mut Body,
    pub region: Region,
    pub(crate) scopes: &'a mut ScopeNumbers,
    pub(crate) hoisted: &'a mut Vec<OpId>,
}

impl InlinedBlocks<'_> {
    /// Puts an operation without operands, which is in no block, at the start of the nearest
    /// allocation scope around the call.
    pub fn hoist(&mut self, op: OpId) {
        self.hoisted.push(op);
    }
}

/// What is legal to inline in one dialect, and what its attributes mean.
///
/// The inlined code runs in this order: argument conversions, argument handlers, the body, result
/// handlers, result conversions. A hook builds in the block that it is given and starts no other.
/// The attributes of a position are the callee's and the call's together, and may be empty.
pub trait InlineDialect: Send + Sync {
    /// Asked of the call's dialect.
    fn check_call(&self, _call: &Call) -> Result<(), Refusal> {
        Ok(())
    }

    /// Asked of the callee's dialect, about the callee and its region as a whole.
    fn check_region(&self, _call: &Call) -> Result<(), Refusal> {
        Ok(())
    }

    /// Asked of each operation's dialect, for the operations of the callee at any depth.
    fn check_op(&self, _call: &Call, _op: &Op) -> Result<(), Refusal> {
        Ok(())
    }

    /// Converts an argument or result to `ty` where the call and the callee disagree; `None` refuses
    /// the call. Asked of the call's dialect before the checks. What it builds is dropped if the
    /// call is refused, so it must change nothing else.
    fn materialize_call_conversion(
        &self,
        _b: &mut Builder,
        _value: Value,
        _ty: Type,
        _attrs: &Attrs,
    ) -> Option<Value> {
        None
    }

    /// The value that the body sees for an argument, of the same type. Asked of the callee's dialect
    /// once inlining is certain.
    fn handle_argument(
        &self,
        _b: &mut Builder,
        _call: &Call,
        _position: usize,
        value: Value,
        _attrs: &Attrs,
    ) -> Value {
        value
    }

    /// Asked of the callee's dialect between the argument and the result handlers.
    fn process_inlined_blocks(&self, _call: &Call, _blocks: &mut InlinedBlocks) {}

    /// The value that the caller sees for a result, of the same type. Its own uses of `value` stay.
    fn handle_result(
        &self,
        _b: &mut Builder,
        _call: &Call,
        _position: usize,
        value: Value,
        _attrs: &Attrs,
    ) -> Value {
        value
    }
}

/// The [`InlineDialect`] of each dialect, by the part of an operation's name before its first dot.
/// By default that is [`GpuInlining`](crate::GpuInlining) for `gpu`, and
/// [`FirInlining`](crate::FirInlining) for all that flang prints.
#[derive(Clone, Default)]
pub struct InlineDialects(Vec<(String, Arc<dyn InlineDialect>)>);

impl InlineDialects {
    /// Replaces the implementation for a dialect such as `fir`, `func` or `gpu`.
    pub fn set(&mut self, dialect: &str, implementation: Arc<dyn InlineDialect>) {
        self.0.retain(|(name, _)| name != dialect);
        self.0.push((dialect.to_owned(), implementation));
    }

    /// The implementation that has been set for a dialect, if any.
    pub(crate) fn get(&self, dialect: &str) -> Option<&dyn InlineDialect> {
        self.0.iter().find(|(name, _)| name == dialect).map(|(_, implementation)| &**implementation)
    }
}

impl fmt::Debug for InlineDialects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}
