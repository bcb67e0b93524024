//! Reading attributes.

use std::fmt::Write;

use super::cursor::{ANGLES, BRACES, PARENS, SQUARE, hex_byte, is_word_byte, lossy};
use super::{Parser, float};
use crate::{Attr, AttrKind, Attrs, Dense, Result, Type};

/// Aliases that refer to aliases can double in size at each step.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// A number whose type has not been read yet.
struct Literal<'t> {
    text: &'t str,
    offset: usize,
}

impl<'t> Parser<'t> {
    pub fn attr(&mut self) -> Result<Attr> {
        let kind = match self.peek() {
            b'"' => AttrKind::String(self.string()?.into()),
            b'-' | b'0'..=b'9' => return self.number(),
            b'[' => AttrKind::Array(self.nested(|p| p.list(SQUARE, Self::attr))?),
            b'{' => AttrKind::Dictionary(self.nested(Self::dictionary)?),
            b'#' => return self.nested(Self::dialect_attr),
            b'@' => {
                let mut path = smallvec::smallvec![self.symbol()?];
                while self.eat("::") {
                    smallvec::SmallVec::push(&mut path, self.symbol()?);
                }
                AttrKind::Symbol(path)
            }
            _ if self.eat("unit") => AttrKind::Unit,
            _ if self.eat("true") => return Ok(Attr::bool(true)),
            _ if self.eat("false") => return Ok(Attr::bool(false)),
            _ if self.eat("dense") => AttrKind::Dense(self.dense()?),
            _ if self.eat("array") => self.within(ANGLES, Self::int_array)?,
            _ => AttrKind::Type(self.ty()?),
        };
        Ok(Attr::new(kind))
    }

    pub fn dictionary(&mut self) -> Result<Attrs> {
        let mut attrs = Attrs::default();
        self.entries_into(&mut attrs)?;
        Ok(attrs)
    }

    /// Adds the entries of a dictionary, if one comes next.
    pub fn optional_attrs(&mut self, attrs: &mut Attrs) -> Result<()> {
        if self.peek() == b'{' { self.entries_into(attrs) } else { Ok(()) }
    }

    /// The same, after the word `attributes`.
    pub fn keyword_attrs(&mut self, attrs: &mut Attrs) -> Result<()> {
        if self.eat("attributes") { self.entries_into(attrs) } else { Ok(()) }
    }

    fn entries_into(&mut self, attrs: &mut Attrs) -> Result<()> {
        let entry = |p: &mut Self| {
            let (start, name) = (p.position(), p.name()?);
            let value = if p.eat("=") { p.attr()? } else { Attr::UNIT };
            match attrs.set(name, value) {
                Some(_) => Err(p.error_at(start, format!("the attribute `{name}` is repeated"))),
                None => Ok(()),
            }
        };
        self.list(BRACES, entry).map(drop)
    }

