//! The verifier. What it accepts, the passes may assume:
//!
//! - Symbols are unique, and those that are called or whose address is taken exist.
//! - Every type is well formed and within the limits.
//! - A function's attribute lists, entry block and returns agree with its type.
//! - Each operation fits its signature and checks in `ops/table.rs`.
//! - Each block ends in its one terminator, and each branch passes what its target takes.
//! - Each value is defined before it is used, on every path.
//! - A direct call agrees with its callee in types and in ABI attributes, which LLVM's verifier does
//!   not check. Until `target-rewrite` has run, a call may leave those attributes to its callee.
//! - A kernel returns nothing, a launch fits its kernel, and host code calls no device function.

mod attributes;
mod calls;
mod gpu;
mod parameters;
mod regions;
mod types;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    Activity, Body, Diagnostic, Function, Global, Item, Module, Name, OpKind, Result, key,
};
use regions::RegionCheck;
use types::TypeCheck;

/// What a body can refer to.
struct Symbols<'m> {
    items: FxHashMap<Name, &'m Item>,
    is_rewritten: bool,
}

/// Checks a module; the error is the first in the order of its items.
pub fn verify(module: &Module) -> Result<()> {
    verify_all(module).into_iter().next().map_or(Ok(()), Err)
}

/// Checks a module, and gives its errors in the order of its items.
///
/// Within a function it goes on past an operation with wrong types, attributes or symbols. It stops at
/// one whose structure is broken, since the errors after that would only repeat it.
pub fn verify_all(module: &Module) -> Vec<Diagnostic> {
    verify_module(module, None, module.has_run("target-rewrite"))
}

fn verify_module(module: &Module, host: Option<&Module>, is_rewritten: bool) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut symbols = Symbols { items: FxHashMap::default(), is_rewritten };
    for item in &module.items {
        if let Some(name) = item.name()
            && symbols.items.insert(name, item).is_some()
        {
            errors.push(item.location().error(format!("`{name}` is defined twice")));
        }
    }
    // It is not known which of the two a use refers to.
    if !errors.is_empty() {
        return errors;
    }
    // flang's `gpu.module`s name globals of the host, which `gpu-kernels` copies or refuses.
    for item in host.iter().flat_map(|host| &host.items) {
        if let Item::Global(global) = item {
            symbols.items.entry(global.name).or_insert(item);
        }
    }
    let check = |types: &mut TypeCheck, item: &Item, errors: &mut Vec<_>| match item {
        Item::Function(function) => verify_function(function, &symbols, types, errors),
        Item::Global(global) => verify_global(global, &symbols, types, errors),
        Item::Symbol(it) => RegionCheck::new(&it.body, &symbols, types, errors).op(&it.op),
        Item::GpuModule(inner) if host.is_some() => {
            Err(inner.location.error("a `gpu.module` cannot stand in another"))
        }
        Item::GpuModule(inner) => {
            errors.extend(verify_module(inner, Some(module), is_rewritten));
            Ok(())
        }
    };
    let errors_of = |types: &mut TypeCheck, item: &Item| {
        let mut errors = Vec::new();
        let outcome = Activity::stage("verify")
            .on(item.name(), || check_name(item).and_then(|()| check(types, item, &mut errors)));
        errors.extend(outcome.err());
        errors
    };
    errors.extend(gpu::check_host_calls(module, &symbols).err());
    errors
        .par_extend(module.items.par_iter().map_init(TypeCheck::default, errors_of).flatten_iter());
    errors
}

fn check_name(item: &Item) -> Result<()> {
    let is_declaration = matches!(item, Item::Function(function) if function.is_declaration());
    match item.name().map_or("", Name::as_str) {
        "" => Err(item.location().error("a symbol needs a name")),
        name if name.contains('\0') => Err(item.location().error("a name cannot hold NUL")),
        name if name.starts_with("llvm.") && !is_declaration => {
            Err(item.location().error(format!("`{name}` cannot be defined: such names are LLVM's")))
        }
        _ => Ok(()),
    }
}

