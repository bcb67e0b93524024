#include <sys/mman.h>

#include "freestanding.h"

enum { PAGE = 1 << 16 };

#define RECORD(n)                                                  \
  struct t##n { char bytes[n]; };                                  \
  void update##n(struct t##n *);                                   \
  struct t##n bump##n(struct t##n x) {                             \
    for (int at = 0; at < n; at++) x.bytes[at]++;                  \
    return x;                                                      \
  }                                                                \
  static void check##n(char *end) {                                \
    for (int at = -n - 1; at < 0; at++) end[at] = 20 + at;         \
    update##n((struct t##n *)(end - n));                           \
    for (int at = -n; at < 0; at++) CHECK(end[at] == 21 + at);     \
    CHECK(end[-n - 1] == 19 - n);                                  \
  }

RECORD(3)
RECORD(5)
RECORD(7)
RECORD(12)

int main(void) {
  char *start = mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *end = start + PAGE;
  CHECK(mprotect(end, PAGE, PROT_NONE) == 0);
  check3(end);
  check5(end);
  check7(end);
  check12(end);
  put('.');
  return 0;
}
