//! Random constructs, nested in each other.

use std::mem::take;

use super::clauses::{Nest, suits_tasks};
use super::variables::{Access, Guard, SIZE, Scope, Use, VARIABLES, Variable};
use super::{Writer, part};

/// The frame declares three loop variables for each.
const DEEPEST: usize = 4;
/// How often loops may run a statement. It keeps sums from overflowing.
const MOST_RUNS: usize = 300;
const TEAMS: &str = "teams distribute parallel do";

impl Writer {
    /// Writes a procedure that the main program calls, and returns its name.
    pub fn program(&mut self) -> String {
        let uses = vec![Use::shared(Access::Own); VARIABLES.len()];
        let scope = Scope { uses, runs: 1, room: DEEPEST, ..Scope::default() };
        let dummies: Vec<_> = VARIABLES.iter().filter(|it| !it.is_threadprivate()).collect();
        self.procedure(&dummies, "", &scope)
    }

    /// Defines the new variables, runs `middle`, and lets what the construct arranged show.
    fn framed(&mut self, scope: &Scope, middle: fn(&mut Self, &Scope) -> String) -> String {
        let (mut scope, mut text) = (scope.clone(), String::new());
        for (at, variable) in VARIABLES.iter().enumerate() {
            if scope.uses[at].access == Access::Undefined {
                text += &self.definition(variable, &scope);
                scope.uses[at].access = Access::Own;
            }
        }
        // A team leaves its updates to the constructs that share its work.
        let is_due = |it: &Use| it.is_fresh && (it.is_whole() || !scope.is_team);
        let due: Vec<_> = (0..VARIABLES.len()).filter(|&at| is_due(&scope.uses[at])).collect();
        due.iter().for_each(|&at| scope.uses[at].is_fresh = false);
        text += &middle(self, &scope);
        let mut notes = String::new();
        for at in due {
            if !scope.uses[at].is_whole() {
                text += &self.store(at, &scope);
            } else if scope.may_note() && !self.one_in(3) {
                notes += &format!("call note({}, {})\n", self.below(997), VARIABLES[at].numbers());
            }
        }
        if scope.is_team && !notes.is_empty() {
            // Every thread shows its copies.
            notes = format!("!$omp do schedule(static, 1)\ndo q = 1, 5\n{notes}end do\n");
        }
        text + &notes
    }

    fn body(&mut self, scope: &Scope) -> String {
        self.framed(scope, |writer, scope| {
            (0..1 + writer.below(4) / 3).map(|_| writer.statement(scope)).collect()
        })
    }

    fn statement(&mut self, scope: &Scope) -> String {
        let Some(room) = scope.room.checked_sub(1) else {
            return if scope.is_team { self.phase(scope, true) } else { self.leaf(scope) };
        };
        let scope = &Scope { room, ..scope.clone() };
        match self.below(24) {
            0 => self.block(scope),
            1..4 if !scope.in_target => self.call(scope),
            4 => {
                let (nest, inner) = self.nest(scope);
                format!("{}{}{}", nest.heads, self.body(&inner), "end do\n".repeat(nest.depth))
            }
            5 => format!("if ({} > 300) then\n{}end if\n", self.value(scope), self.body(scope)),
            _ if scope.is_team => self.phase(scope, true),
            6 if !scope.in_target => self.target(scope),
            7 => self.shared_loop("simd", "", scope),
            8 | 9 => self.shared_loop("parallel do", "", scope),
            10 => self.shared_loop("parallel do simd", "", scope),
            11 | 12 if !scope.in_region => self.shared_loop(TEAMS, "", scope),
            // flang refuses these two inside a task or a construct that shares work.
            13 if !scope.in_region => self.sections("parallel sections", "", scope),
            14 if !scope.in_region => self.workshare("parallel workshare", "", scope),
            12..16 if scope.in_region => self.tasks(scope, true),
            16 if scope.in_region => self.shared_loop("taskloop", "", scope),
            17 if scope.in_region => self.shared_loop("task", "", scope) + "!$omp taskwait\n",
            18.. if scope.in_region => self.leaf(scope),
            _ => self.parallel(scope),
        }
    }

    /// Code that owns nothing can still show what it reads.
    fn leaf(&mut self, scope: &Scope) -> String {
        match self.assignment(scope) {
            text if text.is_empty() && scope.may_note() => {
                format!("call note(4, [{}])\n", self.value(scope))
            }
            text => text,
        }
    }

    fn declaration(&mut self, variable: &Variable, shape: &str) -> String {
        let shape = shape.replace('N', self.pick(&["24", "n"]));
        format!("{} :: {}{shape}\n", variable.kind, variable.name)
    }

