//! Joins modules of LLVM IR as LLVM prints them.
//!
//! A module is a header and its globals, then functions, then numbered groups of attributes and
//! numbered metadata. The numbers are made distinct, and the declarations of what another part
//! defines are left out.

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

const FLAGS: &str = "!llvm.module.flags = ";

#[derive(Default)]
struct Printed<'t> {
    header: Vec<&'t str>,
    /// Each whole line `%name = type ...`.
    types: Vec<&'t str>,
    comdats: Vec<&'t str>,
    globals: Vec<Symbol<'t>>,
    functions: Vec<Symbol<'t>>,
    /// What follows each `attributes #N = `, in order.
    groups: Vec<&'t str>,
    flags: Option<&'t str>,
    /// Each whole line `!N = ...`, in order. Those of the flags come first.
    nodes: Vec<&'t str>,
}

struct Symbol<'t> {
    name: &'t str,
    is_defined: bool,
    /// With the comment before it, and without the last newline.
    text: &'t str,
}

/// A part's numbers in the joined module.
struct Numbers {
    groups: Vec<usize>,
    /// Every part has the same flags, whose nodes keep their numbers.
    shared_nodes: usize,
    node_shift: usize,
}

pub(super) fn join(parts: &[Vec<u8>]) -> Option<Vec<u8>> {
    let size = parts.iter().map(Vec::len).sum();
    let read = |text| Printed::read(str::from_utf8(Vec::as_slice(text)).ok()?);
    let parts: Vec<_> = parts.par_iter().map(read).collect::<Option<_>>()?;
    let first = parts.first()?;
    let (groups, numbers) = renumber(&parts);
    let kept = kept_symbols(&parts)?;

    let mut joined = String::with_capacity(size);
    let comdats = parts.iter().flat_map(|part| &part.comdats);
    let types = distinct_types(&parts)?;
    let lines = first.header.iter().chain(&[""]).chain(&types).chain(comdats);
    lines.for_each(|line| joined.extend([line, "\n"]));
    joined += "\n";
    let numbered = || parts.iter().zip(&numbers).enumerate();
    for (at, (part, numbers)) in numbered() {
        for global in part.globals.iter().filter(|global| kept[global.name] == at) {
            numbers.apply(global.text, &mut joined)?;
        }
    }
    for (at, (part, numbers)) in numbered() {
        for function in part.functions.iter().filter(|function| kept[function.name] == at) {
            joined += "\n";
            numbers.apply(function.text, &mut joined)?;
        }
    }
    joined += "\n";
    for (number, group) in groups.iter().enumerate() {
        joined += &format!("attributes #{number} = {group}\n");
    }
    joined.extend(first.flags.into_iter().flat_map(|flags| ["\n", flags, "\n\n"]));
    for (at, (part, numbers)) in numbered() {
        for node in part.nodes.get(if at == 0 { 0 } else { numbers.shared_nodes }..)? {
            numbers.apply(node, &mut joined)?;
        }
    }
    Some(joined.into_bytes())
}

/// The distinct groups of attributes, and the numbers of each part.
fn renumber<'t>(parts: &[Printed<'t>]) -> (Vec<&'t str>, Vec<Numbers>) {
    let (mut groups, mut known, mut next_shift) = (Vec::new(), FxHashMap::default(), 0);
    let mut number_of = |&group: &&'t str| {
        *known.entry(group).or_insert_with(|| {
            groups.push(group);
            groups.len() - 1
        })
    };
    let numbers = parts.iter().map(|part| {
        let shared_nodes = part.flags.map_or(0, |flags| flags.split(',').count());
        let node_shift = next_shift;
        next_shift += part.nodes.len().saturating_sub(shared_nodes);
        Numbers {
            groups: part.groups.iter().map(&mut number_of).collect(),
            shared_nodes,
            node_shift,
        }
    });
    let numbers = numbers.collect();
    (groups, numbers)
}

fn distinct_types<'t>(parts: &[Printed<'t>]) -> Option<Vec<&'t str>> {
    let (mut lines, mut bodies) = (Vec::new(), FxHashMap::default());
    for &line in parts.iter().flat_map(|part| &part.types) {
        let (name, body) = line.split_once(" = type ")?;
        match bodies.insert(name, body) {
            None => lines.push(line),
            Some(earlier) if earlier == body => {}
            Some(_) => return None,
        }
    }
    Some(lines)
}

/// For each symbol, the part that defines it, or else the first that declares it.
fn kept_symbols<'t>(parts: &[Printed<'t>]) -> Option<FxHashMap<&'t str, usize>> {
    let (mut kept, mut defined) = (FxHashMap::default(), FxHashSet::default());
    for (at, part) in parts.iter().enumerate() {
        for symbol in part.globals.iter().chain(&part.functions) {
            let owner = kept.entry(symbol.name).or_insert(at);
            if symbol.is_defined {
                defined.insert(symbol.name).then_some(())?;
                *owner = at;
            }
        }
    }
    Some(kept)
}

