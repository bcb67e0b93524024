//! How FIR's values are held while a function is emitted.
//!
//! LLVM is slow on whole aggregates, above all at -O0, so they appear only where a call or a return
//! needs one. A complex number is two scalars, and a record is a copy in memory.

use std::rc::Rc;

use firabi_ir::view::{self, View};
use firabi_ir::{Attr, AttrKind, Op, OpKind, Type, TypeKind, Value};
use inkwell::module::Linkage;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    BasicValue, BasicValueEnum, FloatValue, IntValue, PointerValue, UnnamedAddress,
};

use super::descriptors::Descriptor;
use super::function::Emitter;
use super::image::Image;
use super::memory::Place;
use super::{Emitted, Failure, Unit, limits};

#[derive(Clone)]
pub enum Val<'ctx> {
    /// A number or an address; also a descriptor, by its address.
    Scalar(BasicValueEnum<'ctx>),
    Pair([BasicValueEnum<'ctx>; 2]),
    /// An aggregate, in memory that does not change while the value is in use.
    Memory(Place<'ctx>),
    /// An aggregate that is a compile-time constant.
    Image(Rc<Image<'ctx>>),
    /// A descriptor in a global's initialiser.
    Descriptor(Rc<Descriptor<'ctx>>),
}

impl<'ctx, V: BasicValue<'ctx>> From<V> for Val<'ctx> {
    fn from(value: V) -> Self {
        Self::Scalar(value.as_basic_value_enum())
    }
}

/// Which variant of [`Val`] holds a type's values within a function.
#[derive(Clone, Copy)]
pub enum Holding {
    Scalar,
    Pair([Type; 2]),
    Aggregate,
}

impl Unit<'_, '_> {
    pub fn holding(&self, ty: Type) -> Holding {
        let is_scalar = |ty: Type| !ty.is_box() && matches!(self.holding(ty), Holding::Scalar);
        match *ty.kind() {
            TypeKind::Complex(part) => Holding::Pair([part; 2]),
            TypeKind::BoxChar { .. } => Holding::Pair([Type::POINTER, self.layouts.size_type()]),
            TypeKind::Tuple(ref members) => match members[..] {
                [first, second] if is_scalar(first) && is_scalar(second) => {
                    Holding::Pair([first, second])
                }
                _ => Holding::Aggregate,
            },
            TypeKind::Char { len: Some(1), .. } => Holding::Scalar,
            TypeKind::Char { .. } | TypeKind::Array { .. } | TypeKind::Record(_) => {
                Holding::Aggregate
            }
            _ => Holding::Scalar,
        }
    }

    pub fn pair_offsets(&self, ty: Type) -> Emitted<[u64; 2]> {
        Ok(match ty.kind() {
            TypeKind::BoxChar { .. } => [0, self.layouts.of(Type::POINTER)?.size],
            _ => [0, self.layouts.offset(ty, 1)?],
        })
    }
}

impl<'ctx> Val<'ctx> {
    pub fn scalar(&self) -> Emitted<BasicValueEnum<'ctx>> {
        match *self {
            Self::Scalar(value) => Ok(value),
            _ => Err("it needs a scalar".into()),
        }
    }

    pub fn pair(&self) -> Emitted<[BasicValueEnum<'ctx>; 2]> {
        match *self {
            Self::Pair(parts) => Ok(parts),
            _ => Err("it needs a value of two parts".into()),
        }
    }

    pub fn pointer(&self) -> Emitted<PointerValue<'ctx>> {
        self.scalar()?.try_into().map_err(|()| "it needs an address".into())
    }
}

impl<'ctx> Emitter<'_, 'ctx> {
    pub fn define(&mut self, value: Value, held: Val<'ctx>) {
        self.values[value.index()] = Some(held);
    }

    pub fn value(&self, value: Value) -> Emitted<Val<'ctx>> {
        let held = self.values[value.index()].clone();
        held.ok_or_else(|| Failure(format!("a `{}` cannot be used in this way", self.ty(value))))
    }

    pub fn int(&self, value: Value) -> Emitted<IntValue<'ctx>> {
        self.value(value)?.scalar()?.try_into().map_err(|()| "it needs an integer".into())
    }

    pub fn float(&self, value: Value) -> Emitted<FloatValue<'ctx>> {
        self.value(value)?.scalar()?.try_into().map_err(|()| "it needs a float".into())
    }

    pub fn pointer(&self, value: Value) -> Emitted<PointerValue<'ctx>> {
        self.value(value)?.pointer()
    }

    pub fn number(&self, bits: u128, ty: Type) -> Emitted<BasicValueEnum<'ctx>> {
        let llvm_type = self.unit.value_type(ty)?;
        let int_type = match (llvm_type, ty.float_kind()) {
            (BasicTypeEnum::IntType(int_type), _) => int_type,
            (_, Some(kind)) => self.unit.int_type(kind.bits())?,
            _ => return Err(Failure(format!("a number cannot be a `{ty}`"))),
        };
        let int = int_type.const_int_arbitrary_precision(&[bits as u64, (bits >> 64) as u64]);
        Ok(self.builder.build_bit_cast(int, llvm_type, "")?)
    }

    pub fn scalar_attr(&self, attr: Attr, ty: Type) -> Emitted<Val<'ctx>> {
        match *attr.kind() {
            AttrKind::Int { value, .. } if ty.float_kind().is_none() => {
                Ok(self.number(value as u128, ty)?.into())
            }
            AttrKind::Float { bits, ty: own } if own == ty => Ok(self.number(bits, ty)?.into()),
            _ => Err(Failure(format!("`{attr}` is not a value of type `{ty}`"))),
        }
    }

    /// A value of all zeros, or an undefined one.
    pub fn filled(&self, ty: Type, is_zero: bool) -> Emitted<Val<'ctx>> {
        let scalar = |ty| {
            Ok::<_, Failure>(match self.unit.value_type(ty)? {
                BasicTypeEnum::IntType(ty) if !is_zero => ty.get_undef().into(),
                BasicTypeEnum::FloatType(ty) if !is_zero => ty.get_undef().into(),
                ty => ty.const_zero(),
            })
        };
        Ok(match self.unit.holding(ty) {
            Holding::Scalar => Val::Scalar(scalar(ty)?),
            Holding::Pair([first, second]) => Val::Pair([scalar(first)?, scalar(second)?]),
            Holding::Aggregate => Val::Image(Rc::default()),
        })
    }

    pub fn string(&self, op: &Op) -> Emitted<Val<'ctx>> {
        let ty = self.ty(op.result());
        let TypeKind::Char { kind, len: Some(len) } = *ty.kind() else {
            return Err("it needs a length".into());
        };
        let view::StringLit { text, codes, .. } = op.view();
        let mut codes: Vec<u128> = match text.or(codes).map(Attr::kind) {
            Some(AttrKind::String(bytes)) if len != 1 && bytes.len() as u64 == len => {
                return Ok(Val::Image(Rc::new(Image::of_bytes(bytes.to_vec()))));
            }
            Some(AttrKind::String(bytes)) => bytes.iter().map(|&byte| byte.into()).collect(),
            Some(AttrKind::Dense(dense)) if dense.count() == len && dense.is_splat() && len > 1 => {
                self.unit.layouts.of(ty)?;
                let code = self.unit.encode(dense.scalars(), kind.into(), kind.into());
                let mut image = Image::default();
                image.write(0, kind.into(), Rc::new(Image::of_bytes(code)), len);
                return Ok(Val::Image(Rc::new(image)));
            }
            Some(AttrKind::Dense(dense)) if dense.count() == len => dense.scalars().collect(),
            Some(AttrKind::Array(codes)) => {
                codes.iter().filter_map(|code| code.as_int()).map(|code| code as u128).collect()
            }
            _ => return Err("its text does not have the length of its type".into()),
        };
        codes.truncate(len as usize);
        if len == 1 {
            return Ok(self.number(codes.first().copied().unwrap_or(0), ty)?.into());
        }
        Ok(Val::Image(Rc::new(Image::of_bytes(self.unit.encode(codes, kind.into(), kind.into())))))
    }

    /// Returns memory that holds the aggregate. The caller must not write to it.
    pub fn place_of(&self, value: &Val<'ctx>, ty: Type) -> Emitted<Place<'ctx>> {
        let layout = self.unit.layouts.of(ty)?;
        match value {
            &Val::Memory(place) => Ok(place),
            Val::Image(image) => {
                image.check_written(self.unit, layout.size)?;
                let contents = image.constant(self.unit, layout.size)?;
                let global = self.unit.llvm.add_global(contents.get_type(), None, "");
                global.set_initializer(&contents);
                global.set_constant(true);
                global.set_linkage(Linkage::Private);
                global.set_unnamed_address(UnnamedAddress::Global);
                global.set_alignment(layout.align as u32);
                Ok(Place::new(self.unit.generic_address(global), layout.align))
            }
            _ => Err(Failure(format!("a `{ty}` is needed"))),
        }
    }

    /// Packs a value into one LLVM value, for a call or a return.
    pub fn pack(&self, value: &Val<'ctx>, ty: Type) -> Emitted<BasicValueEnum<'ctx>> {
        match value {
            &Val::Scalar(value) => Ok(value),
            Val::Pair(parts) => self.structure(parts),
            _ => self.load_scalar(self.place_of(value, ty)?, self.unit.value_type(ty)?),
        }
    }

    pub fn structure(&self, members: &[BasicValueEnum<'ctx>]) -> Emitted<BasicValueEnum<'ctx>> {
        let types: Vec<_> = members.iter().map(BasicValueEnum::get_type).collect();
        let mut whole = self.unit.context.struct_type(&types, false).get_poison();
        for (&member, at) in members.iter().zip(0..) {
            whole = self.builder.build_insert_value(whole, member, at, "")?.into_struct_value();
        }
        Ok(whole.into())
    }

    pub fn unpack(&self, value: BasicValueEnum<'ctx>, ty: Type) -> Emitted<Val<'ctx>> {
        Ok(match (self.unit.holding(ty), value) {
            (Holding::Pair(_), BasicValueEnum::StructValue(whole)) => {
                let part = |at| self.builder.build_extract_value(whole, at, "");
                Val::Pair([part(0)?, part(1)?])
            }
            (Holding::Aggregate, _) => {
                let slot = self.slot(ty)?;
                self.store_scalar(value, slot)?;
                Val::Memory(slot)
            }
            _ => Val::Scalar(value),
        })
    }

    pub fn select(&self, op: &Op) -> Emitted<Val<'ctx>> {
        let view::Select { condition, yes, no } = op.view();
        let (condition, ty) = (self.int(condition)?, self.ty(op.result()));
        let choose =
            |yes: BasicValueEnum<'ctx>, no| self.builder.build_select(condition, yes, no, "");
        Ok(match (self.value(yes)?, self.value(no)?) {
            (Val::Scalar(yes), Val::Scalar(no)) => {
                let chosen = choose(yes, no)?;
                super::attributes::set_fast_math(op, chosen);
                Val::Scalar(chosen)
            }
            (Val::Pair(yes), Val::Pair(no)) => {
                Val::Pair([choose(yes[0], no[0])?, choose(yes[1], no[1])?])
            }
            (yes, no) => {
                let (yes, no) = (self.place_of(&yes, ty)?, self.place_of(&no, ty)?);
                let address = choose(yes.address.into(), no.address.into())?.into_pointer_value();
                Val::Memory(Place::new(address, yes.align.min(no.align)))
            }
        })
    }

    /// The type and byte offset of the member that an insertion or extraction names.
    fn member(&self, op: &Op, whole: Type) -> Emitted<(Type, u64)> {
        let (ty, steps) = op.member_path(whole).ok_or("it names no member")?;
        // Check that the aggregate fits the target's size limit, so that no offset can overflow.
        self.unit.layouts.of(whole)?;
        let offsets = steps.iter().map(|&(outer, index)| self.unit.layouts.offset(outer, index));
        Ok((ty, offsets.sum::<Result<_, _>>()?))
    }

    pub fn extract_value(&self, op: &Op) -> Emitted<Val<'ctx>> {
        let view::ExtractValue { aggregate, .. } = op.view();
        let (ty, offset) = self.member(op, self.ty(aggregate))?;
        match self.value(aggregate)? {
            Val::Scalar(character) => Ok(Val::Scalar(character)),
            Val::Pair(parts) => Ok(Val::Scalar(parts[usize::from(offset > 0)])),
            _ if self.is_constant => Err("it cannot be part of a global's value".into()),
            whole => self
                .view(self.offset_place(self.place_of(&whole, self.ty(aggregate))?, offset)?, ty),
        }
    }

    pub fn insert_value(&mut self, op: &Op) -> Emitted<Val<'ctx>> {
        let (aggregate, value) = match view::InsertOnRange::of(op) {
            Some(view::InsertOnRange { array, value, .. }) => (array, value),
            None => {
                let view::InsertValue { aggregate, value, .. } = op.view();
                (aggregate, value)
            }
        };
        let (ty, member) = (self.ty(op.result()), self.value(value)?);
        let mut whole = self.value(aggregate)?;
        let is_last_use = self.use_counts[aggregate.index()] == 1;
        if is_last_use {
            // A long chain of insertions then changes one image in place.
            self.values[aggregate.index()] = None;
        }
        if let (Val::Image(image), true) =
            (&mut whole, self.is_constant || op.kind == OpKind::InsertOnRange)
        {
            self.insert_constant(op, Rc::make_mut(image), &member)?;
            return match image.weight() > limits::constant_pieces(self.values.len()) {
                true => Err("its value repeats itself in too many separate pieces".into()),
                false => Ok(whole),
            };
        }
        let (member_type, offset) = self.member(op, ty)?;
        match &mut whole {
            Val::Scalar(character) => *character = member.scalar()?,
            Val::Pair(parts) => parts[usize::from(offset > 0)] = member.scalar()?,
            _ => {
                let is_own =
                    is_last_use && self.body.defined_as(aggregate, OpKind::InsertValue).is_some();
                let slot = if is_own {
                    self.place_of(&whole, ty)?
                } else {
                    self.copy_to_slot(&whole, ty)?
                };
                self.store(&member, member_type, self.offset_place(slot, offset)?)?;
                whole = Val::Memory(slot);
            }
        }
        Ok(whole)
    }

    fn insert_constant(&self, op: &Op, image: &mut Image<'ctx>, member: &Val<'ctx>) -> Emitted<()> {
        let whole = self.ty(op.result());
        let Some(view::InsertOnRange { range, .. }) = view::InsertOnRange::of(op) else {
            let (ty, offset) = self.member(op, whole)?;
            image.write(offset, self.unit.layouts.of(ty)?.size, self.image_of(member, ty)?, 1);
            return Ok(());
        };
        self.unit.layouts.of(whole)?;
        let bounds = range.as_ints().unwrap_or_default();
        let position = |end: usize| {
            let dimensions = bounds.chunks(2).zip(whole.extents()).rev();
            dimensions
                .fold(0, |outer, (pair, extent)| outer * extent.unwrap_or(0) + pair[end] as u64)
        };
        let size = self.unit.layouts.of(whole.element())?.size;
        let count = (position(1) + 1).saturating_sub(position(0));
        image.write(position(0) * size, size, self.image_of(member, whole.element())?, count);
        Ok(())
    }
}
