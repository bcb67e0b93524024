//! Structs and unions as derived types that have the same size, alignment and offsets.
//!
//! What Fortran cannot declare, such as a union or a bit-field, becomes integers that only take up
//! its space.

use clang::{Entity, Type};
use firabi_abi::Type as CType;

use super::types::elements;
use super::{Outcome, Translator};
use crate::commands::bind::module::{Body, Comments, Component, Item, Object, Record, Spec};
use crate::commands::bind::names::{self, Class, NameId};
use crate::commands::c::types::{bit_offset, is_union};

const UNITS: [(u64, &str); 4] =
    [(8, "c_int64_t"), (4, "c_int32_t"), (2, "c_int16_t"), (1, "c_int8_t")];

#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub name: NameId,
    pub fidelity: Fidelity,
    align: u64,
}

/// How well a derived type describes its struct or union, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fidelity {
    /// Each member has a component of its own type. Only then is it passed by value as in C.
    Exact,
    /// Integers stand for unions, bit-fields or padding.
    Partial,
    /// Integers also stand for ordinary members, as in a packed struct.
    Bytes,
}

/// A component, and the bytes that it covers.
struct Piece {
    component: Component,
    offset: u64,
    size: u64,
    align: u64,
    fidelity: Fidelity,
}

/// A member, with its offset in bits from the start of the outermost record.
struct Member<'tu> {
    field: Entity<'tu>,
    ty: Type<'tu>,
    bits: u64,
    comments: Comments,
}

impl Member<'_> {
    /// The byte after its last.
    fn end(&self) -> u64 {
        let width =
            self.field.get_bit_field_width().unwrap_or(8 * self.ty.get_sizeof().unwrap_or(0));
        (self.bits + width as u64).div_ceil(8)
    }

    fn describe(&self) -> String {
        let name = self.field.get_name().filter(|_| !is_anonymous(self.ty)).unwrap_or_default();
        let ty = match elements(self.ty).0.get_canonical_type().get_declaration() {
            Some(tag) if tag.is_anonymous() => "an unnamed type".to_owned(),
            _ => self.ty.get_display_name(),
        };
        let place = match self.field.get_bit_field_width() {
            Some(width) => format!("{width} bits from bit {}", self.bits),
            None => format!("at byte {}", self.bits / 8),
        };
        format!("{name}: {ty}, {place}").trim_start_matches(": ").to_owned()
    }
}

/// Whether it is a struct or union whose members belong to the enclosing one.
fn is_anonymous(ty: Type) -> bool {
    ty.get_canonical_type().get_declaration().is_some_and(|it| it.is_anonymous_record_decl())
}

fn alignment(pieces: &[Piece]) -> u64 {
    pieces.iter().map(|piece| piece.align).max().unwrap_or(1)
}

fn size_and_align(ty: Type) -> Option<(u64, u64)> {
    Some((ty.get_sizeof().ok()? as u64, ty.get_alignof().ok()? as u64))
}

