void show_(const int *n);

int main(void) {
  show_(&(int){7});
  return 0;
}
