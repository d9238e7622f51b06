/* The other half of library.ir. */
#include <execinfo.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(c) ((c) ? 0 : (printf("line %d: %s\n", __LINE__, #c), failures++))

struct small { char c[23]; };
struct large { _Alignas(64) long n[64]; };
struct parts { long whole; float near; };

int greet(int, double), bump(int), bump_again(int), through_table(void), thread_sum(void), aligned_slots(void), opaque(int);
int format_into(char *, const char *, ...), long_order(long double *, long double *), atomics(uint64_t *);
void *weak_address(void);
long widen(long, long (*)(void)), forward(struct small, int, struct large), dynamic(long, long), busy(long *);
double choose(int), jumps(double *);
long double long_mix(long double, int, double);
struct parts long_parts(long double *, long);
extern int counter[2], common;
extern __thread int my_thread_local;

int their_data = 100;
__thread int their_thread_local = 20;
int si(void) { return 11; }
long double long_square(long double x) { return x * x; }
static long junk(void) { return 0x1234567800000002; }

long take_bytes(struct large l, int n, struct small s) {
    void *volatile address = &l;
    CHECK((uintptr_t)address % 64 == 0);
    return l.n[0] + l.n[63] + n + s.c[0] + s.c[21] + s.c[22];
}

void fill(volatile char *p, long size, long align, long d, long e, long f, volatile long on_stack) {
    CHECK((uintptr_t)p % align == 0);
    while (size--) p[size] = -1;
    CHECK(on_stack == 7);
}

/* At every instruction, the stack must unwind to a frame beyond one that is found by rbp. */
static void *wanted;
static int steps, lost;
static void step(int signal) {
    void *frames[32];
    int n = backtrace(frames, 32);
    while (n > 0 && frames[n - 1] != wanted) n--;
    steps++, lost += n == 0;
}
#define TRACE(on) __asm__ volatile("pushfq; andq $~0x100, (%%rsp); orq %0, (%%rsp); popfq" ::"i"(on << 8) : "memory")
__attribute__((noipa)) static long stepped(long n) {
    long values[n + 1];
    values[0] = n;
    wanted = __builtin_return_address(0);
    long (*volatile direct)(long *) = busy;
    TRACE(1);
    long result = direct(values);
    TRACE(0);
    return result;
}

int main(void) {
    CHECK(greet(3, 0.5) == 6);
    CHECK(bump(3) == 105 && bump_again(1) == 106 && counter[0] == 77 && counter[1] == 6);
    CHECK(through_table() == 11 && !weak_address() && common == 5);
    CHECK(thread_sum() == 23 && my_thread_local++ == 3 && thread_sum() == 1024);
    CHECK(widen(0x7700000001, junk) == 3 && opaque(4) == 4);
    CHECK(choose(0) == 1.5 && choose(2) == 2.5 && choose(4) == -1);

    char text[100];
    format_into(text, "%d %d %d %d %d %g %g %g %g %g %g %g %g %g %Lg", 1, 2, 3, 4, 5, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.L);
    CHECK(!strcmp(text, "1 2 3 4 5 1 2 3 4 5 6 7 8 9 10"));
    CHECK(forward((struct small){{1, [21] = 2}}, 30, (struct large){{400, [63] = 5000}}) == 5442);

    long double one = 1, x = -2.75L, nan = __builtin_nanl("");
    for (int i = 0; i < 10; i++) CHECK(long_mix(10, 4, 2) == 37);
    CHECK(long_order(&one, &one) == 101 && long_order(&x, &one) == 11 && long_order(&one, &x) == 0 && long_order(&nan, &nan) == 0);
    struct parts parts = long_parts(&x, INT64_MAX);
    CHECK(parts.whole == -2 && parts.near == -2.75f && x == INT64_MAX);

    uint64_t word;
    CHECK(atomics(&word) == 0xff + 0x0701 + 0xffff + 7 && word == 0x0102030400000008);
    CHECK(aligned_slots() == 3 && dynamic(1001, 20000) == 42);
    CHECK(jumps((double[]){5, 3, 100}) == 2);

    void *first[1];
    backtrace(first, 1); /* loads the unwinder */
    signal(SIGTRAP, step);
    CHECK(stepped(0) == 0 && stepped(1) == 49);
    CHECK(steps > 100 && lost == 0);
    return failures;
}
