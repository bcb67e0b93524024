#include <ISO_Fortran_binding.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int a, b;
} pair;

void aim(CFI_cdesc_t *p, CFI_cdesc_t *q, CFI_cdesc_t *absent);
void twice(CFI_cdesc_t *p, CFI_cdesc_t *same, CFI_cdesc_t *constant);
void grow(CFI_cdesc_t *a);
void describe(CFI_cdesc_t *a, CFI_cdesc_t *any_rank, CFI_cdesc_t *any_type);

// A descriptor after which nothing can be read or written.
static CFI_cdesc_t *guarded(void *base, CFI_attribute_t attribute, CFI_rank_t rank) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + page, page, PROT_NONE);
    CFI_cdesc_t *made = (CFI_cdesc_t *)(pages + page - sizeof *made - rank * sizeof(CFI_dim_t));
    const CFI_index_t extents[] = {4};
    CFI_establish(made, base, attribute, CFI_type_struct, sizeof(pair), rank, extents);
    return made;
}

int main(void) {
    CFI_cdesc_t *p = guarded(NULL, CFI_attribute_pointer, 1);
    CFI_cdesc_t *q = guarded(NULL, CFI_attribute_pointer, 0);
    aim(p, q, NULL);
    const pair *aimed = p->base_addr;
    const pair *made = q->base_addr;
    printf("%d %d %d\n", (int)p->dim[0].extent, aimed[1].b, made->b);
    fflush(stdout);

    CFI_cdesc_t *constant = guarded(NULL, CFI_attribute_pointer, 1);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    mprotect((char *)constant - (size_t)constant % page, page, PROT_READ);
    twice(p, p, constant);
    if (p->dim[0].extent != 3) {
        return 1;
    }

    CFI_cdesc_t *a = guarded(NULL, CFI_attribute_allocatable, 1);
    grow(a);
    CFI_cdesc_t *view = guarded(a->base_addr, CFI_attribute_other, 1);
    describe(a, view, view);
    return CFI_deallocate(a);
}
