/* Atomic objects and thread-local ones, from several threads. */
/* { dg-options "-pthread -latomic" } */
#include "check.h"
#include <pthread.h>
#include <stdatomic.h>

enum { threads = 4, rounds = 5000 };

static _Atomic int count;
static _Atomic short small;
static _Atomic double real;
static _Atomic long double extended;
static _Atomic __int128 wide;
static _Atomic struct triple { char a, b, c; } odd;
static _Atomic struct halves { int low, high; } both;
static unsigned bits;
static _Thread_local int own = 5;

static void *work(void *unused) {
    for (int i = 0; i < rounds; i++) {
        count++, count -= 3, small += 7, real += 0.5, extended -= 2, wide += WIDE(1, 1), own++;
        __atomic_fetch_xor(&bits, 1u << i % 31, __ATOMIC_RELAXED);
        struct halves old = both;
        while (!atomic_compare_exchange_weak(&both, &old, ((struct halves){old.low + 1, old.high - 1}))) {}
    }
    CHECK(own == 5 + rounds);
    return unused;
}

#define BUILTINS(T) EACH_EDGE(i) { \
    T x = edges[i], expected = 3; \
    MIX(__atomic_fetch_add(&x, 100, 5)), MIX(__atomic_sub_fetch(&x, 7, 2)), MIX(__atomic_fetch_nand(&x, -9, 0)); \
    MIX(__atomic_or_fetch(&x, 65, 5)), MIX(__atomic_exchange_n(&x, edges[i], 5)), MIX(__sync_val_compare_and_swap(&x, -1, 8)); \
    MIX(__atomic_compare_exchange_n(&x, &expected, -5, 0, 5, 5)), MIX(expected), MIX(+__atomic_load_n(&x, 2)); \
    __atomic_store_n(&x, -2, 3), __atomic_thread_fence(5), MIX(x); \
    } \
    SHOW(#T);

int main(void) {
    pthread_t ids[threads];
    for (int i = 0; i < threads; i++) CHECK(pthread_create(&ids[i], 0, work, 0) == 0);
    for (int i = 0; i < threads; i++) CHECK(pthread_join(ids[i], 0) == 0);
    odd = (struct triple){1, 2, 3};
    struct triple three = odd;
    struct halves two = both;
    printf("%d %d %g %Lg %ld %x %d %d %d\n", count, small, real, extended, (long)(wide >> 64), bits, own, three.c, two.high);
    BUILTINS(signed char) BUILTINS(unsigned short) BUILTINS(int) BUILTINS(long)
    return 0;
}
