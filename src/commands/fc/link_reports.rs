//! Corrects the linker's reports of what it read and wrote, such as a dependency file or a link
//! map.
//!
//! The linker reads our temporary objects, and writes the output under a temporary name. If those
//! names stayed in a dependency file, the build tool would link again every time.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::response_files;
use crate::commands::{Destination, read_input};
use crate::process::Failure;

#[derive(Clone, Copy)]
enum Kind {
    Dependencies,
    Map,
    Other,
}

/// Each option, and the length of the shortest abbreviation that GNU ld accepts.
const OPTIONS: [(&str, usize, Kind); 4] = [
    ("dependency-file", 4, Kind::Dependencies),
    ("Map", 2, Kind::Map),
    ("why-extract", 11, Kind::Other),
    ("print-archive-stats", 19, Kind::Other),
];

pub(super) struct LinkReports(Vec<(Kind, PathBuf)>);

/// The temporary paths that the linker was given, and the output path that the user gave.
pub(super) struct Names<'a> {
    pub scratch_folder: &'a Path,
    pub staged_output: &'a Path,
    pub output: &'a Path,
}

impl LinkReports {
    /// The reports that these arguments of flang's driver request.
    pub fn asked_for_by(arguments: &[OsString]) -> Self {
        let (words, mut reports) = (linker_words(arguments), Vec::new());
        for (at, word) in words.iter().enumerate() {
            let ([b'-', b'-', option @ ..] | [b'-', option @ ..]) = word.as_bytes() else {
                continue;
            };
            let mut halves = option.splitn(2, |&byte| byte == b'=');
            let name = halves.next().unwrap_or_default();
            let value = halves.next().map(OsStr::from_bytes).or(words.get(at + 1).map(|it| &**it));
            let known = OPTIONS.iter().find(|(full, fewest, _)| {
                name.len() >= *fewest && full.as_bytes().starts_with(name)
            });
            reports.extend(known.zip(value).map(|(known, value)| (known.2, value.into())));
        }
        Self(reports)
    }

    /// Takes the temporary names out of the reports that the linker has written.
    pub fn correct(&self, names: &Names) -> Result<(), Failure> {
        for (kind, path) in &self.0 {
            let path = match kind {
                Kind::Map => map_file(path, names.staged_output),
                _ => path.clone(),
            };
            if !path.is_file() {
                continue;
            }
            let written = read_input(&path)?;
            let text = match kind {
                Kind::Dependencies => without_files_in(names.scratch_folder, &written),
                _ => replace(&written, &names.scratch_folder.join(""), Path::new("")),
            };
            let text = replace(&text, names.staged_output, names.output);
            if text != written {
                Destination::new(&path, &[])?.write(&text)?;
            }
        }
        Ok(())
    }
}

/// The arguments that `-Wl,` and `-Xlinker` pass to the linker, with its response files expanded.
fn linker_words(arguments: &[OsString]) -> Vec<OsString> {
    let (mut arguments, mut words) = (arguments.iter(), Vec::new());
    while let Some(argument) = arguments.next() {
        if argument == "-Xlinker" {
            words.extend(arguments.next().cloned());
        } else if let Some(list) = argument.as_bytes().strip_prefix(b"-Wl,") {
            words.extend(list.split(|&byte| byte == b',').map(|it| OsStr::from_bytes(it).into()));
        }
    }
    // Expand only regular files. A pipe can be read only once, and the linker reports a file that
    // cannot be read.
    let is_file = |word: &OsString| matches!(word.as_bytes(), [b'@', name @ ..] if Path::new(OsStr::from_bytes(name)).is_file());
    let expand = |word| match is_file(&word) {
        true => response_files::expand([word]).unwrap_or_default(),
        false => vec![word],
    };
    words.into_iter().flat_map(expand).collect()
}

/// The path of the link map. GNU ld also accepts a folder, or a name in which `%` stands for the
/// output.
fn map_file(named: &Path, output: &Path) -> PathBuf {
    let text = named.as_os_str().as_bytes();
    let mut path = OsString::from_vec(replace(text, Path::new("%"), output));
    if named.is_dir() {
        path = named.join(output.file_name().unwrap_or_default()).into();
    }
    if named.is_dir() || text.ends_with(b"%") {
        path.push(".map");
    }
    path.into()
}

/// A dependency file has one rule that lists every input, and then an empty rule for each.
fn without_files_in(folder: &Path, text: &[u8]) -> Vec<u8> {
    // Match only the folder's own name, which is random and needs no escaping. Linkers escape the
    // rest of the path in different ways.
    let marker = folder.file_name().unwrap_or_default().as_bytes();
    let is_lasting = |part: &&[u8]| memmem::find(part, marker).is_none();
    let (rule, rest) = text.split_at(memmem::find(text, b"\n\n").unwrap_or(text.len()));
    // mold writes the rule on one line.
    let separator: &[u8] = if rule.contains(&b'\n') { b" \\\n" } else { b" " };
    let inputs: Vec<_> = split(rule, separator).filter(is_lasting).collect();
    let lines: Vec<_> = rest.split_inclusive(|&byte| byte == b'\n').filter(is_lasting).collect();
    [inputs.join(separator), lines.concat()].concat()
}

fn replace(text: &[u8], old: &Path, new: &Path) -> Vec<u8> {
    split(text, old.as_os_str().as_bytes()).collect::<Vec<_>>().join(new.as_os_str().as_bytes())
}

fn split<'a>(text: &'a [u8], separator: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut start = 0;
    memmem::find_iter(text, separator).chain([text.len()]).map(move |end| {
        let part = &text[start..end];
        start = end + separator.len();
        part
    })
}
