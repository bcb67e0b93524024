//! Makes the output of `flang -E` mean what its source means when it is compiled with the same
//! flags, as CMake with Ninja does. With plain flang, two things change character literals:
//!
//! - `-E` doubles each backslash in them.
//! - `-E` continues long lines with an `&` in column 73, which a longer `-ffixed-line-length` takes
//!   for part of the statement.
//!
//! It also breaks a line in the middle of a name, and CMake then misses a dependency on a module.

use std::io::Read;
use std::path::Path;

/// How `-E` continues a line. It is valid in both fixed and free form.
const CONTINUATION: &[u8] = b"&\n     &";
const LAST_COLUMN: usize = 72;
const MARGIN: usize = 6;

/// Whether `-E` wrote this file, which is then 72 columns wide whatever its source was. No other
/// preprocessor puts the file's name before the line number.
pub(crate) fn is_from_flang(path: &Path) -> bool {
    let mut start = [0; 7];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#line \""
}

pub(crate) fn undo_backslash_doubling(text: &[u8]) -> Vec<u8> {
    let mut repaired = Vec::with_capacity(text.len());
    for (statement, written) in statements(text) {
        let is_directive = matches!(statement.trim_ascii_start(), [b'#' | b'!', ..]);
        if is_directive || !statement.contains(&b'\\') {
            repaired.extend(written);
        } else if statement.len() == written.len() {
            repaired.extend(undouble(&statement));
        } else {
            // Fixed form pads a short line with blanks, so each break has to move back to column 73.
            wrap(&undouble(&statement), &mut repaired);
        }
    }
    repaired
}

/// Moves the line breaks in the statements that name modules to the ends of words.
pub(crate) fn keep_module_names_whole(text: &[u8]) -> Vec<u8> {
    let mut repaired = Vec::with_capacity(text.len());
    for (statement, written) in statements(text) {
        if statement.len() < written.len() && names_modules(&statement) {
            wrap_between_words(statement.trim_ascii_end(), &mut repaired);
        } else {
            repaired.extend(written);
        }
    }
    repaired
}

/// No statement starts with a quote. Meson brackets a macro with such lines to learn its value, and
/// expects them in the first column.
pub(crate) fn unindent_markers(text: &[u8]) -> Vec<u8> {
    let unindented = |line: &'_ [u8]| match line.trim_ascii_start() {
        [b'"', ..] => line.len() - line.trim_ascii_start().len(),
        _ => 0,
    };
    text.split_inclusive(|&byte| byte == b'\n')
        .flat_map(|it| &it[unindented(it)..])
        .copied()
        .collect()
}

/// Such a statement has no character literal, so blanks may be added to it.
fn names_modules(statement: &[u8]) -> bool {
    let mut words = statement.trim_ascii_start().split(|byte| b" ,:(".contains(byte));
    let first = words.next().unwrap_or_default();
    ["use", "module", "submodule"].iter().any(|it| first.eq_ignore_ascii_case(it.as_bytes()))
        && !statement.iter().any(|byte| b"'\"=".contains(byte))
}

fn wrap_between_words(mut rest: &[u8], text: &mut Vec<u8>) {
    let mut room = LAST_COLUMN;
    while rest.len() > room {
        let ends_word = |&end: &usize| b" ,):".contains(&rest[end - 1]) && rest[end] != b':';
        let end = (MARGIN + 1..=room).rfind(ends_word).unwrap_or(room);
        text.extend(&rest[..end]);
        text.resize(text.len() + room - end, b' ');
        text.extend(CONTINUATION);
        (rest, room) = (&rest[end..], LAST_COLUMN - MARGIN);
    }
    text.extend(rest);
    text.push(b'\n');
}

/// Each statement on one line, and as it is written.
fn statements(mut text: &[u8]) -> impl Iterator<Item = (Vec<u8>, &[u8])> {
    std::iter::from_fn(move || {
        let (statement, length) = join_continuations(text);
        let written;
        (written, text) = text.split_at(length);
        (length > 0).then_some((statement, written))
    })
}

/// The first statement of `text` on one line, and the length that it has in `text`.
fn join_continuations(text: &[u8]) -> (Vec<u8>, usize) {
    let (mut statement, mut at) = (Vec::new(), 0);
    while at < text.len() && statement.last() != Some(&b'\n') {
        if text[at..].starts_with(CONTINUATION) {
            at += CONTINUATION.len();
        } else {
            statement.push(text[at]);
            at += 1;
        }
    }
    (statement, at)
}

fn undouble(statement: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(statement.len());
    let (mut open_quote, mut at) = (None, 0);
    while let Some(&byte) = statement.get(at) {
        let mut end = at + 1;
        match (open_quote, byte) {
            (Some(_), b'\\') if statement.get(end) == Some(&b'\\') => (at, end) = (end, end + 1),
            (Some(quote), _) if byte == quote => open_quote = None,
            (None, b'\'' | b'"') => open_quote = Some(byte),
            (None, b'h' | b'H') => {
                end = end.saturating_add(hollerith_length(&statement[..at])).min(statement.len())
            }
            _ => {}
        }
        result.extend(&statement[at..end]);
        at = end;
    }
    result
}

/// The length of the Hollerith constant whose `H` follows `before`, or 0 if that `H` does not start
/// one. Backslashes in such a constant are not doubled, and a quote in it does not open a string.
fn hollerith_length(before: &[u8]) -> usize {
    let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (context, count) = before.split_at(before.len() - digits);
    match context.trim_ascii_end() {
        // The star of `3*1Hx` repeats a constant. That of `real*8h` gives a size.
        [.., b'(' | b',' | b'/' | b'=' | b':'] | [.., b'0'..=b'9', b'*' | b'x' | b'X'] => {
            String::from_utf8_lossy(count).parse().unwrap_or(0)
        }
        _ => 0,
    }
}

fn wrap(statement: &[u8], text: &mut Vec<u8>) {
    let statement = statement.strip_suffix(b"\n").unwrap_or(statement);
    let (first, rest) = statement.split_at(statement.len().min(LAST_COLUMN));
    text.extend(first);
    for line in rest.chunks(LAST_COLUMN - MARGIN) {
        text.extend(CONTINUATION);
        text.extend(line);
    }
    text.push(b'\n');
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::both_quotes(r#"x = "a\\b" // 'c\\\\'"#, r#"x = "a\b" // 'c\\'"#)]
    #[case::doubled_quote(r"x = 'it''s\\'", r"x = 'it''s\'")]
    #[case::hollerith(r"format(4h'\\a, 'b\\')", r"format(4h'\\a, 'b\')")]
    #[case::name_after_a_size(r"character*4h/'\\'/", r"character*4h/'\'/")]
    #[case::line_marker(r#"#line "a\\b.f" 1"#, r#"#line "a\\b.f" 1"#)]
    fn backslashes_are_halved_only_in_literals(#[case] doubled: &str, #[case] expected: &str) {
        assert_eq!(undo_backslash_doubling(doubled.as_bytes()), expected.as_bytes());
    }
}
