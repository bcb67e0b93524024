/* Runs the cases that precede this text, and reports each value that arrives changed. */

/* Prints ">" before each call, the offset of its first wrong byte if any, and "." at the end. */
int main(void) {
  for (unsigned index = 0; index < sizeof cases / sizeof *cases; index++) {
    const struct test_case *test = &cases[index];
    for (unsigned direction = 0; direction < 4; direction++) {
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
