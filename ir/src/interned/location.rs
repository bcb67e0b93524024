//! Where an operation came from, and errors that point there.

use std::sync::LazyLock;

use super::interner::Interner;
use crate::{Attr, AttrKind};

/// A position in the FIR text, and the Fortran source behind it where the text names one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    offset: Option<u32>,
    /// What `loc(...)` says.
    pub origin: Option<Origin>,
}

impl Location {
    pub(crate) fn at(offset: usize) -> Self {
        Self { offset: u32::try_from(offset).ok(), origin: None }
    }

    /// A place in a front end's source. Lines and columns count from 1.
    pub fn in_source(file: impl AsRef<[u8]>, line: u32, column: u32) -> Self {
        let origin = Origin::new(OriginKind::File { file: Attr::string(file), line, column });
        Self { offset: None, origin: Some(origin) }
    }

    /// The byte offset in the text that was parsed.
    pub fn offset(self) -> Option<usize> {
        self.offset.map(|offset| offset as usize)
    }

    /// The position in the Fortran source; in the callee, for an inlined operation.
    pub fn source(self) -> Option<SourcePosition> {
        self.origin?.position()
    }

    /// An error at this place.
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), location: self, severity: Severity::Error }
    }

    /// A warning at this place.
    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..self.error(message) }
    }
}

/// A place in a front end's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePosition {
    /// The file, as the front end named it.
    pub file: &'static [u8],
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

/// An interned `loc(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin(u32);

/// The forms of MLIR's `loc(...)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the parts of the syntax")]
pub enum OriginKind {
    /// `unknown`
    Unknown,
    /// `file` is a string attribute: a path need not be UTF-8.
    File { file: Attr, line: u32, column: u32 },
    /// Code that has been inlined.
    CallSite { callee: Origin, caller: Origin },
    /// Several places at once.
    Fused { metadata: Option<Attr>, parts: Vec<Origin> },
    /// A place with a label.
    Named { name: Attr, inner: Option<Origin> },
}

static ORIGINS: LazyLock<Interner<OriginKind>> = LazyLock::new(Interner::new);

impl Origin {
    /// Interns a location.
    pub fn new(kind: OriginKind) -> Self {
        Self(ORIGINS.intern(kind))
    }

    /// Its form.
    pub fn kind(self) -> &'static OriginKind {
        ORIGINS.get(self.0)
    }

    /// The first position in a file that it names.
    pub fn position(self) -> Option<SourcePosition> {
        crate::recurse(|| match self.kind() {
            OriginKind::Unknown => None,
            &OriginKind::File { file, line, column } => match file.kind() {
                AttrKind::String(file) => Some(SourcePosition { file, line, column }),
                _ => None,
            },
            OriginKind::CallSite { callee, .. } => callee.position(),
            OriginKind::Fused { parts, .. } => parts.iter().find_map(|part| part.position()),
            OriginKind::Named { inner, .. } => inner.and_then(Self::position),
        })
    }
}

/// Whether a [`Diagnostic`] stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input is refused.
    Error,
    /// The input is compiled, but perhaps not as its author meant.
    Warning,
}

/// An error or a warning about the input, and where it applies.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, without a position.
    pub message: String,
    /// Where.
    pub location: Location,
    /// Whether it is an error.
    pub severity: Severity,
}

/// A result whose error is a [`Diagnostic`].
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;
