#include <stdio.h>

int twice_(const int *n);

int main(void) {
    int n = 4;
    printf("%d\n", twice_(&n));
}
