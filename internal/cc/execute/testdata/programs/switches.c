/* Jump tables, bit tests, ranges and trees, at the limits of each type; and computed gotos. */
#include "check.h"

#define SWITCH(name, T, base) static NOINLINE int name(T x) { \
    int r = 0; \
    switch (x) { \
    case (T)(base) + 0: r++; \
    case (T)(base) + 1: return r + 10; \
    case (T)(base) + 2 ... (T)(base) + 4: return 2; \
    case (T)(base) + 6: return 3; \
    default: r = 100; \
    case (T)(base) + 7: return r + 4; \
    case (T)(base) + 9: break; \
    case (T)(base) + 200: case (T)(base) + 230: case (T)(base) + 261 ... (T)(base) + 263: return 5; \
    case (T)(base) + 400 ... (T)(base) + 500: return 6; \
    case (T)(base) + 600: return 7; \
    case (T)(base) + 700: return 8; \
    case (T)(base) + 999: return 9; \
    } \
    return -1; } \
    static void try_##name(void) { \
        for (int i = -70; i < 1070; i++) MIX(name((unsigned long)(base) + i)), MIX(name((unsigned long)(base) + i + (1ul << 32))); \
        SHOW(#name); }

SWITCH(around_zero, int, -3)
SWITCH(lowest, int, -0x7fffffff - 1)
SWITCH(across_the_sign, unsigned, 0x7ffffffd)
SWITCH(highest, unsigned long, -1000)
SWITCH(wide, long, 0x7fffffff00)

static NOINLINE int into_a_loop(int n) {
    int rounds = 0;
    switch (n % 3) {
        while (n > 0) {
        case 0: n--, rounds++;
        case 2: n--;
        case 1: n--;
        }
    }
    return rounds;
}

static NOINLINE int interpret(const char *code) {
    static void *const handlers[] = {&&stop, &&twice, &&add};
    static const int distances[] = {&&stop - &&stop, &&twice - &&stop, &&add - &&stop};
    int x = 1;
    goto *handlers[*code++];
twice:
    x *= 2;
    goto *handlers[*code++];
add:
    x += 3;
    goto *(&&stop + distances[*code++]);
stop:
    return x;
}

/* The operands to the left of each statement expression wait while it jumps. */
#define PICK(i) ({ __label__ a, b; int r = 1; void *to[] = {&&a, &&b, &&out}; goto *to[i]; a: r = 2; b: r; })
static NOINLINE int inside_expressions(int i, int j) {
    int x = j * 7 + PICK(i);
    return x * 5 + PICK(j);
out:
    return -1;
}

int main(void) {
    for (int i = 0; i < 9; i++) printf("%d ", inside_expressions(i / 3, i % 3));
    try_around_zero(), try_lowest(), try_across_the_sign(), try_highest(), try_wide();
    printf("%d %d %d\n", into_a_loop(9), into_a_loop(10), interpret("\1\2\2\1\1\2"));
    return 0;
}
