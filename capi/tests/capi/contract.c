// Tests what firabi.h promises, including how it handles the caller's mistakes.
#include "expect.h"

// The outputs of calls whose results are looked at straight away, or not at all.
static FirabiBuffer buffer;
static FirabiOperation operation;
static size_t count;

#define GIVES(text, call) (OK(call), expect_buffer(__LINE__, text, true))
#define SHOWS(part, call) (OK(call), expect_buffer(__LINE__, part, false))

static void expect_buffer(int line, const char *text, bool is_whole) {
    bool fits = is_whole ? !strcmp(buffer.data, text) : strstr(buffer.data, text) != NULL;
    expect(line, fits && buffer.size == strlen(buffer.data), buffer.data);
    OK(firabi_buffer_destroy(buffer));
}

enum { ARGS = FIRABI_ARGUMENTS, RESULTS = FIRABI_RESULTS };

static const char SAMPLE[] =
    "gpu.module @device {\n"
    "  func.func private @declared()\n"
    "  gpu.func @on_gpu(%a: i8 {a}, %b: f32) -> (i8 {r}) workgroup(%w: memref<2xi8> {w}) {\n"
    "    gpu.return %a : i8\n"
    "  }\n"
    "}\n"
    "fir.global @origin : !fir.type<point{x:f64}>\n"
    "func.func private @declared(i8 {a}, f32) -> (i8 {r})\n"
    "func.func @defined(%a: i8 {a}, %b: f32) -> (i8 {r}) { return %a : i8 }\n";

static const char CALL[] =
    "func.func private @callee(complex<f32>, !fir.ref<!fir.type<t{n:i32}>>)\n"
    "func.func @caller(%z: complex<f32>, %t: !fir.ref<!fir.type<t>>) {\n"
    "  fir.call @callee(%z, %t) : (complex<f32>, !fir.ref<!fir.type<t>>) -> () loc(\"a.f90\":7:9)\n"
    "  return\n"
    "}\n";

static void attributes(FirabiFunction f) {
    GIVES("[{a}, {}]", firabi_function_get_all_attributes(f, ARGS, &buffer));
    GIVES("unit", firabi_function_get_attribute(f, RESULTS, 0, "r", &buffer));
    FAILS(FIRABI_NOT_FOUND, "`a`", firabi_function_get_attribute(f, ARGS, 1, "a", &buffer));
    EXPECT(buffer.id == 0 && buffer.data == NULL && buffer.size == 0);

    OK(firabi_function_set_attribute(f, ARGS, 1, "n", "1 : i32"));
    OK(firabi_function_set_attribute(f, ARGS, 1, "n", "2 : i32"));
    OK(firabi_function_set_attribute(f, ARGS, 1, "a \"b\"", "!fir.type<point>"));
    GIVES("{\"a \\22b\\22\" = !fir.type<point{x:f64}>, n = 2 : i32}",
          firabi_function_get_attributes(f, ARGS, 1, &buffer));
    OK(firabi_function_count_attributes(f, ARGS, 1, &count));
    EXPECT(count == 2);
    GIVES("a \"b\"", firabi_function_get_attribute_name(f, ARGS, 1, 0, &buffer));
    FAILS(FIRABI_OUT_OF_RANGE, "attribute 2", firabi_function_get_attribute_name(f, ARGS, 1, 2, &buffer));
    OK(firabi_function_remove_attribute(f, ARGS, 1, "a \"b\""));
    OK(firabi_function_remove_attribute(f, ARGS, 1, "absent"));
    OK(firabi_function_set_attributes(f, ARGS, 0, "{s = \"text\"}"));

    // None of these may change anything.
    FAILS(FIRABI_OUT_OF_RANGE, "no argument 2", firabi_function_set_attribute(f, ARGS, 2, "w", "unit"));
    FAILS(FIRABI_OUT_OF_RANGE, "no result 1", firabi_function_remove_attributes(f, RESULTS, 1));
    FAILS(FIRABI_OUT_OF_RANGE, "", firabi_function_get_attributes(f, ARGS, SIZE_MAX, &buffer));
    FAILS(FIRABI_OUT_OF_RANGE, "for 2 arguments", firabi_function_set_all_attributes(f, ARGS, "[{}]"));
    FAILS(FIRABI_BAD_INPUT, "not a dictionary", firabi_function_set_all_attributes(f, ARGS, "[{}, 1]"));
    FAILS(FIRABI_BAD_INPUT, "not a list", firabi_function_set_all_attributes(f, ARGS, "{}"));
    FAILS(FIRABI_BAD_INPUT, "the end", firabi_function_set_attribute(f, ARGS, 0, "s", "1, t = 2"));
    FAILS(FIRABI_BAD_ARGUMENT, "FirabiSide", firabi_function_remove_all_attributes(f, 2));
    FAILS(FIRABI_BAD_ARGUMENT, "is empty", firabi_function_set_attribute(f, ARGS, 0, "", "unit"));
    FAILS(FIRABI_BAD_ARGUMENT, "UTF-8", firabi_function_set_attribute(f, ARGS, 0, "\xff", "unit"));
    FAILS(FIRABI_BAD_ARGUMENT, "`text` is NULL", firabi_function_set_attributes(f, ARGS, 0, NULL));
    GIVES("[{s = \"text\"}, {n = 2 : i32}]", firabi_function_get_all_attributes(f, ARGS, &buffer));

    OK(firabi_function_remove_attributes(f, ARGS, 0));
    GIVES("[{}, {n = 2 : i32}]", firabi_function_get_all_attributes(f, ARGS, &buffer));
    OK(firabi_function_remove_all_attributes(f, ARGS));
    GIVES("[{}, {}]", firabi_function_get_all_attributes(f, ARGS, &buffer));
    GIVES("[{r}]", firabi_function_get_all_attributes(f, RESULTS, &buffer));
    OK(firabi_function_set_all_attributes(f, ARGS, "[{x}, {y}]"));
}

