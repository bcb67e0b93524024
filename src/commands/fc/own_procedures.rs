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

/// The flags that make the linker take them from the archives on this command line.
pub(super) fn linker_flags(invocation: &Invocation) -> Vec<OsString> {
    let wanted: Vec<_> = firabi_passes::replaceable_symbols().collect();
    let folders = values_of(invocation, "-L");
    let libraries = values_of(invocation, "-l").into_iter().filter_map(|name| {
        let file = OsString::from_iter(["lib".as_ref(), name, ".a".as_ref()]);
        folders.iter().map(|folder| Path::new(folder).join(&file)).find(|it| it.is_file())
    });
    let files = invocation.files().filter(|it| it.is_file()).map(PathBuf::from).chain(libraries);
    let defined = files.filter_map(|path| defined_in(&path, &wanted)).flatten();
    defined.map(|symbol| format!("-Wl,-u,{symbol}").into()).collect()
}

fn values_of<'a>(invocation: &'a Invocation, flag: &str) -> Vec<&'a OsStr> {
    let mut words = invocation.inputs.iter().filter_map(|input| match input {
        Input::LinkerFlag(word) => Some(word.as_os_str()),
        _ => None,
    });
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
