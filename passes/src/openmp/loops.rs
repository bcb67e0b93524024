//! `do`, `simd`, `distribute` and `loop`, alone or nested round one `omp.loop_nest`.

use firabi_ir::dialect::LoopHints;
use firabi_ir::openmp::{Binding, Cancelled};
use firabi_ir::{Clause, Op, OpKind, Value, key, view};

use super::Lowering;
use super::blocks::team_partners;
use super::cancellation::{self, cancellable, closing_barrier};
use super::environment::{Environment, Partners, hoist_declarations};
use super::nests::Nest;
use super::scans::{self, Scan};
use super::shares::{Chunk, Schedule, share_out};
use crate::build::Term;

/// The directives round a nest, the outermost first, and the nest.
pub fn unwrap<'c>(c: &'c Lowering, op: &Op) -> (Vec<Op>, Nest<'c>) {
    let mut wrappers = vec![op.clone()];
    loop {
        let region = wrappers[wrappers.len() - 1].regions[0];
        let mut inner = c.read(|body| body[body.ops(body.blocks(region)[0])[0]].clone());
        if inner.kind == OpKind::OmpLoopNest {
            return (wrappers, Nest::new(c, &inner));
        }
        // In `do simd`, the lanes reduce into their thread's copy. For an array, flang names the original.
        let copies =
            c.read(|body| wrappers[wrappers.len() - 1].clause_arguments(body, Clause::Reduction));
        let originals = inner.clause(Clause::Reduction).to_vec();
        if originals.len() == copies.len() {
            for used in inner.uses_mut() {
                *used = originals.iter().position(|it| it == used).map_or(*used, |at| copies[at]);
            }
        }
        wrappers.push(inner);
    }
}

/// Among whom a directive divides the iterations.
fn binding(c: &Lowering, op: &Op) -> Binding {
    let by_position = match c.site.enclosing {
        Some(OpKind::OmpTeams) => Binding::Teams,
        Some(OpKind::OmpParallel) => Binding::Parallel,
        _ => Binding::Thread,
    };
    match op.kind {
        OpKind::OmpDistribute => Binding::Teams,
        OpKind::OmpWorksharingLoop => Binding::Parallel,
        OpKind::OmpLoop => op.attrs.read(key::BINDING).unwrap_or(by_position),
        _ => Binding::Thread,
    }
}

pub fn lower(c: &Lowering, op: &Op) {
    let (wrappers, nest) = unwrap(c, op);
    run(c, &wrappers, &nest, None);
}

