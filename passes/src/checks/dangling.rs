//! `-fcheck=dangling`: pointers to memory that has been freed, or to a local of a finished call.
//!
//! Dead memory is held back from `malloc` for a while, and filled with a byte. A pointer that leads to
//! that byte is looked up among the blocks that are held, so an alarm is certain.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::view::View;
use firabi_ir::{Body, Op, OpKind, PointerKind, Result, Rewrite, Type, Value, key, view};
use rustc_hash::FxHashMap;

use super::marks::require;
use super::pointers::{self, Kind};
use super::subject::Subject;
use super::variables::{ancestry, described_bytes, name_of};
use crate::analysis::allocations::Request;
use crate::analysis::origin::unconverted;
use crate::build::globals::shared_global;
use crate::build::{self, Code, Term};
use crate::flang::descriptors::{Ownership, address_type};
use crate::flang::names;

/// These two are also in `src/llvm/runtime/graveyard.c`.
const DEAD: i64 = 0xfb_u8 as i8 as i64;
const GRAVEYARD_WORDS: u64 = 3 + 2 * 1024;

/// The starts of the names of the runtime's functions that may free their first argument's data.
const RELEASING: [&str; 4] = ["AllocatableDeallocate", "PointerDeallocate", "Assign", "MoveAlloc"];

fn graveyard<'c>(c: &'c Code) -> Term<'c> {
    c.global(shared_global("firabi.graveyard.1", Type::array(Type::I64, Some(GRAVEYARD_WORDS))))
        .bytes()
}

fn data<'c>(descriptor: Term<'c>) -> Term<'c> {
    descriptor.query(OpKind::BoxAddr, address_type(descriptor.ty())).bytes()
}

pub fn uses(subject: &mut Subject) -> Result<()> {
    subject.before(pointers::uses(subject), |c, _, uses| {
        for used in uses.into_iter().filter(|it| it.kind == Kind::Pointer) {
            let descriptor = c.term(used.value);
            let Some(_) = descriptor.ty().rank().filter(|_| !descriptor.ty().is_volatile()) else {
                continue;
            };
            let is_number = descriptor.ty().entity().element().is_number();
            let is_not_empty = if used.is_of_element && is_number {
                c.flag(true)
            } else {
                described_bytes(descriptor).is_above(0)
            };
            c.when(is_not_empty & !data(descriptor).is_null(), || {
                c.when(data(descriptor).get().equals(DEAD), || {
                    let is_dead =
                        c.call("firabi_is_buried", &[graveyard(c), data(descriptor)], &[Type::I32])
                            [0];
                    require(
                        c,
                        is_dead.equals(0),
                        &format!("the target of the pointer {} no longer exists", used.name),
                    );
                });
            });
        }
    })
}

/// Whether a pointer may lead to the data of the descriptor at this address.
fn may_be_target(body: &Body, variable: Value) -> bool {
    let shares = |op: &Op| {
        op.attrs
            .or_empty(key::VARIABLE_FLAGS)
            .intersects(VariableFlags::TARGET.union(VariableFlags::POINTER))
    };
    let is_pointer = |op: &Op| {
        Ownership::of(body.ty(op.results[0]).pointee().unwrap_or(Type::NONE)) == Ownership::Pointer
    };
    let ty = body.ty(variable).pointee().filter(|it| it.is_box() && it.rank().is_some());
    ty.is_some_and(|it| Ownership::of(it) != Ownership::Borrowed)
        && name_of(body, variable).is_some()
        && ancestry(body, variable).any(|op| shares(op) || is_pointer(op))
}

