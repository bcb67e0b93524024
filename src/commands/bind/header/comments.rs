//! Gives each comment of a header to the declaration that it seems to be about.
//!
//! clang does that only for comments that come first, and many headers have them afterwards.

use std::ops::Range;

use clang::Entity;
use clang::source::SourceRange;
use clang::token::TokenKind;

use crate::commands::bind::module::Comments;
use crate::commands::c::files::{Files, Span};

pub(crate) struct Commentary<'a, 'tu> {
    files: &'a Files<'tu>,
    by_file: Vec<FileComments<'a>>,
}

struct FileComments<'a> {
    text: &'a [u8],
    /// In order.
    comments: Vec<Range<usize>>,
}

impl<'a, 'tu> Commentary<'a, 'tu> {
    pub fn new(files: &'a Files<'tu>) -> Self {
        let read = |(file, text): (clang::source::File<'tu>, &'a [u8])| {
            let bytes = |range| Some(files.span_of(range)?.bytes);
            let skipped: Vec<_> = file.get_skipped_ranges().into_iter().filter_map(bytes).collect();
            let [start, end] = [0, text.len() as u32].map(|at| file.get_offset_location(at));
            let tokens = SourceRange::new(start, end).tokenize().into_iter();
            let comments = tokens.filter(|it| it.get_kind() == TokenKind::Comment);
            let comments = comments.filter_map(|it| bytes(it.get_range()));
            let is_live = |it: &Range<usize>| {
                it.end <= text.len() && !skipped.iter().any(|range| range.contains(&it.start))
            };
            FileComments { text, comments: comments.filter(is_live).collect() }
        };
        Self { files, by_file: files.iter().map(read).collect() }
    }

    /// The comment that opens a file, which usually has its licence.
    pub fn opening(&self, file: usize) -> Vec<String> {
        let all = &self.by_file[file];
        all.lines(&all.comments[..all.opening_count()])
    }

    /// The comments of the members, enumerators or parameters of `parent`.
    pub fn of_parts(&self, parent: &Entity, parts: &[Entity]) -> Vec<Comments> {
        let Some(whole) = self.files.span(parent) else {
            return vec![Comments::default(); parts.len()];
        };
        let span =
            |part| self.files.span(part).filter(|it| it.file == whole.file).map(|it| it.bytes);
        // A part from a macro has the place of the macro's use, and nothing to do with its comments.
        let spans: Vec<_> =
            parts.iter().map(span).map(|it| it.filter(|it| *it != whole.bytes)).collect();
        self.by_file[whole.file].share(whole.bytes, &spans)
    }

    /// The comments of a file's declarations, whose spans are in order.
    pub fn of_file(&self, file: usize, spans: &[&Span]) -> Vec<Comments> {
        let all = &self.by_file[file];
        let start = all.comments[..all.opening_count()].last().map_or(0, |it| it.end);
        let spans: Vec<_> = spans.iter().map(|it| Some(it.bytes.clone())).collect();
        all.share(start..all.text.len(), &spans)
    }
}

