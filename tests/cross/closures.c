#include "freestanding.h"

#ifdef __loongarch__
/* What closures need of the C library. The ones that only report a failure trap. */
__asm__(".text\n.globl mmap, mprotect, munmap, __clear_cache\n"
        ".globl perror, abort, tmpfile, fwrite, fflush, fileno, fclose\n"
        "mmap: li.w $a7, 222\nsyscall 0\nret\n"
        "mprotect: li.w $a7, 226\nsyscall 0\nret\n"
        "munmap: li.w $a7, 215\nsyscall 0\nret\n"
        "__clear_cache: ibar 0\nret\n"
        "perror: abort: tmpfile: fwrite: fflush: fileno: fclose: break 0");
#endif

struct pair { double x; int n; };
struct large { int items[20]; };

void start(int depth);

void fail(int check) {
  put_number(check);
  put(' ');
}

void check_from_c(int level, int (*get)(void),
                  double (*mix)(int, float, int, int, double, int, int, int, float, int, int, int,
                                signed char),
                  float (*scale)(double, double, double, double, double, double, double),
                  struct pair (*swap)(struct pair), struct large (*fill)(struct large)) {
  CHECK(get() == level);
  CHECK(mix(1, 0.5f, 2, 3, 1000, 4, 5, 6, 0.0625f, 7, 8, 9, -1) == level + 275 + 2000.75);
  CHECK(scale(1, 2, 3, 4, 5, 6, 7) == level + 140);
  struct pair swapped = swap((struct pair){8, 9});
  CHECK(swapped.x == level + 9 && swapped.n == 8);
  struct large seed;
  for (int at = 0; at < 20; at++) seed.items[at] = at;
  struct large filled = fill(seed);
  for (int at = 0; at < 20; at++) CHECK(filled.items[at] == 19 - at + level);
}

int main(void) {
#ifdef __wasm__
  const int depth = 64;
#else
  const int depth = 300;
#endif
  start(depth);
  start(depth);
  put('.');
  return 0;
}
