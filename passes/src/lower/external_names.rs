//! `external-names`: symbols get the names that flang gives them in object files.
//!
//! Two symbols can meet under one name: `call solve` and an interface with `BIND(C, NAME="solve_")`.
//! They become one, and the calls that expect another type go through a conversion.

use firabi_ir::{
    Attrs, Builder, Item, Module, Name, OpId, OpKind, Result, Rewrite, Type, key, view,
};
use rustc_hash::FxHashMap;

use crate::analysis::symbols::map_symbols;
use crate::context::{Context, map_items};
use crate::flang::names;

struct Renamed {
    name: Name,
    /// The type of the symbol's address, where another symbol has taken this one's place.
    merged_type: Option<Type>,
}

type KernelNames = FxHashMap<(Name, Name), Name>;

pub fn run(module: &mut Module, context: &Context) -> Result<()> {
    let renamed = rename_items(module, context.options.underscoring)?;
    let kernels = kernel_names(module, context.options.underscoring);
    map_items(module, |item| {
        if let Item::Function(function) = item {
            rename_in(&mut function.attrs, &renamed);
        }
        let Some((body, regions)) = item.code_mut() else { return Ok(()) };
        regions.iter().try_for_each(|&region| {
            body.rewrite_in(region, |b, id| Ok(rename_use(b, id, &renamed, &kernels)))
        })
    })
    .map(drop)
}

fn external_name(item: &Item, underscoring: bool) -> Option<Name> {
    match item {
        Item::Function(function) if function.attrs.holds(key::BINDC_NAME) => Some(function.name),
        Item::Function(_) | Item::Global(_) => Some(names::external(item.name()?, underscoring)),
        _ => None,
    }
}

fn is_definition(item: &Item) -> bool {
    match item {
        Item::Function(function) => !function.is_declaration(),
        Item::Global(global) => !global.is_declaration(),
        _ => false,
    }
}

fn rename_items(module: &mut Module, underscoring: bool) -> Result<FxHashMap<Name, Renamed>> {
    let new_names: Vec<_> =
        module.items.iter().map(|item| external_name(item, underscoring)).collect();
    // The item that keeps each name: its definition, or else its first declaration.
    let mut keepers = FxHashMap::default();
    for (at, (item, name)) in module.items.iter().zip(&new_names).enumerate() {
        let Some(name) = name else { continue };
        let keeper = keepers.entry(*name).or_insert(at);
        if *keeper != at
            && is_definition(item)
            && is_definition(&module.items[std::mem::replace(keeper, at)])
        {
            return Err(item.location().error(format!(
                "two definitions would both be named `{name}` in the object file"
            )));
        }
    }
    let mut renamed = FxHashMap::default();
    for (at, (item, &name)) in module.items.iter().zip(&new_names).enumerate() {
        let (Some(old), Some(name)) = (item.name(), name) else { continue };
        let merged_type = match &module.items[keepers[&name]] {
            Item::Function(keeper) if keepers[&name] != at => Some(keeper.ty()),
            Item::Global(keeper) if keepers[&name] != at => Some(keeper.ty.reference()),
            _ => None,
        };
        if name != old || merged_type.is_some() {
            renamed.insert(old, Renamed { name, merged_type });
        }
    }
    let mut new_names = new_names.into_iter().enumerate();
    module.items.retain_mut(|item| {
        let Some((at, Some(name))) = new_names.next() else { return true };
        match item {
            Item::Function(function) if function.name != name => {
                function.attrs.write(key::INTERNAL_NAME, function.name.as_str());
                function.name = name;
            }
            Item::Global(global) => global.name = name,
            _ => {}
        }
        keepers[&name] == at
    });
    Ok(renamed)
}

fn rename_in(attrs: &mut Attrs, renamed: &FxHashMap<Name, Renamed>) {
    let rename = &mut |old| renamed.get(&old).map_or(old, |new| new.name);
    let changed = attrs.iter().filter_map(|(name, attr)| Some((name, map_symbols(attr, rename)?)));
    attrs.extend(changed.collect::<Vec<_>>());
}

fn rename_use(
    b: &mut Builder,
    id: OpId,
    renamed: &FxHashMap<Name, Renamed>,
    kernels: &KernelNames,
) -> Rewrite {
    let op = &mut b.body[id];
    if let Some((path, &name)) = op.kernel().and_then(|path| kernels.get_key_value(&path)) {
        op.set_kernel(path.0, name);
    }
    let used = match op.kind {
        OpKind::AddressOf => Some(op.view::<view::AddressOf>().symbol),
        OpKind::Call => op.callee(),
        _ => None,
    };
    rename_in(&mut op.attrs, renamed);
    let Some(&Renamed { name, merged_type: Some(ty) }) = used.and_then(|old| renamed.get(&old))
    else {
        return Rewrite::Keep;
    };
    let (op, address) = (op.clone(), b.address_of(name, ty));
    if op.kind == OpKind::AddressOf {
        let converted = b.convert(address, b.ty(op.result()));
        return b.replace(id, &[converted]);
    }
    let called = Type::function(b.body.types(op.call_arguments()), b.body.types(&op.results));
    let target = b.convert(address, called);
    b.body[id].set_call_target(target);
    Rewrite::Keep
}

/// The new name of each kernel, by its module and its old name. Those modules are renamed later.
fn kernel_names(module: &Module, underscoring: bool) -> KernelNames {
    let items =
        module.gpu_modules().flat_map(|device| device.items.iter().map(|it| (device.name, it)));
    items
        .filter_map(|(device, item)| {
            Some(((device?, item.name()?), external_name(item, underscoring)?))
        })
        .collect()
}
