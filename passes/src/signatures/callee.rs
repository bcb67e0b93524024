//! Applies a plan to a function's declaration or definition.

use firabi_ir::{Body, Builder, Function, OpId, OpKind, Result, Rewrite, Type, Value, view};

use super::pieces;
use super::plan::{Plan, ResultWay, Role, Way};
use crate::analysis::allocations::allocated_type;
use crate::analysis::origin::origin;
use crate::layout::Layouts;

pub fn apply(function: &mut Function, plan: &Plan, layouts: &Layouts) -> Result<()> {
    let (argument_attrs, result_attrs) =
        plan.attributes(function.argument_attrs(), function.result_attrs());
    let (inputs, results) = (plan.inputs(), plan.results(function.results()));
    let is_same = inputs == function.inputs() && results == function.results();
    let old_arguments = function.arguments().to_vec();
    function.set_type(inputs, results);
    function.argument_attrs_mut().clone_from_slice(&argument_attrs);
    function.result_attrs_mut().clone_from_slice(&result_attrs);
    let Some(entry) = function.body.entry().filter(|_| !is_same) else { return Ok(()) };

    // Working from the front leaves a `gpu.func`'s attributions where they belong, at the end.
    for _ in &old_arguments {
        function.body.remove_argument(entry, 0);
    }
    let mut parts = vec![Vec::new(); old_arguments.len()];
    for (at, parameter) in plan.parameters.iter().enumerate() {
        let value = function.body.insert_argument(entry, at, parameter.slot.ty);
        if let Role::Argument { position, .. } = parameter.role {
            parts[position].push(value);
        }
    }
    function.body.prepend(entry, function.location, |b| {
        for ((&old, way), parts) in old_arguments.iter().zip(&plan.arguments).zip(&parts) {
            let value = receive(b, way, parts, b.ty(old), layouts)?;
            b.body.replace_value(old, value);
        }
        Ok(())
    })?;
    function.body.apply_replacements();
    rewrite_returns(function, plan, layouts)
}

fn receive(
    b: &mut Builder,
    way: &Way,
    parts: &[Value],
    ty: Type,
    layouts: &Layouts,
) -> Result<Value> {
    Ok(match way {
        Way::Direct(_) => pieces::recast(b, parts[0], ty),
        Way::Pieces(pieces) => pieces::join(b, parts, pieces, ty, layouts)?,
        Way::Memory { align, .. } => pieces::load_aligned(b, parts[0], ty, *align),
        Way::WithLength { .. } => pieces::join_length(b, parts[0], parts[1], ty),
    })
}

fn rewrite_returns(function: &mut Function, plan: &Plan, layouts: &Layouts) -> Result<()> {
    let (results, first_parameter) = (function.results(), function.arguments().first().copied());
    let in_place = match (&plan.result, first_parameter) {
        (ResultWay::Unchanged, _) => return Ok(()),
        (ResultWay::Buffer { .. }, Some(_)) => ResultVariable::find(&function.body),
        _ => None,
    };
    function.body.rewrite(|b, id| {
        if let (Some(variable), Some(buffer)) = (&in_place, first_parameter) {
            if id == variable.alloca {
                let address = b.convert(buffer, b.ty(b.body[id].result()));
                return Ok(b.replace(id, &[address]));
            }
            if variable.loads.contains(&id) {
                return Ok(Rewrite::Done);
            }
        }
        if !b.body[id].kind.is_return() {
            return Ok(Rewrite::Keep);
        }
        let value = b.body[id].view::<view::Yield>().values[0];
        let returned = match (&plan.result, first_parameter) {
            (ResultWay::Direct(slot), _) => vec![pieces::recast(b, value, slot.ty)],
            (ResultWay::Pieces(pieces), _) => match pieces::split(b, value, pieces, layouts)? {
                parts if parts.len() > 1 => vec![b.aggregate(&parts, results[0])],
                parts => parts,
            },
            (ResultWay::Buffer { .. }, Some(buffer)) if in_place.is_none() => {
                let buffer = b.convert(buffer, b.ty(value).reference());
                b.store(value, buffer);
                Vec::new()
            }
            _ => Vec::new(),
        };
        b.body[id].set_operands(&view::Yield { values: &returned });
        Ok(Rewrite::Keep)
    })
}

/// A local variable that every return reads at the last moment. The caller's storage can take its
/// place, and has to when its size is known only at run time.
struct ResultVariable {
    alloca: OpId,
    loads: Vec<OpId>,
}

impl ResultVariable {
    fn find(body: &Body) -> Option<Self> {
        let (uses, mut found) = (body.use_counts(), None::<Self>);
        for &block in body.blocks(Body::ROOT) {
            let Some(exit) = body.terminator(block).filter(|exit| exit.kind.is_return()) else {
                continue;
            };
            let value = exit.view::<view::Yield>().values[0];
            let load = body.definer(value, OpKind::Load).filter(|_| uses[value.index()] == 1)?;
            let alloca = body
                .definer(origin(body, body[load].view::<view::Load>().address), OpKind::Alloca)?;
            let ty = body.ty(value);
            let is_whole = allocated_type(&body[alloca]) == ty;
            let after_load = body.ops(block).iter().rev().skip(1).take_while(|&&op| op != load);
            let is_last_word = body.ops(block).contains(&load)
                && after_load.map(|&op| &body[op]).all(|op| {
                    op.regions.is_empty()
                        && !matches!(op.kind, OpKind::Store | OpKind::Copy | OpKind::Call)
                });
            let variable = found.get_or_insert(Self { alloca, loads: Vec::new() });
            if variable.alloca != alloca || !(ty.has_dynamic_size() || is_whole && is_last_word) {
                return None;
            }
            variable.loads.push(load);
        }
        found
    }
}
