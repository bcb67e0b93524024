//! `do-concurrent`: a concurrent loop becomes a nest of ordinary ones, its first index outermost.
//!
//! Each iteration makes and destroys its own local variables. Since they run in turn, a reduction
//! works on the variable itself.

use firabi_ir::view::View;
use firabi_ir::{
    Builder, Item, Module, Name, Op, OpId, OpKind, Region, Result, Rewrite, SymbolOp, Type, Value,
    key, view,
};
use rustc_hash::FxHashMap;

use crate::build::expansion::visit_ops;
use crate::context::Context;

type Recipes = FxHashMap<Name, SymbolOp>;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let is_recipe = |item: &mut Item| matches!(item, Item::Symbol(it) if matches!(it.op.kind, OpKind::Local | OpKind::DeclareReduction));
    let recipes: Recipes = (module.items.extract_if(.., is_recipe))
        .filter_map(|item| match item {
            Item::Symbol(recipe) if recipe.op.kind == OpKind::Local => Some((recipe.name, recipe)),
            _ => None,
        })
        .collect();
    let is_wanted = |kind| kind == OpKind::DoConcurrent;
    visit_ops(module, context, is_wanted, |b, _, id| {
        let wrapper = b.body.blocks(b.body[id].view::<view::DoConcurrent>().body)[0];
        for inner in std::mem::take(b.body.ops_mut(wrapper)) {
            match b.body[inner].kind {
                OpKind::DoConcurrentLoop => {
                    nest(b, &b.body[inner].clone(), &recipes, 0)?;
                }
                _ => b.place(inner),
            }
        }
        Ok(Rewrite::Done)
    })
}

/// The loop over the index at `depth`, with all that is inside it.
fn nest(b: &mut Builder, op: &Op, recipes: &Recipes, depth: usize) -> Result<()> {
    let concurrent @ view::ConcurrentLoop { firsts, lasts, steps, body, .. } = op.view();
    let is_innermost = depth + 1 == firsts.len();
    let body = b.nested(&[Type::INDEX], |b, index| {
        let block = b.body.blocks(body)[0];
        b.body.replace_value(b.body.arguments(block)[depth], index[0]);
        match is_innermost {
            true => iteration(b, &concurrent, recipes)?,
            false => firabi_ir::recurse(|| nest(b, op, recipes, depth + 1))?,
        }
        b.push(view::Yield { values: &[] }.build_as(OpKind::Result), &[]);
        Ok(())
    })?;
    let (first, last, step) = (firsts[depth], lasts[depth], steps[depth]);
    let mut plain = view::DoLoop { first, last, step, reduced: &[], carried: &[], body }.build();
    if let Some(directives) = op.attrs.raw(key::LOOP_ANNOTATION).filter(|_| is_innermost) {
        plain.attrs.write(key::LOOP_ANNOTATION, directives);
    }
    b.push(plain.marked(key::UNORDERED), &[]);
    Ok(())
}

fn iteration(b: &mut Builder, op: &view::ConcurrentLoop, recipes: &Recipes) -> Result<()> {
    let block = b.body.blocks(op.body)[0];
    let arguments = b.body.arguments(block)[op.firsts.len()..].to_vec();
    let (locals, reductions) = arguments.split_at(op.locals.len());
    for (&inner, &outer) in reductions.iter().zip(op.reduced) {
        b.body.replace_value(inner, outer);
    }
    let mut made = Vec::new();
    for ((&inner, &outer), symbol) in locals.iter().zip(op.locals).zip(op.recipes) {
        let recipe = (symbol.as_symbol().and_then(|name| recipes.get(&name)))
            .ok_or_else(|| b.location.error(format!("`{symbol}` is not a `fir.local`")))?;
        let local = make_local(b, recipe, outer)?;
        b.body.replace_value(inner, local);
        made.push((recipe, local));
    }
    std::mem::take(b.body.ops_mut(block)).into_iter().for_each(|inner| b.place(inner));
    made.into_iter().try_for_each(|(recipe, local)| {
        apply(b, recipe, recipe.op.view::<view::Local>().dealloc, &[local]).map(drop)
    })
}

fn make_local(b: &mut Builder, recipe: &SymbolOp, outer: Value) -> Result<Value> {
    let (ty, view::Local { ty: stored, init, copy, .. }) = (b.ty(outer), recipe.op.view());
    let mut local = if ty.pointee().is_none() {
        // A string of a length known at run time: `init` makes the storage and yields it.
        b.op(OpKind::Undefined, &[], ty)
    } else if stored.has_dynamic_size() {
        return Err(b.location.error(format!("the size of a local `{stored}` is not known")));
    } else {
        let storage = b.alloca(stored);
        b.convert(storage, ty)
    };
    for step in [init, copy] {
        local = apply(b, recipe, step, &[outer, local])?.map_or(local, |new| b.convert(new, ty));
    }
    Ok(local)
}

/// Copies one region of a recipe to here, and gives what it yields.
fn apply(
    b: &mut Builder,
    recipe: &SymbolOp,
    region: Region,
    given: &[Value],
) -> Result<Option<Value>> {
    match *recipe.body.blocks(region) {
        [] => return Ok(None),
        [block] if recipe.body.arguments(block).len() == given.len() => {}
        _ => {
            return Err(recipe
                .op
                .location
                .error("each region of a `fir.local` must be one block that takes the variables"));
        }
    }
    let copy = b.body.import_region(&recipe.body, region, &mut FxHashMap::default());
    let block = b.body.blocks(copy)[0];
    for (argument, &value) in b.body.arguments(block).to_vec().into_iter().zip(given) {
        let value = b.convert(value, b.ty(argument));
        b.body.replace_value(argument, value);
    }
    let mut ops: Vec<OpId> = std::mem::take(b.body.ops_mut(block));
    let end = ops.pop_if(|end| b.body[*end].kind.is_terminator());
    ops.into_iter().for_each(|op| b.place(op));
    let yielded = end.and_then(|end| b.body[end].try_view::<view::Yield>()?.values.first());
    Ok(yielded.map(|&value| b.body.resolve(value)))
}
