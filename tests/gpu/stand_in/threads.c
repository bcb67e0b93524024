/* Runs a launch, one block at a time. Each thread runs alone until it must wait for others, so code
   that lacks a barrier gives wrong results. Every access to memory is checked. */

#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024, WARP = 32, STACK_BYTES = 640 << 10, TURN = 20000, UNWRITTEN = 0xA5 };

struct frame {
  const struct function *function;
  const struct instruction *next;
  struct frame *caller;
  char *variables;
  /* The bytes of `alloca` so far, in this function and its callers. */
  size_t automatic;
  uint64_t registers[];
};

struct thread {
  enum { RUNS, AT_BARRIER, IN_WARP, ENDED } state;
  struct frame *frame;
  char *stack, *top;
  unsigned specials[SPECIALS];
  bool carry;
};

static struct thread threads[MOST_THREADS];
static int thread_count;
static const struct launch *launch;
static char *dynamic_shared;
static enum status fault;

static inline uint64_t get(const struct thread *thread, const struct operand *operand) {
  switch (operand->kind) {
  case REGISTER: return operand->is_negated ? !(thread->frame->registers[operand->value] & 1) : thread->frame->registers[operand->value];
  case VARIABLE: return (uintptr_t)thread->frame->variables + operand->value;
  case SPECIAL: return thread->specials[operand->value];
  case DYNAMIC_SHARED: return (uintptr_t)dynamic_shared;
  default: return operand->value;
  }
}

static inline void set(struct thread *thread, const struct operand *operand, uint64_t value) {
  if (operand->kind == REGISTER) thread->frame->registers[operand->value] = value;
}

static char *within(uint64_t address, size_t bytes, char *start, size_t room) {
  uint64_t offset = address - (uintptr_t)start;
  return offset < room && bytes <= room - offset ? start + offset : NULL;
}

/* After a fault, the thread gets some harmless memory until it is stopped. */
static char *memory(const struct thread *thread, uint64_t address, size_t bytes) {
  static char nowhere[32];
  const struct module *module = launch->kernel->module;
  char *found = within(address, bytes, thread->stack, thread->top - thread->stack);
  if (!found) found = within(address, bytes, module->shared, module->shared_bytes);
  if (!found) found = within(address, bytes, dynamic_shared, launch->shared_bytes);
  if (!found) found = translate(address, bytes, module->context);
  if (!found || address & (bytes - 1)) fault = found ? MISALIGNED : ILLEGAL_ADDRESS;
  return found ? found : nowhere;
}

static char *push(struct thread *thread, size_t bytes) {
  char *start = thread->top + (-(uintptr_t)thread->top & 63);
  if (bytes > (size_t)(thread->stack + STACK_BYTES - start)) {
    (void)fputs("stand-in: a thread is out of stack\n", stderr);
    abort();
  }
  thread->top = start + bytes;
  return start;
}

static void enter(struct thread *thread, const struct function *function) {
  struct frame *caller = thread->frame;
  thread->frame = (struct frame *)push(thread, sizeof *caller + function->registers * sizeof(uint64_t));
  *thread->frame = (struct frame){function, function->code, caller, push(thread, function->frame_bytes), caller ? caller->automatic : 0};
}

static void leave(struct thread *thread) {
  struct frame *ended = thread->frame, *caller = ended->caller;
  if (!caller) {
    thread->state = ENDED;
    return;
  }
  const struct instruction *call = caller->next - 1;
  if (call->results) memcpy(caller->variables + call->operands->value, ended->variables + ended->function->result.value, call->operands->offset);
  thread->frame = caller;
  thread->top = (char *)ended;
}

/* Integers are `long long`, since the support code prints no others. */
static void print(const struct thread *thread, const char *format, uint64_t values) {
  while (*format) {
    size_t length = *format == '%' ? strcspn(format + 1, "%dG") + 2 : 1;
    char conversion[16] = "", *value = length > 2 ? memory(thread, (values += 8) - 8, 8) : NULL;
    memcpy(conversion, format, length < sizeof conversion ? length : 0);
    if (!value) putchar(*format);
    else if (format[length - 1] == 'd') printf(conversion, *(long long *)value);
    else printf(conversion, *(double *)value);
    format += length;
  }
}

static void call_driver(struct thread *thread, const struct instruction *call, const struct operand *arguments) {
  char *variables = thread->frame->variables;
  uint64_t in[2] = {0}, result = 0;
  for (int at = 0; at < 2 && at < call->callee->parameter_count; at++) memcpy(&in[at], variables + arguments[at].value, 8);
  if (strcmp(call->callee->name, "vprintf") == 0) print(thread, memory(thread, in[0], 1), in[1]);
  if (strcmp(call->callee->name, "malloc") == 0) result = allocate_on_device(in[0] + 1, launch->kernel->module->context);
  if (strcmp(call->callee->name, "__assertfail") == 0) {
    (void)fprintf(stderr, "Assertion `%s` failed.\n", memory(thread, in[0], 1));
    fault = ASSERT;
  }
  if (call->results) memcpy(variables + call->operands->value, &result, call->operands->offset);
}

