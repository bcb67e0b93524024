/* Compares a call with the procedure that it reaches. `passes/src/checks/calls.rs` writes both sides. */

#include "checks.h"

/* The words for the arguments follow it. Objects of different releases meet here, so it must not change. */
struct call {
  uint64_t file;
  uint64_t line;
  /* Two characters for the result, and then for each argument. */
  uint64_t signatures;
};

struct mailbox {
  uint64_t callee;
  uint64_t call;
};

/* NOLINTBEGIN(performance-no-int-to-ptr): the words have one size on every target. */
__attribute__((cold, noinline)) _Noreturn void firabi_call_failed(const struct call *call, const char *message, int64_t one,
                                                                  int64_t other) {
  firabi_check_failed(message, (const char *)(uintptr_t)call->file, (size_t)call->line, one, other, 0);
}

static const char *firabi_signatures(const struct call *call) { return (const char *)(uintptr_t)call->signatures; }

static const struct call *firabi_call_in(const struct mailbox *mailbox) { return (const struct call *)(uintptr_t)mailbox->call; }
/* NOLINTEND(performance-no-int-to-ptr) */

__attribute__((noinline)) static void firabi_append_type(struct line *line, const char *signature) {
  static const char firabi_names[][40] = {
      "iinteger", "rreal", "zcomplex", "llogical", "ca string", "tof a derived type", "pa procedure",
      "dpassed through an explicit interface", "sa subroutine"};
  for (size_t at = 0; at < sizeof firabi_names / sizeof *firabi_names; at++) {
    if (firabi_names[at][0] == signature[0]) firabi_append(line, &firabi_names[at][1]);
  }
  if (signature[1] == ' ') return;
  const int kind = signature[1] - '@';
  firabi_append(line, kind < 10 ? "(" : "(1");
  firabi_append(line, (char[]){(char)('0' + kind % 10), ')', 0});
}

static int64_t firabi_count_arguments(const char *signatures) {
  int64_t count = -1;
  for (; *signatures; signatures += 2) count++;
  return count;
}

/* `at` is where the two first differ. */
__attribute__((cold, noinline)) static _Noreturn void firabi_mismatch(const struct call *call, const char *own, size_t at,
                                                                      const char *name) {
  const char *given = firabi_signatures(call);
  const int64_t count = firabi_count_arguments(given), own_count = firabi_count_arguments(own);
  struct line line;
  line.length = 0;
  if (at > 0 && count != own_count) {
    firabi_append(&line, name);
    firabi_append(&line, " is given {0} arguments, but takes {1}");
    firabi_call_failed(call, line.text, count, own_count);
  }
  firabi_append(&line, at ? "argument {0} of " : "");
  firabi_append(&line, name);
  firabi_append(&line, at ? " is " : " is called as ");
  firabi_append_type(&line, &given[at]);
  firabi_append(&line, at ? ", but its dummy is " : ", but is ");
  firabi_append_type(&line, &own[at]);
  firabi_call_failed(call, line.text, (int64_t)at / 2, 0);
}

__attribute__((noinline)) static void firabi_compare(const struct call *call, const char *own, const char *name) {
  const char *given = firabi_signatures(call);
  for (size_t at = 0; own[at] || given[at]; at += 2) {
    const int is_free = own[at] && given[at] && (own[at] == '?' || given[at] == '?');
    if (!is_free && (own[at] != given[at] || own[at + 1] != given[at + 1])) firabi_mismatch(call, own, at, name);
  }
}

/* Returns null unless the caller has described this call. Only an external procedure has an `address`, and
 * `signatures` to compare. */
__attribute__((always_inline)) const struct call *firabi_enter_call(struct mailbox *mailbox, uint64_t identity, uint64_t address,
                                                                    const char *signatures, const char *name) {
  const uint64_t callee = mailbox->callee;
  mailbox->callee = 0;
  if (callee != identity && (!address || callee != address)) return NULL;
  if (address) firabi_compare(firabi_call_in(mailbox), signatures, name);
  return firabi_call_in(mailbox);
}
