//! Every pass, in the order that lowers a module.

use super::{Pass, Phase};
use crate::optimize::{
    self, concurrent_order, constant_arguments, extrema, loop_nests, runtime, sum_chains,
    temporaries, wide_vectors, wrapped_loops,
};
use crate::{alias, checks, float, gpu, host_assumptions, inline, lower, openmp, signatures};

/// Each pass is applied to the top module, and then to each `gpu.module` with its own layout.
pub const PHASES: &[Phase] = &[
    Phase::new(
        "checks",
        &[
            Pass::lowering("source-paths", lower::source_paths::run)
                .when(|options| !options.message_paths.is_empty()),
            Pass::lowering("dead-code", lower::dead_code::run),
            Pass::expansion("overflow-repairs", lower::overflow_repairs::run),
            Pass::lowering(loop_nests::directives::NAME, loop_nests::directives::run),
            Pass::lowering("checks", checks::run).when(|options| !options.checks.is_empty()),
        ],
    ),
    Phase::new(
        "outlining",
        &[
            Pass::expansion(openmp::NAME, openmp::run),
            Pass::unrecorded("gpu-kernels", gpu::kernels::run),
            Pass::expansion("gpu-device", gpu::device::run).after("gpu-kernels"),
            Pass::expansion(gpu::MEMORY, gpu::memory::run).after("gpu-kernels"),
        ],
    ),
    Phase::new(
        "expansion",
        &[
            Pass::lowering("c-descriptors", lower::c_descriptors::run),
            Pass::unrecorded("float-semantics", float::run),
            Pass::expansion("gnu-procedures", lower::gnu_procedures::run),
            Pass::lowering("stop-summary", lower::stop_summary::run)
                .after("float-semantics")
                .when(|options| options.unreported_exceptions != 0),
            Pass::optimization(concurrent_order::NAME, concurrent_order::run)
                .when(|options| options.rewrites_loops && !options.keeps_loop_order),
            Pass::expansion("do-concurrent", lower::do_concurrent::run),
            Pass::expansion("repack-arrays", lower::repack_arrays::run),
            Pass::expansion("assumed-rank", lower::assumed_rank::run),
            Pass::expansion("polymorphism", lower::polymorphism::run),
            Pass::expansion("characters", lower::characters::run),
            Pass::optimization(constant_arguments::NAME, constant_arguments::run)
                .after("float-semantics")
                .when(|options| options.copies_procedures && options.checks.is_empty()),
            Pass::expansion("procedures", lower::procedures::run),
            Pass::expansion("openmp-outlining", openmp::outlining::run).after(openmp::NAME),
            Pass::unrecorded("alias-hosts", alias::hosts::run),
            Pass::loops(loop_nests::products::NAME, loop_nests::products::run),
            Pass::optimization("small-powers", lower::small_powers::run).after("float-semantics"),
            Pass::expansion("complex", lower::complex::run).after("float-semantics"),
            Pass::expansion("llvm-intrinsics", lower::llvm_intrinsics::run),
            Pass::expansion("math", lower::math::run),
            Pass::expansion("bfloat", lower::bfloat::run),
            Pass::lowering("host-assumptions", host_assumptions::run),
            Pass::lowering("abstract-results", signatures::abstract_results).after("gpu-kernels"),
        ],
    ),
    Phase::new(
        "inlining",
        &[
            Pass::loops(temporaries::forwarded::NAME, temporaries::forwarded::run),
            Pass::loops(temporaries::assigned::NAME, temporaries::assigned::run),
            Pass::loops(temporaries::fusion::NAME, temporaries::fusion::run),
            Pass::loops(loop_nests::NAME, loop_nests::run)
                .when(|options| options.rewrites_loops && !options.keeps_loop_order),
            Pass::loops(wrapped_loops::NAME, wrapped_loops::run),
            Pass::loops(extrema::NAME, extrema::run),
            Pass::loops(loop_nests::independent::NAME, loop_nests::independent::run),
            Pass::loops(sum_chains::NAME, sum_chains::run),
            Pass::loops(runtime::implied_loops::NAME, runtime::implied_loops::run),
            Pass::unrecorded(inline::NAME, inline::run).after("float-semantics"),
            Pass::optimization("alias-selection", alias::selection::run),
        ],
    ),
    Phase::before_rewrite(
        "optimisation of runtime calls",
        &[
            Pass::optimization("assignments", runtime::assignments::run),
            Pass::optimization("records", runtime::records::run),
            Pass::optimization("allocations", runtime::allocations::run),
            Pass::optimization("constructors", runtime::constructors::run),
            Pass::optimization("copy-in-out", runtime::copy_in_out::run),
            Pass::optimization("transfers", runtime::transfers::run),
            Pass::optimization("strings", runtime::strings::run),
            Pass::optimization("array-intrinsics", runtime::array_intrinsics::run),
            Pass::optimization(runtime::value_stacks::NAME, runtime::value_stacks::run),
            Pass::optimization(
                runtime::polymorphic_scalars::NAME,
                runtime::polymorphic_scalars::run,
            ),
            Pass::optimization(runtime::random_numbers::NAME, runtime::random_numbers::run),
            Pass::optimization(runtime::unformatted_arrays::NAME, runtime::unformatted_arrays::run),
            Pass::optimization("complex-division", runtime::complex_division::run),
        ],
    ),
    Phase::new(
        "optimisation",
        &[
            Pass::optimization("guarded-maths", optimize::guarded_maths::run)
                .when(|options| options.optimize && !options.vectorizes_guarded_calls),
            Pass::optimization("runtime-effects", runtime::effects::run),
            Pass::optimization("string-loops", optimize::string_loops::run),
            Pass::loops(wide_vectors::NAME, wide_vectors::run)
                .when(|options| options.rewrites_loops && !options.keeps_vector_width),
            Pass::optimization("hoist-checks", checks::hoisting::run),
            Pass::optimization("unit-stride", optimize::unit_stride::run),
            Pass::optimization("roundings", optimize::roundings::run),
            Pass::optimization("alias-scopes", alias::scopes::run),
        ],
    ),
    Phase::new(
        "blocks and stack",
        &[
            Pass::expansion("expand-checks", checks::marks::expand),
            Pass::lowering("component-sizes", lower::component_sizes::run)
                .after("host-assumptions"),
            Pass::lowering("long-chains", lower::long_chains::run),
            Pass::lowering("allocation-checks", lower::allocation_checks::run),
            Pass::expansion("control-flow", lower::control_flow::run).after("do-concurrent"),
            Pass::expansion("stack-arrays", optimize::stack_arrays::run)
                .after("control-flow")
                .when(|options| options.stack_arrays),
            Pass::optimization("small-temporaries", optimize::small_temporaries::run)
                .after("control-flow")
                .when(|options| options.optimize && !options.stack_arrays),
            Pass::expansion("heap-arrays", lower::heap_arrays::run).after("control-flow"),
            Pass::expansion("reclaim-stack", lower::reclaim_stack::run).after("control-flow"),
            Pass::expansion("heap", lower::heap::run).after("allocation-checks"),
        ],
    ),
    Phase::new(
        "names and signatures",
        &[
            Pass::lowering("external-names", lower::external_names::run).after("gpu-kernels"),
            Pass::lowering(super::TARGET_REWRITE, signatures::target_rewrite)
                .after("abstract-results"),
            Pass::expansion("gpu-check", gpu::check::run),
            Pass::lowering("gpu-launches", gpu::launches::run).after(super::TARGET_REWRITE),
            Pass::unrecorded("forced-inlining", inline::forced::run),
            Pass::lowering(super::FUNCTION_ATTRIBUTES, alias::parameters::run),
            Pass::expansion("closure-entries", lower::closure_entries::run)
                .after(super::TARGET_REWRITE),
            Pass::expansion("alias-boundaries", alias::boundaries::run),
        ],
    ),
];
