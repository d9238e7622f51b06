/* Operators on vectors that are smaller than, as large as and larger than a register. */
#include "check.h"

#define COMMON(T, size) \
    typedef T V __attribute__((vector_size(size))); \
    typedef __typeof__(((V){} < (V){})[0]) Lane; \
    typedef Lane Mask __attribute__((vector_size(size))); \
    typedef float Floats __attribute__((vector_size(size / sizeof(T) * 4))); \
    V x, y; \
    Mask order; \
    for (unsigned i = 0; i < size / sizeof(T); i++) x[i] = (int)(i * 37 % 23) - 9, y[i] = i % 5 + 1, order[i] = i * 7 + 1; \
    MIX(x + y), MIX(x - y), MIX(x * y), MIX(x / y), MIX(-x), MIX(x + 2), MIX(x[1]), MIX(((V){x[1], y[0]})); \
    MIX((Mask)(x == y)), MIX((Mask)(x != y)), MIX((Mask)(x < y)), MIX((Mask)(x <= y)), MIX((Mask)(x > y)), MIX((Mask)(x >= y)), MIX(__builtin_convertvector(x, Floats)); \
    MIX(__builtin_shuffle(x, y, order)), MIX(__builtin_shuffle(x, y, (Mask){3, 1})), x[0] += 3, MIX(x), MIX(x += y);

#define FLOATS(T, size) { COMMON(T, size) SHOW(#T " " #size); }
#define INTEGERS(T, size) { \
    COMMON(T, size) \
    MIX(x % y), MIX(x & y), MIX(x | y), MIX(x ^ y), MIX(~x), MIX(x << y), MIX(x >> y), MIX(x << 3), MIX(x >> 2), MIX(x >> y[1]); \
    SHOW(#T " " #size); }
#define SIZES(KIND, T) KIND(T, 16) KIND(T, 32)

int main(void) {
    SIZES(INTEGERS, signed char) SIZES(INTEGERS, unsigned char) SIZES(INTEGERS, short) SIZES(INTEGERS, unsigned short)
    SIZES(INTEGERS, int) SIZES(INTEGERS, unsigned) SIZES(INTEGERS, long) SIZES(INTEGERS, unsigned long)
    SIZES(FLOATS, float) SIZES(FLOATS, double) INTEGERS(signed char, 4) INTEGERS(short, 8) FLOATS(float, 8)
    return 0;
}
