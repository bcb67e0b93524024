//! Every flag of `firabi-fc`, and what it does. The argument parser and `--help` read this table,
//! and a flag that is not in it is an error.

mod entries;
mod gfortran;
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

const fn flag(
    names: &'static str,
    takes: Takes,
    actions: &'static [Action],
    help: &'static str,
) -> Flag {
    Flag { names, takes, actions, help }
}

impl Flag {
    pub fn goes_either_way(&self) -> bool {
        self.actions.iter().any(|action| matches!(action, Action::EitherWay))
    }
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
    /// Refuses some values, and does nothing else.
    Check(fn(&str) -> Result<(), &'static str>),
    /// Gets the flag as it is written.
    Named(fn(&mut Invocation, &str)),
    /// The flag has a form with `no-` after its first letter too.
    EitherWay,
    /// It stands for these flags.
    Means(&'static str),
    /// Its value is more flags, with commas between them.
    Unpack,
    /// One of the linker's own flags, without `-Wl,`.
    BareLinker,
    Refuse(&'static str),
}

pub(super) fn flags() -> impl Iterator<Item = &'static Flag> {
    SECTIONS.iter().flat_map(|section| section.flags)
}
