//! Why a command stops.

use std::io;
use std::path::Path;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A message that has not been printed yet.
    Message(String),
    /// The error has been printed, by firabi or by a tool that it ran.
    Reported { status: u8 },
}

impl Failure {
    pub const REPORTED: Self = Self::Reported { status: 1 };

    pub fn message(text: impl Into<String>) -> Self {
        Self::Message(text.into())
    }

    /// For `map_err`. `action` completes "cannot ...".
    pub fn io(action: &str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Message(format!("cannot {action} '{}': {error}", path.display()))
    }

    pub fn status(&self) -> u8 {
        match self {
            Self::Message(_) => 1,
            Self::Reported { status } => *status,
        }
    }
}
