//! Reads what `flang -fc1 -fdebug-dump-all` prints: a parse tree, with the folded value of each
//! expression, and then the symbols of each scope.

use std::collections::HashMap;

/// One line of the parse tree, with the lines of its descendants.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a [&'a str]);

fn depth(line: &str) -> usize {
    line.len() - line.trim_start_matches(['|', ' ']).len()
}

impl<'a> Node<'a> {
    /// Every node among `lines`, parents first.
    pub fn all(lines: &'a [&'a str]) -> impl Iterator<Item = Self> {
        (0..lines.len()).filter(|&at| lines[at].starts_with('|')).map(|at| {
            let below = lines[at + 1..].iter().take_while(|line| depth(line) > depth(lines[at]));
            Self(&lines[at..=at + below.count()])
        })
    }

    /// Like [`Self::all`], with the name of the innermost enclosing program unit, if that has a
    /// name.
    pub fn all_in_units(lines: &'a [&'a str]) -> impl Iterator<Item = (Self, Option<&'a str>)> {
        const FIRST_STATEMENTS: [&str; 6] = [
            "FunctionStmt",
            "ModuleStmt",
            "MpSubprogramStmt",
            "ProgramStmt",
            "SubmoduleStmt",
            "SubroutineStmt",
        ];
        let mut units: Vec<(usize, Option<&str>)> = Vec::new();
        (0..lines.len()).filter_map(move |at| {
            let level = depth(lines[at]);
            units.retain(|unit| unit.0 <= level);
            let node = lines[at].starts_with('|').then(|| Self::all(&lines[at..]).next())??;
            if FIRST_STATEMENTS.iter().any(|kind| node.is(kind)) {
                let is_name = |it: &Self| depth(it.0[0]) == level + 2 && it.is("Name");
                let name = || node.descendants().find(is_name)?.text();
                units.push((level, node.text().or_else(name)));
            }
            Some((node, units.last().and_then(|unit| unit.1)))
        })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        Self::all(&self.0[1..])
    }

    /// Whether the node's line names `kind`. One line can hold a chain of nodes that each have one
    /// child.
    pub fn is(self, kind: &str) -> bool {
        let kinds = self.0[0].split(" = ").next().unwrap_or_default();
        kinds.split([' ', '|']).any(|word| word == kind)
    }

    /// The text of a name, or of an expression after folding.
    pub fn text(self) -> Option<&'a str> {
        self.0[0].split_once(" = '")?.1.strip_suffix('\'')
    }

    /// For an expression that is a call: the function's name, and the first argument.
    pub fn call(self) -> Option<(&'a str, &'a str)> {
        let mut below = self.descendants();
        below.next().filter(|node| self.is("Expr") && node.is("FunctionReference"))?;
        let name = below.next()?.text()?;
        let mut arguments = below.filter(|node| node.is("ActualArg") || node.is("Keyword"));
        let mut first = arguments.next()?;
        if first.is("Keyword") {
            let is_wanted =
                |node: &Self| matches!(node.text(), Some("source" | "a" | "array" | "x"));
            first = match is_wanted(&first) {
                true => arguments.next()?,
                false => arguments.skip_while(|node| !is_wanted(node)).nth(1)?,
            };
        }
        Some((name, first.text()?))
    }
}

/// A line such as `x, SAVE size=8 offset=0: ObjectEntity type: REAL(8) init:1._8`.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub offset: u64,
    pub size: u64,
    /// The rest of the line, starting at the type's name.
    pub ty: &'a str,
    pub value: Option<&'a str>,
}

impl<'a> Variable<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (head, details) = line.trim_start().split_once(": ObjectEntity")?;
        let (offset, size) = Self::place(head).unwrap_or_default();
        Some(Self {
            name: head.split([',', ' ']).next()?,
            offset,
            size,
            ty: details.split_once("type: ")?.1,
            value: details.split_once(" init:").map(|(_, value)| value),
        })
    }

    /// Parses the offset and the size from the text before a symbol's first colon.
    pub fn place(head: &str) -> Option<(u64, u64)> {
        let number = |key| head.split_once(key)?.1.split(' ').next()?.parse().ok();
        number(" offset=").zip(number(" size="))
    }
}

/// Maps the local name of each renamed intrinsic to its original name, from lines such as
/// `cast, INTRINSIC (Function): Use from transfer in m`.
pub fn renamed_intrinsics<'a>(lines: &[&'a str]) -> HashMap<&'a str, &'a str> {
    let names = |line: &&'a str| {
        let (head, source) = line.trim_start().split_once(": Use from ")?;
        let (new, old) = (head.split([',', ' ']).next()?, source.split(' ').next()?);
        (head.contains("INTRINSIC") && new != old).then_some((new, old))
    };
    lines.iter().filter_map(names).collect()
}

/// The kinds of the numbers and characters in the text of a constant, which are their widths.
pub fn kinds(constant: &str) -> impl Iterator<Item = u32> {
    let unquoted = constant.split('"').step_by(2);
    let numbers = unquoted
        .flat_map(|text| text.split('_').skip(1))
        .filter_map(|after| after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    // Wide characters have their kind in front: `4_"text"`.
    let characters = constant.split_once('"').map(|(before, _)| match before {
        _ if before.ends_with("2_") => 2,
        _ if before.ends_with("4_") => 4,
        _ => 1,
    });
    numbers.chain(characters)
}
