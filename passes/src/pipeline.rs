//! Every pass, in the order that lowers a module.

use std::time::{Duration, Instant};

use firabi_abi::Target;
use firabi_ir::{Activity, Item, Module, Result};

use crate::optimize::{self, runtime};
use crate::support::Context;
use crate::{InlineDialects, Inlining, Layouts, Remarks, alias, gpu, inline, lower, signatures};

/// Each of these is applied to the top module, and then to each `gpu.module` with its own layout.
const PASSES: &[Pass] = &[
    Pass::lowering("dead-code", lower::dead_code::run),
    Pass::optimization(gpu::KERNELS, gpu::kernels::run),
    Pass::expansion("gpu-device", gpu::device::run).after(gpu::KERNELS),
    Pass::expansion(gpu::MEMORY, gpu::memory::run).after(gpu::KERNELS),
    Pass::lowering("c-descriptors", lower::c_descriptors::run),
    Pass::optimization("float-semantics", crate::float::run),
    Pass::expansion("do-concurrent", lower::do_concurrent::run),
    Pass::expansion("repack-arrays", lower::repack_arrays::run),
    Pass::expansion("assumed-rank", lower::assumed_rank::run),
    Pass::expansion("polymorphism", lower::polymorphism::run),
    Pass::expansion("characters", lower::characters::run),
    Pass::expansion("procedures", lower::procedures::run),
    Pass::expansion("small-powers", lower::small_powers::run).when(|options| options.optimize),
    Pass::expansion("complex", lower::complex::run),
    Pass::expansion("llvm-intrinsics", lower::llvm_intrinsics::run),
    Pass::expansion("math", lower::math::run),
    Pass::expansion("bfloat", lower::bfloat::run),
    Pass::lowering("host-assumptions", crate::host_assumptions::run),
    Pass::lowering(signatures::ABSTRACT_RESULTS, signatures::abstract_results).after(gpu::KERNELS),
    Pass::optimization("alias-hosts", alias::hosts::run),
    Pass::optimization(inline::NAME, inline::run),
    Pass::speed_up("alias-selection", alias::selection::run),
    Pass::speed_up("assignments", runtime::assignments::run),
    Pass::speed_up("records", runtime::records::run),
    Pass::speed_up("allocations", runtime::allocations::run),
    Pass::speed_up("constructors", runtime::constructors::run),
    Pass::speed_up("copy-in-out", runtime::copy_in_out::run),
    Pass::speed_up("transfers", runtime::transfers::run),
    Pass::speed_up("strings", runtime::strings::run),
    Pass::speed_up("array-intrinsics", runtime::array_intrinsics::run),
    Pass::speed_up("complex-division", runtime::complex_division::run),
    Pass::speed_up("runtime-effects", runtime::effects::run),
    Pass::speed_up("string-loops", optimize::string_loops::run),
    Pass::speed_up("unit-stride", optimize::unit_stride::run),
    Pass::speed_up("roundings", optimize::roundings::run),
    Pass::speed_up("alias-scopes", alias::scopes::run),
    Pass::lowering("component-sizes", lower::component_sizes::run).after("host-assumptions"),
    Pass::lowering("long-chains", lower::long_chains::run),
    Pass::lowering("allocation-checks", lower::allocation_checks::run),
    Pass::expansion("control-flow", lower::control_flow::run).after("do-concurrent"),
    Pass::expansion("stack-arrays", lower::stack_arrays::run)
        .after("control-flow")
        .when(|options| options.stack_arrays),
    Pass::optimization("small-temporaries", optimize::small_temporaries::run)
        .after("control-flow")
        .when(|options| options.optimize && !options.stack_arrays),
    Pass::expansion("heap-arrays", lower::heap_arrays::run).after("control-flow"),
    Pass::expansion("reclaim-stack", lower::reclaim_stack::run).after("control-flow"),
    Pass::expansion("heap", lower::heap::run),
    Pass::lowering("external-names", lower::external_names::run).after(gpu::KERNELS),
    Pass::lowering(signatures::TARGET_REWRITE, signatures::target_rewrite)
        .after(signatures::ABSTRACT_RESULTS),
    Pass::expansion("gpu-check", gpu::check::run),
    Pass::lowering("gpu-launches", gpu::launches::run).after(signatures::TARGET_REWRITE),
    Pass::optimization("forced-inlining", inline::forced::run),
    Pass::lowering("function-attributes", alias::parameters::run),
    Pass::expansion("closure-entries", lower::closure_entries::run)
        .after(signatures::TARGET_REWRITE),
    Pass::optimization("alias-boundaries", alias::boundaries::run),
];

#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Module, &Context) -> Result<()>,
    /// A pass that has to come first, even when only this one is asked for.
    prerequisite: Option<&'static str>,
    is_repeatable: bool,
    is_recorded: bool,
    /// Whether it runs without being asked for by name.
    is_wanted: fn(&PassOptions) -> bool,
}

impl Pass {
    const fn lowering(name: &'static str, run: fn(&mut Module, &Context) -> Result<()>) -> Self {
        Self {
            name,
            run,
            prerequisite: None,
            is_repeatable: false,
            is_recorded: true,
            is_wanted: |_| true,
        }
    }

