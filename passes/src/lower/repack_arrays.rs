//! `repack-arrays`: `fir.pack_array` copies an array that has gaps into a temporary, and
//! `fir.unpack_array` copies it back.

use firabi_ir::view::View;
use firabi_ir::{IntPredicate, Module, OpKind, Result, Type, TypeKind, key, view};

use crate::build::expansion::expand;
use crate::build::slots::array_allocation;
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::runtime::Entry;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_wanted = |kind| matches!(kind, OpKind::PackArray | OpKind::UnpackArray);
    expand(module, context, is_wanted, |c, op| {
        let packing: Option<view::PackArray> = op.try_view();
        let array = c.term(
            packing.as_ref().map_or_else(|| op.view::<view::UnpackArray>().array, |it| it.array),
        );
        if !matches!(array.ty().rank(), Some(1..)) {
            return Err(op.location.error("only an array of known rank can be repacked"));
        }
        // This attribute names reasons why a copy may be unsafe, and not copying is always right.
        let may_copy = !op.attrs.holds(key::SAFETY_TESTS);
        if packing.is_none() && may_copy {
            unpack(c, op.view());
        }
        Ok(packing.map(|packing| if may_copy { pack(c, packing) } else { array }))
    })
}

fn pack<'c>(c: &'c Code, op: view::PackArray) -> Term<'c> {
    let array = c.term(op.array);
    let copy = || {
        let temporary = temporary_like(c, array, op.on_stack && !is_untyped(array.ty()));
        if !op.no_copy {
            copy_elements(c, temporary, array);
        }
        temporary
    };
    let copy_if_needed = || {
        let test = view::IsContiguous { descriptor: op.array, innermost: op.innermost };
        let has_gaps =
            c.make(test.build(), Type::I1).select(c.flag(false), data_address(array).is_present());
        c.choose(has_gaps, copy, || array)
    };
    c.choose(array.is_present(), copy_if_needed, || array)
}

fn unpack(c: &Code, op: view::UnpackArray) {
    let (temporary, array) = (c.term(op.temporary), c.term(op.array));
    c.when(array.is_present(), || {
        let [copy, original] = [temporary, array].map(data_address);
        c.when(copy.index().compare(IntPredicate::Ne, original.index()), || {
            if !op.no_copy {
                copy_elements(c, array, temporary);
            }
            if !op.on_stack || is_untyped(temporary.ty()) {
                c.free(copy);
            }
        });
    });
}

/// The alignment of such an array is not known, so it is left to the heap.
fn is_untyped(descriptor: Type) -> bool {
    descriptor.is_polymorphic() || descriptor.entity().element() == Type::NONE
}

fn data_address(array: Term<'_>) -> Term<'_> {
    array.query(OpKind::BoxAddr, array.ty().entity().reference())
}

fn copy_elements(c: &Code, to: Term, from: Term) {
    let arguments = [[to.untyped(), from.untyped()], c.no_position()];
    c.call_runtime(Entry::ShallowCopyDirect, arguments.as_flattened(), &[]);
}

/// A new contiguous array with the bounds, length and dynamic type of `array`.
fn temporary_like<'c>(c: &'c Code, array: Term<'c>, is_on_stack: bool) -> Term<'c> {
    let (ty, entity) = (array.ty(), array.ty().entity());
    let dimensions: Vec<_> = (0..entity.extents().len()).map(|at| array.dimension(at)).collect();
    let element_size = || array.query(OpKind::BoxElementSize, Type::INDEX);
    // An element whose size the type does not give is so many bytes or character codes.
    let (unit, units) = match *entity.element().kind() {
        _ if is_untyped(ty) => (Type::I8, Some(element_size())),
        TypeKind::Char { kind, len: None } => {
            (Type::int(8 * u32::from(kind)), Some(element_size() / i64::from(kind)))
        }
        _ => (entity.element(), None),
    };
    let factors = dimensions[1..].iter().map(|it| it.extent).chain(units);
    let count = factors.fold(dimensions[0].extent, |count, factor| count * factor);
    let kind = if is_on_stack { OpKind::Alloca } else { OpKind::AllocMem };
    let (allocation, storage_type) = array_allocation(kind, unit, count.value);
    let address = c.make(allocation, storage_type).to(entity.reference()).value;

    let bounds: Vec<_> = dimensions.iter().flat_map(|it| [it.lower, it.extent]).collect();
    let shape_type = Type::new(TypeKind::ShapeShift(dimensions.len() as u32));
    let shape = Some(c.op(OpKind::ShapeShift, &bounds, shape_type).value);
    let mold = is_untyped(ty).then_some(array.value);
    let length = units.filter(|_| mold.is_none()).map(|it| it.value);
    c.make(
        view::Embox { address, shape, slice: None, lengths: length.as_slice(), mold }.build(),
        ty,
    )
}
