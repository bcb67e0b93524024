//! The symbols that were compared, and those that could not be.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::findings::{Finding, Kind};
use super::program::{Program, as_flang_names_it};
use super::side::Source;
use super::variables::Storage;
use crate::FortranPosition;

/// Each symbol with the first place that uses it.
type Uses<'a> = BTreeMap<&'a str, Option<&'a FortranPosition>>;

pub(super) struct Coverage<'a> {
    sources: &'a [Source],
    pub compared: BTreeSet<&'a str>,
    /// The procedures that are used, and that no input describes.
    pub undescribed: Uses<'a>,
    undefined_variables: Uses<'a>,
}

impl<'a> Coverage<'a> {
    pub fn new(sources: &'a [Source], program: &Program<'a>) -> Self {
        let (mut compared, mut undescribed) = (BTreeSet::new(), Uses::new());
        for (at, source) in sources.iter().enumerate() {
            for side in source.calls.iter().chain(&source.declarations) {
                for symbol in side.symbols() {
                    let callees = program.callees((at, side), symbol);
                    if !callees.is_empty() {
                        compared.insert(symbol);
                    }
                    if !side.is_declaration && callees.iter().all(|it| it.1.is_declaration) {
                        undescribed.entry(symbol).or_insert(side.position.as_ref());
                    }
                }
            }
        }
        let variables = || sources.iter().flat_map(|source| &source.variables);
        let used = variables().filter(|it| it.storage == Storage::Elsewhere { is_used: true });
        let mut undefined_variables: Uses =
            used.map(|it| (&*it.symbol, it.position.as_ref())).collect();
        for defined in variables().filter(|it| it.storage <= Storage::Merged) {
            undefined_variables.remove(&*defined.symbol);
        }
        Self { sources, compared, undescribed, undefined_variables }
    }

    /// The symbols that no input defines. Those of modules are left to the compiler.
    pub fn undefined(&self) -> Uses<'a> {
        let is_defined = |symbol: &str| {
            as_flang_names_it(symbol).starts_with("_Q")
                || symbol.starts_with("firabi_cudafor_")
                || self.sources.iter().any(|source| source.symbols.contains(symbol))
        };
        let all = self.undescribed.iter().chain(&self.undefined_variables);
        all.filter(|(symbol, _)| !is_defined(symbol)).map(|(&symbol, &at)| (symbol, at)).collect()
    }

    pub fn about_undefined(&self, undefined: &Uses) -> Vec<Finding> {
        let stem = |symbol: &str| symbol.trim_end_matches('_').to_ascii_lowercase();
        let mut by_stem = HashMap::new();
        for source in self.sources.iter().rev().filter(|_| !undefined.is_empty()) {
            let procedures = source.definitions.iter().map(|it| (&it.symbol, it.position.as_ref()));
            let variables = source.variables.iter().filter(|it| it.storage <= Storage::Merged);
            let variables = variables.map(|it| (&it.symbol, it.position.as_ref()));
            let mut built: Vec<_> =
                source.symbols.iter().filter(|_| source.library.is_some()).collect();
            built.sort();
            let all = built.into_iter().map(|it| (it, None)).chain(procedures).chain(variables);
            by_stem.extend(all.map(|defined| (stem(defined.0), defined)));
        }
        let finding = |(&symbol, &position): (&&str, _)| {
            let near = by_stem.get(&stem(symbol));
            let message = match near {
                Some((other, _)) if *other == symbol => {
                    format!("`{symbol}` is defined only in another program")
                }
                Some((other, _)) => {
                    format!("no file or library defines `{symbol}`; is `{other}` meant?")
                }
                None => format!("no file or library defines `{symbol}`"),
            };
            let finding = Finding::new(Kind::UndefinedSymbol, symbol, message, position);
            Finding { is_only_a_name: near.is_none(), ..finding }
                .known_as(&stem(symbol))
                .with_note(near.and_then(|it| it.1), "that is defined here")
        };
        undefined.iter().map(finding).collect()
    }

    /// One finding for each library that defines called procedures without describing them.
    pub fn about_libraries(&self) -> Vec<Finding> {
        let mut by_library: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
        for (&symbol, &position) in
            self.undescribed.iter().filter(|it| !self.compared.contains(it.0))
        {
            let mut definers = self.sources.iter().filter(|it| it.symbols.contains(symbol));
            if let Some(library) = definers.next().and_then(|it| it.library.as_deref()) {
                by_library.entry(library).or_default().push((symbol, position));
            }
        }
        let finding = |(library, uses): (&Path, Vec<(&str, Option<&FortranPosition>)>)| {
            let others = match uses.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let (path, (first, position)) = (library.display().to_string(), uses[0]);
            let message = format!(
                "calls of `{first}`{others} are not checked, because '{path}' has no debug information for them"
            );
            let name = library.file_name().unwrap_or_default().to_string_lossy();
            Finding::new(Kind::NoDebugInfo, &path, message, position).known_as(&name)
        };
        by_library.into_iter().map(finding).collect()
    }
}
