//! Applies a plan to the users of a function: calls, dispatches, launches and `address_of`.

use firabi_ir::dialect::ProcedureFlags;
use firabi_ir::{
    Attrs, Body, Builder, Definition, Name, Op, OpId, OpKind, Region, Result, Rewrite, Type, Value,
    key, view,
};
use rustc_hash::FxHashMap;

use super::extensions::Unextended;
use super::plan::{Plan, ResultWay, Role, Way};
use super::planner::{Request, Stage};
use super::{Original, Rewriter, pieces, planner, unfit, variadic};
use crate::analysis::effects::is_pure;
use crate::analysis::origin::{before_conversion, callee_of, symbol_behind};
use crate::build::slots::{aligned_slot, spill};
use crate::flang::names::is_intrinsic;
use crate::layout::Layouts;

impl Rewriter<'_> {
    /// With `is_new`, the whole body has been added since `target-rewrite` ran.
    pub(super) fn rewrite_users(
        &self,
        body: &mut Body,
        region: Region,
        is_new: bool,
    ) -> Result<()> {
        let mut destinations = result_destinations(body, region);
        let mut forwarded = None;
        body.rewrite_in(region, |b, id| {
            let op = &mut b.body[id];
            let is_user =
                matches!(op.kind, OpKind::Call | OpKind::Dispatch | OpKind::GpuLaunchFunc);
            match op.kind {
                OpKind::AddressOf => return self.address_of(b, id),
                OpKind::SaveResult if forwarded == Some(id) => return Ok(Rewrite::Done),
                _ if !is_user
                    || self.only_pending && !op.attrs.erase(key::NEEDS_REWRITE) && !is_new
                    || op.callee().is_some_and(is_intrinsic) =>
                {
                    return Ok(Rewrite::Keep);
                }
                _ => {}
            }
            let destination = destinations.remove(&id);
            let uses_destination = self.call(
                b,
                id,
                destination
                    .map(|save| b.body.resolve(b.body[save].view::<view::SaveResult>().address)),
            )?;
            forwarded = destination.filter(|_| uses_destination);
            Ok(Rewrite::Done)
        })
    }

    /// The address gets the function's new type, and is converted back for those who use it.
    fn address_of(&self, b: &mut Builder, id: OpId) -> Result<Rewrite> {
        let Some(function) =
            b.body[id].attrs.read(key::SYMBOL).and_then(|name| self.functions.get(&name))
        else {
            return Ok(Rewrite::Keep);
        };
        let plan = self.planner.of_function(function).map_err(|error| error.at(b.location))?;
        let (old, ty) = (b.body[id].result(), plan.function_type(function.ty));
        if ty == function.ty {
            return Ok(Rewrite::Keep);
        }
        b.body.set_results(id, &[ty]);
        b.place(id);
        let converted = b.convert(b.body[id].result(), b.ty(old));
        b.body.replace_value(old, converted);
        Ok(Rewrite::Done)
    }

    /// Rewrites and places a call. Says whether its result went straight to `destination`.
    fn call(&self, b: &mut Builder, id: OpId, destination: Option<Value>) -> Result<bool> {
        let named = self.named_arguments(b, id)?;
        if let Some(named) = named.filter(|_| self.planner.stage == Stage::Target) {
            variadic::adapt_arguments(b, id, named, self.planner.layouts);
        }
        let op = &b.body[id];
        let (inputs, results) = (b.body.types(op.call_arguments()), b.body.types(&op.results));
        let own_type = Type::function(inputs, results.clone());
        let direct = op.callee().and_then(|name| self.functions.get(&name));
        let callee = direct.or_else(|| self.known_target(b.body, op, own_type));
        let (mut argument_attrs, mut result_attrs) = (op.argument_attrs(), op.result_attrs());
        if let Some(callee) = callee.filter(|_| self.planner.stage == Stage::Target) {
            inherit(&mut argument_attrs, &callee.argument_attrs);
            inherit(&mut result_attrs, &callee.result_attrs);
        }
        let planner = self.device_of(op).unwrap_or(&self.planner);
        let is_bind_c = op.attrs.or_empty(key::CALL_FLAGS).contains(ProcedureFlags::BIND_C);
        let request = match callee.map(Request::of) {
            Some(request) if named.is_some() => Request {
                ty: own_type,
                host_link: planner::host_link(&argument_attrs),
                named,
                ..request
            },
            Some(request) => request,
            None => Request {
                ty: own_type,
                is_bind_c,
                unextended: Unextended::of_indirect_call(is_bind_c),
                is_kernel: op.kind == OpKind::GpuLaunchFunc && self.device_of(op).is_some(),
                host_link: planner::host_link(&argument_attrs),
                named,
            },
        };
        let plan = planner.plan(request).map_err(|error| error.at(b.location))?;
        match named {
            None => self.warn_if_variadic(b, id, &plan),
            Some(named) if b.body[id].callee().is_none() => {
                b.body[id].attrs.write(key::NAMED_ARGUMENTS, plan.parameters_before(named) as u64);
            }
            Some(_) => {}
        }
        let (argument_attrs, result_attrs) = plan.attributes(&argument_attrs, &result_attrs);
        let uses_destination = apply(b, id, &plan, destination, planner.layouts)?;
        b.body[id].set_argument_attrs(argument_attrs);
        b.body[id].set_result_attrs(result_attrs);
        let fits = b.body[id].check_parameters(b.body, self.planner.stage == Stage::Target);
        fits.map_err(|fault| unfit(b.location, "this call", &fault)).map(|()| uses_destination)
    }

    /// If the call is variadic, how many of its arguments come before the `...`.
    fn named_arguments(&self, b: &Builder, id: OpId) -> Result<Option<usize>> {
        let call = &b.body[id];
        let declared = || {
            let callee = self.functions.get(&callee_of(b.body, call)?)?;
            callee.is_variadic.then_some(callee.argument_attrs.len())
        };
        let stated = call.attrs.read(key::NAMED_ARGUMENTS).filter(|_| call.call_target().is_some());
        match stated.map(|named| named as usize).or_else(declared) {
            Some(named) if named > call.call_arguments().len() => Err(b
                .location
                .error(format!("this call lacks some of the {named} arguments before `...`"))),
            named => Ok(named),
        }
    }

    fn warn_if_variadic(&self, b: &Builder, id: OpId, plan: &Plan) {
        let is_foreign = |name: &Name| self.functions.get(name).is_some_and(|it| it.is_foreign);
        if let Some((signature, _)) = &plan.basis
            && let Some(callee) = callee_of(b.body, &b.body[id]).filter(is_foreign)
            && let Some(warning) =
                variadic::warning(callee, signature, self.planner.layouts.target())
        {
            self.warnings.add(b.location, warning);
        }
    }

    /// The function behind an indirect call, if it is called by its own type.
    fn known_target(&self, body: &Body, call: &Op, ty: Type) -> Option<&Original> {
        self.functions
            .get(&symbol_behind(body, call.call_target()?)?)
            .filter(|function| function.ty == ty)
    }

    fn device_of(&self, launch: &Op) -> Option<&planner::Planner<'_>> {
        self.devices.get(&launch.kernel()?.0).filter(|_| launch.kind == OpKind::GpuLaunchFunc)
    }
}

