/* Runs the cases that precede this text, and reports each value that arrives changed. */

/* Whether the bits that are set in a bit-field's record are just those where we put it. */
static int is_in_place(const struct bit_field *field) {
  for (unsigned bit = 0; bit < 8 * field->size; bit++) {
    unsigned shift = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 - bit % 8 : bit % 8;
    int is_ours = bit >= field->offset && bit < field->offset + field->width;
    if ((((const unsigned char *)field->record)[bit / 8] >> shift & 1) != is_ours) return 0;
  }
  return 1;
}

/* Prints ">" before each call, and the offset of its first wrong byte if any. */
static int is_right(const struct test_case *test) {
  int wrong = 0;
  for (unsigned direction = 0; direction < 4; direction++) {
    for (unsigned at = 0; at < test->size; at++) {
      sent[at] = test->bytes[at];
      received[at] = ~sent[at];
    }
    put('>');
    test->call[direction]();
    for (unsigned at = 0; at < test->size; at++) {
      if (sent[at] == (unsigned char)test->bytes[at] &&
          !((received[at] ^ sent[at]) & test->data_bits[at])) continue;
      put_number(at);
      wrong++;
      break;
    }
  }
  return !wrong;
}

#ifdef FOR_FORTRAN
void load_sent(void *to, int offset, int size) { __builtin_memcpy(to, sent + offset, size); }
void store_received(void *from, int offset, int size) { __builtin_memcpy(received + offset, from, size); }

/* Runs the cases whose numbers it is given, and prints "+" after each. It stops at one that fails,
   which may have left the stack or the registers in any state. */
int main(int count, char **numbers) {
  for (int at = 1; at < count; at++) {
    unsigned index = 0;
    for (const char *digit = numbers[at]; *digit; digit++) index = 10 * index + *digit - '0';
    if (!is_right(&cases[index])) break;
    put('+');
  }
  return 0;
}
#else
/* Prints the number of the first misplaced bit-field if any, runs every case, and prints ".". */
int main(void) {
  for (unsigned index = 0; bit_fields[index].record; index++) {
    if (is_in_place(&bit_fields[index])) continue;
    put_number(index);
    break;
  }
  for (unsigned index = 0; index < sizeof cases / sizeof *cases; index++) is_right(&cases[index]);
  put('.');
  return 0;
}
#endif