static void call(struct thread *thread, const struct instruction *it) {
  const struct operand *arguments = &it->operands[it->results + 1];
  const char *variables = thread->frame->variables;
  if (!it->callee->is_defined) {
    call_driver(thread, it, arguments);
    return;
  }
  enter(thread, it->callee);
  for (int at = 0; at < it->callee->parameter_count; at++) {
    const struct operand *parameter = &it->callee->parameters[at];
    if (parameter->offset != arguments[at].offset) fault = LAUNCH_FAILED;
    memcpy(thread->frame->variables + parameter->value, variables + arguments[at].value, parameter->offset);
  }
}

static void access(struct thread *thread, const struct instruction *it) {
  const bool is_load = it->operation == OP_ld;
  const int count = it->count - 1, bytes = it->type.bits / 8;
  const struct operand *address = &it->operands[is_load ? count : 0], *data = &it->operands[!is_load];
  char *at = memory(thread, get(thread, address) + address->offset, (size_t)count * bytes);
  for (int part = 0; part < count; part++, at += bytes) {
    uint64_t value = is_load ? 0 : get(thread, &data[part]);
    if (is_load) memcpy(&value, at, bytes), set(thread, &data[part], extend(value, it->type));
    else memcpy(at, &value, bytes);
  }
}

/* It also splits a value into several registers, or joins them. */
static void move(struct thread *thread, const struct instruction *it) {
  const int parts = it->count - 1, bits = it->type.bits / parts;
  uint64_t value = 0;
  for (int at = it->results; at < it->count; at++) {
    uint64_t part = get(thread, &it->operands[at]) + it->operands[at].offset;
    value |= it->results > 1 ? part : extend(part, (struct type){'u', bits}) << bits * (at - 1);
  }
  for (int at = 0; at < it->results; at++) set(thread, &it->operands[at], value >> bits * at);
}

static void step(struct thread *thread) {
  struct frame *frame = thread->frame;
  const struct instruction *it = frame->next++, *code = frame->function->code;
  const struct operand *operands = it->operands;
  if (!(get(thread, &it->guard) & 1)) return;
  switch (it->operation) {
  case OP_ld:
  case OP_st: access(thread, it); break;
  case OP_mov:
  case OP_cvta: move(thread, it); break;
  case OP_bra: frame->next = &code[operands->value]; break;
  case OP_brx: frame->next = &code[code[operands[1].value].operands[(uint32_t)get(thread, operands)].value]; break;
  case OP_call: call(thread, it); break;
  case OP_ret: leave(thread); break;
  case OP_exit: thread->state = ENDED; break;
  case OP_trap: fault = LAUNCH_FAILED; break;
  case OP_fence:
  case OP_membar: break;
  case OP_bar:
  case OP_barrier: thread->state = HAS(it, warp) ? IN_WARP : AT_BARRIER; break;
  case OP_shfl:
  case OP_vote: thread->state = IN_WARP; break;
  /* A thread need not be converged with any other. */
  case OP_activemask: set(thread, operands, (uint64_t)1 << (thread - threads) % WARP); break;
  case OP_atom: {
    uint64_t old = 0, bytes = it->type.bits / 8;
    char *at = memory(thread, get(thread, &operands[1]) + operands[1].offset, bytes);
    memcpy(&old, at, bytes);
    uint64_t new = update_atomically(it, old, get(thread, &operands[2]), get(thread, &operands[3]));
    memcpy(at, &new, bytes);
    set(thread, operands, old);
    break;
  }
  case OP_alloca:
    frame->automatic += get(thread, &operands[1]);
    if (frame->automatic > launch->stack_limit) fault = STACK_ERROR;
    else set(thread, operands, (uintptr_t)push(thread, get(thread, &operands[1])));
    break;
  case OP_stacksave: set(thread, operands, frame->automatic << 32 | (uint64_t)(thread->top - thread->stack)); break;
  case OP_stackrestore:
    frame->automatic = get(thread, operands) >> 32;
    thread->top = thread->stack + (uint32_t)get(thread, operands);
    break;
  default: {
    uint64_t inputs[4] = {0};
    for (int at = 1; at < it->count && at <= 4; at++) inputs[at - 1] = get(thread, &operands[at]);
    set(thread, operands, compute(it, inputs, &thread->carry));
  }
  }
}

static const struct instruction *awaited(const struct thread *thread) { return thread->frame->next - 1; }

static uint64_t input(const struct thread *thread, int at) { return get(thread, &awaited(thread)->operands[at]); }

