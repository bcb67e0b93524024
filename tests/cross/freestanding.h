/* Output and the few functions that compilers call, also for targets with no C library here. */

#if defined(__wasm__)
__attribute__((import_module("host"), import_name("put"))) void put(char);
#elif defined(__loongarch__)
__asm__(".text\n.globl _start\n_start: ld.d $a0, $sp, 0\naddi.d $a1, $sp, 8\n"
        "bl main\nli.w $a7, 93\nsyscall 0\n"
        "write: li.w $a7, 64\nsyscall 0\nret");
#endif

#ifndef __wasm__
int write(int, const void *, __SIZE_TYPE__);
static void put(char c) { write(1, &c, 1); }
#endif

#if defined(__wasm__) || defined(__loongarch__)
void *memmove(void *to, const void *from, __SIZE_TYPE__ size) {
  for (__SIZE_TYPE__ done = 0; done < size; done++) {
    __SIZE_TYPE__ at = to < from ? done : size - 1 - done;
    ((volatile char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) { return memmove(to, from, size); }

void *memset(void *to, int byte, __SIZE_TYPE__ size) {
  while (size--) ((volatile char *)to)[size] = byte;
  return to;
}
#endif

static void put_number(unsigned number) {
  if (number > 9) put_number(number / 10);
  put((char)('0' + number % 10));
}

/* Prints the line of a check that fails. */
#define CHECK(condition) ((condition) ? (void)0 : (put_number(__LINE__), put(' ')))
