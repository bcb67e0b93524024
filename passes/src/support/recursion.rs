//! Which functions may be active more than once, and so pay for their stack frame at every level.
//!
//! Code that the module does not show is taken to call everything that it can name or was given.

use firabi_ir::{Body, Function, Module, Name, Op, OpKind, Type, Value};
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_targets::callee_of;
use super::names::is_intrinsic;

/// The most bytes that inlining one call may add to the frame of a function that may recurse.
pub const INLINED_BYTES: u64 = 256;

/// Parts of the names of the runtime's functions that may call a finaliser or a defined assignment
/// of the derived type that they are given.
const CALL_BINDINGS: [&str; 6] =
    ["Destroy", "Finalize", "Deallocate", "Assign", "MoveAlloc", "AllocateSource"];
/// Likewise for those that are given procedures, in a table or as an argument.
const CALL_ARGUMENTS: [&str; 3] = ["putDerivedType", "putNamelist", "Reduce"];

pub fn may_recurse(module: &Module) -> FxHashSet<Name> {
    let functions: Vec<_> = module.functions().collect();
    let positions: FxHashMap<_, _> = functions.iter().map(|it| it.name).zip(0_usize..).collect();
    let unknown = functions.len();
    let callees_of = |function: &&Function| {
        let body = &function.body;
        let calls = ops_of(body).filter(|op| matches!(op.kind, OpKind::Call | OpKind::Dispatch));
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
    let addressed = addressed(module);
    let is_exposed = |function: &Function| {
        let is_program = matches!(function.name.as_str(), "main" | "_QQmain");
        let is_local = matches!(function.linkage(), "internal" | "private");
        addressed.contains(&function.name) || !is_local && !is_program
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
        .filter(|function| !function.attrs.has_flag("fir.proc_attrs", "non_recursive"))
        .map(|function| function.name)
        .collect()
}

/// Such a function is likely to go deep, so nothing should make its frame larger than flang's.
pub fn calls_itself(function: &Function) -> bool {
    ops_of(&function.body).any(|op| callee_of(&function.body, op) == Some(function.name))
}

fn ops_of(body: &Body) -> impl Iterator<Item = &Op> {
    body.walk(Body::ROOT).into_iter().map(|op| &body[op])
}

fn addressed(module: &Module) -> FxHashSet<Name> {
    let bodies = module.functions().map(|it| &it.body).chain(module.globals().map(|it| &it.body));
    (bodies.flat_map(ops_of).filter(|op| op.kind == OpKind::AddressOf))
        .filter_map(|op| op.attrs.symbol("symbol"))
        .collect()
}

/// Whether a function that the module only declares may call the program's own code.
fn may_call_back(body: &Body, call: &Op, callee: &Function) -> bool {
    if !callee.attrs.has("fir.runtime") {
        return !is_intrinsic(callee.name);
    }
    let is_among = |parts: &[&str]| parts.iter().any(|part| callee.name.as_str().contains(part));
    is_among(&CALL_ARGUMENTS)
        || is_among(&CALL_BINDINGS)
            && call.operands.first().is_some_and(|&object| may_be_derived(body, object))
}

/// For a descriptor or its address, whose type flang has cast away.
fn may_be_derived(body: &Body, object: Value) -> bool {
    let cast = body.defining_op(object).filter(|op| op.kind == OpKind::Convert);
    let element = body.ty(cast.map_or(object, |cast| cast.operands[0])).entity().element();
    element.record().is_some() || element == Type::NONE
}
