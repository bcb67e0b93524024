//! `array-intrinsics`: `pack`, `spread`, `findloc`, `norm2` and `associated`, which flang's front end
//! does not expand.

use firabi_ir::{FloatPredicate, IntPredicate, Module, OpKind, Result, Type, TypeKind};

use super::derived_types::{DerivedTypes, Handling};
use super::records::unshare;
use super::{Call, Replaced, replace_calls};
use crate::build::floats::can_imitate_library;
use crate::build::{Array, Dimension, Term};
use crate::context::Context;
use crate::flang::runtime::{Entry, Parameter};

const ENTRIES: &[Entry] = &[
    Entry::Pack,
    Entry::Spread,
    Entry::Findloc,
    Entry::FindlocDim,
    Entry::Norm2_4,
    Entry::Norm2_8,
    Entry::PointerIsAssociatedWith,
];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    replace_calls(module, context, ENTRIES, DerivedTypes::of, |call, types| match call.entry {
        Entry::Pack => new_array(call, types, pack),
        Entry::Spread => new_array(call, types, spread),
        Entry::Findloc | Entry::FindlocDim => findloc(call),
        Entry::PointerIsAssociatedWith => associated(call),
        _ => norm2(call),
    })
}

/// An intrinsic whose result `make` fills with elements of its first argument, given its rank.
fn new_array<'c>(
    call: &Call<'c, '_, '_>,
    types: &DerivedTypes,
    make: fn(&Call<'c, '_, '_>, &Array<'c>, usize) -> Option<Array<'c>>,
) -> Replaced<'c> {
    let ((variable, empty), source) = (call.variable(Parameter::To)?, call.array(Parameter::From)?);
    let is_alike = super::assignments::are_alike(empty.element, source.element);
    (is_alike && types.handling(source.element) != Handling::Runtime).then_some(())?;
    let result = make(call, &source, empty.rank())?;
    unshare(call.c, types, &result);
    result.store_descriptor(variable);
    Some(Vec::new())
}

fn pack<'c>(call: &Call<'c, '_, '_>, source: &Array<'c>, rank: usize) -> Option<Array<'c>> {
    let is_logical = |mask: &Array| matches!(mask.element.kind(), TypeKind::Logical { .. });
    let (c, mask) = (call.c, call.array(Parameter::Mask).filter(is_logical)?);
    (rank == 1 && mask.rank() == source.rank() && call.is_absent(Parameter::Vector))
        .then_some(())?;
    // The runtime stops the program.
    c.when(!mask.has_shape_of(source), || drop(call.ask_runtime()));
    let one_if_set = |flag: Term<'c>| flag.load(mask.element).to(Type::I1).select(c.index(1), 0);
    let count = Array::fold([&mask], &[c.index(0)], &|[flag], n| vec![n[0] + one_if_set(flag)])[0];
    // With room for one more, every element can be copied, and no branch hangs on the mask.
    let base = c.allocate((count + 1) * source.size);
    Array::fold([source, &mask], &[c.index(0)], &|[element, flag], filled| {
        c.copy_bytes(base.at(filled[0] * source.size), element, source.size);
        vec![filled[0] + one_if_set(flag)]
    });
    Some(Array { base, ..source.with_extents(&[count]) })
}

fn spread<'c>(call: &Call<'c, '_, '_>, source: &Array<'c>, rank: usize) -> Option<Array<'c>> {
    let along = usize::try_from(call.argument(Parameter::Dim).constant()? - 1).ok()?;
    (rank == source.rank() + 1 && along < rank).then_some(())?;
    let (mut repeated, zero) = (source.clone(), call.c.index(0));
    let extent = call.argument(Parameter::Copies).index().max(0);
    repeated.dimensions.insert(along, Dimension { lower: zero, extent, stride: zero });
    let extents: Vec<_> = repeated.dimensions.iter().map(|it| it.extent).collect();
    let result = source.with_extents(&extents).allocate_like();
    call.c.copy_elements(&result, &repeated);
    Some(result)
}

