/* Functions that often return early, but use their frame from the start. */
#include "check.h"
#include <stdarg.h>

struct large { long double a, b; long c[3]; };
struct quads { long double a, b, c, d; };

NOINLINE long variadic(int *skip, ...) {
    if (*skip) return 0;
    va_list list;
    va_start(list, skip);
    long n = va_arg(list, long);
    double x = va_arg(list, double);
    va_end(list);
    return printf("%ld %g\n", n, x) + n;
}

NOINLINE long in_memory(int *skip, struct quads p, struct quads q, struct quads r, struct large s) {
    if (*skip) return *(volatile char *)&r + s.c[2];
    return printf("%Lg %Lg %Lg %ld\n", p.a, q.b, r.d, s.c[1]) + *skip;
}

NOINLINE long aligned(int *skip) {
    if (*skip) return 0;
    _Alignas(64) char text[64] = "aligned";
    return puts(text) + (long)text % 64;
}

int main(void) {
    volatile long guard[40];
    struct quads q = {1, 2, 3, 4};
    for (int skip = 0; skip < 2; skip++) {
        for (int i = 0; i < 40; i++) guard[i] = i;
        MIX(variadic(&skip, 5l, 2.5)), MIX(in_memory(&skip, q, q, q, (struct large){1, 2, {3, 4, 5}})), MIX(aligned(&skip));
        for (int i = 0; i < 40; i++) CHECK(guard[i] == i);
    }
    SHOW("results");
    return 0;
}
