//! The part of a source line that a message shows.

/// How much of a long line is shown on each side of the position, in bytes.
const EXCERPT_MARGIN: usize = 70;

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The part of a line around a position.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    pub text: String,
    /// The number of characters of `text` before the position.
    pub caret: usize,
}

impl Excerpt {
    pub fn new(file: &[u8], line: usize, column: usize) -> Option<Self> {
        let file = file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file);
        let line = file.split(|&byte| byte == b'\n').nth(line.checked_sub(1)?)?.trim_ascii_end();
        let at = column.saturating_sub(1).min(line.len());
        let (start, end) = (at.saturating_sub(EXCERPT_MARGIN), line.len().min(at + EXCERPT_MARGIN));
        let printable = |bytes| String::from_utf8_lossy(bytes).replace(char::is_control, " ");
        let ellipsis = |is_cut| if is_cut { "..." } else { "" };

        let mut text = ellipsis(start > 0).to_owned() + &printable(&line[start..at]);
        let caret = text.chars().count();
        text += &printable(&line[at..end]);
        text += ellipsis(end < line.len());
        Some(Self { text, caret })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_line_is_cut_around_the_position() {
        let line = format!("{}B{}", "a".repeat(15_000), "c".repeat(15_000));
        let text = format!("...{}B{}...", "a".repeat(70), "c".repeat(69));
        assert_eq!(Excerpt::new(line.as_bytes(), 1, 15_001), Some(Excerpt { text, caret: 73 }));
    }
}