/// A call does not inherit its callee's attributes in LLVM, so it gets those of the ABI here.
fn inherit(at_call: &mut [Attrs], at_callee: &[Attrs]) {
    for (ours, theirs) in at_call.iter_mut().zip(at_callee).filter(|(_, theirs)| !theirs.is_empty())
    {
        let names_a_type = [key::BYVAL, key::BYREF, key::SRET].iter().any(|&it| theirs.holds(it));
        let is_wanted =
            |name| key::ABI.contains(&name) || names_a_type && name == key::POINTEE_ALIGN.name();
        ours.extend(theirs.iter().filter(|it| is_wanted(it.0)));
    }
}

fn apply(
    b: &mut Builder,
    id: OpId,
    plan: &Plan,
    destination: Option<Value>,
    layouts: &Layouts,
) -> Result<bool> {
    let (old_arguments, old_results) =
        (b.body[id].call_arguments().to_vec(), b.body[id].results.clone());
    let old_types = b.body.types(&old_results);
    let sent =
        old_arguments.iter().zip(&plan.arguments).map(|(&value, way)| send(b, value, way, layouts));
    let parts = sent.collect::<Result<Vec<_>>>()?;
    let mut buffer = None;
    let mut destination = destination.filter(|_| matches!(plan.result, ResultWay::Buffer { .. }));
    if let ResultWay::Buffer { slot, align } = &plan.result {
        // `sret` promises that the callee has no other way to the memory, and an alignment.
        destination = destination.filter(|_| !slot.attrs.holds(key::SRET));
        if destination.is_none() && old_types[0].has_dynamic_size() {
            return Err(b
                .location
                .error("a result of unknown size must go straight to a `fir.save_result`"));
        }
        let storage = destination.unwrap_or_else(|| aligned_slot(b, old_types[0], *align));
        buffer = Some((storage, b.convert(storage, slot.ty)));
    }
    let arguments: Vec<_> = (plan.parameters.iter())
        .filter_map(|parameter| match parameter.role {
            Role::Result => buffer.map(|(_, passed)| passed),
            Role::Argument { position, part } => Some(parts[position][part]),
        })
        .collect();
    let results = plan.results(&old_types);
    if let Some(target) = b.body[id].call_target() {
        let ty = Type::function(b.body.types(&arguments), results.clone());
        // This undoes the conversion that `address_of` has left.
        let original = Some(before_conversion(b.body, target)).filter(|&it| b.ty(it) == ty);
        let target = original.unwrap_or_else(|| b.convert(target, ty));
        b.body[id].set_call_target(target);
    }
    b.body[id].set_call_arguments(&arguments);
    move_passed_object(&mut b.body[id], plan);
    b.place(id);
    if results == old_types {
        return Ok(false);
    }

    b.body.set_results(id, &results);
    let (returned, ty) = (b.body[id].results.to_vec(), old_types[0]);
    let value = match (&plan.result, buffer) {
        _ if destination.is_some() => return Ok(true),
        (_, Some((storage, _))) => b.load(storage),
        (ResultWay::Implied, _) => pieces::join_length(b, old_arguments[0], old_arguments[1], ty),
        (ResultWay::Pieces(pieces), _) => {
            let parts = if pieces.len() > 1 {
                (0..pieces.len()).map(|at| b.extract(returned[0], at)).collect()
            } else {
                returned
            };
            pieces::join(b, &parts, pieces, ty, layouts)?
        }
        _ => pieces::recast(b, returned[0], ty),
    };
    b.body.replace_value(old_results[0], value);
    Ok(false)
}

