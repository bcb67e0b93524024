//! Random statements. They compile, but only `rules` can tell whether they may be executed.

use super::Generator;
use super::model::*;
use super::places::Need;

const DEEPEST: usize = 3;

impl Generator {
    pub fn add(&mut self, site: Site, action: Action) -> StatementId {
        self.program.statements.push(Statement { site, action });
        self.program.statements.len() - 1
    }

    pub fn statements(&mut self, site: Site, count: usize) -> Vec<StatementId> {
        let statement = |_| {
            let action = self.action(site);
            self.add(site, action)
        };
        (0..count).map(statement).collect()
    }

    /// The last procedure calls every procedure that no other calls.
    pub fn write_body(&mut self, procedure: ProcedureId) {
        let site = Site { procedure, loops: 0, nesting: 0, subject: None };
        let is_entry = procedure == self.program.entry();
        let mut own = self.program.procedures[procedure].locals.clone();
        own.extend(self.program.module_variables.iter().filter(|_| is_entry));
        let mut body = Vec::new();
        for pointer in own {
            if self.program.variables[pointer].form == Form::Pointer {
                let action = self.associate(site, pointer);
                body.push(self.add(site, action));
            }
        }
        let mut actions = Vec::new();
        if is_entry {
            for callee in self.callees(site).into_iter().rev() {
                if !self.called.contains(&callee) || self.chance(20) {
                    actions.push(self.call_somehow(site, callee));
                }
            }
        } else if self.program.procedures[procedure].is_small {
            actions.extend((0..self.pick(&[1, 1, 1, 2])).map(|_| self.small_action(site)));
            let is_movable = self.features.pointers || self.features.allocatables.is_some();
            actions.extend((is_movable && self.chance(12)).then(|| self.storage_action(site)));
        } else {
            actions.extend((0..self.pick(&[2, 2, 3])).map(|_| self.action(site)));
        }
        let own = &self.program.procedures[procedure];
        let mut owed = Vec::from_iter(own.takes_visitor.then_some(Callee::VisitorOf(procedure)));
        let depth = own.counter_dummies.first().copied().filter(|_| own.is_recursive);
        let is_inside = |&it: &ProcedureId| self.program.host(it) == Some(procedure);
        owed.extend((1..self.program.entry()).filter(is_inside).map(Callee::Named));
        for callee in owed {
            let at = self.below(actions.len() + 1);
            actions.insert(at, self.call_somehow(site, callee));
        }
        if let Some(depth) = depth {
            let (call, at) =
                (self.call(site, Callee::Named(procedure)), self.below(actions.len() + 1));
            let (test, then) = ((depth, Relation::Exceeds, 1), vec![self.add(site, call)]);
            actions.insert(at, Action::If { test, then, otherwise: Vec::new() });
        }
        body.extend(actions.into_iter().map(|action| self.add(site, action)));
        self.program.procedures[procedure].body = body;
    }

    fn small_action(&mut self, site: Site) -> Action {
        let has_counter = !self.program.counters(site).is_empty();
        match self.chance(self.odds.choice) {
            true if has_counter => self.choice(site, Self::computation),
            _ => self.computation(site),
        }
    }

    pub fn action(&mut self, site: Site) -> Action {
        let can_nest = site.nesting < DEEPEST;
        if self.chance(self.odds.array_statement) {
            return if self.chance(30) {
                self.storage_action(site)
            } else {
                self.computation(site)
            };
        }
        match if self.chance(2 * self.odds.variety) { 8 + self.below(4) } else { self.below(8) } {
            0..8 if can_nest && site.loops == 0 => match self.callee(site) {
                Some(callee) => self.call_somehow(site, callee),
                None => self.computation(site),
            },
            0..2 => match self.callee(site) {
                Some(callee) => self.call(site, callee),
                None => self.computation(site),
            },
            8 if can_nest && site.loops < 2 => self.looped(site, |it, site| {
                let count = 1 + it.below(2);
                it.statements(site, count)
            }),
            9 if can_nest && !self.program.counters(site).is_empty() => {
                self.choice(site, Self::action)
            }
            10 => self.storage_action(site),
            _ => self.computation(site),
        }
    }

    fn choice(&mut self, site: Site, branch: fn(&mut Self, Site) -> Action) -> Action {
        let counter = self.pick(&self.program.counters(site));
        let relation = self.pick(&[Relation::Differs, Relation::Differs, Relation::Exceeds]);
        let inner = Site { nesting: site.nesting + 1, ..site };
        let [then, otherwise] = [(); 2].map(|()| {
            let action = branch(self, inner);
            vec![self.add(inner, action)]
        });
        Action::If { test: (counter, relation, self.favourite), then, otherwise }
    }

