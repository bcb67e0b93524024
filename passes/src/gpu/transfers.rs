//! `cuf.data_transfer`: an assignment with device memory on either side.

use firabi_ir::view::View;
use firabi_ir::{Builder, OpKind, Result, Type, TypeKind, Value, view};

use super::memrefs::product;
use super::runtime;
use crate::analysis::shapes::Shape;
use crate::build::callees::Callees;
use crate::build::slots::spill;
use crate::layout::Layouts;

/// Whether copying its bytes would leave the data behind.
pub fn holds_descriptor(ty: Type) -> bool {
    let fields = ty.element().record().map_or(&[][..], |record| record.fields());
    ty.is_box() || fields.iter().any(|field| firabi_ir::recurse(|| holds_descriptor(field.1)))
}

pub fn lower(
    b: &mut Builder,
    callees: &mut Callees,
    op: &view::CufDataTransfer,
    layouts: &Layouts,
) -> Result<()> {
    let (mut from, to) = (op.from, op.to);
    let element = b.ty(to).entity().element();
    if !b.ty(from).is_box() && b.ty(from).pointee().is_none() {
        let value = b.convert(from, element);
        from = spill(b, value, 1);
    }
    let source = b.ty(from).entity().element();
    if source != element || holds_descriptor(element) || element.has_dynamic_size() {
        return Err(b.location.error(format!(
            "a transfer from `{source}` to `{element}` is not supported: it needs one type of \
             fixed size on both sides, with no allocatable or pointer components"
        )));
    }
    let size = layouts.of(element).map_err(|error| error.at(b.location))?.size;
    // To the runtime, each element is only a string of bytes.
    let bytes = Type::new(TypeKind::Char { kind: 1, len: Some(size) });
    let (to, from) = (describe(b, to, bytes, op)?, describe(b, from, bytes, op)?);
    runtime::transfer(b, callees, to, from);
    Ok(())
}

/// A descriptor for one side of `transfer`.
fn describe(
    b: &mut Builder,
    side: Value,
    bytes: Type,
    transfer: &view::CufDataTransfer,
) -> Result<Value> {
    let ty = b.ty(side);
    match ty.pointee() {
        None => Ok(side),
        Some(pointee) if pointee.is_box() => Ok(b.load(side)),
        Some(_) if ty.rank() == Some(0) => {
            let address = b.convert(side, bytes.reference());
            Ok(b.op(OpKind::Embox, &[address], bytes.boxed()))
        }
        Some(pointee) => {
            let count = element_count(b, pointee, transfer)?;
            let shape = Some(b.op(OpKind::Shape, &[count], Type::new(TypeKind::Shape(1))));
            let array = Type::array(bytes, None);
            let address = b.convert(side, array.reference());
            Ok(b.value(
                view::Embox { address, shape, slice: None, lengths: &[], mold: None }.build(),
                array.boxed(),
            ))
        }
    }
}

/// Both sides have one shape. flang states it unless the type of one of them does.
fn element_count(b: &mut Builder, array: Type, transfer: &view::CufDataTransfer) -> Result<Value> {
    let sides = [transfer.from, transfer.to].map(|side| b.ty(side).entity());
    let is_fixed = |ty: &Type| !ty.extents().is_empty() && !ty.has_dynamic_size();
    if let Some(fixed) = std::iter::once(array).chain(sides).find(is_fixed) {
        return product(b, 1, fixed.extents(), &[]);
    }
    let shape = transfer.shape.and_then(|shape| Shape::of(b.body, shape));
    let extents = (shape.map(|shape| shape.extents).filter(|extents| !extents.is_empty()))
        .ok_or_else(|| b.location.error("this transfer does not say how large its arrays are"))?;
    product(b, 1, &vec![None; extents.len()], &extents)
}
