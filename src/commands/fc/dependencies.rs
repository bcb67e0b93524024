//! `-MD` and its kin: a rule for make that lists what a source reads and writes.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::invocation::{Invocation, Source, Stage};
use crate::commands::{Destination, is_standard_stream};
use crate::process::Failure;

#[derive(Debug, Default)]
pub(super) struct DependencyFlags {
    pub beside_output: bool,
    pub only: bool,
    pub file: Option<PathBuf>,
    pub has_phony_rules: bool,
    targets: Vec<Vec<u8>>,
}

/// What the front end has reported about one source.
#[derive(Default)]
pub(super) struct Files {
    pub read: Vec<PathBuf>,
    /// The names of module files, without their folder.
    pub written: Vec<PathBuf>,
}

impl DependencyFlags {
    pub fn are_wanted(&self) -> bool {
        self.beside_output || self.only
    }
}

pub(super) fn add_target(invocation: &mut Invocation, target: &OsStr) {
    invocation.dependencies.targets.push(target.as_bytes().to_vec());
}

pub(super) fn add_quoted_target(invocation: &mut Invocation, target: &OsStr) {
    invocation.dependencies.targets.push(quoted(target.as_ref()));
}

fn quoted(path: &Path) -> Vec<u8> {
    let path = path.strip_prefix(".").unwrap_or(path);
    let escaped = |&byte: &u8| match byte {
        b' ' | b'\t' | b'#' | b':' => vec![b'\\', byte],
        b'$' => b"$$".to_vec(),
        _ => vec![byte],
    };
    path.as_os_str().as_bytes().iter().flat_map(escaped).collect()
}

/// The names are gcc's, and the modules are targets too, as in gfortran.
pub(super) fn write(
    invocation: &Invocation,
    source: &Source,
    files: &Files,
) -> Result<(), Failure> {
    let flags = &invocation.dependencies;
    let output = invocation.output.as_deref().filter(|it| !is_standard_stream(it));
    let product = match output.filter(|_| !flags.only && invocation.stage != Stage::Preprocess) {
        Some(output) => output.to_owned(),
        None => super::output_name(&source.path, "o"),
    };
    let mut targets =
        if flags.targets.is_empty() { vec![quoted(&product)] } else { flags.targets.clone() };
    let mut words = invocation.front_end.iter().skip_while(|&word| word != "-module-dir");
    let folder = Path::new(words.nth(1).map_or("".as_ref(), |it| it.as_os_str()));
    targets.extend(files.written.iter().map(|name| quoted(&folder.join(name))));

    let mut others: Vec<Vec<u8>> = Vec::new();
    let own = quoted(&source.path);
    for file in files.read.iter().skip(1).map(|it| quoted(it)) {
        if file != own && !others.contains(&file) && !targets.contains(&file) {
            others.push(file);
        }
    }
    let own = (!is_standard_stream(&source.path)).then_some(&own);
    let mut rule = [targets.join(&b' '), b":".to_vec()].concat();
    own.into_iter().chain(&others).for_each(|file| rule.extend(b" ".iter().chain(file)));
    rule.push(b'\n');
    others
        .iter()
        .filter(|_| flags.has_phony_rules)
        .for_each(|file| rule.extend(file.iter().chain(b":\n")));

    let path = match (&flags.file, output) {
        (Some(file), _) => file.clone(),
        (None, output) if flags.only => output.unwrap_or(Path::new("-")).to_owned(),
        (None, Some(output)) if invocation.sources().count() > 1 => {
            let own = super::output_name(&source.path, "d");
            std::ffi::OsString::from_iter([output.as_os_str(), "-".as_ref(), own.as_os_str()])
                .into()
        }
        (None, Some(output)) => output.with_extension("d"),
        (None, None) => super::output_name(&source.path, "d"),
    };
    Destination::new(&path, &invocation.files().collect::<Vec<_>>())?.write(&rule)
}
