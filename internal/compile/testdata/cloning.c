typedef unsigned long size_t;

struct slice { int *items; size_t length; };
_Noreturn void out_of_range(size_t index);

// Cloned: the fast copy has no range check. The slow copy stores up to the bad index, then fails.
// check amd64 scale -O2: #loops_cloned = 1; #loop_checks_removed = 2; ^imul = 2; ^call = 1
// check amd64 scale -O2 clone-loops.size-limit=5: #loops_cloned = 0; #loops_rejected_for_insufficient_benefit = 0
void scale(struct slice to, struct slice from, size_t n, int factor) {
    for (size_t i = 0; i < n; i++) {
        if (i >= from.length || i >= to.length) out_of_range(i);
        to.items[i] = from.items[i] * factor;
    }
}

// A large body whose one check is seldom reached: rejected, and counted, at the
// default ratio; cloned at ratio 0.
#define STIR(x) x ^= x << 13, x ^= x >> 17, x ^= x << 5, x += 0x9e3779b9
// check amd64 stir -O2: #loops_cloned = 0; #loops_rejected_for_insufficient_benefit = 1
// check amd64 stir -O2 clone-loops.min-per-call-ratio=0: #loops_cloned = 1
unsigned stir(struct slice table, size_t n, unsigned x) {
    for (size_t i = 0; i < n; i++) {
        STIR(x), STIR(x), STIR(x), STIR(x), STIR(x), STIR(x), STIR(x), STIR(x), STIR(x), STIR(x);
        if (x % 65521 == 0) {
            if (i >= table.length) out_of_range(i);
            x += table.items[i];
        }
    }
    return x;
}

// With a profile that shows one target: one test before the loop, and the callee inlined in the fast copy.
int fold(const int *items, size_t n, int (*step)(int, int)) {
    int total = 0;
    for (size_t i = 0; i < n; i++) total = step(total, items[i]);
    return total;
}
