//! Reading types.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::Parser;
use super::cursor::{ANGLES, BRACES, PARENS, is_word_byte, lossy};
use crate::interned::types::Members;
use crate::limits::TYPE_DEPTH;
use crate::{FloatKind, Name, PointerKind, Record, Result, Signedness, Type, TypeKind};

pub(crate) type TypeList = SmallVec<[Type; 4]>;

#[derive(Clone, Default)]
pub(super) struct KnownTypes {
    /// By their whole text.
    short: FxHashMap<Box<[u8]>, Type>,
    records: FxHashMap<Box<[u8]>, KnownRecord>,
    /// Every record of the text, whichever thread met it first.
    declared: Arc<Mutex<FxHashMap<Name, Type>>>,
}

impl KnownTypes {
    pub fn with_records(records: FxHashMap<Name, Type>) -> Self {
        Self { declared: Arc::new(Mutex::new(records)), ..Self::default() }
    }

    pub fn all_records(&self) -> MutexGuard<'_, FxHashMap<Name, Type>> {
        self.declared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn declare(&mut self, name: Name) -> Type {
        let new = || Type::new(TypeKind::Record(Record::declare(name)));
        let ty = *self.all_records().entry(name).or_insert_with(new);
        let known = KnownRecord { ty, spellings: SmallVec::new() };
        self.records.insert(name.as_str().as_bytes().into(), known);
        ty
    }

    /// A new alias may change what they mean.
    pub fn forget_spellings(&mut self) {
        self.short.clear();
    }
}

/// flang spells a record out at every use, at up to tens of kilobytes. Text that we have read for
/// the same name before is skipped with one comparison. A recursive record has several spellings,
/// since the recursion is cut wherever an enclosing record comes round again.
#[derive(Clone)]
struct KnownRecord {
    ty: Type,
    spellings: SmallVec<[Range<usize>; 4]>,
}

const KEPT_SPELLINGS: usize = 8;
const SHORT_TYPE_BYTES: usize = 64;