static void types(FirabiModule module, FirabiFunction f) {
    GIVES("(i8, f32) -> i8", firabi_function_get_type(f, &buffer));
    OK(firabi_function_set_type(f, "(i8, i16, i64) -> i8"));
    OK(firabi_module_verify(module));
    GIVES("[{x}, {y}, {}]", firabi_function_get_all_attributes(f, ARGS, &buffer));
    GIVES("i64", firabi_function_get_type_at(f, ARGS, 2, &buffer));
    OK(firabi_function_set_type(f, "(i8) -> i8"));
    OK(firabi_module_verify(module));
    OK(firabi_function_count(f, ARGS, &count));
    EXPECT(count == 1);
    FAILS(FIRABI_OUT_OF_RANGE, "has 1", firabi_function_get_type_at(f, ARGS, 1, &buffer));
    FAILS(FIRABI_BAD_INPUT, "not a function type", firabi_function_set_type(f, "i8"));

    bool is_declaration;
    OK(firabi_function_is_declaration(f, &is_declaration));
    if (is_declaration) {
        OK(firabi_function_set_type(f, "() -> (f32, f32)"));
        GIVES("[{r}, {}]", firabi_function_get_all_attributes(f, RESULTS, &buffer));
    } else {
        FAILS(FIRABI_BAD_INPUT, "uses argument 0", firabi_function_set_type(f, "(i16) -> i8"));
        FAILS(FIRABI_BAD_INPUT, "uses argument 0", firabi_function_set_type(f, "() -> i8"));
        FAILS(FIRABI_BAD_INPUT, "does not return", firabi_function_set_type(f, "(i8) -> ()"));
    }
}

static void every_kind_of_function(FirabiContext context) {
    FirabiModule module = parse(context, SAMPLE);
    const char *names[] = {"declared", "defined", "on_gpu"};
    for (int at = 0; at < 3; at++) {
        attributes(find(module, names[at]));
        types(module, find(module, names[at]));
    }
    SHOWS("@on_gpu(%arg0: i8 {x}) -> (i8 {r}) workgroup(%arg1: memref<2xi8> {w})",
          firabi_module_print(module, &buffer));
}

