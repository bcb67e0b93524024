//! One root operation and everything in it.
//!
//! Every root is stored in a module. If the root is not a module itself, it is wrapped in one that
//! has the attributes of its original module. That preserves its target and the record of which
//! passes have run.

use std::sync::Arc;

use firabi::ir::{self, Attr, Function, Item, Module, Records, Type};

use crate::failure::{Failure, Outcome};

/// The index of an item at each level. The module itself has the empty path.
pub type Path = Vec<usize>;

/// Clones share the module and copy it on write, so long-running work needs no lock.
#[derive(Clone)]
pub struct Tree {
    module: Arc<Module>,
    /// The text that was parsed. Error positions refer to it.
    text: Arc<Vec<u8>>,
    /// Computed on first use.
    records: Option<Arc<Records>>,
}

impl Tree {
    pub fn parse(text: Vec<u8>) -> Outcome<Self> {
        let module = firabi::parse(&text).map_err(|error| Failure::about(&text, error))?;
        // No GPU has nested modules, and refusing them keeps the recursion here shallow enough for
        // the caller's stack.
        if let Some(inner) = module.gpu_modules().flat_map(Module::gpu_modules).next() {
            let error = inner.location.error("a `gpu.module` cannot stand in another");
            return Err(Failure::about(&text, error));
        }
        Ok(Self { module: Arc::new(module), text: Arc::new(text), records: None })
    }

    /// The outermost operation that the text spelled out.
    pub fn written_root(&self) -> Path {
        let is_implied = self.module.location.offset().is_none();
        if is_implied && self.module.items.len() == 1 { vec![0] } else { Path::new() }
    }

    pub fn module(&self) -> &Module {
        &self.module
    }

    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    pub fn with_module(&self, module: Module) -> Self {
        Self { module: Arc::new(module), text: self.text.clone(), records: None }
    }

    pub fn is_unchanged_since(&self, copy: &Self) -> bool {
        Arc::ptr_eq(&self.module, &copy.module)
    }

    pub fn failure(&self, error: impl Into<firabi::Error>) -> Failure {
        Failure::about(&self.text, error)
    }

    /// `None` for the module itself.
    pub fn item(&self, path: &[usize]) -> Option<&Item> {
        let (&last, parent) = path.split_last()?;
        Some(&self.children(parent)[last])
    }

    pub fn children(&self, path: &[usize]) -> &[Item] {
        match self.item(path) {
            None => &self.module.items,
            Some(Item::GpuModule(device)) => &device.items,
            Some(_) => &[],
        }
    }

    pub fn function(&self, path: &[usize]) -> Option<&Function> {
        if let Item::Function(function) = self.item(path)? { Some(function) } else { None }
    }

    pub fn function_mut(&mut self, path: &[usize]) -> Option<&mut Function> {
        let (&first, rest) = path.split_first()?;
        let outer = &mut Arc::make_mut(&mut self.module).items[first];
        let item = rest.iter().try_fold(outer, |item, &at| match item {
            Item::GpuModule(device) => device.items.get_mut(at),
            _ => None,
        })?;
        if let Item::Function(function) = item { Some(function) } else { None }
    }

    /// Every function, in the order of the text.
    pub fn functions(&self) -> Vec<Path> {
        let paths = (0..self.module.items.len()).flat_map(|outer| {
            let inside = (0..self.children(&[outer]).len()).map(move |inner| vec![outer, inner]);
            inside.chain([vec![outer]])
        });
        paths.filter(|path| self.function(path).is_some()).collect()
    }

    /// A new tree that holds only the operation at `path`, and the operation's path in that tree.
    pub fn copy_of(&self, path: &[usize]) -> (Self, Path) {
        (self.with_module(pruned(&self.module, path)), vec![0; path.len()])
    }

    pub fn print(&self, path: &[usize]) -> String {
        self.item(path).map_or_else(|| ir::print(&self.module), ir::print_item)
    }

    pub fn read_type(&mut self, text: &str) -> Outcome<Type> {
        let text = text.as_bytes();
        self.records().parse_type(text).map_err(|error| Failure::about(text, error))
    }

    pub fn read_attr(&mut self, text: &str) -> Outcome<Attr> {
        let text = text.as_bytes();
        self.records().parse_attr(text).map_err(|error| Failure::about(text, error))
    }

    fn records(&mut self) -> &mut Records {
        Arc::make_mut(self.records.get_or_insert_with(|| Records::of(&self.module).into()))
    }
}

fn pruned(module: &Module, path: &[usize]) -> Module {
    let Some((&at, rest)) = path.split_first() else { return module.clone() };
    let mut shell = Module::default();
    (shell.name, shell.attrs, shell.location) =
        (module.name, module.attrs.clone(), module.location);
    shell.items.push(match &module.items[at] {
        Item::GpuModule(device) => Item::GpuModule(pruned(device, rest)),
        other => other.clone(),
    });
    shell
}
