//! The variables, what a piece of code may do with each, and assignments that keep to that.

use super::Writer;

pub const SIZE: usize = 24;

pub struct Variable {
    pub name: &'static str,
    pub kind: &'static str,
    /// What follows the name in a declaration. `N` is 24, as a constant or as a variable.
    pub local: &'static str,
    pub dummy: &'static str,
    /// Element number `@`, from 0.
    pub element: &'static str,
}

const fn scalar(name: &'static str, kind: &'static str) -> Variable {
    array(name, kind, ["", ""], name)
}

const fn array(
    name: &'static str,
    kind: &'static str,
    [local, dummy]: [&'static str; 2],
    element: &'static str,
) -> Variable {
    Variable { name, kind, local, dummy, element }
}

pub const VARIABLES: [Variable; 16] = [
    scalar("k", "integer"),
    scalar("j", "integer"),
    scalar("l", "integer(8)"),
    scalar("s", "integer(2)"),
    scalar("x", "real(8)"),
    scalar("z", "complex(8)"),
    scalar("f", "logical"),
    array("a", "integer", ["(N)", "(:)"], "a(@ + 1)"),
    array("b", "integer", ["(-3:N - 4)", "(-3:20)"], "b(@ - 3)"),
    array("r", "real(8)", ["(N)", "(N)"], "r(24 - @)"),
    array("m", "integer", ["(4, N / 4)", "(:, :)"], "m(mod(@, 4) + 1, @ / 4 + 1)"),
    array("h", "integer, allocatable", ["(:)", "(:)"], "h(@ + 1)"),
    array("t", "character", ["*(N)", "*(*)"], "t(@ + 1:@ + 1)"),
    array("d", "type(bag)", ["", ""], "d%v(@ + 1)"),
    scalar("p", "integer"),
    array("c", "integer", ["", ""], "c(@ + 1)"),
];

impl Variable {
    pub fn is_array(&self) -> bool {
        self.element != self.name
    }

    pub fn is_threadprivate(&self) -> bool {
        matches!(self.name, "p" | "c")
    }

    /// Those that give the same result in any order. Products have only factors of 1 and -1.
    pub fn operators(&self) -> &'static [&'static str] {
        match self.kind {
            "character" | "type(bag)" => &[],
            "logical" => &[".neqv.", ".eqv.", ".and.", ".or."],
            "complex(8)" => &["+", "*"],
            "real(8)" => &["+", "+", "*", "max", "min"],
            "integer(2)" => &["ieor", "max", "min"],
            _ => &["+", "+", "+", "*", "max", "min", "ieor", "ior", "iand"],
        }
    }

    fn at(&self, number: &str) -> String {
        self.element.replace('@', &format!("({number})"))
    }

    fn as_integer(&self, value: &str) -> String {
        match self.kind {
            "logical" => format!("merge(1, 0, {value})"),
            "character" => format!("ichar({value})"),
            "integer" => value.into(),
            _ => format!("int({value})"),
        }
    }

    fn converted(&self, integer: &str) -> String {
        match self.kind {
            "logical" => format!("btest({integer}, 0)"),
            "character" => format!("achar(32 + mod({integer}, 90))"),
            "integer(8)" => format!("int({integer}, 8)"),
            "integer(2)" => format!("int({integer}, 2)"),
            "real(8)" => format!("dble({integer})"),
            "complex(8)" => format!("cmplx({integer}, kind=8)"),
            _ => integer.into(),
        }
    }

    /// The whole value, as a vector of integers.
    pub fn numbers(&self) -> String {
        match self.name {
            "m" => "reshape(m, [24])".into(),
            "t" => "ichar(transfer(t, [' ']))".into(),
            "d" => "(d%v + d%id)".into(),
            name if self.is_array() => self.as_integer(name),
            name => format!("[{}]", self.as_integer(name)),
        }
    }
}

/// What keeps an update from racing with the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    Reduction,
    TaskReduction,
    Atomic,
    /// Every update adds the same, so the set of values that `atomic capture` sees is fixed.
    Capture,
    Critical(&'static str),
}

