//! What memory holds before the program sets it: the values of `-finit-real` and its like, or the poison
//! that `-fcheck=undefined` looks for.

use firabi_ir::dialect::{Linkage, VariableFlags};
use firabi_ir::view::View;
use firabi_ir::{
    Attr, AttrKind, Body, Builder, FloatKind, Item, Module, Op, OpKind, Result, Rewrite, Type,
    TypeKind, Value, key, view,
};

use super::subject::{Subject, Surroundings};
use super::variables::{
    element_bytes, element_count, is_assumed_size, is_dummy, own_name, unless_absent,
};
use crate::analysis::allocations::Request;
use crate::analysis::origin::unconverted;
use crate::build::{Code, Term};
use crate::context::{Check, Context, Fillings, map_items};
use crate::flang::names::{self, Entity, FortranName};
use crate::flang::runtime::{Entry, Parameter};

/// Also in `src/llvm/runtime/poison.c`. Repeated, it is a huge real, no logical, and no UTF-8.
pub const POISON: u8 = 0xfa;

/// Of a larger variable only the start is filled, since a program may reserve far more than it touches.
/// `poison.c` has this too.
const MOST_POISON: i64 = 4 << 20;
/// A larger static variable would take this much room in the object file.
const MOST_STATIC_POISON: u64 = 1 << 16;

/// [`POISON`] in every byte of so many bits, as a signed number.
pub fn poison(bits: u32) -> i128 {
    i128::from_ne_bytes([POISON; 16]) >> (128 - bits)
}

/// What variables start as.
#[derive(Clone, Copy)]
struct Filler {
    fillings: Fillings,
    /// For the types that have no filling.
    poisons: bool,
}

impl Filler {
    fn of_components(self) -> Self {
        Self {
            fillings: if self.fillings.derived { self.fillings } else { Fillings::default() },
            ..self
        }
    }

    fn byte(self) -> Option<u8> {
        self.fillings.character.or(self.poisons.then_some(POISON))
    }

    fn real(self, kind: FloatKind, ty: Type) -> Option<Attr> {
        let Some(value) = self.fillings.real else {
            let bits = poison(128) as u128 >> (128 - kind.bits());
            return self.poisons.then(|| Attr::new(AttrKind::Float { bits, ty }));
        };
        let bits_of = |value| match *Attr::float(value, ty).kind() {
            AttrKind::Float { bits, .. } => bits,
            _ => 0,
        };
        // A signalling NaN has the next bit in the place of the one that makes it quiet.
        let signalling = bits_of(f64::INFINITY) | (bits_of(f64::NAN) ^ bits_of(f64::INFINITY)) >> 1;
        Some(Attr::new(AttrKind::Float {
            bits: if self.fillings.signals { signalling } else { bits_of(value) },
            ty,
        }))
    }

    fn scalar(self, b: &mut Builder, ty: Type) -> Option<Value> {
        Some(match *ty.kind() {
            TypeKind::Int { bits, .. } => {
                let filling =
                    self.fillings.integer.map(|it| i128::from(it) << (128 - bits) >> (128 - bits));
                let value = b.int(filling.or(self.poisons.then(|| poison(bits)))?, Type::int(bits));
                b.convert(value, ty)
            }
            TypeKind::Float(kind) => {
                b.value(view::Constant { value: self.real(kind, ty)? }.build(), ty)
            }
            TypeKind::Complex(part) => {
                let part = self.scalar(b, part)?;
                b.aggregate(&[part, part], ty)
            }
            TypeKind::Logical { .. } => {
                let value = b.int(self.fillings.logical?.into(), Type::I1);
                b.convert(value, ty)
            }
            _ => return None,
        })
    }

