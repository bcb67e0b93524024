//! Types, attributes and locations as text. With `{:#}`, records are spelled out, and with `{:+#}`
//! only those that are not [long](is_long).

use std::fmt::{self, Debug, Display, Formatter, Write};

use rustc_hash::FxHashSet;

use super::cursor::is_word_byte;
use super::float;
use crate::{
    Attr, AttrKind, Attrs, Dense, Name, Origin, OriginKind, PointerKind, Record, Signedness, Type,
    TypeKind,
};

fn join<T>(
    f: &mut Formatter,
    items: impl IntoIterator<Item = T>,
    separator: &str,
    mut write: impl FnMut(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    for (at, item) in items.into_iter().enumerate() {
        f.write_str(if at == 0 { "" } else { separator })?;
        write(f, item)?;
    }
    Ok(())
}

/// Writes `inner` between two texts, handing on the formatter's `#` flag.
fn wrap(f: &mut Formatter, open: &str, inner: &impl Display, close: &str) -> fmt::Result {
    f.write_str(open)?;
    crate::recurse(|| inner.fmt(f))?;
    f.write_str(close)
}

/// Bytes as a string literal.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

/// A name, in quotes unless it is a plain word.
pub(super) struct NameText(pub Name);

impl Display for NameText {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = self.0.as_str();
        let starts_well =
            text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        match starts_well && text.bytes().all(is_word_byte) {
            true => f.write_str(text),
            false => Quoted(text.as_bytes()).fmt(f),
        }
    }
}

pub(super) struct SymbolText(pub Name);

impl Display for SymbolText {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "@{}", NameText(self.0))
    }
}

/// Tracks the records being spelled out, since inside one its name alone refers back to it.
#[derive(Default)]
struct TypeWriter {
    open: FxHashSet<Record>,
    spelled: FxHashSet<Record>,
    spellings: usize,
}

/// Like flang, we spell a record out at each use. Records that point at each other can make that
/// take for ever, so past this many in one type, a name stands for what has been spelled before.
const MAX_SPELLINGS: usize = 10_000;

/// The most bytes that a module's text spends on one use of a record.
const LONGEST_SPELLING: usize = 4096;

/// Whether a module's text defines this record once, ahead of the module, and otherwise only names it.
pub(super) fn is_long(record: Record) -> bool {
    struct Room(usize);
    impl Write for Room {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.checked_sub(text.len()).map(|left| self.0 = left).ok_or(fmt::Error)
        }
    }
    write!(Room(LONGEST_SPELLING), "{:#}", Definition(record)).is_err()
}

/// A record with its members, however long it is.
pub(super) struct Definition(pub Record);

impl Display for Definition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        TypeWriter::default().record(f, self.0, false)
    }
}

impl TypeWriter {
    fn wrapped(
        &mut self,
        f: &mut Formatter,
        name: &str,
        inner: Type,
        volatile: bool,
    ) -> fmt::Result {
        write!(f, "{name}<")?;
        self.write(f, inner)?;
        f.write_str(if volatile { ", volatile>" } else { ">" })
    }

    fn list(&mut self, f: &mut Formatter, open: &str, types: &[Type], close: &str) -> fmt::Result {
        f.write_str(open)?;
        join(f, types, ", ", |f, &ty| self.write(f, ty))?;
        f.write_str(close)
    }

    fn shaped(
        &mut self,
        f: &mut Formatter,
        name: &str,
        extents: &[Option<u64>],
        element: Type,
    ) -> fmt::Result {
        f.write_str(name)?;
        for extent in extents {
            match extent {
                Some(extent) => write!(f, "{extent}x")?,
                None => f.write_str("?x")?,
            }
        }
        self.write(f, element)
    }

    fn members(
        &mut self,
        f: &mut Formatter,
        open: &str,
        members: &[(Name, Type)],
        close: &str,
    ) -> fmt::Result {
        if members.is_empty() {
            return Ok(());
        }
        f.write_str(open)?;
        join(f, members, ",", |f, &(name, ty)| {
            write!(f, "{}:", NameText(name))?;
            self.write(f, ty)
        })?;
        f.write_str(close)
    }

    fn record(&mut self, f: &mut Formatter, record: Record, is_named: bool) -> fmt::Result {
        write!(f, "!fir.type<{}", record.name())?;
        let is_named = is_named || self.spellings > MAX_SPELLINGS && self.spelled.contains(&record);
        if f.alternate() && !is_named && self.open.insert(record) {
            self.spelled.insert(record);
            self.spellings += 1;
            self.members(f, "(", record.len_parameters(), ")")?;
            let (open, close) = if record.is_packed() { ("<{", "}>") } else { ("{", "}") };
            self.members(f, open, record.fields(), close)?;
            self.open.remove(&record);
        }
        f.write_str(">")
    }

