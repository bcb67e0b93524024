//! `external-names`: symbols get the names that flang gives them in object files.
//!
//! Two symbols can meet under one name: `call solve` and an interface with `BIND(C, NAME="solve_")`.
//! They become one, and the calls that expect another type go through a conversion.

use firabi_ir::{Attr, Attrs, Builder, Item, Module, Name, OpId, OpKind, Result, Rewrite, Type};
use rustc_hash::FxHashMap;

use crate::names;
use crate::support::{Context, map_items};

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
            rename_in(&mut function.attrs, "fir.host_symbol", &renamed);
        }
        let Some((body, regions)) = item.code_mut() else { return Ok(()) };
        regions.iter().try_for_each(|&region| {
            body.rewrite_in(region, |b, id| Ok(rename_use(b, id, &renamed, &kernels)))
        })
    })
    .map(drop)
}

fn external_name(item: &Item, underscoring: bool) -> Option<Name> {
    let name = item.name()?;
    // A procedure outside every module, or a COMMON block; a capital would start another part.
    let outermost =
        |tag| name.as_str().strip_prefix(tag).filter(|own| !own.contains(char::is_uppercase));
    let own = match item {
        Item::Function(function) if function.attrs.has("fir.bindc_name") => return Some(name),
        Item::Function(_) => outermost("_QP"),
        Item::Global(_) => outermost("_QC"),
        _ => return None,
    };
    Some(match own {
        Some("") => Name::new("__BLNK__"),
        Some(own) => Name::new(&format!("{own}{}", if underscoring { "_" } else { "" })),
        None => names::without_dots(name),
    })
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
                function.attrs.set("fir.internal_name", Attr::string(function.name.as_str()));
                function.name = name;
            }
            Item::Global(global) => global.name = name,
            _ => {}
        }
        keepers[&name] == at
    });
    Ok(renamed)
}

fn rename_in<'r>(
    attrs: &mut Attrs,
    key: &str,
    renamed: &'r FxHashMap<Name, Renamed>,
) -> Option<&'r Renamed> {
    let new = renamed.get(&attrs.symbol(key)?)?;
    attrs.set(key, Attr::symbol(new.name));
    Some(new)
}

fn rename_use(
    b: &mut Builder,
    id: OpId,
    renamed: &FxHashMap<Name, Renamed>,
    kernels: &KernelNames,
) -> Rewrite {
    let op = &mut b.body[id];
    let key = match op.kind {
        OpKind::Call => "callee",
        OpKind::AddressOf => "symbol",
        OpKind::DispatchEntry => "proc",
        OpKind::Component => "init_val",
        OpKind::GpuLaunchFunc => {
            if let Some((path, &name)) = op.kernel().and_then(|path| kernels.get_key_value(&path)) {
                op.set_kernel(path.0, name);
            }
            return Rewrite::Keep;
        }
        _ => return Rewrite::Keep,
    };
    let Some(&Renamed { name, merged_type: Some(ty) }) = rename_in(&mut op.attrs, key, renamed)
    else {
        return Rewrite::Keep;
    };
    let op = op.clone();
    match op.kind {
        OpKind::AddressOf => {
            let address = b.address_of(name, ty);
            let converted = b.convert(address, b.ty(op.result()));
            return b.replace(id, &[converted]);
        }
        OpKind::Call => {
            let address = b.address_of(name, ty);
            let target = b.convert(
                address,
                Type::function(b.body.types(&op.operands), b.body.types(&op.results)),
            );
            b.body[id].attrs.remove("callee");
            b.body[id].operands.insert(0, target);
        }
        _ => {}
    }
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