#[derive(Clone, PartialEq)]
pub enum Access {
    None,
    Read,
    /// Nothing else touches it. Where a whole team runs the code, nothing outside the team does.
    Own,
    /// The same, for the element with this number.
    Element(String),
    /// Others update it with the same operator, and nothing reads it.
    Update(&'static str, Guard),
    /// Owned once it has been given a value.
    Undefined,
    /// A task must copy it, since its parent goes on changing it.
    Changing,
    /// A task must have a dependence of this type on it.
    Depend(&'static str),
}

#[derive(Clone)]
pub struct Use {
    pub access: Access,
    /// Each thread of the innermost team has its own, so a task copies it unless told otherwise.
    pub is_private: bool,
    /// The name no longer means what it does in an internal procedure.
    pub is_replaced: bool,
    /// The innermost construct gave it this access, so that construct's body should test it.
    pub is_fresh: bool,
    pub in_block: bool,
}

impl Use {
    pub fn shared(access: Access) -> Self {
        Self { access, is_private: false, is_replaced: false, is_fresh: false, in_block: false }
    }

    pub fn private(access: Access) -> Self {
        Self { access, is_private: true, is_replaced: true, is_fresh: true, in_block: false }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.access, Access::Read | Access::Own)
    }
}

#[derive(Clone, Default)]
pub struct Scope {
    /// One for each of [`VARIABLES`].
    pub uses: Vec<Use>,
    /// How many loop variables are in use, and how often their loops run this code in all.
    pub indices: usize,
    pub runs: usize,
    /// How many more constructs may be opened.
    pub room: usize,
    /// Every thread of a team runs this code, with equal values in its private variables.
    pub is_team: bool,
    /// The code runs more often with more threads, so it may not add to the digest.
    pub is_repeated: bool,
    pub in_region: bool,
    pub in_target: bool,
    pub in_internal: bool,
}

impl Scope {
    pub fn each(&mut self) -> impl Iterator<Item = (&'static Variable, &mut Use)> {
        VARIABLES.iter().zip(&mut self.uses)
    }

    /// A copy in which the variables that `change` has an answer for get that access.
    pub fn with(&self, mut change: impl FnMut(&Variable, &Use) -> Option<Access>) -> Self {
        let mut scope = self.clone();
        for (variable, it) in scope.each() {
            it.access = change(variable, it).unwrap_or(it.access.clone());
        }
        scope
    }

    pub fn may_note(&self) -> bool {
        !self.is_repeated && !self.in_target
    }
}

impl Writer {
    /// Private variables are preferred, since only what is computed from them is seen.
    pub fn choose(
        &mut self,
        scope: &Scope,
        fits: impl Fn(&Variable, &Use) -> bool,
    ) -> Option<usize> {
        let all = (0..VARIABLES.len()).filter(|&at| fits(&VARIABLES[at], &scope.uses[at]));
        let weighted = all.flat_map(|at| vec![at; if scope.uses[at].is_private { 3 } else { 1 }]);
        self.rng.choice(weighted.collect::<Vec<_>>())
    }

    /// What a team owns may be written by a thread that is ahead of this one.
    fn readable(&mut self, scope: &Scope, wants_array: bool) -> Option<&'static Variable> {
        let at = self.choose(scope, |variable, it| {
            let is_racy = scope.is_team && !it.is_private && it.access == Access::Own;
            it.is_whole() && !is_racy && (variable.is_array() || !wants_array)
        });
        at.map(|at| &VARIABLES[at])
    }

    fn index(&mut self, scope: &Scope) -> String {
        match scope.indices {
            0 => self.below(SIZE).to_string(),
            count => format!("int(i{})", self.below(count)),
        }
    }

    fn element(&mut self, variable: &Variable, scope: &Scope) -> String {
        variable.at(&format!("modulo({} + {}, 24)", self.index(scope), self.below(SIZE)))
    }

    fn term(&mut self, scope: &Scope) -> String {
        match self.readable(scope, false) {
            Some(it) if it.is_array() && self.one_in(8) => format!("sum(mod({}, 7))", it.numbers()),
            Some(it) => it.as_integer(&self.element(it, scope)),
            None => self.below(997).to_string(),
        }
    }

    fn mixed(&mut self, first: &str, scope: &Scope) -> String {
        let (term, factor, index) = (self.term(scope), self.below(99), self.index(scope));
        format!("modulo({first} + 3 * {term} + {factor} * {index}, 997)")
    }

    pub fn value(&mut self, scope: &Scope) -> String {
        let first = self.term(scope);
        self.mixed(&first, scope)
    }

