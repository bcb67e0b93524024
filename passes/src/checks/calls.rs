//! `-fcheck=calls`: whether a procedure gets the arguments that it expects.
//!
//! A caller describes the call in its own frame, and leaves the address of that in a thread-local
//! variable, with the callee's identity. A callee takes the description only if it is for itself. So
//! signatures do not change, and either side may be unchecked.

use firabi_ir::dialect::{ProcedureFlags, VariableFlags};
use firabi_ir::{Body, Definition, Name, Op, OpKind, Result, Type, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::{self, actual_signature, is_constant, result_signature, room};
use super::loops::variable_of_loop;
use super::marks::check;
use super::subject::Subject;
use super::variables::{
    ancestry, element_bytes, element_count, is_assumed_size, is_dummy, own_name, unless_absent,
    variable_of,
};
use crate::analysis::effects::Access;
use crate::analysis::origin::{callee_of, origin_while, unconverted};
use crate::build::globals::shared_global;
use crate::build::{Code, Term, digest};
use crate::flang::names::{self, FortranName};

/// A description is an array of 64-bit words: the caller's file, line and signatures, and then a word for
/// each argument. That holds four times its room in bytes, or a negative number, plus one of these.
const HEADER_WORDS: usize = 3;
const CONSTANT: i64 = 1;
const DO_VARIABLE: i64 = 2;
const UNKNOWN_ROOM: i64 = -4;

/// The callee's identity, and the address of the description.
fn mailbox<'c>(c: &'c Code) -> Term<'c> {
    let mut global = shared_global("firabi.call.1", Type::array(Type::I64, Some(2)));
    global.attrs.mark(key::THREAD_LOCAL);
    c.global(global).bytes()
}

/// It is odd and has its top bit set, unlike the address by which a dummy procedure is known.
fn identity<'c>(c: &'c Code, procedure: Name) -> Term<'c> {
    let hash = digest(procedure.as_str().as_bytes())
        .bytes()
        .fold(0_i64, |hash, it| hash.wrapping_mul(131).wrapping_add(it.into()));
    c.int((hash | i64::MIN | 1).into(), Type::I64)
}

/// The front end has compared the arguments of any other procedure.
fn is_external(procedure: Name) -> bool {
    FortranName::parse(procedure.as_str())
        .is_some_and(|it| it.module.is_none() && !it.is_in_procedure())
}

fn is_fortran(procedure: Name) -> bool {
    names::is_unique(procedure) && !names::is_generated(procedure)
}

/// A dummy argument, by the result of its declaration.
struct Dummy {
    position: usize,
    name: &'static str,
    /// The word that the caller has for it.
    word: Value,
}

type Dummies = FxHashMap<Value, Dummy>;

