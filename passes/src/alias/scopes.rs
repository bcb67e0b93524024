//! `alias-scopes`: tells LLVM which loads and stores of one call cannot touch the same memory.
//!
//! A scope is a number, unique in its function. A `fir.dummy_scope` [declares](DECLARED) the scopes
//! of one call, and they hold from there on. An access lists the scopes
//! that it is [in](WITHIN) and those that it is [apart from](APART). Type-based tags could not do
//! this: they would carry one call's facts over to the next.

use firabi_ir::{
    Attr, Body, Function, Location, Module, Op, OpId, OpKind, Region, Result, Type, TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::{APART, DECLARED, HOST_HAS_SYNONYMS, WITHIN};
use super::dummies::unaliased_arguments;
use super::exposure::exposed_arguments;
use super::provenance::{self, Owner, Provenance, Storage};
use crate::lower::INLINED;
use crate::support::{Context, for_each_definition};

/// LLVM's queries take time in proportion to these lists, so an access with a list this long learns
/// nothing from further calls around it.
const LONGEST_LIST: usize = 48;

/// The allocatables that one call tells apart, for the same reason.
const MOST_OWNERS: usize = 24;

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    for_each_definition(module, |function| {
        let mut body = std::mem::take(&mut function.body);
        Scopes::of(&body).describe(function, function.location, &mut body, Body::ROOT);
        function.body = body;
        Ok(())
    })
}

/// Takes all scopes out of a region.
pub fn forget_scopes(body: &mut Body, region: Region) {
    for op in body.walk(region) {
        for name in [DECLARED, WITHIN, APART] {
            body[op].attrs.remove(name);
        }
    }
}

/// Hands out the scopes of one function.
pub struct Scopes {
    next: i64,
}

impl Scopes {
    pub fn of(body: &Body) -> Self {
        let declared = body.walk(Body::ROOT).into_iter().flat_map(|op| list(&body[op], DECLARED));
        Self { next: declared.max().map_or(0, |last| last.wrapping_add(1)) }
    }

    fn fresh(&mut self) -> i64 {
        let scope = self.next;
        self.next = scope.wrapping_add(1);
        scope
    }

    /// Replaces the scopes in a region that has been copied from another function.
    pub fn renew(&mut self, body: &mut Body, region: Region) {
        let ops = body.walk(region);
        let declared = ops.iter().flat_map(|&op| list(&body[op], DECLARED));
        let renewed: FxHashMap<_, _> = declared.map(|old| (old, self.fresh())).collect();
        for op in ops {
            for name in [DECLARED, WITHIN, APART] {
                let old = list(&body[op], name);
                let new: Vec<_> = old.iter().filter_map(|old| renewed.get(old).copied()).collect();
                body[op].attrs.remove(name);
                extend(&mut body[op], name, &new);
            }
        }
    }

    /// Gives the accesses in `region`, which is the code of `function` or a copy of it, the scopes of
    /// one call. A region that has them already is left alone.
    pub fn describe(
        &mut self,
        function: &Function,
        location: Location,
        body: &mut Body,
        region: Region,
    ) {
        let ops = body.walk(region);
        if ops.iter().any(|&op| body[op].attrs.has(DECLARED) && !body[op].attrs.has(INLINED)) {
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
                _ => matches!(storage, Storage::Allocated(_)),
            })
            .filter(|&storage| seen.insert(storage))
            .collect();
        scoped.sort_by_key(|&it| if let Storage::Argument(at) = it { at } else { usize::MAX });
        let has_two_kinds = accesses.iter().any(|access| access.1 != accesses[0].1);
        if scoped.is_empty() || !has_two_kinds {
            return;
        }

        let scopes: Vec<_> = scoped.into_iter().map(|storage| (storage, self.fresh())).collect();
        let select = |wanted: &dyn Fn(Storage) -> bool| -> Vec<_> {
            scopes.iter().filter(|scope| wanted(scope.0)).map(|scope| scope.1).collect()
        };
        let exposed = exposed_arguments(body, &ops, &provenance);
        for (op, storage) in accesses {
            if list(&body[op], APART).len() >= LONGEST_LIST {
                continue;
            }
            let within = select(&|scope| scope == storage);
            let apart = select(&|scope| match (scope, storage) {
                _ if scope == storage => false,
                (Storage::Allocated(one), Storage::Allocated(other)) => one.and(other).is_some(),
                // Any other argument, a variable of the host and a target may be an allocatable's data.
                (Storage::Allocated(_), Storage::Argument(_)) => !within.is_empty(),
                (Storage::Allocated(_), Storage::Host | Storage::Pointed) => false,
                (Storage::Argument(at), Storage::Pointed) => !exposed.contains(&at),
                _ => true,
            });
            extend(&mut body[op], WITHIN, &within);
            extend(&mut body[op], APART, &apart);
        }
        let mut declaration = Op::new(OpKind::DummyScope, &[]);
        extend(&mut declaration, DECLARED, &select(&|_| true));
        let entry = body.blocks(region)[0];
        body.prepend(entry, location, |b| b.value(declaration, Type::new(TypeKind::DummyScope)));
    }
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
            provenance::is_allocatable_descriptor(body.ty(result))
                && matches!(
                    provenance.of(result),
                    Storage::Argument(_) | Storage::Local | Storage::Global
                )
        })
    });
    let mut owners = FxHashSet::default();
    let known = |&op: &OpId| {
        let address = accessed_address(&body[op]).filter(|&at| !body.ty(at).is_volatile())?;
        match provenance.of(address) {
            Storage::Unknown | Storage::Nothing => None,
            Storage::Allocated(_) if lends_storage => None,
            Storage::Allocated(Some(owner)) => {
                let is_sole = match owner {
                    Owner::Argument(at) => unaliased.get(at) == Some(&true),
                    Owner::Host(_) => !function.attrs.has(HOST_HAS_SYNONYMS),
                    Owner::Variable(_) | Owner::Global(_) | Owner::Component(_) => true,
                };
                if is_sole && owners.len() < MOST_OWNERS {
                    owners.insert(owner);
                }
                Some((op, Storage::Allocated(owners.get(&owner).copied())))
            }
            storage => Some((op, storage)),
        }
    };
    ops.iter().filter_map(known).collect()
}

fn accessed_address(op: &Op) -> Option<Value> {
    match op.kind {
        OpKind::Load => Some(op.operands[0]),
        OpKind::Store => Some(op.operands[1]),
        _ => None,
    }
}

fn list(op: &Op, name: &str) -> Vec<i64> {
    op.attrs.get(name).and_then(Attr::as_ints).unwrap_or_default()
}

fn extend(op: &mut Op, name: &str, scopes: &[i64]) {
    if !scopes.is_empty() {
        let all = [&list(op, name), scopes].concat();
        op.attrs.set(name, Attr::int_array(Type::I64, all));
    }
}
