//! Chooses a directive's clauses, and with them what its body may do with each variable.

use super::Writer;
use super::variables::{Access, Guard, Scope, Use, Variable};

/// The iterations of a nest of loops.
pub struct Nest {
    pub heads: String,
    pub depth: usize,
    pub trips: usize,
    /// An expression for the iteration's number, from 0.
    pub number: String,
}

#[derive(Default)]
pub struct Directive {
    pub name: &'static str,
    pub clauses: String,
    /// Variables whose originals the body must leave as they are.
    hidden: Vec<&'static str>,
    /// Variables that only an `ordered` region may touch.
    pub ordered: Vec<&'static str>,
    /// The statements that end an iteration by stepping the `linear` variables.
    pub steps: String,
}

/// flang refuses a name such as `max` in `task_reduction` and `in_reduction`.
pub fn suits_tasks(operator: &str) -> bool {
    !operator.starts_with(char::is_alphabetic)
}

impl Directive {
    pub fn has(&self, word: &str) -> bool {
        self.name.split(' ').any(|it| it == word)
    }

    fn is_task(&self) -> bool {
        matches!(self.name, "task" | "taskloop")
    }

    fn add(&mut self, clause: &str, items: &str) {
        self.clauses += &format!(" {clause}({items})");
    }

    /// The construct. Without OpenMP there are no private copies, so the originals are put back.
    pub fn around(&self, body: &str, ending: &str) -> String {
        let Self { name, clauses, hidden, .. } = self;
        let text = format!("!$omp {name}{clauses}\n{body}!$omp end {name} {ending}\n");
        if hidden.is_empty() {
            return text;
        }
        let saved: Vec<_> = hidden.iter().map(|it| format!("old_{it} => ({it})")).collect();
        let restored: String = hidden.iter().map(|it| format!("{it} = old_{it}\n")).collect();
        format!(
            "#ifndef _OPENMP\nassociate ({})\n#endif\n{text}\
             #ifndef _OPENMP\n{restored}end associate\n#endif\n",
            saved.join(", ")
        )
    }
}

impl Writer {
    /// A directive, and the scope of its body.
    pub fn open(
        &mut self,
        name: &'static str,
        nest: Option<&Nest>,
        outer: &Scope,
    ) -> (Directive, Scope) {
        let mut directive = Directive { name, ..Directive::default() };
        let mut scope = Scope { in_region: true, is_team: name == "parallel", ..outer.clone() };
        for (variable, it) in scope.each() {
            match variable.is_threadprivate() {
                true => self.copy_in(&mut directive, variable, it),
                false => self.share(&mut directive, variable, it, nest, outer),
            }
        }
        self.tune(&mut directive, nest);
        (directive, scope)
    }

    /// The first thread's copy is the original, so nothing has to be put back afterwards.
    fn copy_in(&mut self, directive: &mut Directive, variable: &Variable, it: &mut Use) {
        if it.is_whole() && directive.name.starts_with("parallel") && self.one_in(2) {
            let is_common = variable.name == "c" && !it.is_replaced && self.one_in(2);
            directive.add("copyin", if is_common { "/kept/" } else { variable.name });
            (it.is_private, it.is_fresh) = (true, true);
        } else if directive.has("parallel") || directive.is_task() || directive.has("target") {
            it.access = Access::None;
        }
        if it.access == Access::Own && !matches!(directive.name, "parallel" | "single") {
            it.access = Access::Read;
        }
    }

