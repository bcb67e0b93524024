//! `inline`: replaces calls by their callees, from the leaves of the call graph upwards.
//!
//! `policy.rs` chooses the calls and `splice.rs` rewrites them. What is legal and what attributes mean
//! comes from [`InlineDialect`](crate::InlineDialect), which `dialects/` implements. The pass may run at any point
//! of the pipeline, and more than once.

mod dialects;
pub mod forced;

mod policy;

mod splice;
mod unused;

use std::cell::LazyCell;
use std::sync::OnceLock;

use firabi_ir::dialect::Linkage;
use firabi_ir::{
    Activity, Body, Builder, Function, Item, Module, Name, Op, OpId, Region, Result, Rewrite,
    Value, key,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::alias::gains_from_facts;
use crate::analysis::call_graph::{CallGraph, Functions, Site};
use crate::analysis::provenance::{Provenance, Storage};
use crate::analysis::recursion::may_recurse;
use crate::analysis::scope_numbers::ScopeNumbers;
use crate::build::is_helper;
use crate::context::{Call, Context, Inlining, Refusal, Remark};
use crate::flang::names;
pub use dialects::{FirInlining, GpuInlining};
use policy::{Candidate, Size};
use splice::Prepared;

pub const NAME: &str = "inline";

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.options.inlining == Inlining::Never && context.options.remarks.is_none() {
        return Ok(());
    }
    let graph = CallGraph::new(&module.items);
    let recursive = &may_recurse(module);
    let mut sizes = vec![None; module.items.len()];
    let gains: Vec<_> = module.items.iter().map(|_| OnceLock::new()).collect();
    let mut remarks = vec![Vec::new(); module.items.len()];
    for level in &graph.levels {
        // The callers' bodies leave the module, so that workers can share their callees.
        let mut bodies = vec![Body::default(); level.len()];
        swap_bodies(&mut module.items, level, &mut bodies);
        let functions = &Functions { items: &module.items, positions: &graph.positions };
        let shared =
            Shared { context, graph: &graph, recursive, functions, sizes: &sizes, gains: &gains };
        let outcomes: Vec<_> = (level.par_iter().zip(&mut bodies))
            .map(|(&position, body)| {
                let name = functions.items[position].name();
                Activity::stage(NAME).on(name, || shared.inline_into(position, body))
            })
            .collect();
        swap_bodies(&mut module.items, level, &mut bodies);
        for (&position, outcome) in level.iter().zip(outcomes) {
            let outcome = outcome?;
            (sizes[position], remarks[position]) = (Some(outcome.size), outcome.remarks);
        }
    }
    if let Some(collected) = &context.options.remarks {
        collected.list().extend(remarks.into_iter().flatten());
    }
    if context.options.inlining != Inlining::Never {
        unused::remove_private_functions(module);
    }
    Ok(())
}

/// The calls in loops that pass several arrays which, for all that the caller knows, may overlap.
fn calls_passing_targets(body: &Body, sites: &[Site]) -> FxHashSet<OpId> {
    let provenance = LazyCell::new(|| Provenance::new(body, Body::ROOT));
    let is_target = |&&passed: &&Value| {
        body.ty(passed).entity() != body.ty(passed).entity().element()
            && matches!(provenance.of(passed), Storage::Pointed | Storage::Host | Storage::Unknown)
    };
    let passes_targets = |site: &&Site| {
        site.surroundings.is_in_loop()
            && site.callee.is_some()
            && body[site.op].call_arguments().iter().filter(is_target).count() > 1
    };
    sites.iter().filter(passes_targets).map(|site| site.op).collect()
}

fn swap_bodies(items: &mut [Item], positions: &[usize], bodies: &mut [Body]) {
    for (&position, body) in positions.iter().zip(bodies) {
        if let Item::Function(function) = &mut items[position] {
            std::mem::swap(&mut function.body, body);
        }
    }
}

/// What the workers of one level share.
struct Shared<'a> {
    context: &'a Context<'a>,
    graph: &'a CallGraph,
    /// The functions that may recurse, through code in other files too.
    recursive: &'a FxHashSet<Name>,
    functions: &'a Functions<'a>,
    /// By position: the size of each definition in the earlier levels.
    sizes: &'a [Option<Size>],
    /// By position: whether the finished function gains from alias facts.
    gains: &'a [OnceLock<bool>],
}

#[derive(Default)]
struct Outcome {
    size: Size,
    remarks: Vec<Remark>,
}

/// One function while its calls are inlined.
struct Caller<'a> {
    shared: &'a Shared<'a>,
    function: &'a Function,
    is_recursive: bool,
    inlined: Size,
    allowance: u64,
    scopes: ScopeNumbers,
    passing_targets: FxHashSet<OpId>,
    hoisted: FxHashMap<Region, Vec<OpId>>,
    /// The targets of the indirect calls that are gone.
    targets: Vec<Value>,
    remarks: Vec<Remark>,
}

