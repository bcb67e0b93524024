/* Reads the PTX that LLVM writes, libdevice's inline assembly included. */

#include "stand_in.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 1024, MOST_OPERANDS = 256, SHARED_POOL = 1 << 22, USUAL_SHARED = 48 << 10 };
enum { USUAL_PARAMETERS = 4352, MOST_PARAMETERS = 32764 };

#define NAME(name) #name,
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
static const char *const operations[] = {OPERATIONS(NAME)}, *const modifiers[] = {MODIFIERS(NAME)};
/* These change nothing for one thread at a time in one flat memory. */
static const char *const ignored[] = {"acq_rel", "acquire", "aligned", "approx", "const", "cta", "ftz", "full",
                                      "gl", "global", "gpu", "local", "nc", "param", "r", "relaxed", "release",
                                      "rn", "sc", "shared", "sync", "sys", "to", "uni", "volatile", "wrap"};
static const char *const specials[] = {"%tid.x", "%tid.y", "%tid.z", "%ntid.x", "%ntid.y", "%ntid.z", "%ctaid.x",
                                       "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z", "%clock64"};

static const char *at;
static char word[LONGEST_WORD], *complaint;
static size_t complaint_room;
static jmp_buf failure;
static struct module *module;
static double version;

/* The labels that the function has used so far. */
static struct use {
  char *name;
  struct operand *operand;
} *uses;
static int use_count;

static _Noreturn void fail(const char *what) {
  (void)snprintf(complaint, complaint_room, "stand-in: %s '%s'", what, word);
  longjmp(failure, 1);
}

#define APPEND(list, count) ((list) = grow(list, count, sizeof *(list)), &(list)[(count)++])
static void *grow(void *list, int count, size_t bytes) {
  if (count & (count - 1)) return list;
  void *grown = realloc(list, (count ? 2 * (size_t)count : 1) * bytes);
  if (!grown) abort();
  return grown;
}

static bool is_in_word(char letter) { return isalnum((unsigned char)letter) || (letter && strchr("_$%.", letter)); }

static char peek(void) {
  for (;; at += strcspn(at, "\n")) {
    at += strspn(at, " \t\n");
    if (strncmp(at, "//", 2) != 0) return *at;
  }
}

static bool eat(char letter) { return peek() == letter && ++at; }

/* A word, or one other character. */
static const char *next(void) {
  size_t length = 1;
  if (!peek()) fail("the text ends after");
  while (is_in_word(*at) && is_in_word(at[length]) && length < LONGEST_WORD - 1) length++;
  memcpy(word, at, length);
  word[length] = 0;
  at += length;
  return word;
}

static bool is(const char *text) { return strcmp(word, text) == 0; }

static void expect(char letter) {
  if (*next() != letter) fail("unexpected");
}

static int position(const char *name, const char *const *names, int count) {
  for (int found = 0; found < count; found++)
    if (strcmp(name, names[found]) == 0) return found;
  return -1;
}

static uint64_t number(void) {
  bool is_negative = eat('-');
  bool is_real = next()[0] == '0' && word[1] && strchr("fFdD", word[1]);
  uint64_t value = is_real ? strtoull(word + 2, NULL, 16) : strtoull(word, NULL, 0);
  return is_negative ? -value : value;
}

static struct type type_named(const char *name) {
  if (strcmp(name, "pred") == 0) return (struct type){'p', 1};
  bool is_type = strchr("busf", name[0]) && isdigit((unsigned char)name[1]);
  return is_type ? (struct type){name[0], (unsigned char)strtoul(name + 1, NULL, 10)} : (struct type){0, 0};
}

static void define(const char *name, struct operand operand, int numbered) {
  *APPEND(module->symbols, module->symbol_count) = (struct symbol){strdup(name), operand, numbered, false};
}

/* The latest declaration hides the others. */
static bool find(const char *name, struct operand *found) {
  for (const struct symbol *it = module->symbols + module->symbol_count; it-- > module->symbols;) {
    size_t length = strlen(it->name);
    if (strncmp(name, it->name, length) != 0) continue;
    if (it->numbered ? !isdigit((unsigned char)name[length]) : name[length] != 0) continue;
    *found = it->operand;
    if (it->numbered) found->value += strtoul(name + length, NULL, 10);
    return true;
  }
  return false;
}

struct declaration {
  char name[LONGEST_WORD];
  size_t align, element, bytes;
};

