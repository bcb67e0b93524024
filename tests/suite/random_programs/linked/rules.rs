//! Runs a program's accesses without their values, and stops at the first that the standard forbids.
//!
//! The rules for dummy arguments (Fortran 2018, 15.5.2.13) depend on the subscripts of each call, so
//! only running the program shows whether it obeys them. Doubtful cases are treated as forbidden.

use std::collections::HashMap;

use super::model::*;

/// Each assignment adds less than ten to a value, so sums stay exact within this many steps.
const MOST_STEPS: usize = 4000;
const DEEPEST_CALLS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breach {
    /// Memory is accessed by a name that the rules for dummy arguments forbid.
    Overlap,
    TooLong,
    Other,
}

pub struct Violation {
    pub breach: Breach,
    /// The active calls and then the statement itself, each with the values of its counters.
    pub trail: Vec<(StatementId, Vec<(CounterId, usize)>)>,
}

type Outcome<T = ()> = Result<T, Breach>;

/// One element in memory.
type Cell = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Declared,
    Allocatable,
    /// Memory that was allocated through a pointer. The allocation starts at this cell.
    Pointer(Cell),
}

/// Memory as it is accessed through one name.
#[derive(Clone)]
struct View {
    cells: Vec<Cell>,
    /// The associations that the name leads through.
    through: Vec<usize>,
}

impl View {
    fn overlaps(&self, cells: &[Cell]) -> bool {
        self.cells.iter().any(|cell| cells.contains(cell))
    }
}

/// The association of a dummy argument with its actual argument.
struct Association {
    id: usize,
    cells: Vec<Cell>,
    is_exclusive: bool,
    is_allocatable: bool,
    is_written_through: bool,
    is_read_elsewhere: bool,
}

#[derive(Default)]
struct Frame {
    procedure: ProcedureId,
    host: Option<usize>,
    /// `None` for a pointer that is undefined.
    variables: HashMap<VariableId, Option<View>>,
    counters: HashMap<CounterId, usize>,
    visitor: Option<Closure>,
}

/// A procedure, and the frame of its host.
type Closure = (ProcedureId, Option<usize>);

struct Machine<'a> {
    program: &'a Program,
    origins: Vec<Origin>,
    /// The first cell of each common block.
    blocks: Vec<Cell>,
    /// The first frame holds the module's variables.
    frames: Vec<Frame>,
    associations: Vec<Association>,
    associations_made: usize,
    steps: usize,
    /// The statements that are being executed, each with its frame.
    trail: Vec<(StatementId, usize)>,
}

pub fn check(program: &Program) -> Result<(), Violation> {
    let mut machine = Machine {
        program,
        origins: Vec::new(),
        blocks: Vec::new(),
        frames: vec![Frame::default()],
        associations: Vec::new(),
        associations_made: 0,
        steps: 0,
        trail: Vec::new(),
    };
    for _ in &program.blocks {
        let block = machine.fresh(1 + 2 * program.extent, Origin::Declared);
        machine.blocks.push(block.cells[0]);
    }
    machine.create(&program.module_variables);
    machine.enter(Frame { procedure: program.entry(), ..Frame::default() }).map_err(|breach| {
        let with_counters = |&(statement, frame): &(StatementId, usize)| {
            let counters = program.counters(program.statements[statement].site).into_iter();
            (statement, counters.map(|id| (id, machine.counter(id, frame))).collect())
        };
        Violation { breach, trail: machine.trail.iter().map(with_counters).collect() }
    })
}

fn require(holds: bool) -> Outcome {
    holds.then_some(()).ok_or(Breach::Other)
}

