//! `alias-scopes`: tells LLVM which loads and stores of one call cannot touch the same memory.
//!
//! A scope is a number, unique in its function. A `fir.dummy_scope` declares the scopes
//! of one call, and they hold from there on. An access lists the scopes
//! that it is in and those that it is apart from. Type-based tags could not do
//! this: they would carry one call's facts over to the next.

use firabi_ir::key::Key;
use firabi_ir::{
    Body, Function, Location, Module, Op, OpId, OpKind, Region, Result, Type, TypeKind, Value, key,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::dummies::unaliased_arguments;
use crate::analysis::effects::Access;
use crate::analysis::exposure::exposed_arguments;
use crate::analysis::provenance::{Owner, Provenance, Storage};
use crate::analysis::scope_numbers::ScopeNumbers;
use crate::context::{Context, for_each_definition};
use crate::flang::descriptors::Ownership;

/// LLVM's queries take time in proportion to these lists, so an access with a list this long learns
/// nothing from further calls around it.
const LONGEST_LIST: usize = 48;

/// The allocatables, and the `threadprivate` variables, that one call tells apart, for the same reason.
const MOST_OWNERS: usize = 24;

const LISTS: [Key<Vec<i64>>; 3] =
    [key::DECLARED_SCOPES, key::WITHIN_SCOPES, key::APART_FROM_SCOPES];

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let mut body = std::mem::take(&mut function.body);
        describe_call(
            &mut ScopeNumbers::of(&body),
            function,
            function.location,
            &mut body,
            Body::ROOT,
        );
        function.body = body;
        Ok(())
    })
}

/// Takes all scopes out of a region.
pub fn forget_scopes(body: &mut Body, region: Region) {
    for op in body.walk(region) {
        LISTS.into_iter().for_each(|list| _ = body[op].attrs.erase(list));
    }
}

/// Replaces the scopes in a region that has been copied from another function.
pub fn renew_scopes(numbers: &mut ScopeNumbers, body: &mut Body, region: Region) {
    let ops = body.walk(region);
    let declared = ops.iter().flat_map(|&op| body[op].attrs.or_empty(key::DECLARED_SCOPES));
    let renewed: FxHashMap<_, _> = declared.map(|old| (old, numbers.fresh())).collect();
    for op in ops {
        for list in LISTS {
            let old = body[op].attrs.or_empty(list);
            let new: Vec<_> = old.iter().filter_map(|old| renewed.get(old).copied()).collect();
            body[op].attrs.erase(list);
            extend(&mut body[op], list, &new);
        }
    }
}