impl<'t> Printed<'t> {
    fn read(text: &'t str) -> Option<Self> {
        let mut printed = Self::default();
        // Where the comment on the next function starts.
        let mut comment = None;
        let mut at = 0;
        while at < text.len() {
            let line = text[at..].split('\n').next()?;
            let mut end = at + line.len();
            match line.split(' ').next()? {
                "" => {}
                ";" if !printed.header.is_empty() => comment = Some(at),
                ";" | "source_filename" | "target" => printed.header.push(line),
                word @ ("define" | "declare") => {
                    let has_body = word == "define";
                    let is_defined = has_body && !line.starts_with("define available_externally ");
                    if has_body {
                        end += memmem::find(&text.as_bytes()[end..], b"\n}\n")? + "\n}".len();
                    }
                    let (name, _) = name_and_rest(&line[line.find('@')?..])?;
                    let text = &text[comment.take().unwrap_or(at)..end];
                    printed.functions.push(Symbol { name, is_defined, text });
                }
                "attributes" => printed.groups.push(line.split_once(" = ")?.1),
                _ if line.starts_with(FLAGS) => printed.flags = Some(line),
                word => match word.as_bytes() {
                    [b'%', ..] => printed.types.push(line),
                    [b'$', ..] => printed.comdats.push(line),
                    [b'!', b'0'..=b'9', ..] => printed.nodes.push(line),
                    [b'@', ..] => {
                        let (name, rest) = name_and_rest(line)?;
                        let is_defined = !rest.starts_with(" = external ");
                        printed.globals.push(Symbol { name, is_defined, text: line });
                    }
                    _ => return None,
                },
            }
            at = end + 1;
        }
        Some(printed)
    }
}

/// Parts a text that starts with `@` after its name.
fn name_and_rest(text: &str) -> Option<(&str, &str)> {
    let length = match text.strip_prefix("@\"") {
        Some(quoted) => quoted.find('"')? + "@\"\"".len(),
        None => text.find([' ', '('])?,
    };
    Some(text.split_at(length))
}

impl Numbers {
    /// Appends `text` with its new numbers, and a newline. LLVM never escapes a quote by another.
    fn apply(&self, mut text: &str, joined: &mut String) -> Option<()> {
        while let Some(at) = memchr::memchr3(b'#', b'!', b'"', text.as_bytes()) {
            let (before, after) = text.split_at(at + 1);
            *joined += before;
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            let length = if before.ends_with('"') { after.find('"')? + 1 } else { digits };
            let (token, rest) = after.split_at(length);
            match (before.as_bytes()[at], token.parse::<usize>()) {
                (b'#', Ok(group)) => *joined += &self.groups.get(group)?.to_string(),
                (b'!', Ok(node)) if node >= self.shared_nodes => {
                    *joined += &(node + self.node_shift).to_string();
                }
                _ => *joined += token,
            }
            text = rest;
        }
        joined.extend([text, "\n"]);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "; ModuleID = 'm'\nsource_filename = \"m\"\n";

    fn joined(parts: [&str; 2]) -> Option<String> {
        let text = join(&parts.map(|part| format!("{HEADER}{part}").into_bytes()))?;
        let text = String::from_utf8(text).unwrap().replace(HEADER, "");
        Some(text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
    }

    #[test]
    fn numbers_change_everywhere_but_in_strings() {
        let first = "@s = external constant [6 x i8]
define void @f() #0 {
  call void @\"g #1\"(ptr @s), !hint !1
}
declare void @\"g #1\"(ptr)
attributes #0 = { cold }
!llvm.module.flags = !{!0}
!0 = !{i32 1}
!1 = !{i32 2}
";
        let second = "@s = constant [6 x i8] c\"#0 !1\\22\"
; Function Attrs: noinline
define void @\"g #1\"(ptr %0) #0 {
  call void @f() #1, !hint !1
}
declare void @f()
attributes #0 = { noinline }
attributes #1 = { cold }
!llvm.module.flags = !{!0}
!0 = !{i32 1}
!1 = distinct !{!1, !\"!1\"}
";
        let expected = "@s = constant [6 x i8] c\"#0 !1\\22\"
define void @f() #0 {
  call void @\"g #1\"(ptr @s), !hint !1
}
; Function Attrs: noinline
define void @\"g #1\"(ptr %0) #1 {
  call void @f() #0, !hint !2
}
attributes #0 = { cold }
attributes #1 = { noinline }
!llvm.module.flags = !{!0}
!0 = !{i32 1}
!1 = !{i32 2}
!2 = distinct !{!2, !\"!1\"}";
        assert_eq!(joined([first, second]).unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_joined_is_declined() {
        assert_eq!(joined(["@x = global i8 0\n"; 2]), None);
        assert_eq!(joined(["%t = type { i8 }\n", "%t = type { i16 }\n"]), None);
        assert_eq!(joined(["", "module asm \"nop\"\n"]), None);
    }
}
