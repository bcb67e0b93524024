//! Macros and enumerations.

use clang::{Entity, EntityKind, EvaluationResult, Type, TypeKind};

use super::selection::named_function;
use super::types::function_behind;
use super::{Outcome, Translator};
use crate::commands::bind::header::probes::{Probed, Value};
use crate::commands::bind::module::{Body, Comments, Constant, Enumerator, Item};
use crate::commands::bind::names::Class;
use crate::commands::c::types::underlying_integer;

/// A longer string might need more continuation lines than Fortran 2018 allows.
const LONGEST_TEXT: usize = 1000;

impl<'tu> Translator<'_, 'tu> {
    pub(super) fn macro_definition(&mut self, definition: Entity<'tu>) {
        let name = self.selection.name(definition);
        let why = match self.header.probed.get(&name) {
            // A library often has a macro as a faster form of a function.
            None if self.selection.has_function(&name) => return,
            None if self.request.call.iter().any(|call| call.name == name) => return,
            None => "it is a macro with parameters; --call binds it for given types".to_owned(),
            Some(Probed::Nothing) => return,
            Some(Probed::NoConstant) => "it is a macro, and no constant".to_owned(),
            Some(Probed::Constant(value)) => match named_function(value.expression) {
                Some(function) if self.selection.name(function) == name => return,
                Some(function) => {
                    format!("it is another name for {}", self.selection.name(function))
                }
                None if self.selection.is_enumerator(&name, value.as_address) => return,
                None => match self.constant(value) {
                    Ok(constant) => return self.push_constant(definition, value, constant),
                    Err(why) => why,
                },
            },
        };
        self.push(definition, Err(why));
    }

    pub(super) fn push_constant(&mut self, entity: Entity<'tu>, value: &Value, constant: Constant) {
        let mut comments = self.selection.comments(entity);
        if let (
            Constant::Integer { value: signed, .. },
            Some(EvaluationResult::UnsignedInteger(own)),
        ) = (&constant, &value.number)
        {
            note_wrapping(*signed, *own, &mut comments);
        }
        let name = self.name(self.selection.name(entity), Class::Constant);
        self.items.push(Item { comments, body: Body::Constant(name, constant) });
    }

    pub(super) fn constant(&self, value: &Value) -> Outcome<Constant> {
        let ty = value.ty;
        let none = || {
            let shown = ty.get_display_name();
            format!("Fortran has no constant for this {}", shown.trim_start_matches("const "))
        };
        if value.expression.get_kind() == EntityKind::StringLiteral {
            let text = value.expression.get_name().and_then(|literal| bytes_of(&literal));
            let text = text.ok_or("it is a wide string")?;
            let too_long = || format!("it has more than {LONGEST_TEXT} characters");
            return (text.len() <= LONGEST_TEXT)
                .then_some(Constant::Text(text))
                .ok_or_else(too_long);
        }
        if ty.get_kind() == TypeKind::Pointer {
            let value = value.as_address.ok_or("it is an address that only the linker knows")?;
            return Ok(Constant::Address { is_function: function_behind(ty).is_some(), value });
        }
        match *value.number.as_ref().ok_or_else(none)? {
            EvaluationResult::UnsignedInteger(bits) if ty.get_kind() == TypeKind::Bool => {
                Ok(Constant::Logical(bits != 0))
            }
            EvaluationResult::UnsignedInteger(bits) => {
                self.integer(ty, bits.cast_signed()).ok_or_else(none)
            }
            EvaluationResult::SignedInteger(number) => self.integer(ty, number).ok_or_else(none),
            EvaluationResult::Float(number) if !number.is_finite() || !value.fits_double => {
                Err("it is no finite number that a double holds exactly".to_owned())
            }
            EvaluationResult::Float(number) if ty.get_kind() == TypeKind::Float => {
                Ok(Constant::Float(number as f32))
            }
            EvaluationResult::Float(value) => {
                Ok(Constant::Double { kind: self.real_kinds(ty).ok_or_else(none)?.0, value })
            }
            _ => Err(none()),
        }
    }

    /// An unsigned value becomes the signed one that has the same bits.
    fn integer(&self, ty: Type, value: i64) -> Option<Constant> {
        let (kind, bits) = (self.integer_kind(ty)?, 8 * ty.get_sizeof().ok()? as u32);
        Some(Constant::Integer { kind, bits, value: value << (64 - bits) >> (64 - bits) })
    }

    pub(super) fn enumeration(&mut self, enumeration: Entity<'tu>) {
        let mut parts = enumeration.get_children();
        parts.retain(|it| it.get_kind() == EntityKind::EnumConstantDecl);
        let Some(ty) = enumeration.get_type() else { return };
        let is_unsigned = underlying_integer(ty).is_unsigned_integer();
        let (mut enumerators, mut constants) = (Vec::new(), Vec::new());
        for (part, mut comments) in parts.iter().zip(self.commentary.of_parts(&enumeration, &parts))
        {
            let (signed, _) = part.get_enum_constant_value().unwrap_or_default();
            let Some(constant @ Constant::Integer { value, bits, .. }) = self.integer(ty, signed)
            else {
                return self
                    .push(enumeration, Err("Fortran has no kind for its values".to_owned()));
            };
            let unsigned = value.cast_unsigned() & (u64::MAX >> (64 - bits));
            let value = if is_unsigned && bits < 32 { unsigned.cast_signed() } else { value };
            if is_unsigned {
                note_wrapping(value, unsigned, &mut comments);
            }
            let name = self.name(part.get_name().unwrap_or_default(), Class::Constant);
            // Fortran's enumerations have the kind of `int`.
            if bits <= 32 {
                enumerators.push(Enumerator { name, value: value as i32, comments });
            } else {
                constants.push(Item { comments, body: Body::Constant(name, constant) });
            }
        }
        let title = format!("enum {}", self.selection.name(enumeration));
        self.push(enumeration, Ok(Body::Enumeration(title, enumerators)));
        self.items.extend(constants);
    }
}

fn note_wrapping(signed: i64, unsigned: u64, comments: &mut Comments) {
    if signed < 0 {
        comments.beside.insert(0, format!("{unsigned} in C"));
    }
}

/// Reads a string literal as clang prints it. `None` if its characters are wider than a byte.
fn bytes_of(literal: &str) -> Option<Vec<u8>> {
    let inner = literal.trim_start_matches("u8").strip_prefix('"')?.strip_suffix('"')?;
    let (mut rest, mut text) = (inner.bytes(), Vec::new());
    while let Some(byte) = rest.next() {
        text.push(match if byte == b'\\' { rest.next() } else { None } {
            None => byte,
            Some(first @ b'0'..=b'3') => [first, rest.next()?, rest.next()?]
                .iter()
                .fold(0, |sum, digit| 8 * sum + (digit - b'0')),
            Some(letter) => {
                b"abtnvfr".iter().position(|&it| it == letter).map_or(letter, |at| 7 + at as u8)
            }
        });
    }
    Some(text)
}
