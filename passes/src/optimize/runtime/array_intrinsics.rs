//! `array-intrinsics`: `pack`, `spread`, `findloc`, `norm2` and `associated`, which flang's front end
//! does not expand.

use firabi_ir::{FloatPredicate, IntPredicate, Module, OpKind, Result, Type, TypeKind};

use super::derived_types::{DerivedTypes, Handling};
use super::records::unshare;
use super::{Call, Entry, Replaced, is_wanted, replace_calls};
use crate::optimize::code::{Array, Dimension, Term};
use crate::support::Context;
use crate::support::floats::{Flags, can_imitate_library};

const ENTRIES: &[Entry] = &[
    ("Pack", "adddai"),
    ("Spread", "adiiai"),
    ("Findloc", "addiaidi"),
    ("FindlocDim", "addiiaidi"),
    ("Norm2_4", "daii:f"),
    ("Norm2_8", "daii:f"),
    ("PointerIsAssociatedWith", "dd:i"),
];

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    if !is_wanted(module, context, ENTRIES) {
        return Ok(());
    }
    let types = &DerivedTypes::of(module, context.layouts);
    replace_calls(
        module,
        context,
        ENTRIES,
        |_| (),
        |call, ()| match call.entry {
            "Pack" => new_array(call, types, pack),
            "Spread" => new_array(call, types, spread),
            "Findloc" | "FindlocDim" => findloc(call),
            "PointerIsAssociatedWith" => associated(call),
            _ => norm2(call),
        },
    )
}

/// An intrinsic whose result `make` fills with elements of its first argument, given its rank.
fn new_array<'c>(
    call: &Call<'c, '_, '_>,
    types: &DerivedTypes,
    make: fn(&Call<'c, '_, '_>, &Array<'c>, usize) -> Option<Array<'c>>,
) -> Replaced<'c> {
    let ((variable, empty), source) = (call.variable(0)?, call.array(1)?);
    let is_alike = super::assignments::are_alike(empty.element, source.element);
    (is_alike && types.handling(source.element) != Handling::Runtime).then_some(())?;
    let result = make(call, &source, empty.rank())?;
    unshare(call.c, types, &result);
    result.store_descriptor(variable);
    Some(Vec::new())
}

fn pack<'c>(call: &Call<'c, '_, '_>, source: &Array<'c>, rank: usize) -> Option<Array<'c>> {
    let is_logical = |mask: &Array| matches!(mask.element.kind(), TypeKind::Logical { .. });
    let (c, mask) = (call.c, call.array(2).filter(is_logical)?);
    (rank == 1 && mask.rank() == source.rank() && call.is_absent(3)).then_some(())?;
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
    let along = usize::try_from(call.argument(2).constant()? - 1).ok()?;
    (rank == source.rank() + 1 && along < rank).then_some(())?;
    let (mut repeated, zero) = (source.clone(), call.c.index(0));
    let extent = call.argument(3).index().max(0);
    repeated.dimensions.insert(along, Dimension { lower: zero, extent, stride: zero });
    let extents: Vec<_> = repeated.dimensions.iter().map(|it| it.extent).collect();
    let result = source.with_extents(&extents).allocate_like();
    call.c.copy_elements(&result, &repeated);
    Some(result)
}

/// In a vector of integers or reals, with no mask.
fn findloc<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    let (c, (variable, empty)) = (call.c, call.variable(0)?);
    let (array, wanted, last) = (call.array(1)?, call.array(2)?, call.op.operands.len() - 1);
    let (ty, is_backwards) = (array.element, call.argument(last).constant()? != 0);
    let has_dim = call.entry == "FindlocDim";
    let is_simple = (array.rank(), wanted.rank(), empty.rank()) == (1, 0, usize::from(!has_dim))
        && (!has_dim || call.argument(4).constant() == Some(1))
        && call.is_absent(last - 1)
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
    let c = call.c;
    let pointer = call.array(0).filter(|pointer| pointer.rank() == 0)?;
    let ty = call.typed(1).ty();
    let has_bytes = pointer.size.constant().is_some_and(|size| size > 0);
    (has_bytes && Array::is_known(ty, c.layouts) && ty.entity() == pointer.element).then_some(())?;
    let has_target = c.op(OpKind::IsPresent, &[call.typed(1)], Type::I1);
    let is_same = || Array::of(c, call.typed(1)).base.index().equals(pointer.base.index());
    Some(vec![!pointer.base.is_null() & c.choose(has_target, is_same, || c.flag(true))])
}

/// The runtime's steps exactly, so as to round as it does: the largest magnitude so far, and the sum
/// of the other squares divided by its square, both in double precision. Each step is pinned, so that
/// it raises the runtime's flags and no others.
fn norm2<'c>(call: &Call<'c, '_, '_>) -> Replaced<'c> {
    use OpKind::{AbsF, AddF, DivF, MulF, Sqrt};
    let (c, array) = (call.c, call.array(0)?);
    let is_total = call.argument(3).constant() == Some(0) && array.rank() > 0;
    (is_total && can_imitate_library(c.layouts.target(), array.element)).then_some(())?;
    let [zero, one] = [0.0, 1.0].map(|value| c.value(|b| b.float(value, Type::F64)));
    let unary = |kind, x: Term<'c>| c.value(|b| Flags::NONE.op(b, kind, &[x.value]));
    let totals = Array::fold([&array], &[zero, zero], &|[element], so_far| {
        let x = unary(AbsF, element.load(array.element).pinned().to(Type::F64));
        let (largest, sum) = (so_far[0], so_far[1]);
        let add = || {
            // LLVM would choose with `maxsd`, which signals for a quiet NaN.
            let [new, old] = [x, largest].map(|it| c.op(OpKind::Bitcast, &[it], Type::I64));
            let is_number = new.compare(IntPredicate::Ule, f64::INFINITY.to_bits().cast_signed());
            let is_larger = is_number & new.compare(IntPredicate::Ugt, old);
            let [larger, smaller] =
                [is_larger.select(x, largest), is_larger.select(largest, x)].map(Term::pinned);
            let ratio = smaller.binary(DivF, larger);
            let square = ratio.binary(MulF, ratio);
            let scale = is_larger.select(square, one).pinned();
            vec![larger, sum.binary(MulF, scale).binary(AddF, square)]
        };
        c.choose_all(largest.compare_floats(FloatPredicate::Oeq, zero), || vec![x, sum], add)
    });
    let length = totals[0].binary(MulF, unary(Sqrt, one.binary(AddF, totals[1].pinned())));
    Some(vec![length.to(array.element).pinned()])
}
