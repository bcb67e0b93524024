//! `-fcheck=recursion` and `-fcheck=array-temps`.

use firabi_ir::{Name, Op, OpKind, Result, Type, key};

use super::marks::require;
use super::subject::Subject;
use super::variables::name_of;
use crate::build::globals::internal_global;
use crate::build::{Code, Term, digest};
use crate::flang::names;
use crate::flang::runtime::{Entry, Parameter};

/// Whether an operation may run Fortran procedures.
pub fn calls_procedure(op: &Op) -> bool {
    let is_library = |name| names::is_runtime(name) || names::is_intrinsic(name);
    op.kind == OpKind::Dispatch || op.kind == OpKind::Call && !op.callee().is_some_and(is_library)
}

pub fn recursion(subject: &mut Subject) -> Result<()> {
    let function = &subject.function;
    let name = function.name;
    if function.attrs.holds(key::RECURSIVE)
        || names::is_main(name)
        || !function.body.all_ops().any(calls_procedure)
    {
        return Ok(());
    }
    fn is_running<'c>(c: &'c Code, procedure: Name) -> Term<'c> {
        let mut flag = internal_global(Name::new(&format!("firabi.running.{procedure}")), Type::I8);
        flag.attrs.mark(key::THREAD_LOCAL);
        c.global(flag)
    }
    let message =
        format!("{} is called while it runs, but is not RECURSIVE", names::own(name.as_str()));
    subject.at_entry(|c| {
        require(c, is_running(c, name).get().equals(0), &message);
        is_running(c, name).store(c.int(1, Type::I8));
    });
    // A result is built in its caller's memory only if nothing is stored after it has been loaded.
    let exits = subject.plan(|body, id, op| {
        let result = op.kind.is_return().then(|| op.operands.first())?;
        Some((result.and_then(|&it| body.definer(it, OpKind::Load)).unwrap_or(id), ()))
    });
    subject.before(exits.into_values().collect(), |c, _, ()| {
        is_running(c, name).store(c.int(0, Type::I8))
    })
}

/// A warning, once for each place.
pub fn array_temporaries(subject: &mut Subject) -> Result<()> {
    let plans = subject.plan(|body, _, op| match Entry::called_by(body, op) {
        Some(entry @ Entry::CopyInAssign) => {
            Some(name_of(body, entry.argument(op, Parameter::From)))
        }
        _ => (op.kind == OpKind::AllocMem
            && op.attrs.read(key::UNIQUE_NAME) == Some(".tmp.copy_in"))
        .then_some(None),
    });
    subject.before(plans, |c, op, name| {
        let message = format!(
            "warning: {} is copied to a temporary, to be passed as a contiguous array",
            name.as_deref().unwrap_or("an array")
        );
        let position = op.location.source().map(|it| (c.shown_path(it.file), it.line, it.column));
        let place = digest(format!("{position:?} {message}").as_bytes());
        let has_warned =
            c.global(internal_global(Name::new(&format!("firabi.warned.{place}")), Type::I32));
        c.call("firabi_warn_once", &[&c.report(&message)[..], &[has_warned.bytes()]].concat(), &[]);
    })
}