    fn write(&mut self, f: &mut Formatter, ty: Type) -> fmt::Result {
        crate::recurse(|| match ty.kind() {
            TypeKind::Int { bits, sign: Signedness::Signless } => write!(f, "i{bits}"),
            TypeKind::Int { bits, sign: Signedness::Signed } => write!(f, "si{bits}"),
            TypeKind::Int { bits, sign: Signedness::Unsigned } => write!(f, "ui{bits}"),
            TypeKind::Index => f.write_str("index"),
            TypeKind::Float(kind) => f.write_str(kind.name()),
            TypeKind::Complex(part) => self.wrapped(f, "complex", *part, false),
            TypeKind::Logical { kind } => write!(f, "!fir.logical<{kind}>"),
            TypeKind::Char { kind, len: Some(1) } => write!(f, "!fir.char<{kind}>"),
            TypeKind::Char { kind, len: Some(len) } => write!(f, "!fir.char<{kind},{len}>"),
            TypeKind::Char { kind, len: None } => write!(f, "!fir.char<{kind},?>"),
            TypeKind::None => f.write_str("none"),
            &TypeKind::Pointer { kind, pointee, volatile } => {
                let name = match kind {
                    PointerKind::Ref => "!fir.ref",
                    PointerKind::Ptr => "!fir.ptr",
                    PointerKind::Heap => "!fir.heap",
                    PointerKind::Llvm => "!fir.llvm_ptr",
                };
                self.wrapped(f, name, pointee, volatile)
            }
            TypeKind::OpaquePointer { address_space: 0 } => f.write_str("!llvm.ptr"),
            TypeKind::OpaquePointer { address_space } => write!(f, "!llvm.ptr<{address_space}>"),
            &TypeKind::Box { inner, polymorphic, volatile } => self.wrapped(
                f,
                if polymorphic { "!fir.class" } else { "!fir.box" },
                inner,
                volatile,
            ),
            TypeKind::BoxChar { kind } => write!(f, "!fir.boxchar<{kind}>"),
            TypeKind::BoxProc(inner) => self.wrapped(f, "!fir.boxproc", *inner, false),
            TypeKind::Array { extents, element } => {
                let name = if extents.is_empty() { "!fir.array<*:" } else { "!fir.array<" };
                self.shaped(f, name, extents, *element).and(f.write_str(">"))
            }
            TypeKind::Record(record) => self.record(f, *record, f.sign_plus() && is_long(*record)),
            TypeKind::Tuple(members) => self.list(f, "tuple<", members, ">"),
            TypeKind::Function { inputs, results } => {
                self.list(f, "(", inputs, ") -> ")?;
                match results[..] {
                    [only] if only.signature().is_none() => self.write(f, only),
                    _ => self.list(f, "(", results, ")"),
                }
            }
            TypeKind::Vector { len, element } => {
                self.shaped(f, "vector<", &[Some(*len)], *element).and(f.write_str(">"))
            }
            TypeKind::Tensor { extents, element } => {
                let extents: Vec<_> = extents.iter().copied().map(Some).collect();
                self.shaped(f, "tensor<", &extents, *element).and(f.write_str(">"))
            }
            TypeKind::MemRef { extents, element, space } => {
                self.shaped(f, "memref<", extents, *element)?;
                space.iter().try_for_each(|space| wrap(f, ", ", space, ""))?;
                f.write_str(">")
            }
            TypeKind::Shape(rank) => write!(f, "!fir.shape<{rank}>"),
            TypeKind::ShapeShift(rank) => write!(f, "!fir.shapeshift<{rank}>"),
            TypeKind::Shift(rank) => write!(f, "!fir.shift<{rank}>"),
            TypeKind::Slice(rank) => write!(f, "!fir.slice<{rank}>"),
            TypeKind::Field => f.write_str("!fir.field"),
            TypeKind::Len => f.write_str("!fir.len"),
            TypeKind::TypeDesc(inner) => self.wrapped(f, "!fir.tdesc", *inner, false),
            TypeKind::DummyScope => f.write_str("!fir.dscope"),
            TypeKind::Other(text) => f.write_str(text),
        })
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        TypeWriter::default().write(f, *self)
    }
}

impl Debug for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}

fn write_scalar(f: &mut Formatter, bits: u128, ty: Type) -> fmt::Result {
    let spare = 128 - ty.int_bits().unwrap_or(128);
    match ty.float_kind() {
        Some(kind) => f.write_str(&float::to_text(bits, kind)),
        None if ty == Type::I1 => write!(f, "{}", bits & 1 == 1),
        None if ty.is_unsigned() => write!(f, "{}", bits << spare >> spare),
        None => write!(f, "{}", (bits << spare) as i128 >> spare),
    }
}

/// Lists of more scalars than this are written in hexadecimal.
const LONGEST_LIST: usize = 200;