/* What `shfl` gives a lane. Reading one that takes no part gives rubbish. */
static uint64_t shuffled(const struct thread *warp, int lane, uint32_t members) {
  const struct instruction *it = awaited(&warp[lane]);
  int by = (int)input(&warp[lane], 2) & 31, limits = (int)input(&warp[lane], 3), last = limits & 31, segment = limits >> 8 & 31;
  int bound = (lane & segment) | (last & ~segment);
  int source = HAS(it, up) ? lane - by : HAS(it, down) ? lane + by : HAS(it, bfly) ? lane ^ by : (lane & segment) | (by & ~segment);
  if (HAS(it, up) ? source < bound : source > bound) source = lane;
  return members >> source & 1 ? input(&warp[source], 1) : UINT64_MAX / 255 * UNWRITTEN;
}

/* Finishes the instruction that one lane waits at, if the lanes of its mask have arrived or ended. */
static void meet_in_warp(struct thread *warp, int lanes, int first) {
  const struct instruction *it = awaited(&warp[first]);
  const uint32_t mask = input(&warp[first], it->count - 1);
  uint32_t members = 0, votes = 0;
  uint64_t results[WARP];
  for (int lane = 0; lane < lanes; lane++) {
    if (lane != first && (!(mask >> lane & 1) || warp[lane].state == ENDED)) continue;
    if (warp[lane].state != IN_WARP || awaited(&warp[lane])->modifiers != it->modifiers) return;
    members |= 1U << lane;
    if (it->operation == OP_vote) votes |= (input(&warp[lane], 1) & 1) << lane;
  }
  votes &= mask;
  for (int lane = 0; lane < lanes; lane++) {
    if (it->operation == OP_shfl && members >> lane & 1) results[lane] = shuffled(warp, lane, members);
    else results[lane] = HAS(it, all) ? votes == members : HAS(it, any) ? votes != 0 : votes;
  }
  for (int lane = 0; lane < lanes; lane++) {
    if (!(members >> lane & 1)) continue;
    if (!HAS(it, warp)) set(&warp[lane], awaited(&warp[lane])->operands, results[lane]);
    warp[lane].state = RUNS;
  }
}

static void meet_at_barrier(void) {
  uint64_t waiting = 0, agreeing = 0;
  for (struct thread *it = threads; it < threads + thread_count; it++) {
    if (it->state == ENDED) continue;
    if (it->state != AT_BARRIER) return;
    waiting++;
    if (HAS(awaited(it), red)) agreeing += input(it, 2) & 1;
  }
  for (struct thread *it = threads; it < threads + thread_count; it++) {
    if (it->state == ENDED) continue;
    const struct instruction *barrier = awaited(it);
    if (HAS(barrier, red)) set(it, barrier->operands, HAS(barrier, popc) ? agreeing : HAS(barrier, or) ? agreeing > 0 : agreeing == waiting);
    it->state = RUNS;
  }
}

static void split(size_t index, const unsigned *sizes, unsigned *position) {
  for (int axis = 0; axis < 3; index /= sizes[axis++]) position[axis] = index % sizes[axis];
}

static void start_block(size_t block) {
  memset(launch->kernel->module->shared, UNWRITTEN, launch->kernel->module->shared_bytes);
  memset(dynamic_shared, UNWRITTEN, launch->shared_bytes);
  for (int at = 0; at < thread_count; at++) {
    /* The odd size spreads the stacks over the cache. */
    static char stacks[MOST_THREADS][STACK_BYTES + 320];
    char *stack = stacks[at];
    struct thread *thread = &threads[at];
    *thread = (struct thread){.stack = stack, .top = stack};
    split(at, launch->block, &thread->specials[TID]);
    split(block, launch->grid, &thread->specials[CTAID]);
    memcpy(&thread->specials[NTID], launch->block, sizeof launch->block);
    memcpy(&thread->specials[NCTAID], launch->grid, sizeof launch->grid);
    enter(thread, launch->kernel);
    memcpy(thread->frame->variables, launch->parameters, launch->kernel->parameter_bytes);
  }
}

static void run_block(void) {
  for (bool has_run = true; has_run && !fault;) {
    has_run = false;
    for (struct thread *it = threads; it < threads + thread_count; it++) {
      has_run |= it->state == RUNS;
      for (int turn = 0; turn < TURN && it->state == RUNS && !fault; turn++, it->specials[CLOCK]++) step(it);
    }
    for (int at = 0; at < thread_count; at++) {
      int start = at - at % WARP, lanes = thread_count - start < WARP ? thread_count - start : WARP;
      if (threads[at].state == IN_WARP) meet_in_warp(&threads[start], lanes, at - start);
    }
    meet_at_barrier();
  }
  /* A GPU would hang. */
  for (int at = 0; at < thread_count && !fault; at++)
    if (threads[at].state != ENDED) fault = LAUNCH_FAILED;
}

enum status run_launch(const struct launch *wanted) {
  const size_t blocks = (size_t)wanted->grid[0] * wanted->grid[1] * wanted->grid[2];
  launch = wanted, fault = OK;
  thread_count = (int)(launch->block[0] * launch->block[1] * launch->block[2]);
  dynamic_shared = malloc(launch->shared_bytes + 1);
  for (size_t block = 0; block < blocks && !fault; block++) start_block(block), run_block();
  free(dynamic_shared);
  return fault;
}
