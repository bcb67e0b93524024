//! Parses a command line into an [`Invocation`], using the flag table.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::Parser;

use super::flag_table::{self, Action, Flag, Takes};
use super::invocation::{Input, Invocation, Language, Question, Source, Stage};
use super::response_files;
use crate::commands::{CompileFlags, is_standard_stream};
use crate::flang::Echo;
use crate::options::Relocation;
use crate::process::{Failure, program_name};
use crate::{Inlining, Options};

pub(super) fn parse(words: impl Iterator<Item = OsString>) -> Result<Invocation, Failure> {
    let expanded = response_files::expand(words)?;
    let mut invocation = Invocation::default();
    // `-Xflang` is dropped: the flag after it is accepted or refused as if it stood alone.
    let mut words: VecDeque<_> = expanded.into_iter().filter(|word| word != "-Xflang").collect();
    let (mut only_files, mut complaints) = (false, Vec::new());
    while let Some(word) = words.pop_front() {
        if word.is_empty() {
            // Ignored, as in flang: a script may pass a quoted variable that is empty.
        } else if only_files || word == "-" || !word.as_bytes().starts_with(b"-") {
            match classify(word.into(), invocation.language) {
                Ok(input) => invocation.inputs.push(input),
                Err(Failure::Message(why)) => complaints.push(why),
                Err(failure) => return Err(failure),
            }
        } else if word == "--" {
            only_files = true;
        } else {
            complaints.extend(apply_flag(&word, &mut words, &mut invocation).err());
        }
    }
    if !complaints.is_empty() {
        return Err(Failure::Message(complaints.join(&format!("\n{}: error: ", program_name()))));
    }
    settle_gfortrans_flags(&mut invocation);

    if invocation.echo != Echo::Off && invocation.inputs.is_empty() {
        invocation.question.get_or_insert(Question::ForFlang("-v".into()));
    }
    invocation.options.emit = invocation.emit();
    super::instrumentation::settle(&mut invocation);
    invocation.options.codegen.strict_float = invocation.floating_point.settle_strictness();
    invocation.options.codegen.vectorizes_guarded_calls = invocation.vector_library == Some(true);
    invocation.options.codegen.libmvec = invocation.vector_library.unwrap_or_else(|| {
        let has_it = invocation.target().is_ok_and(|it| crate::llvm::backend::is_x86_64_glibc(&it));
        has_it
            && invocation.options.opt_level == crate::OptLevel::O3
            && !invocation.options.codegen.strict_float
    });
    invocation.options.codegen.limited_complex_range =
        invocation.floating_point.has_limited_complex_range();
    for name in invocation.floating_point.function_attributes() {
        invocation.add_function_attribute(name, "true");
    }
    super::checks::settle(&mut invocation);
    apply_compile_step_flags(&mut invocation)?;
    Ok(invocation)
}

fn settle_gfortrans_flags(invocation: &mut Invocation) {
    super::warnings::settle(invocation);
    if invocation.has_no_stack_variables && !invocation.allows_recursion {
        invocation.front_end.push("-fno-automatic".into());
    }
    for folder in std::mem::take(&mut invocation.late_folders) {
        invocation.front_end.extend(["-I".into(), folder]);
    }
    let Options { codegen, inlining, .. } = &mut invocation.options;
    // A link keeps `-flto`, since other objects may hold bitcode.
    codegen.lto &= !invocation.wants_machine_code || invocation.stage == Stage::Link;
    if invocation.optimizes_for_debugging {
        (codegen.no_inlining, *inlining) = (true, Some(Inlining::Never));
        codegen.frame_pointer.get_or_insert(true);
    }
    // libtool passes no `-fPIC` to a compiler that it does not know. It keeps the objects of shared libraries here.
    let folder = invocation.output.as_deref().and_then(Path::parent);
    if folder.is_some_and(|it| it.ends_with(".libs")) {
        codegen
            .relocation
            .get_or_insert(Relocation::PositionIndependent { large: true, executable: false });
    }
}

