/* Prints, for each intrinsic, a hash of its results over the same awkward inputs. */
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>

static unsigned char inputs[16][16] __attribute__((aligned(16))), memory[16] __attribute__((aligned(16)));
static unsigned long long state, hash;

static unsigned next(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }

/* No input has two different NaNs, since which one comes out is the compiler's choice. */
static void fill(unsigned char *p, int kind) {
  static const double numbers[] = {0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 3.75, 8388609, -0x1p31, 0x1p31, 2147483647.5,
                                   -2147483648.5, 0x1p63, 1e30, -1e300, __builtin_inf(), __builtin_nan("")};
  static const unsigned char bytes[] = {0, 1, 0x7e, 0x80, 0xfe, 0x81};
  for (int i = 0; i < 16; i++) {
    double number = numbers[next() % (sizeof numbers / sizeof *numbers)];
    if (kind == 0) p[i] = next() % 255 & (i % 4 == 3 ? 0xbf : 0xff);
    if (kind == 1) p[i] = bytes[next() % sizeof bytes];
    if (kind == 2) p[i] = i == 0 ? next() % 70 : 0;
    if (kind == 3 && i < 4) memcpy(p + 4 * i, &(float){number}, 4);
    if (kind == 4 && i < 2) memcpy(p + 8 * i, &number, 8);
    if (kind == 5) p[i] = i % 2 ? next() % 2 * 0x80 : 0;
  }
}

static int start(int round) {
  if (round == 0) state = hash = 0;
  for (int i = 0; i < 16; i++) fill(inputs[i], i == 1 && round % 18 == 0 ? 2 : round % 6);
  fill(memory, 0);
  return round < 400;
}

static void mix(const void *p, size_t size) {
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)p)[i]) * 0x100000001b3;
}

#define INPUT(type, i) (*(type __attribute__((may_alias)) *)inputs[i])
#define CHECK(name, ...) \
  for (int round = 0; start(round); round++) { __VA_ARGS__; } \
  printf("%s %llx\n", name, hash);
#define RESULT(f, args) CHECK(#f #args, __auto_type r = f args; mix(&r, sizeof r))
#define EFFECT(f, args) CHECK(#f, f args; mix(memory, sizeof memory))
#define ORDERED(f, args) CHECK(#f, int r = round % 6 % 5 == 0 && f args; mix(&r, sizeof r))
#define IMMEDIATE(n) \
  RESULT(_mm_shuffle_ps, (INPUT(__m128, 0), INPUT(__m128, 1), n)) \
  RESULT(_mm_shuffle_pd, (INPUT(__m128d, 0), INPUT(__m128d, 1), n & 3)) \
  RESULT(_mm_shuffle_epi32, (INPUT(__m128i, 0), n)) \
  RESULT(_mm_shufflelo_epi16, (INPUT(__m128i, 0), n)) \
  RESULT(_mm_shufflehi_epi16, (INPUT(__m128i, 0), n)) \
  RESULT(_mm_slli_si128, (INPUT(__m128i, 0), n)) \
  RESULT(_mm_srli_si128, (INPUT(__m128i, 0), n))

int main(void) {
#include "calls.h"
  IMMEDIATE(0) IMMEDIATE(5) IMMEDIATE(14) IMMEDIATE(16) IMMEDIATE(0x9c)
  CHECK("transpose", _MM_TRANSPOSE4_PS(INPUT(__m128, 0), INPUT(__m128, 1), INPUT(__m128, 2), INPUT(__m128, 3)); mix(inputs, 64))
  _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);
  RESULT(_mm_cvtps_epi32, (INPUT(__m128, 0)))
  RESULT(_mm_cvtsd_si64, (INPUT(__m128d, 0)))
  return 0;
}
