//! Merges modules of LLVM IR in the text form that LLVM prints.
//!
//! A module is a header and its globals, then functions, then numbered attribute groups and numbered
//! metadata. The numbers are made distinct, declarations of what another part defines are left out,
//! and arrays with `appending` linkage are concatenated.

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Merged, unsupported};
use crate::llvm::emit::BFLOAT_NARROWING;

const APPENDING: &str = " = appending global [";
const FLAGS: &str = "!llvm.module.flags = ";

#[derive(Default)]
struct Printed<'t> {
    header: Vec<&'t str>,
    /// Each whole line `%name = type ...`.
    types: Vec<&'t str>,
    comdats: Vec<&'t str>,
    globals: Vec<Symbol<'t>>,
    lists: Vec<List<'t>>,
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

/// `name = appending global [length x element_type] [elements]rest`, such as `@llvm.global_ctors`.
#[derive(Clone)]
struct List<'t> {
    name: &'t str,
    length: usize,
    element_type: &'t str,
    elements: String,
    rest: &'t str,
}

/// A part's numbers in the merged module.
struct Numbers {
    groups: Vec<usize>,
    /// Every part has the same flags, whose nodes keep their numbers.
    shared_nodes: usize,
    node_shift: usize,
}

pub(super) fn merge(parts: &[Vec<u8>]) -> Merged<Vec<u8>> {
    let unexpected = || unsupported("LLVM has printed more than types, symbols and metadata");
    let size = parts.iter().map(Vec::len).sum();
    let read = |text| Printed::read(str::from_utf8(Vec::as_slice(text)).ok()?);
    let parts: Vec<_> = parts.par_iter().map(read).collect::<Option<_>>().ok_or_else(unexpected)?;
    let text = write(&parts, &distinct_types(&parts)?, &kept_symbols(&parts)?, size);
    text.map(String::into_bytes).ok_or_else(unexpected)
}

fn write(
    parts: &[Printed],
    types: &[&str],
    kept: &FxHashMap<&str, usize>,
    size: usize,
) -> Option<String> {
    let first = parts.first()?;
    let (groups, numbers) = renumber(parts);

    let mut merged = String::with_capacity(size);
    let comdats = parts.iter().flat_map(|part| &part.comdats);
    let lines = first.header.iter().chain(&[""]).chain(types).chain(comdats);
    lines.for_each(|line| merged.extend([line, "\n"]));
    merged += "\n";
    let numbered = || parts.iter().zip(&numbers).enumerate();
    for (at, (part, numbers)) in numbered() {
        for global in part.globals.iter().filter(|global| kept[global.name] == at) {
            numbers.apply(global.text, &mut merged)?;
        }
    }
    for List { name, length, element_type, elements, rest } in concatenated_lists(parts) {
        merged += &format!("{name}{APPENDING}{length} x {element_type}] [{elements}]{rest}\n");
    }
    for (at, (part, numbers)) in numbered() {
        for function in part.functions.iter().filter(|function| kept[function.name] == at) {
            merged += "\n";
            numbers.apply(function.text, &mut merged)?;
        }
    }
    merged += "\n";
    for (number, group) in groups.iter().enumerate() {
        merged += &format!("attributes #{number} = {group}\n");
    }
    merged.extend(first.flags.into_iter().flat_map(|flags| ["\n", flags, "\n\n"]));
    for (at, (part, numbers)) in numbered() {
        for node in part.nodes.get(if at == 0 { 0 } else { numbers.shared_nodes }..)? {
            numbers.apply(node, &mut merged)?;
        }
    }
    Some(merged)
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

fn distinct_types<'t>(parts: &[Printed<'t>]) -> Merged<Vec<&'t str>> {
    let (mut lines, mut bodies) = (Vec::new(), FxHashMap::default());
    for &line in parts.iter().flat_map(|part| &part.types) {
        let (name, body) = line.split_once(" = type ").unwrap_or((line, ""));
        match bodies.insert(name, body) {
            None => lines.push(line),
            Some(earlier) if earlier == body => {}
            Some(_) => {
                return Err(unsupported(format_args!("the type `{name}` differs between parts")));
            }
        }
    }
    Ok(lines)
}

/// For each symbol, the part that defines it, or else the first that declares it.
fn kept_symbols<'t>(parts: &[Printed<'t>]) -> Merged<FxHashMap<&'t str, usize>> {
    let (mut kept, mut definitions) = (FxHashMap::default(), FxHashMap::default());
    for (at, part) in parts.iter().enumerate() {
        for &Symbol { name, is_defined, text } in part.globals.iter().chain(&part.functions) {
            let owner = kept.entry(name).or_insert(at);
            if !is_defined {
                continue;
            }
            match definitions.insert(name, text) {
                None => *owner = at,
                // The emitter adds this function to each part that uses `real(3)`.
                Some(earlier) if name[1..] == *BFLOAT_NARROWING && earlier == text => {}
                Some(_) => {
                    return Err(unsupported(format_args!(
                        "the symbol `{name}` is defined in two parts"
                    )));
                }
            }
        }
    }
    Ok(kept)
}

