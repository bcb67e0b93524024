//! Passes that replace calls of flang's runtime by code for the types and ranks at hand.
//!
//! Each does the usual case itself, and keeps the call for whatever else may turn up when the program
//! runs, so errors are still the runtime's to report. What either side allocates, the other can free.

pub mod allocations;
pub mod array_intrinsics;
pub mod assignments;
mod budget;
pub mod complex_division;
pub mod constructors;
pub mod copy_in_out;
mod derived_types;
pub mod effects;
pub mod implied_loops;
pub mod polymorphic_scalars;
pub mod random_numbers;
pub mod records;
mod sharing;
pub mod strings;
pub mod transfers;
pub mod unformatted_arrays;
pub mod value_stacks;

use firabi_abi::{Os, Target};
use firabi_ir::{Body, Module, Name, Op, OpId, OpKind, Result, Rewrite, Type, Value, key, view};
use rustc_hash::FxHashMap;

use self::budget::Budget;
use crate::analysis::origin::origin_while;
use crate::build;
use crate::build::callees::for_each_caller;
use crate::build::{Array, Code, Term};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};
use crate::layout::Layouts;

/// What a replacement gives: the call's results, or `None` if the call must stay. It decides that
/// before it writes anything with an effect.
type Replaced<'c> = Option<Vec<Term<'c>>>;

/// One call of the runtime.
struct Call<'c, 'a, 'm> {
    c: &'c Code<'a, 'm>,
    id: OpId,
    op: &'c Op,
    entry: Entry,
}

/// The entry points that a pass replaces, by their symbols in one module.
struct Wanted(FxHashMap<Name, Entry>);

impl Wanted {
    /// `None` if the pass has nothing to do.
    fn among(entries: &[Entry], module: &Module, context: &Context) -> Option<Self> {
        (!context.has_devices(module)).then_some(())?;
        let mut wanted = FxHashMap::default();
        for function in module.functions().filter(|function| function.attrs.holds(key::RUNTIME)) {
            let name = function.name;
            match Entry::named(name).filter(|entry| entries.contains(entry)) {
                Some(entry) if entry.has_signature(function.inputs(), function.results()) => _ = wanted.insert(name, entry),
                Some(_) => context.options.warnings.add(
                    function.location,
                    format!("`{name}` is not declared as flang 22 declares it, so its calls are not optimised"),
                ),
                None => {}
            }
        }
        (!wanted.is_empty()).then_some(Self(wanted))
    }

    fn called_by(&self, op: &Op) -> Option<Entry> {
        self.0.get(&op.try_view::<view::Call>()?.callee?).copied()
    }
}

/// Offers `replace` each call of these entry points, with what `survey` finds in the module. Once a
/// function has spent its [`Budget`], its calls share their code.
fn replace_calls<S: Sync>(
    module: &mut Module,
    context: &Context,
    entries: &[Entry],
    survey: impl FnOnce(&Module, &Layouts) -> S,
    replace: impl for<'c> Fn(&Call<'c, '_, '_>, &S) -> Replaced<'c> + Sync + Send,
) -> Result<()> {
    let Some(wanted) = Wanted::among(entries, module, context) else { return Ok(()) };
    let surveyed = &survey(module, context.layouts);
    replace_all_calls(module, context, &wanted, Budget::of, |call, budget| {
        if budget.left(call.id) == 0 {
            return call.share(|call| replace(call, surveyed));
        }
        let before = call.c.read(Body::value_count);
        let results = replace(call, surveyed)?;
        budget.spend(call.id, call.c.read(Body::value_count) - before);
        Some(results)
    })
}

