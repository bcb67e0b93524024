// firabi's C API. Generated from capi/src by `UPDATE_HEADER=1 cargo test -p firabi-capi header`.
//
// Errors     A function that can fail returns a FirabiError, whose id is 0 on success. Otherwise the
//            caller owns the error, nothing has changed, and the outputs are zeroed.
// Handles    A handle is a number that is never reused; id 0 is null. Passing a handle that is null,
//            destroyed, stale or of the wrong kind is an error. A function only borrows a handle,
//            unless its comment says that it consumes or destroys it.
// Ownership  The caller destroys each handle that it owns exactly once. It never destroys a borrowed
//            handle, which is valid until its root is destroyed or passes are run on that root.
// Pointers   No pointer is kept after the call. NULL is an error, and any other pointer must be valid.
//            Strings end in NUL. Types and attributes are FIR text.
// Threads    Any thread may call any function at any time.
// Memory     Types, attributes and names are interned for the whole process, and never freed.

#ifndef FIRABI_H
#define FIRABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The kind of an error. Later versions may add kinds.
typedef uint32_t FirabiCode;

// Why a call failed. `id` is 0 if it did not. An error belongs to no context.
typedef struct {
  uint64_t id;
} FirabiError;

// Where an error is. Lines and columns count from 1, columns in bytes; what is not known is 0.
typedef struct {
  // The line in the text that the operation, type or attribute was parsed from.
  size_t line;
  size_t column;
  // The file of the operation's `loc(...)`, or NULL. It is valid until the error is destroyed.
  const char *source_file;
  size_t source_line;
  size_t source_column;
} FirabiPosition;

// Text or code that the caller owns. It belongs to no context.
typedef struct {
  uint64_t id;
  // `size` bytes and then a NUL. They last until the buffer is destroyed.
  const char *data;
  size_t size;
} FirabiBuffer;

// A set of options, and the modules and operations that are compiled with them.
typedef struct {
  uint64_t id;
} FirabiContext;

// A module that the caller owns.
typedef struct {
  uint64_t id;
} FirabiModule;

// The form of the output.
typedef uint32_t FirabiEmit;

// A `func.func` or a `gpu.func`, defined or only declared. It is a view of its operation and is
// valid as long as that operation's handle is. It is never destroyed separately.
typedef struct {
  uint64_t id;
} FirabiFunction;

// A callback that is given a borrowed function, and returns whether to continue. It may call
// firabi, and must not throw or `longjmp` out.
typedef bool (*FirabiVisitor)(FirabiFunction function, void *data);

// A module, or an item in one: a function, a global, a `gpu.module`, a `fir.type_info` and so on.
// The function that returns a handle says whether it is owned or borrowed.
typedef struct {
  uint64_t id;
} FirabiOperation;

// Selects the arguments or the results of a signature. Indices into either count from 0.
typedef uint32_t FirabiSide;

// No error.
#define FIRABI_OK 0

// A handle is null, destroyed, stale or of another kind, or is borrowed where it must be owned.
#define FIRABI_BAD_HANDLE 1

// A pointer is NULL, a string is not UTF-8, or a constant is unknown.
#define FIRABI_BAD_ARGUMENT 2

// An index is out of range, or a list has the wrong length.
#define FIRABI_OUT_OF_RANGE 3

// There is no symbol or attribute of that name.
#define FIRABI_NOT_FOUND 4

// The FIR is wrong, or asks for something that firabi cannot do.
#define FIRABI_BAD_INPUT 5

// An option, a pass or a target does not exist, or does not fit.
#define FIRABI_BAD_OPTION 6

// Another thread changed the module while passes ran on it.
#define FIRABI_CONFLICT 7

// A bug in firabi, or the system refused a thread.
#define FIRABI_INTERNAL 8

// An object file; PTX for NVIDIA's GPUs.
#define FIRABI_EMIT_OBJECT 0

// The target's assembly language.
#define FIRABI_EMIT_ASSEMBLY 1

// LLVM IR as text.
#define FIRABI_EMIT_LLVM_IR 2

// LLVM bitcode.
#define FIRABI_EMIT_BITCODE 3

// The arguments. A `gpu.func`'s workgroup and private memory is not among them.
#define FIRABI_ARGUMENTS 0

// The results.
#define FIRABI_RESULTS 1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The error's code: FIRABI_OK for the null error, and FIRABI_BAD_HANDLE if the handle is not an
// error. The caller still owns `error`.
FirabiCode firabi_error_code(FirabiError error);

// The error's message, without a position. It is never NULL. The string is borrowed from `error`.
const char *firabi_error_message(FirabiError error);

// Where the error is, as far as is known. The file's name is borrowed from `error`.
FirabiPosition firabi_error_position(FirabiError error);

// Destroys `error` and returns its code, as firabi_error_code would, so that it can wrap any call.
FirabiCode firabi_error_destroy(FirabiError error);

