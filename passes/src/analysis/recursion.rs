//! Which functions may be active more than once, and so pay for their stack frame at every level.
//!
//! Code that the module does not show is taken to call everything that it can name or was given.

use firabi_ir::dialect::{Linkage, ProcedureFlags};
use firabi_ir::{Body, Function, Module, Name, Op, OpKind, Type, Value, key};
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::origin::{before_conversion, callee_of};
use super::symbols::addressed;
use crate::flang::names::is_intrinsic;
use crate::flang::{names, runtime};

/// The most bytes that inlining one call may add to the frame of a function that may recurse.
pub const INLINED_BYTES: u64 = 256;

pub fn may_recurse(module: &Module) -> FxHashSet<Name> {
    let functions: Vec<_> = module.functions().collect();
    let positions: FxHashMap<_, _> = functions.iter().map(|it| it.name).zip(0_usize..).collect();
    let unknown = functions.len();
    let callees_of = |function: &&Function| {
        let body = &function.body;
        let calls = body.all_ops().filter(|op| matches!(op.kind, OpKind::Call | OpKind::Dispatch));
        let reached = calls.filter_map(|call| {
            match callee_of(body, call).and_then(|name| positions.get(&name)) {
                Some(&at) if !functions[at].is_declaration() => Some(at),
                Some(&at) if !may_call_back(body, call, functions[at]) => None,
                _ => Some(unknown),
            }
        });
        reached.collect::<FxHashSet<_>>()
    };
    let mut callees: Vec<_> = functions.par_iter().map(callees_of).collect();
    let addressed = addressed(&module.items);
    let is_exposed = |function: &Function| {
        let is_local = function.known_linkage().is_some_and(Linkage::is_local);
        addressed.contains(&function.name) || !is_local && !names::is_main(function.name)
    };
    callees.push((0..unknown).filter(|&at| is_exposed(functions[at])).collect());

    let mut graph = DiGraph::<(), ()>::new();
    for (caller, callees) in callees.iter().enumerate() {
        let edge = |&callee| (NodeIndex::new(caller), NodeIndex::new(callee));
        graph.extend_with_edges(callees.iter().map(edge));
    }
    let is_cycle = |nodes: &Vec<NodeIndex>| {
        nodes.len() > 1 || callees[nodes[0].index()].contains(&nodes[0].index())
    };
    (petgraph::algo::kosaraju_scc(&graph).into_iter().filter(is_cycle).flatten())
        .filter_map(|node| functions.get(node.index()))
        .filter(|function| {
            !function.attrs.or_empty(key::FUNCTION_FLAGS).contains(ProcedureFlags::NON_RECURSIVE)
        })
        .map(|function| function.name)
        .collect()
}

/// Such a function is likely to go deep, so nothing should make its frame larger than flang's.
pub fn calls_itself(function: &Function) -> bool {
    function.body.all_ops().any(|op| callee_of(&function.body, op) == Some(function.name))
}

/// Whether a function that the module only declares may call the program's own code.
fn may_call_back(body: &Body, call: &Op, callee: &Function) -> bool {
    if !callee.attrs.holds(key::RUNTIME) {
        return !is_intrinsic(callee.name);
    }
    runtime::takes_procedures(callee.name)
        || runtime::may_call_bindings(callee.name)
            && call.call_arguments().first().is_some_and(|&object| may_be_derived(body, object))
}

/// For a descriptor or its address, whose type flang has cast away.
fn may_be_derived(body: &Body, object: Value) -> bool {
    let element = body.ty(before_conversion(body, object)).entity().element();
    element.record().is_some() || element == Type::NONE
}
