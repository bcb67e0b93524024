//! Lets a pass that works on all functions at once refer to symbols that the module may lack.

use firabi_ir::view::View;
use firabi_ir::{Builder, Function, Item, Module, Name, OpId, Result, Type, Value, key, view};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::{Context, map_items};
use crate::flang::names::is_intrinsic;

/// One worker's view of the module's symbols, and the new ones that it needs.
pub struct Callees<'a> {
    /// The type of each symbol's address.
    existing: &'a FxHashMap<Name, Type>,
    pub(super) context: &'a Context<'a>,
    needed: Vec<Item>,
}

impl Callees<'_> {
    /// The type of a symbol's address, if the module had the symbol before this pass.
    pub fn address_type(&self, name: Name) -> Option<Type> {
        self.existing.get(&name).copied()
    }

    pub fn has(&self, name: Name) -> bool {
        self.existing.contains_key(&name) || self.needed.iter().any(|it| it.name() == Some(name))
    }

    /// Adds the item that `make` gives to the module, unless the module has one of that name.
    pub fn require(&mut self, name: Name, make: impl FnOnce() -> Item) {
        if !self.has(name) {
            let mut item = make();
            if let (Item::Function(function), true) = (&mut item, self.context.is_rewritten()) {
                function.attrs.mark(key::NEEDS_REWRITE);
            }
            self.needed.push(item);
        }
    }

    /// Calls a function of the runtime or the C library, declaring it if need be. A pass must use
    /// one signature for each name.
    pub fn call(
        &mut self,
        b: &mut Builder,
        name: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> OpId {
        let (name, inputs) = (Name::new(name), b.body.types(arguments));
        let wanted = Type::function(inputs.clone(), results.to_vec());
        self.require(name, || {
            let mut declaration = Function::declaration(name, inputs, results.to_vec());
            declaration.attrs.mark(key::RUNTIME);
            Item::Function(declaration)
        });
        let call = match self.address_type(name) {
            // The program has declared it in its own way.
            Some(declared)
                if declared != wanted || self.context.is_rewritten() && !is_intrinsic(name) =>
            {
                let address = b.address_of(name, declared);
                let operands = &[&[b.convert(address, wanted)], arguments].concat();
                b.push(view::Call { operands, callee: None }.build(), results)
            }
            _ => b.call(name, arguments, results),
        };
        if self.context.is_rewritten() {
            b.body[call].attrs.mark(key::NEEDS_REWRITE);
        }
        call
    }
}

/// Works on all function definitions at once, then adds what they needed, in source order.
pub fn for_each_caller(
    module: &mut Module,
    context: &Context,
    work: impl Fn(&mut Function, &mut Callees) -> Result<()> + Sync + Send,
) -> Result<()> {
    let address_type = |item: &Item| match item {
        Item::Function(function) => Some((function.name, function.ty())),
        Item::Global(global) => Some((global.name, global.ty.reference())),
        _ => None,
    };
    let existing = &module.items.iter().filter_map(address_type).collect();
    let needed = map_items(module, |item| {
        let mut callees = Callees { existing, context, needed: Vec::new() };
        match item {
            Item::Function(function) if !function.is_declaration() => work(function, &mut callees)?,
            _ => {}
        }
        Ok(callees.needed)
    })?;
    let mut added = FxHashSet::default();
    module.items.extend(needed.into_iter().flatten().filter(|item| added.insert(item.name())));
    context.rewrite_additions.map_or(Ok(()), |rewrite| rewrite(module, context))
}
