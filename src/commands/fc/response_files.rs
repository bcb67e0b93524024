//! `@FILE` arguments, read by the rules of flang and gcc, which are not those of a shell.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::process::Failure;

/// Replaces each `@FILE` by the words in that file.
pub(crate) fn expand(words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, Failure> {
    let mut expanded = Vec::new();
    expand_into(words, &mut Vec::new(), &mut expanded)?;
    Ok(expanded)
}

fn expand_into(
    words: impl IntoIterator<Item = OsString>,
    open_files: &mut Vec<PathBuf>,
    expanded: &mut Vec<OsString>,
) -> Result<(), Failure> {
    for word in words {
        let path =
            word.as_bytes().strip_prefix(b"@").map(|name| Path::new(OsStr::from_bytes(name)));
        // A word that names no file, such as the `@rpath/lib` of Apple's linker, is kept as it is.
        let Some(path) = path.filter(|path| path.exists()) else {
            expanded.push(word);
            continue;
        };
        let fault =
            |what| Failure::message(format!("the response file '{}' {what}", path.display()));
        if open_files.iter().any(|open| open == path) {
            return Err(fault("includes itself"));
        }
        let bytes = std::fs::read(path).map_err(Failure::io("read", path))?;
        let text = decode(bytes).ok_or_else(|| fault("is not valid UTF-16"))?;
        open_files.push(path.to_owned());
        expand_into(split(&text), open_files, expanded)?;
        open_files.pop();
    }
    Ok(())
}

/// Converts to UTF-8 according to the byte order mark, if there is one.
fn decode(bytes: Vec<u8>) -> Option<Vec<u8>> {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match &bytes[..] {
        [0xef, 0xbb, 0xbf, rest @ ..] => return Some(rest.to_vec()),
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return Some(bytes),
    };
    let (pairs, []) = rest.as_chunks() else { return None };
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok().map(String::into_bytes)
}

/// A backslash escapes any character, inside either kind of quotes too. There are no comments.
/// The end of the text closes a quotation, and flang drops a word that is empty.
fn split(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), Vec::new(), None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match (open_quote, byte) {
            (_, b'\\') => word.push(bytes.next().unwrap_or(byte)),
            (Some(quote), _) if byte == quote => open_quote = None,
            (None, b'"' | b'\'') => open_quote = Some(byte),
            (None, b' ' | b'\t' | b'\r' | b'\n') => words.push(std::mem::take(&mut word)),
            _ => word.push(byte),
        }
    }
    words.push(word);
    words.into_iter().filter(|word| !word.is_empty()).map(OsString::from_vec).collect()
}
