//! FIR as text.

mod cursor;
mod custom;
mod display;
mod expansion;
mod format;
mod format_attr;
mod openmp;
mod parse_attr;
mod parse_item;
mod parse_location;
mod parse_op;
mod parse_type;
mod print;
mod records;
mod signature;
mod stream;
mod unsigned_bits;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::code::ops::Notation;
use crate::interned::float;
use crate::{Attr, Body, Module, Op, OpKind, Result, Type};
use parse_op::Parsed;
use print::Printer;
pub use print::{print, print_item};
pub use records::Records;
pub use stream::StreamParser;

/// An operation's [`Notation`], prepared for the parser and the printer.
pub(crate) enum Syntax {
    Generic,
    Clauses,
    Format(format::Format),
    Custom(Custom),
}

pub(crate) struct Custom {
    parse: fn(&mut Parser, &mut Parsed) -> Result<()>,
    print: fn(&mut Printer, &Op),
}

impl Syntax {
    pub fn of(kind: OpKind) -> &'static Self {
        static ALL: LazyLock<Vec<Syntax>> = LazyLock::new(|| {
            let prepare = |&kind: &OpKind| match kind.spec().notation {
                Notation::Generic => Syntax::Generic,
                Notation::Clauses => Syntax::Clauses,
                Notation::Format(text) => Syntax::Format(format::Format::new(text, kind)),
                Notation::Custom(name) => Syntax::Custom(custom::named(name)),
            };
            OpKind::ALL.iter().map(prepare).collect()
        });
        &ALL[kind as usize]
    }
}

/// Reads bytes directly, with no separate lexer. Its methods are spread over this folder by topic.
#[derive(Default)]
struct Parser<'t> {
    text: &'t [u8],
    at: usize,
    depth: u32,
    known: Knowledge,
    expansions: expansion::Expansions,
    locations: parse_location::Locations<'t>,
    /// The item being read.
    body: Body,
    scope: parse_op::Scope<'t>,
    /// Whether the operation being read may call an unsigned operand signless.
    ignores_unsigned: bool,
}

/// What the text has defined so far. A copy serves to read another part of the same text.
#[derive(Clone, Default)]
struct Knowledge {
    type_aliases: FxHashMap<Box<[u8]>, Type>,
    attr_aliases: FxHashMap<Box<[u8]>, Attr>,
    types: parse_type::KnownTypes,
}

impl<'t> Parser<'t> {
    fn new(text: &'t [u8]) -> Result<Self> {
        let at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let parser = Self { text, at, ..Self::default() };
        match u32::try_from(text.len()) {
            Ok(_) => Ok(parser),
            Err(_) => Err(parser.error_at(0, "the input is larger than 4 GB")),
        }
    }
}

/// Reads a module. [`verify`](crate::verify) it before relying on it.
pub fn parse(text: &[u8]) -> Result<Module> {
    StreamParser::default().finish(text)
}

/// Reads one type, such as `(i32, complex<f64>) -> f32`. Each derived type in it is a new one; use
/// [`Records`] to mean a module's.
pub fn parse_type(text: &[u8]) -> Result<Type> {
    Records::default().parse_type(text)
}