    fn with_subject(&mut self, site: Site) -> Site {
        let is_array = |_, it: Variable| it.shape != Shape::Scalar && !it.is_read_only;
        let subject = self.visible(site, self.odds.outer_subject, is_array);
        Site { subject, nesting: site.nesting + 1, ..site }
    }

    fn looped(
        &mut self,
        site: Site,
        body: impl FnOnce(&mut Self, Site) -> Vec<StatementId>,
    ) -> Action {
        let inner = Site { loops: site.loops + 1, ..self.with_subject(site) };
        let action = Action::Loop {
            first: 1 + usize::from(self.chance(self.odds.variety)),
            short: usize::from(self.chance(self.odds.neighbour + 10)),
            is_backward: self.chance(self.odds.variety),
            is_constant: self.chance(15),
            body: body(self, inner),
        };
        let Some(variable) = inner.subject.filter(|_| site.loops == 0) else { return action };
        // Record the loop's results now, because later statements may overwrite them.
        let whole = Place { variable, part: Part::Whole };
        let text = format!("seen = abs(seen - sum({}))", self.program.place(&whole));
        let total = Action::Compute { text, reads: vec![whole], write: None };
        Action::Sequence(vec![self.add(site, action), self.add(site, total)])
    }

    /// A call among statements on the same array, and often in a loop.
    fn call_somehow(&mut self, site: Site, callee: Callee) -> Action {
        let surrounded = |it: &mut Self, site: Site| {
            let [before, after] = it.odds.around_call;
            let mut actions = Vec::from_iter(it.chance(before).then(|| it.computation(site)));
            actions.push(it.call(site, callee));
            actions.extend(it.chance(after).then(|| it.computation(site)));
            actions.into_iter().map(|action| it.add(site, action)).collect()
        };
        let interface = self.program.interface(callee);
        let percent = match self.program.variables[interface.dummies[0]].shape {
            _ if !interface.is_small => 5,
            Shape::Scalar => 90,
            _ => self.odds.variety,
        };
        if site.loops < 2 && self.chance(percent) {
            return self.looped(site, surrounded);
        }
        let inner = self.with_subject(site);
        Action::Sequence(surrounded(self, inner))
    }

    /// The procedures that were declared earlier, and so are in scope.
    fn callees(&self, site: Site) -> Vec<Callee> {
        let root = self.program.host(site.procedure).unwrap_or(site.procedure);
        let is_in_scope = |&it: &ProcedureId| match self.program.host(it) {
            Some(host) => host == root && (root == site.procedure || it < site.procedure),
            None => it < root,
        };
        (1..self.program.entry()).filter(is_in_scope).map(Callee::Named).collect()
    }

    fn callee(&mut self, site: Site) -> Option<Callee> {
        let mut callees = self.callees(site);
        if !self.chance(self.odds.variety) {
            callees.retain(|&it| self.program.interface(it).is_small);
        }
        self.rng.choice(callees)
    }

    pub fn call(&mut self, site: Site, callee: Callee) -> Action {
        self.called.push(callee);
        let interface = self.program.interface(callee).clone();
        let mut actuals = Vec::new();
        for &dummy in &interface.dummies {
            actuals.push(self.actual(site, dummy, &actuals));
        }
        let own = self.program.counters(site).last().map(|&it| Index::Counter(it, 0));
        let mut counters: Vec<_> = (interface.counter_dummies.iter())
            .map(|_| {
                own.clone()
                    .filter(|_| self.chance(90))
                    .unwrap_or_else(|| self.index(site, Need::read(true)))
            })
            .collect();
        let visitor = interface.takes_visitor.then(|| {
            let mut visitors = self.callees(site);
            visitors.retain(|&it| self.program.interface(it).is_visitor);
            let takes_one = self.program.procedures[site.procedure].takes_visitor;
            visitors.extend(takes_one.then_some(Callee::VisitorOf(site.procedure)));
            if self.chance(50) { visitors[visitors.len() - 1] } else { self.pick(&visitors) }
        });
        if callee == Callee::Named(site.procedure) {
            counters[0] = Index::Half(interface.counter_dummies[0]);
        }
        Action::Call { callee, actuals, counters, visitor, is_forced_inline: self.chance(40) }
    }

    fn actual(&mut self, site: Site, dummy: VariableId, earlier: &[Place]) -> Place {
        let Variable { shape, form, is_read_only, .. } = self.program.variables[dummy];
        let is_written = !is_read_only && form != Form::Value;
        if form.is_allocatable() {
            let variable = self.visible(site, 30, |_, it| it.form == form && !it.is_read_only);
            return Place { variable: variable.expect("the module has one"), part: Part::Whole };
        }
        let is_pointer = form == Form::Pointer;
        let need = Need {
            is_scalar: shape == Shape::Scalar,
            is_written,
            is_target: is_pointer,
            is_actual: true,
        };
        let is_taken = |id| {
            let is_section = |it: &Place| !need.is_scalar || !matches!(it.part, Part::Element(_));
            earlier.iter().any(|it| it.variable == id && is_section(it))
        };
        let may_repeat = self.chance(15);
        // The callee could give a pointer another target while it is the actual argument.
        self.place_other_than(site, need, |id, it| {
            is_pointer && it.form == Form::Pointer || is_taken(id) && !may_repeat
        })
    }