// Destroys `buffer`.
FirabiError firabi_buffer_destroy(FirabiBuffer buffer);

// The library's version, such as "0.1.0". The string is static.
const char *firabi_version(void);

// Makes a context with the default options. The caller owns it.
FirabiError firabi_context_create(FirabiContext *out);

// Destroys `context`, and every module and operation that is still in it.
FirabiError firabi_context_destroy(FirabiContext context);

// Sets an option for later passes and output. The strings are copied.
//
//     target        a triple; by default the module's, then the host's
//     cpu           LLVM's name for the processor
//     features      +A,-B,...
//     abi           lp64, elfv2, ...
//     float-abi     soft, softfp or hard
//     gpu-arch      sm_80, gfx90a, ...
//     opt-level     0 to 3
//     inline        never, auto or all
//     source-name   the name by which the output refers to its source
//     variadic      NAME:N,...: functions declared without `...` that have one after N arguments
//     debug-info, device-only, verify-each    true or false
//
// The first six cannot be set while the context holds a module that passes have lowered.
FirabiError firabi_context_set_option(FirabiContext context, const char* name, const char* value);

// Reads and verifies FIR, with or without `module { }` around it. The caller owns the module.
//
// # Safety
// `text` points to `size` bytes, which need not end in NUL. They are copied.
FirabiError firabi_module_parse(FirabiContext context,
                                const char *text,
                                size_t size,
                                FirabiModule *out);

// Destroys `module`. What was borrowed from it becomes stale.
FirabiError firabi_module_destroy(FirabiModule module);

// Verifies `module` after edits, for example that each call still matches its callee. The caller
// still owns the module.
FirabiError firabi_module_verify(FirabiModule module);

// Writes `module` as FIR. The caller owns the buffer.
FirabiError firabi_module_print(FirabiModule module, FirabiBuffer *out);

// Verifies `module` and runs a list of passes on it, such as "inline,target-rewrite". "lower"
// means all the passes that it needs. The caller still owns the module. On success, handles that
// were borrowed from it become stale, because passes move, rename and remove functions.
FirabiError firabi_module_run_passes(FirabiModule module, const char* passes);

// Verifies a copy of `module`, runs the passes that it still needs, and generates code. The module
// and the handles that were borrowed from it are unchanged. The caller owns the buffer.
FirabiError firabi_module_emit(FirabiModule module, FirabiEmit form, FirabiBuffer *out);

// Finds the function called `name`, without the `@`. It looks in the module itself first, and then
// in each `gpu.module`. The result is borrowed from `module`.
FirabiError firabi_module_find_function(FirabiModule module, const char* name, FirabiFunction *out);

// Calls `visit` for each function in order, declarations and those in a `gpu.module` included. They
// are borrowed from `module`. `data` is only passed on, and may be NULL.
FirabiError firabi_module_walk_functions(FirabiModule module, FirabiVisitor visit, void *data);

// Parses and verifies one operation of any kind. If the text has several, the result is a module
// that holds them. The caller owns the result.
//
// # Safety
// `text` points to `size` bytes, which need not end in NUL. They are copied.
FirabiError firabi_operation_parse(FirabiContext context,
                                   const char *text,
                                   size_t size,
                                   FirabiOperation *out);

// Copies any operation into a new root in the same context. The caller owns the copy.
FirabiError firabi_operation_clone(FirabiOperation operation, FirabiOperation *out);

// Destroys an operation that the caller owns. What was borrowed from it becomes stale.
FirabiError firabi_operation_destroy(FirabiOperation operation);

// Consumes an operation that the caller owns, and returns a module that the caller owns. An
// operation that is not a module is wrapped in one, which gets the attributes of the module that
// the operation was cloned from, if any. Handles that were borrowed from the operation stay valid.
FirabiError firabi_operation_into_module(FirabiOperation operation, FirabiModule *out);

// Consumes `module`, and gives it as an operation that the caller owns. What was borrowed from it
// stays valid.
FirabiError firabi_module_into_operation(FirabiModule module, FirabiOperation *out);

// Returns `module` as an operation handle that is borrowed from it.
FirabiError firabi_module_as_operation(FirabiModule module, FirabiOperation *out);

// Writes `operation` as FIR. The caller owns the buffer.
FirabiError firabi_operation_print(FirabiOperation operation, FirabiBuffer *out);

// The operation's name, such as "builtin.module" or "gpu.func". The caller owns the buffer.
FirabiError firabi_operation_get_kind(FirabiOperation operation, FirabiBuffer *out);

// The operation's symbol name without the `@`, or an empty string for an unnamed module. The
// caller owns the buffer.
FirabiError firabi_operation_get_name(FirabiOperation operation, FirabiBuffer *out);

// The number of operations directly inside a module or a `gpu.module`, or 0 for any other kind of
// operation. Ownership does not change.
FirabiError firabi_operation_count_children(FirabiOperation operation, size_t *out);

