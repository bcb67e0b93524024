//! Finds import cycles among the top-level modules of a crate, by reading its tokens.
//!
//! A module imports another if it has a path that leads there through `crate::` or `super::`, or
//! through a name that `lib.rs` re-exports. Items under `#[cfg(test)]` do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use rstest::rstest;

/// For each module, the modules that it imports, each with one example.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// One path of a `use` tree or an expression.
struct Import {
    /// From the crate root. A glob ends in `*`.
    segments: Vec<String>,
    /// The name that a `use` gives it.
    name: String,
}

/// Describes the shortest cycles. Longer ones mostly go away with those.
pub fn cycles(sources: &Path) -> Vec<String> {
    let graph = graph(sources);
    let mut cycles = BTreeSet::new();
    for (from, imports) in &graph {
        for mut cycle in imports.keys().filter_map(|to| shortest_path(&graph, to, from)) {
            let first = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap();
            cycle.rotate_left(first);
            cycles.insert((cycle.len(), cycle));
        }
    }
    let describe = |(_, cycle): (usize, Vec<&str>)| {
        let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
        let examples: Vec<_> = steps.map(|(&from, &to)| graph[from][to].as_str()).collect();
        format!("{}: {}", cycle.join(" -> "), examples.join("; "))
    };
    let shortest = cycles.first().map(|(length, _)| *length);
    cycles.into_iter().filter(|(length, _)| Some(*length) == shortest).map(describe).collect()
}

fn shortest_path<'a>(graph: &'a Graph, from: &'a str, to: &str) -> Option<Vec<&'a str>> {
    let (mut paths, mut seen) = (std::collections::VecDeque::from([vec![from]]), BTreeSet::new());
    while let Some(path) = paths.pop_front() {
        let last = path[path.len() - 1];
        if last == to {
            return Some(path);
        }
        let unseen = graph[last].keys().filter(|&next| seen.insert(next));
        paths.extend(unseen.map(|next| [&path[..], &[next]].concat()));
    }
    None
}

fn graph(sources: &Path) -> Graph {
    let mut files = Vec::new();
    for file in super::files_in(sources).iter().filter(|it| it.extension() == Some("rs".as_ref())) {
        let relative = file.strip_prefix(sources).unwrap().to_str().unwrap().to_owned();
        let module = relative.trim_end_matches(".rs").trim_end_matches("/mod").split('/');
        let module: Vec<_> = module.map(String::from).collect();
        if module[0] != "bin" && module[0] != "lib" {
            files.push((relative, read(file), module));
        }
    }
    let mut graph: Graph = files.iter().map(|it| (it.2[0].clone(), BTreeMap::new())).collect();

    let mut exported = BTreeMap::new();
    for Import { segments, name } in imports(&read(&sources.join("lib.rs")), &[]) {
        if graph.contains_key(&segments[0]) {
            assert_ne!(name, "*", "lib.rs must name what it re-exports from {}", segments[0]);
            exported.insert(name, segments[0].clone());
        }
    }

    for (file, tokens, module) in &files {
        for Import { segments, .. } in imports(tokens, module) {
            let Some(first) = segments.first() else { continue };
            assert_ne!(first, "*", "{file} must name what it imports from the crate root");
            // A re-exported function may have the name of a module.
            let as_module = graph.contains_key(first).then_some(first);
            let as_export = exported.get(first);
            let to =
                if segments.len() > 1 { as_module.or(as_export) } else { as_export.or(as_module) };
            if let Some(to) = to.filter(|&to| *to != module[0]) {
                let example = format!("{file} uses {}", segments.join("::"));
                graph.get_mut(&module[0]).unwrap().entry(to.clone()).or_insert(example);
            }
        }
    }
    graph
}

fn read(file: &Path) -> Vec<TokenTree> {
    let stream: TokenStream = std::fs::read_to_string(file).unwrap().parse().unwrap();
    stream.into_iter().collect()
}