/// The runtime frees memory itself, so a block is taken back from `malloc` afterwards.
pub fn releases(subject: &mut Subject) -> Result<()> {
    fn reclaim(c: &Code, old: Term, bytes: Term, is_pointer: bool) {
        // The runtime puts a word after the target of a pointer.
        let bytes = if is_pointer { (bytes + 7) / 8 * 8 + 8 } else { bytes };
        c.call("firabi_reclaim", &[graveyard(c), c.size_t(old), c.size_t(bytes)], &[]);
    }
    let calls = subject.plan(|body, _, op| {
        let name = names::runtime_entry(op.callee()?.as_str())?;
        let variable = unconverted(body, *op.call_arguments().first()?);
        (RELEASING.iter().any(|it| name.starts_with(it)) && may_be_target(body, variable))
            .then_some(variable)
    });
    subject.around(calls, |c, _, variable, call| {
        let descriptor = c.term(variable).get();
        let (old, bytes) = (data(descriptor).index(), described_bytes(descriptor));
        call();
        c.when(!old.equals(0) & !old.equals(data(c.term(variable).get()).index()), || {
            reclaim(c, old, bytes, Ownership::of(descriptor.ty()) == Ownership::Pointer)
        });
    })?;

    // `allocation-checks` knows DEALLOCATE by the store that follows, so this comes after that.
    let (mut freed, mut plans) = (None, FxHashMap::default());
    subject.plan(|body, id, op| {
        if let Some(view::Free { address }) = op.try_view() {
            let query = body
                .defined_as(unconverted(body, address), OpKind::BoxAddr)
                .map(Op::view::<view::Query>);
            let loaded = query.and_then(|it| {
                Some((it.descriptor, body.made_by::<view::Load>(it.descriptor)?.address))
            });
            freed = loaded.filter(|&(_, variable)| may_be_target(body, variable)).map(|it| it.0);
        } else if op.kind == OpKind::Store || op.kind.is_terminator() {
            plans.extend(freed.take().map(|descriptor| (id, descriptor)));
        }
        None::<()>
    });
    subject.around(plans, |c, op, descriptor, place| {
        (op.kind == OpKind::Store).then(place);
        reclaim(c, data(c.term(descriptor)).index(), described_bytes(c.term(descriptor)), false);
        (op.kind != OpKind::Store).then(place);
    })
}

/// A frame on the stack is used again at once.
pub fn move_targets_to_heap(subject: &mut Subject) -> Result<()> {
    if names::is_main(subject.function.name) {
        return Ok(());
    }
    let (body, results) = (subject.body(), subject.function.results());
    let is_target = |op: &Op| {
        op.kind == OpKind::Alloca && op.attrs.holds(key::TARGET_ARGUMENT) && {
            let ty = op.view::<view::Allocation>().ty;
            !ty.is_box() && !results.contains(&ty)
        }
    };
    let entry = body.ops(body.blocks(Body::ROOT)[0]);
    let targets: Vec<_> = entry.iter().copied().filter(|&it| is_target(&body[it])).collect();
    let mut blocks = Vec::new();
    subject.function.body.rewrite(|b, id| {
        let op = b.body[id].clone();
        let memory = targets.contains(&id).then(|| {
            build::write(b, subject.callees, |c| {
                let (request, allocation) = (
                    c.read(|body| Request::of(body, &op, c.layouts)).ok()?,
                    op.view::<view::Allocation>(),
                );
                let ty = Type::pointer(PointerKind::Heap, allocation.ty);
                let heap = c.make(allocation.build_as(OpKind::AllocMem), ty);
                blocks.push((heap.value, c.value(|b| request.size(b)).value));
                Some(heap.to(c.result_type(&op)).value)
            })
        });
        Ok(memory.flatten().map_or(Rewrite::Keep, |memory| b.replace(id, &[memory])))
    })?;
    subject.before(subject.plan(|_, _, op| op.kind.is_return().then_some(())), |c, _, ()| {
        for &(memory, bytes) in &blocks {
            c.call(
                "firabi_bury",
                &[graveyard(c), c.term(memory).bytes(), c.size_t(c.term(bytes).index())],
                &[],
            );
        }
    })
}
