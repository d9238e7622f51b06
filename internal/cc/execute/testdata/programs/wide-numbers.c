/* __int128, long double, _Float128 and _Complex: arithmetic, comparison and every conversion. */
#include "check.h"
#include <complex.h>

#define COMPARE(x, y) MIX((x < y) | (x <= y) << 1 | (x > y) << 2 | (x >= y) << 3 | (x == y) << 4 | (x != y) << 5 | !x << 6)

#define PAIRS(T) \
    EACH_EDGE(i) EACH_EDGE(j) { \
        T x = edges[i], y = edges[j]; \
        MIX(x & y), MIX(x | y), MIX(x ^ y), MIX(~x), COMPARE(x, y), MIX((T)(long)x * (long)y); \
        MIX(edges[i] + y), MIX(edges[i] - y), MIX(edges[i] * y), MIX(-edges[i]); \
        if (y != 0 && y != -1) MIX(x / y), MIX(x % y); \
    } \
    EACH_EDGE(i) for (int n = 0; n < 128; n++) MIX(edges[i] << n), MIX((T)edges[i] >> n); \
    EACH_EDGE(i) MIX((T)edges[i] >> 1), MIX((T)edges[i] >> 64), MIX((T)edges[i] >> 100), MIX(edges[i] << 65); \
    SHOW(#T);

#define THERE_AND_BACK(F, I) EACH_EDGE(i) { F f = (I)edges[i]; MIX(f), MIX((I)(f / 2)); }
#define FLOATS(F) \
    THERE_AND_BACK(F, _Bool) THERE_AND_BACK(F, signed char) THERE_AND_BACK(F, unsigned short) THERE_AND_BACK(F, int) \
    THERE_AND_BACK(F, unsigned) THERE_AND_BACK(F, long) THERE_AND_BACK(F, unsigned long) THERE_AND_BACK(F, __int128) \
    EACH_EDGE(i) EACH_EDGE(j) { \
        F x = (long)edges[i] / (F)7, y = (long)edges[j], nan = __builtin_nan(""); \
        MIX(x + y), MIX(x - y), MIX(x * y), MIX(x / (y + (F)0.5)), MIX(-x), COMPARE(x, y), COMPARE(nan, y); \
        MIX((float)x), MIX((double)x), MIX((long double)x), MIX((_Float128)x), MIX(!__builtin_signbit(-x)); \
        MIX(x++), MIX(--x), MIX(x *= 3), MIX(i & 1 ? x : y); \
    } \
    SHOW(#F);

#define PARTS(z) MIX(__real__(z)), MIX(__imag__(z))
#define COMPLEX(T) { \
    static volatile T parts[] = {6, -8, 3, 4}; \
    _Complex T x = parts[0] + parts[1] * 1i, y = parts[2] + parts[3] * 1i; \
    PARTS(x + y), PARTS(x - y), PARTS(x * y), PARTS(x * y / y), PARTS(-x), PARTS(~x), MIX(x == y), MIX(x != y), MIX(!x); \
    PARTS((_Complex double)x), MIX((int)x), __imag__ x += 2, PARTS(x); \
    SHOW("complex " #T); }

static NOINLINE long double _Complex twice(long double _Complex z) { return z + z; }

int main(void) {
    PAIRS(__int128) PAIRS(unsigned __int128)
    FLOATS(float) FLOATS(double) FLOATS(long double) FLOATS(_Float128)
    COMPLEX(float) COMPLEX(double) COMPLEX(long double) COMPLEX(int) COMPLEX(signed char)
    PARTS(twice(1.5L + 2.5Li)), MIX(__builtin_fabsl(-creall(twice(3)))), MIX(__builtin_copysignl(2, cimagl(twice(-I))));
    SHOW("results");

    /* A real operand has no imaginary part, not even a zero. */
    volatile double huge = __builtin_inf(), zero = 0;
    double _Complex z = CMPLX(1, -zero), w = CMPLX(huge, 2);
    PARTS(zero + z), PARTS(z + zero), PARTS(zero - w), PARTS(zero - -z), PARTS(w * 3), PARTS(3 * w), PARTS(w / 2), PARTS(z *= 2);
    PARTS(0.0 - 0.0i), PARTS(0.0 + -0.0i), PARTS(-0.0i * 2);
    CHECK(__builtin_isinf(creal(CMPLX(huge, huge) * z)));
    SHOW("mixed");
    return 0;
}