fn write_dense(f: &mut Formatter, dense: &Dense) -> fmt::Result {
    fn rows(
        f: &mut Formatter,
        dense: &Dense,
        extents: &[u64],
        scalars: &mut dyn Iterator<Item = u128>,
    ) -> fmt::Result {
        let Some((&count, inner)) = extents.split_first() else {
            let (open, parts, close) =
                if dense.scalar() == dense.element() { ("", 1, "") } else { ("(", 2, ")") };
            f.write_str(open)?;
            join(f, scalars.take(parts), ",", |f, bits| write_scalar(f, bits, dense.scalar()))?;
            return f.write_str(close);
        };
        f.write_str("[")?;
        join(f, 0..count, ", ", |f, _| rows(f, dense, inner, scalars))?;
        f.write_str("]")
    }
    f.write_str("dense<")?;
    match dense.ty.kind() {
        _ if dense.data.is_empty() => {}
        _ if dense.is_splat() => rows(f, dense, &[], &mut dense.scalars())?,
        _ if dense.data.len() > LONGEST_LIST * dense.scalar_bytes()
            && dense.scalar() != Type::I1 =>
        {
            f.write_str("\"0x")?;
            dense.data.iter().try_for_each(|byte| write!(f, "{byte:02X}"))?;
            f.write_str("\"")?;
        }
        TypeKind::Tensor { extents, .. } => rows(f, dense, extents, &mut dense.scalars())?,
        _ => rows(f, dense, &[dense.count()], &mut dense.scalars())?,
    }
    write!(f, "> : {}", dense.ty)
}

impl Display for Attr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.kind() {
            AttrKind::Unit => f.write_str("unit"),
            &AttrKind::Int { value, ty: Type::I1 } => write_scalar(f, value as u128, Type::I1),
            &AttrKind::Int { value, ty } => {
                write_scalar(f, value as u128, ty).and(write!(f, " : {ty}"))
            }
            &AttrKind::Float { bits, ty } => write_scalar(f, bits, ty).and(write!(f, " : {ty}")),
            AttrKind::String(bytes) => Quoted(bytes).fmt(f),
            AttrKind::Type(ty) => Display::fmt(ty, f),
            AttrKind::Symbol(path) => join(f, path, "::", |f, &name| SymbolText(name).fmt(f)),
            AttrKind::Array(items) => {
                f.write_str("[")?;
                join(f, items, ", ", |f, item| wrap(f, "", item, ""))?;
                f.write_str("]")
            }
            AttrKind::Dictionary(attrs) => wrap(f, "", attrs, ""),
            AttrKind::IntArray { element, values } => {
                write!(f, "array<{element}{}", if values.is_empty() { "" } else { ": " })?;
                join(f, values, ", ", |f, &value| write_scalar(f, value as u128, *element))?;
                f.write_str(">")
            }
            AttrKind::Dense(dense) => write_dense(f, dense),
            AttrKind::TypeGuard { exact: true, ty } => wrap(f, "#fir.type_is<", ty, ">"),
            AttrKind::TypeGuard { exact: false, ty } => wrap(f, "#fir.class_is<", ty, ">"),
            AttrKind::DataLayout(entries) => {
                f.write_str("#dlti.dl_spec<")?;
                join(f, entries, ", ", |f, (key, value)| {
                    wrap(f, "", key, " = ").and(wrap(f, "", value, ""))
                })?;
                f.write_str(">")
            }
            AttrKind::Dialect { name, body: Some(body) } => write!(f, "#{name}<{body}>"),
            AttrKind::Dialect { name, body: None } => write!(f, "#{name}"),
        }
    }
}

impl Debug for Attr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl Display for Attrs {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("{")?;
        join(f, self.iter(), ", ", |f, (name, value)| {
            NameText(name).fmt(f)?;
            if value == Attr::UNIT { Ok(()) } else { wrap(f, " = ", &value, "") }
        })?;
        f.write_str("}")
    }
}

/// What stands inside `loc(...)`.
impl Display for Origin {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.kind() {
            OriginKind::Unknown => f.write_str("unknown"),
            OriginKind::File { file, line, column } => write!(f, "{file}:{line}:{column}"),
            OriginKind::CallSite { callee, caller } => {
                wrap(f, "callsite(", callee, " at ").and(wrap(f, "", caller, ")"))
            }
            OriginKind::Fused { metadata, parts } => {
                f.write_str("fused")?;
                metadata.iter().try_for_each(|metadata| write!(f, "<{metadata:#}>"))?;
                f.write_str("[")?;
                join(f, parts, ", ", |f, part| wrap(f, "", part, ""))?;
                f.write_str("]")
            }
            OriginKind::Named { name, inner } => {
                write!(f, "{name}")?;
                inner.iter().try_for_each(|inner| wrap(f, "(", inner, ")"))
            }
        }
    }
}