fn verify_function(
    function: &Function,
    symbols: &Symbols,
    types: &mut TypeCheck,
    errors: &mut Vec<Diagnostic>,
) -> Result<()> {
    let fail =
        |problem: String| Err(function.location.error(format!("`{}` {problem}", function.name)));
    for repeated in ["sym_name", "sym_visibility", "function_type"] {
        if function.attrs.has(repeated) {
            return fail(format!("repeats `{repeated}` in its attribute dictionary"));
        }
    }
    for (what, listed, needed) in [
        ("argument", function.argument_attrs().len(), function.inputs().len()),
        ("result", function.result_attrs().len(), function.results().len()),
    ] {
        if listed != needed {
            return fail(format!("has {listed} {what} attribute lists for {needed} {what}s"));
        }
    }
    let lists = [function.argument_attrs(), function.result_attrs()];
    (types.ty(function.ty()))
        .and_then(|()| lists.into_iter().flatten().try_for_each(|attrs| types.attrs(attrs)))
        .or_else(|problem| fail(format!("is invalid: {problem}")))?;
    function.check_parameters(symbols.is_rewritten).or_else(fail)?;
    if function.linkage() == "common" {
        return fail("cannot have `common` linkage, which is for globals".into());
    }
    if function.attrs.holds(key::CUDA_PROCEDURE)
        && function.attrs.read(key::CUDA_PROCEDURE).is_none()
    {
        return fail(format!("has an unknown `{}`", key::CUDA_PROCEDURE.as_str()));
    }
    gpu::check_function(function).or_else(fail)?;
    let body = &function.body;
    let Some(entry) = body.entry() else { return Ok(()) };
    let (found, needed) =
        (body.arguments(entry).len(), function.inputs().len() + function.attribution_count());
    if found != needed {
        return fail(format!(
            "has an entry block with {found} arguments, but its type needs {needed}"
        ));
    }
    for (at, (&argument, &wanted)) in function.arguments().iter().zip(function.inputs()).enumerate()
    {
        let ty = body.ty(argument);
        if ty != wanted {
            return fail(format!(
                "has an entry block whose argument {at} is `{ty}`, but its type says `{wanted}`"
            ));
        }
    }
    RegionCheck::new(body, symbols, types, errors).root(function.location)?;
    let exits = body.blocks(Body::ROOT).iter().filter_map(|&block| body.terminator(block));
    for exit in exits.filter(|exit| exit.successors.is_empty() && exit.kind != OpKind::Unreachable)
    {
        if !exit.kind.is_return() {
            return Err(exit
                .location
                .error(format!("`{}` cannot end a function", exit.kind.name())));
        }
        if body.types(&exit.operands) != function.results() {
            let message = format!(
                "this return does not fit the type of `{}`, `{}`",
                function.name,
                function.ty()
            );
            return Err(exit.location.error(message));
        }
    }
    Ok(())
}

fn verify_global(
    global: &Global,
    symbols: &Symbols,
    types: &mut TypeCheck,
    errors: &mut Vec<Diagnostic>,
) -> Result<()> {
    let (body, name, ty) = (&global.body, global.name, global.ty);
    let fail = |problem: String| Err(global.location.error(format!("`{name}` {problem}")));
    types
        .ty(ty)
        .and_then(|()| attributes::check(&global.attrs))
        .or_else(|problem| fail(format!("is invalid: {problem}")))?;
    if !types::is_data(ty) {
        return fail(format!("cannot be a `{ty}`, which is not kept in memory"));
    }
    let Some(entry) = body.entry() else { return Ok(()) };
    if global.attrs.has("initVal") {
        return fail("has both a value and a body".into());
    }
    RegionCheck::new(body, symbols, types, errors).root(global.location)?;
    let end = body.terminator(entry).filter(|end| end.kind == OpKind::HasValue);
    let is_simple = body.blocks(Body::ROOT).len() == 1 && body.arguments(entry).is_empty();
    let Some(end) = end.filter(|_| is_simple) else {
        return fail("must have a body of one block that ends in `fir.has_value`".into());
    };
    match body.ty(end.operands[0]) {
        found if found.resembles(ty) => Ok(()),
        found => Err(end.location.error(format!("`{name}` is a `{ty}`, but this is a `{found}`"))),
    }
}

fn is_intrinsic(name: Name) -> bool {
    name.as_str().starts_with("llvm.")
}
