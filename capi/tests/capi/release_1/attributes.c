// Edits the attributes of a function, runs target-rewrite, and writes an object.
//
//     cc attributes.c $(pkg-config --cflags --libs firabi) -o attributes
//     ./attributes weigh.fir weigh.o && cc caller.c weigh.o && ./a.out
#include <firabi.h>
#include <stdio.h>
#include <stdlib.h>

static void check(FirabiError error) {
    if (error.id == 0) return;
    FirabiPosition at = firabi_error_position(error);
    if (at.line != 0) fprintf(stderr, "%zu:%zu: ", at.line, at.column);
    fprintf(stderr, "error: %s\n", firabi_error_message(error));
    firabi_error_destroy(error);
    exit(1);
}

static void require(bool is_done, const char *path) {
    if (is_done) return;
    perror(path);
    exit(1);
}

static FirabiModule read_module(FirabiContext context, const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL, path);
    char *text = NULL;
    size_t size = 0;
    while (!feof(file)) {
        text = realloc(text, size + BUFSIZ);
        require(text != NULL, path);
        size += fread(text + size, 1, BUFSIZ, file);
        require(!ferror(file), path);
    }
    fclose(file);

    FirabiModule module;
    check(firabi_module_parse(context, text, size, &module));
    free(text);
    return module;
}

static bool show(FirabiFunction function, void *stage) {
    FirabiBuffer name, type, arguments, results;
    check(firabi_function_get_name(function, &name));
    check(firabi_function_get_type(function, &type));
    check(firabi_function_get_all_attributes(function, FIRABI_ARGUMENTS, &arguments));
    check(firabi_function_get_all_attributes(function, FIRABI_RESULTS, &results));
    printf("%s: %s %s\n  %s -> %s\n", (char *)stage, name.data, type.data, arguments.data, results.data);
    check(firabi_buffer_destroy(name));
    check(firabi_buffer_destroy(type));
    check(firabi_buffer_destroy(arguments));
    check(firabi_buffer_destroy(results));
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: attributes weigh.fir OUT.o\n");
        return 1;
    }
    FirabiContext context;
    check(firabi_context_create(&context));
    check(firabi_context_set_option(context, "opt-level", "2"));
    FirabiModule module = read_module(context, argv[1]);

    FirabiFunction weigh;
    check(firabi_module_find_function(module, "weigh", &weigh));
    check(firabi_function_remove_attribute(weigh, FIRABI_ARGUMENTS, 1, "example.draft"));
    check(firabi_function_set_attribute(weigh, FIRABI_ARGUMENTS, 1, "llvm.readonly", "unit"));
    check(firabi_function_set_attributes(weigh, FIRABI_ARGUMENTS, 2, "{llvm.noalias, llvm.align = 8}"));
    check(firabi_function_set_all_attributes(weigh, FIRABI_RESULTS, "[{llvm.noundef}]"));
    check(firabi_module_walk_functions(module, show, "edited"));

    // The point may become two arguments. Each attribute moves with its own. `weigh` is now stale.
    check(firabi_module_run_passes(module, "target-rewrite"));
    check(firabi_module_walk_functions(module, show, "rewritten"));

    FirabiBuffer object;
    check(firabi_module_emit(module, FIRABI_EMIT_OBJECT, &object));
    FILE *file = fopen(argv[2], "wb");
    require(file && fwrite(object.data, 1, object.size, file) == object.size && !fclose(file), argv[2]);

    check(firabi_buffer_destroy(object));
    check(firabi_module_destroy(module));
    check(firabi_context_destroy(context));
}
