//! The two passes that change signatures: `abstract-results` and `target-rewrite`.
//!
//! Each makes one [`Plan`](plan::Plan) per signature. `callee.rs` applies a plan to a definition or
//! declaration, and `caller.rs` to a call, a dispatch or a launch; both lay out the parameters
//! through `plan.rs`, so they cannot disagree. Operations are edited in place, and keep every
//! attribute that the plan does not touch.

mod callee;
mod caller;
mod extensions;
mod passing;
mod pieces;
mod plan;
mod planner;
mod variadic;

use firabi_ir::dialect::ProcedureFlags;
use firabi_ir::{Attrs, Diagnostic, Function, Item, Location, Module, Name, Result, Type, key};
use rustc_hash::FxHashMap;

use crate::context::{Context, Warnings, map_items};
use crate::flang::names::is_intrinsic;
use extensions::Unextended;
pub use passing::{Passed, PassedFor, Passing};
use planner::{Planner, Stage};
pub use variadic::variadic_calls_suit_all;

/// Results that the caller has storage for become a leading pointer: arrays, descriptors, and
/// records without `BIND(C)`. `c_ptr` and `c_funptr` return as C's pointers.
pub fn abstract_results(module: &mut Module, context: &Context) -> Result<()> {
    rewrite(module, context, Stage::AbstractResults, false)
}

/// Everything else about how values travel: hidden lengths, the host link, and the target's ABI.
pub fn target_rewrite(module: &mut Module, context: &Context) -> Result<()> {
    variadic::declare(module, context)?;
    rewrite(module, context, Stage::Target, false)
}

/// `target-rewrite` for the functions and calls that a later pass has added.
pub fn rewrite_additions(module: &mut Module, context: &Context) -> Result<()> {
    rewrite(module, context, Stage::Target, true)
}

/// A stated attribute may not suit what its argument has become.
fn unfit(location: Location, subject: &str, fault: &str) -> Diagnostic {
    location.error(format!("rewritten for this target, {subject} {fault}"))
}

/// A function as it was before the pass, which is what its users were written against.
struct Original {
    ty: Type,
    argument_attrs: Vec<Attrs>,
    result_attrs: Vec<Attrs>,
    is_bind_c: bool,
    is_kernel: bool,
    is_variadic: bool,
    /// Whether it is `BIND(C)` and defined elsewhere.
    is_foreign: bool,
    unextended: Unextended,
}

impl Original {
    fn of(function: &Function) -> Self {
        let is_bind_c =
            function.attrs.or_empty(key::FUNCTION_FLAGS).contains(ProcedureFlags::BIND_C)
                || function.attrs.holds(key::BINDC_NAME);
        Self {
            ty: function.ty(),
            argument_attrs: function.argument_attrs().to_vec(),
            result_attrs: function.result_attrs().to_vec(),
            is_bind_c,
            is_foreign: is_bind_c && function.is_declaration(),
            unextended: Unextended::of_function(function, is_bind_c),
            is_kernel: function.is_kernel(),
            is_variadic: function.attrs.or_empty(key::VARARGS),
        }
    }
}

struct Rewriter<'a> {
    planner: Planner<'a>,
    /// For launches: the planner of each `gpu.module`.
    devices: FxHashMap<Name, Planner<'a>>,
    functions: FxHashMap<Name, Original>,
    only_pending: bool,
    warnings: &'a Warnings,
}

fn rewrite(module: &mut Module, context: &Context, stage: Stage, only_pending: bool) -> Result<()> {
    let mut device_layouts = Vec::new();
    let mut functions = FxHashMap::default();
    for item in &module.items {
        match item {
            Item::GpuModule(device) => {
                device_layouts.push((device.name, context.layouts.of_gpu_module(device)?))
            }
            Item::Function(function) if is_intrinsic(function.name) => {}
            Item::Function(function)
                if !only_pending || function.attrs.holds(key::NEEDS_REWRITE) =>
            {
                functions.insert(function.name, Original::of(function));
            }
            _ => {}
        }
    }
    let devices = device_layouts
        .iter()
        .filter_map(|(name, layouts)| Some(((*name)?, Planner::new(layouts, stage))));
    let rewriter = Rewriter {
        planner: Planner::new(context.layouts, stage),
        devices: devices.collect(),
        functions,
        only_pending,
        warnings: &context.options.warnings,
    };
    map_items(module, |item| {
        let mut is_new = false;
        if let Item::Function(function) = item {
            is_new = function.attrs.erase(key::NEEDS_REWRITE);
            if let Some(original) = rewriter.functions.get(&function.name) {
                let plan = rewriter
                    .planner
                    .of_function(original)
                    .map_err(|error| error.at(function.location))?;
                callee::apply(function, &plan, context.layouts)?;
                let fits = function.check_parameters(stage == Stage::Target);
                fits.map_err(|fault| {
                    unfit(function.location, &format!("`{}`", function.name), &fault)
                })?;
            }
        }
        let Some((body, regions)) = item.code_mut() else { return Ok(()) };
        regions.iter().try_for_each(|&region| rewriter.rewrite_users(body, region, is_new))
    })
    .map(drop)
}
