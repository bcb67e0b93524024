//! Which of the source's variables an address belongs to.

use firabi_ir::dialect::VariableFlags;
use firabi_ir::{Body, Op, OpKind, PathStep, Type, Value, view};

use crate::analysis::origin::source_of;
use crate::analysis::shapes::Shape;
use crate::build::{Code, Term};
use crate::flang::names::{self, FortranName};

/// What an address or a descriptor is part of, or another view of.
pub fn whole(body: &Body, op: &Op) -> Option<Value> {
    match op.kind {
        OpKind::ArrayCoor => Some(op.view::<view::ArrayCoor>().base),
        OpKind::CoordinateOf => Some(op.view::<view::CoordinateOf>().base),
        OpKind::If => when_present(body, op),
        _ => source_of(op),
    }
}

/// The descriptor that an operation asks for a bound or a length.
pub fn measured(op: &Op) -> Option<Value> {
    match op.kind {
        OpKind::BoxDims => Some(op.view::<view::BoxDims>().descriptor),
        OpKind::BoxElementSize => Some(op.view::<view::Query>().descriptor),
        _ => None,
    }
}

/// flang makes an optional array's descriptor again, if it is present. This gives the new one.
pub fn when_present(body: &Body, op: &Op) -> Option<Value> {
    let view::If { condition, then, .. } = op.try_view()?;
    body.defined_as(condition, OpKind::IsPresent)?;
    let &[made] = body.terminator(*body.blocks(then).first()?)?.view::<view::Yield>().values else {
        return None;
    };
    body.defined_as(made, OpKind::Rebox).map(|_| made)
}

/// The operations on the way back from a value. It goes on through the descriptors of pointers and
/// allocatables, to the variable that holds them.
pub fn ancestry(body: &Body, value: Value) -> impl Iterator<Item = &Op> {
    let step = |op: &&Op| match op.try_view() {
        Some(view::Load { address }) => body.ty(op.result()).is_box().then_some(address),
        None => whole(body, op),
    };
    let ops = std::iter::successors(body.defining_op(value), move |op| body.defining_op(step(op)?));
    // Blocks that cannot be reached may define values in a cycle.
    ops.take(body.value_count())
}

/// The declaration of the variable whose own memory this is.
pub fn variable_of(body: &Body, address: Value) -> Option<&Op> {
    ancestry(body, address)
        .take_while(|op| op.kind != OpKind::Load)
        .filter(|op| op.kind == OpKind::Declare)
        .last()
}

/// `None` for a variable that flang has made up.
pub fn own_name(unique: Option<&'static str>) -> Option<&'static str> {
    FortranName::in_source(unique?).filter(|it| it.entity != names::Entity::Label).map(|it| it.own)
}

/// Such as `grid%cells`. `None` if it is part of no variable of the user's.
pub fn name_of(body: &Body, value: Value) -> Option<String> {
    let mut components = String::new();
    for op in ancestry(body, value) {
        if let Some(view::Declare { name, .. }) = op.try_view() {
            return Some(format!("{}{components}", own_name(name)?));
        }
        if let Some(view::CoordinateOf { base, .. }) = op.try_view()
            && let [PathStep::Field(at)] = op.path()[..]
            && let Some(record) = body.ty(base).entity().element().record()
        {
            components
                .insert_str(0, &format!("%{}", names::of_component(record.fields().get(at)?.0)));
        }
    }
    None
}

/// For a procedure's own dummy argument, unless the procedure has a copy of it.
pub fn is_dummy(declare: &view::Declare) -> bool {
    declare.dummy_scope.is_some() && !declare.flags.contains(VariableFlags::VALUE)
}

pub fn is_assumed_size(body: &Body, shape: Option<Value>) -> bool {
    let last = shape.and_then(|it| Shape::of(body, it)?.extents.pop());
    last.is_some_and(|it| body.defined_as(it, OpKind::AssumedSizeExtent).is_some())
}

/// The size of one element of a variable that is not described by a descriptor.
pub fn element_bytes<'c>(c: &'c Code, ty: Type, lengths: &[Value]) -> Option<Term<'c>> {
    match *ty.entity().element().kind() {
        firabi_ir::TypeKind::Char { kind, len: None } => {
            Some(c.term(*lengths.first()?).index().max(0) * i64::from(kind))
        }
        _ => Some(c.index(c.layouts.of(ty.entity().element()).ok()?.size as i64)),
    }
}

/// The number of elements of a `fir.shape`, or one if there is none.
pub fn element_count<'c>(c: &'c Code, shape: Option<Value>) -> Term<'c> {
    let extents =
        c.read(|body| shape.and_then(|it| Shape::of(body, it))).unwrap_or_default().extents;
    extents.iter().fold(c.index(1), |count, &extent| count * c.term(extent).index().max(0))
}

/// The bytes of all the elements of a descriptor of known rank. It is negative for an assumed size.
pub fn described_bytes<'c>(descriptor: Term<'c>) -> Term<'c> {
    let extents =
        (0..descriptor.ty().rank().unwrap_or(0)).map(|at| descriptor.dimension(at).extent);
    extents
        .fold(descriptor.query(OpKind::BoxElementSize, Type::INDEX), |bytes, extent| bytes * extent)
}

/// Runs `build` unless the variable is an absent argument.
pub fn unless_absent(c: &Code, declare: &Op, build: impl FnOnce()) {
    match declare.view::<view::Declare>().flags.contains(VariableFlags::OPTIONAL) {
        true => c.when(c.term(declare.result()).is_present(), build),
        false => build(),
    }
}