impl Machine<'_> {
    fn top(&self) -> usize {
        self.frames.len() - 1
    }

    fn fresh(&mut self, length: usize, origin: Origin) -> View {
        let first = self.origins.len();
        self.origins.resize(first + length, origin);
        View { cells: (first..first + length).collect(), through: Vec::new() }
    }

    fn create(&mut self, variables: &[VariableId]) {
        for &id in variables {
            let Variable { shape, form, .. } = self.program.variables[id];
            let length = self.program.length(shape);
            let view = match form {
                Form::Pointer => None,
                Form::Common(block, offset) => {
                    let cells = (self.blocks[block] + offset..).take(length).collect();
                    Some(View { cells, through: Vec::new() })
                }
                _ if form.is_allocatable() => Some(self.fresh(length, Origin::Allocatable)),
                _ => Some(self.fresh(length, Origin::Declared)),
            };
            let top = self.top();
            self.frames[top].variables.insert(id, view);
        }
    }

    /// The innermost frame that is visible from `frame` and satisfies `is_wanted`.
    fn find(&self, frame: usize, is_wanted: impl Fn(&Frame) -> bool) -> usize {
        let mut around = [frame].into_iter().chain(self.frames[frame].host).chain([0]);
        around.find(|&frame| is_wanted(&self.frames[frame])).expect("the name is in scope")
    }

    fn counter(&self, id: CounterId, frame: usize) -> usize {
        self.frames[self.find(frame, |it| it.counters.contains_key(&id))].counters[&id]
    }

    fn variable(&mut self, id: VariableId) -> &mut Option<View> {
        let frame = self.find(self.top(), |it| it.variables.contains_key(&id));
        self.frames[frame].variables.get_mut(&id).unwrap()
    }

    fn index(&self, index: &Index) -> Outcome<usize> {
        let counter = |id| self.counter(id, self.top());
        let value = match index {
            Index::Constant(value) => Some(*value),
            Index::Counter(id, offset) => counter(*id).checked_add_signed(*offset),
            Index::Half(id) => Some(counter(*id) / 2),
            Index::Table(table, at) => self.program.table(*table, self.index(at)?),
        };
        value.filter(|&value| value > 0).ok_or(Breach::Other)
    }

    fn view(&mut self, place: &Place) -> Outcome<View> {
        let (first, length) = match &place.part {
            Part::Element(index) => (self.index(index)? - 1, 1),
            Part::Window(index) => (self.index(index)? - 1, self.program.extent),
            _ => (0, 0),
        };
        let whole = self.variable(place.variable).as_ref().ok_or(Breach::Other)?;
        let cells = match place.part {
            Part::Whole => whole.cells.clone(),
            Part::Reversed => whole.cells.iter().rev().copied().collect(),
            Part::Strided(first) => whole.cells[first - 1..].iter().step_by(2).copied().collect(),
            _ => whole.cells.get(first..first + length).ok_or(Breach::Other)?.to_vec(),
        };
        Ok(View { cells, through: whole.through.clone() })
    }

    /// A dummy's memory may be written only through that dummy. If it is written, it may also be
    /// read only through that dummy.
    fn access(&mut self, view: &View, writes: bool) -> Outcome {
        for it in &mut self.associations {
            if it.is_exclusive && view.overlaps(&it.cells) {
                let is_through = view.through.contains(&it.id);
                it.is_written_through |= is_through && writes;
                it.is_read_elsewhere |= !is_through;
                if it.is_read_elsewhere && it.is_written_through || writes && !is_through {
                    return Err(Breach::Overlap);
                }
            }
        }
        Ok(())
    }

    fn touch(&mut self, place: &Place, writes: bool) -> Outcome<View> {
        let view = self.view(place)?;
        self.access(&view, writes).map(|()| view)
    }

    /// Makes every pointer undefined whose target satisfies `is_gone`.
    fn forget(&mut self, is_gone: impl Fn(&View) -> bool) {
        for (&id, view) in self.frames.iter_mut().flat_map(|frame| &mut frame.variables) {
            if self.program.variables[id].form == Form::Pointer {
                view.take_if(|view| is_gone(view));
            }
        }
    }

    /// Memory that is associated with a dummy may be freed only if the dummy is allocatable, and
    /// only through that dummy.
    fn free(&mut self, view: &View) -> Outcome {
        let mut associated = self.associations.iter().filter(|it| view.overlaps(&it.cells));
        require(associated.all(|it| it.is_allocatable && view.through.contains(&it.id)))?;
        self.forget(|pointer| pointer.overlaps(&view.cells));
        Ok(())
    }

    fn run(&mut self, statements: &[StatementId]) -> Outcome {
        let (program, top) = (self.program, self.top());
        for &id in statements {
            let Statement { site, action } = &program.statements[id];
            match action {
                Action::Sequence(body) => self.run(body)?,
                Action::If { test: (counter, relation, bound), then, otherwise } => {
                    let holds = match relation {
                        Relation::Differs => self.counter(*counter, top) != *bound,
                        Relation::Exceeds => self.counter(*counter, top) > *bound,
                    };
                    self.run(if holds { then } else { otherwise })?;
                }
                Action::Loop { first, short, is_backward, body, .. } => {
                    let counter = program.procedures[site.procedure].loop_counters[site.loops];
                    let last = program.extent - short;
                    for step in 0..=last - first {
                        let value = if *is_backward { last - step } else { first + step };
                        self.frames[top].counters.insert(counter, value);
                        self.run(body)?;
                    }
                }
                _ => {
                    self.trail.push((id, top));
                    self.steps += 1;
                    require(self.steps <= MOST_STEPS).or(Err(Breach::TooLong))?;
                    self.perform(action)?;
                    self.trail.pop();
                }
            }
        }
        Ok(())
    }

    fn perform(&mut self, action: &Action) -> Outcome {
        let whole = |variable| Place { variable, part: Part::Whole };
        match action {
            Action::Compute { reads, write, .. } => {
                let writes = write.iter().map(|place| (place, true));
                let mut accesses = reads.iter().map(|place| (place, false)).chain(writes);
                accesses.try_for_each(|(place, writes)| self.touch(place, writes).map(drop))
            }
            Action::Reallocate { variable, source, .. } => {
                source.iter().try_for_each(|&it| self.touch(&whole(it), false).map(drop))?;
                let view = self.touch(&whole(*variable), true)?;
                self.free(&view)
            }
            Action::Point { pointer, target } => {
                *self.variable(*pointer) = Some(self.view(target)?);
                Ok(())
            }
            Action::Allocate { pointer } => {
                let length = self.program.length(self.program.variables[*pointer].shape);
                let view = self.fresh(length, Origin::Pointer(self.origins.len()));
                *self.variable(*pointer) = Some(view);
                Ok(())
            }
            Action::Deallocate { pointer } => self.deallocate(&whole(*pointer)),
            Action::Call { callee, actuals, counters, visitor, .. } => {
                let (procedure, host) = self.closure(*callee);
                let visitor = visitor.map(|it| self.closure(it));
                self.call(Frame { procedure, host, visitor, ..Frame::default() }, actuals, counters)
            }
            _ => unreachable!("`run` does the constructs"),
        }
    }

    /// Deallocating a declared target is an error that `stat=` reports. Deallocating part of an
    /// allocation, or an allocatable, is forbidden.
    fn deallocate(&mut self, pointer: &Place) -> Outcome {
        let view = self.view(pointer)?;
        let origin = self.origins[view.cells[0]];
        if origin == Origin::Declared {
            return Ok(());
        }
        let Origin::Pointer(first) = origin else { return Err(Breach::Other) };
        let allocation = (first..self.origins.len()).take_while(|&at| self.origins[at] == origin);
        require(view.through.is_empty() && allocation.eq(view.cells.iter().copied()))?;
        self.free(&view)
    }

    fn closure(&self, callee: Callee) -> Closure {
        let frame_of = |procedure| self.find(self.top(), |it| it.procedure == procedure);
        match callee {
            Callee::Named(procedure) => (procedure, self.program.host(procedure).map(frame_of)),
            Callee::VisitorOf(procedure) => self.frames[frame_of(procedure)].visitor.unwrap(),
        }
    }

    fn call(&mut self, mut frame: Frame, actuals: &[Place], counters: &[Index]) -> Outcome {
        let (program, callee) = (self.program, &self.program.procedures[frame.procedure]);
        let is_active = self.frames.iter().any(|it| it.procedure == frame.procedure);
        require(self.frames.len() < DEEPEST_CALLS && (callee.is_recursive || !is_active))?;
        for (&id, index) in callee.counter_dummies.iter().zip(counters) {
            frame.counters.insert(id, self.index(index)?);
        }
        let mut made = Vec::new();
        for (&id, actual) in callee.dummies.iter().zip(actuals) {
            let (dummy, mut view) = (program.variables[id], self.touch(actual, false)?);
            let takes_gaps = matches!(dummy.form, Form::AssumedShape | Form::Pointer);
            let has_gaps = view.cells.windows(2).any(|pair| pair[1] != pair[0] + 1);
            // Copy-out counts as a write.
            self.access(&view, has_gaps && !takes_gaps && !dummy.is_read_only)?;
            if dummy.form == Form::Value {
                view = self.fresh(1, Origin::Declared);
            }
            let is_shared_target = dummy.is_target
                && program.variables[actual.variable].is_target
                && !dummy.is_read_only
                && (takes_gaps || dummy.shape == Shape::Scalar);
            self.associations_made += 1;
            view.through.push(self.associations_made);
            made.push(Association {
                id: self.associations_made,
                cells: view.cells.clone(),
                is_exclusive: !is_shared_target,
                is_allocatable: dummy.form.is_allocatable(),
                is_written_through: false,
                is_read_elsewhere: false,
            });
            frame.variables.insert(id, Some(view));
        }
        let outer = self.associations.len();
        self.associations.extend(made);
        self.enter(frame)?;
        let ended = self.associations.split_off(outer);
        self.forget(|pointer| ended.iter().any(|it| pointer.through.contains(&it.id)));
        Ok(())
    }

    fn enter(&mut self, frame: Frame) -> Outcome {
        let procedure = &self.program.procedures[frame.procedure];
        self.frames.push(frame);
        let first = self.origins.len();
        self.create(&procedure.locals);
        let locals = first..self.origins.len();
        self.run(&procedure.body)?;
        self.frames.pop();
        self.forget(|pointer| locals.contains(&pointer.cells[0]));
        Ok(())
    }
}