static bool note_name(FirabiFunction function, void *names) {
    OK(firabi_function_get_name(function, &buffer));
    strcat(strcat(names, buffer.data), " ");
    OK(firabi_buffer_destroy(buffer));
    return strlen(names) < 30 || strchr(names, '+');
}

static bool destroy_module(FirabiFunction function, void *module) {
    firabi_error_destroy(firabi_module_destroy(*(FirabiModule *)module));
    FAILS(FIRABI_BAD_HANDLE, "stale", firabi_function_count(function, ARGS, &count));
    return true;
}

static void walks(FirabiContext context) {
    FirabiModule module = parse(context, SAMPLE);
    char all[80] = "+", some[80] = "stops after two: ";
    OK(firabi_module_walk_functions(module, note_name, all));
    EXPECT(!strcmp(all, "+declared on_gpu declared defined "));
    OK(firabi_module_walk_functions(module, note_name, some));
    EXPECT(!strcmp(some, "stops after two: declared on_gpu "));

    FirabiFunction function;
    FAILS(FIRABI_NOT_FOUND, "`origin`", firabi_module_find_function(module, "origin", &function));
    FAILS(FIRABI_BAD_ARGUMENT, "`visit`", firabi_module_walk_functions(module, NULL, NULL));
    OK(firabi_module_walk_functions(module, destroy_module, &module));
}

static void roots_of_every_kind(FirabiContext context) {
    const char *roots[][3] = {
        {"builtin.module", "m", "module @m {\n  func.func private @f()\n}\n"},
        {"gpu.module", "g", "gpu.module @g [#nvvm.target] {\n}\n"},
        {"func.func", "f", "func.func private @f()\n"},
        {"gpu.func", "k", "gpu.func @k() kernel {\n  gpu.return\n}\n"},
        {"fir.global", "v", "fir.global @v : i32\n"},
        {"fir.type_info", "t", "fir.type_info @t : !fir.type<t{n:i32}>\n"},
    };
    for (int at = 0; at < 6; at++) {
        FirabiOperation root, copy;
        FirabiModule module;
        OK(firabi_operation_parse(context, roots[at][2], strlen(roots[at][2]), &root));
        OK(firabi_operation_clone(root, &copy));
        GIVES(roots[at][0], firabi_operation_get_kind(root, &buffer));
        GIVES(roots[at][1], firabi_operation_get_name(root, &buffer));

        OK(firabi_operation_into_module(root, &module));
        FAILS(FIRABI_BAD_HANDLE, "consumed", firabi_operation_destroy(root));
        OK(firabi_module_into_operation(module, &root));
        FAILS(FIRABI_BAD_HANDLE, "consumed", firabi_module_destroy(module));
        GIVES("builtin.module", firabi_operation_get_kind(root, &buffer));
        OK(firabi_operation_count_children(root, &count));
        EXPECT(count == 1);
        OK(firabi_operation_destroy(root));

        GIVES(roots[at][2], firabi_operation_print(copy, &buffer));
        OK(firabi_operation_destroy(copy));
    }
}

static void borrowed_operations(FirabiContext context) {
    FirabiModule module = parse(context, SAMPLE);
    FirabiOperation view, device, inner, global, owner;
    FirabiFunction function;
    OK(firabi_module_as_operation(module, &view));
    OK(firabi_operation_find_child(view, "device", &device));
    OK(firabi_operation_find_child(device, "declared", &inner));
    OK(firabi_operation_get_child(view, 1, &global));
    FAILS(FIRABI_OUT_OF_RANGE, "has 4", firabi_operation_get_child(view, 4, &operation));
    FAILS(FIRABI_NOT_FOUND, "`on_gpu`", firabi_operation_find_child(view, "on_gpu", &operation));
    FAILS(FIRABI_BAD_HANDLE, "not a function", firabi_operation_as_function(global, &function));
    FAILS(FIRABI_BAD_HANDLE, "borrowed", firabi_operation_destroy(view));
    FAILS(FIRABI_BAD_HANDLE, "borrowed", firabi_operation_destroy(inner));

    OK(firabi_module_into_operation(module, &owner));
    OK(firabi_operation_as_function(inner, &function));
    OK(firabi_operation_clone(inner, &operation));
    OK(firabi_function_set_type(function, "(i1) -> ()"));
    OK(firabi_operation_destroy(owner));
    FAILS(FIRABI_BAD_HANDLE, "stale", firabi_function_get_type(function, &buffer));
    OK(firabi_operation_into_module(operation, &module));
    SHOWS("gpu.module @device {\n    func.func private @declared()\n  }", firabi_module_print(module, &buffer));
}