pub fn run(subject: &mut Subject) -> Result<()> {
    let (description, dummies) = take_description(subject);
    let dummies = &dummies;
    let procedure = names::own(subject.function.name.as_str());
    let dummy_at = |body: &Body, address| dummies.get(&variable_of(body, address)?.result());

    // This looks at the poison that `intent(out)` stores as well.
    let body = subject.body();
    let accesses = body.walk(Body::ROOT).into_iter().filter_map(|id| {
        let Access { read, written, .. } = Access::of(&body[id]).or_else(|| input(&body[id]))?;
        let changed = written.and_then(|it| dummy_at(body, it));
        let is_open = |&it: &Value| {
            variable_of(body, it)
                .is_some_and(|it| is_assumed_size(body, it.view::<view::Declare>().shape))
        };
        let open = written
            .or(read)
            .filter(|it| is_open(it) && matches!(body[id].kind, OpKind::Load | OpKind::Store));
        let open =
            open.and_then(|it| Some((it, variable_of(body, it)?.result(), dummy_at(body, it)?)));
        (changed.is_some() || open.is_some()).then_some((id, (changed, open)))
    });
    let mut accesses: FxHashMap<_, _> = accesses.collect();
    let atomic = body
        .all_ops()
        .filter(|op| matches!(op.kind, OpKind::OmpAtomicUpdate | OpKind::OmpAtomicCapture));
    atomic.flat_map(|op| body.walk(op.regions[0])).for_each(|id| _ = accesses.remove(&id));
    subject.before(accesses, |c, _, (changed, open)| {
        if let Some(Dummy { name, word, .. }) = changed {
            for (flag, what) in [
                (CONSTANT, "a constant or an expression"),
                (DO_VARIABLE, "the variable of a running DO loop"),
            ] {
                let zero = c.index(0);
                check(
                    c,
                    [c.term(*word) & flag, zero, zero],
                    &format!("{name} is changed, but its argument is {what}"),
                );
            }
        }
        if let Some((address, start, Dummy { name, word, .. })) = open
            && let Some(size) =
                element_bytes(c, c.term(start).ty(), &[]).filter(|it| it.constant() > Some(0))
        {
            let (room, position) = (
                room_in(c.term(*word)),
                (c.term(address).index() - c.term(start).index()) / size + 1,
            );
            let count = room.is_below(0).select(c.index(i64::MAX), room / size);
            check(
                c,
                [position, c.index(i64::MIN), count],
                &format!("element {{0}} of {name} is used, but its argument has {{2}}"),
            );
        }
    })?;

    let arrays = subject.plan(|body, _, op| {
        let (declare, dummy) = (op.try_view::<view::Declare>()?, dummies.get(&op.result())?);
        (declare.shape.is_some()
            && body.ty(declare.address).pointee().is_some()
            && !is_assumed_size(body, declare.shape))
        .then_some(dummy)
    });
    subject.after(arrays, |c, op, Dummy { name, word, position }| {
        let view::Declare { shape, lengths, .. } = op.view();
        let (Some(size), Some(description)) =
            (element_bytes(c, c.result_type(op), lengths), description)
        else {
            return;
        };
        let (room, count) = (room_in(c.term(*word)), element_count(c, shape));
        unless_absent(c, op, || {
            c.when(!room.is_below(0) & room.is_below(size * count), || {
                let message = format!(
                    "argument {} of {procedure} has {{0}} elements, but its dummy {name} has {{1}}",
                    position + 1
                );
                let [message, ..] = c.report(&message);
                c.call(
                    "firabi_call_failed",
                    &[
                        c.term(description),
                        message,
                        (room / size).to(Type::I64),
                        count.to(Type::I64),
                    ],
                    &[],
                );
            });
        });
    })?;
    describe_calls(subject, dummies)
}

fn room_in(word: Term) -> Term {
    word.binary(OpKind::ShrSI, 2)
}

/// A READ statement's store.
fn input(op: &Op) -> Option<Access> {
    names::runtime_entry(op.callee()?.as_str())?.starts_with("ioInput").then_some(())?;
    Some(Access { read: None, written: op.call_arguments().get(1).copied(), stored: None })
}

/// Gives the address of the description, which is null if the caller has left none.
fn take_description(subject: &mut Subject) -> (Option<Value>, Dummies) {
    let (function, body) = (&subject.function, subject.body());
    let name = function.name;
    if !is_fortran(name) || function.attrs.holds(key::BINDC_NAME) {
        return (None, Dummies::default());
    }
    let position = |address| {
        let argument = origin_while(body, address, |_, _| true);
        function.arguments().iter().position(|&it| {
            it == argument && matches!(body.definition(it), Definition::Argument(_))
        })
    };
    let mut declared: Vec<_> = (subject.plan(|_, _, op| {
        let declare = op.try_view().filter(is_dummy)?;
        let is_direct =
            !declare.flags.intersects(VariableFlags::POINTER.union(VariableFlags::ALLOCATABLE));
        Some((position(declare.address)?, own_name(declare.name)?, op.result(), is_direct))
    }))
    .into_values()
    .collect();
    declared.sort_by_key(|it| it.0);
    let mut signatures = Vec::new();
    if is_external(name) {
        signatures.extend(result_signature(function.results()));
        signatures.extend(function.inputs().iter().flat_map(|&it| arguments::signature(it)));
    }
    subject.at_entry(|c| {
        let [own_name, ..] = c.report(names::own(name.as_str()));
        let address = if is_external(name) { c.address_of(name).index() } else { c.index(0) };
        let arguments = [
            mailbox(c),
            identity(c, name),
            address.to(Type::I64),
            c.c_string(&signatures),
            own_name,
        ];
        let description = c.call("firabi_enter_call", &arguments, &[Type::I8.reference()])[0];
        let dummy = |&(position, name, variable, _): &(usize, _, Value, bool)| {
            let stated = || {
                description
                    .at(c.index(8 * (HEADER_WORDS + position) as i64))
                    .load(Type::I64)
                    .index()
            };
            let word = c.choose(description.is_null(), || c.index(UNKNOWN_ROOM), stated).value;
            (variable, Dummy { position, name, word })
        };
        (Some(description.value), declared.iter().filter(|it| it.3).map(dummy).collect())
    })
}

