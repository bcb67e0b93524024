// firabi's C API. Generated from capi/src by `UPDATE_HEADER=1 cargo test -p firabi-capi header`.
//
// Errors     A function that can fail returns a FirabiError, whose id is 0 on success. Otherwise the
//            caller owns the error, nothing has changed, and the outputs are zeroed.
// Handles    A handle is a number that is never given out twice; id 0 is null. One that is null,
//            destroyed, stale or of another kind is an error. Passing one lends it, unless the
//            function says that it consumes or destroys it.
// Ownership  What the caller owns, it destroys once. A borrowed handle is never destroyed, and lasts
//            until its root is destroyed or has passes run on it.
// Pointers   None is kept after the call. NULL is an error; any other must be valid. Strings end in
//            NUL. Types and attributes are FIR text.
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
  // In the text that the operation, type or attribute was read from.
  size_t line;
  size_t column;
  // From the operation's `loc(...)`, or NULL. It lasts until the error is destroyed.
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

// A `func.func` or a `gpu.func`, defined or only declared. It is a view of its operation, lasts as
// long as that handle, and is never destroyed by itself.
typedef struct {
  uint64_t id;
} FirabiFunction;

// Called for one function, which it borrows. Returns whether to go on. It may call firabi, and must
// not throw or jump out.
typedef bool (*FirabiVisitor)(FirabiFunction function, void *data);

// A module, or what stands in one: a function, a global, a `gpu.module`, a `fir.type_info` and the
// like. It is owned or borrowed, as the function that gave it says.
typedef struct {
  uint64_t id;
} FirabiOperation;

// Which half of a signature is meant. Indices into either count from 0.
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

// FIRABI_OK for the null error, and FIRABI_BAD_HANDLE for a handle that is not an error's.
// The caller still owns `error`.
FirabiCode firabi_error_code(FirabiError error);

// What is wrong, without a position. Never NULL. The string is borrowed from `error`.
const char *firabi_error_message(FirabiError error);

// Where the error is, as far as is known. The file's name is borrowed from `error`.
FirabiPosition firabi_error_position(FirabiError error);

// Destroys `error` and returns what firabi_error_code would have, so it can wrap any call.
FirabiCode firabi_error_destroy(FirabiError error);

// Destroys `buffer`.
FirabiError firabi_buffer_destroy(FirabiBuffer buffer);

// The library's version, such as "0.1.0". The string lasts for ever.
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

// Checks `module` after edits; that each call still fits its callee, for one. The caller keeps it.
FirabiError firabi_module_verify(FirabiModule module);

// Writes `module` as FIR. The caller owns the buffer.
FirabiError firabi_module_print(FirabiModule module, FirabiBuffer *out);

// Verifies `module` and runs passes on it, such as "inline,target-rewrite". "lower" is all that it
// needs. The caller keeps the module, but on success what was borrowed from it becomes stale: passes
// move, rename and remove functions.
FirabiError firabi_module_run_passes(FirabiModule module,
                                     const char* passes);

// Verifies a copy of `module`, runs the passes that it still needs, and makes its code. The module
// and what was borrowed from it stay as they are. The caller owns the buffer.
FirabiError firabi_module_emit(FirabiModule module, FirabiEmit form, FirabiBuffer *out);

// Finds the function called `name`, without the `@`: the module's own, or else the first in a
// `gpu.module`. It is borrowed from `module`.
FirabiError firabi_module_find_function(FirabiModule module, const char* name, FirabiFunction *out);

// Calls `visit` for each function in order, declarations and those in a `gpu.module` included. They
// are borrowed from `module`. `data` is only passed on, and may be NULL.
FirabiError firabi_module_walk_functions(FirabiModule module, FirabiVisitor visit, void *data);

// Reads and verifies one operation of any kind; several make a module. The caller owns it.
//
// # Safety
// `text` points to `size` bytes, which need not end in NUL. They are copied.
FirabiError firabi_operation_parse(FirabiContext context,
                                   const char *text,
                                   size_t size,
                                   FirabiOperation *out);

// Copies any operation into a root of its own, in the same context. The caller owns the copy.
FirabiError firabi_operation_clone(FirabiOperation operation, FirabiOperation *out);

// Destroys an operation that the caller owns. What was borrowed from it becomes stale.
FirabiError firabi_operation_destroy(FirabiOperation operation);

// Consumes an operation that the caller owns, and gives a module that the caller owns. One that is
// not a module is put in one, which has the attributes of any that it was cloned from. Operations
// that were borrowed from it stay valid.
FirabiError firabi_operation_into_module(FirabiOperation operation, FirabiModule *out);