    /// The initial value of a global, or of a part of one.
    fn constant(self, b: &mut Builder, ty: Type) -> Option<Value> {
        Some(match ty.kind() {
            &TypeKind::Char { kind: 1, len: Some(len) } => {
                let text = Some(Attr::string(vec![self.byte()?; len as usize]));
                b.value(view::StringLit { text, codes: None, size: Some(len) }.build(), ty)
            }
            TypeKind::Array { extents, element } => {
                let last =
                    |extent: &Option<u64>| Some([0, extent.filter(|&it| it > 0)? as i64 - 1]);
                let range = Attr::int_array(
                    Type::INDEX,
                    extents.iter().map(last).collect::<Option<Vec<_>>>()?.concat(),
                );
                let (value, array) = (self.constant(b, *element)?, b.op(OpKind::ZeroBits, &[], ty));
                b.value(view::InsertOnRange { array, value, range }.build(), ty)
            }
            TypeKind::Record(record) if !record.is_c_pointer() => {
                let field = |&(_, ty): &(_, Type)| {
                    self.of_components()
                        .constant(b, ty)
                        .unwrap_or_else(|| b.op(OpKind::ZeroBits, &[], ty))
                };
                let fields: Vec<_> = record.fields().iter().map(field).collect();
                b.aggregate(&fields, ty)
            }
            _ => self.scalar(b, ty)?,
        })
    }

    fn fills(self, ty: Type) -> bool {
        let Fillings { integer, real, logical, character, .. } = self.fillings;
        match ty.element().kind() {
            TypeKind::Int { .. } => integer.is_some(),
            TypeKind::Float(_) | TypeKind::Complex(_) => real.is_some(),
            TypeKind::Logical { .. } => logical.is_some(),
            TypeKind::Char { .. } => character.is_some(),
            TypeKind::Record(record) => {
                !record.is_c_pointer()
                    && record.fields().iter().any(|it| self.of_components().fills(it.1))
            }
            _ => false,
        }
    }

    /// Stores the fillings in so many bytes of elements.
    fn store(self, c: &Code, address: Term, ty: Type, bytes: Term) {
        let element = match *ty.element().kind() {
            TypeKind::Char { kind, .. } => Type::int(8 * u32::from(kind)),
            _ => ty.element(),
        };
        let Some(size) = c
            .layouts
            .of(element)
            .ok()
            .map(|it| it.size as i64)
            .filter(|&it| it > 0 && self.fills(ty))
        else {
            return;
        };
        c.repeat(bytes / size, |at| {
            let place = c.term(address.value).at(at * size).to(element.reference());
            if let Some(record) = element.record() {
                for (index, &(_, field)) in record.fields().iter().enumerate() {
                    let (Ok(layout), Ok(offset)) =
                        (c.layouts.of(field), c.layouts.offset(element, index as u64))
                    else {
                        continue;
                    };
                    self.of_components().store(
                        c,
                        place.at(c.index(offset as i64)),
                        field,
                        c.index(layout.size as i64),
                    );
                }
            } else if element != ty.element() {
                place.store(c.int((self.fillings.character.unwrap_or(0)).into(), element));
            } else if let Some(value) = c.build(|b| self.scalar(b, element)) {
                place.store(c.term(value));
            }
        });
    }
}

/// flang gives `fir.zero_bits` to whatever has no initial value.
pub fn fill_statics(module: &mut Module, context: &Context) -> Result<()> {
    let checks = &context.options.checks;
    let fill = |item: &mut Item| {
        let Item::Global(global) = item else { return Ok(()) };
        let is_variable = FortranName::in_source(global.name.as_str())
            .is_some_and(|it| it.entity == Entity::Variable)
            && global.known_linkage() != Some(Linkage::Common)
            && !global.attrs.holds(key::CUDA_DATA);
        let is_small = context.layouts.of(global.ty).is_ok_and(|it| it.size <= MOST_STATIC_POISON);
        let (ty, filler) = (
            global.ty,
            Filler { fillings: checks.fillings, poisons: checks.has(Check::Undefined) && is_small },
        );
        if !is_variable && !global.name.as_str().ends_with(".DerivedInit") {
            return Ok(());
        }
        global.body.rewrite(|b, id| {
            let part = Some(&b.body[id])
                .filter(|op| op.kind == OpKind::ZeroBits)
                .map(|op| b.ty(op.result()));
            let filler = if part == Some(ty) { filler } else { filler.of_components() };
            let value = part
                .filter(|&it| filler.poisons || filler.fills(it))
                .and_then(|it| filler.constant(b, it));
            Ok(value.map_or(Rewrite::Keep, |value| b.replace(id, &[value])))
        })
    };
    map_items(module, fill).map(drop)
}

fn fill_with_poison(c: &Code, address: Term, bytes: Term) {
    c.fill_bytes(address, c.index(POISON.into()), bytes.min(MOST_POISON));
}

fn allocated_bytes<'c>(c: &'c Code, allocation: &Op) -> Option<Term<'c>> {
    let request = c.read(|body| Request::of(body, allocation, c.layouts)).ok()?;
    Some(c.value(|b| request.size(b)).index())
}