fn describe_calls(subject: &mut Subject, dummies: &Dummies) -> Result<()> {
    let (body, constants) = (subject.body(), &subject.surroundings.constants);
    let mut counting = FxHashSet::default();
    for (op, variable) in
        body.all_ops().filter_map(|op| Some((op, variable_of_loop(body, op)?.address)))
    {
        let calls =
            body.walk(op.regions[0]).into_iter().filter(|&it| body[it].kind == OpKind::Call);
        counting.extend(calls.map(|call| (call, variable)));
    }
    let plans = subject.plan(|body, id, op| {
        let is_plain = op.kind == OpKind::Call
            && !op.attrs.or_empty(key::CALL_FLAGS).contains(ProcedureFlags::BIND_C);
        let callee = callee_of(body, op);
        (is_plain && callee.is_none_or(is_fortran)).then_some(())?;
        let flags = |&actual: &Value| match ancestry(body, actual)
            .take_while(|it| it.kind != OpKind::Load)
            .last()
        {
            _ if counting.contains(&(id, unconverted(body, actual))) => DO_VARIABLE,
            Some(source) if is_constant(body, source, constants) => CONSTANT,
            _ => 0,
        };
        let mut signatures = result_signature(&body.types(&op.results)).to_vec();
        signatures.extend(op.call_arguments().iter().flat_map(|&it| actual_signature(body, it)));
        Some((callee, signatures, op.call_arguments().iter().map(flags).collect::<Vec<_>>()))
    });
    let Some(most) = plans.values().map(|it| it.2.len()).max() else { return Ok(()) };
    // Threads that share a frame must not share a description.
    let is_shared = subject.body().may_contain(OpKind::is_openmp);
    let new_slot =
        |c: &Code| c.slot(Type::array(Type::I64, Some((HEADER_WORDS + most) as u64))).value;
    let common = (!is_shared).then(|| subject.at_entry(new_slot));
    subject.before(plans, |c, op, (callee, signatures, flags)| {
        let description = c.term(common.unwrap_or_else(|| new_slot(c)));
        let [_, file, line] = c.report("");
        let mut words = vec![file.index(), line.index(), c.c_string(&signatures).index()];
        for (&actual, flags) in op.call_arguments().iter().zip(flags) {
            let word_of = |variable: Value| Some(c.term(dummies.get(&variable)?.word));
            let room = room(c, actual, &|variable| word_of(variable).map(room_in));
            let inherited =
                c.read(|body| variable_of(body, actual).map(Op::result)).and_then(word_of);
            let room = room.map_or(c.index(UNKNOWN_ROOM), |it| it.max(-1).min(i64::MAX >> 2) * 4);
            words.push(
                room | inherited.map_or(c.index(flags), |it| it & (CONSTANT | DO_VARIABLE) | flags),
            );
        }
        (0..)
            .zip(words)
            .for_each(|(at, word)| description.at(c.index(8 * at)).store(word.to(Type::I64)));
        let target = || c.term(op.call_target().unwrap_or(description.value)).index().to(Type::I64);
        mailbox(c).store(callee.map_or_else(target, |it| identity(c, it)));
        mailbox(c).at(c.index(8)).store(description.index().to(Type::I64));
    })
}
