//! What each operation requires beyond its signature, which the verifier has already checked.

use crate::op::DYNAMIC_INDEX;
use crate::{
    Attr, AttrKind, Body, FloatPredicate, IntPredicate, Op, OpKind, Region, Type, TypeKind, Value,
};

type Checked = Result<(), String>;

fn require(holds: bool, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

fn expect(what: &str, found: Type, wanted: Type) -> Checked {
    match found == wanted {
        true => Ok(()),
        false => Err(format!("{what} has type `{found}`, but `{wanted}` is needed")),
    }
}

pub fn same_types(body: &Body, op: &Op) -> Checked {
    let wanted = body.ty(op.result());
    op.operands.iter().try_for_each(|&value| expect("an operand", body.ty(value), wanted))
}

pub fn like_first(body: &Body, op: &Op) -> Checked {
    expect("the result", body.ty(op.result()), body.ty(op.operands[0]))
}

pub fn comparison(body: &Body, op: &Op) -> Checked {
    let is_known = match op.kind {
        OpKind::CmpI => IntPredicate::of(op).is_some(),
        _ => FloatPredicate::of(op).is_some(),
    };
    require(is_known, "its predicate is not a comparison")?;
    expect("the second operand", body.ty(op.operands[1]), body.ty(op.operands[0]))
}

pub fn select(body: &Body, op: &Op) -> Checked {
    let wanted = body.ty(op.result());
    op.operands[1..].iter().try_for_each(|&value| expect("a choice", body.ty(value), wanted))
}

pub fn bitcast(body: &Body, op: &Op) -> Checked {
    let [from, to] = [op.operands[0], op.result()].map(|value| {
        body.ty(value).int_bits().or(body.ty(value).float_kind().map(|kind| kind.bits()))
    });
    require(from.is_some() && from == to, "it needs two numbers of one width")
}

pub fn complex_parts(body: &Body, op: &Op) -> Checked {
    let part = |value: Value| body.ty(value).complex_part().unwrap_or(body.ty(value));
    op.operands.iter().try_for_each(|&value| expect("a part", part(value), part(op.result())))
}

pub fn constant(body: &Body, op: &Op) -> Checked {
    match op.attrs.get("value").map(Attr::kind) {
        Some(&AttrKind::Int { ty, .. } | &AttrKind::Float { ty, .. }) => {
            expect("the value", ty, body.ty(op.result()))
        }
        _ => Err("its value must be an integer or a float".into()),
    }
}

pub fn string_lit(body: &Body, op: &Op) -> Checked {
    let &TypeKind::Char { kind, len: Some(_) } = body.ty(op.result()).kind() else {
        return Err("its result must be a character type of known length".into());
    };
    let fits = match op.attrs.get("value").or(op.attrs.get("xlist")).map(Attr::kind) {
        Some(AttrKind::String(_)) => kind == 1,
        Some(AttrKind::Dense(dense)) => dense.element().int_bits().is_some(),
        Some(AttrKind::Array(codes)) => codes.iter().all(|code| code.as_int().is_some()),
        _ => false,
    };
    require(fits, "its value must be a string or a list of character codes, to suit its kind")
}

pub fn allocation(body: &Body, op: &Op) -> Checked {
    let ty = op.attrs.ty("in_type").ok_or("it needs the type to allocate")?;
    expect("the storage", body.ty(op.result()).pointee().unwrap_or(Type::NONE), ty)?;
    let unknown = ty.extents().iter().filter(|extent| extent.is_none()).count();
    require(ty.rank().is_some() || ty.is_box(), "it cannot allocate an array of unknown rank")?;
    require(op.group(1).len() >= unknown, "it needs a value for each unknown extent")?;
    let needs_length = matches!(ty.element().kind(), TypeKind::Char { len: None, .. });
    require(!needs_length || !op.group(0).is_empty(), "it needs a length")
}

pub fn declare(body: &Body, op: &Op) -> Checked {
    let (from, to) = (body.ty(op.operands[0]), body.ty(op.result()));
    let is_alike =
        from == to || from.is_box() && to.is_box() || from.is_address() && to.is_address();
    require(is_alike, "its operand and result must be both addresses or both descriptors")
}

fn pointee(body: &Body, address: Value) -> Type {
    body.ty(address).pointee().unwrap_or(Type::NONE)
}

pub fn load(body: &Body, op: &Op) -> Checked {
    expect("the result", body.ty(op.result()), pointee(body, op.operands[0]))
}

pub fn store(body: &Body, op: &Op) -> Checked {
    expect("the value", body.ty(op.operands[0]), pointee(body, op.operands[1]))
}

pub fn copy(body: &Body, op: &Op) -> Checked {
    expect("the source", pointee(body, op.operands[0]), pointee(body, op.operands[1]))
}

pub fn char_convert(body: &Body, op: &Op) -> Checked {
    let is_text =
        |at| matches!(pointee(body, op.operands[at]).element().kind(), TypeKind::Char { .. });
    require(is_text(0) && is_text(2), "it converts between character strings")
}

pub fn array_coor(body: &Body, op: &Op) -> Checked {
    let rank = body.ty(op.operands[0]).rank().ok_or("it cannot index an array of unknown rank")?;
    require(op.group(3).len() == rank, "it needs one index for each dimension")?;
    for &value in op.group(1).iter().chain(op.group(2)) {
        require(shape_rank(body.ty(value)) == rank, "its shape or slice has another rank")?;
    }
    Ok(())
}

fn shape_rank(ty: Type) -> usize {
    use TypeKind::{Shape, ShapeShift, Shift, Slice};
    match *ty.kind() {
        Shape(rank) | ShapeShift(rank) | Shift(rank) | Slice(rank) => rank as usize,
        _ => 0,
    }
}

pub fn shape(body: &Body, op: &Op) -> Checked {
    let ty = body.ty(op.result());
    let per_dimension = match (op.kind, ty.kind()) {
        (OpKind::Shape, TypeKind::Shape(_)) | (OpKind::Shift, TypeKind::Shift(_)) => 1,
        (OpKind::ShapeShift, TypeKind::ShapeShift(_)) => 2,
        (OpKind::Slice, _) => {
            require(matches!(op.group(2).len(), 0 | 2), "a substring is an offset and a length")?;
            3
        }
        _ => return Err(format!("it cannot give a `{ty}`")),
    };
    require(op.group(0).len() == per_dimension * shape_rank(ty), "its operands do not fit its rank")
}

pub fn coordinate_of(_: &Body, op: &Op) -> Checked {
    let Some(listed) = op.attrs.get("field_indices") else { return Ok(()) };
    let AttrKind::IntArray { values, .. } = listed.kind() else {
        return Err("`field_indices` must be an array of integers".into());
    };
    let dynamic = values.iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    require(dynamic == op.group(1).len(), "`field_indices` does not fit its operands")
}

pub fn field_index(_: &Body, op: &Op) -> Checked {
    let record = op.attrs.ty("on_type").and_then(Type::record).ok_or("it needs a derived type")?;
    let field = op.attrs.string("field_id").unwrap_or("");
    record.field_index(field).map(drop).ok_or(format!("`{}` has no field `{field}`", record.name()))
}

pub fn member(body: &Body, op: &Op) -> Checked {
    let aggregate = body.ty(op.operands[0]);
    let (ty, _) =
        op.member_path(aggregate).ok_or_else(|| format!("`{aggregate}` has no such member"))?;
    let value = match op.kind {
        OpKind::InsertValue => like_first(body, op).map(|()| op.operands[1])?,
        _ => op.result(),
    };
    // flang inserts values whose type only resembles the member's, such as a longer descriptor.
    let found = body.ty(value);
    let resembles = found.is_address() && ty.is_address() || found.is_box() && ty.is_box();
    if resembles { Ok(()) } else { expect("the member", found, ty) }
}

pub fn insert_on_range(body: &Body, op: &Op) -> Checked {
    like_first(body, op)?;
    let array = body.ty(op.result());
    expect("the element", body.ty(op.operands[1]), array.element())?;
    let bounds = op.attrs.get("coor").and_then(Attr::as_ints).ok_or("it needs a range")?;
    let fits = |(pair, extent): (&[i64], &Option<u64>)| {
        pair.iter().all(|&at| extent.is_some_and(|extent| (at as u64) < extent))
    };
    let is_inside = !bounds.is_empty()
        && bounds.len() == 2 * array.extents().len()
        && bounds.chunks(2).zip(array.extents()).all(fits);
    require(is_inside, "its range is not inside the array")
}

fn attribute_lists(op: &Op) -> Checked {
    for (name, count) in [("arg_attrs", op.call_arguments().len()), ("res_attrs", op.results.len())]
    {
        let Some(list) = op.attrs.get(name) else { continue };
        let list = list.as_array().filter(|list| list.iter().all(|a| a.as_dictionary().is_some()));
        let length = list.ok_or(format!("`{name}` must be an array of dictionaries"))?.len();
        if length != count {
            return Err(format!("`{name}` has {length} entries, but {count} are needed"));
        }
    }
    Ok(())
}

pub fn call(body: &Body, op: &Op) -> Checked {
    if op.callee().is_none() {
        let target = op.operands.first().map(|&target| body.ty(target));
        let (inputs, results) = target.and_then(Type::signature).ok_or("it calls no function")?;
        let passed = op.call_arguments().iter().map(|&value| body.ty(value));
        let fits = passed.eq(inputs.iter().copied()) && body.types(&op.results) == results;
        require(fits, "its arguments and results do not fit the type of the function called")?;
    }
    attribute_lists(op)
}

pub fn dispatch(_: &Body, op: &Op) -> Checked {
    let position = op.attrs.int("pass_arg_pos");
    let is_inside = position.is_none_or(|at| (0..op.call_arguments().len() as i128).contains(&at));
    require(is_inside, "`pass_arg_pos` is not the position of an argument")?;
    attribute_lists(op)
}

pub fn launch(_: &Body, op: &Op) -> Checked {
    require(op.attrs.symbol("kernel").is_some(), "it names no kernel")?;
    require(
        op.group(0).len() == 3 && op.group(1).len() == 3,
        "a grid and a block have three sizes",
    )?;
    attribute_lists(op)
}

pub fn cuda_launch(_: &Body, op: &Op) -> Checked {
    require(op.callee().is_some(), "it names no kernel")?;
    require(op.group(0).len() == 3 && op.group(1).len() == 3, "a grid and a block have three sizes")
}

pub fn memref_access(body: &Body, op: &Op) -> Checked {
    let (at, value) = match op.kind {
        OpKind::MemRefLoad => (0, op.result()),
        _ => (1, op.operands[0]),
    };
    let (extents, element) = body.ty(op.operands[at]).memref().ok_or("it needs a `memref`")?;
    require(op.group(at + 1).len() == extents.len(), "it needs an index for each dimension")?;
    expect("the value", body.ty(value), element)
}

pub fn memref_extents(body: &Body, op: &Op) -> Checked {
    let (extents, _) = body.ty(op.result()).memref().ok_or("it needs a `memref`")?;
    let unknown = extents.iter().filter(|extent| extent.is_none()).count();
    require(op.call_arguments().len() == unknown, "it needs a value for each unknown extent")
}

pub fn atomic(body: &Body, op: &Op) -> Checked {
    let operation = op.atomic_operation().ok_or("its operation is not known")?;
    require(op.atomic_ordering().is_some(), "its ordering is not known")?;
    let ty = body.ty(op.operands[1]);
    let (is_integer, is_float) =
        (matches!(ty, Type::I32 | Type::I64), matches!(ty, Type::F32 | Type::F64));
    let fits = match operation {
        "xchg" => is_integer || is_float,
        _ if operation.starts_with('f') => is_float,
        _ => is_integer,
    };
    require(fits, &format!("`{operation}` cannot take a `{ty}`"))?;
    expect("the result", body.ty(op.result()), ty)
}

pub fn launch_region(body: &Body, op: &Op) -> Checked {
    require(
        op.group(0).len() == 3 && op.group(1).len() == 3,
        "a grid and a block have three sizes",
    )?;
    region(body, op.regions[0], &[Type::INDEX; 12], OpKind::GpuTerminator, &[])
}

/// Checks a region's arguments, and what its `terminator`s yield.
fn region(
    body: &Body,
    region: Region,
    arguments: &[Type],
    terminator: OpKind,
    yielded: &[Type],
) -> Checked {
    let &entry = body.blocks(region).first().ok_or("its region is empty")?;
    require(body.types(body.arguments(entry)) == arguments, "its region has the wrong arguments")?;
    for exit in body.blocks(region).iter().filter_map(|&block| body.terminator(block)) {
        if exit.successors.is_empty() && exit.kind != OpKind::Unreachable {
            if exit.kind != terminator {
                return Err(format!("its region must end in `{}`", terminator.name()));
            }
            require(body.types(&exit.operands) == yielded, "its region yields the wrong types")?;
        }
    }
    Ok(())
}

pub fn counted_loop(body: &Body, op: &Op) -> Checked {
    let initial = if op.kind == OpKind::DoLoop { op.group(4) } else { &op.operands[3..] };
    let arguments = [&[Type::INDEX][..], &body.types(initial)].concat();
    let yielded = &arguments[usize::from(!op.attrs.has("finalValue"))..];
    require(body.types(&op.results) == yielded, "its results do not fit its initial values")?;
    region(body, op.regions[0], &arguments, OpKind::Result, yielded)
}

pub fn conditional(body: &Body, op: &Op) -> Checked {
    let results = body.types(&op.results);
    region(body, op.regions[0], &[], OpKind::Result, &results)?;
    match body.blocks(op.regions[1]).is_empty() {
        true => require(results.is_empty(), "it has results, so it needs an `else`"),
        false => region(body, op.regions[1], &[], OpKind::Result, &results),
    }
}

pub fn execute_region(body: &Body, op: &Op) -> Checked {
    region(body, op.regions[0], &[], OpKind::ScfYield, &body.types(&op.results))
}

pub fn do_concurrent(body: &Body, op: &Op) -> Checked {
    let &[block] = body.blocks(op.regions[0]) else { return Err("it holds one block".into()) };
    let ends_in_loop =
        body.terminator(block).is_some_and(|end| end.kind == OpKind::DoConcurrentLoop);
    require(ends_in_loop && body.arguments(block).is_empty(), "it must end in its loop")
}

pub fn concurrent_loop(body: &Body, op: &Op) -> Checked {
    let rank = op.group(0).len();
    let is_square = rank > 0 && op.group(1).len() == rank && op.group(2).len() == rank;
    require(is_square, "it needs two bounds and a step for each index")?;
    for (name, group) in [("local_syms", 3), ("reduce_syms", 4)] {
        let symbols = op.attrs.array(name);
        let fits = symbols.len() == op.group(group).len()
            && symbols.iter().all(|symbol| symbol.as_symbol().is_some());
        require(fits, "it needs one symbol for each local or reduction variable")?;
    }
    let &[block] = body.blocks(op.regions[0]) else { return Err("it holds one block".into()) };
    let fits = body.types(body.arguments(block)) == body.types(&op.operands[2 * rank..]);
    require(fits, "its region has the wrong arguments")
}

pub fn switch(_: &Body, op: &Op) -> Checked {
    let tags = op.attrs.array("case_tags");
    require(!tags.is_empty() && tags.len() == op.successors.len(), "it needs a tag for each case")?;
    let is_valid = |tag: &Attr| match tag.kind() {
        AttrKind::Unit => true,
        AttrKind::TypeGuard { .. } => op.kind == OpKind::SelectType,
        AttrKind::Int { .. } => matches!(op.kind, OpKind::Switch | OpKind::SelectRank),
        _ => op.kind == OpKind::SelectCase,
    };
    require(tags.iter().all(is_valid), "it has a tag of the wrong kind")
}

pub fn select_case(body: &Body, op: &Op) -> Checked {
    switch(body, op)?;
    require(op.cases().is_some(), "its tags do not fit the values compared")?;
    let selector = body.ty(op.operands[0]);
    let is_ordered =
        selector.int_bits().is_some() || matches!(selector.kind(), TypeKind::Logical { .. });
    require(is_ordered, "it selects on an integer or a logical")?;
    // The cases of an unsigned selector are constants, which have no sign.
    let signless = selector.int_bits().filter(|_| selector.is_unsigned()).map(Type::int);
    let mut cases = op.group(1).iter().map(|&value| body.ty(value));
    cases.try_for_each(
        |ty| if Some(ty) == signless { Ok(()) } else { expect("a case", ty, selector) },
    )
}
