//! Random variables, common blocks and procedures.

use fastrand::Rng;

use super::model::*;
use super::themes::{THEMES, WEIGHTS};
use super::{FILES_OF_CODE, Generator};

const SMALL_PROCEDURES: usize = 2;

/// The language features that one program uses.
pub struct Features {
    pub pointers: bool,
    pub visitors: bool,
    pub recursion: bool,
    pub internal_procedures: bool,
    pub several_files: bool,
    pub allocatables: Option<Form>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let themes = THEMES
            .iter()
            .zip(WEIGHTS)
            .flat_map(|(&odds, weight)| std::iter::repeat_n(odds, weight));
        let odds = rng.choice(Vec::from_iter(themes)).unwrap();
        let form = [Form::Allocatable, Form::Component][rng.usize(..2)];
        let mut has = |percent| rng.usize(..100) < percent;
        let features = Features {
            pointers: has(odds.pointers),
            visitors: has(odds.visitors),
            recursion: has(odds.recursion),
            internal_procedures: has(odds.internal_procedures),
            several_files: has(odds.several_files),
            allocatables: has(odds.allocatables).then_some(form),
        };
        let extent = [5, 8, 8, 9, 12, 16, 37][rng.usize(..7)];
        let program = Program {
            seed,
            ty: ["integer", "integer", "integer(8)", "real", "real(8)"][rng.usize(..5)],
            extent,
            stride: rng.usize(2..extent),
            blocks: Vec::new(),
            variables: Vec::new(),
            module_variables: Vec::new(),
            procedures: Vec::new(),
            statements: Vec::new(),
        };
        let favourite = rng.usize(1..=3);
        Self { rng, odds, features, program, favourite, counters: 0, called: Vec::new() }
    }

    pub fn declare(&mut self) {
        if self.chance(self.odds.common_blocks) {
            self.program.blocks = (0..self.pick(&[1, 1, 2])).map(|_| self.common_block()).collect();
        }
        self.program.module_variables = self.module_variables();
        let interface = Procedure { is_visitor: true, ..self.signature(true) };
        self.program.procedures.push(interface);
        let mut file = self.below(FILES_OF_CODE - usize::from(self.features.several_files));
        for number in 0..SMALL_PROCEDURES + self.pick(&[1, 1, 2]) {
            if self.features.several_files && number > 0 && self.chance(45) {
                file = (file + 1).min(FILES_OF_CODE - 1);
            }
            self.procedure(Home::Module, file, number < SMALL_PROCEDURES);
        }
        let mut entry = Procedure { home: Home::External, file, ..Procedure::default() };
        entry.loop_counters = vec![self.counter(), self.counter()];
        entry.locals = (0..self.program.blocks.len()).flat_map(|at| self.members(at)).collect();
        let second = if self.chance(2 * self.odds.variety) { Shape::Wide } else { Shape::Vector };
        for shape in [Shape::Vector, second] {
            let is_target = self.maybe_target();
            entry.locals.push(self.variable(shape, Form::Plain, is_target));
        }
        self.program.procedures.push(entry);
    }

    fn variable(&mut self, shape: Shape, form: Form, is_target: bool) -> VariableId {
        let is_target = is_target || form == Form::Pointer;
        let variable = Variable { shape, form, is_target, is_dummy: false, is_read_only: false };
        self.program.variables.push(variable);
        self.program.variables.len() - 1
    }

    fn counter(&mut self) -> CounterId {
        self.counters += 1;
        self.counters
    }

    fn maybe_target(&mut self) -> bool {
        self.features.pointers && self.chance(40)
    }

    /// These include a suitable actual argument for every dummy, and a target for every pointer.
    fn module_variables(&mut self) -> Vec<VariableId> {
        let mut all = vec![self.variable(Shape::Vector, Form::Plain, self.features.pointers)];
        let others = [(Shape::Scalar, 25), (Shape::Vector, 20), (Shape::Wide, 35)];
        for (shape, percent) in others {
            if self.chance(percent) {
                let is_target = self.maybe_target();
                all.push(self.variable(shape, Form::Plain, is_target));
            }
        }
        for form in self.features.allocatables.into_iter().flat_map(|form| [form; 2]) {
            let is_target = self.maybe_target();
            all.push(self.variable(Shape::Vector, form, is_target));
        }
        if self.features.pointers && self.chance(40) {
            let shape = self.pick(&[Shape::Scalar, Shape::Vector]);
            all.push(self.variable(shape, Form::Pointer, true));
        }
        all
    }

    fn common_block(&mut self) -> CommonBlock {
        let tail = match self.below(5) {
            0 => ("integer(2)".into(), "7"),
            1 => ("logical(1)".into(), ".true."),
            2 => ("integer".into(), "9"),
            _ => (format!("character({})", 1 + self.below(40)), "'t'"),
        };
        let (has_scalar, has_block_data) = (self.chance(40), self.chance(80));
        CommonBlock { has_scalar, is_target: self.maybe_target(), tail, has_block_data }
    }

    /// Each procedure has its own names for a block's members, and its own division into members.
    fn members(&mut self, block: usize) -> Vec<VariableId> {
        let CommonBlock { has_scalar, is_target, .. } = self.program.blocks[block];
        let mut members = Vec::from_iter(has_scalar.then_some((Shape::Scalar, 0)));
        match self.chance(30) {
            true => members.push((Shape::Wide, 1)),
            false => members.extend([(Shape::Vector, 1), (Shape::Vector, 1 + self.program.extent)]),
        }
        let declare = |(shape, at)| self.variable(shape, Form::Common(block, at), is_target);
        members.into_iter().map(declare).collect()
    }

    /// A small procedure's arrays tend to be contiguous, so that its callers need copy-in and copy-out.
    fn dummy(&mut self, shape: Shape, is_written: bool, is_small: bool) -> VariableId {
        let (likelier, rarer) = match is_small {
            true => (Form::Plain, Form::AssumedShape),
            false => (Form::AssumedShape, Form::Plain),
        };
        let mut forms = match shape {
            Shape::Scalar if is_written => vec![Form::Plain; 12],
            Shape::Scalar => [vec![Form::Plain; 10], vec![Form::Value]].concat(),
            _ if self.chance(2 * self.odds.variety) => {
                [rarer, rarer, Form::Contiguous, Form::AssumedSize].repeat(3)
            }
            _ => vec![likelier; 20],
        };
        forms.extend(self.features.pointers.then_some(Form::Pointer));
        let allocatable = self.features.allocatables.filter(|_| shape == Shape::Vector);
        forms.extend(allocatable.into_iter().flat_map(|form| [form; 10]));
        let form = self.pick(&forms);
        let percent = if form == Form::AssumedShape {
            self.odds.variety + 5
        } else {
            100 - self.odds.variety
        };
        let is_target = self.features.pointers && form != Form::Value && self.chance(percent);
        let id = self.variable(shape, form, is_target);
        let may_be_read_only = !is_written && !matches!(form, Form::Pointer | Form::Value);
        self.program.variables[id].is_read_only = may_be_read_only && self.chance(70);
        self.program.variables[id].is_dummy = true;
        id
    }

    fn signature(&mut self, is_small: bool) -> Procedure {
        let mut procedure = Procedure { is_small, ..Procedure::default() };
        let count = if self.chance(self.odds.outer_operand + self.odds.array_dummy * 2 / 3) {
            1
        } else {
            2
        };
        for at in 0..count + usize::from(self.chance(10)) {
            let is_array = self.chance(self.odds.array_dummy) || !is_small && self.chance(80);
            let shape = if is_array { Shape::Vector } else { Shape::Scalar };
            procedure.dummies.push(self.dummy(shape, at == 0, is_small));
        }
        if self.chance(self.odds.counter_dummy) {
            procedure.counter_dummies.push(self.counter());
        }
        procedure.takes_counters_by_value = self.chance(25);
        procedure
    }

    fn visitor(&mut self) -> Procedure {
        let mut procedure = self.program.procedures[0].clone();
        for dummy in &mut procedure.dummies {
            self.program.variables.push(self.program.variables[*dummy]);
            *dummy = self.program.variables.len() - 1;
        }
        procedure.counter_dummies.iter_mut().for_each(|counter| *counter = self.counter());
        procedure
    }

    fn procedure(&mut self, home: Home, file: usize, is_small: bool) {
        let (id, is_internal) = (self.program.procedures.len(), home != Home::Module);
        // The first procedure has the interface of procedure arguments, so there is always one to pass.
        let is_visitor =
            self.features.visitors && (id == 1 || self.chance(if is_internal { 80 } else { 20 }));
        let mut procedure = if is_visitor { self.visitor() } else { self.signature(is_small) };
        (procedure.home, procedure.file, procedure.is_small) = (home, file, is_small);
        procedure.loop_counters = vec![self.counter(), self.counter()];
        procedure.takes_visitor = self.features.visitors && !is_visitor && self.chance(60);
        procedure.is_recursive =
            self.features.recursion && !procedure.counter_dummies.is_empty() && self.chance(50);
        procedure.locals = self.locals(&procedure, is_internal);

        let is_plain = |&dummy: &VariableId| {
            let Variable { form, is_target, .. } = self.program.variables[dummy];
            matches!(form, Form::Plain | Form::AssumedSize) && !is_target
        };
        let needs_no_interface = procedure.dummies.iter().all(is_plain)
            && !(is_internal || is_visitor || procedure.takes_counters_by_value);
        if needs_no_interface && self.chance(self.odds.variety + 5) {
            procedure.home = Home::External;
        } else if !is_visitor && self.chance(15) {
            procedure.result = Some(self.variable(Shape::Scalar, Form::Plain, false));
            procedure.locals.extend(procedure.result);
        }
        self.program.procedures.push(procedure);
        if !is_small && self.features.internal_procedures {
            (0..self.pick(&[1, 1, 2])).for_each(|_| self.procedure(Home::Internal(id), file, true));
        }
    }

    fn locals(&mut self, procedure: &Procedure, is_internal: bool) -> Vec<VariableId> {
        let mut locals = Vec::new();
        for block in 0..self.program.blocks.len() {
            if !is_internal && self.chance(60) {
                locals.extend(self.members(block));
            }
        }
        if self.chance(if procedure.is_small { 5 } else { 25 }) {
            let shape = self.pick(&[Shape::Scalar, Shape::Vector, Shape::Vector, Shape::Wide]);
            let allocatable = self.features.allocatables.filter(|_| shape == Shape::Vector);
            let is_target = self.maybe_target();
            locals.push(self.variable(shape, allocatable.unwrap_or(Form::Plain), is_target));
        }
        let has_target = procedure.dummies.iter().any(|&it| self.program.variables[it].is_target);
        if self.features.pointers && self.chance(if has_target { 90 } else { 20 }) {
            let shape = self.pick(&[Shape::Scalar, Shape::Scalar, Shape::Scalar, Shape::Vector]);
            locals.push(self.variable(shape, Form::Pointer, true));
        }
        locals
    }
}
