#include <flang/ISO_Fortran_binding.h>

#include "freestanding.h"

struct node {
  char tag;
  void *links[2];
  long count;
  long (*action)(long);
  size_t size;
  short last;
};

struct owner {
  char flag;
  CFI_CDESC_T(1) values;
  double weight;
};

extern struct node root;
extern void *slots[3];
extern int numbers[4];
extern struct { short small; int word; } block_;

struct node relink(struct node, void *, void **);
int *third(int *);
int with_host(int);
int dispatch(void);
void fill_common_(void);
void padded_(char *, size_t, const char *, short, size_t);

long increment(long n) { return n + 1; }

void check_section(CFI_cdesc_t *values) {
  CHECK(values->base_addr == &numbers[3] && values->elem_len == sizeof(int));
  CHECK(values->version == CFI_VERSION && values->rank == 1);
  CHECK(values->dim[0].extent == 2 && values->dim[0].sm == -8);
}

void check_owner(CFI_cdesc_t *object) {
  CHECK(object->rank == 0 && object->elem_len == sizeof(struct owner));
}

int main(void) {
  CHECK(root.tag == 'r' && !root.links[1] && root.count == 258 && root.size == 3);
  CHECK(root.last == 772 && numbers[1] == 256 && numbers[3] == 1 << 24);

  struct { void *pointer, *neighbour; } pair = {&numbers[1], &root};
  struct node old = {'o', {0, &numbers[2]}, -8, increment, 0, -2};
  struct node new = relink(old, &numbers[0], &pair.pointer);
  CHECK(new.tag == 'o' && new.links[0] == &numbers[0] && new.links[1] == &numbers[1]);
  CHECK(new.count == -7 && new.action == increment && new.size == sizeof new && new.last == -2);
  CHECK(pair.pointer == &numbers[2] && pair.neighbour == &root);
  CHECK(!slots[0] && slots[1] == &numbers[1] && !slots[2]);

  CHECK(third(numbers) == &numbers[2]);
  CHECK(dispatch() == 409);
  CHECK(with_host(10) == 71);

  char text[] = "??????";
  padded_(text, 5, "ab", '0', 2);
  CHECK(text[1] == 'b' && text[3] == ' ' && text[4] == '2' && text[5] == '?');

  fill_common_();
  CHECK(block_.word == 0x01020304 && block_.small == *(char *)&block_.word);
  put('.');
  return 0;
}
