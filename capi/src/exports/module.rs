//! The exports that parse modules, run passes on them and emit code.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use firabi::{Emit, Options, Pipeline, for_c_api};

use super::buffer::FirabiBuffer;
use super::context::FirabiContext;
use super::error::{FIRABI_CONFLICT, FIRABI_NOT_FOUND, FirabiError};
use super::function::FirabiFunction;
use crate::boundary::{StringPointer, copy_text, null, perform, produce};
use crate::failure::{Failure, Outcome};
use crate::table::{Object, Table};
use crate::tree::Tree;
use crate::workers;

/// A module that the caller owns.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FirabiModule {
    pub id: u64,
}

/// The form of the output.
pub type FirabiEmit = u32;

/// An object file; PTX for NVIDIA's GPUs.
pub const FIRABI_EMIT_OBJECT: FirabiEmit = 0;
/// The target's assembly language.
pub const FIRABI_EMIT_ASSEMBLY: FirabiEmit = 1;
/// LLVM IR as text.
pub const FIRABI_EMIT_LLVM_IR: FirabiEmit = 2;
/// LLVM bitcode.
pub const FIRABI_EMIT_BITCODE: FirabiEmit = 3;

/// A callback that is given a borrowed function, and returns whether to continue. It may call
/// firabi, and must not throw or `longjmp` out.
pub type FirabiVisitor = Option<extern "C" fn(function: FirabiFunction, data: *mut c_void) -> bool>;

/// A snapshot of the module, which can be used without holding the handle table's lock.
fn snapshot(module: FirabiModule) -> Outcome<(Tree, Options)> {
    let table = Table::lock();
    let root = table.root(table.module(module)?);
    Ok((root.tree.clone(), table.options(root.context)?.clone()))
}

/// Reads and verifies FIR, with or without `module { }` around it. The caller owns the module.
///
/// # Safety
/// `text` points to `size` bytes, which need not end in NUL. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn firabi_module_parse(
    context: FirabiContext,
    text: *const c_char,
    size: usize,
    out: Option<&mut MaybeUninit<FirabiModule>>,
) -> FirabiError {
    produce(out, || {
        Table::lock().options(context)?;
        // SAFETY: by this function's contract.
        let text = unsafe { copy_text(text, size) }?;
        let tree = workers::run(size, || Tree::parse(text))?;
        Ok(FirabiModule { id: Table::lock().plant(context, tree, Object::Module)? })
    })
}

/// Destroys `module`. What was borrowed from it becomes stale.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_destroy(module: FirabiModule) -> FirabiError {
    perform(|| {
        let mut table = Table::lock();
        table.module(module).map(|root| table.destroy(root))
    })
}

/// Verifies `module` after edits, for example that each call still matches its callee. The caller
/// still owns the module.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_verify(module: FirabiModule) -> FirabiError {
    perform(|| {
        let (tree, _) = snapshot(module)?;
        workers::run(tree.text_bytes(), move || {
            firabi::ir::verify(tree.module()).map_err(|error| tree.failure(error))
        })
    })
}

/// Writes `module` as FIR. The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_print(
    module: FirabiModule,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    produce(out, || {
        let text = snapshot(module)?.0.print(&[]);
        Ok(Table::lock().buffer(text))
    })
}

/// Verifies `module` and runs a list of passes on it, such as "inline,target-rewrite". "lower"
/// means all the passes that it needs. The caller still owns the module. On success, handles that
/// were borrowed from it become stale, because passes move, rename and remove functions.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_run_passes(
    module: FirabiModule,
    passes: StringPointer,
) -> FirabiError {
    perform(|| {
        let (before, options) = snapshot(module)?;
        let (tree, passes) = (before.clone(), passes.read("passes")?.to_owned());
        let after = workers::run(tree.text_bytes(), move || {
            let mut copy = tree.module().clone();
            let outcome = Pipeline::new().then_named(&passes).run(&mut copy, &options);
            outcome.map(|()| tree.with_module(copy)).map_err(|error| tree.failure(error))
        })?;

        let mut table = Table::lock();
        let root = table.module(module)?;
        if !table.root(root).tree.is_unchanged_since(&before) {
            return Err(Failure::new(FIRABI_CONFLICT, "the module changed while the passes ran"));
        }
        table.replace_tree(root, after);
        Ok(())
    })
}

/// Verifies a copy of `module`, runs the passes that it still needs, and generates code. The module
/// and the handles that were borrowed from it are unchanged. The caller owns the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_emit(
    module: FirabiModule,
    form: FirabiEmit,
    out: Option<&mut MaybeUninit<FirabiBuffer>>,
) -> FirabiError {
    produce(out, || {
        let (tree, mut options) = snapshot(module)?;
        options.emit = match form {
            FIRABI_EMIT_OBJECT => Emit::Object,
            FIRABI_EMIT_ASSEMBLY => Emit::Assembly,
            FIRABI_EMIT_LLVM_IR => Emit::LlvmIr,
            FIRABI_EMIT_BITCODE => Emit::Bitcode,
            _ => return Err(Failure::bad_argument(format!("{form} is not a FirabiEmit"))),
        };
        for_c_api::on_llvm_fatal_error(workers::survive_llvm);
        let code = workers::run(tree.text_bytes(), move || {
            for_c_api::emit_on_current_pool(tree.module().clone(), &options)
                .map_err(|error| tree.failure(error))
        })?;
        Ok(Table::lock().buffer(code))
    })
}

/// Finds the function called `name`, without the `@`. It looks in the module itself first, and then
/// in each `gpu.module`. The result is borrowed from `module`.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_find_function(
    module: FirabiModule,
    name: StringPointer,
    out: Option<&mut MaybeUninit<FirabiFunction>>,
) -> FirabiError {
    produce(out, || {
        let mut table = Table::lock();
        let (root, name) = (table.module(module)?, name.read("name")?);
        let tree = &table.root(root).tree;
        let path = (tree.functions().into_iter())
            .filter(|path| tree.function(path).is_some_and(|it| it.name.as_str() == name))
            .min_by_key(Vec::len)
            .ok_or_else(|| {
                Failure::new(FIRABI_NOT_FOUND, format!("there is no function `{name}`"))
            })?;
        Ok(FirabiFunction { id: table.lend(root, path) })
    })
}

/// Calls `visit` for each function in order, declarations and those in a `gpu.module` included. They
/// are borrowed from `module`. `data` is only passed on, and may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn firabi_module_walk_functions(
    module: FirabiModule,
    visit: FirabiVisitor,
    data: *mut c_void,
) -> FirabiError {
    perform(|| {
        let mut table = Table::lock();
        let (root, visit) = (table.module(module)?, visit.ok_or_else(|| null("visit"))?);
        let paths = table.root(root).tree.functions();
        let ids: Vec<_> = paths.into_iter().map(|path| table.lend(root, path)).collect();
        drop(table);
        for id in ids {
            if !visit(FirabiFunction { id }, data) {
                break;
            }
        }
        Ok(())
    })
}
