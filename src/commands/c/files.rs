//! The headers that the user names, and those that are parts of them.

use std::ops::Range;
use std::path::Path;

use clang::source::{File, SourceRange};
use clang::{Entity, EntityKind};

use super::declarations::position;
use crate::commands::read_input;
use crate::process::Failure;

/// The named headers come first.
pub(crate) struct Files<'tu>(Vec<(File<'tu>, Vec<u8>)>);

/// Bytes in one of the [`Files`].
#[derive(Clone)]
pub(crate) struct Span {
    pub file: usize,
    pub bytes: Range<usize>,
}

/// The flags that make clang read a header first. It pastes the name into an `#include` line.
pub(crate) fn include_flags(header: &str) -> Result<[&str; 2], Failure> {
    if header.contains(['"', '\n', '\r']) {
        return Err(Failure::message(format!("C cannot include a file that is named {header:?}")));
    }
    Ok(["-include", header])
}

impl<'tu> Files<'tu> {
    /// The named headers are those of the last `count` of clang's `-include` flags. Any included file whose
    /// path matches one of `follow` is added.
    pub fn new(
        entities: &[Entity<'tu>],
        count: usize,
        follow: &[glob::Pattern],
    ) -> Result<Self, Failure> {
        let mut files = Self(Vec::new());

        let directives: Vec<_> = (entities.iter())
            .filter(|it| it.get_kind() == EntityKind::InclusionDirective)
            .filter_map(|it| Some((it, it.get_file()?)))
            .collect();
        let flags =
            directives.iter().filter(|(it, _)| it.get_location().and_then(position).is_none());
        let flags: Vec<_> = flags.collect();
        for (_, file) in &flags[flags.len().saturating_sub(count)..] {
            files.add(*file)?;
        }
        for (_, file) in &directives {
            if follow.iter().any(|it| it.matches_path(&file.get_path())) {
                files.add(*file)?;
            }
        }
        let mut known = 0;
        while known < files.0.len() {
            known = files.0.len();
            for (directive, file) in &directives {
                if files.is_part(directive, file) {
                    files.add(*file)?;
                }
            }
        }
        Ok(files)
    }

    fn add(&mut self, file: File<'tu>) -> Result<(), Failure> {
        if self.index(file).is_none() {
            // libclang's own copy can be had only if it is UTF-8.
            let mut text = read_input(&file.get_path())?;
            // As for clang, a carriage return by itself ends a line.
            for at in 0..text.len() {
                if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
                    text[at] = b'\n';
                }
            }
            self.0.push((file, text));
        }
        Ok(())
    }

    fn index(&self, file: File) -> Option<usize> {
        let id = file.get_id();
        self.0.iter().position(|(known, _)| known.get_id() == id)
    }

    /// Whether a directive in one of these files includes another part of the same library.
    fn is_part(&self, directive: &Entity<'tu>, included: &File) -> bool {
        let Some(span) = self.span(directive) else { return false };
        let (includer, path) = (self.0[span.file].0.get_path(), included.get_path());
        let written = directive.get_name().unwrap_or_default();
        let folder = Path::new(&written).parent().filter(|it| !it.as_os_str().is_empty());
        let is_beside = includer.parent().is_some_and(|it| path.starts_with(it));
        let is_quoted = self.text(&span).ends_with(b"\"");
        // Unrelated libraries lie side by side in the system's folders.
        is_quoted && (is_beside || !included.get_offset_location(0).is_in_system_header())
            || is_beside && !directive.is_in_system_header()
            || folder.is_some_and(|it| includer.parent() == path.parent() || it.starts_with("bits"))
            || is_beside && written.starts_with("__")
            || includer.file_name() == path.file_name()
    }

    /// `None` if it is in none of these files. What a macro declares is where the macro is used.
    pub fn span(&self, entity: &Entity) -> Option<Span> {
        self.span_of(entity.get_range()?)
    }

    pub fn span_of(&self, range: SourceRange) -> Option<Span> {
        let [start, end] =
            [range.get_start(), range.get_end()].map(|it| it.get_expansion_location());
        let end = if end.file == start.file { end.offset.max(start.offset) } else { start.offset };
        Some(Span { file: self.index(start.file?)?, bytes: start.offset as usize..end as usize })
    }

    pub fn text(&self, span: &Span) -> &[u8] {
        self.0[span.file].1.get(span.bytes.clone()).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (File<'tu>, &[u8])> {
        self.0.iter().map(|(file, text)| (*file, &text[..]))
    }
}
