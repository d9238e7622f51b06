/* What type-based alias analysis must not assume. */
#include "check.h"
#include <stdlib.h>

/* A store may change the type of allocated memory, so neither of the stores of the int is needless. */
static NOINLINE void retyped(int *i, float *f) { *i = 1, *f = 2, *i = 1; }
static NOINLINE void restored(int *i, float *f) { int old = *i; *f = 2, *i = old; }
/* Nor may a load wait until after such a store. */
static NOINLINE int read_first(int *i, float *f, int n) { int old = *i; *f = 2; return old + n; }
static NOINLINE void in_a_loop(int *i, float *f, int n) { while (n--) *i = n, *f = n + 1; }

union both { int ints[2]; float floats[2]; };
static NOINLINE int through_union(union both *u, int n) { u->ints[n] = 1, u->floats[1] = 1; return u->ints[n]; }

typedef short __attribute__((may_alias)) any_short;
static NOINLINE int through_attribute(int *i, any_short *s) { *i = 1, *s = 2; return *i; }
static NOINLINE int through_char(int *i, char *c) { *i = 1, *c = 2; return *i; }
static NOINLINE int through_memcpy(int *i, float *f, float x) { *i = 1, memcpy(f, &x, sizeof x); return *i; }

struct holder { int n; };
static NOINLINE int through_struct(int *i, struct holder *h) { *i = 1, *h = (struct holder){2}; return *i; }

int main(void) {
    void *volatile memory = calloc(1, 16);
    retyped(memory, memory), mix(memory, 4);
    restored(memory, memory), mix(memory, 4);
    MIX(read_first(memory, memory, 3));
    in_a_loop(memory, memory, 5), mix(memory, 4);
    MIX(through_union(memory, 1)), MIX(through_attribute(memory, memory)), MIX(through_char(memory, memory));
    MIX(through_memcpy(memory, memory, 1)), MIX(through_struct(memory, memory));
    SHOW("aliasing");
    return 0;
}
