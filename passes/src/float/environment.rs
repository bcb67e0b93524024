//! Finds the functions whose arithmetic can meet the floating-point environment, and marks them
//! `strictfp`.
//!
//! A function that uses the environment is strict, and so is everything in the module that it may
//! call, since that runs under its modes and raises its flags. If it may leave a mode changed, or can
//! see the flags raised before it was entered, its callers count as users too.

use firabi_ir::dialect::{FastMath, Linkage, ProcedureFlags, Property};
use firabi_ir::{Body, Function, Item, Module, Name, Op, OpKind, Result, key};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inquiries::is_signaling_test;
use super::{shortcuts, withdraw};
use crate::analysis::origin::callee_of;
use crate::analysis::symbols::addressed;
use crate::context::for_each_definition;
use crate::flang::names;
use crate::flang::names::is_intrinsic;

/// The functions that set a mode, or clear or read the flags. flang's runtime has several of them
/// under the same name after its prefix. Raising a flag needs no care, since nothing has to see it.
#[rustfmt::skip]
const ACCESSORS: &[&str] = &[
    // C's <fenv.h>, with glibc's additions.
    "feclearexcept", "fedisableexcept", "feenableexcept", "fegetenv", "fegetexceptflag",
    "feholdexcept", "fesetenv", "fesetexceptflag", "fesetmode", "fesetround", "fetestexcept",
    "feupdateenv",
    // Windows, the BSDs and AIX.
    "_clearfp", "_control87", "_controlfp", "_controlfp_s", "_fpreset", "_statusfp", "fpgetsticky",
    "fpsetmask", "fpsetround", "fpsetsticky", "fp_enable", "fp_read_flag", "fp_swap_rnd", "fp_trap",
    // flang's runtime, and LLVM.
    "SetUnderflowMode", SET_ROUNDING, "llvm.get.fpenv", "llvm.set.fpenv", "llvm.reset.fpenv",
    "llvm.set.fpmode", "llvm.reset.fpmode", "llvm.x86.sse.ldmxcsr", "llvm.x86.sse.stmxcsr",
];

const GET_ROUNDING: &str = "llvm.get.rounding";
const SET_ROUNDING: &str = "llvm.set.rounding";

/// How far the effect of a function's own code reaches.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    #[default]
    Nowhere,
    /// Only its own operations depend on the environment, as in `ieee_rint(x, ieee_up)`.
    Itself,
    Callees,
    Callers,
}

#[derive(Default)]
struct Summary {
    reach: Reach,
    /// The functions that it calls or takes the address of.
    references: Vec<Name>,
    addresses: Vec<Name>,
    calls_indirectly: bool,
    /// Whether it calls code outside the module that could call back.
    calls_out: bool,
}

pub fn mark_strict_functions(module: &mut Module, is_all_strict: bool) -> Result<()> {
    let strict = strict_functions(module);
    for_each_definition(module, |function| {
        let is_stated = super::is_strict(function);
        if is_all_strict || is_stated || strict.contains(&function.name) {
            shortcuts::undo(&mut function.body)?;
            function.attrs.pass_through(Property::StrictFp);
            for op in function.body.walk(Body::ROOT) {
                withdraw(&mut function.body[op], FastMath::FAST);
            }
        }
        Ok(())
    })
}

fn strict_functions(module: &Module) -> FxHashSet<Name> {
    let functions: FxHashMap<_, _> = module.functions().map(|it| (it.name, it)).collect();
    let summaries: FxHashMap<Name, Summary> =
        functions.par_iter().map(|(&name, it)| (name, summarize(it, &functions))).collect();
    let having = |test: &dyn Fn(&Summary) -> bool| -> Vec<Name> {
        summaries.iter().filter(|(_, summary)| test(summary)).map(|(&name, _)| name).collect()
    };
    let local = having(&|it| it.reach == Reach::Itself);
    let mut users = having(&|it| it.reach >= Reach::Callees);
    if users.is_empty() {
        return local.into_iter().collect();
    }

    let mut escaped =
        addressed(module.items.iter().filter(|item| !matches!(item, Item::Function(_))));
    escaped.extend(summaries.values().flat_map(|it| &it.addresses));
    let mut callers: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    for (&caller, summary) in &summaries {
        summary.references.iter().for_each(|&it| callers.entry(it).or_default().push(caller));
    }
    let mut indirect_callers = having(&|it| it.calls_indirectly);
    users.extend(closure(having(&|it| it.reach == Reach::Callers), |name, pending| {
        pending.extend(callers.get(&name).into_iter().flatten());
        if escaped.contains(&name) {
            pending.append(&mut indirect_callers);
        }
    }));
    let mut exported: Vec<Name> =
        functions.values().filter(|it| is_exported(it)).map(|it| it.name).collect();
    let mut strict = closure(users, |name, pending| {
        let Some(summary) = summaries.get(&name) else { return };
        if summary.calls_indirectly || is_in_another_file(functions[&name]) {
            pending.append(&mut exported);
        }
        pending.extend(&summary.references);
        if summary.calls_indirectly || summary.calls_out {
            pending.extend(std::mem::take(&mut escaped));
        }
    });
    strict.extend(local);
    strict
}

