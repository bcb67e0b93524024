//! `cuf.data_transfer`: an assignment with device memory on either side.

use firabi_ir::dialect::CudaData;
use firabi_ir::view::View;
use firabi_ir::{Attr, Op, OpKind, Result, Type, TypeKind, key, view};

use super::residences::{Residences, is_out_of_reach};
use crate::analysis::shapes::Shape;
use crate::build::{Code, Term};
use crate::flang::descriptors::Ownership;

/// Which sides of an assignment the host is known to reach without the driver.
#[derive(Clone, Copy)]
pub struct Sides {
    pub to_host: bool,
    pub from_host: bool,
}

impl Sides {
    pub const UNKNOWN: Self = Self { to_host: false, from_host: false };

    /// As the support code takes it.
    pub fn number<'c>(self, c: &'c Code) -> Term<'c> {
        c.index(i64::from(self.to_host) | i64::from(self.from_host) << 1)
    }
}

/// Whether copying its bytes would leave the data behind.
pub fn holds_descriptor(ty: Type) -> bool {
    let fields = ty.element().record().map_or(&[][..], |record| record.fields());
    ty.is_box() || fields.iter().any(|field| firabi_ir::recurse(|| holds_descriptor(field.1)))
}

/// Whether this is the type of an allocatable's address.
pub fn is_allocatable(ty: Type) -> bool {
    ty.pointee().is_some_and(|it| Ownership::of(it) == Ownership::Allocatable)
}

pub fn lower(c: &Code, op: &Op, places: &Residences) -> Result<()> {
    let transfer: view::CufDataTransfer = op.view();
    let (mut from, to) = (c.term(transfer.from), c.term(transfer.to));
    if !from.ty().is_box() && from.ty().pointee().is_none() {
        let value = from.to(to.ty().entity().element());
        from = c.slot(value.ty());
        from.store(value);
    }
    let kind = op.attrs.read(key::TRANSFER_KIND).and_then(Attr::body).unwrap_or("");
    let sides = Sides {
        to_host: kind.ends_with("_host") && !places.is_out_of_reach(transfer.to),
        from_host: kind.starts_with("host_") && !places.is_out_of_reach(transfer.from),
    };
    let place = places.get(transfer.to).or((!sides.to_host).then_some(CudaData::Device));
    check_types(c, to, from)?;
    let from = match declared_shape(c, from).filter(|_| is_allocatable(to.ty())) {
        Some(shape) => embox(c, from, from.ty().entity(), shape),
        None => describe(c, from, &transfer)?,
    };
    assign(c, describe(c, to, &transfer)?, from, place, sides)
}

fn check_types(c: &Code, to: Term, from: Term) -> Result<()> {
    let [element, source] = [to, from].map(|side| side.ty().entity().element());
    if source != element || holds_descriptor(element) || element.has_dynamic_size() {
        return c.refuse(format!(
            "a transfer from `{source}` to `{element}` is not supported: it needs one type of \
             fixed size on both sides, with no allocatable or pointer components"
        ));
    }
    Ok(())
}

/// Each side is a descriptor or the address of one. `place` is where `to` is.
pub fn assign(c: &Code, to: Term, from: Term, place: Option<CudaData>, sides: Sides) -> Result<()> {
    let (to, from) = (c.term(to.value), c.term(from.value));
    check_types(c, to, from)?;
    let sides = Sides { to_host: sides.to_host && !place.is_some_and(is_out_of_reach), ..sides };
    let copy = || _ = c.cuda("transfer", &[to.untyped(), from.untyped(), sides.number(c)], &[]);
    if is_allocatable(to.ty()) {
        c.when(!reallocate(c, to, from, place, sides), copy);
    } else {
        copy();
    }
    Ok(())
}

/// Does the whole assignment if the allocatable must be given another shape, and says whether it has.
pub fn reallocate<'c>(
    c: &'c Code,
    to: Term<'c>,
    from: Term<'c>,
    place: Option<CudaData>,
    sides: Sides,
) -> Term<'c> {
    let arguments = [to, c.cuda_memory(place), from.untyped(), sides.number(c)];
    !c.cuda("reallocate", &arguments, &[Type::I32])[0].equals(0)
}

/// The bounds of an array that has no descriptor.
fn declared_shape<'c>(c: &'c Code, array: Term) -> Option<Term<'c>> {
    let ty = array.ty().pointee().filter(|it| !it.is_box() && !it.extents().is_empty())?;
    let declared = c.read(|body| body.made_by::<view::Declare>(array.value)?.shape);
    declared.map(|shape| c.term(shape)).or_else(|| {
        let extents = ty.extents().iter().map(|it| Some(c.index((*it)? as i64)));
        Some(shape_of(c, &extents.collect::<Option<Vec<_>>>()?))
    })
}

fn shape_of<'c>(c: &'c Code, extents: &[Term]) -> Term<'c> {
    c.op(OpKind::Shape, extents, Type::new(TypeKind::Shape(extents.len() as _)))
}

fn embox<'c>(c: &'c Code, address: Term, array: Type, shape: Term) -> Term<'c> {
    let (address, shape) = (address.to(array.reference()).value, Some(shape.value));
    c.make(
        view::Embox { address, shape, slice: None, lengths: &[], mold: None }.build(),
        array.boxed(),
    )
}

/// One side of `transfer`, as a descriptor or the address of one.
fn describe<'c>(c: &'c Code, side: Term<'c>, transfer: &view::CufDataTransfer) -> Result<Term<'c>> {
    let Some(data) = side.ty().pointee().filter(|it| !it.is_box()) else { return Ok(side) };
    if data.extents().is_empty() {
        return Ok(c.op(OpKind::Embox, &[side.to(data.reference())], data.boxed()));
    }
    let types =
        [data].into_iter().chain([transfer.from, transfer.to].map(|it| c.term(it).ty().entity()));
    // Both sides have one shape. flang states it unless the type of one of them does.
    let fixed = types.into_iter().find(|ty| !ty.extents().is_empty() && !ty.has_dynamic_size());
    let stated = transfer.shape.and_then(|shape| c.read(|body| Shape::of(body, shape)));
    let extents: Vec<_> = match (fixed, stated) {
        (Some(fixed), _) => {
            fixed.extents().iter().flatten().map(|&it| c.index(it as i64)).collect()
        }
        (None, Some(shape)) if !shape.extents.is_empty() => c.terms(&shape.extents),
        _ if let Some(shape) = declared_shape(c, side) => return Ok(embox(c, side, data, shape)),
        _ => return c.refuse("this transfer does not say how large its arrays are"),
    };
    let array = TypeKind::Array { extents: vec![None; extents.len()], element: data.element() };
    Ok(embox(c, side, Type::new(array), shape_of(c, &extents)))
}
