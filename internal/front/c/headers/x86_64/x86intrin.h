/* The vector intrinsics, and the common scalar ones. */
#ifndef __HONE_X86INTRIN_H
#define __HONE_X86INTRIN_H

#include <immintrin.h>

__hone_intrinsic unsigned long long __rdtsc(void) {
  unsigned __low, __high;
  __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
  return (unsigned long long)__high << 32 | __low;
}
#define _rdtsc __rdtsc

__hone_intrinsic unsigned _rotl(unsigned __x, int __n) { return __x << (__n & 31) | __x >> (-(unsigned)__n & 31); }
__hone_intrinsic unsigned _rotr(unsigned __x, int __n) { return __x >> (__n & 31) | __x << (-(unsigned)__n & 31); }
#define _rotl _rotl
#define _rotr _rotr
#define _bswap(x) ((int)__builtin_bswap32(x))
#define _bswap64(x) ((long long)__builtin_bswap64(x))
#define _bit_scan_forward(x) __builtin_ctz(x)
#define _bit_scan_reverse(x) (31 - __builtin_clz(x))

#endif
