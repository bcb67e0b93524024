//! The functions of `src/llvm/runtime/` that call libomp.

use firabi_ir::dialect::Linkage;
use firabi_ir::key::Key;
use firabi_ir::{Global, Name, Type, key};

use crate::build::{Code, Term};

/// It neither waits for another thread, nor runs the program's code.
const LOCAL: &[Key<()>] = &[key::RUNTIME];
const SYNCHRONISING: &[Key<()>] = &[key::RUNTIME, key::SYNCHRONISES];
/// It runs regions, so it is like any code that we cannot see.
const REENTRANT: &[Key<()>] = &[];

#[derive(Clone, Copy)]
enum Returns {
    Nothing,
    Integer,
    Address,
}

#[derive(Clone, Copy)]
pub struct Support {
    pub symbol: &'static str,
    returns: Returns,
    marks: &'static [Key<()>],
}

macro_rules! functions {
    ($($name:ident $symbol:literal $returns:ident $marks:ident;)*) => {$(
        pub const $name: Support = Support { symbol: $symbol, returns: Returns::$returns, marks: $marks };
    )*};
}

functions! {
    THREAD "firabi_thread" Integer LOCAL;
    ALLOCATE "firabi_allocate_with" Address LOCAL;
    FREE "firabi_free_with" Nothing LOCAL;
    PARALLEL "firabi_parallel" Nothing REENTRANT;
    TEAMS "firabi_teams" Nothing REENTRANT;
    LIMIT_THREADS "firabi_limit_threads" Nothing LOCAL;
    BARRIER "firabi_barrier" Nothing SYNCHRONISING;
    FLUSH "firabi_flush" Nothing SYNCHRONISING;
    CANCEL "firabi_cancel" Integer SYNCHRONISING;
    IS_CANCELLED "firabi_is_cancelled" Integer SYNCHRONISING;
    CANCELLABLE_BARRIER "firabi_cancellable_barrier" Integer SYNCHRONISING;
    ENTER_SINGLE "firabi_enter_single" Integer LOCAL;
    LEAVE_SINGLE "firabi_leave_single" Nothing LOCAL;
    BROADCAST "firabi_broadcast" Nothing SYNCHRONISING;
    ENTER_MASKED "firabi_enter_masked" Integer LOCAL;
    LEAVE_MASKED "firabi_leave_masked" Nothing LOCAL;
    ENTER_CRITICAL "firabi_enter_critical" Integer SYNCHRONISING;
    LEAVE_CRITICAL "firabi_leave_critical" Nothing SYNCHRONISING;
    ENTER_ORDERED "firabi_enter_ordered" Nothing SYNCHRONISING;
    LEAVE_ORDERED "firabi_leave_ordered" Nothing SYNCHRONISING;
    REDUCE "firabi_reduce" Nothing SYNCHRONISING;
    BEGIN_SHARE "firabi_begin_share" Nothing LOCAL;
    NEXT_CHUNK "firabi_next_chunk" Integer LOCAL;
    END_TURN "firabi_end_turn" Nothing SYNCHRONISING;
    NEW_TASK "firabi_new_task" Address LOCAL;
    TASK_DATA "firabi_task_data" Address LOCAL;
    TASK_EVENT "firabi_task_event" Address LOCAL;
    START_TASK "firabi_start_task" Nothing REENTRANT;
    AWAIT_DEPENDENCES "firabi_await_dependences" Nothing REENTRANT;
    AWAIT_CHILDREN "firabi_await_children" Nothing REENTRANT;
    YIELD "firabi_yield" Nothing REENTRANT;
    BEGIN_GROUP "firabi_begin_group" Nothing SYNCHRONISING;
    END_GROUP "firabi_end_group" Nothing REENTRANT;
    REDUCTION_COPY "firabi_reduction_copy" Address LOCAL;
    USUAL_TASK_COUNT "firabi_usual_task_count" Integer LOCAL;
}

impl Support {
    fn results<'c>(self, c: &'c Code, arguments: &[Term]) -> Vec<Term<'c>> {
        let as_in_c = |&argument: &Term| match argument.ty() {
            Type::I1 => argument.select(c.int(1, Type::I32), 0).value,
            ty if ty.is_address() => argument.bytes().value,
            _ => argument.value,
        };
        let arguments: Vec<_> = arguments.iter().map(as_in_c).collect();
        let results = match self.returns {
            Returns::Nothing => vec![],
            Returns::Integer => vec![Type::I32],
            Returns::Address => vec![Type::I8.reference()],
        };
        c.call_marked(self.symbol, self.marks, &c.terms(&arguments), &results)
    }

    pub fn call<'c>(self, c: &'c Code, arguments: &[Term]) -> Option<Term<'c>> {
        self.results(c, arguments).pop()
    }

    /// For a function that returns something.
    pub fn ask<'c>(self, c: &'c Code, arguments: &[Term]) -> Term<'c> {
        self.results(c, arguments)[0]
    }

    /// For a function that returns whether something holds.
    pub fn test<'c>(self, c: &'c Code, arguments: &[Term]) -> Term<'c> {
        !self.ask(c, arguments).equals(0)
    }

    /// Passes the thread's number before `arguments`.
    pub fn call_on_thread<'c>(self, c: &'c Code, arguments: &[Term<'c>]) -> Option<Term<'c>> {
        self.call(c, &[&[thread(c)], arguments].concat())
    }
}

/// libomp's number for the thread. An outlined region has it as an argument, and need not ask.
pub fn thread<'c>(c: &'c Code) -> Term<'c> {
    THREAD.ask(c, &[])
}

/// The lock of a critical section, under the name that flang and clang give it.
pub fn lock<'c>(c: &'c Code, section: &str) -> Term<'c> {
    let name = Name::new(&format!(".gomp_critical_user_{section}.var"));
    let mut global = Global::declaration(name, Type::array(Type::I32, Some(8)));
    global.attrs.write(key::GLOBAL_LINKAGE, Linkage::Common.word());
    // libomp may keep an address in it.
    global.attrs.write(key::ALIGNMENT, 8);
    c.global(global)
}

/// The bytes in a pointer.
pub fn word_bytes(c: &Code) -> i64 {
    i64::from(c.layouts.target().pointer_bits() / 8)
}

/// An array on the stack of these addresses and `size_t`s.
pub fn words<'c>(c: &'c Code, words: &[Term]) -> Term<'c> {
    let list = c.slot(Type::array(c.layouts.size_type(), Some(words.len() as u64)));
    for (at, word) in (0..).zip(words) {
        let place = list.at(c.index(at * word_bytes(c)));
        if word.ty().is_address() {
            place.store_address(*word)
        } else {
            place.store(c.size_t(*word))
        }
    }
    list
}
