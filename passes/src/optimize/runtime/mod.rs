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
pub mod records;
mod sharing;
pub mod strings;
pub mod transfers;

use firabi_ir::{Body, Function, Module, Op, OpId, OpKind, Result, Rewrite, Type, Value};

use self::budget::Budget;
use super::code::{self, Array, Code, Term};
use crate::support::Context;
use crate::support::callees::for_each_caller;

/// What a replacement gives: the call's results, or `None` if the call must stay. It decides that
/// before it writes anything with an effect.
type Replaced<'c> = Option<Vec<Term<'c>>>;

/// An entry point and its signature: a letter for each argument, and after `:` one for the result.
/// They stand for an address, a descriptor, an integer, a float and (`z`) a complex number.
type Entry<'a> = (&'a str, &'a str);

/// The input may declare the name in any way, and a replacement counts on the runtime's.
fn signature_of(function: &Function) -> String {
    let letter = |ty: &Type| match ty {
        _ if ty.pointee().is_some() => 'a',
        _ if ty.is_box() => 'd',
        _ if ty.int_bits().is_some() => 'i',
        _ if ty.float_kind().is_some() => 'f',
        _ if ty.complex_part().is_some() => 'z',
        _ => '?',
    };
    let results = function.results().iter().flat_map(|ty| [':', letter(ty)]);
    function.inputs().iter().map(letter).chain(results).collect()
}

/// One call of the runtime.
struct Call<'c, 'a, 'm> {
    c: &'c Code<'a, 'm>,
    id: OpId,
    op: &'c Op,
    /// The callee, without `_FortranA`.
    entry: &'static str,
}

fn entry_point(name: firabi_ir::Name) -> &'static str {
    name.as_str().strip_prefix("_FortranA").unwrap_or(name.as_str())
}

/// Whether a pass for these entry points has anything to do.
fn is_wanted(module: &Module, context: &Context, entries: &[Entry]) -> bool {
    // The memory of CUDA Fortran's variables need not be `malloc`'s.
    let has_devices = context.layouts.target().is_gpu() || module.gpu_modules().next().is_some();
    let is_listed = |name| entries.iter().any(|entry| entry.0 == entry_point(name));
    !has_devices && !context.is_rewritten && module.functions().any(|it| is_listed(it.name))
}

/// Offers `replace` each call of these entry points, with what `survey` finds in its function. Once
/// a function has spent its [`Budget`], its calls share their code.
fn replace_calls<S>(
    module: &mut Module,
    context: &Context,
    entries: &[Entry],
    survey: impl Fn(&Body) -> S + Sync + Send,
    replace: impl for<'c> Fn(&Call<'c, '_, '_>, &S) -> Replaced<'c> + Sync + Send,
) -> Result<()> {
    let survey = |body: &Body| (survey(body), Budget::of(body));
    replace_all_calls(module, context, entries, survey, |call, (surveyed, budget)| {
        if budget.left(call.id) == 0 {
            return call.share(|call| replace(call, surveyed));
        }
        let before = call.c.read(Body::value_count);
        let results = replace(call, surveyed)?;
        budget.spend(call.id, call.c.read(Body::value_count) - before);
        Some(results)
    })
}

/// [`replace_calls`] for a pass that keeps to a budget by itself.
fn replace_all_calls<S>(
    module: &mut Module,
    context: &Context,
    entries: &[Entry],
    survey: impl Fn(&Body) -> S + Sync + Send,
    replace: impl for<'c> Fn(&Call<'c, '_, '_>, &mut S) -> Replaced<'c> + Sync + Send,
) -> Result<()> {
    let declared = module.functions().filter(|function| function.attrs.has("fir.runtime"));
    let wanted: Vec<_> = declared
        .filter(|function| entries.contains(&(entry_point(function.name), &signature_of(function))))
        .map(|function| function.name)
        .collect();
    let wanted_callee = |op: &Op| match op.kind {
        OpKind::Call => op.callee().filter(|name| wanted.contains(name)),
        _ => None,
    };
    for_each_caller(module, context, |function, callees| {
        let body = &mut function.body;
        if !body.walk(Body::ROOT).into_iter().any(|op| wanted_callee(&body[op]).is_some()) {
            return Ok(());
        }
        let mut surveyed = survey(body);
        body.rewrite(|b, id| {
            let Some(callee) = wanted_callee(&b.body[id]) else { return Ok(Rewrite::Keep) };
            let (op, entry) = (&b.body[id].clone(), entry_point(callee));
            let results = code::write(b, callees, context.layouts, |c| {
                let results = replace(&Call { c, id, op, entry }, &mut surveyed)?;
                let typed =
                    results.iter().zip(&op.results).map(|(new, &old)| new.to(c.term(old).ty()));
                Some(typed.map(|result| result.value).collect::<Vec<_>>())
            });
            Ok(results.map_or(Rewrite::Keep, |results| b.replace(id, &results)))
        })
    })
}

