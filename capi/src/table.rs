//! The table that maps handles to objects. No number is reused, so looking up a stale handle fails.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use firabi::Options;
use firabi::ir::Function;

use crate::exports::context::FirabiContext;
use crate::exports::error::FIRABI_BAD_HANDLE;
use crate::exports::function::FirabiFunction;
use crate::exports::module::FirabiModule;
use crate::exports::operation::FirabiOperation;
use crate::failure::{Failure, Outcome};
use crate::tree::{Path, Tree};

pub type Id = u64;

pub enum Object {
    Context(Box<Options>),
    Module(RootId),
    /// A function's handle is that of its operation.
    Operation(RootId, Path),
    Buffer(#[expect(dead_code, reason = "C reads it through a pointer")] Vec<u8>),
    Error(Failure),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RootId(Id);

/// A tree of operations, and the handles that refer to it.
pub struct Root {
    pub tree: Tree,
    pub context: FirabiContext,
    owner: Id,
    /// An operation keeps its handle, so that walking a module again costs no memory.
    borrowed: BTreeMap<Path, Id>,
}

pub struct Table {
    latest: Id,
    objects: BTreeMap<Id, Object>,
    roots: BTreeMap<RootId, Root>,
}

impl Table {
    pub fn lock() -> MutexGuard<'static, Self> {
        static TABLE: Mutex<Table> = Mutex::new(Table::new());
        TABLE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    const fn new() -> Self {
        Self { latest: 0, objects: BTreeMap::new(), roots: BTreeMap::new() }
    }

    fn fresh(&mut self) -> Id {
        self.latest += 1;
        self.latest
    }

    pub fn insert(&mut self, object: Object) -> Id {
        let id = self.fresh();
        self.objects.insert(id, object);
        id
    }

    pub fn get(&self, id: Id) -> Option<&Object> {
        self.objects.get(&id)
    }

    pub fn remove(&mut self, id: Id) {
        self.objects.remove(&id);
    }

    /// The error for an `id` that is not a valid handle of the kind `wanted`.
    pub fn refuse(&self, id: Id, wanted: &str) -> Failure {
        let found = match self.get(id) {
            None if id == 0 => "is null",
            None if id > self.latest => "was not made by firabi",
            None => "has been destroyed or consumed, or is stale",
            Some(Object::Context(_)) => "is that of a context",
            Some(Object::Module(_)) => "is that of a module",
            Some(Object::Operation(..)) => "is that of an operation",
            Some(Object::Buffer(_)) => "is that of a buffer",
            Some(Object::Error(_)) => "is that of an error",
        };
        Failure::new(FIRABI_BAD_HANDLE, format!("the {wanted} handle {found}"))
    }

    pub fn options(&self, context: FirabiContext) -> Outcome<&Options> {
        match self.get(context.id) {
            Some(Object::Context(options)) => Ok(options),
            _ => Err(self.refuse(context.id, "context")),
        }
    }

    pub fn set_options(&mut self, context: FirabiContext, options: Options) {
        self.objects.insert(context.id, Object::Context(options.into()));
    }

    pub fn module(&self, module: FirabiModule) -> Outcome<RootId> {
        match self.get(module.id) {
            Some(&Object::Module(root)) => Ok(root),
            _ => Err(self.refuse(module.id, "module")),
        }
    }

    pub fn operation(&self, operation: FirabiOperation) -> Outcome<(RootId, Path)> {
        match self.get(operation.id) {
            Some(Object::Operation(root, path)) => Ok((*root, path.clone())),
            _ => Err(self.refuse(operation.id, "operation")),
        }
    }

    /// The root that `operation` owns.
    pub fn owned(&self, operation: FirabiOperation) -> Outcome<RootId> {
        match self.operation(operation)? {
            (root, _) if self.roots[&root].owner == operation.id => Ok(root),
            _ => Err(Failure::new(FIRABI_BAD_HANDLE, "the operation is borrowed, not owned")),
        }
    }

    fn function_place(&self, function: FirabiFunction) -> Outcome<(RootId, Path)> {
        let Some(Object::Operation(root, path)) = self.get(function.id) else {
            return Err(self.refuse(function.id, "function"));
        };
        match self.roots[root].tree.function(path) {
            Some(_) => Ok((*root, path.clone())),
            None => Err(Failure::new(FIRABI_BAD_HANDLE, "the operation is not a function")),
        }
    }

    pub fn function(&self, function: FirabiFunction) -> Outcome<&Function> {
        let (root, path) = self.function_place(function)?;
        Ok(self.roots[&root].tree.function(&path).expect("it is a function"))
    }

    pub fn function_mut(&mut self, function: FirabiFunction) -> Outcome<&mut Function> {
        let (root, path) = self.function_place(function)?;
        Ok(self.root_mut(root).tree.function_mut(&path).expect("it is a function"))
    }

    pub fn tree_of(&mut self, function: FirabiFunction) -> Outcome<&mut Tree> {
        let (root, _) = self.function_place(function)?;
        Ok(&mut self.root_mut(root).tree)
    }

    pub fn root(&self, root: RootId) -> &Root {
        &self.roots[&root]
    }

    fn root_mut(&mut self, root: RootId) -> &mut Root {
        self.roots.get_mut(&root).expect("no handle outlives its root")
    }

    pub fn roots_in(&self, context: FirabiContext) -> Vec<RootId> {
        let roots = self.roots.iter().filter(|(_, root)| root.context.id == context.id);
        roots.map(|(&id, _)| id).collect()
    }

    /// Adds a tree to a context, and returns the handle that owns it.
    pub fn plant(
        &mut self,
        context: FirabiContext,
        tree: Tree,
        owner: impl FnOnce(RootId) -> Object,
    ) -> Outcome<Id> {
        self.options(context)?;
        let root = RootId(self.fresh());
        let owner = self.insert(owner(root));
        self.roots.insert(root, Root { tree, context, owner, borrowed: BTreeMap::new() });
        Ok(owner)
    }

    /// Invalidates the handle that owns `root`, and returns the new owning handle.
    pub fn hand_over(&mut self, root: RootId, owner: Object) -> Id {
        let owner = self.insert(owner);
        let former = std::mem::replace(&mut self.root_mut(root).owner, owner);
        self.remove(former);
        owner
    }

    pub fn lend(&mut self, root: RootId, path: Path) -> Id {
        if let Some(&id) = self.root(root).borrowed.get(&path) {
            return id;
        }
        let id = self.insert(Object::Operation(root, path.clone()));
        self.root_mut(root).borrowed.insert(path, id);
        id
    }

    /// Items may have moved or been removed, so this invalidates every borrowed handle.
    pub fn replace_tree(&mut self, root: RootId, tree: Tree) {
        let root = self.root_mut(root);
        root.tree = tree;
        std::mem::take(&mut root.borrowed).into_values().for_each(|id| self.remove(id));
    }

    pub fn destroy(&mut self, root: RootId) {
        if let Some(root) = self.roots.remove(&root) {
            root.borrowed.into_values().chain([root.owner]).for_each(|id| self.remove(id));
        }
    }

    pub fn destroy_context(&mut self, context: FirabiContext) -> Outcome<()> {
        self.options(context)?;
        self.roots_in(context).into_iter().for_each(|root| self.destroy(root));
        self.remove(context.id);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// valgrind cannot see a leak in here, since the table stays reachable.
    #[test]
    fn a_destroyed_context_leaves_nothing() {
        let mut table = Table::new();
        let context = FirabiContext { id: table.insert(Object::Context(Box::default())) };
        let tree = Tree::parse(b"func.func private @f()".into()).unwrap();
        let id = table.plant(context, tree.clone(), Object::Module).unwrap();
        let root = table.module(FirabiModule { id }).unwrap();
        table.lend(root, vec![0]);
        table.replace_tree(root, tree);
        assert_eq!(table.lend(root, vec![0]), table.lend(root, vec![0]));
        table.hand_over(root, Object::Operation(root, Path::new()));

        table.destroy_context(context).unwrap();
        assert!(table.objects.is_empty() && table.roots.is_empty());
    }
}
