//! What the tokens of a macro show before it is expanded.

use std::collections::{HashMap, HashSet};

use clang::token::TokenKind;
use clang::{Entity, EntityKind};

/// These would break the lines after a probe, or have another value at each use.
const UNSAFE_WORDS: &str = "; { } _Pragma __BASE_FILE__ __COUNTER__ __DATE__ __FILE_NAME__ __FILE__ \
    __FUNCTION__ __INCLUDE_LEVEL__ __LINE__ __PRETTY_FUNCTION__ __TIMESTAMP__ __TIME__ __func__";

/// The last definition of each macro.
pub(super) struct Macros<'tu>(HashMap<String, Entity<'tu>>);

impl<'tu> Macros<'tu> {
    pub fn new(entities: &[Entity<'tu>]) -> Self {
        let definitions = entities.iter().filter(|it| it.get_kind() == EntityKind::MacroDefinition);
        Self(definitions.filter_map(|it| Some((it.get_name()?, *it))).collect())
    }

    /// Whether it only marks something: `#define GUARD`, or `#define RED RED` beside an enumerator.
    pub fn is_marker(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|it| words(it).iter().all(|word| word == name))
    }

    /// Whether it and the macros that it names could be parts of an expression.
    pub fn is_safe_to_expand(&self, name: &str) -> bool {
        let (mut pending, mut seen) = (vec![name.to_owned()], HashSet::new());
        while let Some(name) = pending.pop() {
            let Some(definition) = self.0.get(&name).filter(|_| seen.insert(name.clone())) else {
                continue;
            };
            let words = words(definition);
            let count = |wanted: &str| words.iter().filter(|word| *word == wanted).count();
            let is_balanced = count("(") == count(")") && count("[") == count("]");
            if !is_balanced || UNSAFE_WORDS.split(' ').any(|word| count(word) > 0) {
                return false;
            }
            pending.extend(words);
        }
        true
    }
}

/// The tokens after the name. A literal is empty, since its text may not be UTF-8.
fn words(definition: &Entity) -> Vec<String> {
    let tokens = definition.get_range().map(|range| range.tokenize()).unwrap_or_default();
    let word = |token: &clang::token::Token| match token.get_kind() {
        TokenKind::Comment => None,
        TokenKind::Literal => Some(String::new()),
        _ => Some(token.get_spelling()),
    };
    tokens.iter().skip(1).filter_map(word).collect()
}
