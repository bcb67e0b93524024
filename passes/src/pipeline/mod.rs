//! Chooses the passes to run, and runs them. `phases.rs` lists them all in order.
//!
//! When optimising, a pass that is asked for by name runs after everything that is wanted before it,
//! so naming a pass loses no optimisation. Otherwise it runs after its prerequisites alone, and the
//! rest of the FIR stays as it was written.

mod phases;

use std::time::{Duration, Instant};

use firabi_abi::Target;
use firabi_ir::{Activity, Item, Module, Result};

use crate::context::{Context, PassFunction, PassOptions};
use crate::layout::Layouts;
use crate::{inline, signatures};

const TARGET_REWRITE: &str = "target-rewrite";
/// In every release, a module that has been through this pass is fully lowered.
const FUNCTION_ATTRIBUTES: &str = "function-attributes";

struct Phase {
    name: &'static str,
    passes: &'static [Pass],
    /// Whether its passes count on the signatures that flang wrote, and so cannot follow `target-rewrite`.
    precedes_rewrite: bool,
}

impl Phase {
    const fn new(name: &'static str, passes: &'static [Pass]) -> Self {
        Self { name, passes, precedes_rewrite: false }
    }

    const fn before_rewrite(name: &'static str, passes: &'static [Pass]) -> Self {
        Self { precedes_rewrite: true, ..Self::new(name, passes) }
    }
}

/// When a pass runs again.
#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    Never,
    Always,
    WhenNamed,
    /// When it is named, and once in each pipeline, since the options may have changed.
    InEachPipeline,
}

#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: PassFunction,
    /// A pass that has to come first, even when only this one is asked for.
    prerequisite: Option<&'static str>,
    repeats: Repeats,
    /// Whether it runs without being asked for by name.
    is_wanted: fn(&PassOptions) -> bool,
}

impl Pass {
    /// A pass that changes the module's conventions, and so must run exactly once.
    const fn lowering(name: &'static str, run: PassFunction) -> Self {
        Self { name, run, prerequisite: None, repeats: Repeats::Never, is_wanted: |_| true }
    }

    /// A pass that only replaces what it finds. Another pass may have made more of that since it ran.
    const fn expansion(name: &'static str, run: PassFunction) -> Self {
        Self { repeats: Repeats::Always, ..Self::lowering(name, run) }
    }

    /// A pass that is wanted from `-O1` on.
    const fn optimization(name: &'static str, run: PassFunction) -> Self {
        Self { repeats: Repeats::WhenNamed, ..Self::lowering(name, run) }.when(|it| it.optimize)
    }

    /// A pass that rewrites loops at the cost of more code, and so is wanted from `-O2` on.
    const fn loops(name: &'static str, run: PassFunction) -> Self {
        Self::optimization(name, run).after("alias-hosts").when(|it| it.rewrites_loops)
    }

    /// A pass whose work depends on options of its own.
    const fn unrecorded(name: &'static str, run: PassFunction) -> Self {
        Self { repeats: Repeats::InEachPipeline, ..Self::lowering(name, run) }
    }

    const fn after(self, prerequisite: &'static str) -> Self {
        Self { prerequisite: Some(prerequisite), ..self }
    }

    const fn when(self, is_wanted: fn(&PassOptions) -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    fn apply(self, module: &mut Module, context: &Context) -> Result<()> {
        Activity::stage(self.name).on(None, || (self.run)(module, context))?;
        for item in &mut module.items {
            if let Item::GpuModule(device) = item {
                let layouts = &context.layouts.of_gpu_module(device)?;
                self.apply(device, &Context { layouts, ..*context })?;
            }
        }
        Ok(())
    }
}

/// Why a pass is in a pipeline.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Named,
    /// The whole lowering, or a named pass, needs it.
    Needed,
    /// It comes before a named pass, and runs only when optimising.
    Earlier,
}

#[derive(Clone, Copy)]
struct Step {
    pass: &'static Pass,
    phase: &'static Phase,
    /// Its place among all passes.
    position: usize,
    reason: Reason,
}

impl Step {
    fn all(reason: Reason) -> impl Iterator<Item = Self> {
        let all = phases::PHASES
            .iter()
            .flat_map(|phase| phase.passes.iter().map(move |pass| (phase, pass)));
        all.enumerate().map(move |(position, (phase, pass))| Self { pass, phase, position, reason })
    }

    fn find(name: &str, reason: Reason) -> Option<Self> {
        Self::all(reason).find(|step| step.pass.name == name)
    }

