//! Declares functions and globals, each on its first use.

use std::cell::RefCell;
use std::collections::VecDeque;

use firabi_ir::dialect::Linkage as Stated;
use firabi_ir::{Function, Global, Item, Name, key};
use firabi_passes::names;
use inkwell::GlobalVisibility;
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::{FunctionValue, GlobalValue, PointerValue};
use rustc_hash::FxHashMap;

use super::{Emitted, Failure, Unit};
use crate::llvm::parts::partition::{Part, Role};

pub struct Symbols<'a, 'ctx> {
    part: &'a Part<'a>,
    declared: RefCell<FxHashMap<Name, Symbol<'ctx>>>,
    /// Globals that are declared and still lack their value, in order of first use.
    uninitialized: RefCell<VecDeque<(Name, GlobalValue<'ctx>)>>,
}

#[derive(Clone, Copy)]
pub enum Symbol<'ctx> {
    Function(FunctionValue<'ctx>),
    Global(GlobalValue<'ctx>),
}

impl<'a, 'ctx> Symbols<'a, 'ctx> {
    pub fn new(part: &'a Part<'a>) -> Self {
        Self { part, declared: RefCell::default(), uninitialized: RefCell::default() }
    }

    pub fn part_number(&self) -> usize {
        self.part.number
    }

    pub fn next_uninitialized(&self) -> Option<(&'a Global, GlobalValue<'ctx>)> {
        let (name, stand_in) = self.uninitialized.borrow_mut().pop_front()?;
        let Item::Global(global) = self.part.item(name)? else { return None };
        Some((global, stand_in))
    }
}

/// Whether this module gives the global storage. A COMMON block has some even without a value.
pub fn is_defined(global: &Global) -> bool {
    !global.is_declaration() || global.known_linkage() != Some(Stated::External)
}

/// The linkage that a function or global states, or an error if it cannot be emitted.
pub fn supported_linkage(word: &str) -> Emitted<Stated> {
    let known = Stated::named(word).filter(|&it| it != Stated::ExternWeak);
    known.ok_or_else(|| Failure(format!("the linkage `{word}` is not supported")))
}

fn llvm_linkage(stated: Stated) -> Linkage {
    match stated {
        Stated::External => Linkage::External,
        Stated::Internal => Linkage::Internal,
        Stated::Private => Linkage::Private,
        Stated::Common => Linkage::Common,
        Stated::Weak => Linkage::WeakAny,
        Stated::WeakOdr => Linkage::WeakODR,
        Stated::LinkOnce => Linkage::LinkOnceAny,
        Stated::LinkOnceOdr => Linkage::LinkOnceODR,
        Stated::AvailableExternally => Linkage::AvailableExternally,
        Stated::ExternWeak => Linkage::ExternalWeak,
    }
}

impl<'a, 'ctx> Unit<'a, 'ctx> {
    pub fn symbol(&self, name: Name) -> Emitted<Symbol<'ctx>> {
        if let Some(&symbol) = self.symbols.declared.borrow().get(&name) {
            return Ok(symbol);
        }
        let symbol = match self.symbols.part.item(name) {
            Some(Item::Function(function)) => Symbol::Function(self.declare_function(function)?),
            Some(Item::Global(global)) => Symbol::Global(self.declare_global(global)?),
            _ => return Err(Failure(format!("`{name}` is not declared"))),
        };
        self.symbols.declared.borrow_mut().insert(name, symbol);
        Ok(symbol)
    }

    pub fn global_type(&self, name: Name) -> Emitted<firabi_ir::Type> {
        match self.symbols.part.item(name) {
            Some(Item::Global(global)) => Ok(global.ty),
            _ => Err(Failure(format!("`{name}` is not a global"))),
        }
    }

    pub fn module_has(&self, name: &str) -> bool {
        self.symbols.part.item(Name::new(name)).is_some()
    }

    pub fn address_of(&self, name: Name) -> Emitted<PointerValue<'ctx>> {
        Ok(match self.symbol(name)? {
            Symbol::Function(function) => function.as_global_value().as_pointer_value(),
            Symbol::Global(global) => self.generic_address(global),
        })
    }