impl Shared<'_> {
    fn inline_into(&self, position: usize, body: &mut Body) -> Result<Outcome> {
        let Some(function) = self.functions.at(position) else { return Ok(Outcome::default()) };
        let mut caller = Caller {
            shared: self,
            function,
            is_recursive: self.graph.is_recursive[position],
            inlined: Size::default(),
            allowance: policy::allowance(body.walk(Body::ROOT).len(), self.graph.callers),
            scopes: ScopeNumbers::of(body),
            passing_targets: calls_passing_targets(body, &self.graph.sites[position]),
            hoisted: FxHashMap::default(),
            targets: Vec::new(),
            remarks: Vec::new(),
        };
        let sites: FxHashMap<_, _> =
            self.graph.sites[position].iter().map(|site| (site.op, site)).collect();
        body.rewrite(|b, op| {
            sites.get(&op).map_or(Ok(Rewrite::Keep), |site| caller.visit(b, site))
        })?;
        for (region, ops) in caller.hoisted {
            let entry = body.blocks(region)[0];
            body.ops_mut(entry).splice(..0, ops);
        }
        unused::erase_targets(body, &caller.targets)?;
        let size = Size::of(body, caller.inlined, self.context.layouts);
        Ok(Outcome { size, remarks: caller.remarks })
    }
}

impl Caller<'_> {
    fn visit(&mut self, b: &mut Builder, site: &Site) -> Result<Rewrite> {
        let Shared { context, functions, .. } = *self.shared;
        let op = &b.body[site.op].clone();
        let Some((position, callee)) = site.callee.and_then(|at| Some((at, functions.at(at)?)))
        else {
            self.remark(op, None, false, "its target is not a known function of this module");
            return Ok(Rewrite::Keep);
        };
        let call = Call {
            op,
            callee,
            caller_name: self.function.name,
            caller_attrs: &self.function.attrs,
            layouts: context.layouts,
            is_in_launch: site.surroundings.on_other_threads,
            is_rewritten: context.is_rewritten(),
            is_in_loop: site.surroundings.is_in_loop(),
            functions,
        };
        let accepted = self.choose(&call, position, site).and_then(|(reason, size)| {
            Ok((reason, size, Prepared::new(b.body, &call, &context.options.inline_dialects)?))
        });
        let (reason, size, prepared) = match accepted {
            Ok(accepted) => accepted,
            Err(refusal) => {
                self.remark(op, Some(callee), false, refusal);
                return Ok(Rewrite::Keep);
            }
        };
        let hoisted = self.hoisted.entry(site.surroundings.allocation_scope).or_default();
        let results =
            prepared.splice(b, site.surroundings.allows_branches, &mut self.scopes, hoisted)?;
        self.inlined = self.inlined.with_inlined(size);
        self.targets.extend(op.call_target());
        self.remark(op, Some(callee), true, reason);
        Ok(b.replace(site.op, &results))
    }

    /// Why the call is wanted, and the size of its callee, which is at `position`.
    fn choose(&self, call: &Call, position: usize, site: &Site) -> Result<(String, Size), Refusal> {
        let inlining = self.shared.context.options.inlining;
        Refusal::when(inlining == Inlining::Never, "inlining is off")?;
        Refusal::when(self.shared.graph.is_recursive[position], "the callee is recursive")?;
        let callee_size = (self.shared.sizes[position])
            .ok_or(Refusal::new("the callee is not defined in this module"))?;
        let Shared { context, graph, gains, .. } = *self.shared;
        let gains_from_facts = || *gains[position].get_or_init(|| gains_from_facts(call.callee));
        let candidate = Candidate {
            op: call.op,
            callee: call.callee,
            callee_size,
            inlined: self.inlined,
            allowance: self.allowance,
            is_in_loop: site.surroundings.is_in_loop(),
            is_last_chance: context.options.optimize && gains_from_facts(),
            is_only_call: graph.calls[position] == 1
                && call.callee.known_linkage() == Some(Linkage::Internal),
            loses_facts: call.is_in_loop && self.passing_targets.contains(&site.op),
            is_caller_recursive: self.is_recursive,
            may_caller_recurse: self.shared.recursive.contains(&self.function.name),
        };
        Ok((candidate.decide(inlining)?, callee_size))
    }

    fn remark(&mut self, op: &Op, callee: Option<&Function>, is_inlined: bool, why: impl ToString) {
        let is_runtime = callee.is_some_and(|callee| {
            callee.attrs.holds(key::RUNTIME)
                || names::is_runtime(callee.name)
                || is_helper(callee.name)
        });
        if self.shared.context.options.remarks.is_some() && !is_runtime {
            self.remarks.push(Remark {
                location: op.location,
                caller: self.function.name,
                callee: callee.map(|callee| callee.name),
                is_inlined,
                reason: why.to_string(),
            });
        }
    }
}
