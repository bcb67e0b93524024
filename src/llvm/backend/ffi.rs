//! Safe wrappers for the functions of LLVM and the C library that the back end needs.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::sync::{Mutex, OnceLock, PoisonError};

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::{
    LLVMConstIntGetZExtValue, LLVMContextGetDiagnosticHandler, LLVMContextSetDiagnosticHandler,
    LLVMDisposeMessage, LLVMGetAggregateElement, LLVMGetDiagInfoDescription,
    LLVMGetDiagInfoSeverity, LLVMGetFirstUse, LLVMGetInitializer, LLVMGetMaskValue, LLVMGetNextUse,
    LLVMGetNumMaskElements, LLVMGetUser, LLVMReplaceAllUsesWith, LLVMSetInitializer,
};
use inkwell::llvm_sys::prelude::{LLVMDiagnosticInfoRef, LLVMValueRef};
use inkwell::llvm_sys::{LLVMDiagnosticSeverity, comdat, support};
use inkwell::module::Linkage;
use inkwell::types::AnyType;
use inkwell::values::{
    AsValueRef, GlobalValue, InstructionOpcode, InstructionValue, PointerValue, VectorValue,
};

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Runs `work`, and returns with its result the errors that LLVM reported meanwhile.
///
/// By default, LLVM exits on the first error. With a handler it continues and reports success, so
/// the result is valid only if the list is empty.
pub(super) fn collecting_errors<T>(
    context: ContextRef,
    work: impl FnOnce() -> T,
) -> (T, Vec<String>) {
    extern "C" fn collect(info: LLVMDiagnosticInfoRef, _: *mut c_void) {
        // SAFETY: LLVM passes a live diagnostic, and hands us a description that is ours to free.
        let (list, description) = unsafe {
            let list = match LLVMGetDiagInfoSeverity(info) {
                LLVMDiagnosticSeverity::LLVMDSError => &ERRORS,
                LLVMDiagnosticSeverity::LLVMDSWarning => &WARNINGS,
                _ => return,
            };
            let raw = LLVMGetDiagInfoDescription(info);
            let description = CStr::from_ptr(raw).to_string_lossy().trim_end().to_owned();
            LLVMDisposeMessage(raw);
            (list, description)
        };
        list.with_borrow_mut(|list| list.push(description));
    }

    // SAFETY: the context is live, and the handler does not use the pointer.
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(collect), std::ptr::null_mut()) };
    let result = work();
    WARNINGS.take();
    (result, ERRORS.take())
}

/// The warnings that LLVM has given so far within [`collecting_errors`].
pub(super) fn take_warnings() -> Vec<String> {
    WARNINGS.take()
}

/// Runs `work`, and returns the messages that LLVM printed meanwhile. A handler would get the remarks
/// of every pass, and could not tell which pass each is from.
pub(super) fn capturing_messages(context: ContextRef, work: impl FnOnce()) -> io::Result<String> {
    // SAFETY: the context is live, and no handler of ours uses the pointer.
    let set = |handler| unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), handler, std::ptr::null_mut());
    };
    // SAFETY: the context is live.
    let handler = unsafe { LLVMContextGetDiagnosticHandler(context.raw()) };
    set(None);
    let messages = capturing_stderr(work);
    set(handler);
    messages
}

/// Installs `handler` for LLVM's fatal errors, on which LLVM would abort. Only the first call has
/// an effect.
pub(crate) fn on_fatal_error(handler: fn(&str) -> !) {
    static HANDLER: OnceLock<fn(&str) -> !> = OnceLock::new();

    extern "C" fn forward(reason: *const c_char) {
        // SAFETY: LLVM passes a NUL-terminated string that outlives the call.
        let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
        if let Some(handler) = HANDLER.get() {
            handler(&reason);
        }
    }

    if HANDLER.set(handler).is_ok() {
        // SAFETY: `forward` does not unwind, and this installs it once.
        unsafe { inkwell::support::error_handling::install_fatal_error_handler(forward) };
    }
}

/// Sets LLVM's own options for the whole process. No other thread may be running code that reads them.
pub(super) fn set_llvm_options<'a>(options: impl Iterator<Item = &'a str>) {
    // Command-line arguments hold no NUL, so none is dropped here.
    let words: Vec<CString> = std::iter::once("firabi")
        .chain(options)
        .filter_map(|word| CString::new(word).ok())
        .collect();
    let pointers: Vec<*const c_char> = words.iter().map(|word| word.as_ptr()).collect();
    // SAFETY: the count is that of `pointers`, whose strings outlive the call. LLVM copies them.
    unsafe {
        support::LLVMParseCommandLineOptions(
            pointers.len() as c_int,
            pointers.as_ptr(),
            c"".as_ptr(),
        );
    }
}