impl Parser<'_> {
    pub fn ty(&mut self) -> Result<Type> {
        let start = self.position();
        match self.peek() {
            b'!' => self.remembered_type(),
            b'(' => {
                let (inputs, results) = self.nested(Self::function_type)?;
                Ok(Type::function(inputs, results))
            }
            _ => match self.word() {
                b"index" => Ok(Type::INDEX),
                b"i1" => Ok(Type::I1),
                b"i8" => Ok(Type::I8),
                b"i32" => Ok(Type::I32),
                b"i64" => Ok(Type::I64),
                b"f32" => Ok(Type::F32),
                b"f64" => Ok(Type::F64),
                b"none" => Ok(Type::NONE),
                word => self.nested(|p| p.builtin_type(word, start)).map(Type::new),
            },
        }
    }

    pub fn function_type(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        let inputs = self.type_list()?.into_vec();
        self.expect("->")?;
        Ok((inputs, self.result_list()?.into_vec()))
    }

    /// What follows `->`.
    pub fn result_list(&mut self) -> Result<TypeList> {
        if self.peek() == b'(' { self.type_list() } else { Ok(smallvec![self.ty()?]) }
    }

    /// Types in parentheses, perhaps none.
    pub fn type_list(&mut self) -> Result<TypeList> {
        self.within(PARENS, |p| if p.sees(")") { Ok(TypeList::new()) } else { p.types() })
    }

    /// Types separated by commas: at least one.
    pub fn types(&mut self) -> Result<TypeList> {
        let mut types = smallvec![self.ty()?];
        while self.eat(",") {
            TypeList::push(&mut types, self.ty()?);
        }
        Ok(types)
    }

    fn builtin_type(&mut self, word: &[u8], start: usize) -> Result<TypeKind> {
        if let Some(&kind) = FloatKind::ALL.iter().find(|kind| kind.name().as_bytes() == word) {
            return Ok(TypeKind::Float(kind));
        }
        let signs =
            [("i", Signedness::Signless), ("si", Signedness::Signed), ("ui", Signedness::Unsigned)];
        for (prefix, sign) in signs {
            let digits = word.strip_prefix(prefix.as_bytes()).and_then(|d| str::from_utf8(d).ok());
            match digits.and_then(|digits| digits.parse().ok()) {
                Some(bits @ 1..=128) => return Ok(TypeKind::Int { bits, sign }),
                Some(_) => return Err(self.error_at(start, "an integer has 1 to 128 bits")),
                None => {}
            }
        }
        match word {
            b"tuple" => self.list(ANGLES, Self::ty).map(TypeKind::Tuple),
            b"complex" => match self.within(ANGLES, Self::ty)? {
                part if part.float_kind().is_some() => Ok(TypeKind::Complex(part)),
                _ => Err(self.error_at(start, "the parts of a complex number are floats")),
            },
            b"vector" | b"tensor" | b"memref" => {
                self.within(ANGLES, |p| p.shaped_type(word, start))
            }
            _ => {
                self.at = start;
                Err(self.expected("a type"))
            }
        }
    }

    fn shaped_type(&mut self, word: &[u8], start: usize) -> Result<TypeKind> {
        let (extents, element) = (self.extents()?, self.ty()?);
        let known: Option<Vec<_>> = extents.iter().copied().collect();
        match (word, known) {
            (b"memref", _) => {
                let space = if self.eat(",") { Some(self.attr()?) } else { None };
                Ok(TypeKind::MemRef { extents, element, space })
            }
            (b"tensor", Some(extents)) => Ok(TypeKind::Tensor { extents, element }),
            (_, Some(extents)) if extents.len() == 1 => {
                Ok(TypeKind::Vector { len: extents[0], element })
            }
            _ => Err(self.error_at(start, "this shape is not supported")),
        }
    }

    /// `3x?x`, up to the element type.
    fn extents(&mut self) -> Result<Vec<Option<u64>>> {
        let mut extents = Vec::new();
        while matches!(self.peek(), b'?' | b'0'..=b'9') {
            extents.push(self.extent()?);
            if self.peek() != b'x' {
                return Err(self.expected("`x`"));
            }
            self.at += 1;
        }
        Ok(extents)
    }

    fn extent(&mut self) -> Result<Option<u64>> {
        if self.eat("?") { Ok(None) } else { Ok(Some(self.count::<i64>()? as u64)) }
    }

    fn remembered_type(&mut self) -> Result<Type> {
        let (start, spelling) = (self.at, short_spelling(self.rest()));
        if let Some(&ty) = spelling.and_then(|spelling| self.known.types.short.get(spelling)) {
            self.at += spelling.map_or(0, <[u8]>::len);
            return Ok(ty);
        }
        let ty = self.nested(Self::dialect_type)?;
        if let Some(spelling) = spelling.filter(|spelling| start + spelling.len() == self.at) {
            self.known.types.short.insert(spelling.into(), ty);
        }
        Ok(ty)
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let start = self.at;
        self.at += 1;
        let name = self.take_while(is_word_byte);
        let kind = match name {
            b"fir.type" => return self.record(),
            b"fir.field" => TypeKind::Field,
            b"fir.len" => TypeKind::Len,
            b"fir.dscope" => TypeKind::DummyScope,
            b"llvm.ptr" if self.peek() != b'<' => return Ok(Type::POINTER),
            b"llvm.ptr" => {
                TypeKind::OpaquePointer { address_space: self.within(ANGLES, Self::count)? }
            }
            [b'f', b'i', b'r', b'.', name @ ..] if name != b"void" => {
                self.within(ANGLES, |p| p.fir_type(name, start))?
            }
            _ if name.contains(&b'.') => {
                if self.rest().starts_with(b"<") {
                    self.angled_text()?;
                }
                TypeKind::Other(self.expand_aliases(&self.text[start..self.at], start)?.into())
            }
            _ => {
                let alias = self.known.type_aliases.get(name).copied();
                return alias.ok_or_else(|| {
                    self.error_at(start, format!("`!{}` is not defined", lossy(name)))
                });
            }
        };
        Ok(Type::new(kind))
    }

    /// What stands between the angle brackets of `!fir.NAME`.
    fn fir_type(&mut self, name: &[u8], start: usize) -> Result<TypeKind> {
        Ok(match name {
            b"ref" => self.pointer_type(PointerKind::Ref)?,
            b"ptr" => self.pointer_type(PointerKind::Ptr)?,
            b"heap" => self.pointer_type(PointerKind::Heap)?,
            b"llvm_ptr" => self.pointer_type(PointerKind::Llvm)?,
            b"box" | b"class" => TypeKind::Box {
                inner: self.ty()?,
                polymorphic: name == b"class",
                volatile: self.volatility()?,
            },
            b"array" => self.array_type()?,
            b"char" => TypeKind::Char {
                kind: self.kind_in(&[1, 2, 4])?,
                len: if self.eat(",") { self.extent()? } else { Some(1) },
            },
            b"boxchar" => TypeKind::BoxChar { kind: self.kind_in(&[1, 2, 4])? },
            b"logical" => TypeKind::Logical { kind: self.kind_in(&[1, 2, 4, 8])? },
            b"int" => {
                let bits = 8 * u32::from(self.kind_in(&[1, 2, 4, 8, 16])?);
                TypeKind::Int { bits, sign: Signedness::Signless }
            }
            b"boxproc" => TypeKind::BoxProc(self.ty()?),
            b"tdesc" => TypeKind::TypeDesc(self.ty()?),
            b"shape" => TypeKind::Shape(self.count()?),
            b"shapeshift" => TypeKind::ShapeShift(self.count()?),
            b"shift" => TypeKind::Shift(self.count()?),
            b"slice" => TypeKind::Slice(self.count()?),
            _ => {
                return Err(self
                    .error_at(start, format!("the type `!fir.{}` is not supported", lossy(name))));
            }
        })
    }

    fn pointer_type(&mut self, kind: PointerKind) -> Result<TypeKind> {
        Ok(TypeKind::Pointer { kind, pointee: self.ty()?, volatile: self.volatility()? })
    }

    fn volatility(&mut self) -> Result<bool> {
        if self.eat(",") { self.expect("volatile").map(|()| true) } else { Ok(false) }
    }

    fn kind_in(&mut self, kinds: &[u8]) -> Result<u8> {
        let start = self.position();
        let kind = Some(self.count()?).filter(|kind| kinds.contains(kind));
        kind.ok_or_else(|| self.error_at(start, format!("the kind must be one of {kinds:?}")))
    }

    fn array_type(&mut self) -> Result<TypeKind> {
        let extents = if self.eat("*") {
            self.expect(":").map(|()| Vec::new())?
        } else {
            let extents = Some(self.extents()?).filter(|extents| !extents.is_empty());
            extents.ok_or_else(|| self.expected("an extent"))?
        };
        Ok(TypeKind::Array { extents, element: self.ty()? })
    }

    fn member_name(&mut self) -> Result<(Name, Type)> {
        let name = self.name()?;
        self.expect(":")?;
        Ok((name, self.ty()?))
    }

    fn record(&mut self) -> Result<Type> {
        self.expect("<")?;
        let start = self.position();
        // The name of a DEC `STRUCTURE` keeps its slashes.
        let name = self.take_while(|byte| is_word_byte(byte) || byte == b'/');
        let (text, rest) = (self.text, self.rest());
        let ty = match self.known.types.records.get(name) {
            Some(known) => {
                let mut spellings = known.spellings.iter().map(|seen| &text[seen.clone()]);
                if let Some(seen) = spellings.find(|seen| rest.starts_with(seen)) {
                    self.at += seen.len();
                    return Ok(known.ty);
                }
                known.ty
            }
            None if name.is_empty() => return Err(self.expected("the name of a derived type")),
            None => {
                let name = self.name_from(name, start)?;
                self.known.types.declare(name)
            }
        };
        if self.eat(">") {
            return Ok(ty);
        }
        let members = self.members()?;
        self.expect(">")?;
        // Two threads must not each define half of a cycle.
        let turn = self.known.types.all_records();
        check_storage(&members.fields, ty)
            .map_err(|fault| self.error_at(start, format!("`{}` {fault}", lossy(name))))?;
        if !ty.record().is_some_and(|record| record.define(members)) {
            return Err(
                self.error_at(start, format!("`{}` had other components before", lossy(name)))
            );
        }
        drop(turn);
        if let Some(known) = self.known.types.records.get_mut(name) {
            known.spellings.truncate(KEPT_SPELLINGS - 1);
            known.spellings.insert(0, start + name.len()..self.at);
        }
        Ok(ty)
    }

    fn members(&mut self) -> Result<Members> {
        let len_parameters =
            if self.sees("(") { self.list(PARENS, Self::member_name)? } else { Vec::new() };
        let packed = self.eat("<");
        let fields =
            if self.sees("{") { self.list(BRACES, Self::member_name)? } else { Vec::new() };
        if packed {
            self.expect(">")?;
        }
        Ok(Members { len_parameters, fields, packed })
    }
}

/// The text up to the `>` that matches the first `<`, if that is near.
fn short_spelling(text: &[u8]) -> Option<&[u8]> {
    let mut depth = 0;
    for (at, byte) in text.iter().take(SHORT_TYPE_BYTES).enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' if depth == 1 => return Some(&text[..=at]),
            b'>' => depth -= 1,
            b'{' | b'\n' => break,
            _ => {}
        }
    }
    None
}

/// A record must not lie within its own fields' storage, which would make it endless. The bound on
/// depth keeps a long chain of records from costing its square.
fn check_storage(fields: &[(Name, Type)], record: Type) -> Result<(), String> {
    let mut pending: Vec<_> = fields.iter().map(|field| (field.1, 1)).collect();
    let mut seen = FxHashSet::default();
    while let Some((ty, depth)) = pending.pop() {
        if ty == record {
            return Err("contains itself".into());
        }
        if depth > TYPE_DEPTH {
            return Err(format!("holds types more than {TYPE_DEPTH} deep"));
        }
        if seen.insert(ty) {
            pending.extend(ty.held().map(|inner| (inner, depth + 1)));
        }
    }
    Ok(())
}
