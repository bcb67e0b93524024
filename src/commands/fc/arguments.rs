//! Parses a command line into an [`Invocation`], using the flag table.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::Parser;

use super::flag_table::{self, Action, Flag, Takes};
use super::invocation::{Input, Invocation, Language, Question, Source};
use super::response_files;
use crate::commands::{CompileFlags, is_standard_stream};
use crate::flang::Echo;
use crate::process::Failure;

pub(super) fn parse(words: impl Iterator<Item = OsString>) -> Result<Invocation, Failure> {
    let expanded = response_files::expand(words)?;
    let mut invocation = Invocation::default();
    // `-Xflang` is dropped: the flag after it is accepted or refused as if it stood alone.
    let mut words = expanded.into_iter().filter(|word| word != "-Xflang");
    let mut only_files = false;
    while let Some(word) = words.next() {
        if word.is_empty() {
            // Ignored, as in flang: a script may pass a quoted variable that is empty.
        } else if only_files || word == "-" || !word.as_bytes().starts_with(b"-") {
            let input = classify(word.into(), invocation.language)?;
            invocation.inputs.push(input);
        } else if word == "--" {
            only_files = true;
        } else {
            apply_flag(&word, &mut words, &mut invocation).map_err(Failure::Message)?;
        }
    }

    if invocation.echo != Echo::Off && invocation.inputs.is_empty() {
        invocation.question.get_or_insert(Question::ForFlang("-v".into()));
    }
    invocation.options.emit = invocation.emit();
    super::instrumentation::settle(&mut invocation);
    invocation.options.codegen.strict_float = invocation.floating_point.settle_strictness();
    invocation.options.codegen.limited_complex_range =
        invocation.floating_point.has_limited_complex_range();
    for name in invocation.floating_point.function_attributes() {
        invocation.add_function_attribute(name, "true");
    }
    super::checks::settle(&mut invocation);
    apply_compile_step_flags(&mut invocation)?;
    Ok(invocation)
}

pub(super) fn classify(path: PathBuf, language: Option<Language>) -> Result<Input, Failure> {
    // Prefix `./` where a tool might take the file's name for a flag or a response file.
    let looks_special = matches!(path.as_os_str().as_bytes(), [b'-', _, ..] | [b'@', ..]);
    let path = if looks_special { Path::new(".").join(path) } else { path };
    let refuse = |why| Err(Failure::message(format!("cannot compile '{}': {why}", path.display())));

    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let language = match (language, extension.as_str()) {
        (Some(language), _) => language,
        (_, "f" | "for" | "fpp" | "f90" | "f95" | "f03" | "f08") => Language::Fortran,
        (_, "fir") => Language::Fir,
        (_, "cuf") => Language::Cuda,
        (_, "c" | "cc" | "cpp" | "cxx" | "i" | "s" | "ll") => {
            return refuse("it is not Fortran. Compile it with a C compiler, and pass the object");
        }
        _ if is_standard_stream(&path) => return refuse("standard input needs -x f95 before it"),
        _ => return Ok(Input::LinkerFile(path)),
    };
    Ok(Input::Source(Source { path, language }))
}

fn apply_flag(
    word: &OsStr,
    rest: &mut impl Iterator<Item = OsString>,
    invocation: &mut Invocation,
) -> Result<(), String> {
    let (flag, name) =
        look_up(word).ok_or_else(|| format!("unknown argument: '{}'", word.display()))?;
    let joined = OsStr::from_bytes(&word.as_bytes()[name.len()..]);
    let separate = match flag.takes {
        Takes::Word(_) | Takes::JoinedOrWord(_) if joined.is_empty() => {
            Some(rest.next().ok_or_else(|| format!("argument to '{name}' is missing"))?)
        }
        _ => None,
    };
    let value = separate.as_deref().unwrap_or(joined);
    let as_written = || std::iter::once(word.to_owned()).chain(separate.clone());
    let refusal = |why: &str| {
        let written: Vec<_> = as_written().map(|word| word.display().to_string()).collect();
        format!("'{}' is not supported: {why}", written.join(" "))
    };

    for action in flag.actions {
        match *action {
            Action::FrontEnd => invocation.front_end.extend(as_written()),
            Action::FrontEndAs(name) => {
                invocation.front_end.extend([name.into(), value.to_owned()])
            }
            Action::Target => invocation.target_flags.extend(as_written()),
            Action::Linker => as_written().for_each(|word| invocation.add_linker_flag(word)),
            Action::AskFlang => invocation.question = Some(Question::ForFlang(word.to_owned())),
            Action::Set(set) => set(invocation),
            Action::Store(store) => store(invocation, value),
            Action::Parse(parse) => parse(invocation, &value.to_string_lossy()).map_err(refusal)?,
            Action::IdleWarning => invocation.idle_warning_flags.push(word.display().to_string()),

            Action::Refuse(why) => return Err(refusal(why)),
        }
    }
    Ok(())
}

/// The entry with the longest name that matches `word`, and that name.
fn look_up(word: &OsStr) -> Option<(&'static Flag, &'static str)> {
    flag_table::flags()
        .flat_map(|flag| flag.names().map(move |name| (flag, name)))
        .filter(|(flag, name)| match flag.takes {
            Takes::Nothing | Takes::Word(_) => word == *name,
            Takes::Joined(_) | Takes::JoinedOrWord(_) => {
                word.as_bytes().starts_with(name.as_bytes())
            }
        })
        .max_by_key(|(_, name)| name.len())
}

fn apply_compile_step_flags(invocation: &mut Invocation) -> Result<(), Failure> {
    #[derive(Parser)]
    #[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
    struct CompileStep {
        #[command(flatten)]
        flags: CompileFlags,
    }

    if invocation.compile_step.is_empty() {
        return Ok(());
    }
    let CompileStep { flags } =
        CompileStep::try_parse_from(&invocation.compile_step).map_err(|error| {
            let text = error.to_string();
            let complaint = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
            Failure::message(format!("after -Xfirabi: {complaint}"))
        })?;
    flags.apply(&mut invocation.options);
    invocation.reporter = flags.common.reporter();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_in_the_table_finds_its_own_entry() {
        for flag in flag_table::flags() {
            for name in flag.names() {
                let (found, _) = look_up(name.as_ref()).unwrap();
                assert!(std::ptr::eq(found, flag), "{name} is in the table twice");
            }
        }
    }
}