// Consumes `module`, and gives it as an operation that the caller owns. What was borrowed from it
// stays valid.
FirabiError firabi_module_into_operation(FirabiModule module, FirabiOperation *out);

// Gives `module` as an operation that is borrowed from it.
FirabiError firabi_module_as_operation(FirabiModule module, FirabiOperation *out);

// Writes `operation` as FIR. The caller owns the buffer.
FirabiError firabi_operation_print(FirabiOperation operation, FirabiBuffer *out);

// Which operation it is, such as "builtin.module" or "gpu.func". The caller owns the buffer.
FirabiError firabi_operation_get_kind(FirabiOperation operation, FirabiBuffer *out);

// Its symbol without the `@`, which is empty for a module that has none. The caller owns the buffer.
FirabiError firabi_operation_get_name(FirabiOperation operation,
                                      FirabiBuffer *out);

// How many operations stand directly in a module or a `gpu.module`; 0 for any other kind. Nothing
// changes hands.
FirabiError firabi_operation_count_children(FirabiOperation operation, size_t *out);

// One of those operations, counting from 0. It is borrowed from the root.
FirabiError firabi_operation_get_child(FirabiOperation operation,
                                       size_t index,
                                       FirabiOperation *out);

// The one of those operations that is called `name`. It is borrowed from the root.
FirabiError firabi_operation_find_child(FirabiOperation operation,
                                        const char* name,
                                        FirabiOperation *out);

// Views `operation` as a function, or fails if it is of another kind. Nothing changes hands.
FirabiError firabi_operation_as_function(FirabiOperation operation, FirabiFunction *out);

// The operation that `function` is a view of, owned or borrowed as it was.
FirabiError firabi_function_as_operation(FirabiFunction function, FirabiOperation *out);

// Its symbol, without the `@`. The caller owns the buffer.
FirabiError firabi_function_get_name(FirabiFunction function, FirabiBuffer *out);

// Whether it has no body. Nothing changes hands.
FirabiError firabi_function_is_declaration(FirabiFunction function, bool *out);

// How many arguments or results it has. Nothing changes hands.
FirabiError firabi_function_count(FirabiFunction function, FirabiSide side, size_t *out);

// Its type, such as "(i32, !fir.ref<f64>) -> f32". The caller owns the buffer.
FirabiError firabi_function_get_type(FirabiFunction function, FirabiBuffer *out);

// The type of one argument or result. The caller owns the buffer.
FirabiError firabi_function_get_type_at(FirabiFunction function,
                                        FirabiSide side,
                                        size_t index,
                                        FirabiBuffer *out);

// Sets its type from text, which is copied. A derived type of the module may be given by name alone.
//
// Attributes stay at their index: the lists are cut, or padded with empty ones. A definition's entry
// block follows, and a type is refused if it changes the results or an argument that the body uses.
// Calls are left as they are, for firabi_module_verify to judge.
FirabiError firabi_function_set_type(FirabiFunction function,
                                     const char* text);

// The value of one attribute of one argument or result, such as "16 : i64"; a flag's is "unit".
// FIRABI_NOT_FOUND if there is none. The caller owns the buffer.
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

// Removes one attribute, if it is there. Nothing changes hands.
FirabiError firabi_function_remove_attribute(FirabiFunction function,
                                             FirabiSide side,
                                             size_t index,
                                             const char* name);

// How many attributes one argument or result has. Nothing changes hands.
FirabiError firabi_function_count_attributes(FirabiFunction function,
                                             FirabiSide side,
                                             size_t index,
                                             size_t *out);

// The name of one of those attributes, which are ordered by name. The caller owns the buffer.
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

// Replaces all the attributes of one argument or result by such a dictionary, which is copied.
FirabiError firabi_function_set_attributes(FirabiFunction function,
                                           FirabiSide side,
                                           size_t index,
                                           const char* text);

// Removes all the attributes of one argument or result. Nothing changes hands.
FirabiError firabi_function_remove_attributes(FirabiFunction function,
                                              FirabiSide side,
                                              size_t index);

// The attributes of every argument or every result, one dictionary for each, such as
// "[{}, {llvm.noalias}]". The caller owns the buffer.
FirabiError firabi_function_get_all_attributes(FirabiFunction function,
                                               FirabiSide side,
                                               FirabiBuffer *out);

// Replaces the attributes of every argument or every result by such a list, which is copied.
// FIRABI_OUT_OF_RANGE unless it has exactly one dictionary for each.
FirabiError firabi_function_set_all_attributes(FirabiFunction function,
                                               FirabiSide side,
                                               const char* text);

// Removes the attributes of every argument or every result. Nothing changes hands.
FirabiError firabi_function_remove_all_attributes(FirabiFunction function, FirabiSide side);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FIRABI_H */
