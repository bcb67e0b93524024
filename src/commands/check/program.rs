//! Matches each call with its definition, and reports the mismatches.

use std::collections::{BTreeSet, HashMap, HashSet};

use firabi_abi::Target;

use super::side::{Callback, Side, Source};
use super::{Request, compare};
use crate::FortranPosition;
use crate::process::{Failure, print_error_stream};

struct Mismatch<'a> {
    message: String,
    call: &'a Side,
    definition: &'a Side,
    /// For a callback, the call that passes it.
    passed_at: Option<&'a FortranPosition>,
}

struct Program<'a> {
    target: &'a Target,
    definitions: HashMap<&'a str, Vec<&'a Side>>,
}

pub(super) fn check(request: &Request, sources: &[Source], target: &Target) -> Result<(), Failure> {
    let mut program = Program { target, definitions: HashMap::new() };
    for definition in sources.iter().flat_map(|source| &source.definitions) {
        program.definitions.entry(&definition.symbol).or_default().push(definition);
    }
    let suffix = if request.targets.len() > 1 { format!(" (on {target})") } else { String::new() };
    let mut outcome = Ok(());
    for source in sources {
        let mut said = HashSet::new();
        let mismatches = source.calls.iter().flat_map(|call| program.mismatches(call));
        for Mismatch { message, call, definition, passed_at } in
            mismatches.filter(|it| said.insert(it.message.clone()))
        {
            let notes = [
                (call.declared_at.as_ref(), "the caller declares it here"),
                (passed_at, "it is passed as an argument here"),
                (definition.position.as_ref(), "it is defined here"),
            ];
            let notes: Vec<_> =
                notes.into_iter().filter_map(|(place, note)| Some((place?, note))).collect();
            outcome = Err(request.reporter.error_with_notes(
                &(message + &suffix),
                call.position.as_ref(),
                &notes,
            ));
        }
    }
    if request.verbose {
        let called: BTreeSet<_> =
            sources.iter().flat_map(|it| &it.calls).map(|it| &*it.symbol).collect();
        let (compared, missing): (Vec<_>, Vec<_>) =
            called.into_iter().partition(|it| program.definitions.contains_key(it));
        print_error_stream(format_args!(
            "{target}: {} procedures compared; {} defined in none of the files: {}\n",
            compared.len(),
            missing.len(),
            missing.join(" ")
        ));
    }
    outcome
}

impl<'a> Program<'a> {
    /// A call's mismatches or, if it has none, those of the callbacks that it passes.
    fn mismatches(&self, call: &'a Side) -> Vec<Mismatch<'a>> {
        let Some((definition, own)) = self.best_fit(call, &call.symbol) else { return Vec::new() };
        if !own.is_empty() {
            return own;
        }
        let callback = |(sent, taken): (&'a Callback, &'a Callback)| match (sent, taken) {
            (Callback::Known(passed), Callback::Known(used)) => Some(self.compare(used, passed)),
            (Callback::Named(symbol), Callback::Known(used)) => {
                Some(self.best_fit(used, symbol)?.1)
            }
            (_, Callback::Named(_)) => None,
        };
        let pairs = call.parameters.iter().zip(&definition.parameters);
        let pairs =
            pairs.filter_map(|(sent, taken)| sent.callback.as_ref().zip(taken.callback.as_ref()));
        let passed_at = call.position.as_ref();
        pairs.filter_map(callback).flatten().map(|it| Mismatch { passed_at, ..it }).collect()
    }

    /// The definition with the fewest mismatches. If there are several, we cannot know which the
    /// linker chooses.
    fn best_fit(&self, call: &'a Side, symbol: &str) -> Option<(&'a Side, Vec<Mismatch<'a>>)> {
        let judged = self.definitions.get(symbol)?.iter().map(|&it| (it, self.compare(call, it)));
        judged.min_by_key(|(_, mismatches)| mismatches.len())
    }

    fn compare(&self, call: &'a Side, definition: &'a Side) -> Vec<Mismatch<'a>> {
        let messages = compare::differences(call, definition, self.target).into_iter();
        messages.map(|message| Mismatch { message, call, definition, passed_at: None }).collect()
    }
}
