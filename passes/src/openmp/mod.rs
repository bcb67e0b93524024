//! OpenMP, for LLVM's libomp. `docs/openmp.md` describes the design.
//!
//! `openmp` lowers every directive in place, the inner ones first. What it leaves of a `parallel`, a
//! `teams` or a `task` is a region with no data clauses, of which `openmp-outlining` makes a function.

mod atomics;
mod blocks;
mod cancellation;
mod elementwise;
mod environment;
mod loops;
mod nests;
pub mod outlining;
mod privates;
mod recipes;
mod reductions;
mod scans;
mod shares;
mod sites;
mod support;
mod target;
mod task_reductions;
mod tasks;
mod tiles;

use std::cell::RefCell;
use std::ops::Deref;

use firabi_ir::{Body, Builder, Function, Module, OpId, OpKind, Result, Rewrite, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use self::recipes::Recipes;
use self::sites::Site;
use crate::analysis::origin::{origin, origin_while};
use crate::build::callees::{Callees, for_each_caller};
use crate::build::dead_code::remove_dead_code;
use crate::build::expansion::may_contain;
use crate::build::{self, Code};
use crate::context::Context;
use crate::flang::names;

pub const NAME: &str = "openmp";

/// The emitter takes `omp.threadprivate` as it is.
fn is_directive(kind: OpKind) -> bool {
    kind.is_openmp() && kind != OpKind::OmpThreadPrivate
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if context.is_rewritten() && may_contain(module, is_directive) {
        refuse_rest(module.functions(), "must be lowered before `target-rewrite`", |_| false)?;
    }
    let recipes = &Recipes::take_from(module);
    if module.attrs.erase(key::THREADPRIVATE_NAMELIST) {
        for_each_caller(module, context, guard_namelists)?;
    }
    if !may_contain(module, OpKind::is_openmp) {
        return Ok(());
    }
    for_each_caller(module, context, |function, callees| {
        if !function.body.may_contain(OpKind::is_openmp) {
            return Ok(());
        }
        name_thread_copies(&mut function.body)?;
        tiles::set_final_indices(&mut function.body, callees)?;
        tiles::apply(&mut function.body)?;
        lower_directives(&mut function.body, callees, recipes)?;
        remove_dead_code(&mut function.body, !context.options.drops_unused_variables)?;
        let is_due = |kind| outlining::is_spawn(kind) || kind == OpKind::OmpTerminator;
        refuse_rest([&*function], "cannot stand here", is_due)
    })
}

/// flang describes a namelist once, with the addresses of the first thread's copies.
fn guard_namelists(function: &mut Function, callees: &mut Callees) -> Result<()> {
    function.body.rewrite(|b, id| {
        let entry = b.body[id].callee().and_then(|it| names::runtime_entry(it.as_str()));
        if entry.is_some_and(|it| it.ends_with("putNamelist")) {
            let message = "only the first thread can use a namelist, in a file where one has a threadprivate variable";
            build::write(b, callees, |c| c.stop_if(!support::thread(c).equals(0), message));
        }
        Ok(Rewrite::Keep)
    })
}

fn refuse_rest<'m>(
    functions: impl IntoIterator<Item = &'m Function>,
    why: &str,
    is_allowed: impl Fn(OpKind) -> bool,
) -> Result<()> {
    let mut ops = functions.into_iter().flat_map(|function| function.body.all_ops());
    let left = ops.find(|op| is_directive(op.kind) && !is_allowed(op.kind));
    left.map_or(Ok(()), |op| Err(op.location.error(format!("`{}` {why}", op.kind.name()))))
}

/// Gives each `omp.threadprivate` the address of its global itself. Only the copy stays declared, so
/// that a debugger shows no other.
fn name_thread_copies(body: &mut Body) -> Result<()> {
    let copies = body.all_ops().filter(|op| op.kind == OpKind::OmpThreadPrivate);
    let originals: FxHashSet<_> = copies.map(|op| op.view::<view::Unary>().operand).collect();
    if originals.is_empty() {
        return Ok(());
    }
    body.rewrite(|b, id| {
        let op = &b.body[id];
        if let Some(view::Declare { address, .. }) = op.try_view() {
            if b.body.defined_as(address, OpKind::OmpThreadPrivate).is_some() {
                b.body[id].attrs.mark(key::OWN_STORAGE);
            } else if originals.contains(&op.result()) {
                return Ok(b.replace(id, &[address]));
            }
        } else if op.kind == OpKind::OmpThreadPrivate {
            let mut operand = op.view::<view::Unary>().operand;
            for _ in 0..=originals.len() {
                operand = origin(b.body, operand);
                let Some(outer) = b.body.defined_as(operand, OpKind::OmpThreadPrivate) else {
                    break;
                };
                operand = outer.view::<view::Unary>().operand;
            }
            if b.body.defined_as(operand, OpKind::AddressOf).is_none() {
                return Err(b.location.error("a `threadprivate` variable must be a whole global"));
            }
            let operand = b.convert(operand, b.ty(b.body[id].result()));
            b.body[id].set_operands(&view::Unary { operand });
        }
        Ok(Rewrite::Keep)
    })
}