    /// Declares some of the variables again.
    fn locals(&mut self, scope: &mut Scope) -> String {
        let mut text = String::new();
        for (variable, it) in scope.each() {
            if !variable.is_threadprivate() && self.one_in(6) {
                text += &self.declaration(variable, variable.local);
                *it = Use::private(Access::Undefined);
            }
        }
        text
    }

    fn block(&mut self, scope: &Scope) -> String {
        let mut scope = scope.clone();
        // A clause in here cannot name the procedure's COMMON block.
        scope.each().for_each(|(variable, it)| it.is_replaced |= variable.is_threadprivate());
        let mut text = self.locals(&mut scope);
        let locals = scope.each().filter(|(_, it)| it.access == Access::Undefined);
        let locals = locals.map(|(variable, it)| {
            it.in_block = true;
            variable.name
        });
        let locals: Vec<_> = locals.collect();
        text += &self.body(&scope);
        if scope.in_region {
            // In a region, flang confuses a variable that a task shares with the one that it hides.
            let prefix = self.name("inner");
            let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
            let words = text.split_inclusive(is_gap).map(|it| match it.trim_end_matches(is_gap) {
                word if locals.contains(&word) => format!("{prefix}_{it}"),
                _ => it.into(),
            });
            text = words.collect();
        }
        // A construct whose first statement is a BLOCK would end with that BLOCK.
        format!("continue\nblock\n{text}end block\n")
    }

    fn procedure(&mut self, dummies: &[&Variable], locals: &str, scope: &Scope) -> String {
        let name = self.name("procedure");
        let mut body: String = dummies.iter().map(|it| self.declaration(it, it.dummy)).collect();
        body += locals;
        let siblings = take(&mut self.internals);
        body += &self.body(scope);
        if !self.internals.is_empty() {
            body += &format!("contains\n{}", self.internals);
        }
        self.internals = siblings;
        let names: Vec<_> = dummies.iter().map(|it| it.name).collect();
        let text = part("procedure").replace("NAME", &name).replace("ARGUMENTS", &names.join(", "));
        *(if scope.in_internal { &mut self.internals } else { &mut self.procedures }) +=
            &text.replace("BODY\n", &body);
        name
    }

    /// Calls a new procedure, whose directives are orphaned. An internal one gets as arguments
    /// only what it cannot reach in its host.
    fn call(&mut self, outer: &Scope) -> String {
        let in_internal = !outer.in_internal && self.one_in(2);
        let mut scope = Scope { indices: 0, in_internal, ..outer.clone() };
        let locals = self.locals(&mut scope);
        let (mut dummies, mut actuals) = (Vec::new(), Vec::new());
        for (variable, it) in scope.each() {
            match it.access {
                Access::Element(_) => it.access = Access::None,
                Access::None | Access::Undefined => {}
                _ if variable.is_threadprivate() || (in_internal && !it.is_replaced) => {}
                _ => {
                    dummies.push(variable);
                    actuals.push(match variable.name {
                        "a" if it.is_whole() => "a(24:1:-1)",
                        "m" if it.is_whole() => "m(:, 6:1:-1)",
                        name => name,
                    });
                }
            }
            it.is_replaced = false;
        }
        format!("call {}({})\n", self.procedure(&dummies, &locals, &scope), actuals.join(", "))
    }

    /// Up to three loops, with no more iterations than an array has elements.
    fn nest(&mut self, outer: &Scope) -> (Nest, Scope) {
        let depth = [1, 1, 1, 2, 2, 3][self.below(6)];
        let mut nest = Nest { heads: String::new(), depth, trips: 1, number: "0".into() };
        for level in 0..depth {
            let left = SIZE.min(MOST_RUNS / outer.runs) / nest.trips.max(1);
            let most = if level + 1 < depth { left.min(4) } else { left };
            let trips =
                if self.one_in(16) { 0 } else { 1 + self.below(most).max(self.below(most)) };
            let (first, step) = (self.rng.i32(-5..6), [1, 1, 1, 2, 3, -1, -2][self.below(7)]);
            let last =
                first + (trips as i32 - 1) * step + self.rng.i32(0..step.abs()) * step.signum();
            let [from, to, by] = [first, last, step].map(|it| match self.one_in(3) {
                true => format!("n - {}", SIZE as i32 - it),
                false => it.to_string(),
            });
            let index = format!("i{}", outer.indices + level);
            nest.heads += &format!("do {index} = {from}, {to}, {by}\n");
            nest.number = format!("({}) * {trips} + ({index} - ({first})) / ({step})", nest.number);
            nest.trips *= trips;
        }
        let (indices, runs) = (outer.indices + depth, outer.runs * nest.trips.max(1));
        (nest, Scope { indices, runs, ..outer.clone() })
    }

