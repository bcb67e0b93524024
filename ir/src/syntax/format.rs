//! One string gives both the parser and the printer of most operations.
//!
//! Words are separated by spaces:
//!
//! | Word | Stands for |
//! |---|---|
//! | `%name`, `%all` | one operand group, named as in `view.rs`; every operand |
//! | `type%name` | the types of one operand group |
//! | `^name`, `edge0` | a region; a successor |
//! | `$name=form` | an attribute, in one of the forms of `format_attr.rs` |
//! | `attrs`, `keyword_attrs` | the other attributes, as a dictionary |
//! | `{ ... }` | a part that is there only if its first operands, attribute or region are |
//! | a word of [`Types`] | how the types are stated |
//! | anything else | itself |

use super::format_attr::Form;
use super::parse_op::{Parsed, Values};
use super::parse_type::TypeList;
use super::{Parser, Printer};
use crate::code::ops::{Arity, MAX_GROUPS};
use crate::{Op, OpKind, Result, Type, TypeKind};

pub(crate) struct Format {
    pieces: Vec<Piece>,
    /// The attributes that have a place in the syntax, and whether each is required.
    attributes: Vec<(&'static str, Form, bool)>,
    shown: Vec<&'static str>,
}

enum Piece {
    Literal(&'static str),
    Group(usize),
    AllOperands,
    Region(usize),
    Successor(usize),
    Attribute(&'static str, Form),
    Dictionary,
    KeywordDictionary,
    Optional(Vec<Piece>),
    Types(Types),
}

#[derive(Clone, Copy, PartialEq)]
enum Types {
    /// `(operands) -> results`
    Functional,
    /// The one type of the operands and the result.
    Same,
    /// The one type of the operands; the result is `i1`.
    Compared,
    /// The one result.
    Result,
    /// The results, separated by commas.
    Results,
    /// The results, in parentheses unless there is just one.
    ResultList,
    /// Every operand.
    Operands,
    /// Every operand; the result is like the first.
    OperandsLikeFirst,
    /// The operands of one group.
    Group(usize),
    /// The first operand; the result is what it points to.
    Pointee,
    /// The complex operand; the result is one part.
    Part,
    /// `operand to result`
    Cast,
    /// Nothing; the result is an `index`.
    Index,
    /// Nothing; the result describes `in_type`.
    TypeDesc,
}

impl Piece {
    fn read(words: &mut impl Iterator<Item = &'static str>, kind: OpKind) -> Vec<Self> {
        let mut pieces = Vec::new();
        while let Some(word) = words.next().filter(|&word| word != "}") {
            let form = kind.declared();
            let found =
                |at: Option<usize>| at.unwrap_or_else(|| panic!("{kind:?} has no `{word}`"));
            let group = |prefix| {
                let name = word.strip_prefix(prefix).filter(|&name| name != "all")?;
                Some(found(form.operands.iter().position(|group| group.0 == name)))
            };
            let region = (word.strip_prefix('^'))
                .map(|name| found(form.regions.iter().position(|&region| region == name)));
            let attribute = word.strip_prefix('$').and_then(|rest| rest.split_once('='));
            let variable = (group("%").map(Self::Group))
                .or(region.map(Self::Region))
                .or(word.strip_prefix("edge").and_then(|at| at.parse().ok()).map(Self::Successor))
                .or(group("type%").map(|group| Self::Types(Types::Group(group))))
                .or(attribute.map(|(name, form)| Self::Attribute(name, Form::named(form))));
            pieces.push(variable.unwrap_or_else(|| match word {
                "{" => Self::Optional(Self::read(words, kind)),
                "%all" => Self::AllOperands,
                "attrs" => Self::Dictionary,
                "keyword_attrs" => Self::KeywordDictionary,
                "functional" => Self::Types(Types::Functional),
                "same" => Self::Types(Types::Same),
                "compared" => Self::Types(Types::Compared),
                "result" => Self::Types(Types::Result),
                "results" => Self::Types(Types::Results),
                "result_list" => Self::Types(Types::ResultList),
                "operands" => Self::Types(Types::Operands),
                "operands_like_first" => Self::Types(Types::OperandsLikeFirst),
                "pointee" => Self::Types(Types::Pointee),
                "part" => Self::Types(Types::Part),
                "cast" => Self::Types(Types::Cast),
                "index" => Self::Types(Types::Index),
                "type_desc" => Self::Types(Types::TypeDesc),
                literal => Self::Literal(literal),
            }));
        }
        pieces
    }

    fn collect_attributes(
        pieces: &[Self],
        required: bool,
        all: &mut Vec<(&'static str, Form, bool)>,
    ) {
        for piece in pieces {
            match piece {
                Self::Attribute(name, form) => {
                    all.push((name, form.clone(), required && !form.may_be_absent()))
                }
                Self::Optional(inner) => Self::collect_attributes(inner, false, all),
                _ => {}
            }
        }
    }

    /// Whether an optional part that starts with this piece is printed, if this piece decides it.
    fn is_present(&self, p: &Printer, op: &Op) -> Option<bool> {
        match self {
            Self::Group(group) => Some(!op.group(*group).is_empty()),
            Self::Attribute(name, _) => Some(op.attrs.has(name)),
            Self::Region(at) => Some(!p.body.blocks(op.regions[*at]).is_empty()),
            Self::Types(_) => Some(!op.results.is_empty()),
            _ => None,
        }
    }
}

impl Format {
    pub fn new(format: &'static str, kind: OpKind) -> Self {
        let (pieces, mut attributes) =
            (Piece::read(&mut format.split_whitespace(), kind), Vec::new());
        Piece::collect_attributes(&pieces, true, &mut attributes);
        Self { pieces, shown: attributes.iter().map(|attribute| attribute.0).collect(), attributes }
    }

    /// Checks the attributes that the syntax shows, however the operation was made.
    pub fn check(&self, op: &Op) -> Result<(), String> {
        self.attributes.iter().try_for_each(|(name, form, required)| match op.attrs.get(name) {
            None if *required => Err(format!("it needs the attribute `{name}`")),
            Some(value) if !form.admits(value) => {
                Err(format!("its attribute `{name}` cannot be `{value}`"))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn parse(&self, p: &mut Parser, parsed: &mut Parsed) -> Result<()> {
        for _ in 0..parsed.op.kind.spec().regions {
            parsed.op.regions.push(p.body.new_region());
        }
        parse_pieces(&self.pieces, p, parsed, &mut Default::default())
    }

    pub(super) fn print(&self, p: &mut Printer, op: &Op) {
        self.print_pieces(&self.pieces, p, op);
    }

    fn print_pieces(&self, pieces: &[Piece], p: &mut Printer, op: &Op) {
        for piece in pieces {
            match piece {
                Piece::Literal(text @ ("," | ")" | "]")) => _ = p.text(text),
                Piece::Literal(text @ ("(" | "[")) if !p.out.ends_with(')') => _ = p.text(text),
                Piece::Literal(text) => _ = space(p).text(text),
                Piece::Group(group) if op.group(*group).is_empty() => {}
                Piece::Group(group) => _ = space(p).values(op.group(*group)),
                Piece::AllOperands => _ = space(p).values(&op.operands),
                Piece::Region(at) => _ = p.region(op.regions[*at], true),
                Piece::Successor(at) => _ = space(p).successor(&op.successors[*at]),
                Piece::Attribute(name, form) => form.print(p, op.attrs.get(name)),
                Piece::Dictionary => _ = p.attrs(&op.attrs, &self.shown),
                Piece::KeywordDictionary => _ = p.keyword_attrs(&op.attrs, &self.shown),
                Piece::Optional(inner) => {
                    if inner.iter().find_map(|piece| piece.is_present(p, op)) == Some(true) {
                        self.print_pieces(inner, p, op);
                    }
                }
                Piece::Types(types) => types.print(p, op),
            }
        }
    }
}

/// A space, unless a bracket has just been opened.
pub(super) fn space<'p, 'm>(p: &'p mut Printer<'m>) -> &'p mut Printer<'m> {
    if p.out.ends_with(['(', '[']) { p } else { p.text(" ") }
}

fn parse_pieces(
    pieces: &[Piece],
    p: &mut Parser,
    parsed: &mut Parsed,
    groups: &mut [Values; MAX_GROUPS],
) -> Result<()> {
    for piece in pieces {
        let op = &mut parsed.op;
        match piece {
            Piece::Literal(text) => p.expect(text)?,
            &Piece::Group(group) => {
                groups[group] = match op.kind.spec().operands[group].0 {
                    Arity::Many => p.values()?,
                    _ => Values::from_elem(p.value()?, 1),
                };
                op.set_groups(groups);
            }
            Piece::AllOperands => op.operands = p.values()?,
            Piece::Region(at) => op.regions[*at] = p.region(&[])?,
            Piece::Successor(_) => op.successors.push(p.successor()?),
            Piece::Attribute(name, form) => {
                op.attrs.extend(form.parse(p)?.map(|value| ((*name).into(), value)))
            }
            Piece::Dictionary => p.optional_attrs(&mut op.attrs)?,
            Piece::KeywordDictionary => p.keyword_attrs(&mut op.attrs)?,
            Piece::Optional(inner) => {
                if p.sees(if let Piece::Literal(text) = inner[0] { text } else { "%" }) {
                    parse_pieces(inner, p, parsed, groups)?;
                }
            }
            Piece::Types(types) => types.parse(p, parsed)?,
        }
    }
    Ok(())
}

impl Types {
    fn parse(self, p: &mut Parser, Parsed { op, results, start }: &mut Parsed) -> Result<()> {
        let stated = match self {
            Self::Functional => {
                let inputs = p.type_list()?;
                p.expect("->")?;
                *results = p.result_list()?;
                return p.state_types(&op.operands, &inputs, *start);
            }
            Self::Index | Self::TypeDesc => TypeList::new(),
            Self::ResultList => p.result_list()?,
            _ => p.types()?,
        };
        let first = stated.first().copied().unwrap_or(Type::NONE);
        match self {
            Self::Same | Self::Compared if stated.len() == 1 => {
                op.operands
                    .iter()
                    .try_for_each(|&value| p.state_types(&[value], &stated, *start))?;
            }
            Self::Result | Self::Results | Self::ResultList | Self::Index | Self::TypeDesc => {}
            Self::Group(group) => p.state_types(op.group(group), &stated, *start)?,
            Self::Pointee => p.state_types(op.group(0), &stated, *start)?,
            _ => p.state_types(&op.operands, &stated, *start)?,
        }
        let result = match (self, first.kind()) {
            (Self::Functional | Self::Operands | Self::Group(_), _) => return Ok(()),
            (Self::Results | Self::ResultList, _) => {
                *results = stated;
                return Ok(());
            }
            // `arith.select` may state its condition's type first.
            (Self::Result | Self::Same, _) => stated[stated.len() - 1],
            (Self::OperandsLikeFirst, _) => first,
            (Self::Compared, _) => Type::I1,
            (Self::Index, _) => Type::INDEX,
            (Self::Cast, _) => p.expect("to").and_then(|()| p.ty())?,
            (Self::TypeDesc, _) => {
                Type::new(TypeKind::TypeDesc(op.attrs.ty("in_type").unwrap_or(Type::NONE)))
            }
            (Self::Part, &TypeKind::Complex(inner))
            | (
                Self::Pointee,
                &TypeKind::Pointer { pointee: inner, .. }
                | &TypeKind::MemRef { element: inner, .. },
            ) => inner,
            (Self::Part | Self::Pointee, _) => {
                return Err(
                    p.error_at(*start, format!("`{}` cannot take a `{first}`", op.kind.name()))
                );
            }
        };
        results.push(result);
        Ok(())
    }

    fn print(self, p: &mut Printer, op: &Op) {
        match self {
            Self::Functional => space(p).functional_type(op),
            Self::Same | Self::Result | Self::Results => _ = space(p).types_of(&op.results),
            Self::ResultList => _ = p.text(" (").types_of(&op.results).text(")"),
            Self::Operands | Self::OperandsLikeFirst => _ = space(p).types_of(&op.operands),
            Self::Group(group) => _ = space(p).types_of(op.group(group)),
            Self::Compared | Self::Pointee | Self::Part => _ = space(p).types_of(op.group(0)),
            Self::Cast => _ = space(p).types_of(&op.operands).text(" to ").types_of(&op.results),
            Self::Index | Self::TypeDesc => {}
        }
    }
}
