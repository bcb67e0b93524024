//! Random variables, elements and sections, chosen so that they often overlap.

use super::Generator;
use super::model::*;

/// The requirements on a place.
#[derive(Clone, Copy)]
pub struct Need {
    pub is_scalar: bool,
    pub is_written: bool,
    pub is_target: bool,
    pub is_actual: bool,
}

impl Need {
    pub fn read(is_scalar: bool) -> Self {
        Self { is_scalar, is_written: false, is_target: false, is_actual: false }
    }

    pub fn written(is_scalar: bool) -> Self {
        Self { is_written: true, ..Self::read(is_scalar) }
    }

    fn is_met_by(self, variable: Variable) -> bool {
        (self.is_scalar || variable.shape != Shape::Scalar)
            && !(self.is_written && variable.is_read_only)
            && (variable.is_target || !self.is_target)
    }
}

impl Generator {
    /// A suitable variable in scope. It is an outer variable with the given chance, or if there is
    /// no other.
    pub fn visible(
        &mut self,
        site: Site,
        outer_percent: usize,
        is_wanted: impl Fn(VariableId, Variable) -> bool,
    ) -> Option<VariableId> {
        let prefers_outer = self.chance(outer_percent);
        let (program, mut outer) = (&self.program, self.outer_variables(site));
        let procedure = &program.procedures[site.procedure];
        let mut own = procedure.dummies.repeat(3);
        for &local in procedure.locals.iter().filter(|local| !outer.contains(local)) {
            let weight = if program.variables[local].form == Form::Pointer { 20 } else { 1 };
            own.extend([local].repeat(weight));
        }
        // Favour one variable, so that callers and callees usually pick the same.
        outer.extend([outer[0]].repeat(outer.len()));
        let mut choices = if prefers_outer { [outer, own] } else { [own, outer] };
        choices.iter_mut().for_each(|all| all.retain(|&id| is_wanted(id, program.variables[id])));
        choices.into_iter().find_map(|all| self.rng.choice(all))
    }

    /// The variables that a procedure's callers may access too: those of the module, a common block
    /// or the host.
    fn outer_variables(&self, site: Site) -> Vec<VariableId> {
        let program = &self.program;
        let is_common = |&id: &VariableId| matches!(program.variables[id].form, Form::Common(..));
        let common = program.procedures[site.procedure].locals.iter().copied().filter(is_common);
        let host = program.host(site.procedure).map(|host| &program.procedures[host]);
        let of_host = host.into_iter().flat_map(|host| host.dummies.iter().chain(&host.locals));
        common.chain(of_host.chain(&program.module_variables).copied()).collect()
    }

    pub fn place(&mut self, site: Site, need: Need) -> Place {
        self.place_other_than(site, need, |_, _| false)
    }

    /// An unwanted variable is chosen only if no other is suitable.
    pub fn place_other_than(
        &mut self,
        site: Site,
        need: Need,
        is_unwanted: impl Fn(VariableId, Variable) -> bool,
    ) -> Place {
        let fits = |id, variable| need.is_met_by(variable) && !is_unwanted(id, variable);
        let subject = site.subject.filter(|&id| fits(id, self.program.variables[id]));
        let subject = subject.filter(|_| self.chance(92));
        let is_operand = !need.is_written && site.subject.is_none();
        let outer_percent = self.odds.outer_operand / if is_operand { 1 } else { 5 };
        let variable = (subject.or_else(|| self.visible(site, outer_percent, fits)))
            .or_else(|| {
                self.visible(site, 50, |_, it| need.is_met_by(it) && it.form == Form::Plain)
            })
            .expect("the module has one");
        let shape = self.program.variables[variable].shape;
        let part = match shape {
            Shape::Scalar => Part::Whole,
            _ if need.is_scalar => Part::Element(self.index(site, need)),
            Shape::Vector if !self.chance(self.odds.variety) => Part::Whole,
            Shape::Vector => Part::Reversed,
            Shape::Wide if self.chance(50) => Part::Strided(1 + self.below(2)),
            Shape::Wide => Part::Window(self.index(site, Need::read(true))),
        };
        Place { variable, part }
    }

    /// Neighbouring elements, by subscripts that the optimiser can and cannot compare. What one
    /// iteration writes, the next tends to read.
    pub fn index(&mut self, site: Site, need: Need) -> Index {
        let counters = self.program.counters(site);
        let counter = match self.chance(80) {
            true => counters.last().copied(),
            false => self.rng.choice(counters),
        };
        let is_varying = self.chance(if site.loops > 0 { 95 } else { self.odds.variety });
        let Some(counter) = counter.filter(|_| is_varying) else {
            let extent = self.program.extent;
            let is_other = self.chance(self.odds.variety);
            let value = if is_other { 1 + self.below(extent) } else { self.favourite };
            return match self.chance(if site.subject.is_some() {
                5
            } else {
                self.odds.hidden_subscript
            }) {
                true => {
                    Index::Table(0, Box::new(Index::Constant(1 + (value + extent - 2) % extent)))
                }
                false => Index::Constant(value),
            };
        };
        let own = Index::Counter(counter, 0);
        if !self.chance(self.odds.neighbour / if need.is_written { 1 } else { 6 }) {
            return own;
        }
        let is_hidden = self.chance(if need.is_actual { 75 } else { 25 });
        match (is_hidden, self.chance(self.odds.variety)) {
            (true, is_other) => Index::Table(usize::from(is_other), Box::new(own)),
            (false, is_other) => Index::Counter(counter, if is_other { -1 } else { 1 }),
        }
    }
}
