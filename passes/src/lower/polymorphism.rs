//! `polymorphism`: `fir.dispatch` becomes a call through the dynamic type's table of bindings, and
//! `fir.select_type` a chain of tests.

use firabi_ir::view::View;
use firabi_ir::{
    AttrKind, Builder, Location, Module, Name, Op, OpKind, PointerKind, Result, SymbolOp, Type,
    TypeKind, Value, key, view,
};
use rustc_hash::FxHashMap;

use super::control_flow::{end_cases, leave_if};
use crate::build;
use crate::build::callees::Callees;
use crate::build::expansion::visit_ops;
use crate::build::{Code, Term};
use crate::context::Context;
use crate::flang::descriptors::type_code;
use crate::flang::runtime::Entry;
use crate::flang::type_descriptions::{bindings, type_infos};

/// What a `fir.type_info` says.
struct DerivedType {
    parent: Option<Name>,
    /// In the order of the runtime's table.
    bindings: Vec<&'static str>,
}

struct DerivedTypes(FxHashMap<Name, DerivedType>);

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let describe = |(symbol, info): (&SymbolOp, view::TypeInfo)| {
        let parent = info.parent.and_then(Type::record).map(|it| it.name());
        (symbol.name, DerivedType { parent, bindings: bindings(symbol) })
    };
    let types = DerivedTypes(type_infos(module).map(describe).collect());
    let is_wanted = |kind| matches!(kind, OpKind::Dispatch | OpKind::SelectType);
    visit_ops(module, context, is_wanted, |b, callees, id| {
        let op = b.body[id].clone();
        let results = match op.kind {
            OpKind::Dispatch => build::write(b, callees, |c| dispatch(c, &op, &types))?,
            _ => select_type(b, callees, &op, &types).map(|()| Vec::new())?,
        };
        Ok(b.replace(id, &results))
    })
}

impl DerivedTypes {
    fn of(&self, ty: Type, location: Location) -> Result<&DerivedType> {
        let found = ty.record().and_then(|record| self.0.get(&record.name()));
        found.ok_or_else(|| location.error(format!("`{ty}` has no `fir.type_info`")))
    }

    fn ancestor_count(&self, ty: &DerivedType) -> usize {
        let ancestors = std::iter::successors(ty.parent, |name| self.0.get(name)?.parent);
        // The bound matters only if a type claims to extend itself.
        ancestors.take(self.0.len()).count()
    }
}

fn dynamic_type(object: Term<'_>) -> Term<'_> {
    object.query(OpKind::BoxTypeDesc, Type::new(TypeKind::TypeDesc(Type::NONE)))
}

fn dispatch(c: &Code, op: &Op, types: &DerivedTypes) -> Result<Vec<Value>> {
    let (view::Dispatch { object, arguments, method }, layouts) = (op.view(), c.layouts);
    let declared = c.term(object).ty().entity().element();
    let position =
        (types.of(declared, op.location)?.bindings.iter().position(|&name| name == method))
            .ok_or_else(|| op.location.error(format!("`{declared}` has no binding `{method}`")))?;

    // A type's description starts with the descriptor of its bindings, and so with their address.
    // Each is a procedure's address, as an integer, and its name.
    let name = Type::pointer(PointerKind::Ptr, Type::new(TypeKind::Char { kind: 1, len: None }));
    let binding = layouts.of(Type::tuple(vec![layouts.size_type(), name.boxed()]));
    let offset = binding.map_err(|error| error.at(op.location))?.size * position as u64;
    let table = dynamic_type(c.term(object)).load(Type::array(Type::I8, None).reference());
    let address = table.at(c.index(offset as i64)).load(layouts.size_type());

    let results = c.read(|body| body.types(&op.results));
    let signature = Type::function(c.read(|body| body.types(arguments)), results.clone());
    let operands = &[&[address.to(signature).value], arguments].concat();
    let mut call = view::Call { operands, callee: None }.build();
    call.attrs = op.attrs.clone();
    call.attrs.erase(key::METHOD);
    call.attrs.erase(key::PASSED_OBJECT);
    Ok(c.push(call, &results).into_iter().map(|result| result.value).collect())
}

fn select_type(
    b: &mut Builder,
    callees: &mut Callees,
    op: &Op,
    types: &DerivedTypes,
) -> Result<()> {
    let view::Switch { selector, tags } = op.view();
    let (mut guards, mut default) = (Vec::new(), None);
    for (tag, edge) in tags.iter().zip(op.successors.clone()) {
        match *tag.kind() {
            AttrKind::TypeGuard { exact: true, ty } => guards.push((usize::MAX, true, ty, edge)),
            AttrKind::TypeGuard { exact: false, ty } => {
                guards.push((types.ancestor_count(types.of(ty, op.location)?), false, ty, edge));
            }
            _ => default = Some(edge),
        }
    }
    // `TYPE IS` comes first, then each `CLASS IS` before those of the types that it extends.
    guards.sort_by_key(|guard| std::cmp::Reverse(guard.0));
    for (_, is_exact, ty, edge) in guards {
        let test = if is_exact { type_is } else { class_is };
        let matches =
            build::write(b, callees, |c| test(c, c.term(selector), ty).map(|it| it.value))
                .ok_or_else(|| op.location.error(format!("a descriptor cannot hold a `{ty}`")))?;
        leave_if(b, matches, edge);
    }
    end_cases(b, default);
    Ok(())
}

fn type_is<'c>(c: &'c Code, selector: Term<'c>, ty: Type) -> Option<Term<'c>> {
    if ty.record().is_none() {
        return Some(
            selector.query(OpKind::BoxTypeCode, Type::I8).equals(i64::from(type_code(ty)?)),
        );
    }
    let [actual, wanted] = [dynamic_type(selector), c.type_description(ty)].map(Term::index);
    Some(actual.equals(wanted))
}

fn class_is<'c>(c: &'c Code, selector: Term<'c>, ty: Type) -> Option<Term<'c>> {
    let description = c.type_description(ty).to(Type::NONE.reference());
    c.call_runtime(Entry::ClassIs, &[selector.untyped(), description], &[Type::I1]).pop()
}
