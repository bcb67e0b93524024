//! Reading `loc(...)`.

use rustc_hash::FxHashMap;

use super::Parser;
use super::cursor::{ANGLES, PARENS, SQUARE, is_word_byte, lossy};
use super::expansion::Part;
use crate::{Attr, Location, Origin, OriginKind, Result};

#[derive(Default)]
pub(super) struct Locations<'t> {
    /// Where each location alias is defined. MLIR prints most after their uses.
    alias_offsets: Option<FxHashMap<&'t [u8], usize>>,
    aliases: FxHashMap<&'t [u8], Origin>,
    /// Neighbouring operations mostly share a location.
    latest: Option<(&'t [u8], Origin)>,
}

impl<'t> Parser<'t> {
    /// The location of what began at `start`, with its `loc(...)` if one comes next.
    pub fn location(&mut self, start: usize) -> Result<Location> {
        let mut location = Location::at(start);
        if self.eat("loc") {
            let (open, rest) = (self.at, self.rest());
            let origin = match self.locations.latest {
                Some((text, origin)) if rest.starts_with(text) => {
                    self.at += text.len();
                    origin
                }
                _ => self.within(PARENS, Self::origin)?,
            };
            self.locations.latest = Some((&self.text[open..self.at], origin));
            location.origin = Some(origin).filter(|origin| *origin.kind() != OriginKind::Unknown);
        }
        Ok(location)
    }

    fn origin(&mut self) -> Result<Origin> {
        self.nested(|p| match p.peek() {
            b'#' => p.origin_alias(),
            _ => p.origin_kind().map(Origin::new),
        })
    }

    fn origin_kind(&mut self) -> Result<OriginKind> {
        if self.eat("unknown") {
            return Ok(OriginKind::Unknown);
        }
        if self.eat("callsite") {
            return self.within(PARENS, |p| {
                let callee = p.origin()?;
                p.expect("at")?;
                Ok(OriginKind::CallSite { callee, caller: p.origin()? })
            });
        }
        if self.eat("fused") {
            let metadata =
                if self.sees("<") { Some(self.within(ANGLES, Self::attr)?) } else { None };
            return Ok(OriginKind::Fused { metadata, parts: self.list(SQUARE, Self::origin)? });
        }
        let name = Attr::string(self.string()?);
        if !self.eat(":") {
            let inner =
                if self.sees("(") { Some(self.within(PARENS, Self::origin)?) } else { None };
            return Ok(OriginKind::Named { name, inner });
        }
        let line = self.count()?;
        let column = if self.eat(":") { self.count()? } else { 0 };
        if self.eat("to") {
            // Only the start of a range is kept.
            self.position();
            self.take_while(|byte| byte == b':' || byte.is_ascii_digit());
        }
        Ok(OriginKind::File { file: name, line, column })
    }

    fn origin_alias(&mut self) -> Result<Origin> {
        let start = self.at;
        self.at += 1;
        let name = self.take_while(is_word_byte);
        if let Some(&origin) = self.locations.aliases.get(name) {
            return Ok(origin);
        }
        let text = self.text;
        let offsets = self.locations.alias_offsets.get_or_insert_with(|| find_aliases(text));
        let Some(&definition) = offsets.get(name) else {
            return Err(
                self.error_at(start, format!("the location `#{}` is not defined", lossy(name)))
            );
        };
        let resume = std::mem::replace(&mut self.at, definition);
        let origin = self.within(PARENS, Self::origin)?;
        self.check_alias(Part::Origin(origin), definition)?;
        self.at = resume;
        self.locations.aliases.insert(name, origin);
        Ok(origin)
    }
}

/// For each `#name = loc(`, the offset of its parenthesis.
fn find_aliases(text: &[u8]) -> FxHashMap<&[u8], usize> {
    let definition = |keyword: usize| {
        let head = text[..keyword].trim_ascii_end().strip_suffix(b"=")?.trim_ascii_end();
        let sigil = head.iter().rposition(|&byte| !is_word_byte(byte))?;
        (head[sigil] == b'#').then(|| (&head[sigil + 1..], keyword + "loc".len()))
    };
    memchr::memmem::find_iter(text, "loc(").filter_map(definition).collect()
}
