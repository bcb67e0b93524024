//! `polymorphism`: `fir.dispatch` becomes a call through the dynamic type's table of bindings, and
//! `fir.select_type` a chain of tests.

use firabi_ir::{
    AttrKind, Builder, IntPredicate, Module, Name, Op, OpId, OpKind, PointerKind, Result, Rewrite,
    SymbolOp, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use crate::Layouts;
use crate::support::Context;
use crate::support::callees::Callees;
use crate::support::expansion::{
    call_for_value, end_cases, expand, leave_if, type_description, untyped_descriptor,
};
use crate::support::type_codes::type_code;

/// What a `fir.type_info` says.
struct DerivedType {
    parent: Option<Name>,
    /// In the order of the runtime's table.
    bindings: Vec<&'static str>,
}

struct DerivedTypes(FxHashMap<Name, DerivedType>);

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let described = module.symbol_ops().filter(|symbol| symbol.op.kind == OpKind::TypeInfo);
    let types = DerivedTypes(described.map(|info| (info.name, DerivedType::new(info))).collect());
    let is_wanted = |kind| matches!(kind, OpKind::Dispatch | OpKind::SelectType);
    expand(module, context, is_wanted, |b, callees, id| match b.body[id].kind {
        OpKind::Dispatch => dispatch(b, id, &types, context.layouts),
        _ => select_type(b, callees, id, &types),
    })
}

impl DerivedType {
    fn new(info: &SymbolOp) -> Self {
        let entries = info.body.walk(info.op.regions[0]).into_iter();
        Self {
            parent: info.op.attrs.ty("parent_type").and_then(Type::record).map(|it| it.name()),
            bindings: entries.filter_map(|entry| info.body[entry].attrs.string("method")).collect(),
        }
    }
}

impl DerivedTypes {
    fn of(&self, b: &Builder, ty: Type) -> Result<&DerivedType> {
        let found = ty.record().and_then(|record| self.0.get(&record.name()));
        found.ok_or_else(|| b.location.error(format!("`{ty}` has no `fir.type_info`")))
    }

    fn ancestor_count(&self, ty: &DerivedType) -> usize {
        let ancestors = std::iter::successors(ty.parent, |name| self.0.get(name)?.parent);
        // The bound matters only if a type claims to extend itself.
        ancestors.take(self.0.len()).count()
    }
}

fn dynamic_type(b: &mut Builder, object: Value) -> Value {
    b.op(OpKind::BoxTypeDesc, &[object], Type::new(TypeKind::TypeDesc(Type::NONE)))
}

fn dispatch(b: &mut Builder, id: OpId, types: &DerivedTypes, layouts: &Layouts) -> Result<Rewrite> {
    let op = b.body[id].clone();
    let (object, method) = (op.operands[0], op.attrs.string("method").unwrap_or_default());
    let declared = b.ty(object).entity().element();
    let position = (types.of(b, declared)?.bindings.iter().position(|&name| name == method))
        .ok_or_else(|| b.location.error(format!("`{declared}` has no binding `{method}`")))?;

    // A type's description starts with the descriptor of its bindings, and so with their address.
    // Each is a procedure's address, as an integer, and its name.
    let name = Type::pointer(PointerKind::Ptr, Type::new(TypeKind::Char { kind: 1, len: None }));
    let binding = layouts.of(Type::tuple(vec![layouts.size_type(), name.boxed()]));
    let offset = binding.map_err(|error| error.at(b.location))?.size * position as u64;
    let description = dynamic_type(b, object);
    let table = b.convert(description, Type::array(Type::I8, None).reference().reference());
    let (table, offset) = (b.load(table), b.int(offset.into(), Type::INDEX));
    let entry = b.op(OpKind::CoordinateOf, &[table, offset], Type::I8.reference());
    let entry = b.convert(entry, layouts.size_type().reference());
    let address = b.load(entry);

    let results = b.body.types(&op.results);
    let signature = Type::function(b.body.types(op.call_arguments()), results.clone());
    let operands = [&[b.convert(address, signature)], op.call_arguments()].concat();
    let mut call = Op::new(OpKind::Call, &operands);
    call.attrs = op.attrs;
    call.attrs.remove("method");
    call.attrs.remove("pass_arg_pos");
    let call = b.push(call, &results);
    Ok(b.replace(id, &b.body[call].results.clone()))
}

fn select_type(
    b: &mut Builder,
    callees: &mut Callees,
    id: OpId,
    types: &DerivedTypes,
) -> Result<Rewrite> {
    let op = b.body[id].clone();
    let (mut guards, mut default) = (Vec::new(), None);
    for (tag, edge) in op.attrs.array("case_tags").iter().zip(op.successors) {
        match *tag.kind() {
            AttrKind::TypeGuard { exact: true, ty } => guards.push((usize::MAX, true, ty, edge)),
            AttrKind::TypeGuard { exact: false, ty } => {
                guards.push((types.ancestor_count(types.of(b, ty)?), false, ty, edge));
            }
            _ => default = Some(edge),
        }
    }
    // `TYPE IS` comes first, then each `CLASS IS` before those of the types that it extends.
    guards.sort_by_key(|guard| std::cmp::Reverse(guard.0));
    for (_, is_exact, ty, edge) in guards {
        let matches = match is_exact {
            true => type_is(b, op.operands[0], ty)?,
            false => class_is(b, callees, op.operands[0], ty),
        };
        leave_if(b, matches, edge);
    }
    end_cases(b, default);
    Ok(Rewrite::Done)
}

fn type_is(b: &mut Builder, selector: Value, ty: Type) -> Result<Value> {
    let [actual, wanted] = if ty.record().is_some() {
        [dynamic_type(b, selector), type_description(b, ty)].map(|it| b.convert(it, Type::INDEX))
    } else {
        let code = type_code(ty)
            .ok_or_else(|| b.location.error(format!("a descriptor cannot hold a `{ty}`")))?;
        [b.op(OpKind::BoxTypeCode, &[selector], Type::I8), b.int(code.into(), Type::I8)]
    };
    Ok(b.compare(IntPredicate::Eq, actual, wanted))
}

fn class_is(b: &mut Builder, callees: &mut Callees, selector: Value, ty: Type) -> Value {
    let description = type_description(b, ty);
    let arguments =
        [untyped_descriptor(b, selector), b.convert(description, Type::NONE.reference())];
    call_for_value(b, callees, "_FortranAClassIs", &arguments, Type::I1)
}
