//! Prints a program as Fortran. Variable 3 is `v3`, counter 3 is `i3`, and procedure 3 is `p3_SEED`.
//!
//! flang is slow for each line, so the text uses few lines. Loop counters are typed implicitly.

use std::fmt::Write;

use super::model::*;

const TABLES: [&str; 2] = ["next", "scattered"];

impl Program {
    /// The modules and external procedures that go in one of the files of code.
    pub fn code(&self, file: usize) -> String {
        let in_file = |home| {
            let here = |&id: &ProcedureId| {
                (self.procedures[id].home, self.procedures[id].file) == (home, file)
            };
            (1..self.procedures.len()).filter(here).map(|id| self.procedure(id)).collect::<String>()
        };
        let (first, last) = (self.procedures[1].file, self.procedures[self.entry()].file);
        if !(first..=last).contains(&file) {
            return String::new();
        }
        let data = match file == first {
            true => self.module_data(),
            false => format!("use m{}_{}\n", file - 1, self.seed),
        };
        let (inside, outside) = (in_file(Home::Module), in_file(Home::External));
        format!("module m{file}_{}\n{data}contains\n{inside}end module\n{outside}", self.seed)
    }

    pub fn block_data(&self) -> String {
        let (Self { ty, seed, extent, .. }, mut text) = (self, String::new());
        for (at, block) in self.blocks.iter().enumerate().filter(|it| it.1.has_block_data) {
            let (scalar, target) = (
                if block.has_scalar { "first, " } else { "" },
                if block.is_target { ", target" } else { "" },
            );
            let one = if block.has_scalar { "1, " } else { "" };
            let (tail, value) = &block.tail;
            write!(
                text,
                "block data d{at}_{seed}\n{ty}{target} :: {scalar}rest(2 * {extent})\n\
                 {tail}{target} :: tail\ncommon /c{at}_{seed}/ {scalar}rest, tail\n\
                 data {scalar}rest, tail /{one}{extent}*300, 5, {}*77, {value}/\nend\n",
                extent - 1
            )
            .unwrap();
        }
        text
    }

    pub fn name(&self, procedure: ProcedureId) -> String {
        format!("p{procedure}_{}", self.seed)
    }

    fn module_data(&self) -> String {
        let Self { ty, extent, .. } = self;
        let mut text = format!(
            "use support\ninteger :: n, next({extent}), scattered({extent})\n{ty} :: seen\n"
        );
        if self.variables.iter().any(|it| it.form == Form::Component) {
            text +=
                &format!("type box\ninteger :: tag = 1\n{ty}, allocatable :: data(:)\nend type\n");
        }
        text.extend(self.module_variables.iter().map(|&id| self.declaration(id)));
        if self.procedures.iter().any(|it| it.takes_visitor) {
            let (list, dummies) = self.dummies(&self.procedures[0]);
            text += &format!(
                "abstract interface\nsubroutine visitor({list})\nimport\n{dummies}end\nend interface\n"
            );
        }
        text
    }

    fn declaration(&self, id: VariableId) -> String {
        let Variable { shape, form, is_target, is_dummy, is_read_only } = self.variables[id];
        let attributes = [
            (form == Form::Allocatable, ", allocatable"),
            (form == Form::Pointer, ", pointer"),
            (form == Form::Contiguous, ", contiguous"),
            (form == Form::Value, ", value"),
            (is_target && form != Form::Pointer, ", target"),
            (is_read_only || is_dummy && form == Form::Pointer, ", intent(in)"),
        ];
        let attributes: String = attributes.iter().filter(|it| it.0).map(|it| it.1).collect();
        let bounds = match form {
            _ if shape == Shape::Scalar => String::new(),
            Form::Component => return format!("type(box){attributes} :: v{id}\n"),
            Form::Plain | Form::Common(..) => format!("({})", self.length(shape)),
            Form::AssumedSize => "(*)".into(),
            _ => "(:)".into(),
        };
        format!("{}{attributes} :: v{id}{bounds}\n", self.ty)
    }

    /// The list of a procedure's dummy arguments, and their declarations.
    fn dummies(&self, procedure: &Procedure) -> (String, String) {
        let mut names: Vec<_> = procedure.dummies.iter().map(|id| format!("v{id}")).collect();
        let mut text: String = procedure.dummies.iter().map(|&id| self.declaration(id)).collect();
        for id in &procedure.counter_dummies {
            let how = if procedure.takes_counters_by_value { "value" } else { "intent(in)" };
            names.push(format!("i{id}"));
            text += &format!("integer, {how} :: i{id}\n");
        }
        if procedure.takes_visitor {
            names.push("visit".into());
            text += "procedure(visitor) :: visit\n";
        }
        (names.join(", "), text)
    }

