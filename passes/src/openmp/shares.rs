//! The chunks of a loop that one thread or team runs. `src/llvm/runtime/shares.c` works them out.

use firabi_ir::openmp::{Schedule as Kind, ScheduleModifier};
use firabi_ir::{Clause, Op, Type, key};

use super::{Lowering, support};
use crate::build::Term;

// libomp's numbers, from its `kmp.h`.
const STATIC_CHUNKS: i128 = 33;
const STATIC: i128 = 34;
const TEAM_CHUNKS: i128 = 91;
const TEAMS: i128 = 92;
const ORDERED: i128 = 32;
const MONOTONIC: i128 = 1 << 29;
const NON_MONOTONIC: i128 = 1 << 30;

/// The 64-bit fields of a `struct share`.
const SHARE_FIELDS: u64 = 6;

#[derive(Clone, Copy)]
pub struct Schedule<'c> {
    code: i128,
    chunk: Term<'c>,
}

impl<'c> Schedule<'c> {
    /// One chunk for each thread.
    pub fn blocks(c: &'c Lowering) -> Self {
        Self { code: STATIC, chunk: c.index(1) }
    }

    /// All for one thread.
    pub fn whole(trips: Term<'c>) -> Self {
        Self { code: STATIC_CHUNKS, chunk: trips }
    }

    fn chunked(c: &'c Lowering, op: &Op, without: i128, with: i128) -> Self {
        let chunk = op.clause_value(Clause::Chunk).map(|chunk| c.term(chunk).index());
        Self {
            code: if chunk.is_some() { with } else { without },
            chunk: chunk.unwrap_or_else(|| c.index(1)),
        }
    }

    pub fn of_teams(c: &'c Lowering, op: &Op) -> Self {
        Self::chunked(c, op, TEAMS, TEAM_CHUNKS)
    }

    pub fn of_threads(c: &'c Lowering, op: &Op) -> Self {
        let (kind, fixed) =
            (op.attrs.read(key::SCHEDULE), Self::chunked(c, op, STATIC, STATIC_CHUNKS));
        let code = match kind {
            None | Some(Kind::Static) => fixed.code,
            Some(Kind::Dynamic) => 35,
            Some(Kind::Guided) => 36,
            Some(Kind::Runtime) => 37,
            Some(Kind::Auto) => 38,
        };
        let modifier = match op.attrs.read(key::SCHEDULE_MODIFIER) {
            _ if op.attrs.holds(key::ORDERED) => ORDERED,
            _ if code == fixed.code => 0,
            Some(ScheduleModifier::Monotonic) => MONOTONIC,
            _ => NON_MONOTONIC,
        };
        Self { code: code + modifier, ..fixed }
    }
}

/// Some iterations, numbered from zero. `last` is one of them.
#[derive(Clone, Copy)]
pub struct Chunk<'c> {
    pub first: Term<'c>,
    pub last: Term<'c>,
    /// The thread and its share, if it has one.
    share: Option<[Term<'c>; 2]>,
}

impl<'c> Chunk<'c> {
    pub fn new(first: Term<'c>, last: Term<'c>) -> Self {
        Self { first, last, share: None }
    }

    pub fn length(self) -> Term<'c> {
        self.last - self.first + 1
    }

    pub fn moved_by(self, offset: Term<'c>) -> Self {
        Self { first: self.first + offset, last: self.last + offset, ..self }
    }

    /// Ends an iteration of an `ordered` loop.
    pub fn end_turn(self, c: &Lowering) {
        self.share.map(|share| support::END_TURN.call(c, &share));
    }
}

/// Hands `run` each chunk of this thread's, none of them empty. It may give whether it was cancelled.
pub fn share_out<'c>(
    c: &'c Lowering,
    schedule: Schedule<'c>,
    trips: Term<'c>,
    run: impl FnOnce(Chunk<'c>) -> Option<Term<'c>>,
) {
    let (thread, share) = (support::thread(c), c.slot(Type::array(Type::I64, Some(SHARE_FIELDS))));
    let code = c.int(schedule.code, Type::I32);
    support::BEGIN_SHARE
        .call(c, &[thread, share, code, trips.to(Type::I64), schedule.chunk.to(Type::I64)]);
    let next = || support::NEXT_CHUNK.test(c, &[thread, share]);
    c.repeat_while(|| {
        let run_chunk = || {
            let [first, last] =
                [0, 8].map(|offset| share.at(c.index(offset)).load(Type::I64).index());
            let Some(is_cancelled) = run(Chunk { first, last, share: Some([thread, share]) })
            else {
                return c.flag(true);
            };
            // libomp reuses a loop's state only when every thread has come to its end.
            c.when(is_cancelled, || c.repeat_while(next));
            !is_cancelled
        };
        c.choose(next(), run_chunk, || c.flag(false))
    });
}