/// `pending`, and all that `follow` adds for each name reached.
fn closure(
    mut pending: Vec<Name>,
    mut follow: impl FnMut(Name, &mut Vec<Name>),
) -> FxHashSet<Name> {
    let mut reached = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            follow(name, &mut pending);
        }
    }
    reached
}

fn summarize(function: &Function, functions: &FxHashMap<Name, &Function>) -> Summary {
    let (body, mut summary) = (&function.body, Summary::default());
    let mut calls = Vec::new();
    for op in body.all_ops() {
        match (op.kind, callee_of(body, op)) {
            (_, Some(callee)) => {
                calls.push((op, callee.as_str()));
                summary.references.push(callee);
                summary.calls_out |= functions.get(&callee).is_none_or(|it| may_call_back(it));
            }
            (OpKind::Call | OpKind::Dispatch, None) => summary.calls_indirectly = true,
            (OpKind::AddressOf, _) => summary
                .addresses
                .extend(op.attrs.read(key::SYMBOL).filter(|name| functions.contains_key(name))),
            // `ieee_quiet_lt`, `ieee_max` and their like count on comparisons that stay quiet.
            _ if is_signaling_test(op) => summary.reach = Reach::Itself,
            _ => {}
        }
    }
    summary.references.extend(&summary.addresses);
    // C's functions count as much when they are called through a pointer.
    let is_accessor_taken = summary.addresses.iter().any(|name| is_accessor(name.as_str()));
    let by_calls = if is_accessor_taken { Reach::Callers } else { reach_of(&calls) };
    summary.reach = summary.reach.max(by_calls);
    summary
}

/// The runtime calls finalisers and defined input and output, which it finds through descriptors.
fn may_call_back(callee: &Function) -> bool {
    let takes_descriptor = callee.inputs().iter().any(|ty| ty.pointee().unwrap_or(*ty).is_box());
    let takes_namelist = callee.name.as_str().ends_with("Namelist");
    is_in_another_file(callee) || callee.is_declaration() && (takes_descriptor || takes_namelist)
}

/// Unlike a library, the program's other files can call this one's procedures by name.
fn is_in_another_file(function: &Function) -> bool {
    let is_library = function.attrs.holds(key::RUNTIME)
        || is_intrinsic(function.name)
        || is_accessor(function.name.as_str())
        || ["feraiseexcept", "fegetexcept", "fegetround", "fegetmode"]
            .contains(&function.name.as_str());
    function.is_declaration() && !is_library
}

fn is_exported(function: &Function) -> bool {
    !function.is_declaration()
        && function.known_linkage() != Some(Linkage::Internal)
        && !names::is_main(function.name)
}

fn is_accessor(name: &str) -> bool {
    let overloaded = name.rsplit_once('.').map(|(stem, _)| stem);
    ACCESSORS.contains(&names::runtime_entry(name).unwrap_or(name))
        || overloaded.is_some_and(|stem| ACCESSORS.contains(&stem))
}

fn reach_of(calls: &[(&Op, &str)]) -> Reach {
    let is_from_c =
        |call: &Op| call.attrs.or_empty(key::CALL_FLAGS).contains(ProcedureFlags::BIND_C);
    // flang starts a procedure that calls the IEEE modules' subroutines by setting the caller's flags
    // aside, and ends it by restoring them and any mode that it sets, as the standard requires.
    let restores = matches!(calls, [(first, "fetestexcept"), (_, "feclearexcept"), ..]
        if !is_from_c(first));
    // `ieee_rint(x, round)` saves the mode, sets another, rounds, and puts the saved one back.
    let is_rint_from = |start: Option<usize>| {
        matches!(start.map(|start| &calls[start..]),
            Some([(save, GET_ROUNDING), (_, SET_ROUNDING), (_, rint), (restore, SET_ROUNDING), ..])
            if rint.contains("nearbyint") && *restore.call_arguments() == save.results[..])
    };
    let reach = |(at, &(call, name)): (usize, &(&Op, &str))| match name {
        SET_ROUNDING if is_rint_from(at.checked_sub(1)) || is_rint_from(at.checked_sub(3)) => {
            Reach::Itself
        }
        GET_ROUNDING => Reach::Itself,
        _ if !is_accessor(name) => Reach::Nowhere,
        _ if restores && !is_from_c(call) => Reach::Callees,
        _ => Reach::Callers,
    };
    calls.iter().enumerate().map(reach).max().unwrap_or_default()
}
