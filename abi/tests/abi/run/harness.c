/* Runs the cases that precede this text, and reports each value that arrives changed.
   It is freestanding, since some targets have no C library here. */

#if defined(__wasm__)
__attribute__((import_module("host"), import_name("put"))) void put(char);
#elif defined(__loongarch__)
__asm__(".text\n.globl _start\n_start: bl main\nli.w $a7, 93\nsyscall 0\n"
        "write: li.w $a7, 64\nsyscall 0\nret");
#endif

#ifndef __wasm__
int write(int, const void *, __SIZE_TYPE__);
static void put(char c) { write(1, &c, 1); }
#endif

#if defined(__wasm__) || defined(__loongarch__)
void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
  while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
  return to;
}
#endif

static void put_number(unsigned number) {
  if (number > 9) put_number(number / 10);
  put('0' + number % 10);
}

/* Prints ">" before each call, the offset of its first wrong byte if any, and "." at the end. */
int main(void) {
  for (unsigned index = 0; index < sizeof cases / sizeof *cases; index++) {
    const struct test_case *test = &cases[index];
    for (unsigned direction = 0; direction < 2; direction++) {
      for (unsigned at = 0; at < test->size; at++) {
        sent[at] = test->bytes[at];
        received[at] = ~sent[at];
      }
      put('>');
      test->call[direction]();
      for (unsigned at = 0; at < test->size; at++) {
        if (sent[at] == (unsigned char)test->bytes[at] &&
            (received[at] == sent[at] || !test->is_data[at])) continue;
        put_number(at);
        break;
      }
    }
  }
  put('.');
  return 0;
}
