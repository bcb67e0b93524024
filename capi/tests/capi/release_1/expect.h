// Checks that end the test at the line that fails.
#include <firabi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(__LINE__, condition, #condition)
#define OK(call) expect_error(__LINE__, call, FIRABI_OK, "")
#define FAILS(code, part, call) expect_error(__LINE__, call, code, part)

static inline void expect(int line, bool holds, const char *found) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line, found);
    exit(1);
}

static inline void expect_error(int line, FirabiError error, FirabiCode code, const char *part) {
    const char *message = firabi_error_message(error);
    expect(line, firabi_error_code(error) == code && strstr(message, part), message);
    expect(line, firabi_error_destroy(error) == code, "another code on destruction");
}

static inline FirabiModule parse(FirabiContext context, const char *text) {
    FirabiModule module;
    OK(firabi_module_parse(context, text, strlen(text), &module));
    return module;
}

static inline FirabiFunction find(FirabiModule module, const char *name) {
    FirabiFunction function;
    OK(firabi_module_find_function(module, name, &function));
    return function;
}