    fn procedure(&self, id: ProcedureId) -> String {
        let (procedure, name) = (&self.procedures[id], self.name(id));
        let (list, dummies) = self.dummies(procedure);
        let prefix = if procedure.is_recursive { "recursive " } else { "" };
        let mut text = match procedure.result {
            Some(result) => format!("{prefix}function {name}({list}) result(v{result})\n"),
            None => format!("{prefix}subroutine {name}({list})\n"),
        };
        if procedure.home == Home::External {
            text += &format!("use m{}_{}\n", procedure.file, self.seed);
        }
        text += &dummies;
        let (before, after) = match id == self.entry() {
            true => self.around_program(),
            false => self.around_body(procedure),
        };
        let body = [before, self.statements(&procedure.body), after].concat();
        text += &self.locals(procedure, &body);
        text += &body;
        let inside = (1..self.entry()).filter(|&it| self.host(it) == Some(id));
        let inside: String = inside.map(|it| self.procedure(it)).collect();
        if !inside.is_empty() {
            text += &format!("contains\n{inside}");
        }
        text + "end\n"
    }

    fn locals(&self, procedure: &Procedure, body: &str) -> String {
        let mut text: String = procedure.locals.iter().map(|&id| self.declaration(id)).collect();
        if body.contains("got =") {
            text += &format!("{} :: got\n", self.ty);
        }
        for (at, block) in self.blocks.iter().enumerate() {
            let is_member = |id: &&VariableId| matches!(self.variables[**id].form, Form::Common(it, _) if it == at);
            let members: String =
                procedure.locals.iter().filter(is_member).map(|id| format!("v{id}, ")).collect();
            if !members.is_empty() {
                let (tail, target) = (&block.tail.0, if block.is_target { ", target" } else { "" });
                text += &format!("{tail}{target} :: tail{at}\n");
                text += &format!("common /c{at}_{}/ {members}tail{at}\n", self.seed);
            }
        }
        text
    }

    /// The code that initialises the local variables, and the code that uses their final values.
    fn around_body(&self, procedure: &Procedure) -> (String, String) {
        let (mut before, mut after) = (String::new(), String::new());
        for &id in &procedure.locals {
            let (Variable { shape, form, .. }, data) = (self.variables[id], self.data(id));
            if !matches!(form, Form::Pointer | Form::Common(..)) {
                before += &format!("{data} = {}\n", self.initial_value(id));
                let total = if shape == Shape::Scalar { data } else { format!("sum({data})") };
                after += &format!("seen = abs(seen - {total})\n");
            }
        }
        (before, after)
    }

    fn around_program(&self) -> (String, String) {
        let Self { extent, stride, .. } = self;
        let suffix: String = self.ty.chars().filter(char::is_ascii_alphanumeric).collect();
        let mut before =
            format!("call fill_tables({extent}, {stride}, n, next, scattered)\nseen = 0\n");
        let mut after = "call note_scalar(int(seen))\n".to_owned();
        for &id in self.module_variables.iter().chain(&self.procedures[self.entry()].locals) {
            let (Variable { shape, form, .. }, data) = (self.variables[id], self.data(id));
            let has_value = match form {
                Form::Pointer => continue,
                Form::Common(block, _) => self.blocks[block].has_block_data,
                _ => false,
            };
            let length = self.length(shape);
            if form.is_allocatable() {
                before += &format!("allocate ({data}(n))\n");
            }
            if shape == Shape::Scalar {
                before
                    .extend((!has_value).then(|| format!("{data} = {}\n", self.initial_value(id))));
                after += &format!("call note_scalar(int({data}))\n");
            } else {
                before.extend(
                    (!has_value).then(|| format!("call fill_{suffix}({data}, {length})\n")),
                );
                after += &format!("call note_{suffix}({data}, {length})\n");
            }
        }
        for (at, _) in self.blocks.iter().enumerate().filter(|it| it.1.has_block_data) {
            after += &format!("call note_any(tail{at})\n");
        }
        (before, after)
    }