    /// A loop whose iterations run at once. With `task`, it is a plain loop that makes one for each.
    fn shared_loop(&mut self, name: &'static str, ending: &str, outer: &Scope) -> String {
        let (nest, scope) = self.nest(outer);
        let (directive, mut scope) = self.open(name, Some(&nest), &scope);
        if directive.has("simd") {
            // It may hold no other construct, and so no call of `note`.
            (scope.room, scope.is_repeated) = (0, true);
        }
        let mut body = self.body(&scope);
        if !directive.ordered.is_empty() {
            let scope = scope.with(|variable, it| {
                let is_defined = it.access == Access::Undefined;
                (is_defined || directive.ordered.contains(&variable.name)).then_some(Access::Own)
            });
            let places =
                (0..VARIABLES.len()).filter(|&at| directive.ordered.contains(&VARIABLES[at].name));
            let stores: String = places.map(|at| self.store(at, &scope)).collect();
            body += &format!("!$omp ordered\n{stores}!$omp end ordered\n");
        }
        let (heads, ends) = (nest.heads, "end do\n".repeat(nest.depth));
        match name {
            "task" => format!("{heads}{}{ends}", directive.around(&body, "")),
            _ => directive.around(&format!("{heads}{body}{}{ends}", directive.steps), ending),
        }
    }

    fn scan(&mut self, ending: &str, outer: &Scope) -> Option<String> {
        let total = self.choose(outer, |it, own| own.access == Access::Own && !it.is_array())?;
        let array = self.choose(outer, |it, own| own.access == Access::Own && it.is_array())?;
        let (name, operator) =
            (VARIABLES[total].name, *self.rng.choice(VARIABLES[total].operators())?);
        let (nest, mut scope) = self.nest(outer);
        scope.uses[array].access = Access::Element(nest.number);
        scope.uses[total].access = Access::Update(operator, Guard::Reduction);
        let input = self.store(total, &scope);
        let mut scope = scope.with(|_, it| it.is_whole().then_some(Access::None));
        scope.uses[total].access = Access::Read;
        let result = self.store(array, &scope);
        let body = match self.one_in(2) {
            true => format!("{input}!$omp scan inclusive({name})\n{result}"),
            false => format!("{result}!$omp scan exclusive({name})\n{input}"),
        };
        let Nest { heads, depth, .. } = nest;
        Some(format!(
            "!$omp do collapse({depth}) reduction(inscan, {operator}: {name})\n\
             {heads}{body}{}!$omp end do {ending}\n",
            "end do\n".repeat(depth)
        ))
    }

    /// Scopes for code that runs at once. What `scope` owns goes to one of them, or all may read
    /// it. What each thread has its own copy of is left alone, unless it is for tasks.
    fn split(&mut self, scope: &Scope, count: usize, is_for_tasks: bool) -> Vec<Scope> {
        let mut parts = vec![Scope { is_team: false, ..scope.clone() }; count];
        for (at, it) in scope.uses.iter().enumerate() {
            let is_owned = matches!(it.access, Access::Own | Access::Element(_));
            if is_owned && (is_for_tasks || !it.is_private) {
                let (owner, is_read) = (self.below(count), it.is_whole() && self.one_in(5));
                for (number, part) in parts.iter_mut().enumerate() {
                    if is_read || number != owner {
                        part.uses[at].access = if is_read { Access::Read } else { Access::None };
                    }
                }
            }
        }
        parts
    }

    fn sections(&mut self, name: &'static str, ending: &str, outer: &Scope) -> String {
        let ((directive, scope), count) = (self.open(name, None, outer), 1 + self.below(3));
        let parts = self.split(&scope, count, false);
        let each = parts.iter().map(|part| format!("!$omp section\n{}", self.body(part)));
        directive.around(&each.collect::<String>(), ending)
    }

    fn workshare(&mut self, name: &str, ending: &str, outer: &Scope) -> String {
        let scope = outer.with(|variable, it| {
            (variable.is_threadprivate() || matches!(it.access, Access::Update(..)))
                .then_some(Access::None)
        });
        let body: String = (0..3).map(|_| self.assignment(&scope)).collect();
        format!("!$omp {name}\n{body}!$omp end {name} {ending}\n")
    }

    fn parallel(&mut self, outer: &Scope) -> String {
        let (directive, scope) = self.open("parallel", None, outer);
        let body = match self.one_in(2) {
            true => self.body(&scope),
            // The end of the region is the last phase's barrier.
            false => self.framed(&scope, |writer, scope| writer.phase(scope, false)),
        };
        directive.around(&body, "")
    }

