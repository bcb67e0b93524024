//! `firabi-fc --help` and its completions, from the flag table.

use super::flag_table::{Action, SECTIONS, Takes, flags};

const WIDTH: usize = 100;
const HELP_COLUMN: usize = 34;

pub(super) fn text() -> String {
    // Meson recognises flang by the words "flang LLVM compiler".
    let mut text = String::from(
        "OVERVIEW: firabi-fc, which stands in for the flang LLVM compiler\n\n\
         USAGE: firabi-fc [flags] FILES...\n\n\
         FILES are Fortran sources, FIR (.fir), objects and libraries. @FILE reads more arguments.\n\
         FIRABI_FLANG names the flang 22 that parses the Fortran, if it is not found by itself.\n\n\
         Examples:\n\
         \x20 firabi-fc -O2 solver.f90 helper.o -o solver\n\
         \x20 firabi-fc -c -g -J modules grid.F90\n",
    );
    for section in SECTIONS {
        text += &format!("\n{}:\n", section.title);
        for flag in section.flags {
            let mut line = String::from(" ");
            for name in flag.names() {
                let usage = match flag.takes {
                    Takes::Nothing => name.to_owned(),
                    Takes::Word(value) | Takes::JoinedOrWord(value) if !name.ends_with('=') => {
                        format!("{name} {value}")
                    }
                    Takes::Joined(value) | Takes::Word(value) | Takes::JoinedOrWord(value) => {
                        format!("{name}{value}")
                    }
                };
                if line.len() + usage.len() >= WIDTH {
                    text += &format!("{}\n", std::mem::replace(&mut line, " ".into()));
                }
                line += &format!(" {usage}");
            }
            if line.len() >= HELP_COLUMN {
                text += &format!("{}\n", std::mem::take(&mut line));
            }
            text += &format!("{line:HELP_COLUMN$}{}\n", flag.help);
        }
    }
    text
}

/// The name of each flag that is not refused, and whether its value follows in the same word.
pub(crate) fn accepted_flags() -> impl Iterator<Item = (&'static str, bool)> {
    let is_refusal = |action: &Action| matches!(action, Action::Refuse(_));
    let accepted = flags().filter(move |flag| !flag.actions.iter().any(is_refusal));
    accepted.flat_map(|flag| {
        let is_joined = matches!(flag.takes, Takes::Joined(_));
        flag.names().map(move |name| (name, is_joined || name.ends_with('=')))
    })
}
