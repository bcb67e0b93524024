/* A stand-in for libcuda.so.1, which interprets PTX. It follows NVIDIA's "CUDA Driver API" and "PTX ISA",
   and takes the harshest choice that they allow.

   `driver.c` has the driver's functions, `parse.c` reads a module, `threads.c` runs a launch, and
   `arithmetic.c` has the instructions that only compute. */

#ifndef STAND_IN_H
#define STAND_IN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum status {
  OK = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_INITIALIZED = 3, NO_DEVICE = 100, INVALID_DEVICE = 101,
  INVALID_CONTEXT = 201, INVALID_PTX = 218, INVALID_HANDLE = 400, NOT_FOUND = 500, NOT_READY = 600,
  ILLEGAL_ADDRESS = 700, ASSERT = 710, STACK_ERROR = 714, MISALIGNED = 716, LAUNCH_FAILED = 719,
};

#define OPERATIONS(X)                                                                                      \
  X(abs) X(activemask) X(add) X(addc) X(alloca) X(and) X(atom) X(bar) X(barrier) X(bfe) X(bfi) X(bra)      \
  X(brev) X(brx) X(call) X(clz) X(copysign) X(cos) X(cvt) X(cvta) X(div) X(ex2) X(exit) X(fence) X(fma)    \
  X(ld) X(lg2) X(mad) X(madc) X(max) X(membar) X(min) X(mov) X(mul) X(neg) X(not) X(or) X(popc) X(prmt)    \
  X(rcp) X(rem) X(ret) X(rsqrt) X(selp) X(setp) X(shf) X(shfl) X(shl) X(shr) X(sin) X(sqrt) X(st)          \
  X(stackrestore) X(stacksave) X(sub) X(subc) X(trap) X(vote) X(xor)

/* The words after an operation's name that change what it does. */
#define MODIFIERS(X)                                                                                       \
  X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(num) X(nan) X(lo) X(hi)  \
  X(wide) X(cc) X(sat) X(rz) X(rm) X(rp) X(rni) X(rzi) X(rmi) X(rpi) X(l) X(clamp) X(warp) X(red) X(popc)  \
  X(all) X(any) X(ballot) X(up) X(down) X(bfly) X(idx) X(add) X(and) X(or) X(xor) X(min) X(max) X(inc)     \
  X(dec) X(exch) X(cas) X(v2) X(v4) X(NaN)

#define OPERATION(name) OP_##name,
#define MODIFIER(name) IS_##name,
enum operation { OPERATIONS(OPERATION) };
enum modifier { MODIFIERS(MODIFIER) };
#define HAS(instruction, name) ((instruction)->modifiers >> IS_##name & 1)

/* `kind` is PTX's letter: b, u, s, f, or p for a predicate. */
struct type {
  char kind;
  unsigned char bits;
};

struct operand {
  /* A variable is in the function's frame, and a special register is the thread's. */
  enum { NUMBER, REGISTER, VARIABLE, SPECIAL, DYNAMIC_SHARED } kind;
  bool is_negated;
  uint64_t value;
  /* Inside brackets. For a parameter of a call, its size. */
  int64_t offset;
};

enum { TID = 0, NTID = 3, CTAID = 6, NCTAID = 9, CLOCK = 12, SPECIALS };

struct instruction {
  enum operation operation;
  uint64_t modifiers;
  /* `cvt` alone has two. */
  struct type type, source;
  struct operand guard, *operands;
  /* `results` are those in the first braces or parentheses, or else the first operand. */
  int count, results;
  struct function *callee;
};

struct symbol {
  char *name;
  struct operand operand;
  /* How many registers `%r<9>` declares. */
  int numbered;
  bool is_visible;
};

struct function {
  char *name;
  struct module *module;
  bool is_kernel, is_defined;
  struct operand result, *parameters;
  int parameter_count, registers, length;
  size_t parameter_bytes, frame_bytes, most_dynamic_shared;
  struct instruction *code;
  struct function *next;
};

struct module {
  struct context *context;
  uint64_t context_id;
  struct function *functions;
  struct symbol *symbols;
  int symbol_count;
  /* Where the shared variables of fixed size are. Blocks run one at a time. */
  char *shared;
  size_t shared_bytes;
};

struct launch {
  struct function *kernel;
  unsigned grid[3], block[3];
  size_t shared_bytes, stack_limit;
  char *parameters;
};

/* Null, with the reason in `log`, for PTX that it cannot run. */
struct module *parse_module(const char *ptx, struct context *context, char *log, size_t room);
enum status run_launch(const struct launch *launch);
uint64_t compute(const struct instruction *instruction, const uint64_t *inputs, bool *carry);
uint64_t update_atomically(const struct instruction *instruction, uint64_t old, uint64_t one, uint64_t other);
uint64_t extend(uint64_t value, struct type type);

uint64_t allocate_on_device(size_t bytes, struct context *context);
/* Where the bytes at an address of the driver's really are, if a kernel of `context` may use them. */
char *translate(uint64_t address, size_t bytes, const struct context *context);

#endif