impl<'tu> Translator<'_, 'tu> {
    pub(super) fn record_definition(&mut self, tag: Entity<'tu>) {
        let Some((tag, ty)) = tag.get_definition().and_then(|it| Some((it, it.get_type()?))) else {
            return;
        };
        if !self.defined_records.insert(tag) || self.record(ty, "").is_err() {
            return;
        }
        for field in ty.get_fields().unwrap_or_default() {
            let name =
                format!("{}_{}", self.selection.name(tag), field.get_name().unwrap_or_default());
            self.unnamed_callback(name, field);
        }
    }

    /// Adds the derived type on its first use. `context` is its name if it has none.
    pub(super) fn record(&mut self, ty: Type<'tu>, context: &str) -> Outcome<Bound> {
        let tag = ty.get_declaration().and_then(|it| it.get_definition());
        let tag = tag.ok_or_else(|| format!("{} is only declared", ty.get_display_name()))?;
        if let Some(known) = self.records.get(&tag) {
            return known.clone();
        }
        let own = self.selection.name(tag);
        let name = if own.is_empty() { context } else { &own };
        let bound = match firabi_ir::recurse(|| self.pieces(tag, name)) {
            Ok(pieces) => Ok(self.push_record(tag, name, pieces)),
            Err(why) => {
                let body = Body::LeftOut(name.to_owned(), why);
                self.items.push(Item { comments: self.selection.comments(tag), body });
                Err(format!("{name} is not bound"))
            }
        };
        self.records.insert(tag, bound.clone());
        bound
    }

    fn push_record(&mut self, tag: Entity<'tu>, name: &str, pieces: Vec<Piece>) -> Bound {
        let fidelity = pieces.iter().map(|piece| piece.fidelity).max().unwrap_or(Fidelity::Exact);
        let align = alignment(&pieces);
        let c_names: Vec<_> = pieces.iter().map(|piece| &piece.component.name[..]).collect();
        let names = names::of_members(&c_names, &[]);
        let rename = |(piece, name): (Piece, String)| Component { name, ..piece.component };
        let components = pieces.into_iter().zip(names).map(rename).collect();
        let name = self.name(name.to_owned(), Class::Type);
        self.push(tag, Ok(Body::Record(Record { name, components })));
        Bound { name, fidelity, align }
    }

    fn pieces(&mut self, tag: Entity<'tu>, name: &str) -> Outcome<Vec<Piece>> {
        let ty = tag.get_type().ok_or("it has no type")?;
        let (size, align) = size_and_align(ty).ok_or("it has no size")?;
        if size == 0 || size > i32::MAX as u64 {
            return Err(format!("it has {size} bytes"));
        }
        let members = self.members(ty, 0);
        if !is_union(ty) {
            let pieces = self.lay_out(&members, name, size, align);
            // A flexible array member may be what gives it its alignment, and is left out.
            let is_flexible = members.last().is_some_and(|it| it.ty.get_sizeof().is_err());
            if alignment(&pieces) == align || is_flexible {
                return Ok(pieces);
            }
        }
        let whole = self.storage("storage", 0..size, align, &members);
        if whole.align != align {
            return Err(format!("Fortran cannot ask for its alignment of {align} bytes"));
        }
        Ok(vec![if is_union(ty) { whole } else { Piece { fidelity: Fidelity::Bytes, ..whole } }])
    }

    /// The members of an anonymous struct take its place.
    fn members(&self, record: Type<'tu>, start: u64) -> Vec<Member<'tu>> {
        let record = record.get_canonical_type();
        let fields = record.get_fields().unwrap_or_default();
        let comments = record.get_declaration().map(|it| self.commentary.of_parts(&it, &fields));
        let mut members = Vec::new();
        for (field, comments) in fields.into_iter().zip(comments.unwrap_or_default()) {
            let Some((ty, bits)) = field.get_type().zip(bit_offset(field)) else { continue };
            if is_anonymous(ty) && !is_union(ty.get_canonical_type()) {
                members.extend(firabi_ir::recurse(|| self.members(ty, start + bits)));
            } else {
                members.push(Member { field, ty, bits: start + bits, comments });
            }
        }
        members
    }

    fn lay_out(
        &mut self,
        members: &[Member<'tu>],
        name: &str,
        size: u64,
        align: u64,
    ) -> Vec<Piece> {
        let (mut pieces, mut end) = (Vec::<Piece>::new(), 0_u64);
        let groups: Vec<_> =
            members.chunk_by(|a, b| a.field.is_bit_field() && b.field.is_bit_field()).collect();
        for (at, group) in groups.iter().enumerate() {
            let first = &group[0];
            let piece = if first.field.is_bit_field() {
                // They take the padding after them too, since that may give the record its alignment.
                let next = groups.get(at + 1).map_or(size, |next| next[0].bits / 8);
                self.storage("bit_fields", first.bits / 8..next, align, group)
            } else {
                self.member(first, name, align)
            };
            if piece.size == 0 {
                // A flexible array member, or another that has no bytes.
                if let Some(last) = pieces.last_mut() {
                    last.component.comments.after.push(format!("Not bound: {}", first.describe()));
                }
                continue;
            }
            if end.next_multiple_of(piece.align) != piece.offset {
                pieces.push(self.storage("padding", end..piece.offset, 1, &[]));
            }
            end = piece.offset + piece.size;
            pieces.push(piece);
        }
        if end.next_multiple_of(alignment(&pieces)) != size {
            pieces.push(self.storage("padding", end..size, 1, &[]));
        }
        // An anonymous struct, or a member without bytes, may change how it is passed.
        let is_plain = |it: &Member| {
            it.end() > it.bits / 8
                && it.field.get_semantic_parent() == members[0].field.get_semantic_parent()
        };
        if let Some(first) = pieces.first_mut().filter(|_| !members.iter().all(is_plain)) {
            first.fidelity = first.fidelity.max(Fidelity::Partial);
        }
        pieces
    }

    fn member(&mut self, member: &Member<'tu>, record: &str, record_align: u64) -> Piece {
        let (offset, end) = (member.bits / 8, member.end());
        let name = member.field.get_name().filter(|_| !is_anonymous(member.ty));
        let Some(name) = name else {
            let mut piece = self.storage(
                "union",
                offset..end,
                record_align,
                &self.members(member.ty, member.bits),
            );
            piece.component.comments.beside = member.comments.beside.clone();
            return piece;
        };
        // An attribute on a `typedef` can change the alignment in C, and not in Fortran.
        let element = elements(member.ty).0.get_canonical_type();
        let align = element.get_alignof().unwrap_or(1) as u64;
        if align <= record_align
            && offset.is_multiple_of(align)
            && let Ok(object) = self.object(member.ty, &format!("{record}_{name}"))
            && let inner = element
                .get_declaration()
                .and_then(|it| self.records.get(&it.get_definition()?)?.as_ref().ok())
            && inner.is_none_or(|it| it.align == align)
        {
            let fidelity = inner.map_or(Fidelity::Exact, |it| it.fidelity);
            let mut comments = member.comments.clone();
            if object.spec == Spec::Pointer
                && !member.ty.get_display_name().contains("(unnamed ")
                && comments.beside.is_empty()
            {
                comments.beside.push(member.ty.get_display_name());
            }
            let component = Component { name, object, comments };
            return Piece { component, offset, size: end - offset, align, fidelity };
        }
        let bytes = self.storage(&name, offset..end, record_align, std::slice::from_ref(member));
        Piece { fidelity: Fidelity::Bytes, ..bytes }
    }

    /// The widest integers that cover `bytes` and need no more than `align`.
    fn storage(
        &self,
        name: &str,
        bytes: std::ops::Range<u64>,
        align: u64,
        held: &[Member],
    ) -> Piece {
        let (offset, size) = (bytes.start, bytes.end.saturating_sub(bytes.start));
        let fitting = |&(unit, kind): &(u64, &'static str)| {
            let own = self.target.data_layout().layout(&CType::signed(8 * unit as u32)).ok()?.align;
            (own <= align && offset.is_multiple_of(own) && size.is_multiple_of(unit))
                .then_some((unit, kind, own))
        };
        let (unit, kind, align) = UNITS.iter().find_map(fitting).expect("bytes fit anywhere");
        let object = Object { spec: Spec::Integer(kind), extents: vec![Some(size / unit)] };
        let mut comments = Comments::default();
        if !held.is_empty() {
            comments.before.push("Only the bytes of what Fortran cannot declare:".to_owned());
        }
        for member in held {
            let said = [&member.comments.before[..], &member.comments.beside].concat().join(" ");
            comments.before.push(format!("  {}. {said}", member.describe()));
        }
        let component = Component { name: name.to_owned(), object, comments };
        Piece { component, offset, size, align, fidelity: Fidelity::Partial }
    }
}