    /// It calls only intrinsics, as `workshare` requires.
    fn vector(&mut self, scope: &Scope) -> String {
        let numbers = self.readable(scope, true).map_or("ramp".into(), Variable::numbers);
        match self.rng.i8(-12..4) {
            shift @ 0.. => {
                let name = if self.rng.bool() { "cshift" } else { "eoshift" };
                self.mixed(&format!("{name}({numbers}, {shift} - 2)"), scope)
            }
            _ => self.mixed(&format!("{numbers} + ramp"), scope),
        }
    }

    pub fn definition(&mut self, variable: &Variable, scope: &Scope) -> String {
        let value = if variable.is_array() { self.vector(scope) } else { self.value(scope) };
        let value = variable.converted(&value);
        match variable.name {
            "m" => format!("m = reshape({value}, [4, 6])\n"),
            "t" => format!("t = transfer({value}, repeat(' ', 24))\n"),
            "d" => format!("d = bag({}, {value})\n", self.value(scope)),
            name => format!("{name} = {value}\n"),
        }
    }

    /// The old value counts, so that running it twice or out of order shows.
    fn change(&mut self, variable: &Variable, place: &str, scope: &Scope) -> String {
        let value = self.mixed(&format!("2 * {}", variable.as_integer(place)), scope);
        format!("{place} = {}\n", variable.converted(&value))
    }

    fn update(&mut self, of: &Variable, operator: &str, guard: Guard, scope: &Scope) -> String {
        let is_atomic = matches!(guard, Guard::Atomic | Guard::Capture);
        let place =
            if is_atomic || self.one_in(2) { self.element(of, scope) } else { of.name.into() };
        let value = self.value(scope);
        let value = of.converted(&match operator {
            "*" => format!("1 - 2 * mod({value}, 2)"),
            // These would soon reach a value that no update changes.
            "ior" => format!("ibset(0, mod({value}, 10))"),
            "iand" => format!("not(ibset(0, mod({value}, 10)))"),
            _ => value,
        });
        let update = match operator.starts_with(char::is_alphabetic) {
            true => format!("{place} = {operator}({place}, {value})\n"),
            false => format!("{place} = {place} {operator} ({value})\n"),
        };
        match guard {
            Guard::Reduction | Guard::TaskReduction => update,
            Guard::Atomic => {
                format!("!$omp atomic {}\n{update}", self.pick(&["", "update", "seq_cst"]))
            }
            Guard::Critical(name) => {
                format!("!$omp critical {name}\n{update}!$omp end critical {name}\n")
            }
            Guard::Capture => {
                let seen = self.name("seen");
                let mut pair = [format!("{seen} = {place}\n"), format!("{place} = {place} + 3\n")];
                // In either order, the old value is noted.
                let order = self.below(2);
                pair.rotate_left(order);
                let (kind, pair) = (of.kind.trim_end_matches(", allocatable"), pair.concat());
                format!(
                    "continue\nblock\n{kind} :: {seen}\n!$omp atomic capture\n{pair}!$omp end atomic\n\
                     call note(3, [int({seen}) - 3 * {order}])\nend block\n"
                )
            }
        }
    }

    /// Changes a variable as far as the scope allows.
    pub fn store(&mut self, at: usize, scope: &Scope) -> String {
        let variable = &VARIABLES[at];
        match (&scope.uses[at].access, variable.name, self.below(6)) {
            (Access::Element(number), ..) => self.change(variable, &variable.at(number), scope),
            (&Access::Update(operator, guard), ..) => self.update(variable, operator, guard, scope),
            (Access::Own, name @ ("a" | "b" | "r" | "h" | "c"), 0) => {
                format!("where ({} > 400) {name} = {}\n", self.vector(scope), self.vector(scope))
            }
            (Access::Own, "a" | "b" | "r" | "m" | "h" | "d", 1) => {
                format!("forall (q = 0:23) {} = {}\n", variable.at("q"), variable.at("23 - q"))
            }
            (Access::Own, _, 2 | 3) => self.definition(variable, scope),
            (Access::Own, ..) => {
                let place = self.element(variable, scope);
                self.change(variable, &place, scope)
            }
            _ => String::new(),
        }
    }

    pub fn assignment(&mut self, scope: &Scope) -> String {
        let at = self.choose(scope, |_, it| !matches!(it.access, Access::None | Access::Read));
        at.map_or(String::new(), |at| self.store(at, scope))
    }
}
