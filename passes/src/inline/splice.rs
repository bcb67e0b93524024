//! The mechanics: puts a copy of the callee in the place of one call.

use firabi_ir::view::View;
use firabi_ir::{
    Attr, Attrs, Block, Body, Builder, FunctionKind, OpId, OpKind, Origin, OriginKind, Region,
    Result, Type, Value, key, view,
};
use rustc_hash::FxHashMap;

use super::dialects::rules_for;
use crate::analysis::scope_numbers::ScopeNumbers;
use crate::context::{Call, InlineDialect, InlineDialects, InlinedBlocks, Refusal};
use crate::flang::names;

/// A legal call with its conversions, which are in blocks of their own until [`Self::splice`].
/// Dropping it leaves the caller as it was.
pub struct Prepared<'a> {
    call: &'a Call<'a>,
    dialect: &'a dyn InlineDialect,
    arguments: Conversions,
    results: Conversions,
}

/// One side of a call: its arguments or its results.
struct Conversions {
    block: Block,
    inputs: Vec<Value>,
    outputs: Vec<Value>,
    attrs: Vec<Attrs>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        body: &mut Body,
        call: &'a Call<'a>,
        dialects: &'a InlineDialects,
    ) -> Result<Self, Refusal> {
        let (op, callee) = (call.op, call.callee);
        Refusal::when(
            op.call_arguments().len() != callee.inputs().len()
                || op.results.len() != callee.results().len(),
            "the call and the callee differ in their number of arguments or results",
        )?;
        let of_call = rules_for(op.kind, dialects);
        let attrs = merged(&op.argument_attrs(), callee.argument_attrs());
        let passed = op.call_arguments().to_vec();
        let arguments = convert(body, call, of_call, passed, callee.inputs(), attrs)?;
        let attrs = merged(callee.result_attrs(), &op.result_attrs());
        let returned = callee.results().iter().map(|&ty| body.new_placeholder(ty)).collect();
        let expected = body.types(&op.results);
        let results = convert(body, call, of_call, returned, &expected, attrs)?;

        let is_gpu = matches!(callee.kind, FunctionKind::Gpu(_));
        let dialect = rules_for(if is_gpu { OpKind::GpuFunc } else { OpKind::Func }, dialects);
        of_call.check_call(call)?;
        dialect.check_region(call)?;
        for op in callee.body.all_ops() {
            rules_for(op.kind, dialects).check_op(call, op)?;
        }
        Ok(Self { call, dialect, arguments, results })
    }

    /// Builds the inlined code and gives the values that replace the call's results. `hoisted` gains
    /// the operations that belong at the start of the allocation scope.
    pub fn splice(
        self,
        b: &mut Builder,
        allows_branches: bool,
        scopes: &mut ScopeNumbers,
        hoisted: &mut Vec<OpId>,
    ) -> Result<Vec<Value>> {
        let Self { call, dialect, arguments, results } = self;
        place_all(b, arguments.block);
        let mut handlers = detached(b.body, call);
        let handled = handle(&mut handlers, &arguments.outputs, |b, at, value| {
            dialect.handle_argument(b, call, at, value, &arguments.attrs[at])
        })?;
        let handlers = handlers.block();

        let region = b.body.import_region(&call.callee.body, Body::ROOT, &mut FxHashMap::default());
        let entry = b.body.blocks(region)[0];
        let prologue = b.body.ops(handlers).to_vec();
        locate_at_call(b.body, region, call);
        b.body.ops_mut(entry).splice(..0, prologue);
        dialect.process_inlined_blocks(
            call,
            &mut InlinedBlocks { body: b.body, region, scopes, hoisted },
        );
        for (at, &value) in handled.iter().enumerate().rev() {
            let argument = b.body.remove_argument(entry, at);
            b.body.replace_value(argument, value);
        }

        let types = call.callee.results();
        let returned = match b.body.blocks(region) {
            [_] if return_of(b.body, entry).is_some() => join_one_block(b, entry),
            _ if allows_branches => join_by_branches(b, region, types),
            _ => join_as_region(b, region, types),
        };
        let handled = handle(b, &returned, |b, at, value| {
            dialect.handle_result(b, call, at, value, &results.attrs[at])
        })?;
        for (&placeholder, value) in results.inputs.iter().zip(handled) {
            b.body.replace_value(placeholder, value);
        }
        place_all(b, results.block);
        Ok(results.outputs)
    }
}