impl FileComments<'_> {
    /// How many comments come before any code or blank line.
    fn opening_count(&self) -> usize {
        let mut end = if self.text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let mut is_next = |(count, comment): &(usize, &Range<usize>)| {
            let gap = std::mem::replace(&mut end, comment.end)..comment.start;
            self.text[gap.clone()].trim_ascii().is_empty() && (*count == 0 || self.breaks(gap) < 2)
        };
        self.comments.iter().enumerate().take_while(&mut is_next).count()
    }

    fn share(&self, region: Range<usize>, spans: &[Option<Range<usize>>]) -> Vec<Comments> {
        let mut all = vec![Comments::default(); spans.len()];
        // The last declaration that lay inside no other, and its end.
        let (mut previous, mut end) = (None, region.start);
        let spans =
            spans.iter().enumerate().filter_map(|(at, span)| Some((Some(at), span.clone()?)));
        for (at, span) in spans.chain([(None, region.end..region.end)]) {
            if span.start >= end {
                let mut rest = self.between(end..span.start);
                if let Some(previous) = previous {
                    rest = self.take_following(rest, end..span.start, &mut all[previous]);
                }
                if let Some(at) = at {
                    all[at].before = self.leading(rest, span.start);
                }
                (previous, end) = (at, span.end);
            } else if let Some(at) = at.filter(|_| span.end < end) {
                // A macro inside a struct.
                let beside = self.between(span.end..end).first();
                let beside = beside.filter(|it| self.breaks(span.end..it.start) == 0);
                all[at].beside = beside.map(|it| self.clean(it)).unwrap_or_default();
            } else {
                end = end.max(span.end);
            }
        }
        all
    }

    /// Takes the comments that are on a declaration's last line, and then those that touch it and
    /// have a blank line after them. Returns the rest.
    fn take_following<'c>(
        &self,
        comments: &'c [Range<usize>],
        gap: Range<usize>,
        taker: &mut Comments,
    ) -> &'c [Range<usize>] {
        let on_line =
            comments.iter().take_while(|it| self.breaks(gap.start..it.start) == 0).count();
        let (beside, rest) = comments.split_at(on_line);
        taker.beside = self.lines(beside);
        let mut end = beside.last().map_or(gap.start, |it| it.end);
        let mut touching = 0;
        for comment in rest {
            if self.breaks(end..comment.start) > 1 || !self.starts_line(comment) {
                break;
            }
            (touching, end) = (touching + 1, comment.end);
        }
        let blank = self.text[end..].iter().take_while(|it| it.is_ascii_whitespace()).count();
        if self.breaks(end..end + blank) < 2 && end + blank < self.text.len() {
            return rest;
        }
        taker.after = self.lines(&rest[..touching]);
        &rest[touching..]
    }

    fn leading(&self, comments: &[Range<usize>], start: usize) -> Vec<String> {
        // The others follow something that is not bound, such as `#endif`.
        let own: Vec<_> = comments.iter().filter(|it| self.starts_line(it)).cloned().collect();
        let mut lines = self.lines(&own);
        if own.last().is_some_and(|last| self.breaks(last.end..start) > 1) {
            lines.push(String::new());
        }
        lines
    }

    fn between(&self, bytes: Range<usize>) -> &[Range<usize>] {
        let position = |offset| self.comments.partition_point(|it| it.start < offset);
        &self.comments[position(bytes.start)..position(bytes.end)]
    }

    fn breaks(&self, bytes: Range<usize>) -> usize {
        memchr::memchr_iter(b'\n', self.text.get(bytes).unwrap_or_default()).count()
    }

    fn starts_line(&self, comment: &Range<usize>) -> bool {
        let before = self.text[..comment.start].iter().rev();
        before.take_while(|&&it| it != b'\n').all(u8::is_ascii_whitespace)
    }

    fn lines(&self, comments: &[Range<usize>]) -> Vec<String> {
        let mut lines = Vec::new();
        for (at, comment) in comments.iter().enumerate() {
            if at > 0 && self.breaks(comments[at - 1].end..comment.start) > 1 {
                lines.push(String::new());
            }
            lines.extend(self.clean(comment));
        }
        lines
    }

    fn clean(&self, comment: &Range<usize>) -> Vec<String> {
        without_markers(&String::from_utf8_lossy(&self.text[comment.clone()]))
    }
}

/// The lines of a comment, without its delimiters, its margin of stars and its indentation.
fn without_markers(comment: &str) -> Vec<String> {
    let inner = match comment.strip_prefix("/*") {
        Some(rest) => rest.strip_suffix("*/").unwrap_or(rest).trim_matches('*'),
        None => comment.trim_start_matches('/'),
    };
    let inner = inner.trim_start_matches(['!', '<']).replace('\t', "    ");
    let mut lines = inner.lines().map(str::trim_end);
    let first = lines.next().unwrap_or_default().trim_start();
    let mut rest: Vec<_> = lines.collect();
    if rest.iter().all(|line| line.is_empty() || line.trim_start().starts_with('*')) {
        rest = rest.iter().map(|line| line.trim_start().trim_start_matches('*')).collect();
    }
    let indentation = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    let margin = rest.iter().filter(|line| !line.is_empty()).map(indentation).min().unwrap_or(0);
    let rest = rest.iter().map(|line| line.get(margin..).unwrap_or_default());
    let text = [first].into_iter().chain(rest).collect::<Vec<_>>().join("\n");
    text.trim_matches('\n').split('\n').map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_and_margins_go() {
        assert_eq!(without_markers("/**< one */"), ["one"]);
        assert_eq!(without_markers("/// one"), ["one"]);
        assert_eq!(without_markers("/*\r\n** one\r\n**\r\n**   two\r\n*/"), ["one", "", "  two"]);
        assert_eq!(without_markers("/* one\n     two\n   * three */"), ["one", "  two", "* three"]);
    }
}