/// Gives the accesses in `region`, which is the code of `function` or a copy of it, the scopes of
/// one call. A region that has them already is left alone.
pub fn describe_call(
    numbers: &mut ScopeNumbers,
    function: &Function,
    location: Location,
    body: &mut Body,
    region: Region,
) {
    let ops = body.walk(region);
    if ops.iter().any(|&op| {
        body[op].attrs.holds(key::DECLARED_SCOPES) && !body[op].attrs.holds(key::INLINED)
    }) {
        return;
    }
    let provenance = Provenance::new(body, region);
    let unaliased = unaliased_arguments(function, body, region, &provenance);
    let accesses = accesses(function, body, &ops, &provenance, &unaliased);
    // The declarations would only keep LLVM from seeing that the function writes nothing.
    if !(accesses.iter())
        .any(|&(op, storage)| body[op].kind == OpKind::Store && storage != Storage::Local)
    {
        return;
    }
    let mut seen = FxHashSet::default();
    let mut scoped: Vec<_> = (accesses.iter().map(|access| access.1))
        .filter(|&storage| match storage {
            Storage::Argument(at) => unaliased.get(at) == Some(&true),
            _ => matches!(storage, Storage::Allocated(_) | Storage::ThreadCopy(_)),
        })
        .filter(|&storage| seen.insert(storage))
        .collect();
    scoped.sort_by_key(|&it| if let Storage::Argument(at) = it { at } else { usize::MAX });
    let has_two_kinds = accesses.iter().any(|access| access.1 != accesses[0].1);
    if scoped.is_empty() || !has_two_kinds {
        return;
    }

    let scopes: Vec<_> = scoped.into_iter().map(|storage| (storage, numbers.fresh())).collect();
    let select = |wanted: &dyn Fn(Storage) -> bool| -> Vec<_> {
        scopes.iter().filter(|scope| wanted(scope.0)).map(|scope| scope.1).collect()
    };
    let exposed = exposed_arguments(function, body, &ops, &provenance);
    for (op, storage) in accesses {
        if body[op].attrs.or_empty(key::APART_FROM_SCOPES).len() >= LONGEST_LIST {
            continue;
        }
        let within = select(&|scope| scope == storage);
        let apart = select(&|scope| match (scope, storage) {
            _ if scope == storage => false,
            (Storage::Allocated(one), Storage::Allocated(other)) => one.and(other).is_some(),
            // Any other argument, a variable of the host and a target may be an allocatable's data,
            // or a thread's copy of a global.
            (Storage::Allocated(_) | Storage::ThreadCopy(_), Storage::Argument(_)) => {
                !within.is_empty()
            }
            (Storage::Allocated(_) | Storage::ThreadCopy(_), Storage::Host | Storage::Pointed) => {
                false
            }
            (Storage::Argument(at), Storage::Pointed) => !exposed.contains(&at),
            _ => true,
        });
        extend(&mut body[op], key::WITHIN_SCOPES, &within);
        extend(&mut body[op], key::APART_FROM_SCOPES, &apart);
    }
    let mut declaration = Op::new(OpKind::DummyScope, &[]);
    extend(&mut declaration, key::DECLARED_SCOPES, &select(&|_| true));
    let entry = body.blocks(region)[0];
    body.prepend(entry, location, |b| b.value(declaration, Type::new(TypeKind::DummyScope)));
}

/// The loads and stores whose storage is known.
fn accesses(
    function: &Function,
    body: &Body,
    ops: &[OpId],
    provenance: &Provenance,
    unaliased: &[bool],
) -> Vec<(OpId, Storage)> {
    // flang never makes an allocatable of other storage, but FIR could.
    let lends_storage = ops.iter().map(|&op| &body[op]).any(|op| {
        op.results.first().is_some_and(|&result| {
            Ownership::of(body.ty(result)) == Ownership::Allocatable
                && matches!(
                    provenance.of(result),
                    Storage::Argument(_)
                        | Storage::Local
                        | Storage::Global
                        | Storage::ThreadCopy(_)
                )
        })
    });
    let (mut owners, mut copies) = (FxHashSet::default(), FxHashSet::default());
    let known = |&op: &OpId| {
        let address = accessed_address(&body[op]).filter(|&at| !body.ty(at).is_volatile())?;
        match provenance.of(address) {
            Storage::Unknown | Storage::Nothing => None,
            Storage::Allocated(_) if lends_storage => None,
            Storage::Allocated(Some(owner)) => {
                let is_sole = match owner {
                    Owner::Argument(at) => unaliased.get(at) == Some(&true),
                    Owner::Host(_) => !function.attrs.holds(key::HOST_HAS_SYNONYMS),
                    Owner::Variable(_) | Owner::Global(_) | Owner::Component(_) => true,
                };
                if is_sole && owners.len() < MOST_OWNERS {
                    owners.insert(owner);
                }
                Some((op, Storage::Allocated(owners.get(&owner).copied())))
            }
            storage @ Storage::ThreadCopy(global) => {
                if copies.len() < MOST_OWNERS {
                    copies.insert(global);
                }
                copies.contains(&global).then_some((op, storage))
            }
            storage => Some((op, storage)),
        }
    };
    ops.iter().filter_map(known).collect()
}

fn accessed_address(op: &Op) -> Option<Value> {
    let access = Access::of(op).filter(|_| matches!(op.kind, OpKind::Load | OpKind::Store))?;
    access.read.or(access.written)
}

fn extend(op: &mut Op, list: Key<Vec<i64>>, scopes: &[i64]) {
    if !scopes.is_empty() {
        op.attrs.write(list, [&op.attrs.or_empty(list), scopes].concat());
    }
}