/// A descriptor or its address, before flang cast its type away for the call.
fn before_casts(body: &Body, mut value: Value) -> Value {
    let is_untyped = |ty: Type| ty.entity().element() == Type::NONE;
    while let Some(cast) = body.defining_op(value).filter(|op| op.kind == OpKind::Convert)
        && is_untyped(body.ty(value))
        && body.ty(cast.operands[0]).is_box() == body.ty(value).is_box()
    {
        value = body.resolve(cast.operands[0]);
    }
    value
}

impl<'c> Call<'c, '_, '_> {
    fn argument(&self, at: usize) -> Term<'c> {
        self.c.term(self.op.operands[at])
    }

    fn typed(&self, at: usize) -> Term<'c> {
        self.c.term(self.c.read(|body| before_casts(body, self.op.operands[at])))
    }

    fn is_absent(&self, at: usize) -> bool {
        let value = self.typed(at).value;
        let source = self.c.read(|body| body.defining_op(value).map(|op| op.kind));
        matches!(source, Some(OpKind::Absent | OpKind::ZeroBits))
    }

    /// What the descriptor at this position describes, if its type says enough.
    fn array(&self, at: usize) -> Option<Array<'c>> {
        let descriptor = self.typed(at);
        Array::is_known(descriptor.ty(), self.c.layouts).then(|| Array::of(self.c, descriptor))
    }

    /// The address of the descriptor at this position, and what that describes now.
    fn variable(&self, at: usize) -> Option<(Term<'c>, Array<'c>)> {
        let address = self.typed(at);
        let ty = address.ty().pointee().filter(|_| !address.ty().is_volatile())?;
        Array::is_known(ty, self.c.layouts).then(|| (address, Array::of(self.c, address.get())))
    }

    /// Makes the call after all. It gets copies of the descriptors, so that the originals need not be
    /// in memory on the usual path.
    fn ask_runtime(&self) -> Vec<Term<'c>> {
        let (c, mut call, mut changed) = (self.c, self.op.clone(), Vec::new());
        let copy_of = |descriptor: Term<'c>| {
            let ty = descriptor.ty();
            let slot = c.value(|b| b.alloca(ty));
            slot.store(descriptor);
            slot
        };
        for at in 0..call.operands.len() {
            let (original, is_known) = (self.typed(at), |ty| Array::is_known(ty, c.layouts));
            let copy = if original.ty().pointee().is_some_and(is_known) {
                changed.push((original, copy_of(original.get())));
                changed[changed.len() - 1].1
            } else if is_known(original.ty()) && !self.may_be_absent(at) {
                copy_of(original).get()
            } else {
                continue;
            };
            call.operands[at] = copy.to(self.argument(at).ty()).value;
        }
        let results = c.build(|b| {
            let call = b.push(call, &b.body.types(&self.op.results));
            b.body[call].results.clone()
        });
        changed.into_iter().for_each(|(original, copy)| original.update_descriptor(copy.get()));
        results.into_iter().map(|result| c.term(result)).collect()
    }

    /// The runtime's optional descriptors, such as that of `ERRMSG=`, come after the second argument.
    fn may_be_absent(&self, at: usize) -> bool {
        at > 1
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
