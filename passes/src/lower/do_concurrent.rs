//! `do-concurrent`: a concurrent loop becomes a nest of ordinary ones, its first index outermost.
//!
//! Each trip makes and destroys its own local variables. Since the trips run in turn, a reduction
//! works on the variable itself.

use firabi_ir::{
    Attr, Builder, Item, Module, Name, Op, OpId, OpKind, Result, Rewrite, SymbolOp, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::support::Context;
use crate::support::expansion::{counted_loop, expand};

/// The regions of a `fir.local`.
#[derive(Clone, Copy)]
enum Step {
    Init,
    Copy,
    Dealloc,
}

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
    expand(module, context, is_wanted, |b, _, id| {
        let wrapper = b.body.blocks(b.body[id].regions[0])[0];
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
    let is_innermost = depth + 1 == op.group(0).len();
    let mut built = Ok(());
    let id = counted_loop(b, [0, 1, 2].map(|group| op.group(group)[depth]), |b, index| {
        let block = b.body.blocks(op.regions[0])[0];
        b.body.replace_value(b.body.arguments(block)[depth], index);
        built = match is_innermost {
            true => trip(b, op, recipes),
            false => firabi_ir::recurse(|| nest(b, op, recipes, depth + 1)),
        };
    });
    b.body[id].attrs.set("unordered", Attr::UNIT);
    if let Some(directives) = op.attrs.get("loopAnnotation").filter(|_| is_innermost) {
        b.body[id].attrs.set("loopAnnotation", directives);
    }
    built
}

fn trip(b: &mut Builder, op: &Op, recipes: &Recipes) -> Result<()> {
    let block = b.body.blocks(op.regions[0])[0];
    let arguments = b.body.arguments(block)[op.group(0).len()..].to_vec();
    let (locals, reductions) = arguments.split_at(op.group(3).len());
    for (&inner, &outer) in reductions.iter().zip(op.group(4)) {
        b.body.replace_value(inner, outer);
    }
    let mut made = Vec::new();
    for ((&inner, &outer), symbol) in
        locals.iter().zip(op.group(3)).zip(op.attrs.array("local_syms"))
    {
        let recipe = (symbol.as_symbol().and_then(|name| recipes.get(&name)))
            .ok_or_else(|| b.location.error(format!("`{symbol}` is not a `fir.local`")))?;
        let local = make_local(b, recipe, outer)?;
        b.body.replace_value(inner, local);
        made.push((recipe, local));
    }
    std::mem::take(b.body.ops_mut(block)).into_iter().for_each(|inner| b.place(inner));
    made.into_iter()
        .try_for_each(|(recipe, local)| apply(b, recipe, Step::Dealloc, &[local]).map(drop))
}

fn make_local(b: &mut Builder, recipe: &SymbolOp, outer: Value) -> Result<Value> {
    let (ty, stored) = (b.ty(outer), recipe.op.attrs.ty("type").unwrap_or(Type::NONE));
    let mut local = if ty.pointee().is_none() {
        // A string of a length known at run time: `init` makes the storage and yields it.
        b.op(OpKind::Undefined, &[], ty)
    } else if stored.has_dynamic_size() {
        return Err(b.location.error(format!("the size of a local `{stored}` is not known")));
    } else {
        let storage = b.alloca(stored);
        b.convert(storage, ty)
    };
    for step in [Step::Init, Step::Copy] {
        local = apply(b, recipe, step, &[outer, local])?.map_or(local, |new| b.convert(new, ty));
    }
    Ok(local)
}

/// Copies one region of a recipe to here, and gives what it yields.
fn apply(b: &mut Builder, recipe: &SymbolOp, step: Step, given: &[Value]) -> Result<Option<Value>> {
    let region = recipe.op.regions[step as usize];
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
    Ok(end.and_then(|end| b.body[end].operands.first().map(|&value| b.body.resolve(value))))
}
