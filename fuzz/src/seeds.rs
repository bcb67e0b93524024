//! Splits real FIR, which can be megabytes long, into small modules.

use firabi_ir::{Body, Global, Item, Module, Name, Type};

const MAX_BYTES: usize = 12_000;

/// The module itself if it is small, and otherwise each definition with what it refers to.
pub fn seeds(fir: &[u8]) -> Vec<String> {
    let Ok(mut module) = firabi::parse(fir) else {
        return (fir.len() <= MAX_BYTES)
            .then(|| String::from_utf8_lossy(fir).into())
            .into_iter()
            .collect();
    };
    let whole = firabi_ir::print(&module);
    if whole.len() <= MAX_BYTES {
        return vec![whole];
    }
    // Without its triple and layout, a seed suits any target.
    module.attrs = Default::default();
    let cuts = module.items.iter().filter_map(|item| cut(&module, item));
    cuts.filter(|seed| seed.len() <= MAX_BYTES).collect()
}

fn cut(module: &Module, kept: &Item) -> Option<String> {
    let is_definition = match kept {
        Item::Function(function) => !function.is_declaration(),
        // Skip the runtime's type descriptions, which are numerous and all similar.
        Item::Global(global) => {
            !global.is_declaration() && !global.linkage().starts_with("linkonce")
        }
        _ => false,
    };
    let text =
        is_definition.then(|| firabi_ir::print_item(kept)).filter(|it| it.len() < MAX_BYTES)?;
    let is_named = |name: Name| text.contains(&format!("@{name}"));
    let is_described = |name: Name| {
        let last_word = name.as_str().split_once(".dt.").map(|halves| halves.1);
        last_word.is_some_and(|word| text.contains(&format!("T{word}")))
    };
    let needed = |item: &Item| match item {
        _ if item.name() == kept.name() => Some(item.clone()),
        Item::Function(function) if is_named(function.name) => {
            let mut callee = function.clone();
            // Keep the body of a small callee, so that it can be inlined.
            let text = firabi_ir::print_item(item);
            if text.len() > MAX_BYTES / 8 || text.matches('@').count() > 1 {
                (callee.body, callee.visibility) =
                    (Body::default(), firabi_ir::Visibility::Private);
            }
            Some(Item::Function(callee))
        }
        Item::Global(global) if is_named(global.name) || is_described(global.name) => {
            Some(Item::Global(Global::declaration(global.name, Type::I8)))
        }
        Item::Symbol(symbol) if text.contains(symbol.name.as_str()) => Some(item.clone()),
        _ => None,
    };
    let mut seed = Module::default();
    seed.items = module.items.iter().filter_map(needed).collect();
    Some(firabi_ir::print(&seed))
}
