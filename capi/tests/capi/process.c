// Tests the library in awkward host processes: with many threads, on small stacks, after a fork,
// and after a fatal error in LLVM.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "expect.h"

static FirabiContext context;
static FirabiModule shared;

static void emit(FirabiModule module) {
    FirabiBuffer object;
    OK(firabi_module_emit(module, FIRABI_EMIT_OBJECT, &object));
    EXPECT(!memcmp(object.data, "\177ELF", 4));
    OK(firabi_buffer_destroy(object));
}

static void *edit_and_emit(void *name) {
    enum { DEPTH = 2000 };
    char deep[2 * DEPTH + 1] = {0};
    memset(deep, '[', DEPTH);
    memset(deep + DEPTH, ']', DEPTH);
    OK(firabi_function_set_attribute(find(shared, "f"), FIRABI_ARGUMENTS, 0, name, deep));
    FirabiBuffer value;
    OK(firabi_function_get_attribute(find(shared, "f"), FIRABI_ARGUMENTS, 0, name, &value));
    EXPECT(!strcmp(value.data, deep));
    OK(firabi_buffer_destroy(value));
    emit(shared);
    return NULL;
}

static void threads_share_a_module(void) {
    char *names[] = {"a", "b", "c", "d"};
    pthread_t threads[4];
    pthread_attr_t small;
    EXPECT(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 128 << 10));
    for (int at = 0; at < 4; at++) EXPECT(!pthread_create(&threads[at], &small, edit_and_emit, names[at]));
    for (int at = 0; at < 4; at++) EXPECT(!pthread_join(threads[at], NULL));
    size_t count;
    OK(firabi_function_count_attributes(find(shared, "f"), FIRABI_ARGUMENTS, 0, &count));
    EXPECT(count == 4);
}

static void a_child_process_compiles(void) {
    if (fork() == 0) {
        emit(shared);
        _exit(0);
    }
    int status;
    EXPECT(wait(&status) > 0 && status == 0);
}

static void a_fatal_error_of_llvm_is_a_value(void) {
    // So much text that several threads work on it.
    static char text[1 << 17];
    memset(text, ' ', 1 << 16);
    FirabiModule needs_sse4 = parse(context, strcat(text,
        "func.func private @llvm.x86.sse42.crc32.32.32(i32, i32) -> i32\n"
        "func.func @f(%n: i32) -> i32 {\n"
        "  %0 = fir.call @llvm.x86.sse42.crc32.32.32(%n, %n) : (i32, i32) -> i32\n"
        "  return %0 : i32\n"
        "}"));
    for (int round = 0; round < 2; round++) {
        FirabiBuffer object;
        FAILS(FIRABI_BAD_INPUT, "Cannot select", firabi_module_emit(needs_sse4, FIRABI_EMIT_OBJECT, &object));
        emit(shared);
    }
}

int main(void) {
    OK(firabi_context_create(&context));
    shared = parse(context, "func.func @f(%n: i32) { return }\nfunc.func @g() { return }");
    threads_share_a_module();
    a_child_process_compiles();
    a_fatal_error_of_llvm_is_a_value();
    OK(firabi_context_destroy(context));
}
