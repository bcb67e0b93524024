#include <stdio.h>

/* It crosses between the languages by value, in both directions. */
struct material {
    double diffusivity;
    int steps;
};

struct material choose_material(void) {
    return (struct material){.diffusivity = 0.25, .steps = 2};
}

void report(struct material rod, const double *temperature, int points) {
    printf("after %d steps at diffusivity %g:", rod.steps, rod.diffusivity);
    for (int i = 0; i < points; i++)
        printf(" %g", temperature[i]);
    printf("\n");
}