    /// A result is not negative, and is below 1,024 or less than ten above its largest operand.
    pub fn computation(&mut self, site: Site) -> Action {
        let is_scalar = site.loops > 0 || !self.chance(self.odds.array_statement);
        let is_beside_a_call = site.loops == 0 && site.subject.is_some();
        let is_observed = is_scalar && self.chance(if is_beside_a_call { 30 } else { 3 });
        let write = (!is_observed).then(|| self.place(site, Need::written(is_scalar)));
        let mut reads = Vec::new();
        let mut operand = |it: &mut Self, is_scalar| {
            reads.push(it.place(site, Need::read(is_scalar)));
            it.program.place(&reads[reads.len() - 1])
        };
        let destination = write.as_ref().map_or("seen".into(), |it| self.program.place(it));
        let constant = 1 + self.below(9);
        // A callee that ignored its other arguments would reveal no aliasing bug.
        let is_constant = self.chance(self.odds.constant_value) && (site.nesting > 0 || !is_scalar);
        let value = match self.below(10) {
            _ if is_constant && !is_observed => constant.to_string(),
            2 if !is_observed => format!("{} + {constant}", operand(self, is_scalar)),
            shape => {
                let is_update = is_observed || shape < 8;
                let first = if is_update { destination.clone() } else { operand(self, is_scalar) };
                let is_second_scalar = is_scalar || self.chance(30);
                let mut second = operand(self, is_second_scalar);
                for _ in 0..3 {
                    if second == first {
                        second = operand(self, is_second_scalar);
                    }
                }
                self.combination(&first, if second == first { "20" } else { &second }, constant)
            }
        };
        let mut text = format!("{destination} = {value}");
        if self.chance(4) {
            let keyword = if is_scalar { "if" } else { "where" };
            text = format!("{keyword} ({} > {}) {text}", operand(self, is_scalar), 40 * constant);
        }
        Action::Compute { text, reads, write }
    }

    fn combination(&mut self, first: &str, second: &str, constant: usize) -> String {
        match self.program.ty.starts_with("integer") && self.chance(60) {
            true => format!("mod({first} + {} * {second}, 1024)", 1 + 2 * self.below(3)),
            false => format!("abs({first} - {second}) + {constant}"),
        }
    }

    /// Gives a pointer or an allocatable other storage, if one is in scope.
    fn storage_action(&mut self, site: Site) -> Action {
        let is_movable = |_, it: Variable| match it.form {
            Form::Pointer => !it.is_dummy,
            form => form.is_allocatable() && !it.is_read_only,
        };
        let Some(variable) = self.visible(site, 40, is_movable) else {
            return self.computation(site);
        };
        if self.program.variables[variable].form != Form::Pointer {
            return self.reallocation(site, variable);
        }
        let mut actions = vec![self.associate(site, variable)];
        if self.chance(50) {
            actions.insert(0, Action::Deallocate { pointer: variable });
        }
        Action::Sequence(actions.into_iter().map(|action| self.add(site, action)).collect())
    }

    pub fn associate(&mut self, site: Site, pointer: VariableId) -> Action {
        if self.chance(self.odds.variety) {
            return Action::Allocate { pointer };
        }
        let is_scalar = self.program.variables[pointer].shape == Shape::Scalar;
        let need = Need { is_target: true, ..Need::written(is_scalar) };
        let target = self.place_other_than(site, need, |id, _| id == pointer);
        Action::Point { pointer, target }
    }

    fn reallocation(&mut self, site: Site, variable: VariableId) -> Action {
        let form = self.program.variables[variable].form;
        let (data, extent) = (self.program.data(variable), self.program.extent);
        let other = self.visible(site, 50, |id, it| it.form == form && id != variable);
        let (text, source) = match (self.below(3), other) {
            (0, _) | (_, None) => {
                let text = format!(
                    "block\n{}, allocatable :: old(:)\ncall move_alloc({data}, old)\n\
                     {data} = old({extent}:1:-1)\nend block",
                    self.program.ty
                );
                (text, None)
            }
            (1, Some(other)) => (format!("v{variable} = v{other}"), Some(other)),
            _ => {
                let value = self.program.initial_value(variable);
                (format!("deallocate ({data})\nallocate ({data}(n))\n{data} = {value}"), None)
            }
        };
        Action::Reallocate { text, variable, source }
    }
}
