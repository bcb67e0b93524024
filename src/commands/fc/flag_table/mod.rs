//! Every flag of `firabi-fc`, and what it does. The argument parser and `--help` read this table,
//! and a flag that is not in it is an error.

mod entries;
mod values;

use std::ffi::OsStr;

pub(super) use entries::SECTIONS;

use super::invocation::Invocation;

pub(super) struct Section {
    pub title: &'static str,
    pub flags: &'static [Flag],
}

/// Flags that are treated alike.
pub(super) struct Flag {
    /// Their names, separated by spaces.
    names: &'static str,
    pub takes: Takes,
    /// Performed in order. It is empty for a flag that asks for what happens anyway.
    pub actions: &'static [Action],
    pub help: &'static str,
}

impl Flag {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_whitespace()
    }
}

/// Where a flag's value is, and what `--help` calls it.
#[derive(Clone, Copy)]
pub(super) enum Takes {
    Nothing,
    /// The rest of the word.
    Joined(&'static str),
    /// The next word.
    Word(&'static str),
    JoinedOrWord(&'static str),
}

pub(super) enum Action {
    /// Passed to the front end unchanged. Its effect shows in the FIR.
    FrontEnd,
    /// Its value is passed to the front end after this flag.
    FrontEndAs(&'static str),
    /// One of the flags that select the target, its CPU and its features.
    Target,
    /// Passed to the linker unchanged, keeping its position among the input files.
    Linker,
    /// flang prints the answer, and nothing is compiled.
    AskFlang,
    Set(fn(&mut Invocation)),
    /// Takes any value, such as a path.
    Store(fn(&mut Invocation, &OsStr)),
    /// Accepts some values, and returns the reason for refusing any other.
    Parse(fn(&mut Invocation, &str) -> Result<(), &'static str>),
    /// A warning flag that the front end does not support. The user gets a warning about that.
    IdleWarning,

    Refuse(&'static str),
}

pub(super) fn flags() -> impl Iterator<Item = &'static Flag> {
    SECTIONS.iter().flat_map(|section| section.flags)
}