/// Where the two sides disagree on how a value is extended, the side that made it knows.
fn merged(sender: &[Attrs], receiver: &[Attrs]) -> Vec<Attrs> {
    let merge = |(sender, receiver): (&Attrs, &Attrs)| {
        let is_stated = key::EXTENSIONS.iter().any(|&name| sender.holds(name));
        let kept =
            receiver.iter().filter(|(name, _)| !is_stated || !key::EXTENSIONS.contains(name));
        kept.chain(sender.iter()).collect()
    };
    sender.iter().zip(receiver).map(merge).collect()
}

/// A builder whose block is no part of the function.
fn detached<'b>(body: &'b mut Body, call: &Call) -> Builder<'b> {
    let (region, block) = (body.new_region(), body.new_block(&[]));
    Builder::new(body, region, block, call.op.location)
}

fn convert(
    body: &mut Body,
    call: &Call,
    dialect: &dyn InlineDialect,
    inputs: Vec<Value>,
    types: &[Type],
    attrs: Vec<Attrs>,
) -> Result<Conversions, Refusal> {
    let mut b = detached(body, call);
    let mut outputs = inputs.clone();
    for ((value, &wanted), attrs) in outputs.iter_mut().zip(types).zip(&attrs) {
        let found = b.ty(*value);
        if found != wanted {
            *value = (dialect.materialize_call_conversion(&mut b, *value, wanted, attrs))
                .filter(|&converted| b.ty(converted) == wanted)
                .ok_or_else(|| Refusal::new(format!("`{found}` does not convert to `{wanted}`")))?;
        }
    }
    Ok(Conversions { block: b.block(), inputs, outputs, attrs })
}

fn handle(
    b: &mut Builder,
    values: &[Value],
    hook: impl Fn(&mut Builder, usize, Value) -> Value,
) -> Result<Vec<Value>> {
    let handle_one = |(at, &value)| {
        let handled = hook(b, at, value);
        match b.ty(handled) == b.ty(value) {
            true => Ok(handled),
            false => Err(b.location.error("an inlining hook has changed the type of a value")),
        }
    };
    values.iter().enumerate().map(handle_one).collect()
}

/// Each origin becomes `callsite("callee"(origin) at call)`.
fn locate_at_call(body: &mut Body, region: Region, call: &Call) {
    let name = Attr::string(names::of_function(call.callee));
    let at_call = call.op.location.origin;
    for op in body.walk(region) {
        let origin = &mut body[op].location.origin;
        *origin = origin.map_or(at_call, |inner| {
            let callee = Origin::new(OriginKind::Named { name, inner: Some(inner) });
            let caller = at_call.unwrap_or_else(|| Origin::new(OriginKind::Unknown));
            Some(Origin::new(OriginKind::CallSite { callee, caller }))
        });
    }
}

fn place_all(b: &mut Builder, block: Block) {
    for op in std::mem::take(b.body.ops_mut(block)) {
        b.place(op);
    }
}

pub fn return_of(body: &Body, block: Block) -> Option<OpId> {
    body.ops(block).last().copied().filter(|&op| body[op].kind.is_return())
}

fn join_one_block(b: &mut Builder, block: Block) -> Vec<Value> {
    let end = b.body.ops_mut(block).pop();
    place_all(b, block);
    end.map(|end| b.body[end].operands.to_vec()).unwrap_or_default()
}

/// Splits the call's block in two, and makes each return a branch to the second half.
fn join_by_branches(b: &mut Builder, region: Region, types: &[Type]) -> Vec<Value> {
    let (after, location) = (b.body.new_block(types), b.location);
    for (at, block) in std::mem::take(b.body.blocks_mut(region)).into_iter().enumerate() {
        if at == 0 {
            place_all(b, block)
        } else {
            b.start(block)
        }
        let block = b.block();
        if let Some(end) = return_of(b.body, block) {
            b.body.ops_mut(block).pop();
            b.location = b.body[end].location;
            b.branch(after, &b.body[end].operands.clone());
        }
    }
    b.location = location;
    b.start(after);
    b.body.arguments(after).to_vec()
}

/// A structured region has room for one block only.
fn join_as_region(b: &mut Builder, region: Region, types: &[Type]) -> Vec<Value> {
    for block in b.body.blocks(region).to_vec() {
        if let Some(end) = return_of(b.body, block) {
            b.body[end].kind = OpKind::ScfYield;
        }
    }
    let wrapper = b.push(view::ExecuteRegion { body: region }.build(), types);
    b.body[wrapper].results.to_vec()
}