/// In a vector of integers or reals, with no mask.
fn findloc<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let (c, (variable, empty)) = (call.c, call.variable(Parameter::To)?);
    let (array, wanted) = (call.array(Parameter::From)?, call.array(Parameter::Wanted)?);
    let (ty, is_backwards) = (array.element, call.argument(Parameter::Back).constant()? != 0);
    let has_dim = call.entry == Entry::FindlocDim;
    let is_simple = (array.rank(), wanted.rank(), empty.rank()) == (1, 0, usize::from(!has_dim))
        && (!has_dim || call.argument(Parameter::Dim).constant() == Some(1))
        && call.is_absent(Parameter::Mask)
        && empty.element.int_bits().is_some()
        && wanted.element == ty
        && (can_imitate_library(c.layouts.target(), ty)
            || ty.int_bits().is_some() && !ty.is_unsigned());
    is_simple.then_some(())?;
    let wanted = wanted.base.load(ty);
    let position = c.position(array.count(), is_backwards, |at| {
        let element = array.slab(at).base.load(ty);
        match ty.float_kind() {
            // An element after the match may be a signalling NaN.
            Some(_) => element.pinned().compare_floats(FloatPredicate::Oeq, wanted),
            None => element.equals(wanted),
        }
    });
    let result = empty.with_extents(&vec![c.index(1); empty.rank()]).allocate_like();
    result.base.store(position.to(empty.element));
    result.store_descriptor(variable);
    Some(Vec::new())
}

/// For scalars, which have no strides to compare.
fn associated<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let (c, target) = (call.c, call.typed(Parameter::Wanted));
    let pointer = call.array(Parameter::Object).filter(|pointer| pointer.rank() == 0)?;
    let ty = target.ty();
    let has_bytes = pointer.size.constant().is_some_and(|size| size > 0);
    (has_bytes && Array::is_known(ty, c.layouts) && ty.entity() == pointer.element).then_some(())?;
    let has_target = target.is_present();
    let is_same = || Array::of(c, target).base.index().equals(pointer.base.index());
    Some(vec![!pointer.base.is_null() & c.choose(has_target, is_same, || c.flag(true))])
}

/// The runtime's steps exactly, so as to round as it does: the largest magnitude so far, and the sum
/// of the other squares divided by its square, both in double precision. Each step is pinned, so that
/// it raises the runtime's flags and no others.
fn norm2<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let (c, array) = (call.c, call.array(Parameter::From)?);
    let is_total = call.argument(Parameter::Dim).constant() == Some(0) && array.rank() > 0;
    (is_total && can_imitate_library(c.layouts.target(), array.element)).then_some(())?;
    let [zero, one] = [0.0, 1.0].map(|value| c.float(value, Type::F64));
    let totals = Array::fold([&array], &[zero, zero], &|[element], so_far| {
        let x = element.load(array.element).pinned().to(Type::F64).unary(OpKind::AbsF);
        let (largest, sum) = (so_far[0], so_far[1]);
        let add = || {
            // LLVM would choose with `maxsd`, which signals for a quiet NaN.
            let [new, old] = [x, largest].map(|it| it.bits_as(Type::I64));
            let is_number = new.compare(IntPredicate::Ule, f64::INFINITY.to_bits().cast_signed());
            let is_larger = is_number & new.compare(IntPredicate::Ugt, old);
            let [larger, smaller] =
                [is_larger.select(x, largest), is_larger.select(largest, x)].map(Term::pinned);
            let ratio = smaller / larger;
            let square = ratio * ratio;
            let scale = is_larger.select(square, one).pinned();
            vec![larger, sum * scale + square]
        };
        c.choose_all(largest.compare_floats(FloatPredicate::Oeq, zero), || vec![x, sum], add)
    });
    let length = totals[0] * (one + totals[1].pinned()).unary(OpKind::Sqrt);
    Some(vec![length.to(array.element).pinned()])
}