/// Runs `part` of a nest, or all of it, under these directives.
pub fn run<'c>(c: &'c Lowering, wrappers: &[Op], nest: &Nest<'c>, part: Option<Chunk<'c>>) {
    let bound_to = |wanted| wrappers.iter().find(|op| binding(c, op) == wanted);
    let (teams, threads) = (bound_to(Binding::Teams), bound_to(Binding::Parallel));
    let linears = Linear::all(c, wrappers, nest);
    let enter = |op| {
        if scans::is_scan(op) { Environment::with_privates(c, op) } else { Environment::new(c, op) }
    };
    let environments: Vec<_> = wrappers.iter().map(enter).collect();
    let mut scan = Scan::new(c, wrappers, nest.body);
    // The thread that has the last iteration writes to the originals.
    if threads.is_some()
        && (!linears.is_empty() || wrappers.iter().any(|op| op.attrs.holds(key::PRIVATE_BARRIER)))
    {
        cancellation::barrier(c, false);
    }
    hoist_declarations(c, nest.body, &nest.indices);
    // The indices of an array expression are in no variable.
    let has_variables =
        part.is_some() || wrappers.iter().any(|op| !op.clause(Clause::Private).is_empty());
    let epilogue = has_variables.then(|| nest.take_epilogue(c)).flatten();

    let is_ordered = threads.is_some_and(|op| op.attrs.holds(key::ORDERED));
    let is_serial =
        |op: &Op| op.clause_value(Clause::If).is_some_and(|it| c.term(it).constant() == Some(0));
    let is_vector = wrappers.iter().any(|op| op.kind == OpKind::OmpSimd && !is_serial(op));
    let is_scan = scan.is_some();
    let run_chunk = |chunk: Chunk<'c>| {
        nest.run(c, chunk, is_vector.then(LoopHints::vector), |number, indices| {
            linears.iter().for_each(|linear| linear.advance(number));
            match &mut scan {
                Some(scan) => scan.iteration(c, nest.body, indices),
                None => _ = c.splice(nest.body, indices),
            }
            if is_ordered {
                chunk.end_turn(c);
            }
        });
        if epilogue.is_some() || !linears.is_empty() {
            c.when(chunk.last.equals(nest.trips - 1), || {
                epilogue.into_iter().for_each(|epilogue| nest.finish(c, epilogue));
                linears.iter().for_each(|linear| linear.original.store(linear.copy.get()));
            });
        }
    };
    let mut is_cancellable = false;
    let among_threads = |part: Chunk<'c>| {
        let Some(op) = threads else {
            return c.when(part.length().is_above(0), || run_chunk(part));
        };
        let schedule =
            if is_scan { Schedule::whole(part.length()) } else { Schedule::of_threads(c, op) };
        share_out(c, schedule, part.length(), |chunk| {
            let has_left =
                cancellable(c, Cancelled::Loop, || run_chunk(chunk.moved_by(part.first)));
            is_cancellable = has_left.is_some();
            has_left
        });
    };
    match teams {
        Some(op) => share_out(c, Schedule::of_teams(c, op), nest.trips, |chunk| {
            among_threads(chunk);
            None
        }),
        None => among_threads(part.unwrap_or_else(|| Chunk::new(c.index(0), nest.trips - 1))),
    }

    scan.into_iter().for_each(|scan| scan.destroy(c));
    for (environment, op) in environments.into_iter().zip(wrappers).rev() {
        let partners = match binding(c, op) {
            Binding::Teams => Partners::Some,
            Binding::Parallel => team_partners(c),
            Binding::Thread => Partners::Nobody,
        };
        environment.leave(c, partners);
    }
    threads.into_iter().for_each(|op| closing_barrier(c, op, is_cancellable));
}

/// A variable whose value follows from the number of the iteration. The body names the original.
struct Linear<'c> {
    original: Term<'c>,
    copy: Term<'c>,
    start: Term<'c>,
    step: Term<'c>,
}

impl<'c> Linear<'c> {
    fn all(c: &'c Lowering, wrappers: &[Op], nest: &Nest) -> Vec<Self> {
        let resolved = |&value: &Value| c.read(|body| body.resolve(value));
        // flang makes the loop's own index private and `lastprivate` as well.
        let mut seen: Vec<_> =
            wrappers.iter().flat_map(|op| op.clause(Clause::Private)).map(resolved).collect();
        let mut linears = Vec::new();
        for op in wrappers {
            for (original, &step) in
                op.clause(Clause::Linear).iter().map(resolved).zip(op.clause(Clause::LinearStep))
            {
                if !seen.contains(&original) {
                    seen.push(original);
                    linears.extend(Self::new(c, c.term(original), c.term(step), nest));
                }
            }
        }
        linears
    }

    fn new(c: &'c Lowering, original: Term<'c>, step: Term<'c>, nest: &Nest) -> Option<Self> {
        let Some(ty) = original.ty().pointee().filter(|ty| ty.int_bits().is_some()) else {
            c.refuse(
                "a `linear` variable must be an integer that is neither allocatable nor a pointer",
            );
            return None;
        };
        let mut copy = c.slot(ty).to(original.ty());
        if let Some(mut declare) =
            c.read(|body| body.defined_as(original.value, OpKind::Declare).cloned())
        {
            let address = copy.value;
            declare.set_operands(&view::Declare {
                address,
                dummy_scope: None,
                storage: None,
                lengths: &[],
                ..declare.clone().view()
            });
            declare.attrs.erase(key::DUMMY_POSITION);
            declare.attrs.erase(key::STORAGE_OFFSET);
            copy = c.make(declare, original.ty());
        }
        c.substitute(nest.body, original.value, copy);
        Some(Self { original, copy, start: original.get(), step: step.to(ty) })
    }

    fn advance(&self, number: Term<'c>) {
        self.copy.store(self.start + number.to(self.start.ty()) * self.step);
    }
}
