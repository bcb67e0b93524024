//! Random statements.

use super::Writer;

/// `i0`, `i1` and `i2` are the variables of the loops.
const DEEPEST: usize = 3;

impl Writer {
    fn statements(&mut self, count: usize) -> String {
        let each = (0..count).map(|_| match self.below(10) {
            0..4 => self.numeric_statement(),
            4 => self.text_statement(),
            5 => self.record_statement(),
            6 => self.association(),
            _ if self.nesting < DEEPEST => self.construct(),
            _ => self.numeric_statement(),
        });
        each.collect::<Vec<_>>().join("\n")
    }

    /// Each procedure but the first is sure to call an earlier one.
    pub fn body(&mut self, count: usize) -> String {
        let call = if self.procedure > 0 { self.inner_call() } else { String::new() };
        let before = self.below(count + 1);
        [self.statements(before), call, self.statements(count - before)].join("\n")
    }

    fn numeric_statement(&mut self) -> String {
        let (count, shape) = (self.below(13), [self.below(7), self.below(7)]);
        match self.below(10) {
            0 | 1 => format!("{} = {}", self.element(), self.scalar(2)),
            2 => format!("{} = {}", self.section(count), self.section(count)),
            3 => format!("{} = {}", self.block(shape), self.block(shape)),
            4 => format!("{} = transpose({})", self.block(shape), self.block([shape[1], shape[0]])),
            5 => format!("x({}) = {}", self.triplet(count, 1, 12), self.vector(count, 1)),
            6 => {
                let mask = self.section(count);
                format!("where ({mask} > 400) {} = {}", self.section(count), self.section(count))
            }
            7 => format!("forall (i = 1:{count}) a(i) = mod(a(13 - i) + p(i), 997)"),
            _ => format!("{} = {}", self.section(count), self.vector(count, 2)),
        }
    }

    fn text_statement(&mut self) -> String {
        match self.below(4) {
            0 => format!("d = {}\nif (len(d) > 40) d = d(7:33)", self.text(2)),
            1 => format!("bags({})%name = {}", self.subscript(3), self.substring()),
            2 => format!("items({})%tag = {}", self.triplet(3, 1, 12), self.text(1)),
            _ => format!("{} = {}", self.substring(), self.text(2)),
        }
    }

    fn record_statement(&mut self) -> String {
        let (count, few) = (self.below(13), self.below(4));
        match self.below(7) {
            0 => format!("one = {}", self.record()),
            1 => format!("items({}) = {}", self.triplet(count, 1, 12), self.record()),
            2 => format!(
                "items({}) = items({})",
                self.triplet(count, 1, 12),
                self.triplet(count, 1, 12)
            ),
            3 => format!("bags({}) = bags({})", self.subscript(3), self.subscript(3)),
            4 => format!("bags({}) = bags({})", self.triplet(few, 1, 3), self.triplet(few, 1, 3)),
            5 => format!("bags({}) = bag({}, h, d)", self.subscript(3), self.record()),
            _ => format!("bags({})%values = {}", self.subscript(3), self.vector(count, 1)),
        }
    }

    /// Allocatables and pointers get new targets.
    fn association(&mut self) -> String {
        let count = self.below(13);
        match self.below(8) {
            0 => format!("p => pool({})", self.triplet(12, 1, 30)),
            1 => format!("f => {}", self.pick(&["first", "second"])),
            2 => format!("chosen = {}({})", self.pick(&["rule", "scaling"]), self.element()),
            3 => format!("h = [h, {}]\nif (size(h) > 30) h = h(::2)", self.vector(count, 1)),
            4 => format!("h = pack({}, {} > 200)", self.section(count), self.section(count)),
            5 => format!(
                "h = {}",
                self.pick(&["c", "turned(h)", "bags(2)%values", "h(ubound(h, 1):lbound(h, 1):-2)"])
            ),
            6 => "call move_alloc(h, spare)\nh = spare / 2\nspare = h + 1".into(),
            _ => format!(
                "deallocate (h)\nallocate (h(0:{count} - 1), source={})",
                self.section(count)
            ),
        }
    }

    fn construct(&mut self) -> String {
        let (kind, index) = (self.below(7), format!("i{}", self.loops));
        let (condition, selector) = (self.condition(), self.element());
        let is_loop = usize::from(kind >= 3);
        (self.nesting, self.loops) = (self.nesting + 1, self.loops + is_loop);
        let text = match kind {
            0 => format!(
                "if ({condition}) then\n{}\nelse\n{}\nend if",
                self.statements(1),
                self.statements(1)
            ),
            1 => format!(
                "select case ({selector})\ncase (:99, 500)\n{}\ncase (200:499)\n{}\nend select",
                self.statements(1),
                self.statements(1)
            ),
            2 => format!(
                "select type (it => chosen)\nclass is (scaling)\nit%factor = {selector}\nend select"
            ),
            3 => format!(
                "do {index} = 1, 6\nif ({}) {}\n{}\nend do",
                self.condition(),
                self.pick(&["exit", "cycle"]),
                self.statements(2)
            ),
            4 => format!(
                "do {index} = 6, 1 + mod({selector}, 7), -1\n{}\nend do",
                self.statements(2)
            ),
            // The kind of loop that is versioned and vectorised.
            _ => format!(
                "do {index} = 1, size(m, 1)\n{} = mod({} + {}, 997)\nend do",
                self.element(),
                self.element(),
                self.element()
            ),
        };
        (self.nesting, self.loops) = (self.nesting - 1, self.loops - is_loop);
        text
    }

    /// No variable is passed twice, and the pointer's target is never passed.
    fn inner_call(&mut self) -> String {
        let mut vectors = ["a", "b", "c"];
        self.rng.shuffle(&mut vectors);
        let [a, b] = [0, 1].map(|at| {
            format!("{}{}", vectors[at], if vectors[at] == "c" { "(8:-3:-1)" } else { "" })
        });
        let (procedure, n) = (self.below(self.procedure), self.scalar(1));
        let (k, s) = (self.pick(&["k", "j"]), self.pick(&["s", "t(3:12)"]));
        let (m, items) = (self.block([6, 6]), self.triplet(12, 1, 12));
        let extra = self.pick(&["", ", extra", ", 17"]);
        format!("call step_{procedure}({n}, {k}, {a}, {b}, {m}, {s}, items({items}){extra})")
    }
}