/// Offers `replace` each wanted call, with what `survey` finds in its function. There is no budget.
fn replace_all_calls<S>(
    module: &mut Module,
    context: &Context,
    wanted: &Wanted,
    survey: impl Fn(&Body) -> S + Sync + Send,
    replace: impl for<'c> Fn(&Call<'c, '_, '_>, &mut S) -> Replaced<'c> + Sync + Send,
) -> Result<()> {
    for_each_caller(module, context, |function, callees| {
        let body = &mut function.body;
        if !body.all_ops().any(|op| wanted.called_by(op).is_some()) {
            return Ok(());
        }
        let mut surveyed = survey(body);
        body.rewrite(|b, id| {
            let Some(entry) = wanted.called_by(&b.body[id]) else { return Ok(Rewrite::Keep) };
            let op = &b.body[id].clone();
            let results = build::write(b, callees, |c| {
                let results = replace(&Call { c, id, op, entry }, &mut surveyed)?;
                let typed =
                    results.iter().zip(&op.results).map(|(new, &old)| new.to(c.term(old).ty()));
                Some(typed.map(|result| result.value).collect::<Vec<_>>())
            });
            Ok(results.map_or(Rewrite::Keep, |results| b.replace(id, &results)))
        })
    })
}

/// Whether support code may refer weakly to the runtime's C++ symbols, and knows their layout.
fn can_reach_internals(target: &Target) -> bool {
    target.os() == Os::Linux && !target.is_musl() && target.pointer_bits() == 64
}

/// A descriptor or its address, before flang cast its type away for the call.
fn before_casts(body: &Body, value: Value) -> Value {
    origin_while(body, value, |op, source| {
        let ty = body.ty(op.result());
        op.kind == OpKind::Convert
            && ty.entity().element() == Type::NONE
            && body.ty(source).is_box() == ty.is_box()
    })
}

impl<'c> Call<'c, '_, '_> {
    fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        self.entry.parameters().iter().map(|parameter| parameter.0)
    }

    fn argument(&self, at: Parameter) -> Term<'c> {
        self.c.term(self.entry.argument(self.op, at))
    }

    fn typed(&self, at: Parameter) -> Term<'c> {
        self.c.term(self.c.read(|body| before_casts(body, self.argument(at).value)))
    }

    fn is_absent(&self, at: Parameter) -> bool {
        let value = self.typed(at).value;
        let source = self.c.read(|body| body.defining_op(value).map(|op| op.kind));
        matches!(source, Some(OpKind::Absent | OpKind::ZeroBits))
    }

    /// What a descriptor describes, if its type says enough.
    fn array(&self, at: Parameter) -> Option<Array<'c>> {
        let descriptor = self.typed(at);
        Array::is_known(descriptor.ty(), self.c.layouts).then(|| Array::of(self.c, descriptor))
    }

    /// The address of a descriptor, and what that describes now.
    fn variable(&self, at: Parameter) -> Option<(Term<'c>, Array<'c>)> {
        let address = self.typed(at);
        let ty = address.ty().pointee().filter(|_| !address.ty().is_volatile())?;
        Array::is_known(ty, self.c.layouts).then(|| (address, Array::of(self.c, address.get())))
    }

    /// Makes the call after all. It gets copies of the descriptors, so that the originals need not be
    /// in memory on the usual path.
    fn ask_runtime(&self) -> Vec<Term<'c>> {
        let (c, mut call, mut changed) = (self.c, self.op.clone(), Vec::new());
        let copy_of = |descriptor: Term<'c>| {
            let slot = c.slot(descriptor.ty());
            slot.store(descriptor);
            slot
        };
        for at in self.parameters() {
            let (original, is_known) = (self.typed(at), |ty| Array::is_known(ty, c.layouts));
            let copy = if original.ty().pointee().is_some_and(is_known) {
                changed.push((original, copy_of(original.get())));
                changed[changed.len() - 1].1
            } else if is_known(original.ty()) && matches!(at, Parameter::From | Parameter::Object) {
                copy_of(original).get()
            } else {
                // Another descriptor, such as that of `ERRMSG=`, may be absent.
                continue;
            };
            self.entry.set_argument(&mut call, at, copy.to(self.argument(at).ty()).value);
        }
        let results = c.push_again(call);
        changed.into_iter().for_each(|(original, copy)| original.update_descriptor(copy.get()));
        results
    }

    /// Runs `usual` if the condition holds, and else asks the runtime.
    fn usually(&self, condition: Term, usual: impl FnOnce()) -> Replaced<'c> {
        // The only result that such an entry point has is a status, where zero is success.
        let success = || {
            usual();
            self.op.results.iter().map(|&it| self.c.index(0).to(self.c.term(it).ty())).collect()
        };
        Some(self.c.choose_likely(condition, success, || self.ask_runtime()))
    }
}