static void passes(FirabiContext context) {
    OK(firabi_context_set_option(context, "target", "aarch64-linux-gnu"));
    FirabiModule module = parse(context, CALL);
    FirabiFunction callee = find(module, "callee");
    OK(firabi_function_set_type(callee, "() -> ()"));
    FirabiError error = firabi_module_run_passes(module, "target-rewrite");
    FirabiPosition at = firabi_error_position(error);
    EXPECT(at.line == 3 && at.column == 3 && at.source_line == 7 && at.source_column == 9);
    EXPECT(!strcmp(at.source_file, "a.f90"));
    FAILS(FIRABI_BAD_INPUT, "does not fit the type of `callee`", error);
    FAILS(FIRABI_BAD_INPUT, "does not fit", firabi_module_emit(module, FIRABI_EMIT_OBJECT, &buffer));

    // The derived type in this text has to be the very one that the call passes.
    OK(firabi_function_set_type(callee, "(complex<f32>, !fir.ref<!fir.type<t{n:i32}>>) -> ()"));
    OK(firabi_function_set_attribute(callee, ARGS, 0, "llvm.noalias", "unit"));
    FAILS(FIRABI_BAD_INPUT, "`llvm.noalias`", firabi_module_verify(module));
    OK(firabi_function_remove_attributes(callee, ARGS, 0));
    OK(firabi_function_set_attribute(callee, ARGS, 1, "llvm.noalias", "unit"));
    FAILS(FIRABI_BAD_OPTION, "`polish`", firabi_module_run_passes(module, "target-rewrite,polish"));
    SHOWS("@callee([2 x float] alignstack(8), ptr noalias)", firabi_module_emit(module, FIRABI_EMIT_LLVM_IR, &buffer));
    GIVES("complex<f32>", firabi_function_get_type_at(callee, ARGS, 0, &buffer));

    OK(firabi_module_run_passes(module, "lower"));
    FAILS(FIRABI_BAD_HANDLE, "stale", firabi_function_get_type(callee, &buffer));
    FAILS(FIRABI_BAD_OPTION, "already lowered", firabi_context_set_option(context, "target", "i686-linux-gnu"));
    SHOWS("callee\n", firabi_module_emit(module, FIRABI_EMIT_ASSEMBLY, &buffer));
    OK(firabi_module_emit(module, FIRABI_EMIT_BITCODE, &buffer));
    EXPECT(!memcmp(buffer.data, "BC\xc0\xde", 4));
    OK(firabi_buffer_destroy(buffer));
    FAILS(FIRABI_BAD_ARGUMENT, "FirabiEmit", firabi_module_emit(module, 4, &buffer));

    // A copy must not be rewritten a second time.
    OK(firabi_function_as_operation(find(module, "callee"), &operation));
    OK(firabi_operation_clone(operation, &operation));
    OK(firabi_operation_into_module(operation, &module));
    SHOWS("\"target-rewrite\"", firabi_module_print(module, &buffer));
}