/* What follows the state space, as in `.align 4 .b8 name[8]`. */
static struct declaration declaration(void) {
  struct declaration declared = {.align = 1};
  for (bool is_pointer = false; *next() == '.';) {
    is_pointer |= is(".ptr");
    if (is(".align")) declared.align = (size_t[]){number(), 1}[is_pointer];
    else if (type_named(word + 1).kind) declared.element = type_named(word + 1).bits / 8;
  }
  memcpy(declared.name, word, sizeof word);
  declared.bytes = declared.element;
  if (eat('[')) {
    declared.bytes *= peek() == ']' ? 0 : number();
    expect(']');
  }
  if (declared.align < declared.element) declared.align = declared.element;
  return declared;
}

static size_t reserve(size_t *used, const struct declaration *declared) {
  size_t offset = (*used + declared->align - 1) / declared->align * declared->align;
  *used = offset + declared->bytes;
  return offset;
}

static struct operand frame_variable(struct function *function) {
  struct declaration declared = declaration();
  struct operand variable = {VARIABLE, .value = reserve(&function->frame_bytes, &declared), .offset = (int64_t)declared.bytes};
  define(declared.name, variable, 0);
  return variable;
}

static void shared_variable(bool is_external) {
  struct declaration declared = declaration();
  uint64_t address = (uintptr_t)module->shared + reserve(&module->shared_bytes, &declared);
  if (declared.bytes > USUAL_SHARED || module->shared_bytes > SHARED_POOL) fail("too much shared data in");
  define(declared.name, (struct operand){is_external ? DYNAMIC_SHARED : NUMBER, .value = address}, 0);
  expect(';');
}

/* A number, or `generic(name)+4`. */
static uint64_t initial_value(void) {
  struct operand symbol = {NUMBER};
  if (isdigit((unsigned char)peek()) || peek() == '-') return number();
  bool is_wrapped = strcmp(next(), "generic") == 0;
  if (is_wrapped) expect('('), next();
  if (!find(word, &symbol)) fail("unknown symbol");
  if (is_wrapped) expect(')');
  return symbol.value + (eat('+') ? number() : 0);
}

static void global_variable(bool is_visible) {
  struct declaration declared = declaration();
  uint64_t address = allocate_on_device(declared.bytes ? declared.bytes : 1, module->context);
  char *bytes = memset(translate(address, declared.bytes, module->context), 0, declared.bytes);
  define(declared.name, (struct operand){NUMBER, .value = address}, 0);
  module->symbols[module->symbol_count - 1].is_visible = is_visible;
  if (eat('=')) {
    bool is_list = eat('{');
    do {
      uint64_t value = initial_value();
      bytes = (char *)memcpy(bytes, &value, declared.element) + declared.element;
    } while (eat(','));
    if (is_list) expect('}');
  }
  expect(';');
}

static struct function *function_named(const char *name) {
  struct function *found = module->functions;
  while (found && strcmp(found->name, name) != 0) found = found->next;
  return found;
}

/* Gives the name, if it may be a label. */
static char *operand(struct instruction *instruction, struct operand *read) {
  bool is_address = eat('['), is_negated = eat('!');
  char *label = NULL;
  *read = (struct operand){NUMBER};
  if (isdigit((unsigned char)peek()) || peek() == '-') {
    read->value = number();
  } else if (strcmp(next(), "%clock") == 0 || position(word, specials, COUNT(specials)) >= 0) {
    *read = (struct operand){SPECIAL, .value = is("%clock") ? CLOCK : position(word, specials, COUNT(specials))};
  } else if (instruction->operation == OP_call && function_named(word)) {
    instruction->callee = function_named(word);
  } else if (!is("_") && !find(word, read)) {
    label = strdup(word);
  }
  if (instruction->operation != OP_call) read->offset = eat('+') ? (int64_t)number() : 0;
  if (is_address) expect(']');
  read->is_negated = is_negated;
  return label;
}

static void mnemonic(struct instruction *instruction) {
  char text[LONGEST_WORD], *rest = memcpy(text, word, sizeof word);
  int operation = position(strsep(&rest, "."), operations, COUNT(operations));
  if (operation < 0) fail("unknown instruction");
  instruction->operation = operation;
  for (const char *part; (part = strsep(&rest, "."));) {
    int modifier = position(part, modifiers, COUNT(modifiers));
    if (modifier >= 0) instruction->modifiers |= (uint64_t)1 << modifier;
    else if (type_named(part).kind) *(instruction->type.kind ? &instruction->source : &instruction->type) = type_named(part);
    else if (position(part, ignored, COUNT(ignored)) < 0) fail("unknown modifier in");
  }
}

