#include <stddef.h>

void *memcpy(void *, const void *, size_t);

// The structs never reach memory.
struct point { int x, y; };
static struct point plus(struct point a, struct point b) { return (struct point){a.x + b.x, a.y + b.y}; }
int sum_of_points(struct point *points, int count) {
    struct point sum = {0, 0};
    for (int i = 0; i < count; i++) sum = plus(sum, points[i]);
    return sum.x * sum.y;
}

// An indirect call becomes direct, and is inlined in turn.
static int twice(int x) { return 2 * x; }
static int apply(int (*f)(int), int x) { return f(x); }
int through_callback(int x) { return apply(twice, x); }
static int (*const table[])(int) = {0, twice};
int through_table(int x) {
    int i = 1;
    return table[i](x);
}

// The size becomes constant, so the copy is a load.
static void take(void *to, const void *from, size_t size) { memcpy(to, from, size); }
int constant_size(const char *from) {
    int x;
    take(&x, from, sizeof x);
    return x;
}

int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

__attribute__((noinline)) static int refuses(void) { return 1; }
__attribute__((weak)) int replaceable(void) { return 2; }
static int variadic(int n, ...) { return n; }
static int allocates(int n) { return *(volatile char *)__builtin_alloca(n) = 1; }
int keeps_its_calls(int n) { return refuses() + replaceable() + variadic(n, n) + allocates(n); }

__attribute__((always_inline)) static inline int inner(int x) { return x + 1; }
__attribute__((always_inline)) static inline int outer(int x) { return inner(inner(x)); }
int forced(int x) { return outer(x); }

int restricted(int *restrict p, int *q) {
    *p = 1;
    *q = 2;
    return *p;
}

extern int counter;
__attribute__((pure)) int look(void);
int across_pure(void) {
    counter = 1;
    int seen = look();
    return seen + counter;
}
