// Calls the object that either example makes of weigh.fir, and prints "12 112".
#include <stdio.h>

struct point {
    double x, y;
};

double weigh(struct point p, const double *weight, double *sum);

int main(void) {
    double weight = 3, sum = 100;
    double weighed = weigh((struct point){1.5, 2.5}, &weight, &sum);
    printf("%g %g\n", weighed, sum);
}