/* Reads up to the semicolon. */
static void operands(struct instruction *instruction) {
  struct operand read[MOST_OPERANDS];
  char *labels[MOST_OPERANDS];
  int count = 0;
  instruction->results = instruction->operation != OP_call;
  for (bool is_first_list = false; !eat(';');) {
    if (eat('{') || eat('(')) is_first_list = count == 0;
    else if (eat('}') || eat(')')) instruction->results = is_first_list ? count : instruction->results;
    else if (peek() == '|') fail("two results of");
    else if (count == MOST_OPERANDS) fail("too many operands at");
    else if (!eat(',')) labels[count] = operand(instruction, &read[count]), count++;
  }
  instruction->count = count;
  instruction->operands = memcpy(calloc(count + 1, sizeof *read), read, count * sizeof *read);
  while (count--)
    if (labels[count]) *APPEND(uses, use_count) = (struct use){labels[count], &instruction->operands[count]};
}

static void registers(struct function *function) {
  next();
  do {
    char *name = strdup(next());
    int numbered = eat('<') ? (int)number() : 0;
    define(name, (struct operand){REGISTER, .value = function->registers}, numbered);
    free(name);
    function->registers += numbered ? numbered : 1;
    if (numbered) expect('>');
  } while (eat(','));
  expect(';');
}

static void statement(struct function *function) {
  struct instruction instruction = {.guard = {NUMBER, .value = 1}};
  if (eat('@')) free(operand(&instruction, &instruction.guard));
  next();
  if (is(".reg")) registers(function);
  else if (is(".local") || is(".param")) frame_variable(function), expect(';');
  else if (is(".shared")) shared_variable(false);
  else if (is(".pragma")) at += strcspn(at, ";") + 1;
  else if (eat(':')) define(word, (struct operand){NUMBER, .value = function->length}, 0);
  else {
    /* A table of labels is an instruction that does nothing, and `brx` finds it by its own label. */
    if (is(".branchtargets")) instruction.operation = OP_fence;
    else mnemonic(&instruction);
    operands(&instruction);
    *APPEND(function->code, function->length) = instruction;
  }
}

static void body(struct function *function) {
  for (int depth = 1; depth;) {
    if (eat('{')) depth++;
    else if (eat('}')) depth--;
    else statement(function);
  }
  for (; use_count; use_count--) {
    (void)snprintf(word, sizeof word, "%s", uses[use_count - 1].name);
    if (!find(word, uses[use_count - 1].operand)) fail("unknown symbol");
  }
  function->is_defined = true;
}

static void function(bool is_kernel) {
  struct function read = {.module = module, .is_kernel = is_kernel, .most_dynamic_shared = USUAL_SHARED};
  int outer_symbols = module->symbol_count;
  if (eat('(')) next(), read.result = frame_variable(&read), expect(')');
  read.name = strdup(next());
  for (bool has_more = eat('(') && !eat(')'); has_more; has_more = *next() == ',')
    next(), *APPEND(read.parameters, read.parameter_count) = frame_variable(&read);
  read.parameter_bytes = read.frame_bytes;
  if (is_kernel && read.parameter_bytes > (version < 8.1 ? USUAL_PARAMETERS : MOST_PARAMETERS))
    fail("too many bytes of parameters before");

  struct function *declared = function_named(read.name);
  read.next = declared ? declared->next : module->functions;
  if (!declared) declared = module->functions = malloc(sizeof read);
  *declared = read;
  at += strcspn(at, "{;");
  if (*next() == '{') body(declared);
  module->symbol_count = outer_symbols;
}

struct module *parse_module(const char *ptx, struct context *context, char *log, size_t room) {
  at = ptx, complaint = log, complaint_room = room, use_count = 0;
  module = calloc(1, sizeof *module);
  *module = (struct module){.context = context, .shared = aligned_alloc(256, SHARED_POOL)};
  if (setjmp(failure)) return NULL;
  for (*word = 0; peek();) {
    bool is_external = is(".extern"), is_visible = is(".visible");
    next();
    if (is(".version")) version = strtod(next(), NULL);
    else if (is(".target") || is(".address_size")) next();
    else if (is(".entry") || is(".func")) function(is(".entry"));
    else if (is(".shared")) shared_variable(is_external);
    else if ((is(".global") || is(".const")) && !is_external) global_variable(is_visible);
    else if (!is(".visible") && !is(".extern") && !is(".weak")) fail("unexpected");
  }
  static const char *const supplied[] = {"vprintf", "__assertfail", "malloc", "free"};
  for (struct function *it = module->functions; it; it = it->next) {
    (void)snprintf(word, sizeof word, "%s", it->name);
    if (!it->is_defined && position(word, supplied, COUNT(supplied)) < 0) fail("unresolved function");
  }
  return module;
}