/// The paths in `tokens` that may leave `module`. At the crate root that is every `use`.
fn imports(mut tokens: &[TokenTree], module: &[String]) -> Vec<Import> {
    let mut found = Vec::new();
    loop {
        tokens = match tokens {
            [] => return found,
            [TokenTree::Punct(_), TokenTree::Group(attribute), item @ ..]
                if attribute.to_string().replace(' ', "") == "[cfg(test)]" =>
            {
                let ends_item = |token: &TokenTree| match token {
                    TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                    other => is(other, ";"),
                };
                item.iter().position(ends_item).map_or(&[], |end| &item[end + 1..])
            }
            [word, TokenTree::Ident(name), TokenTree::Group(body), rest @ ..]
                if is(word, "mod") =>
            {
                let inner = [module, &[name.to_string()]].concat();
                found.extend(imports(&Vec::from_iter(body.stream()), &inner));
                rest
            }
            [word, rest @ ..] if is(word, "use") && module.is_empty() => {
                path(rest, Vec::new(), &mut found)
            }
            [word, colon, ..] if (is(word, "crate") || is(word, "super")) && is(colon, ":") => {
                path(tokens, module.to_vec(), &mut found)
            }
            [TokenTree::Group(group), rest @ ..] => {
                found.extend(imports(&Vec::from_iter(group.stream()), module));
                rest
            }
            [_, rest @ ..] => rest,
        };
    }
}

/// Reads a path or a `use` tree that continues `segments`, and returns the tokens after it.
fn path<'t>(
    tokens: &'t [TokenTree],
    mut segments: Vec<String>,
    found: &mut Vec<Import>,
) -> &'t [TokenTree] {
    let rest = match tokens {
        [TokenTree::Group(group), rest @ ..] => {
            let branches = Vec::from_iter(group.stream());
            for branch in branches.split(|token| is(token, ",")).filter(|it| !it.is_empty()) {
                path(branch, segments.clone(), found);
            }
            return rest;
        }
        [word, rest @ ..] => {
            match word.to_string().as_str() {
                "crate" => segments.clear(),
                "super" => drop(segments.pop()),
                "self" if segments.is_empty() => {}
                other => segments.push(other.to_owned()),
            }
            rest
        }
        [] => return tokens,
    };
    let name = match rest {
        [one, two, rest @ ..] if is(one, ":") && is(two, ":") => {
            return path(rest, segments, found);
        }
        [word, name, ..] if is(word, "as") => name.to_string(),
        _ => segments.last().cloned().unwrap_or_default(),
    };
    found.push(Import { segments, name });
    rest
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// `a` imports `b`, and `c` imports `a`. Each case is the text of a file below `b`.
#[rstest]
#[case::by_use("use crate::a::Thing;", Some("a -> b: "))]
#[case::in_a_tree("use crate::{b::Own, a::{self, Thing}};", Some("a -> b: "))]
#[case::in_an_expression("fn f() { g(crate::a::h::<u8>()) }", Some("a -> b: "))]
#[case::by_super("use super::super::a;", Some("a -> b: "))]
#[case::re_exported("use crate::Renamed;", Some("a -> b: "))]
#[case::through_a_third("use crate::c;", Some("a -> b -> c: "))]
#[case::within_the_module("use super::a; mod inner { use super::super::a; }", None)]
#[case::in_text("/// [`crate::a`]\nconst S: &str = \"crate::a\"; // crate::a", None)]
#[case::in_a_test("#[cfg(test)] mod tests { use crate::a; }", None)]
#[case::after_a_test("#[cfg(test)] mod tests {} use crate::a;", Some("a -> b: "))]
fn a_cycle_is_found_however_it_is_spelled(#[case] text: &str, #[case] expected: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("b")).unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use a::{Other, Thing as Renamed};"),
        ("a.rs", "use crate::b::Own;"),
        ("b/part.rs", text),
        ("c.rs", "use crate::Other;"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let found = cycles(folder.path());
    let names = found.iter().map(|cycle| cycle.split_inclusive(": ").next().unwrap());
    assert_eq!(Vec::from_iter(names), Vec::from_iter(expected));
}