    fn literal(&mut self) -> Result<Literal<'t>> {
        let offset = self.position();
        self.at += usize::from(self.peek() == b'-');
        let head = self.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
        if head.is_empty() {
            return Err(self.expected("a number"));
        }
        if head.contains(&b'.') && matches!(head.last(), Some(b'e' | b'E')) {
            self.at += usize::from(matches!(self.rest().first(), Some(b'+' | b'-')));
            self.take_while(|byte| byte.is_ascii_digit());
        }
        Ok(Literal { text: str::from_utf8(&self.text[offset..self.at]).unwrap_or(""), offset })
    }

    /// The bits of `literal` as a `ty`; an integer is sign-extended.
    fn bits_of(&self, literal: &Literal, ty: Type) -> Result<u128> {
        let text = literal.text;
        let (is_negative, digits) =
            text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
        let hex = digits.strip_prefix("0x").and_then(|hex| u128::from_str_radix(hex, 16).ok());
        let fits = |value: &u128, bits: u32| bits == 128 || value >> bits == 0;
        let bits = match (ty.float_kind(), ty.int_bits()) {
            (Some(kind), _) if digits.starts_with("0x") => {
                hex.filter(|v| !is_negative && fits(v, kind.bits()))
            }
            (Some(kind), _) if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                float::from_decimal(text, kind)
            }
            (_, Some(1)) if text == "true" || text == "false" => Some((text == "true").into()),
            (_, Some(bits)) => {
                hex.or_else(|| digits.parse().ok()).and_then(|size| match is_negative {
                    true => (size <= 1 << (bits - 1)).then_some(size.wrapping_neg()),
                    false => Some(size).filter(|size| fits(size, bits)),
                })
            }
            _ => None,
        };
        bits.ok_or_else(|| {
            self.error_at(
                literal.offset,
                format!("`{}` is not a value of type `{ty}`", lossy(text.as_bytes())),
            )
        })
    }

    fn number(&mut self) -> Result<Attr> {
        let literal = self.literal()?;
        let default = if literal.text.contains('.') { Type::F64 } else { Type::I64 };
        let ty = if self.eat(":") { self.ty()? } else { default };
        let bits = self.bits_of(&literal, ty)?;
        Ok(match ty.float_kind() {
            Some(_) => Attr::new(AttrKind::Float { bits, ty }),
            None => Attr::int(bits as i128, ty),
        })
    }

    fn int_array(&mut self) -> Result<AttrKind> {
        let (start, element) = (self.position(), self.ty()?);
        if element.int_bits().is_none_or(|bits| bits > 64) {
            return Err(self.error_at(start, "only arrays of integers are supported"));
        }
        let value =
            |p: &mut Self| p.literal().and_then(|l| p.bits_of(&l, element)).map(|bits| bits as i64);
        let values = if self.eat(":") { self.separated(value)? } else { Vec::new() };
        Ok(AttrKind::IntArray { element, values })
    }

    fn dense(&mut self) -> Result<Dense> {
        // The type comes last, so the elements are skipped and read once it is known.
        let open = self.position();
        self.expect("<")?;
        let length = memchr::memchr(b'>', self.rest());
        self.at += 1 + length.ok_or_else(|| self.error_at(open, "this `<` is not closed"))?;
        self.expect(":")?;
        let mut dense = Dense { ty: self.ty()?, data: Box::default() };
        let end = std::mem::replace(&mut self.at, open);
        if dense.scalar().int_bits().is_none() && dense.scalar().float_kind().is_none() {
            return Err(self.error_at(open, "dense data needs a tensor or vector of numbers"));
        }
        let mut data = Vec::new();
        self.within(ANGLES, |p| match p.peek() {
            b'>' => Ok(()),
            b'"' if dense.scalar() != Type::I1 => p.hex_data().map(|bytes| data = bytes),
            _ => p.dense_elements(&dense, &mut data),
        })?;
        self.at = end;
        dense.data = data.into();
        let is_whole = dense.count().checked_mul(dense.element_bytes() as u64)
            == Some(dense.data.len() as u64);
        match is_whole || dense.is_splat() {
            true => Ok(dense),
            false => Err(self.error_at(open, format!("this data does not fill a `{}`", dense.ty))),
        }
    }

    fn hex_data(&mut self) -> Result<Vec<u8>> {
        let (start, text) = (self.position(), self.string()?);
        let digits = text.strip_prefix(b"0x").filter(|digits| digits.len().is_multiple_of(2));
        (digits
            .and_then(|digits| digits.chunks(2).map(|pair| hex_byte(pair[0], pair[1])).collect()))
        .ok_or_else(|| self.error_at(start, "expected hexadecimal data"))
    }

    fn dense_elements(&mut self, dense: &Dense, data: &mut Vec<u8>) -> Result<()> {
        let brackets = match self.peek() {
            b'[' => SQUARE,
            b'(' => PARENS,
            _ => {
                let bits =
                    self.literal().and_then(|literal| self.bits_of(&literal, dense.scalar()))?;
                data.extend_from_slice(&bits.to_le_bytes()[..dense.scalar_bytes()]);
                return Ok(());
            }
        };
        self.nested(|p| p.list(brackets, |p| p.dense_elements(dense, data))).map(drop)
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        let start = self.at;
        self.at += 1;
        let name = self.take_while(is_word_byte);
        let has_body = self.rest().starts_with(b"<");
        let kind = match name {
            b"fir.type_is" | b"fir.class_is" => AttrKind::TypeGuard {
                exact: name == b"fir.type_is",
                ty: self.within(ANGLES, Self::ty)?,
            },
            b"dlti.dl_spec" => AttrKind::DataLayout(self.list(ANGLES, Self::layout_entry)?),
            _ if has_body || name.contains(&b'.') => AttrKind::Dialect {
                name: self.name_from(name, start)?,
                body: if has_body { Some(self.attr_body()?.into()) } else { None },
            },
            _ => {
                let alias = self.known.attr_aliases.get(name).copied();
                return alias.ok_or_else(|| {
                    self.error_at(start, format!("`#{}` is not defined", lossy(name)))
                });
            }
        };
        Ok(Attr::new(kind))
    }

    /// The text of `<...>`, standing on its own.
    pub fn attr_body(&mut self) -> Result<String> {
        let (start, text) = (self.position(), self.angled_text()?);
        self.expand_aliases(text, start)
    }

    fn layout_entry(&mut self) -> Result<(Attr, Attr)> {
        let entry = |p: &mut Self, separator| {
            let key = p.attr()?;
            p.expect(separator)?;
            Ok((key, p.attr()?))
        };
        if self.eat("#dlti.dl_entry") {
            self.within(ANGLES, |p| entry(p, ","))
        } else {
            entry(self, "=")
        }
    }

    pub fn expand_aliases(&self, text: &[u8], offset: usize) -> Result<String> {
        let mut rest =
            str::from_utf8(text).map_err(|_| self.error_at(offset, "this text is not UTF-8"))?;
        if memchr::memchr2(b'#', b'!', text).is_none() {
            return Ok(rest.to_owned());
        }
        let mut expanded = String::new();
        let mut is_quoted = false;
        while let Some(at) = rest.find(['#', '!', '"']) {
            let length =
                1 + rest.bytes().skip(at + 1).take_while(|&byte| is_word_byte(byte)).count();
            let (sigil, name) = rest[at..at + length].split_at(1);
            expanded += &rest[..at];
            is_quoted ^= sigil == "\"";
            let alias = match sigil {
                "#" => self.known.attr_aliases.get(name.as_bytes()).copied(),
                "!" => self.known.type_aliases.get(name.as_bytes()).map(|&ty| Attr::of_type(ty)),
                _ => None,
            };
            match alias.filter(|_| !is_quoted) {
                Some(attr) => _ = write!(expanded, "{attr:#}"),
                None => expanded += &rest[at..at + length],
            }
            if expanded.len() > text.len() + MAX_EXPANDED_BYTES {
                return Err(self.error_at(offset, "the aliases here expand to more than 1 MB"));
            }
            rest = &rest[at + length..];
        }
        Ok(expanded + rest)
    }
}