    /// A pass that only replaces operations where it finds them. It runs again when asked to, since
    /// another pass may have made more of them.
    const fn expansion(name: &'static str, run: fn(&mut Module, &Context) -> Result<()>) -> Self {
        Self { is_repeatable: true, ..Self::lowering(name, run) }
    }

    /// A pass that leaves no record, and runs whenever it is asked to.
    const fn optimization(
        name: &'static str,
        run: fn(&mut Module, &Context) -> Result<()>,
    ) -> Self {
        Self { is_recorded: false, ..Self::expansion(name, run) }
    }

    /// An [optimisation](Self::optimization) that is wanted from `-O1` on.
    const fn speed_up(name: &'static str, run: fn(&mut Module, &Context) -> Result<()>) -> Self {
        Self::optimization(name, run).when(|options| options.optimize)
    }

    const fn after(self, prerequisite: &'static str) -> Self {
        Self { prerequisite: Some(prerequisite), ..self }
    }

    const fn when(self, is_wanted: fn(&PassOptions) -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    fn named(name: &str) -> Option<Self> {
        PASSES.iter().find(|pass| pass.name == name).map(|pass| pass.when(|_| true))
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

/// The choices that change what the passes do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassOptions {
    /// `-O1` or above.
    pub optimize: bool,
    /// Whether an external procedure's symbol ends in an underscore.
    pub underscoring: bool,
    /// Whether larger temporaries than usual go on the stack.
    pub stack_arrays: bool,
    /// Whether even small arrays of dynamic size go on the heap. `stack_arrays` overrides it.
    pub heap_arrays: bool,
    /// Whether unused variables go even if they have source positions, which a debugger could use.
    pub drops_unused_variables: bool,
    /// `-fcomplex-arithmetic=basic`: whether a complex division may overflow on its way.
    pub limited_complex_range: bool,
    /// Whether all arithmetic heeds the rounding mode and raises exactly its own exceptions.
    pub strict_float: bool,
    /// Whether the linker may inline this module's code into another's.
    pub link_time_optimization: bool,
    /// Which calls the pass `inline` takes.
    pub inlining: Inlining,
    /// What is legal to inline, and what attributes mean.
    pub inline_dialects: InlineDialects,
    /// Where to say why each call was or was not inlined.
    pub remarks: Option<Remarks>,
    /// The GPU, such as `sm_80` or `gfx90a`, that takes the place of each `gpu.module`'s own.
    pub gpu_arch: Option<String>,
    /// Whether the host's code is dropped once the device's has been parted from it.
    pub device_only: bool,
    /// Whether the verifier runs after every pass.
    pub verify_each: bool,
}

impl Default for PassOptions {
    fn default() -> Self {
        Self {
            optimize: false,
            underscoring: true,
            stack_arrays: false,
            heap_arrays: false,
            drops_unused_variables: false,
            limited_complex_range: false,
            strict_float: false,
            link_time_optimization: false,
            inlining: Inlining::Never,
            inline_dialects: InlineDialects::default(),
            remarks: None,
            gpu_arch: None,
            device_only: false,
            verify_each: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown pass `{0}`; the passes are {all}", all = pass_names().collect::<Vec<_>>().join(", "))]
pub struct UnknownPass(String);

/// The name of every pass, in the order of [`Pipeline::lowering`].
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

/// Passes to run in order.
pub struct Pipeline(Vec<Pass>);

impl Pipeline {
    /// Whatever a module still needs before it can be emitted.
    pub fn lowering() -> Self {
        Self(PASSES.to_vec())
    }

    /// What [`Self::lowering`] has left to do after these passes. Naming `inline` moves it.
    pub fn rest(&self) -> Self {
        let is_inline = |pass: &Pass| pass.name == inline::NAME;
        let is_moved = self.0.iter().any(is_inline);
        Self(PASSES.iter().copied().filter(|pass| !(is_moved && is_inline(pass))).collect())
    }

    /// These passes, each after those that it needs. `lower` stands for [`Self::lowering`].
    pub fn named(names: &[&str]) -> Result<Self, UnknownPass> {
        let mut passes = Vec::new();
        for &name in names {
            if name == "lower" {
                passes.extend(PASSES);
                continue;
            }
            let pass = Pass::named(name).ok_or_else(|| UnknownPass(name.to_owned()))?;
            let chain = std::iter::successors(Some(pass), |pass| Pass::named(pass.prerequisite?));
            passes.extend(chain.collect::<Vec<_>>().into_iter().rev());
        }
        Ok(Self(passes))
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
        for pass in &self.0 {
            let has_run = module.has_run(pass.name);
            if has_run && !pass.is_repeatable || !(pass.is_wanted)(options) {
                continue;
            }
            let started = Instant::now();
            let is_rewritten = module.has_run(signatures::TARGET_REWRITE);
            pass.apply(module, &Context { layouts, options, is_rewritten })?;
            if !has_run && pass.is_recorded {
                module.record_run(pass.name);
            }
            timed(pass.name, started.elapsed());
            if options.verify_each {
                firabi_ir::verify(module).map_err(|error| {
                    error.location.error(format!("after the pass `{}`: {error}", pass.name))
                })?;
            }
        }
        Ok(())
    }
}
