/* Builtins, and the library's functions that become a few instructions. */
#include "check.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define BYTES(n) { \
    char a[200], b[200]; \
    for (int i = 0; i < 200; i++) a[i] = b[i] = i; \
    MIX(memcmp(a, b, n) == 0), b[n]++, MIX(!memcmp(a, b, n)), b[n / 2]++, MIX(memcmp(a, b, n) ? 3 : 4); \
    memmove(a + 3, a, n), memmove(b, b + 1, n), mix(a, 200), mix(b, 200); \
    CHECK(memcpy(a + 1, b, n) == a + 1), CHECK(memset(b + 2, 0x1a5, n) == b + 2), mix(a, 200), mix(b, 200); }

static inline int is_constant(int x) { return __builtin_constant_p(x); }

struct odd { char bytes[24]; };

int main(void) {
    EACH_EDGE(i) {
        unsigned x = edges[i];
        unsigned long y = edges[i];
        if (x) MIX(__builtin_clz(x)), MIX(__builtin_ctz(x)), MIX(__builtin_clzl(y)), MIX(__builtin_ctzl(y));
        MIX(__builtin_clrsb(x)), MIX(__builtin_clrsbl(y)), MIX(__builtin_ffs(x)), MIX(__builtin_ffsl(y));
        MIX(__builtin_popcount(x)), MIX(__builtin_parityl(y)), MIX(abs((short)x)), MIX(labs((int)x));
        MIX(__builtin_bswap16(x)), MIX(__builtin_bswap32(x)), MIX(__builtin_bswap64(y)), MIX(__builtin_bswap128(edges[i]));
        double d = (int)x / 3.0;
        MIX(floor(d)), MIX(ceilf(d)), MIX(trunc(d)), MIX(sqrt(fabs(d))), MIX(copysign(2, d)), MIX(__builtin_expect(x & 1, 0) ? 5 : 6);
    }
    SHOW("numbers");
    BYTES(0) BYTES(1) BYTES(3) BYTES(7) BYTES(8) BYTES(15) BYTES(31) BYTES(32) BYTES(47) BYTES(127) BYTES(128) BYTES(129)
    SHOW("bytes");

    static const char text[8] = "ab\0cd";
    volatile double negative = -1;
    struct odd odds[9], *volatile last = odds + 7;
    CHECK(strlen(text) == 2 && strlen(text + 3) == 2 && strlen(text + 7) == 0);
    CHECK(isnan(sqrt(negative)) && errno == EDOM);
    int known = 5, unknown = negative;
    _Static_assert(!__builtin_constant_p(unknown), "decided at once where a constant is needed");
    CHECK(!__builtin_constant_p(unknown + 1) && !__builtin_constant_p(known++) && known == 5);
#ifdef __OPTIMIZE__
    CHECK(__builtin_constant_p(known * 2) && __builtin_constant_p("hi"[0]));
    CHECK(is_constant(3) && !is_constant(unknown));
#endif
    CHECK(last - odds == 7 && odds - last == -7);
    return 0;
}