/// Runs `work` and returns what the process wrote to standard error meanwhile.
pub(super) fn capturing_stderr(work: impl FnOnce()) -> io::Result<String> {
    fn redirect_to(file: BorrowedFd) -> io::Result<()> {
        // SAFETY: both descriptors are open, and standard error stays open throughout.
        match unsafe { libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }

    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let original = io::stderr().as_fd().try_clone_to_owned()?;
    let mut capture = tempfile::tempfile()?;
    redirect_to(capture.as_fd())?;
    work();
    redirect_to(original.as_fd())?;

    let mut text = Vec::new();
    capture.rewind()?;
    capture.read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Turns a global variable into an external declaration. It keeps its debug information.
pub(crate) fn make_declaration(variable: GlobalValue) {
    // SAFETY: the variable is live, and LLVM takes null to mean that it has no initialiser.
    unsafe { LLVMSetInitializer(variable.as_value_ref(), std::ptr::null_mut()) };
    variable.set_linkage(Linkage::External);
}

/// Removes LLVM's list of symbols to keep.
pub(super) fn delete_keep_list(list: GlobalValue) {
    // SAFETY: nothing in a module can refer to such a list, and the handle is consumed here.
    unsafe { list.delete() };
}

/// Removes one of LLVM's special lists, and returns its entries.
fn take_entries(list: GlobalValue) -> Vec<LLVMValueRef> {
    // SAFETY: such a list is a constant array, and LLVM returns null past its end. The entries belong
    // to the context. Nothing in a module can refer to the list, and the handle is consumed here.
    unsafe {
        let array = LLVMGetInitializer(list.as_value_ref());
        let entries = (0..).map(|at| LLVMGetAggregateElement(array, at));
        let entries = entries.take_while(|entry| !entry.is_null()).collect();
        list.delete();
        entries
    }
}

/// Removes a list of symbols to keep, and returns them.
pub(super) fn take_symbols(list: GlobalValue<'_>) -> Vec<PointerValue<'_>> {
    // SAFETY: each entry is a pointer.
    take_entries(list).into_iter().map(|entry| unsafe { PointerValue::new(entry) }).collect()
}

/// Removes a list of constructors or destructors, and returns each with its priority. They leave their
/// COMDAT groups, since the linker might drop a group and keep the new reference to it.
pub(super) fn take_constructors(list: GlobalValue<'_>) -> Vec<(u64, PointerValue<'_>)> {
    // SAFETY: each entry is a struct that starts with an integer and a function.
    let read = |entry| unsafe {
        let [priority, function] = [0, 1].map(|at| LLVMGetAggregateElement(entry, at));
        comdat::LLVMSetComdat(function, std::ptr::null_mut());
        (LLVMConstIntGetZExtValue(priority), PointerValue::new(function))
    };
    take_entries(list).into_iter().map(read).collect()
}

/// The version of the glibc that this process runs on, such as `2.36`.
pub(super) fn glibc_version() -> Option<&'static str> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: glibc returns a constant string.
    return unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) }.to_str().ok();
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    None
}

/// The element that each lane of a `shufflevector` takes, unless one is undefined.
pub(super) fn shuffle_mask(instruction: InstructionValue) -> Option<Vec<u32>> {
    if instruction.get_opcode() != InstructionOpcode::ShuffleVector {
        return None;
    }
    let raw = instruction.as_value_ref();
    // SAFETY: the instruction is a live shuffle, and each lane is within its mask.
    unsafe {
        (0..LLVMGetNumMaskElements(raw))
            .map(|at| LLVMGetMaskValue(raw, at).try_into().ok())
            .collect()
    }
}

/// Whether this is a constant with the same number in every lane.
pub(super) fn is_constant_splat(vector: VectorValue) -> bool {
    // SAFETY: it is called only for a live constant. LLVM gives null if that has no such element.
    let element = |at| unsafe { LLVMGetAggregateElement(vector.as_value_ref(), at) };
    // Equal constants are one object.
    vector.is_const()
        && !element(0).is_null()
        && (1..vector.get_type().get_size()).all(|at| element(at) == element(0))
}

/// The instructions that use the result of this one.
pub(super) fn users(instruction: InstructionValue<'_>) -> Vec<InstructionValue<'_>> {
    let mut users = Vec::new();
    // SAFETY: the instruction is live, its list of uses ends in null, and only instructions can use it.
    unsafe {
        let mut usage = LLVMGetFirstUse(instruction.as_value_ref());
        while !usage.is_null() {
            users.push(InstructionValue::new(LLVMGetUser(usage)));
            usage = LLVMGetNextUse(usage);
        }
    }
    users
}

/// Replaces an instruction by a value, which may be a constant.
pub(super) fn replace(old: InstructionValue, new: VectorValue) {
    assert_eq!(old.get_type(), new.get_type().as_any_type_enum());
    // SAFETY: both are live, and have the same type.
    unsafe { LLVMReplaceAllUsesWith(old.as_value_ref(), new.as_value_ref()) };
    old.erase_from_basic_block();
}