    /// `done` lists the passes that this pipeline has run, and whose work is still complete.
    fn is_due(self, module: &Module, options: &PassOptions, done: &[Self]) -> bool {
        let Pass { name, repeats, is_wanted, .. } = *self.pass;
        let is_done = done.iter().any(|step| step.pass.name == name);
        let is_repeat = is_done || module.has_run(name);
        match (self.reason, repeats) {
            (_, Repeats::Never) if is_repeat => false,
            (Reason::Named, _) => true,
            (Reason::Earlier, _) => options.optimize && is_wanted(options) && !is_repeat,
            (Reason::Needed, Repeats::Always) => is_wanted(options) && !is_done,
            (Reason::Needed, _) => is_wanted(options) && !is_repeat,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown pass `{0}`; the passes are {all}", all = pass_names().collect::<Vec<_>>().join(", "))]
pub struct UnknownPass(String);

/// The name of every pass, in the order of [`Pipeline::lowering`].
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    Step::all(Reason::Needed).map(|step| step.pass.name)
}

/// Passes to run in order.
pub struct Pipeline(Vec<Step>);

impl Pipeline {
    /// Whatever a module still needs before it can be emitted.
    pub fn lowering() -> Self {
        Self(Step::all(Reason::Needed).collect())
    }

    /// What [`Self::lowering`] has left to do after these passes. Naming `inline` moves it.
    pub fn rest(&self) -> Self {
        let is_inline = |step: &Step| step.pass.name == inline::NAME;
        let is_moved = self.0.iter().any(|step| is_inline(step) && step.reason != Reason::Earlier);
        Self(Step::all(Reason::Needed).filter(|step| !(is_moved && is_inline(step))).collect())
    }

    /// These passes, each after those that it needs. `lower` stands for [`Self::lowering`].
    pub fn named(names: &[&str]) -> Result<Self, UnknownPass> {
        let mut steps = Vec::new();
        for &name in names {
            if name == "lower" {
                steps.extend(Self::lowering().0);
                continue;
            }
            let step =
                Step::find(name, Reason::Named).ok_or_else(|| UnknownPass(name.to_owned()))?;
            let is_moved =
                |it: &Step| it.pass.name == inline::NAME && names.contains(&inline::NAME);
            let earlier = Step::all(Reason::Earlier).take_while(|it| it.pass.name != name);
            steps.extend(earlier.filter(|it| !is_moved(it)));
            let prerequisite = |it: &Step| Step::find(it.pass.prerequisite?, Reason::Needed);
            let chain: Vec<_> = std::iter::successors(Some(step), prerequisite).collect();
            steps.extend(chain.into_iter().rev());
        }
        Ok(Self(steps))
    }

    /// Runs the passes on a verified module, and tells `timed` how long each took. The module
    /// records them, so that none that changes its conventions is applied twice.
    pub fn run(
        &self,
        module: &mut Module,
        target: &Target,
        options: &PassOptions,
        timed: &mut dyn FnMut(&str, Duration),
    ) -> Result<()> {
        let layouts = &Layouts::new(module, target)?;
        let is_lowered = module.has_run(FUNCTION_ATTRIBUTES);
        let (mut done, mut skipped) = (Vec::<Step>::new(), Vec::new());
        for &step @ Step { pass, phase, position, reason } in &self.0 {
            if !step.is_due(module, options, &done) {
                continue;
            }
            let is_rewritten = module.has_run(TARGET_REWRITE);
            if is_rewritten && phase.precedes_rewrite {
                if (reason == Reason::Named || !is_lowered) && !skipped.contains(&phase.name) {
                    skipped.push(phase.name);
                }
                continue;
            }
            let started = Instant::now();
            let rewrite_additions = is_rewritten.then_some(signatures::rewrite_additions as _);
            pass.apply(module, &Context { layouts, options, rewrite_additions })?;
            // Run out of its order, a pass may leave new work for the expansions that follow it.
            done.retain(|it| it.position < position || it.pass.repeats != Repeats::Always);
            done.push(step);
            if pass.repeats != Repeats::InEachPipeline && !module.has_run(pass.name) {
                module.record_run(pass.name);
            }
            timed(pass.name, started.elapsed());
            if options.verify_each {
                firabi_ir::verify(module).map_err(|error| {
                    error.location.error(format!("after the pass `{}`: {error}", pass.name))
                })?;
            }
        }
        for phase in skipped {
            let message =
                format!("the {phase} is skipped, because `{TARGET_REWRITE}` has already run");
            options.warnings.add(module.location, message);
        }
        Ok(())
    }
}
