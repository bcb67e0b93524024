#include <ISO_Fortran_binding.h>
#include <complex.h>
#include <stdio.h>
#include <string.h>

#include "library.h"

#define EXPECT(fact) ((fact) ? 0 : (failures++, printf("wrong: %s\n", #fact)))

static int failures, calls;

static void count_call(void) { calls++; }

static double times(double x, int32_t *n) { return x * *n; }

int main(void) {
    struct point p = Shifted((struct point){1.5, 2}, 0.25f, 3);
    EXPECT(p.x == 1.75 && p.int_ == 5);

    struct grid g = {.corner = p, .cells = {{1, 2}, {3, 4}, {5, 6}}, .name = {'a', 'b', 'c', 'd', 'e'}};
    struct grid h = marked(&g, &p);
    EXPECT(h.cells[0][1] == 5 + 'e' && h.data == &p && h.class_ && h.corner.int_ == 5);

    int32_t ten = 10, two = 2, yes = 1;
    EXPECT(switch_("four", NULL) == 4 && switch_("four", &ten) == 14);

    double values[] = {1, 2, 4};
    CFI_CDESC_T(1) storage;
    CFI_cdesc_t *descriptor = (CFI_cdesc_t *)&storage;
    CFI_establish(descriptor, values, CFI_attribute_other, CFI_type_double, 0, 1, (CFI_index_t[]){3});
    EXPECT(total(descriptor) == 7);

    void *slot = values;
    EXPECT(swap(&slot, count_call) == values && slot == NULL && calls == 1);

    _QMshapesPplain_point(&p, 0.5);
    EXPECT(p.x == 0.5 && p.int_ == 7);
    EXPECT(_QMshapesPcount_of(&(struct bag){.count = 9}) == 9);

    char text[8];
    joined_(text, sizeof text, "ab", '-', "cde", 2, 3);
    EXPECT(memcmp(text, "ab-cde  ", 8) == 0);

    int32_t three[3];
    squares_(three, &two);
    EXPECT(three[0] == 4 && three[2] == 16);
    EXPECT(rotated_(1 + 2 * I, &yes) == -2 + I);
    EXPECT(sampled_(times, &values[2]) == 12);
    EXPECT(choose_(&two) == 2);

    return failures ? 1 : puts("all agree") < 0;
}
