/* What the loop passes, tables for switches, shared calls and the two ways with recursion must leave as it is. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "check.h"

static volatile int unknown[] = {0, 1, 2, 3, 7, 11};

static NOINLINE void local_arrays(unsigned *state) {
    static const unsigned char order[] = {3, 0, 2, 1, 4};
    unsigned x[5];
    for (int i = 0; i < 5; i++) x[i] = state[order[i]];
    for (int round = 0; round < 3; round++)
        for (int i = 4; i >= 0; i--) {
            if (x[i] == 7) break;
            x[i] += x[(i + 1) % 5] << order[i];
        }
    for (int i = 0; i < 5; i++) state[i] ^= x[i];
}

static NOINLINE void columns(int n, int width, short *a, short (*rows)[13]) {
    for (int i = 0; i < n; i++) rows[i][2] += a[i * width + 1];
    for (int i = n; i >= 1; i--) rows[i][3] = rows[i - 1][2] + rows[i + 1][3];
    for (unsigned i = 1; i < (unsigned)n; i++) a[i] = a[i - 1] / 2 + rows[i][3];
    for (int i = width; i <= n && width; i += width) a[i]++;
}

static NOINLINE void cells(long *total, const long *items, signed char *small, size_t n) {
    while (n--) {
        *small += 100;
        if (*items & 1) *total += *items + *small;
        items++;
    }
}

static NOINLINE int small_table(int c) {
    switch (c) {
    case -2: return 3;
    case -1: return 1;
    case 0: return 2;
    case 2: return 15;
    case 3: case 4: return 4;
    }
    return 9;
}

static NOINLINE double large_table(unsigned long c, int *sign) {
    double x;
    switch (c) {
    case 5: x = 0.5, *sign = -1; break;
    case 6: x = -0.0, *sign = 1; break;
    case 7: x = 1e300, *sign = INT_MIN; break;
    case 8: x = 4, *sign = 0; break;
    case 9: x = 5, *sign = 70000; break;
    default: return c;
    }
    return x;
}

static NOINLINE long wide_table(unsigned char c) {
    switch (c) {
    case 'a': return -1;
    case 'b': return 1L << 40;
    case 'd': return 300;
    case 'e': return 0;
    case 'h': return LONG_MIN;
    default: return 8;
    }
}

static NOINLINE int letters(char *s) {
    int count = 0;
    for (size_t i = 0; i < strlen(s); i++) count += isalpha((unsigned char)s[i]) != 0;
    for (size_t i = 0; i < strlen(s); i++, count += 100)
        if (toupper(s[i]) == 'X') s[i + 2] = 0;
    for (int i = 0; i < unknown[3]; i++) {
        errno = 0;
        strtol(i == 1 ? "99999999999999999999" : "9", NULL, 10);
        count += 10000 * (errno == ERANGE);
    }
    return count;
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static unsigned long factorial(unsigned n) { return n ? n * factorial(n - 1) : 1; }
static int ackermann(int m, int n) { return !m ? n + 1 : !n ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1)); }
static unsigned changing(unsigned n) { return !n ? 3 : n % 3 == 0 ? changing(n - 1) : n % 3 == 1 ? 5 * changing(n - 1) : changing(n - 1) + n; }
static unsigned doubled(unsigned n) {
    if (!n) return 1;
    unsigned r = doubled(n - 1);
    return r + r + n;
}
/* Regrouped, these sums would overflow. */
static int far(int n) { return !n ? INT_MIN : INT_MAX / 2 + far(n - 1); }
static void hanoi(int n, int from, int to) {
    if (!n) return;
    hanoi(n - 1, from, 3 - from - to);
    digest = digest * 9 + from * 3 + to;
    hanoi(n - 1, 3 - from - to, to);
}

struct three { long a, b, c; };
static NOINLINE long spoils(struct three t) { return *(volatile long *)&t.b = t.a + t.c; }

int main(void) {
    unsigned state[] = {1, 7, 3, 4, 5};
    static short a[200], rows[14][13];
    long items[] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144};
    for (size_t i = 0; i < COUNT(unknown); i++) {
        local_arrays(state);
        for (size_t j = 0; j < COUNT(a); j++) a[j] += j * j;
        for (size_t j = 0; j < COUNT(unknown); j++) columns(unknown[i], unknown[j], a, rows);
        columns(unknown[i], 13, rows[0], rows);
        cells(&items[i], items, (signed char *)&items[4], unknown[i]);
        mix(state, sizeof state), mix(a, sizeof a), mix(rows, sizeof rows), mix(items, sizeof items);
    }
    SHOW("loops");
    for (int c = -4; c < 128; c++) {
        int sign = 2;
        MIX(small_table(c)), MIX(large_table(c, &sign)), MIX(large_table(c + (1ul << 32), &sign)), MIX(wide_table(c));
        MIX(sign);
    }
    SHOW("switches");
    char text[] = "a1b x2cd";
    MIX(letters(text));
    SHOW("calls");
    for (size_t i = 0; i < COUNT(unknown); i++) {
        int n = unknown[i];
        struct three t = {n, 2, 3};
        MIX(fibonacci(n)), MIX(factorial(3 * n)), MIX(ackermann(2, n)), MIX(changing(n)), MIX(doubled(n)), MIX(far(n % 4));
        hanoi(n, 0, 2);
        MIX(spoils(t)), MIX(t.b);
    }
    SHOW("recursion");
}
