// The hot loops of loops.c and hash.c, once each and on less data, so that every instruction can be traced.
#define main static __attribute__((unused)) loops_main
#include "loops.c"
#undef main
#define XXH_INLINE_ALL
#define XXH_VECTOR 0
#include "xxhash.h"

// The tracer divides the run at each call of this.
KERNEL void border(void) { __asm__ volatile("" ::: "memory"); }

int main(int argc, char **argv) {
    int n = 64 - (argc > 2), small = n / 2;
    size_t size = 4 * n * n;
    for (int i = 0; i < n * n; i++) {
        fx[i] = next_random() % 1000, fy[i] = next_random() % 1000;
        distance[i] = next_random() % 5000, text[i] = next_random() % 5;
    }
    border(), max_array(n * n, fx, fy + 1);
    border(), blur(n, fy, fx);
    border(), mix(absolute_difference(n * n, text, text + 1));
    border(), multiply(small, dc, da, db);
    border(), shortest_paths(small, distance);
    border(), mix(edit_distance(n, text, text + 1024));
    border(), mix(XXH32(text, size, argc));
    border(), mix(XXH64(text, size, argc));
    border(), mix(XXH3_64bits_withSeed(text, size, argc));
    border();
    for (size = 0; size < 300; size++) mix(XXH3_128bits(text + size * 7, size).low64);
    border();
    return report();
}
