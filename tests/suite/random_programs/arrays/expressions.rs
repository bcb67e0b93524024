//! Random expressions. Each integer one gives a value in 0..996.

use super::Writer;

/// The vectors of 12 elements that can be assigned to, with their lower bounds.
const VECTORS: [(&str, i64); 5] = [("a", 1), ("b", 1), ("c", -3), ("p", 1), ("pool", 7)];

impl Writer {
    /// A triplet that selects `count` of the `extent` subscripts that start at `lower`.
    pub fn triplet(&mut self, count: usize, lower: i64, extent: usize) -> String {
        let gaps = count.saturating_sub(1);
        let widest = (extent - 1).checked_div(gaps).unwrap_or(3).min(3);
        let stride = if self.rng.bool() { 1 } else { 1 + self.below(widest) };
        let low = lower + self.below(extent - gaps * stride) as i64;
        let high = low + (gaps * stride) as i64;
        match (count, self.below(4)) {
            (0, _) => format!("{low}:{}", low - 1),
            (_, 0) => format!("{high}:{low}:-{stride}"),
            _ => format!("{low}:{high}:{stride}"),
        }
    }

    /// A subscript from one to `extent`, which may depend on a loop variable. Those range from one
    /// to six.
    pub fn subscript(&mut self, extent: usize) -> String {
        match self.below(4) {
            0 | 1 if self.loops > 0 && extent >= 6 => {
                format!("i{} + {}", self.loops - 1, self.below(extent - 5))
            }
            2 => format!("1 + mod({}, {extent})", self.pick(&["n", "k", "j"])),
            _ => (1 + self.below(extent)).to_string(),
        }
    }

    pub fn element(&mut self) -> String {
        let (name, lower) = VECTORS[self.below(VECTORS.len())];
        match self.below(8) {
            0 => self.pick(&["n", "k", "j", "one%id"]).into(),
            1 => format!("m({}, {})", self.subscript(6), self.subscript(6)),
            2 => format!("items({})%id", self.subscript(12)),
            _ => format!("{name}({} + ({}))", self.subscript(12), lower - 1),
        }
    }

    pub fn section(&mut self, count: usize) -> String {
        let (name, lower) = VECTORS[self.below(VECTORS.len())];
        match self.below(8) {
            0 if count <= 6 => format!("m({}, {})", self.triplet(count, 1, 6), self.subscript(6)),
            1 if count <= 6 => format!("m({}, {})", self.subscript(6), self.triplet(count, 1, 6)),
            2 => format!("items({})%id", self.triplet(count, 1, 12)),
            _ => format!("{name}({})", self.triplet(count, lower, 12)),
        }
    }

    pub fn block(&mut self, [rows, columns]: [usize; 2]) -> String {
        format!("m({}, {})", self.triplet(rows, 1, 6), self.triplet(columns, 1, 6))
    }

    pub fn scalar(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.element() };
        let count = self.below(13);
        let unbounded = match self.below(16) {
            0 => return self.below(997).to_string(),
            1 => return format!("f({}, {})", self.scalar(depth), self.record()),
            2 => return format!("chosen%apply({})", self.scalar(depth)),
            3 => format!("sum({})", self.vector(count, depth)),
            4 => format!("dot_product({}, {})", self.section(count), self.vector(count, depth)),
            5 => format!("maxloc({}, 1)", self.vector(count, depth)),
            6 => format!("findloc({} / 99, {}, 1)", self.vector(count, depth), self.below(3)),
            7 => format!("size(h) + sum(bags({})%values)", self.subscript(3)),
            8 => format!("len_trim({})", self.text(depth)),
            9 => {
                let search = self.pick(&["index", "scan", "verify"]);
                let back = self.pick(&["", "", ", back=.true."]);
                format!("{search}({}, {}{back})", self.text(depth), self.text(0))
            }
            10 => {
                let round = self.pick(&["nint", "floor", "ceiling"]);
                format!("{round}((x({}) - 500) / 4)", self.subscript(12))
            }
            _ => format!(
                "{} {} {}",
                self.scalar(depth),
                self.pick(&["+", "-", "*"]),
                self.scalar(depth)
            ),
        };
        format!("modulo({unbounded}, 997)")
    }

    pub fn vector(&mut self, count: usize, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.section(count) };
        let inner = self.vector(count, depth);
        let cut = self.below(count + 1);
        match self.below(14) {
            0 => format!("turned({inner})"),
            1 => format!("halved({inner})"),
            2 if count > 0 => {
                format!("{}({inner}, {})", self.pick(&["cshift", "eoshift"]), cut as i64 - 2)
            }
            3 => format!("merge({inner}, {}, {} > 300)", self.element(), self.section(count)),
            4 => format!("[{}, {}]", self.vector(cut, depth), self.vector(count - cut, depth)),
            5 => format!("a(1 + mod({inner}, 12))"),
            6 => format!("transfer({inner}, [0])"),
            7 => format!("int(x({}))", self.triplet(count, 1, 12)),
            8 => format!("mod(sum(spread({inner}, 1, 3), 1), 997)"),
            9 if count <= 6 => {
                format!("mod(matmul({}, {}), 997)", self.block([count, 3]), self.section(3))
            }
            10 => format!("modulo({inner} * {}, 997)", self.scalar(depth)),
            _ => format!("modulo({inner} {} {}, 997)", self.pick(&["+", "-"]), self.section(count)),
        }
    }

    pub fn substring(&mut self) -> String {
        let (name, length) = [("s", 10), ("t", 19), ("one%tag", 3)][self.below(3)];
        match self.below(3) {
            0 => name.into(),
            _ => format!("{name}({}:{})", self.subscript(length), self.subscript(length)),
        }
    }

    pub fn text(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.below(6) {
                0 => self.pick(&["'o'", "' a'", "''", "'brown'", "'         '"]).into(),
                1 => "d".into(),
                2 => format!("bags({})%name", self.subscript(3)),
                _ => self.substring(),
            };
        };
        let inner = self.text(depth);
        match self.below(8) {
            0..4 => format!("{}({inner})", self.pick(&["trim", "adjustl", "adjustr", "framed"])),
            4 => format!("repeat({inner}, mod({}, 3))", self.element()),
            5 => format!("{inner} // achar(97 + mod({}, 26))", self.element()),
            _ => format!("{inner} // {}", self.text(0)),
        }
    }

    pub fn record(&mut self) -> String {
        match self.below(5) {
            0 => "one".into(),
            1 => format!("bags({})%top", self.subscript(3)),
            2 => format!("item({}, tag={})", self.element(), self.pick(&["s", "'xy'"])),
            _ => format!("items({})", self.subscript(12)),
        }
    }

    pub fn condition(&mut self) -> String {
        let (relation, count) = (self.pick(&["<", "==", ">=", "/="]), self.below(13));
        match self.below(4) {
            0 => format!("{} {relation} {}", self.text(1), self.text(0)),
            1 => format!("any({} {relation} {})", self.vector(count, 1), self.element()),
            _ => format!("{} {relation} {}", self.scalar(1), self.element()),
        }
    }
}