fn concatenated_lists<'t>(parts: &[Printed<'t>]) -> Vec<List<'t>> {
    let mut lists: Vec<List> = Vec::new();
    for list in parts.iter().flat_map(|part| &part.lists) {
        match lists.iter_mut().find(|earlier| earlier.name == list.name) {
            Some(earlier) => {
                earlier.length += list.length;
                earlier.elements.extend([", ", &list.elements]);
            }
            None => lists.push(list.clone()),
        }
    }
    lists
}

impl<'t> List<'t> {
    /// `text` is what follows [`APPENDING`].
    fn read(name: &'t str, text: &'t str) -> Option<Self> {
        let (length, text) = text.split_once(" x ")?;
        let (element_type, text) = text.split_once("] [")?;
        let (elements, rest) = text.rsplit_once(']')?;
        Some(Self {
            name,
            length: length.parse().ok()?,
            element_type,
            elements: elements.into(),
            rest,
        })
    }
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
                        if let Some(list) = rest.strip_prefix(APPENDING) {
                            printed.lists.push(List::read(name, list)?);
                        } else {
                            let is_defined = ![" = external ", " = extern_weak "]
                                .iter()
                                .any(|it| rest.starts_with(it));
                            printed.globals.push(Symbol { name, is_defined, text: line });
                        }
                    }
                    _ => return None,
                },
            }
            at = end + 1;
        }
        Some(printed)
    }
}

/// Splits `@name rest` into the name and the rest.
fn name_and_rest(text: &str) -> Option<(&str, &str)> {
    let length = match text.strip_prefix("@\"") {
        Some(quoted) => quoted.find('"')? + "@\"\"".len(),
        None => text.find([' ', '('])?,
    };
    Some(text.split_at(length))
}

impl Numbers {
    /// Appends `text` with its new numbers, and a newline. Strings are skipped; LLVM writes a quote
    /// inside one as `\22`.
    fn apply(&self, mut text: &str, merged: &mut String) -> Option<()> {
        while let Some(at) = memchr::memchr3(b'#', b'!', b'"', text.as_bytes()) {
            let (before, after) = text.split_at(at + 1);
            *merged += before;
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            let length = if before.ends_with('"') { after.find('"')? + 1 } else { digits };
            let (token, rest) = after.split_at(length);
            match (before.as_bytes()[at], token.parse::<usize>()) {
                (b'#', Ok(group)) => *merged += &self.groups.get(group)?.to_string(),
                (b'!', Ok(node)) if node >= self.shared_nodes => {
                    *merged += &(node + self.node_shift).to_string();
                }
                _ => *merged += token,
            }
            text = rest;
        }
        merged.extend([text, "\n"]);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "; ModuleID = 'm'\nsource_filename = \"m\"\n";

    fn merged(parts: [&str; 2]) -> Merged<String> {
        let text = merge(&parts.map(|part| format!("{HEADER}{part}").into_bytes()))?;
        let text = String::from_utf8(text).unwrap().replace(HEADER, "");
        Ok(text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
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
        assert_eq!(merged([first, second]).unwrap(), expected);
    }

    #[test]
    fn lists_of_constructors_are_concatenated() {
        let entry = |name| format!("{{ i32, ptr, ptr }} {{ i32 101, ptr @{name}, ptr null }}");
        let list = |length, entries| {
            format!(
                "@llvm.global_ctors = appending global [{length} x {{ i32, ptr, ptr }}] [{entries}]"
            )
        };
        let both = list(2, format!("{}, {}", entry("f"), entry("g")));
        assert_eq!(merged([&list(1, entry("f")), &list(1, entry("g"))]).unwrap(), both);
    }

    #[rstest::rstest]
    #[case(["@x = global i8 0\n"; 2], "the symbol `@x` is defined in two parts")]
    #[case(["%t = type { i8 }\n", "%t = type { i16 }\n"], "the type `%t` differs between parts")]
    #[case(["", "module asm \"nop\"\n"], "LLVM has printed more than types, symbols and metadata")]
    fn a_refusal_names_its_cause(#[case] parts: [&str; 2], #[case] reason: &str) {
        assert_eq!(merged(parts).unwrap_err().summary(), (true, reason.into()));
    }
}