fn send(b: &mut Builder, value: Value, way: &Way, layouts: &Layouts) -> Result<Vec<Value>> {
    Ok(match way {
        Way::Direct(slot) if slot.ty.is_address() => vec![value],
        Way::Direct(slot) => vec![pieces::recast(b, value, slot.ty)],
        Way::Pieces(pieces) => pieces::split(b, value, pieces, layouts)?,
        Way::WithLength { address, length } => {
            pieces::split_length(b, value, address.ty, length.ty)
        }
        Way::Memory { slot, align } => {
            let copy = spill(b, value, *align);
            vec![b.convert(copy, slot.ty)]
        }
    })
}

fn move_passed_object(dispatch: &mut Op, plan: &Plan) {
    let Some(old) = dispatch.attrs.read(key::PASSED_OBJECT) else { return };
    let role = Role::Argument { position: old as usize, part: 0 };
    if let Some(new) = plan.parameters.iter().position(|parameter| parameter.role == role) {
        dispatch.attrs.write(key::PASSED_OBJECT, new as i32);
    }
}

/// For each call whose result only goes to memory that exists before the call, its `fir.save_result`.
fn result_destinations(body: &Body, region: Region) -> FxHashMap<OpId, OpId> {
    let mut destinations = FxHashMap::default();
    if !body.may_contain(|kind| kind == OpKind::SaveResult) {
        return destinations;
    }
    let ops = body.walk(region);
    let mut uses = vec![0_u32; body.value_count()];
    ops.iter().flat_map(|&op| body[op].uses()).for_each(|value| uses[value.index()] += 1);
    for (at, &save) in
        ops.iter().enumerate().filter(|&(_, &op)| body[op].kind == OpKind::SaveResult)
    {
        let view::SaveResult { value, address, .. } = body[save].view();
        let is_passable = |op: OpId| is_pure(&body[op]) && !body[op].results.contains(&address);
        let before = ops[..at].iter().rev().find(|&&op| !is_passable(op));
        if let Some(&call) = before.filter(|&&op| {
            body.definition(value) == Definition::Result(op) && uses[value.index()] == 1
        }) {
            destinations.insert(call, save);
        }
    }
    destinations
}
