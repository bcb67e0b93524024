//! `assumed-rank`: the operations that look at all of a descriptor's dimensions. The runtime does the
//! work, unless the rank is known.

use firabi_ir::{MAX_RANK, Module, OpKind, Result, Type, TypeKind, view};

use crate::build::expansion::expand;
use crate::build::{Code, Dimension, Term};
use crate::context::Context;
use crate::flang::descriptors::Ownership;
use crate::flang::runtime::Entry;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    use OpKind::{BoxTotalElements, IsAssumedSize, IsContiguousBox, ReboxAssumedRank};
    let is_wanted = |kind| {
        matches!(kind, ReboxAssumedRank | IsAssumedSize | BoxTotalElements | IsContiguousBox)
    };
    expand(module, context, is_wanted, |c, op| {
        let queried = || c.term(op.view::<view::Query>().descriptor);
        Ok(Some(match op.kind {
            ReboxAssumedRank => rebox(c, op.view(), c.result_type(op)),
            IsAssumedSize => is_assumed_size(c, queried()),
            BoxTotalElements => element_count(c, queried()),
            _ => is_contiguous(c, op.view()),
        }))
    })
}

fn rebox<'c>(c: &'c Code, op: view::ReboxAssumedRank, ty: Type) -> Term<'c> {
    let (old, source) = (c.term(op.descriptor).ty(), c.term(op.descriptor).untyped());
    let element = ty.entity().element();
    let has_other_type =
        old.pointee().unwrap_or(old).is_polymorphic() || old.entity().element() != element;
    // A null type keeps that of the source.
    let new_type = match element.record().is_some() && !ty.is_polymorphic() && has_other_type {
        true => c.type_description(element),
        false => c.op(OpKind::ZeroBits, &[], Type::NONE.reference()),
    };
    let copy = c.slot(
        Type::new(TypeKind::Array { extents: vec![None; MAX_RANK], element: Type::NONE }).boxed(),
    );
    let arguments = [
        copy.to(Type::NONE.boxed().reference()),
        source,
        new_type.to(Type::NONE.reference()),
        c.int(Ownership::of(ty) as i128, Type::I8),
        // FIR and the runtime number the choices of lower bounds alike.
        c.int(op.lower_bounds.into(), Type::I32),
    ];
    c.call_runtime(Entry::CopyAndUpdateDescriptor, &arguments, &[]);
    copy.get()
}

fn is_assumed_size<'c>(c: &'c Code, array: Term<'c>) -> Term<'c> {
    match array.ty().rank() {
        None => c.call_runtime(Entry::IsAssumedSize, &[array.untyped()], &[Type::I1])[0],
        Some(0) => c.flag(false),
        Some(rank) => array.dimension(rank - 1).extent.equals(-1),
    }
}

fn element_count<'c>(c: &'c Code, array: Term<'c>) -> Term<'c> {
    let Some(rank) = array.ty().rank() else {
        let (array, [file, line]) = (array.untyped(), c.no_position());
        return c.call_runtime(Entry::Size, &[array, file, line], &[Type::I64])[0];
    };
    (0..rank).fold(c.index(1), |count, at| count * array.dimension(at).extent)
}

/// As in the runtime, strides do not matter along an extent of one, or when there are no bytes.
fn is_contiguous<'c>(c: &'c Code, op: view::IsContiguous) -> Term<'c> {
    let array = c.term(op.descriptor);
    let ask = |entry, arguments: &[Term]| c.call_runtime(entry, arguments, &[Type::I1])[0];
    let dimensions = match array.ty().rank() {
        None if op.innermost => {
            return ask(Entry::IsContiguousUpTo, &[array.untyped(), c.int(1, Type::I32)]);
        }
        None => return ask(Entry::IsContiguous, &[array.untyped()]),
        Some(rank) => {
            if op.innermost {
                rank.min(1)
            } else {
                rank
            }
        }
    };
    let (mut bytes, mut has_no_gap) =
        (array.query(OpKind::BoxElementSize, Type::INDEX), c.flag(true));
    for Dimension { extent, stride, .. } in (0..dimensions).map(|at| array.dimension(at)) {
        has_no_gap = has_no_gap & (stride.equals(bytes) | extent.equals(1));
        bytes = bytes * extent;
    }
    has_no_gap | bytes.equals(0)
}