/// It comes straight after the slot is made, so any default values come later.
pub fn fill_locals(subject: &mut Subject) -> Result<()> {
    let (filler, poisons) = (
        Filler { fillings: subject.checks.fillings, poisons: false },
        subject.checks.has(Check::Undefined),
    );
    let plans = subject.plan(|_, _, op| {
        let ty = op.try_view::<view::Allocation>().filter(|_| op.kind == OpKind::Alloca)?.ty;
        own_name(op.attrs.read(key::UNIQUE_NAME))?;
        (!ty.is_box() && !ty.is_address() && (poisons || filler.fills(ty))).then_some(ty)
    });
    subject.after(plans, |c, op, ty| {
        let (Some(bytes), address) = (allocated_bytes(c, op), c.term(op.result())) else { return };
        poisons.then(|| fill_with_poison(c, address, bytes));
        filler.store(c, address, ty, bytes);
    })
}

/// Whether nothing in a type has a default value, or has to be finalised or freed.
fn is_plain(ty: Type, surroundings: &Surroundings) -> bool {
    match ty.element().record() {
        Some(record) => {
            surroundings.plain_types.contains(&ty.element())
                && record.fields().iter().all(|it| is_plain(it.1, surroundings))
        }
        None => {
            matches!(ty.element().kind(), TypeKind::Char { .. } | TypeKind::Logical { .. })
                || ty.element().is_number()
        }
    }
}

enum Fresh {
    Allocation,
    /// The address of the descriptor that the runtime has allocated.
    Described(Value),
    Variable,
}

fn fresh_memory(body: &Body, op: &Op, subject: &Subject) -> Option<Fresh> {
    let is_plain = |ty: Type| !ty.is_polymorphic() && is_plain(ty.entity(), subject.surroundings);
    if op.kind == OpKind::AllocMem {
        return op
            .attrs
            .read(key::UNIQUE_NAME)
            .is_some_and(names::is_allocate_statement)
            .then_some(Fresh::Allocation);
    }
    if let Some(entry @ (Entry::AllocatableAllocate | Entry::PointerAllocate)) =
        Entry::called_by(body, op)
    {
        let variable = unconverted(body, entry.argument(op, Parameter::To));
        let is_device = body.defining_op(variable).is_some_and(|it| it.attrs.holds(key::CUDA_DATA));
        return body
            .ty(variable)
            .pointee()
            .filter(|&it| is_plain(it) && !is_device)
            .map(|_| Fresh::Described(variable));
    }
    let declare: view::Declare = op.try_view()?;
    let ty = body.ty(declare.address);
    let is_direct = !ty.pointee().is_some_and(Type::is_box)
        && ty.rank().is_some()
        && !op.attrs.holds(key::CUDA_DATA);
    let is_output = is_dummy(&declare)
        && declare.flags.contains(VariableFlags::INTENT_OUT)
        && !is_assumed_size(body, declare.shape);
    (is_direct && is_output && is_plain(ty)).then_some(Fresh::Variable)
}

/// What `allocate` gives, and each `intent(out)` argument.
pub fn poison_fresh_memory(subject: &mut Subject) -> Result<()> {
    let poison_described = |c: &Code, descriptor: Term| {
        let slot = c.slot(descriptor.ty());
        slot.store(c.term(descriptor.value));
        c.call("firabi_poison", &[slot.bytes()], &[]);
    };
    subject.after(subject.plan(|body, _, op| fresh_memory(body, op, subject)), |c, op, fresh| {
        match fresh {
            Fresh::Allocation => allocated_bytes(c, op)
                .into_iter()
                .for_each(|bytes| fill_with_poison(c, c.term(op.result()), bytes)),
            Fresh::Described(variable) => c.when(c.term(op.result()).equals(0), || {
                poison_described(c, c.term(variable).get())
            }),
            Fresh::Variable => unless_absent(c, op, || {
                let (view::Declare { shape, lengths, .. }, variable) =
                    (op.view(), c.term(op.result()));
                if variable.ty().is_box() {
                    poison_described(c, variable);
                } else if let Some(bytes) = element_bytes(c, variable.ty(), lengths) {
                    fill_with_poison(c, variable, bytes * element_count(c, shape));
                }
            }),
        }
    })
}
