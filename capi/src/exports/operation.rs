//! The exports that treat modules and their items as operations. Any of them can be a root, which
//! the C caller owns.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use firabi::ir::{FunctionKind, Item, Name, OpKind};

use super::buffer::FirabiBuffer;
use super::context::FirabiContext;
use super::error::{FIRABI_NOT_FOUND, FIRABI_OUT_OF_RANGE, FirabiError};
use super::module::FirabiModule;
use crate::boundary::{StringPointer, copy_text, perform, produce};
use crate::failure::{Failure, Outcome};
use crate::table::{Object, Table};
use crate::tree::{Path, Tree};
use crate::workers;

/// A module, or an item in one: a function, a global, a `gpu.module`, a `fir.type_info` and so on.
/// The function that returns a handle says whether it is owned or borrowed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FirabiOperation {
    pub id: u64,
}

fn snapshot(operation: FirabiOperation) -> Outcome<(Tree, Path)> {
    let table = Table::lock();
    let (root, path) = table.operation(operation)?;
    Ok((table.root(root).tree.clone(), path))
}

/// Returns a borrowed handle to the child whose index `choose` returns.
fn child(
    operation: FirabiOperation,
    choose: impl FnOnce(&[Item]) -> Outcome<usize>,
) -> Outcome<FirabiOperation> {
    let mut table = Table::lock();
    let (root, mut path) = table.operation(operation)?;
    path.push(choose(table.root(root).tree.children(&path))?);
    Ok(FirabiOperation { id: table.lend(root, path) })
}

/// Parses and verifies one operation of any kind. If the text has several, the result is a module
/// that holds them. The caller owns the result.
///
/// # Safety
/// `text` points to `size` bytes, which need not end in NUL. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn firabi_operation_parse(
    context: FirabiContext,
    text: *const c_char,
    size: usize,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || {
        Table::lock().options(context)?;
        // SAFETY: by this function's contract.
        let text = unsafe { copy_text(text, size) }?;
        let tree = workers::run(size, || Tree::parse(text))?;
        let path = tree.written_root();
        let id = Table::lock().plant(context, tree, |root| Object::Operation(root, path))?;
        Ok(FirabiOperation { id })
    })
}

/// Copies any operation into a new root in the same context. The caller owns the copy.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_clone(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || {
        let mut table = Table::lock();
        let (root, path) = table.operation(operation)?;
        let (context, (tree, path)) =
            (table.root(root).context, table.root(root).tree.copy_of(&path));
        let id = table.plant(context, tree, |root| Object::Operation(root, path))?;
        Ok(FirabiOperation { id })
    })
}

/// Destroys an operation that the caller owns. What was borrowed from it becomes stale.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_destroy(operation: FirabiOperation) -> FirabiError {
    perform(|| {
        let mut table = Table::lock();
        table.owned(operation).map(|root| table.destroy(root))
    })
}

/// Consumes an operation that the caller owns, and returns a module that the caller owns. An
/// operation that is not a module is wrapped in one, which gets the attributes of the module that
/// the operation was cloned from, if any. Handles that were borrowed from the operation stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_into_module(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<FirabiModule>>,
) -> FirabiError {
    produce(out, || {
        let mut table = Table::lock();
        let root = table.owned(operation)?;
        Ok(FirabiModule { id: table.hand_over(root, Object::Module(root)) })
    })
}

/// Consumes `module`, and gives it as an operation that the caller owns. What was borrowed from it
/// stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_into_operation(
    module: FirabiModule,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || {
        let mut table = Table::lock();
        let root = table.module(module)?;
        Ok(FirabiOperation { id: table.hand_over(root, Object::Operation(root, Path::new())) })
    })
}

/// Returns `module` as an operation handle that is borrowed from it.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_as_operation(
    module: FirabiModule,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || {
        let mut table = Table::lock();
        let root = table.module(module)?;
        Ok(FirabiOperation { id: table.lend(root, Path::new()) })
    })
}

/// Writes `operation` as FIR. The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_print(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    produce(out, || {
        let text = snapshot(operation).map(|(tree, path)| tree.print(&path))?;
        Ok(Table::lock().buffer(text))
    })
}

/// The operation's name, such as "builtin.module" or "gpu.func". The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_get_kind(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    produce(out, || {
        let (tree, path) = snapshot(operation)?;
        let kind = match tree.item(&path) {
            None => OpKind::Module,
            Some(Item::Function(function)) if function.kind == FunctionKind::Func => OpKind::Func,
            Some(Item::Function(_)) => OpKind::GpuFunc,
            Some(Item::Global(_)) => OpKind::Global,
            Some(Item::GpuModule(_)) => OpKind::GpuModule,
            Some(Item::Symbol(symbol)) => symbol.op.kind,
            Some(_) => unreachable!("an item of an unknown kind"),
        };
        Ok(Table::lock().buffer(kind.name()))
    })
}

/// The operation's symbol name without the `@`, or an empty string for an unnamed module. The
/// caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_get_name(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    produce(out, || {
        let (tree, path) = snapshot(operation)?;
        let name = tree.item(&path).map_or(tree.module().name, Item::name);
        Ok(Table::lock().buffer(name.map_or("", Name::as_str)))
    })
}

/// The number of operations directly inside a module or a `gpu.module`, or 0 for any other kind of
/// operation. Ownership does not change.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_count_children(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<usize>>,
) -> FirabiError {
    produce(out, || snapshot(operation).map(|(tree, path)| tree.children(&path).len()))
}

/// The child operation at an index, counting from 0. It is borrowed from the root.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_get_child(
    operation: FirabiOperation,
    index: usize,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || {
        child(operation, |children| match children.len() {
            count if index < count => Ok(index),
            count => Err(Failure::new(
                FIRABI_OUT_OF_RANGE,
                format!("there is no child {index}: the operation has {count}"),
            )),
        })
    })
}

/// The child operation whose symbol is `name`. It is borrowed from the root.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_find_child(
    operation: FirabiOperation,
    name: StringPointer,
    out: Option<&mut MaybeUninit<FirabiOperation>>,
) -> FirabiError {
    produce(out, || {
        child(operation, |children| {
            let name = name.read("name")?;
            let found = children.iter().position(|it| it.name().map(Name::as_str) == Some(name));
            found.ok_or_else(|| {
                Failure::new(FIRABI_NOT_FOUND, format!("there is no symbol `{name}`"))
            })
        })
    })
}