// The child operation at an index, counting from 0. It is borrowed from the root.
FirabiError firabi_operation_get_child(FirabiOperation operation,
                                       size_t index,
                                       FirabiOperation *out);

// The child operation whose symbol is `name`. It is borrowed from the root.
FirabiError firabi_operation_find_child(FirabiOperation operation,
                                        const char* name,
                                        FirabiOperation *out);

// Views `operation` as a function, or fails if it is of another kind. Ownership does not change.
FirabiError firabi_operation_as_function(FirabiOperation operation, FirabiFunction *out);

// Gets the operation that `function` is a view of. Its ownership does not change.
FirabiError firabi_function_as_operation(FirabiFunction function, FirabiOperation *out);

// The function's symbol name, without the `@`. The caller owns the buffer.
FirabiError firabi_function_get_name(FirabiFunction function, FirabiBuffer *out);

// Whether the function is only declared, with no body. Ownership does not change.
FirabiError firabi_function_is_declaration(FirabiFunction function, bool *out);

// The number of the function's arguments or results. Ownership does not change.
FirabiError firabi_function_count(FirabiFunction function, FirabiSide side, size_t *out);

// The function's type, such as "(i32, !fir.ref<f64>) -> f32". The caller owns the buffer.
FirabiError firabi_function_get_type(FirabiFunction function, FirabiBuffer *out);

// The type of one argument or result. The caller owns the buffer.
FirabiError firabi_function_get_type_at(FirabiFunction function,
                                        FirabiSide side,
                                        size_t index,
                                        FirabiBuffer *out);

// Sets the function's type from `text`, which is copied. A derived type of the module may be given
// by its name alone.
//
// Attributes keep their indices: the lists are truncated, or padded with empty dictionaries. A
// definition's entry block is updated to match. The type is refused if it changes a definition's
// results or an argument that the body uses. Calls are not updated; firabi_module_verify reports
// those that no longer match.
FirabiError firabi_function_set_type(FirabiFunction function, const char* text);

// Gets the value of one attribute of one argument or result, such as "16 : i64", or "unit" for a
// flag. Returns FIRABI_NOT_FOUND if there is none. The caller owns the buffer.
FirabiError firabi_function_get_attribute(FirabiFunction function,
                                          FirabiSide side,
                                          size_t index,
                                          const char* name,
                                          FirabiBuffer *out);

// Adds or replaces one attribute. `text` is its value, "unit" for a flag. The strings are copied.
FirabiError firabi_function_set_attribute(FirabiFunction function,
                                          FirabiSide side,
                                          size_t index,
                                          const char* name,
                                          const char* text);

// Removes one attribute, if it is there. Ownership does not change.
FirabiError firabi_function_remove_attribute(FirabiFunction function,
                                             FirabiSide side,
                                             size_t index,
                                             const char* name);

// How many attributes one argument or result has. Ownership does not change.
FirabiError firabi_function_count_attributes(FirabiFunction function,
                                             FirabiSide side,
                                             size_t index,
                                             size_t *out);

// The name of the attribute at an index, where attributes are sorted by name. The caller owns the
// buffer.
FirabiError firabi_function_get_attribute_name(FirabiFunction function,
                                               FirabiSide side,
                                               size_t index,
                                               size_t attribute_index,
                                               FirabiBuffer *out);

// All the attributes of one argument or result, such as "{llvm.align = 16 : i64, llvm.noalias}" or
// "{}". The caller owns the buffer.
FirabiError firabi_function_get_attributes(FirabiFunction function,
                                           FirabiSide side,
                                           size_t index,
                                           FirabiBuffer *out);

// Replaces all the attributes of one argument or result with the dictionary in `text`, which is
// copied.
FirabiError firabi_function_set_attributes(FirabiFunction function,
                                           FirabiSide side,
                                           size_t index,
                                           const char* text);

// Removes all the attributes of one argument or result. Ownership does not change.
FirabiError firabi_function_remove_attributes(FirabiFunction function,
                                              FirabiSide side,
                                              size_t index);

// The attributes of every argument or every result, one dictionary for each, such as
// "[{}, {llvm.noalias}]". The caller owns the buffer.
FirabiError firabi_function_get_all_attributes(FirabiFunction function,
                                               FirabiSide side,
                                               FirabiBuffer *out);

// Replaces the attributes of every argument or every result with the list in `text`, which is
// copied. Returns FIRABI_OUT_OF_RANGE unless the list has exactly one dictionary for each.
FirabiError firabi_function_set_all_attributes(FirabiFunction function,
                                               FirabiSide side,
                                               const char* text);

// Removes the attributes of every argument or every result. Ownership does not change.
FirabiError firabi_function_remove_all_attributes(FirabiFunction function, FirabiSide side);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FIRABI_H */