pub(super) fn classify(path: PathBuf, language: Option<Language>) -> Result<Input, Failure> {
    // Prefix `./` where a tool might take the file's name for a flag or a response file.
    let looks_special = matches!(path.as_os_str().as_bytes(), [b'-', _, ..] | [b'@', ..]);
    let path = if looks_special { Path::new(".").join(path) } else { path };
    let refuse = |why| Err(Failure::message(format!("cannot compile '{}': {why}", path.display())));

    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let language = match (language, extension.as_str()) {
        (Some(language), _) => language,
        (_, "f" | "for" | "ftn" | "fpp" | "f90" | "f95" | "f03" | "f08") => Language::Fortran,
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
    rest: &mut VecDeque<OsString>,
    invocation: &mut Invocation,
) -> Result<(), String> {
    let (flag, name) = look_up(word).ok_or_else(|| unknown(&word.to_string_lossy()))?;
    let joined =
        OsStr::from_bytes(word.as_bytes().strip_prefix(name.as_bytes()).unwrap_or_default());
    let separate = match flag.takes {
        Takes::Word(_) | Takes::JoinedOrWord(_) if joined.is_empty() => {
            Some(rest.pop_front().ok_or_else(|| format!("argument to '{name}' is missing"))?)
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
            Action::Check(check) => check(&value.to_string_lossy()).map_err(refusal)?,
            Action::Named(set) => set(invocation, &word.to_string_lossy()),
            Action::EitherWay => {}
            Action::Means(others) => others.rsplit(' ').for_each(|it| rest.push_front(it.into())),
            Action::Unpack => unpacked(value).into_iter().rev().for_each(|it| rest.push_front(it)),
            Action::BareLinker => as_written()
                .flat_map(|word| ["-Xlinker".into(), word])
                .for_each(|word| invocation.add_linker_flag(word)),

            Action::Refuse(why) => return Err(refusal(why)),
        }
    }
    Ok(())
}

/// The preprocessor's own `-MD` takes the name of the file.
fn unpacked(list: &OsStr) -> Vec<OsString> {
    let words = list.as_bytes().split(|&byte| byte == b',').map(OsStr::from_bytes);
    let with_file = |word: &OsStr| {
        std::iter::once(word.to_owned())
            .chain((word == "-MD" || word == "-MMD").then(|| "-MF".into()))
    };
    words.flat_map(with_file).collect()
}

fn unknown(word: &str) -> String {
    // A value would only blur the likeness.
    let (stem, value) = word.find('=').map_or((word, ""), |at| word.split_at(at + 1));
    let negations = flag_table::flags().filter(|it| it.goes_either_way()).flat_map(Flag::names);
    let negations = negations.map(|name| format!("{}no-{}", &name[..2], &name[2..]));
    let names = super::accepted_flags().map(|(name, _)| name.to_owned()).chain(negations);
    // The opposite of a flag is no help.
    let names = names.filter(|name| name.get(2..5) == Some("no-") || word.get(2..5) != Some("no-"));
    let likeness = |name: &String| strsim::normalized_damerau_levenshtein(stem, name);
    let nearest =
        names.max_by(|one, other| likeness(one).total_cmp(&likeness(other))).unwrap_or_default();
    let value = if nearest.ends_with('=') { value } else { "" };
    format!("unknown argument: '{word}'; the nearest is '{nearest}{value}'")
}

/// The entry that `word` belongs to, and its name there.
fn look_up(word: &OsStr) -> Option<(&'static Flag, &'static str)> {
    longest_match(word).or_else(|| {
        let [b'-', family, b'n', b'o', b'-', rest @ ..] = word.as_bytes() else { return None };
        let (flag, name) = longest_match(OsStr::from_bytes(&[&[b'-', *family], rest].concat()))?;
        flag.goes_either_way().then_some((flag, name))
    })
}

fn longest_match(word: &OsStr) -> Option<(&'static Flag, &'static str)> {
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
