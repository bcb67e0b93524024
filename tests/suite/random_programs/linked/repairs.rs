//! Makes a random program conform by small changes, so that it stays close to what the standard
//! forbids.

use super::Generator;
use super::model::*;
use super::rules::{self, Breach, Violation};

/// After this many repairs, offending statements are removed instead, which guarantees termination.
const MOST_REPAIRS: usize = 150;

impl Generator {
    pub fn make_conforming(&mut self) {
        for repairs in 0.. {
            let Err(violation) = rules::check(&self.program) else { return };
            if repairs < MOST_REPAIRS {
                self.repair(&violation);
            } else {
                let (last, _) = violation.trail[violation.trail.len() - 1];
                self.program.statements[last].action = Action::Sequence(Vec::new());
            }
        }
    }

    /// Repairs either the statement itself or any call that led to it, since each is equally the cause.
    fn repair(&mut self, Violation { breach, trail }: &Violation) {
        let mut at = trail.len() - 1;
        while at > 0 && self.chance(if at == trail.len() - 1 { 65 } else { 30 }) {
            at -= 1;
        }
        // A callee that tests its counter still gets the same element on the other calls.
        let (last, counters) = &trail[trail.len() - 1];
        let is_inside_a_call = trail.len() > 1 && *breach == Breach::Overlap;
        if let Some(&(counter, value)) = counters.last().filter(|_| is_inside_a_call)
            && self.program.statements[*last].site.nesting < 2
            && self.chance(40)
        {
            return self.guard(*last, counter, value);
        }
        let Statement { site, action } = self.program.statements[trail[at].0].clone();
        self.program.statements[trail[at].0].action = match action {
            Action::Call { .. } if *breach == Breach::TooLong => self.computation(site),
            Action::Call { callee, .. } if self.chance(98) => self.call(site, callee),
            Action::Point { pointer, .. } => self.associate(site, pointer),
            Action::Deallocate { .. } => Action::Sequence(Vec::new()),
            _ => self.computation(site),
        };
    }

    /// Guards a statement, so that something else runs when the counter has this value.
    fn guard(&mut self, id: StatementId, counter: CounterId, value: usize) {
        let Statement { mut site, action } = self.program.statements[id].clone();
        site.nesting += 1;
        let then = vec![self.add(site, action)];
        let otherwise = self.chance(80).then(|| self.computation(site));
        let otherwise = Vec::from_iter(otherwise.map(|action| self.add(site, action)));
        self.program.statements[id].action =
            Action::If { test: (counter, Relation::Differs, value), then, otherwise };
    }
}
