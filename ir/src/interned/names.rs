//! The names of symbols, fields and attributes.

use std::fmt;
use std::sync::LazyLock;

use super::interner::Interner;
use super::key;

static NAMES: LazyLock<Interner<str>> = LazyLock::new(|| {
    let names = Interner::new();
    key::NAMES.iter().for_each(|&name| _ = names.intern(name));
    names
});

/// An interned symbol, field or attribute name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(u32);

impl Name {
    /// The known attribute at this position of [`key::NAMES`], which are interned first.
    pub(super) const fn known(position: u32) -> Self {
        Self(position)
    }

    /// Interns a name.
    pub fn new(text: &str) -> Self {
        Self(NAMES.intern(text))
    }

    /// Its text.
    #[inline]
    pub fn as_str(self) -> &'static str {
        NAMES.get(self.0)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