    /// What a team does from one barrier to the next.
    fn phase(&mut self, team: &Scope, needs_barrier: bool) -> String {
        let (count, mut text) = (1 + self.below(5) / 2, String::new());
        let mut has_barrier = false;
        for (number, part) in self.split(team, count, false).iter().enumerate() {
            has_barrier = number + 1 == count && !self.one_in(3);
            let ending = if has_barrier { "" } else { "nowait" };
            // The threads' private variables must stay equal.
            let is_own = |it: &Use| it.is_private && it.access == Access::Own;
            let scope = &part.with(|_, it| is_own(it).then_some(Access::Read));
            text += &match self.below(16) {
                0 => self.sections("sections", ending, scope),
                1 => self.workshare("workshare", ending, scope),
                2 => self.shared_loop("do simd", ending, scope),
                3 if let Some(scan) = self.scan(ending, scope) => scan,
                4 | 5 => {
                    let (directive, scope) = self.open("single", None, scope);
                    directive.around(&self.body(&scope), ending)
                }
                // flang refuses `copyprivate` of a BLOCK's variable.
                6 if let Some(at) = self.choose(part, |_, it| is_own(it) && !it.in_block) => {
                    let mut scope = scope.clone();
                    scope.uses[at].access = Access::Own;
                    let (body, name) =
                        (self.body(&scope) + &self.store(at, &scope), VARIABLES[at].name);
                    format!("!$omp single\n{body}!$omp end single copyprivate({name})\n")
                }
                7 => {
                    has_barrier = false;
                    format!("!$omp masked\n{}!$omp end masked\n", self.body(scope))
                }
                // These tasks run until the barrier, when private variables may have changed.
                8 | 9 => {
                    let scope = scope.with(|_, it| it.is_private.then_some(Access::None));
                    format!(
                        "!$omp single\n{}!$omp end single {ending}\n",
                        self.tasks(&scope, false)
                    )
                }
                10 | 11 => {
                    has_barrier = false;
                    let scope = part.with(|_, it| match it.access {
                        Access::Own if !it.is_private => Some(Access::Read),
                        Access::Element(_) | Access::Update(..) => Some(Access::None),
                        _ => None,
                    });
                    self.statement(&Scope { is_repeated: true, ..scope })
                }
                _ => self.shared_loop("do", ending, scope),
            };
        }
        text + if needs_barrier && !has_barrier { "!$omp barrier\n" } else { "" }
    }

    /// Sibling tasks, with statements of their parent between them.
    fn tasks(&mut self, outer: &Scope, must_wait: bool) -> String {
        let (count, is_group) = (2 + self.below(2), self.one_in(3));
        let mut parts = self.split(outer, count + 1, true);
        let (mut parent, mut reductions) = (parts.pop().unwrap(), String::new());
        for (at, variable) in VARIABLES.iter().enumerate() {
            let is_own = outer.uses[at].access == Access::Own && !variable.is_threadprivate();
            let mut give = |of_parent, of_task: &mut dyn FnMut() -> Access| {
                parent.uses[at].access = of_parent;
                parts.iter_mut().for_each(|part| part.uses[at].access = of_task());
            };
            match (self.below(8), self.rng.choice(variable.operators())) {
                (0, _) if is_own => give(Access::Own, &mut || Access::Changing),
                (1 | 2, _) if is_own => {
                    give(Access::None, &mut || Access::Depend(self.pick(&["in", "out", "inout"])));
                }
                (3 | 4, Some(operator)) if is_own && is_group && suits_tasks(operator) => {
                    reductions += &format!(" task_reduction({operator}: {})", variable.name);
                    give(Access::None, &mut || Access::Update(operator, Guard::TaskReduction));
                }
                _ => {}
            }
        }
        let mut text = String::new();
        for part in &parts {
            let (directive, scope) = self.open("task", None, part);
            text += &(directive.around(&self.body(&scope), "") + &self.assignment(&parent));
        }
        match is_group {
            true => format!("!$omp taskgroup{reductions}\n{text}!$omp end taskgroup\n"),
            false => text + if must_wait { "!$omp taskwait\n" } else { "" },
        }
    }

    /// It gets only whole variables that are sure to be contiguous.
    fn target(&mut self, outer: &Scope) -> String {
        let scope = outer.with(|variable, it| {
            (!it.is_whole() || matches!(variable.name, "a" | "m" | "d")).then_some(Access::None)
        });
        let (directive, scope) = self.open("target", None, &Scope { in_target: true, ..scope });
        // After `teams` inside another region, libomp fails an assertion in a later reduction.
        let body = match outer.in_region || self.one_in(3) {
            true => self.body(&scope),
            false => {
                // Nothing may stand beside `teams`, not even the definition of a private variable.
                let scope = scope.with(|_, it| (!it.is_whole()).then_some(Access::None));
                self.shared_loop(TEAMS, "", &scope)
            }
        };
        directive.around(&body, "")
    }
}
