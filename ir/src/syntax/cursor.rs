//! Tokens.

use super::Parser;
use crate::limits::TEXT_DEPTH;
use crate::{Diagnostic, Location, Name, Result};

#[inline]
pub(super) fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

pub(super) fn lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&bytes[..bytes.len().min(120)])
}

impl<'t> Parser<'t> {
    /// Skips space and comments, and gives the offset of the next token.
    #[inline]
    pub fn position(&mut self) -> usize {
        loop {
            match self.text.get(self.at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => self.at += 1,
                Some(b'/') if self.text.get(self.at + 1) == Some(&b'/') => {
                    self.at +=
                        memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
                }
                _ => return self.at,
            }
        }
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    pub fn at_end(&mut self) -> bool {
        self.position() == self.text.len()
    }

    /// The first byte of the next token; zero at the end.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        let at = self.position();
        self.text.get(at).copied().unwrap_or(0)
    }

    /// Whether `token`, punctuation or a whole word, comes next. Inlined, it is often one comparison.
    #[inline(always)]
    pub fn sees(&mut self, token: &str) -> bool {
        let token = token.as_bytes();
        self.peek() == token[0]
            && self.rest().strip_prefix(token).is_some_and(|after| {
                !is_word_byte(token[token.len() - 1])
                    || !after.first().is_some_and(|&b| is_word_byte(b))
            })
    }

    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            self.at += token.len();
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    #[cold]
    fn expected_token(&mut self, token: &str) -> Diagnostic {
        self.expected(&format!("`{token}`"))
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        Location::at(offset).error(message)
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Diagnostic {
        let at = self.position();
        let found = match self.rest().split_first() {
            None => "the end of the input".to_owned(),
            Some((_, tail)) => {
                let continues = |&&byte: &&u8| is_word_byte(byte) || !byte.is_ascii();
                let length = 1 + tail.iter().take_while(continues).count();
                format!("`{}`", lossy(&self.rest()[..length]).escape_debug())
            }
        };
        self.error_at(at, format!("expected {what}, found {found}"))
    }

    /// Takes bytes from here, without skipping space first.
    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'t [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// The next word, or nothing.
    #[inline]
    pub fn word(&mut self) -> &'t [u8] {
        self.position();
        self.take_while(is_word_byte)
    }

    /// Which of `words` comes next.
    pub fn choice(&mut self, words: &[&str]) -> Result<usize> {
        let found = words.iter().position(|word| self.eat(word));
        found.ok_or_else(|| self.expected(&format!("one of `{}`", words.join("`, `"))))
    }

    /// A name after `%` or `^`.
    #[inline]
    pub fn local_name(&mut self, sigil: &str) -> Result<&'t [u8]> {
        self.expect(sigil)?;
        match self.take_while(|byte| is_word_byte(byte) || byte == b'-') {
            [] => Err(self.expected("a name")),
            name => Ok(name),
        }
    }

    pub fn name_from(&self, bytes: &[u8], offset: usize) -> Result<Name> {
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        text.map(Name::new)
            .ok_or_else(|| self.error_at(offset, "a name must be UTF-8, without NUL"))
    }

    /// A word or a string.
    pub fn name(&mut self) -> Result<Name> {
        let start = self.position();
        if self.peek() == b'"' {
            let text = self.string()?;
            return self.name_from(&text, start);
        }
        match self.word() {
            [] => Err(self.expected("a name")),
            word => self.name_from(word, start),
        }
    }

    pub fn symbol(&mut self) -> Result<Name> {
        self.expect("@")?;
        self.name()
    }

    /// Decimal digits.
    pub fn count<T: std::str::FromStr>(&mut self) -> Result<T> {
        let start = self.position();
        match self.take_while(|byte| byte.is_ascii_digit()) {
            [] => Err(self.expected("a number")),
            digits => (str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()))
                .ok_or_else(|| self.error_at(start, "this number is too large")),
        }
    }

    pub fn signed(&mut self) -> Result<i64> {
        let start = self.position();
        let sign = if self.eat("-") { -1 } else { 1 };
        let value = self.count::<i128>()? * sign;
        value.try_into().map_err(|_| self.error_at(start, "this number is too large"))
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let start = self.position();
        self.expect("\"")?;
        let mut bytes = Vec::new();
        loop {
            let plain =
                memchr::memchr3(b'"', b'\\', b'\n', self.rest()).unwrap_or(self.rest().len());
            bytes.extend_from_slice(&self.rest()[..plain]);
            self.at += plain;
            let (byte, length) = match *self.rest() {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(bytes);
                }
                [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', high, low, ..] => match hex_byte(high, low) {
                    Some(byte) => (byte, 3),
                    None => return Err(self.error_at(self.at, "unknown escape in a string")),
                },
                _ => return Err(self.error_at(start, "this string is not closed")),
            };
            bytes.push(byte);
            self.at += length;
        }
    }

    /// The text between `<` and its matching `>`.
    pub fn angled_text(&mut self) -> Result<&'t [u8]> {
        let open = self.position();
        self.expect("<")?;
        let mut depth = 1;
        while depth > 0 {
            match *self.rest() {
                [] => return Err(self.error_at(open, "this `<` is not closed")),
                [b'"', ..] => {
                    self.string()?;
                    continue;
                }
                [b'-', b'>', ..] => self.at += 1,
                [b'<', ..] => depth += 1,
                [b'>', ..] => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
        Ok(&self.text[open + 1..self.at - 1])
    }

    /// Items separated by commas: at least one.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Items separated by commas, perhaps none, between two brackets.
    pub fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.sees(close) { Vec::new() } else { self.separated(item)? };
        self.expect(close)?;
        Ok(items)
    }

    pub fn within<T>(
        &mut self,
        [open, close]: [&str; 2],
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let value = inner(self)?;
        self.expect(close)?;
        Ok(value)
    }

    /// One level of anything that can contain itself.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == TEXT_DEPTH {
            return Err(self.error_at(self.at, format!("this nests more than {TEXT_DEPTH} deep")));
        }
        self.depth += 1;
        let value =
            if self.depth.is_multiple_of(8) { crate::recurse(|| inner(self)) } else { inner(self) };
        self.depth -= 1;
        value
    }
}

pub(super) const PARENS: [&str; 2] = ["(", ")"];
pub(super) const SQUARE: [&str; 2] = ["[", "]"];
pub(super) const BRACES: [&str; 2] = ["{", "}"];
pub(super) const ANGLES: [&str; 2] = ["<", ">"];

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}
