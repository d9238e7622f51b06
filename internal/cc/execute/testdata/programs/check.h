/* What the programs share. Their output is compared with that of gcc's build. */
#include <stdio.h>
#include <string.h>

#define COUNT(a) (sizeof(a) / sizeof *(a))
#define CHECK(c) ((c) ? (void)0 : (void)(printf("line %d: %s\n", __LINE__, #c), fflush(stdout), __builtin_abort()))
#define NOINLINE __attribute__((noinline))

static unsigned long long digest;

/* Mixes bytes into the digest. */
static NOINLINE void mix(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) digest = (digest ^ ((const unsigned char *)bytes)[i]) * 1099511628211u + 1;
}

#define MIX(e) ({ __typeof__(e) mixed = (e); mix((const void *)&mixed, _Generic(mixed, long double: __LDBL_MANT_DIG__ == 64 ? 10 : 16, default: sizeof mixed)); })
#define SHOW(name) (printf("%s %llx\n", name, digest), digest = 0)

#define WIDE(high, low) ((unsigned __int128)(high) << 64 | (low))

/* Integers next to the limits of every type. */
static const unsigned __int128 edges[] = {
    0, 1, 2, 3, -1, -2, 127, 128, -128, 255, 32767, -32768, 65535, 0x7fffffff, 0x80000000, -0x7fffffff - 1, 0xffffffff, 0x100000000,
    0x7fffffffffffffff, 0x8000000000000000, -0x7fffffffffffffff - 1, 0xffffffffffffffff, WIDE(1, 0), WIDE(-1, 0), WIDE(1, 1),
    WIDE(0x7fffffffffffffff, -1ul), WIDE(0x8000000000000000, 0), WIDE(0x4000000000000000, 0), WIDE(0x123456789abcdef, 0xfedcba9876543210),
};

#define EACH_EDGE(i) for (size_t i = 0; i < COUNT(edges); i++)