    /// The address of a derived type's run-time description; null for any other type.
    pub fn type_description(&self, ty: firabi_ir::Type) -> Emitted<PointerValue<'ctx>> {
        let Some(record) = ty.record() else { return Ok(self.pointer_type().const_null()) };
        let own = names::type_description(record);
        let mut candidates = own.into_iter().flat_map(|name| [names::without_dots(name), name]);
        match candidates.find(|&name| self.symbols.part.item(name).is_some()) {
            Some(name) => self.address_of(name),
            None if names::is_part_of_descriptions(record) => Ok(self.pointer_type().const_null()),
            None => Err(Failure(format!("the module lacks the runtime's description of `{ty}`"))),
        }
    }

    fn declare_function(&self, function: &Function) -> Emitted<FunctionValue<'ctx>> {
        let is_variadic = function.attrs.or_empty(key::VARARGS);
        let ty = self.function_type(function.inputs(), function.results(), is_variadic)?;
        let declared = self.llvm.add_function(function.name.as_str(), ty, None);
        if names::is_intrinsic(function.name) {
            return Ok(declared);
        }
        self.signature_attributes(
            function.argument_attrs(),
            function.result_attrs(),
            |place, attribute| {
                declared.add_attribute(place, attribute);
            },
        )?;
        for attribute in self.function_attributes(function) {
            declared.add_attribute(AttributeLoc::Function, attribute);
        }
        self.mark_device_function(function, declared)?;
        if !function.is_declaration() {
            let linkage = supported_linkage(function.linkage())?;
            self.set_linkage(declared.as_global_value(), linkage, function.name)?;
        } else if function.attrs.holds(key::MAY_BE_ABSENT) {
            declared.set_linkage(Linkage::ExternalWeak);
        }
        Ok(declared)
    }

    /// An LLVM global cannot change its type, and the initialiser's type is not known yet. So a
    /// global that is defined here gets a placeholder, until `globals.rs` has evaluated its
    /// initialiser.
    fn declare_global(&self, global: &'a Global) -> Emitted<GlobalValue<'ctx>> {
        let (is_defined, role) = (is_defined(global), self.symbols.part.role(global.name));
        if is_defined && matches!(role, Role::Definition | Role::KeptDefinition | Role::Copy) {
            let stand_in = self.llvm.add_global(self.context.i8_type(), None, "");
            self.symbols.uninitialized.borrow_mut().push_back((global.name, stand_in));
            return Ok(stand_in);
        }
        let layout = self.layouts.of(global.ty).ok();
        let declared = self.llvm.add_global(
            self.bytes_type(layout.map_or(0, |layout| layout.size)),
            None,
            global.name.as_str(),
        );
        declared.set_alignment(layout.map_or(1, |layout| layout.align as u32));
        declared.set_constant(global.attrs.holds(key::CONSTANT));
        declared.set_thread_local(global.attrs.holds(key::THREAD_LOCAL));
        if let Some(layout) = layout.filter(|_| is_defined) {
            declared.set_alignment(super::globals::assumed_alignment(self, global, layout));
        }
        self.set_linkage(declared, Stated::External, global.name)?;
        Ok(declared)
    }

    /// Replaces a global's placeholder by the finished global.
    pub fn replace_stand_in(
        &self,
        name: Name,
        stand_in: GlobalValue<'ctx>,
        finished: GlobalValue<'ctx>,
    ) {
        super::ffi::replace_global(stand_in, finished);
        self.symbols.declared.borrow_mut().insert(name, Symbol::Global(finished));
    }

    /// `stated` is the linkage in the whole module, which the symbol's role in this part may change.
    pub fn set_linkage(
        &self,
        symbol: GlobalValue<'ctx>,
        stated: Stated,
        name: Name,
    ) -> Emitted<()> {
        let role = self.symbols.part.role(name);
        symbol.set_linkage(match (role, llvm_linkage(stated)) {
            (Role::OutOfReach, _) => return Err(Failure(format!("`{name}` is in another part"))),
            (Role::Declaration | Role::LocalDeclaration, _) => Linkage::External,
            (Role::Copy, _) => Linkage::AvailableExternally,
            (Role::KeptDefinition, Linkage::LinkOnceAny) => Linkage::WeakAny,
            (Role::KeptDefinition, Linkage::LinkOnceODR) => Linkage::WeakODR,
            (_, linkage) => linkage,
        });
        if role == Role::LocalDeclaration {
            symbol.set_visibility(GlobalVisibility::Hidden);
        }
        let is_written = matches!(role, Role::Definition | Role::KeptDefinition);
        let is_link_once = matches!(stated, Stated::LinkOnce | Stated::LinkOnceOdr);
        if is_written && is_link_once && self.layouts.target().has_comdats() {
            symbol.set_comdat(self.llvm.get_or_insert_comdat(name.as_str()));
        }
        Ok(())
    }
}