/// What the directives of one function share.
struct Facts<'m> {
    recipes: &'m Recipes,
    /// The descriptor in each slot that gets no other. A load of it would hide whose data it describes.
    descriptors: RefCell<FxHashMap<Value, Value>>,
    /// The declaration of each private variable, by its address.
    declarations: RefCell<FxHashMap<Value, Value>>,
    mapped_copies: FxHashMap<Value, Value>,
}

/// Writes the code of one directive.
struct Lowering<'c, 'a, 'm> {
    code: &'c Code<'a, 'm>,
    facts: &'c Facts<'c>,
    site: Site,
    refusal: RefCell<Option<String>>,
}

impl<'a, 'm> Deref for Lowering<'_, 'a, 'm> {
    type Target = Code<'a, 'm>;

    fn deref(&self) -> &Self::Target {
        self.code
    }
}

impl Lowering<'_, '_, '_> {
    /// Makes the pass fail at this directive, whatever else is written for it.
    fn refuse(&self, why: impl Into<String>) {
        self.refusal.borrow_mut().get_or_insert(why.into());
    }
}

fn lower_directives(body: &mut Body, callees: &mut Callees, recipes: &Recipes) -> Result<()> {
    let (sites, descriptors) = (sites::of(body), privates::descriptors_of_originals(body).into());
    let mapped_copies = target::mapped_copies(body);
    let facts = &Facts { recipes, descriptors, declarations: RefCell::default(), mapped_copies };
    body.rewrite(|b, id| match sites.get(&id) {
        Some(&site) => lower(b, callees, id, site, facts),
        None => Ok(Rewrite::Keep),
    })?;
    let descriptors = facts.descriptors.take();
    body.rewrite(|b, id| {
        let Some(view::Load { address }) = b.body[id].try_view() else { return Ok(Rewrite::Keep) };
        let slot = origin_while(b.body, address, |op, _| op.kind == OpKind::Declare);
        let known =
            descriptors.get(&slot).filter(|&&known| b.body.resolve(known) != b.body[id].result());
        let Some(&known) = known else { return Ok(Rewrite::Keep) };
        let known = b.convert(known, b.ty(b.body[id].result()));
        Ok(b.replace(id, &[known]))
    })
}

fn lower(
    b: &mut Builder,
    callees: &mut Callees,
    id: OpId,
    site: Site,
    facts: &Facts,
) -> Result<Rewrite> {
    use OpKind as K;
    let op = &b.body[id].clone();
    let lower: fn(&Lowering, &firabi_ir::Op) = match op.kind {
        K::OmpParallel | K::OmpTeams => blocks::team,
        K::OmpWorksharingLoop | K::OmpSimd | K::OmpDistribute | K::OmpLoop => loops::lower,
        K::OmpCanonicalLoop => tiles::plain_loop,
        K::OmpSections => blocks::sections,
        K::OmpSingle => blocks::single,
        K::OmpMaster | K::OmpMasked => blocks::masked,
        K::OmpCritical => blocks::critical,
        K::OmpOrdered => blocks::ordered,
        K::OmpBarrier => |c, _| cancellation::barrier(c, true),
        K::OmpFlush => |c, _| _ = support::FLUSH.call(c, &[]),
        K::OmpAtomicRead | K::OmpAtomicWrite | K::OmpAtomicUpdate | K::OmpAtomicCapture => {
            atomics::lower
        }
        K::OmpTask => tasks::task,
        K::OmpTaskLoop => tasks::task_loop,
        K::OmpTaskGroup => tasks::group,
        K::OmpTaskWait => tasks::wait,
        K::OmpTaskYield => |c, _| _ = support::YIELD.call_on_thread(c, &[]),
        K::OmpTarget => target::region,
        K::OmpTargetData => target::data,
        K::OmpTargetEnterData | K::OmpTargetExitData | K::OmpTargetUpdate => {
            tasks::await_dependences
        }
        // The construct around it lowers it, or it is unused once its own users are gone.
        _ => return Ok(Rewrite::Keep),
    };
    let refusal = build::write(b, callees, |code| {
        let lowering = Lowering { code, facts, site, refusal: RefCell::default() };
        lower(&lowering, op);
        lowering.refusal.into_inner()
    });
    refusal.map_or(Ok(Rewrite::Done), |why| Err(op.location.error(why)))
}