    pub fn initial_value(&self, id: VariableId) -> String {
        let first = 1 + 7 * id % 100;
        match self.variables[id].shape {
            Shape::Scalar => format!("pool({first})"),
            shape => format!("pool({first}:{})", first + self.length(shape) - 1),
        }
    }

    /// The designator of a variable's numeric data.
    pub fn data(&self, id: VariableId) -> String {
        match self.variables[id].form {
            Form::Component => format!("v{id}%data"),
            _ => format!("v{id}"),
        }
    }

    pub fn place(&self, Place { variable, part }: &Place) -> String {
        let (data, extent) = (self.data(*variable), self.extent);
        match part {
            Part::Whole if self.variables[*variable].form == Form::AssumedSize => {
                format!("{data}(:{extent})")
            }
            Part::Whole => data,
            Part::Element(at) => format!("{data}({})", index(at)),
            Part::Reversed => format!("{data}({extent}:1:-1)"),
            Part::Strided(first) => format!("{data}({first}::2)"),
            Part::Window(first) => format!("{data}({0}:{0} + {1})", index(first), extent - 1),
        }
    }

    fn statements(&self, statements: &[StatementId]) -> String {
        statements.iter().map(|&id| self.statement(&self.statements[id]) + "\n").collect()
    }

    fn statement(&self, Statement { site, action }: &Statement) -> String {
        match action {
            Action::Compute { text, .. } | Action::Reallocate { text, .. } => text.clone(),
            Action::Point { pointer, target } => format!("v{pointer} => {}", self.place(target)),
            Action::Allocate { pointer } => {
                let is_scalar = self.variables[*pointer].shape == Shape::Scalar;
                let (bounds, value) =
                    (if is_scalar { "" } else { "(n)" }, self.initial_value(*pointer));
                format!("allocate (v{pointer}{bounds})\nv{pointer} = {value}")
            }
            Action::Deallocate { pointer } => {
                format!("deallocate (v{pointer}, stat=istat)\ncall note_status(istat)")
            }
            Action::Call { callee, actuals, counters, visitor, is_forced_inline } => {
                let (interface, name) = (self.interface(*callee), self.callee(*callee));
                let actual =
                    |(&dummy, actual): (&VariableId, &Place)| match self.variables[dummy].form {
                        Form::Component => format!("v{}", actual.variable),
                        _ => self.place(actual),
                    };
                let mut list: Vec<_> = interface.dummies.iter().zip(actuals).map(actual).collect();
                list.extend(counters.iter().map(index).chain(visitor.map(|it| self.callee(it))));
                let is_forced = *is_forced_inline && interface.is_small && !interface.is_recursive;
                let (directive, list) =
                    (if is_forced { "!dir$ forceinline\n" } else { "" }, list.join(", "));
                match interface.result {
                    Some(_) => format!("{directive}got = {name}({list})\nseen = abs(seen - got)"),
                    None => format!("{directive}call {name}({list})"),
                }
            }
            Action::If { test: (counter, relation, bound), then, otherwise } => {
                let relation = if matches!(relation, Relation::Differs) { "/=" } else { ">" };
                let (then, otherwise) = (self.statements(then), self.statements(otherwise));
                let between = if otherwise.is_empty() { "" } else { "else\n" };
                format!("if (i{counter} {relation} {bound}) then\n{then}{between}{otherwise}end if")
            }
            Action::Loop { first, short, is_backward, is_constant, body } => {
                let counter = self.procedures[site.procedure].loop_counters[site.loops];
                let last = match is_constant {
                    true => (self.extent - short).to_string(),
                    false => format!("n - {short}"),
                };
                let range = match is_backward {
                    true => format!("{last}, {first}, -1"),
                    false => format!("{first}, {last}"),
                };
                format!("do i{counter} = {range}\n{}end do", self.statements(body))
            }
            Action::Sequence(body) => self.statements(body).trim_end().into(),
        }
    }

    fn callee(&self, callee: Callee) -> String {
        match callee {
            Callee::Named(procedure) => self.name(procedure),
            Callee::VisitorOf(_) => "visit".into(),
        }
    }
}

fn index(it: &Index) -> String {
    match it {
        Index::Constant(value) => value.to_string(),
        Index::Counter(id, 0) => format!("i{id}"),
        Index::Counter(id, offset) => format!("i{id} {offset:+}"),
        Index::Half(id) => format!("i{id} / 2"),
        Index::Table(table, at) => format!("{}({})", TABLES[*table], index(at)),
    }
}
