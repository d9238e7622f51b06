/* Every way out of a scope runs its cleanups and frees its variable-length arrays. */
#include "check.h"
#include <alloca.h>

static void note(int *p) { printf("%d ", *p), *p = -1; }
#define NOTED __attribute__((cleanup(note)))

struct pair { int a, b; };
static void spoil(struct pair *p) { p->a = p->b = 0; }
static NOINLINE struct pair returned_before_cleanup(void) {
    __attribute__((cleanup(spoil))) struct pair p = {1, 2};
    return p;
}

static NOINLINE int cleanups(int n) {
    NOTED int outer = 100;
    for (NOTED int i = 0; i < n; i++) {
        NOTED int inner = 10 + i;
        if (i == 1) continue;
        if (i == 3) break;
        if (n == 7) goto out;
        if (n == 8) return inner;
    }
out:
    return ({ NOTED int last = outer + 1; last; });
}

/* Each round takes a megabyte, so a leak soon overflows the stack. */
static NOINLINE long arrays(int size) {
    long sum = 0;
    int round = 0;
    for (int i = 0; i < 100; i++) {
        char a[size];
        memset(a, i, sizeof a);
        if (i & 1) continue;
        switch (i & 2) {
        case 0: { char b[size]; b[0] = a[size - 1], mix(b, 1); break; }
        }
        sum += ({ char c[2][size / 2]; c[1][0] = a[0], mix(c[1], 1), c[1][0]; });
    }
again:;
    _Alignas(64) char d[size];
    CHECK((size_t)d % 64 == 0);
    d[0] = round, mix(d, 1);
    if (++round < 100) goto again;
    return sum;
}

static NOINLINE int allocations_last(int n) {
    int *blocks[8], sum = 0;
    for (int i = 0; i < n; i++) *(blocks[i] = alloca(sizeof(int) * (i + 1))) = i;
    for (int i = 0; i < n; i++) sum += *blocks[i];
    return sum;
}

static NOINLINE int allocation_outlasts_an_array(int n) {
    char *kept;
    { char a[n]; *(kept = alloca(8)) = 1, memset(a, 0, n), mix(a, n); }
    mix(memset(alloca(200), 0, 200), 200);
    return *kept;
}

int main(void) {
    CHECK(allocation_outlasts_an_array(48));
    for (int n = 0; n < 9; n++) printf("= %d\n", cleanups(n));
    CHECK(returned_before_cleanup().b == 2);
    printf("%ld %d\n", arrays(1 << 20), allocations_last(8));
    SHOW("arrays");
    return 0;
}
