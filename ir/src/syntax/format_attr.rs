//! The forms that an attribute can take within an operation's own syntax.

use super::cursor::{BRACES, SQUARE};
use super::display::SymbolText;
use super::format::space;
use super::print::write_to;
use super::{Parser, Printer};
use crate::{Attr, AttrKind, FloatPredicate, IntPredicate, Result, Signedness, Type, TypeKind};

#[derive(Clone)]
pub(super) enum Form {
    /// As in a dictionary, and of a kind that the function admits.
    Plain(fn(Attr) -> bool),
    /// Nothing: the keyword in front says that it is there.
    Flag,
    /// `either<a,b>`: a flag that is there with the first word and not with the second.
    Either(&'static str, &'static str),
    /// A string, written as a symbol.
    Name,
    /// An integer without its type.
    Number(Type),
    /// `[1, 2]`
    List(Type),
    /// `<arith.fastmath>`: that dialect attribute, without its name.
    Body(&'static str),
    /// `enum<a,b>`: an integer, written as the word in that place.
    Enum { words: Vec<&'static str>, ty: Type, quoted: bool },
    /// `word<gpu,dim>`: `#gpu<dim x>`, written `x`.
    Word(&'static str, &'static str),
    /// `locality<fir,kind>`: `#fir<kind{type = local}>`, written `{type = local}`.
    Locality(&'static str, &'static str),
}

impl Form {
    pub fn named(form: &'static str) -> Self {
        let (name, parameters) = form.trim_end_matches('>').split_once('<').unwrap_or((form, ""));
        let words: Vec<_> = parameters.split(',').collect();
        let unsigned = |bits| Type::new(TypeKind::Int { bits, sign: Signedness::Unsigned });
        let predicate =
            |words: &[_], quoted| Self::Enum { words: words.to_vec(), ty: Type::I64, quoted };
        match name {
            "any" => Self::Plain(|_| true),
            "type" => Self::Plain(|attr| attr.as_type().is_some()),
            "string" => Self::Plain(|attr| attr.as_str().is_some()),
            "symbol" => Self::Plain(|attr| attr.as_symbol().is_some()),
            "flag" => Self::Flag,
            "either" => Self::Either(words[0], words[1]),
            "name" => Self::Name,
            "ui32" => Self::Number(unsigned(32)),
            "ui64" => Self::Number(unsigned(64)),
            "index" => Self::Number(Type::INDEX),
            "list" => Self::List(Type::I64),
            "weights" => Self::List(Type::I32),
            "" => Self::Body(parameters),
            "enum" => Self::Enum { words, ty: Type::I32, quoted: false },
            "int_predicate" => predicate(IntPredicate::WORDS, false),
            "float_predicate" => predicate(FloatPredicate::WORDS, false),
            "quoted_predicate" => predicate(FloatPredicate::WORDS, true),
            "word" => Self::Word(words[0], words[1]),
            "locality" => Self::Locality(words[0], words[1]),
            _ => unreachable!("the operation table names an unknown attribute form: {form}"),
        }
    }

    pub fn may_be_absent(&self) -> bool {
        matches!(self, Self::Either(..))
    }

    pub fn admits(&self, attr: Attr) -> bool {
        match self {
            Self::Plain(admits) => admits(attr),
            Self::Flag | Self::Either(..) => attr == Attr::UNIT,
            Self::Name => attr.as_str().is_some(),
            Self::Number(_) => attr.as_int().is_some(),
            Self::List(_) => matches!(attr.kind(), AttrKind::IntArray { .. }),
            Self::Body(_) => attr.body().is_some(),
            Self::Enum { words, .. } => {
                attr.as_int().is_some_and(|at| (0..words.len() as i128).contains(&at))
            }
            Self::Word(_, prefix) | Self::Locality(_, prefix) => {
                attr.body().is_some_and(|body| body.starts_with(prefix))
            }
        }
    }

    pub fn parse(&self, p: &mut Parser) -> Result<Option<Attr>> {
        Ok(Some(match self {
            Self::Plain(_) => p.attr()?,
            Self::Flag => Attr::UNIT,
            Self::Either(with, without) => {
                return Ok((p.choice(&[with, without])? == 0).then_some(Attr::UNIT));
            }
            Self::Name => Attr::string(p.symbol()?.as_str()),
            Self::Number(ty) => Attr::int(p.signed()?.into(), *ty),
            Self::List(ty) => Attr::int_array(*ty, p.list(SQUARE, Parser::signed)?),
            Self::Body(name) => Attr::dialect(name, &p.attr_body()?),
            Self::Enum { words, ty, .. } => {
                let is_quoted = p.eat("\"");
                let at = p.choice(words)?;
                if is_quoted {
                    p.expect("\"")?;
                }
                Attr::int(at as i128, *ty)
            }
            Self::Word(dialect, prefix) => {
                Attr::dialect(dialect, &format!("{prefix} {}", p.name()?))
            }
            Self::Locality(dialect, prefix) => {
                let word =
                    p.within(BRACES, |p| p.expect("type").and(p.expect("=")).and(p.name()))?;
                Attr::dialect(dialect, &format!("{prefix}{{type = {word}}}"))
            }
        }))
    }

    pub fn print(&self, p: &mut Printer, attr: Option<Attr>) {
        let value = attr.unwrap_or(Attr::UNIT);
        let (body, number) = (value.body().unwrap_or(""), value.as_int().unwrap_or(0));
        match self {
            Self::Plain(_) => _ = space(p).attr(value),
            Self::Flag => {}
            Self::Either(with, without) => {
                _ = space(p).text(if attr.is_some() { with } else { without })
            }
            Self::Name => {
                write_to!(space(p), "{}", SymbolText(value.as_str().unwrap_or("").into()))
            }
            Self::Number(_) => write_to!(space(p), "{number}"),
            Self::List(_) => write_to!(space(p), "{:?}", value.as_ints().unwrap_or_default()),
            Self::Body(_) => write_to!(p, "<{body}>"),
            Self::Enum { words, quoted, .. } => {
                let quote = if *quoted { "\"" } else { "" };
                space(p).text(quote).text(words.get(number as usize).unwrap_or(&"")).text(quote);
            }
            Self::Word(_, prefix) | Self::Locality(_, prefix) => {
                _ = space(p).text(body.trim_start_matches(prefix).trim())
            }
        }
    }
}
