/* Checked arithmetic, with every mix of operand and result types. */
#include "check.h"

#define ONE(A, B, R, op) { R r; MIX(__builtin_##op##_overflow((A)x, (B)y, &r)); MIX(r); }
#define OPS(A, B, R) ONE(A, B, R, add) ONE(A, B, R, sub) ONE(A, B, R, mul)
#define RESULTS(A, B) \
    EACH_EDGE(i) EACH_EDGE(j) { \
        unsigned __int128 x = edges[i], y = edges[j]; \
        OPS(A, B, signed char) OPS(A, B, unsigned short) OPS(A, B, int) OPS(A, B, unsigned) \
        OPS(A, B, long) OPS(A, B, unsigned long) OPS(A, B, __int128) OPS(A, B, unsigned __int128) \
    } \
    SHOW(#A ", " #B);
#define SECONDS(name, A) static void name(void) { \
    RESULTS(A, int) RESULTS(A, unsigned) RESULTS(A, long) RESULTS(A, unsigned long) RESULTS(A, __int128) RESULTS(A, unsigned __int128) }

SECONDS(ints, int)
SECONDS(unsigneds, unsigned)
SECONDS(longs, long)
SECONDS(unsigned_longs, unsigned long)
SECONDS(pairs, __int128)

int main(void) {
    ints(), unsigneds(), longs(), unsigned_longs(), pairs();
    return 0;
}
