//! Matches each call with its definition.

use std::collections::{HashMap, HashSet};

use firabi_abi::Target;
use firabi_passes::names;

use super::compare;
use super::findings::Finding;
use super::linking::Linking;
use super::side::{Callback, Side, Source};

/// A side, with the index of its source.
type Placed<'a> = (usize, &'a Side);

pub(super) struct Program<'a> {
    sources: &'a [Source],
    linking: &'a Linking,
    target: &'a Target,
    definitions: HashMap<&'a str, Vec<Placed<'a>>>,
    prototypes: HashMap<&'a str, Vec<Placed<'a>>>,
}

/// flang's symbol for what gfortran calls `__MODULE_MOD_NAME`, and otherwise the symbol itself.
pub(super) fn as_flang_names_it(symbol: &str) -> String {
    match symbol.strip_prefix("__").and_then(|it| it.split_once("_MOD_")) {
        Some((module, own)) => names::procedure(Some(module), own),
        None => symbol.to_owned(),
    }
}

impl<'a> Program<'a> {
    pub fn new(sources: &'a [Source], linking: &'a Linking, target: &'a Target) -> Self {
        let index = |sides: fn(&Source) -> &[Side]| {
            let mut by_symbol: HashMap<_, Vec<_>> = HashMap::new();
            for (at, source) in sources.iter().enumerate() {
                for side in sides(source) {
                    by_symbol.entry(&*side.symbol).or_default().push((at, side));
                }
            }
            by_symbol
        };
        let (definitions, prototypes) = (index(|it| &it.definitions), index(|it| &it.prototypes));
        Self { sources, linking, target, definitions, prototypes }
    }

    /// Each message appears once for a source.
    pub fn findings(&self) -> Vec<Finding> {
        let mut found = Vec::new();
        for (at, source) in self.sources.iter().enumerate() {
            let mut said = HashSet::new();
            let mismatches = source.calls.iter().flat_map(|call| self.mismatches((at, call)));
            found.extend(mismatches.filter(|it| said.insert(it.message.clone())));
        }
        // A wrong call has shown its declaration already.
        let topic = |it: &Finding| (it.subject.clone(), Some(it.kind).filter(|it| !it.is_error()));
        let blamed: HashSet<_> = found.iter().map(topic).collect();
        for (at, source) in self.sources.iter().enumerate() {
            let mismatches = source.declarations.iter().flat_map(|it| self.mismatches((at, it)));
            found.extend(mismatches.filter(|it| !blamed.contains(&topic(it))));
        }
        found
    }

    /// What `call` may reach under this symbol: the nearest definitions, or else C's prototypes.
    pub fn callees(&self, (user, call): Placed, symbol: &str) -> Vec<Placed<'a>> {
        let defined = (self.definitions.get(symbol))
            .or_else(|| self.definitions.get(&*as_flang_names_it(symbol)));
        let distance = |&(definer, _): &Placed| self.linking.distance(user, definer);
        let all = defined.into_iter().flatten().copied();
        match all.clone().filter_map(|it| distance(&it)).min() {
            Some(nearest) => all.filter(|it| distance(it) == Some(nearest)).collect(),
            None if call.is_c => Vec::new(),
            None => self.prototypes.get(symbol).cloned().unwrap_or_default(),
        }
    }

    /// A call's mismatches and, if none is an error, those of the callbacks that it passes.
    fn mismatches(&self, (user, call): Placed<'a>) -> Vec<Finding> {
        let callees = self.callees((user, call), &call.symbol);
        let Some((definition, mut found)) = self.best_fit(call, callees) else { return Vec::new() };
        if found.iter().any(|it| it.kind.is_error()) {
            return found;
        }
        let callback = |(sent, taken): (&'a Callback, &'a Callback)| match (sent, taken) {
            (Callback::Known(passed), Callback::Known(used)) => {
                Some(self.compare(used, (user, passed)))
            }
            (Callback::Named(symbol), Callback::Known(used)) => {
                Some(self.best_fit(used, self.callees((user, call), symbol))?.1)
            }
            (_, Callback::Named(_)) => None,
        };
        let pairs = call.parameters.iter().zip(&definition.parameters);
        let pairs =
            pairs.filter_map(|(sent, taken)| sent.callback.as_ref().zip(taken.callback.as_ref()));
        let passed = |it: Finding| match definition.is_declaration {
            // The receiver's header may be the system's, which the user cannot change.
            true => {
                let header = it.position.clone();
                Finding { position: call.position.clone(), ..it }
                    .with_note(header.as_ref(), "the receiver declares it here")
            }
            false => it.with_note(call.position.as_ref(), "it is passed as an argument here"),
        };
        found.extend(pairs.filter_map(callback).flatten().map(passed));
        found
    }

    /// The callee with the fewest errors. If there are several, we cannot know which the linker
    /// chooses.
    fn best_fit(&self, call: &Side, callees: Vec<Placed<'a>>) -> Option<(&'a Side, Vec<Finding>)> {
        let judged = callees.into_iter().map(|callee| (callee.1, self.compare(call, callee)));
        judged.min_by_key(|(_, it)| (it.iter().filter(|it| it.kind.is_error()).count(), it.len()))
    }

    fn compare(&self, call: &Side, (definer, definition): Placed) -> Vec<Finding> {
        let finding = |(kind, message)| {
            let note = match &self.sources[definer].library {
                Some(library) => {
                    format!("it is defined here, and built into '{}'", library.display())
                }
                None if definition.is_declaration => "its prototype is here".to_owned(),
                None => "it is defined here".to_owned(),
            };
            Finding::new(kind, &definition.symbol, message, call.position.as_ref())
                .known_as(&definition.name)
                .with_note(call.declared_at.as_ref(), "the caller declares it here")
                .with_note(definition.position.as_ref(), &note)
        };
        let is_procedure = |name: &str| {
            [name, &format!("{name}_")].iter().any(|it| self.definitions.contains_key(*it))
        };
        compare::differences(call, definition, self.target, &is_procedure)
            .into_iter()
            .map(finding)
            .collect()
    }
}
