//! Lets a program's own `fgetc` or `link` win over GNU's, even from a static library.
//!
//! Our objects refer to such a name weakly, and a weak reference takes no member out of an archive.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::read::ReadCache;
use object::read::archive::ArchiveFile;

use super::invocation::{Input, Invocation};

const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/lib", "/usr/lib64", "/usr/lib"];

/// The flags that make the linker take them from the archives on this command line.
pub(super) fn linker_flags(invocation: &Invocation) -> Vec<OsString> {
    let wanted: Vec<_> = firabi_passes::replaceable_symbols().collect();
    let words = linker_words(invocation);
    let from_environment = std::env::var_os("LIBRARY_PATH").unwrap_or_default();
    let folders = values_of(&words, "-L")
        .into_iter()
        .map(PathBuf::from)
        .chain(std::env::split_paths(&from_environment));
    let folders: Vec<_> = folders.chain(SYSTEM_FOLDERS.map(PathBuf::from)).collect();
    let libraries = values_of(&words, "-l").into_iter().filter_map(|name| {
        let file = match name.as_bytes().strip_prefix(b":") {
            Some(exact) => OsStr::from_bytes(exact).to_owned(),
            None => OsString::from_iter(["lib".as_ref(), name, ".a".as_ref()]),
        };
        folders.iter().map(|folder| folder.join(&file)).find(|it| it.is_file())
    });
    let named = invocation.files().chain(words.iter().map(Path::new));
    let files = named.filter(|it| it.is_file()).map(PathBuf::from).chain(libraries);
    let defined = files.filter_map(|path| defined_in(&path, &wanted)).flatten();
    defined.map(|symbol| format!("-Wl,-u,{symbol}").into()).collect()
}

fn linker_words(invocation: &Invocation) -> Vec<&OsStr> {
    let flags = invocation.inputs.iter().filter_map(|input| match input {
        Input::LinkerFlag(word) => Some(word.as_bytes()),
        _ => None,
    });
    let parts =
        flags.flat_map(|word| word.split(move |&byte| byte == b',' && word.starts_with(b"-Wl,")));
    parts.map(OsStr::from_bytes).collect()
}

fn values_of<'a>(words: &[&'a OsStr], flag: &str) -> Vec<&'a OsStr> {
    let mut words = words.iter().copied();
    let mut values = Vec::new();
    while let Some(word) = words.next() {
        match word.as_bytes().strip_prefix(flag.as_bytes()) {
            Some([]) => values.extend(words.next()),
            value => values.extend(value.map(OsStr::from_bytes)),
        }
    }
    values
}

/// It reads only the index. `None` for a file that is no archive.
fn defined_in(path: &Path, wanted: &[String]) -> Option<Vec<String>> {
    let file = ReadCache::new(File::open(path).ok()?);
    let index = ArchiveFile::parse(&file).ok()?.symbols().ok()??;
    let known = |name: &[u8]| wanted.iter().find(|it| it.as_bytes() == name).cloned();
    Some(index.filter_map(|symbol| known(symbol.ok()?.name())).collect())
}
