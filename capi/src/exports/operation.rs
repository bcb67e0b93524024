//! Modules and their items as operations, any of which can be a root that C owns.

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

/// A module, or what stands in one: a function, a global, a `gpu.module`, a `fir.type_info` and the
/// like. It is owned or borrowed, as the function that gave it says.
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

/// Lends the child whose index `choose` gives.
fn child(
    operation: FirabiOperation,
    choose: impl FnOnce(&[Item]) -> Outcome<usize>,
) -> Outcome<FirabiOperation> {
    let mut table = Table::lock();
    let (root, mut path) = table.operation(operation)?;
    path.push(choose(table.root(root).tree.children(&path))?);
    Ok(FirabiOperation { id: table.lend(root, path) })
}

/// Reads and verifies one operation of any kind; several make a module. The caller owns it.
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

/// Copies any operation into a root of its own, in the same context. The caller owns the copy.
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

/// Consumes an operation that the caller owns, and gives a module that the caller owns. One that is
/// not a module is put in one, which has the attributes of any that it was cloned from. Operations
/// that were borrowed from it stay valid.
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

/// Gives `module` as an operation that is borrowed from it.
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

/// Which operation it is, such as "builtin.module" or "gpu.func". The caller owns the buffer.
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

/// Its symbol without the `@`, which is empty for a module that has none. The caller owns the buffer.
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

/// How many operations stand directly in a module or a `gpu.module`; 0 for any other kind. Nothing
/// changes hands.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_operation_count_children(
    operation: FirabiOperation,
    out: Option<&mut MaybeUninit<usize>>,
) -> FirabiError {
    produce(out, || snapshot(operation).map(|(tree, path)| tree.children(&path).len()))
}

/// One of those operations, counting from 0. It is borrowed from the root.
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

/// The one of those operations that is called `name`. It is borrowed from the root.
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