static void options_reach_the_output(FirabiContext context) {
    FirabiModule module = parse(context,
        "func.func @nowhere() { return }\n"
        "func.func @same(%x: f64) -> f64 { return %x : f64 loc(\"a.f90\":2:1) } loc(\"a.f90\":1:1)");
    const char *cases[][3] = {
        {"target", "riscv64-linux-gnu", "triple = \"riscv64"},
        {"abi", "lp64", "!\"target-abi\", !\"lp64\""},
        {"cpu", "sifive-u74", "\"target-cpu\"=\"sifive-u74\""},
        {"features", "+zbb,+zba", "+zbb,+zba"},
        {"debug-info", "true", "!DISubprogram(name: \"same\""},
        {"source-name", "named.toy", "source_filename = \"named.toy\""},
        {"opt-level", "1", "memory(none)"},
    };
    for (int at = 0; at < 7; at++) {
        OK(firabi_context_set_option(context, cases[at][0], cases[at][1]));
        SHOWS(cases[at][2], firabi_module_emit(module, FIRABI_EMIT_LLVM_IR, &buffer));
    }
}

static void variadic_calls(FirabiContext context) {
    FirabiModule module = parse(context,
        "func.func private @note(i32) attributes {func.varargs = true}\n"
        "func.func private @fixed(i32, f32)\n"
        "func.func @caller(%n: i32, %x: f32) {\n"
        "  fir.call @note(%n, %x) : (i32, f32) -> ()\n"
        "  fir.call @fixed(%n, %x) : (i32, f32) -> ()\n"
        "  return\n}");
    FAILS(FIRABI_BAD_OPTION, "NAME:N", firabi_context_set_option(context, "variadic", "fixed"));
    OK(firabi_context_set_option(context, "variadic", "fixed:1"));
    SHOWS("(i32, ...) @note(i32 %0, double", firabi_module_emit(module, FIRABI_EMIT_LLVM_IR, &buffer));
    SHOWS("(i32, ...) @fixed(i32 %0, double", firabi_module_emit(module, FIRABI_EMIT_LLVM_IR, &buffer));
}

static void bad_text_and_options(FirabiContext context) {
    FirabiModule module = {1};
    FirabiError error = firabi_module_parse(context, "\nfunc.func @f(\0", 15, &module);
    FirabiPosition at = firabi_error_position(error);
    EXPECT(module.id == 0 && at.line == 2 && at.column == 14 && at.source_file == NULL);
    FAILS(FIRABI_BAD_INPUT, "expected", error);
    const char *nested = "gpu.module @a { gpu.module @b {} }";
    FAILS(FIRABI_BAD_INPUT, "in another", firabi_module_parse(context, nested, strlen(nested), &module));
    FAILS(FIRABI_BAD_ARGUMENT, "`text` is NULL", firabi_module_parse(context, NULL, 0, &module));
    FAILS(FIRABI_BAD_ARGUMENT, "4 GB", firabi_module_parse(context, "", SIZE_MAX, &module));
    FAILS(FIRABI_BAD_ARGUMENT, "`out` is NULL", firabi_module_parse(context, "", 0, NULL));
    FAILS(FIRABI_BAD_OPTION, "no such option", firabi_context_set_option(context, "colour", "red"));
    FAILS(FIRABI_BAD_OPTION, "0 to 3", firabi_context_set_option(context, "opt-level", "4"));
    FAILS(FIRABI_BAD_OPTION, "vax", firabi_context_set_option(context, "target", "vax-linux"));
}

#define REFUSED(call) FAILS(FIRABI_BAD_HANDLE, "handle", call)

