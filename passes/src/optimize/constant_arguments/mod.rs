//! `constant-arguments`: a call that passes a small integer or a known procedure gets a copy of its callee in
//! which that is a constant. `docs/optimisation.md` says why that is sound.
//!
//! `gains.rs` finds the dummies for which this is allowed and worthwhile, and `constants.rs` finds and
//! substitutes the constants.

mod constants;
mod gains;

use firabi_ir::dialect::{Linkage, Property};
use firabi_ir::{Body, Function, Item, Module, Name, OpId, Result, key};
use rustc_hash::FxHashMap;

use crate::analysis::call_graph::CallGraph;
use crate::analysis::cost::cost;
use crate::analysis::users::Users;
use crate::context::Context;
use crate::flang::names;
use constants::Constants;
use gains::Gains;

pub const NAME: &str = "constant-arguments";

const MOST_COPIES: usize = 3;
/// The highest cost of one copy. Together they may cost this and half of the module.
const MOST_COST: u64 = 3000;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.has_devices(module) {
        return Ok(());
    }
    let graph = CallGraph::new(&module.items);
    let gains = Gains::of(&module.items, &graph);
    let room = MOST_COST + module.functions().map(cost_of).sum::<u64>() / 2;
    let mut copier = Copier { module, graph, gains, room, copies: FxHashMap::default() };
    let mut pending: Vec<_> =
        (0..copier.module.items.len()).rev().map(|at| (at, at, Constants::default())).collect();
    let mut redirected = Vec::new();
    while let Some((caller, original, given)) = pending.pop() {
        for (call, callee, constants) in copier.calls_with_constants(caller, original, &given) {
            let count = copier.module.items.len();
            let Some(copy) = copier.copy(callee, &constants)? else { continue };
            pending.extend((copy == count).then_some((copy, callee, constants)));
            redirected.push((caller, call, copy));
        }
    }
    for (caller, call, copy) in redirected {
        let name = module.items[copy].name();
        let (Item::Function(caller), Some(name)) = (&mut module.items[caller], name) else {
            continue;
        };
        let call = &mut caller.body[call];
        call.attrs.write(key::CALLEE, name);
        context.remark(call.location, NAME, "calls a copy of the procedure that has its constants");
    }
    Ok(())
}

/// Functions go by their position among the module's items.
struct Copier<'a> {
    module: &'a mut Module,
    graph: CallGraph,
    gains: Gains,
    room: u64,
    copies: FxHashMap<usize, Vec<(Constants, usize)>>,
}

impl Copier<'_> {
    /// `caller` is `original`, or the copy of it that has been `given` some constants. Its calls are the same.
    fn calls_with_constants(
        &self,
        caller: usize,
        original: usize,
        given: &Constants,
    ) -> Vec<(OpId, usize, Constants)> {
        let Item::Function(function) = &self.module.items[caller] else { return Vec::new() };
        let users = std::cell::LazyCell::new(|| Users::new(&function.body));
        let found = self.graph.sites[original].iter().filter_map(|site| {
            let (callee, call) = (site.callee?, &function.body[site.op]);
            let mut gaining = self.gains.dummies(callee).peekable();
            gaining.peek()?;
            (call.callee().is_some() && !call.attrs.has_property(Property::NoInline))
                .then_some(())?;
            let constants = Constants::passed_by(function, &users, site.op, gaining, given);
            (!constants.is_empty()).then_some((site.op, callee, constants))
        });
        found.collect()
    }

    /// Finds or makes the copy of `callee` that has these constants, unless there is no room for it.
    fn copy(&mut self, callee: usize, constants: &Constants) -> Result<Option<usize>> {
        let copies = self.copies.entry(callee).or_default();
        if let Some(known) = copies.iter().find(|it| it.0 == *constants) {
            return Ok(Some(known.1));
        }
        let Item::Function(original) = &self.module.items[callee] else { return Ok(None) };
        if copies.len() == MOST_COPIES || cost_of(original) > self.room.min(MOST_COST) {
            return Ok(None);
        }
        self.room -= cost_of(original);
        let (mut copy, at) = (original.clone(), self.module.items.len());
        let own = names::own(names::of_function(original));
        let mut free = (1..).map(|number| Name::new(&format!("{own}.constants.{number}")));
        copy.name = free.find(|it| !self.graph.positions.contains_key(it)).unwrap_or(copy.name);
        copy.attrs.write(key::INTERNAL_NAME, names::of_function(original));
        copy.attrs.write(key::LINKAGE, Linkage::Internal);
        constants.substitute(&mut copy)?;
        self.graph.positions.insert(copy.name, at);
        self.module.items.push(Item::Function(copy));
        copies.push((constants.clone(), at));
        Ok(Some(at))
    }
}

fn cost_of(function: &Function) -> u64 {
    let body = &function.body;
    body.walk(Body::ROOT).into_iter().map(|id| cost(&body[id])).sum()
}
