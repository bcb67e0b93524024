//! A module and the symbols in it.

use crate::dialect::{self, Linkage};
use crate::{Attr, Attrs, Body, Function, Location, Name, Op, Region, Type, key};

/// The top module, or a `gpu.module` inside it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    /// Its symbol, which a `gpu.module` must have.
    pub name: Option<Name>,
    /// Its attributes, such as `llvm.target_triple`.
    pub attrs: Attrs,
    /// What it holds, in order.
    pub items: Vec<Item>,
    /// Where it was written.
    pub location: Location,
}

/// What stands directly in a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Item {
    /// `func.func` or `gpu.func`
    Function(Function),
    /// `fir.global`
    Global(Global),
    /// A description of a type, a locality or a reduction.
    Symbol(SymbolOp),
    /// `gpu.module`
    GpuModule(Module),
}

/// A `fir.global`. Its value is the attribute `initVal`, or what its body computes, or elsewhere.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Global {
    /// Its symbol, without the `@`.
    pub name: Name,
    /// The type of its value.
    pub ty: Type,
    /// Its attributes, such as `constant`, `linkName` and `initVal`.
    pub attrs: Attrs,
    /// Code that ends in `fir.has_value`, or none.
    pub body: Body,
    /// Where it was written.
    pub location: Location,
}

/// A symbol that only guides lowering: `fir.type_info`, `fir.local` or `fir.declare_reduction`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SymbolOp {
    /// Its symbol, without the `@`.
    pub name: Name,
    /// The operation itself.
    pub op: Op,
    /// Holds the regions of `op`.
    pub body: Body,
}

impl Global {
    /// A global that is defined elsewhere, until it is given a value.
    pub fn declaration(name: Name, ty: Type) -> Self {
        let (attrs, body, location) = Default::default();
        Self { name, ty, attrs, body, location }
    }

    /// Whether it has no value here.
    pub fn is_declaration(&self) -> bool {
        self.body.entry().is_none() && !self.attrs.holds(key::INITIAL_VALUE)
    }

    /// A word such as `internal`, `common` or `linkonce_odr`.
    pub fn linkage(&self) -> &'static str {
        self.attrs.read(key::GLOBAL_LINKAGE).unwrap_or(Linkage::External.word())
    }

    /// `None` for a word that we do not know, which the emitter refuses.
    #[doc(hidden)]
    pub fn known_linkage(&self) -> Option<Linkage> {
        Linkage::named(self.linkage())
    }
}

impl Item {
    /// Its symbol.
    pub fn name(&self) -> Option<Name> {
        match self {
            Self::Function(function) => Some(function.name),
            Self::Global(global) => Some(global.name),
            Self::Symbol(symbol) => Some(symbol.name),
            Self::GpuModule(module) => module.name,
        }
    }

    /// Where it was written.
    pub fn location(&self) -> Location {
        match self {
            Self::Function(function) => function.location,
            Self::Global(global) => global.location,
            Self::Symbol(symbol) => symbol.op.location,
            Self::GpuModule(module) => module.location,
        }
    }

    /// The item's code with its outermost regions; `None` for a module.
    #[doc(hidden)]
    pub fn code(&self) -> Option<(&Body, &[Region])> {
        match self {
            Self::Function(function) => Some((&function.body, &[Body::ROOT])),
            Self::Global(global) => Some((&global.body, &[Body::ROOT])),
            Self::Symbol(symbol) => Some((&symbol.body, &symbol.op.regions)),
            Self::GpuModule(_) => None,
        }
    }

    /// The item's code with its outermost regions, to change it; `None` for a module.
    pub fn code_mut(&mut self) -> Option<(&mut Body, &[Region])> {
        match self {
            Self::Function(function) => Some((&mut function.body, &[Body::ROOT])),
            Self::Global(global) => Some((&mut global.body, &[Body::ROOT])),
            Self::Symbol(symbol) => Some((&mut symbol.body, &symbol.op.regions)),
            Self::GpuModule(_) => None,
        }
    }
}

impl Module {
    /// The function called `name`, not counting those in a `gpu.module`.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions().find(|function| function.name.as_str() == name)
    }

    /// [`Self::function`], to change it.
    pub fn function_mut(&mut self, name: &str) -> Option<&mut Function> {
        self.functions_mut().find(|function| function.name.as_str() == name)
    }

    /// Its functions, not counting those in a `gpu.module`.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.items.iter().filter_map(|item| match item {
            Item::Function(function) => Some(function),
            _ => None,
        })
    }

    /// [`Self::functions`], to change them.
    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.items.iter_mut().filter_map(|item| match item {
            Item::Function(function) => Some(function),
            _ => None,
        })
    }

    /// Its globals, not counting those in a `gpu.module`.
    pub fn globals(&self) -> impl Iterator<Item = &Global> {
        self.items.iter().filter_map(|item| match item {
            Item::Global(global) => Some(global),
            _ => None,
        })
    }

    /// The modules of device code directly in it.
    pub fn gpu_modules(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::GpuModule(device) => Some(device),
            _ => None,
        })
    }

    /// Its symbols that are not functions, globals or modules.
    pub fn symbol_ops(&self) -> impl Iterator<Item = &SymbolOp> {
        self.items.iter().filter_map(|item| match item {
            Item::Symbol(symbol) => Some(symbol),
            _ => None,
        })
    }

    /// The features in `fir.target_features`, such as `+avx2`.
    #[doc(hidden)]
    pub fn target_features(&self) -> Vec<String> {
        let listed = self.attrs.read(key::TARGET_FEATURES).into_iter();
        listed.flat_map(dialect::target_features).map(String::from).collect()
    }

    /// Whether the lowering pass called `pass` has been applied to this module.
    pub fn has_run(&self, pass: &str) -> bool {
        self.attrs.or_empty(key::PASSES_RUN).iter().any(|name| name.as_str() == Some(pass))
    }

    #[doc(hidden)]
    pub fn record_run(&mut self, pass: &str) {
        let earlier = self.attrs.or_empty(key::PASSES_RUN).iter().copied();
        self.attrs.set(key::PASSES_RUN, Attr::array(earlier.chain([Attr::string(pass)])));
    }
}