    fn share(
        &mut self,
        directive: &mut Directive,
        variable: &Variable,
        it: &mut Use,
        nest: Option<&Nest>,
        outer: &Scope,
    ) {
        let name = variable.name;
        let [forks, is_simd, is_teams] = ["parallel", "simd", "teams"].map(|it| directive.has(it));
        let is_task = directive.is_task();
        // One copy may serve several iterations or sections, and which depends on the threads.
        let is_divided = nest.is_some() || directive.has("sections");
        let is_concurrent = is_divided || forks;
        // A construct that shares work may not copy or reduce what is private in its team.
        let may_copy =
            !it.is_private || forks || is_task || matches!(directive.name, "simd" | "target");
        let has_last = is_divided && !is_teams && nest.is_none_or(|it| it.trips > 0);
        let is_plain_loop = directive.has("do") && !is_teams;
        let operator = self.rng.choice(variable.operators()).copied();
        it.is_private &= !forks && !directive.has("target");
        // In these, a copy of a copy is refused if it has lower bounds.
        let loses_bound =
            name == "b" && it.is_replaced && (directive.has("single") || directive.has("sections"));
        let roll = self.rng.usize(if loses_bound { 3 } else { 0 }..16);

        match (it.access.clone(), roll, operator) {
            (Access::None, ..) => {}
            (Access::Read | Access::Own, 0, _) => {
                directive.add("private", name);
                directive.hidden.push(name);
                *it = Use::private(Access::Undefined);
            }
            (Access::Changing, ..) | (Access::Read | Access::Own, 1, _)
                if may_copy && directive.name != "simd" =>
            {
                // A task shares the variables of a host procedure, unless it says otherwise.
                if !(is_task && it.is_private) || self.one_in(4) || outer.in_internal {
                    directive.add("firstprivate", name);
                }
                directive.hidden.push(name);
                *it = Use::private(if is_divided { Access::Read } else { Access::Own });
            }
            (Access::Own, 2, _) if has_last && directive.name != "task" => {
                directive.add("lastprivate", name);
                *it = Use::private(Access::Undefined);
            }
            (Access::Own, 3 | 4, Some(operator)) if is_concurrent && directive.name != "task" => {
                directive.add("reduction", &format!("{operator}: {name}"));
                let guard = if is_task { Guard::TaskReduction } else { Guard::Reduction };
                *it = Use::private(Access::Update(operator, guard));
            }
            (Access::Own, 5 | 6, _)
                if matches!(name, "k" | "j" | "l") && (is_plain_loop || is_simd) && has_last =>
            {
                let step = self.pick(&["1", "2", "-3"]);
                directive.add("linear", &format!("{name}: {step}"));
                directive.steps += &format!("{name} = {name} + ({step})\n");
                *it = Use::private(Access::Read);
            }
            (Access::Own, 7, _) if is_plain_loop && !is_simd && self.one_in(2) => {
                directive.ordered.push(name);
                it.access = Access::None;
            }
            (Access::Update(operator, Guard::TaskReduction), ..)
                if is_task && suits_tasks(operator) =>
            {
                directive.add("in_reduction", &format!("{operator}: {name}"));
                *it = Use::private(it.access.clone());
            }
            (Access::Update(operator, Guard::Reduction | Guard::TaskReduction), ..) => {
                if is_task || (is_simd && !may_copy) {
                    it.access = Access::None;
                } else if forks || is_simd {
                    directive.add("reduction", &format!("{operator}: {name}"));
                    *it = Use::private(Access::Update(operator, Guard::Reduction));
                }
            }
            (Access::Update(..), ..) if is_simd => it.access = Access::None,
            (Access::Element(_), ..) if nest.is_some() => it.access = Access::None,
            // The variable stays shared.
            (access, ..) => {
                let shared = match (access, nest, operator) {
                    (Access::Own, _, Some(operator)) if roll > 13 && is_concurrent && !is_simd => {
                        // A `critical` does not exclude the threads of another team.
                        match self.below(if is_teams { 3 } else { 5 }) {
                            0 if outer.may_note() && operator == "+" => {
                                Access::Update("+", Guard::Capture)
                            }
                            0..3 => Access::Update(operator, Guard::Atomic),
                            _ => Access::Update(
                                operator,
                                Guard::Critical(self.pick(&["", "(lock)"])),
                            ),
                        }
                    }
                    (Access::Own, Some(nest), _) if variable.is_array() && roll > 9 => {
                        Access::Element(nest.number.clone())
                    }
                    (Access::Own, Some(_), _) => Access::Read,
                    (Access::Depend(kind), ..) => {
                        directive.add("depend", &format!("{kind}: {name}"));
                        if kind == "in" { Access::Read } else { Access::Own }
                    }
                    (access, ..) => access,
                };
                if is_task && (it.access != Access::Read || self.one_in(4)) {
                    directive.add("shared", name);
                    it.is_private = false;
                } else if directive.has("target") && !outer.in_region {
                    // flang refuses to map what an enclosing directive lists.
                    let way = if shared == Access::Read { "to" } else { "tofrom" };
                    directive.add("map", &format!("{way}: {name}"));
                }
                it.is_fresh |= shared != it.access && (shared != Access::Read || nest.is_none());
                it.access = shared;
            }
        }
    }

    /// Clauses that do not change the result.
    fn tune(&mut self, directive: &mut Directive, nest: Option<&Nest>) {
        if let Some(Nest { depth: depth @ 2.., .. }) = nest.filter(|_| directive.name != "task") {
            directive.add("collapse", &depth.to_string());
        }
        if !directive.ordered.is_empty() {
            directive.clauses += " ordered";
        }
        if directive.has("target") {
            directive.add("defaultmap", "tofrom: scalar");
        }
        if directive.has("do") && !self.one_in(4) {
            let kind = self.pick(&["static", "dynamic", "guided", "monotonic: dynamic"]);
            let chunked = format!("{kind}{}", self.pick(&["", ", 1", ", 2", ", 5", ", n - 21"]));
            let other = self.pick(&["auto", "runtime"]);
            directive.add("schedule", if self.one_in(6) { other } else { &chunked });
        }
        let choices: &[_] = match directive.name {
            "task" => &["if(n < 0)", "final(n > 0)", "priority(1)", "untied"],
            "taskloop" => &["grainsize(2)", "grainsize(n)", "num_tasks(3)", "num_tasks(n)"],
            "simd" => &["safelen(4)", "simdlen(2)"],
            _ if directive.has("teams") => {
                &["num_teams(2)", "num_teams(3) dist_schedule(static, 2)"]
            }
            _ if directive.has("parallel") => &["if(n < 0)", "if(n > 0)", "num_threads(3)"],
            _ => return,
        };
        if self.one_in(3) || directive.has("teams") {
            directive.clauses += &format!(" {}", self.pick(choices));
        }
    }
}