// Passes `id` to every function that takes a handle, except those that expect its own `kind`.
static void refused_everywhere(uint64_t id, char kind) {
    FirabiContext c = {id};
    FirabiModule m = {id}, module;
    FirabiOperation o = {id};
    FirabiFunction f = {id}, function;
    bool flag;
    if (kind != 'c') {
        REFUSED(firabi_context_destroy(c));
        REFUSED(firabi_context_set_option(c, "opt-level", "1"));
        REFUSED(firabi_module_parse(c, "", 0, &module));
        REFUSED(firabi_operation_parse(c, "", 0, &operation));
    }
    if (kind != 'm') {
        REFUSED(firabi_module_destroy(m));
        REFUSED(firabi_module_verify(m));
        REFUSED(firabi_module_print(m, &buffer));
        REFUSED(firabi_module_run_passes(m, "lower"));
        REFUSED(firabi_module_emit(m, FIRABI_EMIT_OBJECT, &buffer));
        REFUSED(firabi_module_find_function(m, "f", &function));
        REFUSED(firabi_module_walk_functions(m, note_name, NULL));
        REFUSED(firabi_module_into_operation(m, &operation));
        REFUSED(firabi_module_as_operation(m, &operation));
    }
    if (kind != 'f') {
        REFUSED(firabi_operation_clone(o, &operation));
        REFUSED(firabi_operation_destroy(o));
        REFUSED(firabi_operation_into_module(o, &module));
        REFUSED(firabi_operation_print(o, &buffer));
        REFUSED(firabi_operation_get_kind(o, &buffer));
        REFUSED(firabi_operation_get_name(o, &buffer));
        REFUSED(firabi_operation_count_children(o, &count));
        REFUSED(firabi_operation_get_child(o, 0, &operation));
        REFUSED(firabi_operation_find_child(o, "f", &operation));
        REFUSED(firabi_operation_as_function(o, &function));
        REFUSED(firabi_function_as_operation(f, &operation));
        REFUSED(firabi_function_get_name(f, &buffer));
        REFUSED(firabi_function_is_declaration(f, &flag));
        REFUSED(firabi_function_count(f, ARGS, &count));
        REFUSED(firabi_function_get_type(f, &buffer));
        REFUSED(firabi_function_get_type_at(f, ARGS, 0, &buffer));
        REFUSED(firabi_function_set_type(f, "() -> ()"));
        REFUSED(firabi_function_get_attribute(f, ARGS, 0, "a", &buffer));
        REFUSED(firabi_function_set_attribute(f, ARGS, 0, "a", "unit"));
        REFUSED(firabi_function_remove_attribute(f, ARGS, 0, "a"));
        REFUSED(firabi_function_count_attributes(f, ARGS, 0, &count));
        REFUSED(firabi_function_get_attribute_name(f, ARGS, 0, 0, &buffer));
        REFUSED(firabi_function_get_attributes(f, ARGS, 0, &buffer));
        REFUSED(firabi_function_set_attributes(f, ARGS, 0, "{}"));
        REFUSED(firabi_function_remove_attributes(f, ARGS, 0));
        REFUSED(firabi_function_get_all_attributes(f, ARGS, &buffer));
        REFUSED(firabi_function_set_all_attributes(f, ARGS, "[]"));
        REFUSED(firabi_function_remove_all_attributes(f, ARGS));
    }
    if (kind != 'b') REFUSED(firabi_buffer_destroy((FirabiBuffer){id, NULL, 0}));
    if (kind != 'e' && id != 0) REFUSED((FirabiError){id});
}

static void bad_handles(void) {
    FirabiContext context;
    OK(firabi_context_create(&context));
    FirabiModule module = parse(context, SAMPLE);
    FirabiBuffer text;
    OK(firabi_module_print(module, &text));
    FirabiError error = firabi_context_create(NULL);
    uint64_t ids[] = {context.id, module.id, find(module, "defined").id, text.id, error.id, 0, UINT64_MAX};
    for (int at = 0; at < 7; at++) refused_everywhere(ids[at], "cmfbe--"[at]);

    OK(firabi_context_destroy(context));
    EXPECT(strstr(text.data, "@defined"));
    OK(firabi_buffer_destroy(text));
    FAILS(FIRABI_BAD_ARGUMENT, "`out` is NULL", error);
    for (int at = 0; at < 5; at++) refused_everywhere(ids[at], '-');
}

int main(void) {
    void (*tests[])(FirabiContext) = {
        every_kind_of_function, walks, roots_of_every_kind, borrowed_operations, passes,
        options_reach_the_output, variadic_calls, bad_text_and_options,
    };
    for (size_t at = 0; at < sizeof tests / sizeof *tests; at++) {
        FirabiContext context;
        OK(firabi_context_create(&context));
        tests[at](context);
        OK(firabi_context_destroy(context));
    }
    bad_handles();
}
