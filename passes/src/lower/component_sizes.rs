//! `component-sizes`: makes the runtime copy and initialise the right number of bytes for a component
//! whose kind is not its size, such as `real(10)` and `real(3)`.
//!
//! The runtime takes a real component to have as many bytes as its kind says, and a complex one twice
//! that (`Component::GetElementByteSize`). The kind cannot change, since input and output go by it. So
//! the component is described as having a derived type of the right size, whose one component has the
//! real kind. The runtime copies such a type whole, and reads and writes it as that one component.

use firabi_ir::view::View;
use firabi_ir::{
    Body, Builder, FloatKind, Global, Item, Module, Name, OpId, OpKind, Result, Rewrite, Type,
    TypeKind, Value, key, view,
};
use rustc_hash::FxHashMap;

use crate::build::globals::{internal_global, with_value};
use crate::context::Context;
use crate::flang::descriptors::address_type;
use crate::flang::names;
use crate::flang::type_descriptions::{description_type, field_set_by, member, row_type};
use crate::layout::Layouts;

/// The genre of a component that is neither a pointer nor allocatable.
const DATA: i128 = 1;
/// The runtime's `TypeCategory`.
const REAL: i128 = 2;
const COMPLEX: i128 = 3;
const DERIVED: i128 = 6;

/// A type of component that the runtime misjudges.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Number {
    category: i128,
    kind: i128,
    size: u64,
}

impl Number {
    fn of(category: i128, kind: i128, layouts: &Layouts) -> Option<Self> {
        let float = FloatKind::ALL.into_iter().find(|it| i128::from(it.fortran_kind()) == kind)?;
        let size = layouts.of(Type::float(float)).ok()?.size;
        let parts = [(REAL, 1), (COMPLEX, 2)].into_iter().find(|it| it.0 == category)?.1;
        (i128::from(size) != kind).then_some(Self { category, kind, size: parts * size })
    }

    fn name(self, part: &str) -> Name {
        let word = if self.category == REAL { "real" } else { "complex" };
        Name::new(&format!("firabi.{word}{}.{part}", self.kind))
    }
}

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let Some(description) = description_type(module) else { return Ok(()) };
    let Some(component) = row_type(description, "component") else { return Ok(()) };
    let mut numbers = Vec::new();
    for item in &mut module.items {
        if let Item::Global(table) = item
            && table.ty.element() == component
            && names::is_unique(table.name)
        {
            numbers.extend(wrap(&mut table.body, description, context.layouts)?);
        }
    }
    for number in numbers {
        if !module.globals().any(|global| global.name == number.name("type")) {
            module.items.extend(wrapper(number, description, component).map(Item::Global));
        }
    }
    Ok(())
}

/// The operations that give a record its fields, up to `last`.
fn insertions(body: &Body, last: OpId) -> FxHashMap<&'static str, OpId> {
    let earlier = |&op: &OpId| {
        body.definer(body[op].view::<view::InsertValue>().aggregate, OpKind::InsertValue)
    };
    let chain = std::iter::successors(Some(last), earlier).take(body.value_count());
    chain.map_while(|op| Some((field_set_by(&body[op])?.0, op))).collect()
}

/// Changes a table of components. Gives the numbers whose wrappers it now names.
fn wrap(table: &mut Body, description: Type, layouts: &Layouts) -> Result<Vec<Number>> {
    let mut changes = FxHashMap::default();
    let ops = table.walk(Body::ROOT);
    for &last in
        ops.iter().filter(|&&op| field_set_by(&table[op]).is_some_and(|it| it.0 == "derived"))
    {
        let fields = insertions(table, last);
        let value =
            |name| table.constant_int(table[*fields.get(name)?].view::<view::InsertValue>().value);
        if let [Some(DATA), Some(category), Some(kind)] = ["genre", "category", "kind"].map(value)
            && let Some(number) = Number::of(category, kind, layouts)
        {
            changes.extend(["category", "kind", "derived"].map(|name| (fields[name], number)));
        }
    }
    let numbers = ops.iter().filter_map(|op| changes.get(op)).copied().collect();
    if changes.is_empty() {
        return Ok(numbers);
    }
    table.rewrite(|b, id| {
        if let Some((number, (field, mut insertion))) =
            changes.get(&id).zip(field_set_by(&b.body[id]))
        {
            let ty = b.ty(insertion.value);
            insertion.value = match field {
                "category" => b.int(DERIVED, ty),
                "kind" => b.int(0, ty),
                _ => pointer(b, ty, Some((number.name("type"), description))),
            };
            b.body[id].set_operands(&insertion);
        }
        Ok(Rewrite::Keep)
    })?;
    Ok(numbers)
}

/// The description of a type with `number` as its one component, and its table of components.
fn wrapper(number: Number, description: Type, component: Type) -> [Global; 2] {
    let (table, table_type) = (number.name("components"), Type::array(component, Some(1)));
    let components = constant(table, table_type, |b| {
        let fields = [("genre", DATA), ("category", number.category), ("kind", number.kind)];
        let row = record(b, component, &fields, None);
        b.aggregate(&[row], table_type)
    });
    let described = constant(number.name("type"), description, |b| {
        let fields = [
            ("sizeinbytes", number.size.into()),
            ("noinitializationneeded", 1),
            ("nodestructionneeded", 1),
            ("nofinalizationneeded", 1),
            ("nodefinedassignment", 1),
        ];
        record(b, description, &fields, Some((table, table_type)))
    });
    [components, described]
}

fn constant(name: Name, ty: Type, build: impl FnOnce(&mut Builder) -> Value) -> Global {
    let mut global = with_value(internal_global(name, ty), build);
    global.attrs.mark(key::CONSTANT);
    global.attrs.mark(key::IS_TARGET);
    global
}

/// The other integers are zero, and every pointer but that to the components is null.
fn record(
    b: &mut Builder,
    ty: Type,
    integers: &[(&str, i128)],
    components: Option<(Name, Type)>,
) -> Value {
    let position = |name: &str| member(ty, name).map(|found| found.0);
    let fields = (0..).map_while(|at| Some((at, ty.member(at)?))).map(|(at, field)| match integers
        .iter()
        .find(|it| position(it.0) == Some(at))
    {
        Some(&(_, value)) => b.int(value, field),
        None if !field.is_box() => b.op(OpKind::ZeroBits, &[], field),
        None => pointer(b, field, components.filter(|_| position("component") == Some(at))),
    });
    let fields: Vec<_> = fields.collect();
    b.aggregate(&fields, ty)
}

/// A descriptor of one record, which is this global, or else of nothing.
fn pointer(b: &mut Builder, ty: Type, target: Option<(Name, Type)>) -> Value {
    let inner = address_type(ty);
    let address = match target {
        Some((name, ty)) => b.address_of(name, ty.reference()),
        None => b.op(OpKind::ZeroBits, &[], inner),
    };
    let (address, rank) = (b.convert(address, inner), ty.rank().unwrap_or(0));
    let extent = b.int(target.is_some().into(), Type::INDEX);
    let shape_type = Type::new(TypeKind::Shape(rank as u32));
    let shape = (rank > 0).then(|| b.op(OpKind::Shape, &vec![extent; rank], shape_type));
    let length = (ty.entity().has_dynamic_size() && rank == 0).then_some(extent);
    b.value(
        view::Embox { address, shape, slice: None, lengths: length.as_slice(), mold: None }.build(),
        ty,
    )
}
