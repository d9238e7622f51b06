/* The SSE2 intrinsics, without those that work on MMX registers. */
#ifndef __HONE_EMMINTRIN_H
#define __HONE_EMMINTRIN_H

#include <xmmintrin.h>

typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));

/* Making vectors. */
__hone_intrinsic __m128d _mm_setzero_pd(void) { return (__m128d){0}; }
__hone_intrinsic __m128d _mm_undefined_pd(void) { return (__m128d){0}; }
__hone_intrinsic __m128d _mm_setr_pd(double __e0, double __e1) { return (__m128d){__e0, __e1}; }
__hone_intrinsic __m128d _mm_set_pd(double __e1, double __e0) { return (__m128d){__e0, __e1}; }
__hone_intrinsic __m128d _mm_set1_pd(double __x) { return (__m128d){__x, __x}; }
__hone_intrinsic __m128d _mm_set_sd(double __x) { return (__m128d){__x}; }

/* Loads and stores. */
__hone_intrinsic __m128d _mm_load_pd(const double *__p) { return *(const __m128d *)__p; }
__hone_intrinsic __m128d _mm_loadu_pd(const double *__p) { return *(const __m128d_u *)__p; }
__hone_intrinsic __m128d _mm_load_sd(const double *__p) { return _mm_set_sd(*(const __hone_double_u *)__p); }
__hone_intrinsic __m128d _mm_load1_pd(const double *__p) { return _mm_set1_pd(*(const __hone_double_u *)__p); }
__hone_intrinsic __m128d _mm_loadr_pd(const double *__p) { return __builtin_shufflevector(_mm_load_pd(__p), (__m128d){0}, 1, 0); }
__hone_intrinsic void _mm_store_pd(double *__p, __m128d __a) { *(__m128d *)__p = __a; }
__hone_intrinsic void _mm_storeu_pd(double *__p, __m128d __a) { *(__m128d_u *)__p = __a; }
__hone_intrinsic void _mm_store_sd(double *__p, __m128d __a) { *(__hone_double_u *)__p = __a[0]; }
__hone_intrinsic void _mm_store1_pd(double *__p, __m128d __a) { *(__m128d *)__p = __builtin_shufflevector(__a, __a, 0, 0); }
__hone_intrinsic void _mm_storer_pd(double *__p, __m128d __a) { *(__m128d *)__p = __builtin_shufflevector(__a, __a, 1, 0); }
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd
#define _mm_stream_pd _mm_store_pd

/* Moving lanes. */
__hone_intrinsic __m128d _mm_move_sd(__m128d __a, __m128d __b) { return __builtin_shufflevector(__a, __b, 2, 1); }
__hone_intrinsic __m128d _mm_unpacklo_pd(__m128d __a, __m128d __b) { return __builtin_shufflevector(__a, __b, 0, 2); }
__hone_intrinsic __m128d _mm_unpackhi_pd(__m128d __a, __m128d __b) { return __builtin_shufflevector(__a, __b, 1, 3); }
__hone_intrinsic int _mm_movemask_pd(__m128d __a) { return __builtin_ia32_movmskpd(__a); }
__hone_intrinsic double _mm_cvtsd_f64(__m128d __a) { return __a[0]; }

/* Bits. */
__hone_intrinsic __m128d _mm_and_pd(__m128d __a, __m128d __b) { return (__m128d)((__v2di)__a & (__v2di)__b); }
__hone_intrinsic __m128d _mm_andnot_pd(__m128d __a, __m128d __b) { return (__m128d)(~(__v2di)__a & (__v2di)__b); }
__hone_intrinsic __m128d _mm_or_pd(__m128d __a, __m128d __b) { return (__m128d)((__v2di)__a | (__v2di)__b); }
__hone_intrinsic __m128d _mm_xor_pd(__m128d __a, __m128d __b) { return (__m128d)((__v2di)__a ^ (__v2di)__b); }

/* Comparisons. */
__hone_intrinsic __m128d _mm_cmpeq_pd(__m128d __a, __m128d __b) { return (__m128d)(__a == __b); }
__hone_intrinsic __m128d _mm_cmpneq_pd(__m128d __a, __m128d __b) { return (__m128d)(__a != __b); }
__hone_intrinsic __m128d _mm_cmplt_pd(__m128d __a, __m128d __b) { return (__m128d)(__a < __b); }
__hone_intrinsic __m128d _mm_cmple_pd(__m128d __a, __m128d __b) { return (__m128d)(__a <= __b); }
__hone_intrinsic __m128d _mm_cmpgt_pd(__m128d __a, __m128d __b) { return (__m128d)(__a > __b); }
__hone_intrinsic __m128d _mm_cmpge_pd(__m128d __a, __m128d __b) { return (__m128d)(__a >= __b); }
__hone_intrinsic __m128d _mm_cmpnlt_pd(__m128d __a, __m128d __b) { return (__m128d)(~(__a < __b)); }
__hone_intrinsic __m128d _mm_cmpnle_pd(__m128d __a, __m128d __b) { return (__m128d)(~(__a <= __b)); }
__hone_intrinsic __m128d _mm_cmpngt_pd(__m128d __a, __m128d __b) { return (__m128d)(~(__a > __b)); }
__hone_intrinsic __m128d _mm_cmpnge_pd(__m128d __a, __m128d __b) { return (__m128d)(~(__a >= __b)); }
__hone_intrinsic __m128d _mm_cmpord_pd(__m128d __a, __m128d __b) { return (__m128d)((__a == __a) & (__b == __b)); }
__hone_intrinsic __m128d _mm_cmpunord_pd(__m128d __a, __m128d __b) { return (__m128d)((__a != __a) | (__b != __b)); }
__hone_intrinsic __m128d _mm_cmpeq_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpeq_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpneq_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpneq_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmplt_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmplt_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmple_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmple_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpgt_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpgt_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpge_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpge_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpnlt_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpnlt_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpnle_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpnle_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpngt_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpngt_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpnge_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpnge_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpord_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpord_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_cmpunord_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_cmpunord_pd(__a, __b)); }
__hone_intrinsic int _mm_comieq_sd(__m128d __a, __m128d __b) { return __a[0] == __b[0]; }
__hone_intrinsic int _mm_comineq_sd(__m128d __a, __m128d __b) { return __a[0] != __b[0]; }
__hone_intrinsic int _mm_comilt_sd(__m128d __a, __m128d __b) { return __a[0] < __b[0]; }
__hone_intrinsic int _mm_comile_sd(__m128d __a, __m128d __b) { return __a[0] <= __b[0]; }
__hone_intrinsic int _mm_comigt_sd(__m128d __a, __m128d __b) { return __a[0] > __b[0]; }
__hone_intrinsic int _mm_comige_sd(__m128d __a, __m128d __b) { return __a[0] >= __b[0]; }
#define _mm_ucomieq_sd _mm_comieq_sd
#define _mm_ucomineq_sd _mm_comineq_sd
#define _mm_ucomilt_sd _mm_comilt_sd
#define _mm_ucomile_sd _mm_comile_sd
#define _mm_ucomigt_sd _mm_comigt_sd
#define _mm_ucomige_sd _mm_comige_sd

/* Arithmetic. */
__hone_intrinsic __m128d _mm_add_pd(__m128d __a, __m128d __b) { return __a + __b; }
__hone_intrinsic __m128d _mm_sub_pd(__m128d __a, __m128d __b) { return __a - __b; }
__hone_intrinsic __m128d _mm_mul_pd(__m128d __a, __m128d __b) { return __a * __b; }
__hone_intrinsic __m128d _mm_div_pd(__m128d __a, __m128d __b) { return __a / __b; }
__hone_intrinsic __m128d _mm_add_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_set_sd(__a[0] + __b[0])); }
__hone_intrinsic __m128d _mm_sub_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_set_sd(__a[0] - __b[0])); }
__hone_intrinsic __m128d _mm_mul_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_set_sd(__a[0] * __b[0])); }
__hone_intrinsic __m128d _mm_div_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_set_sd(__a[0] / __b[0])); }
__hone_intrinsic __m128d _mm_min_pd(__m128d __a, __m128d __b) { return (__m128d)__hone_select(__a < __b, (__v2di)__a, (__v2di)__b); }
__hone_intrinsic __m128d _mm_min_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_min_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_max_pd(__m128d __a, __m128d __b) { return (__m128d)__hone_select(__a > __b, (__v2di)__a, (__v2di)__b); }
__hone_intrinsic __m128d _mm_max_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_max_pd(__a, __b)); }
__hone_intrinsic __m128d _mm_sqrt_pd(__m128d __a) { return __builtin_ia32_sqrtpd(__a); }
__hone_intrinsic __m128d _mm_sqrt_sd(__m128d __a, __m128d __b) { return _mm_move_sd(__a, _mm_sqrt_pd(__b)); }

/* Halves and shuffles. */
__hone_intrinsic __m128d _mm_loadl_pd(__m128d __a, const double *__p) { return (__m128d){*(const __hone_double_u *)__p, __a[1]}; }
__hone_intrinsic __m128d _mm_loadh_pd(__m128d __a, const double *__p) { return (__m128d){__a[0], *(const __hone_double_u *)__p}; }
__hone_intrinsic void _mm_storel_pd(double *__p, __m128d __a) { *(__hone_double_u *)__p = __a[0]; }
__hone_intrinsic void _mm_storeh_pd(double *__p, __m128d __a) { *(__hone_double_u *)__p = __a[1]; }
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _mm_shuffle_pd(a, b, n) ((__m128d)__builtin_shufflevector((__v2df)(a), (__v2df)(b), (n) & 1, 2 + ((n) >> 1 & 1)))

/* Conversions. What is out of range gives the least integer. */
/* Adding and subtracting the least number without a fraction rounds in the current mode. */
__hone_intrinsic __m128d __hone_nearest_pd(__m128d __a) {
  __m128d __m = _mm_or_pd(_mm_and_pd(__a, _mm_set1_pd(-0.0)), _mm_set1_pd(0x1p52));
  return (__m128d)__hone_select((__a > -0x1p52) & (__a < 0x1p52), (__v2di)(__a + __m - __m), (__v2di)__a);
}
__hone_intrinsic __m128d _mm_cvtsi32_sd(__m128d __a, int __x) { return _mm_move_sd(__a, _mm_set_sd((double)__x)); }
__hone_intrinsic int _mm_cvttsd_si32(__m128d __a) { return __a[0] >= -0x1p31 && __a[0] < 0x1p31 ? (int)__a[0] : -__INT_MAX__ - 1; }
__hone_intrinsic int _mm_cvtsd_si32(__m128d __a) { return _mm_cvttsd_si32(__hone_nearest_pd(__a)); }
__hone_intrinsic __m128d _mm_cvtsi64_sd(__m128d __a, long long __x) { return _mm_move_sd(__a, _mm_set_sd((double)__x)); }
__hone_intrinsic long long _mm_cvttsd_si64(__m128d __a) {
  return __a[0] >= -0x1p63 && __a[0] < 0x1p63 ? (long long)__a[0] : -__LONG_LONG_MAX__ - 1;
}
__hone_intrinsic long long _mm_cvtsd_si64(__m128d __a) { return _mm_cvttsd_si64(__hone_nearest_pd(__a)); }
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
__hone_intrinsic __m128 _mm_cvtsd_ss(__m128 __a, __m128d __b) { return _mm_move_ss(__a, _mm_set_ss((float)__b[0])); }
__hone_intrinsic __m128d _mm_cvtss_sd(__m128d __a, __m128 __b) { return (__m128d){__b[0], __a[1]}; }
__hone_intrinsic __m128 _mm_cvtpd_ps(__m128d __a) { return (__m128){(float)__a[0], (float)__a[1]}; }
__hone_intrinsic __m128d _mm_cvtps_pd(__m128 __a) { return (__m128d){__a[0], __a[1]}; }
__hone_intrinsic __m128 _mm_cvtepi32_ps(__m128i __a) { return __builtin_convertvector((__v4si)__a, __v4sf); }
__hone_intrinsic __m128d _mm_cvtepi32_pd(__m128i __a) { return (__m128d){((__v4si)__a)[0], ((__v4si)__a)[1]}; }
__hone_intrinsic __m128i _mm_cvttps_epi32(__m128 __a) {
  __v4si __m = (__a >= -0x1p31f) & (__a < 0x1p31f);
  return (__m128i)(__builtin_convertvector((__v4sf)(__m & (__v4si)__a), __v4si) | (~__m & (-__INT_MAX__ - 1)));
}
__hone_intrinsic __m128i _mm_cvttpd_epi32(__m128d __a) {
  return (__m128i)(__v4si){_mm_cvttsd_si32(__a), _mm_cvttsd_si32(_mm_unpackhi_pd(__a, __a))};
}
__hone_intrinsic __m128i _mm_cvtps_epi32(__m128 __a) { return _mm_cvttps_epi32(__hone_nearest_ps(__a)); }
__hone_intrinsic __m128i _mm_cvtpd_epi32(__m128d __a) { return _mm_cvttpd_epi32(__hone_nearest_pd(__a)); }
__hone_intrinsic __m128d _mm_castps_pd(__m128 __a) { return (__m128d)__a; }
__hone_intrinsic __m128i _mm_castps_si128(__m128 __a) { return (__m128i)__a; }
__hone_intrinsic __m128 _mm_castpd_ps(__m128d __a) { return (__m128)__a; }
__hone_intrinsic __m128i _mm_castpd_si128(__m128d __a) { return (__m128i)__a; }
__hone_intrinsic __m128 _mm_castsi128_ps(__m128i __a) { return (__m128)__a; }
__hone_intrinsic __m128d _mm_castsi128_pd(__m128i __a) { return (__m128d)__a; }

/* Making integer vectors. */
__hone_intrinsic __m128i _mm_setzero_si128(void) { return (__m128i){0}; }
__hone_intrinsic __m128i _mm_undefined_si128(void) { return (__m128i){0}; }
__hone_intrinsic __m128i _mm_set_epi8(char __e15, char __e14, char __e13, char __e12, char __e11, char __e10, char __e9, char __e8,
    char __e7, char __e6, char __e5, char __e4, char __e3, char __e2, char __e1, char __e0) {
  return (__m128i)(__v16qi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7, __e8, __e9, __e10, __e11, __e12, __e13, __e14, __e15};
}
__hone_intrinsic __m128i _mm_setr_epi8(char __e0, char __e1, char __e2, char __e3, char __e4, char __e5, char __e6, char __e7,
    char __e8, char __e9, char __e10, char __e11, char __e12, char __e13, char __e14, char __e15) {
  return (__m128i)(__v16qi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7, __e8, __e9, __e10, __e11, __e12, __e13, __e14, __e15};
}
__hone_intrinsic __m128i _mm_set1_epi8(char __x) { return (__m128i)((__v16qi){0} + __x); }
__hone_intrinsic __m128i _mm_set_epi16(short __e7, short __e6, short __e5, short __e4, short __e3, short __e2, short __e1, short __e0) {
  return (__m128i)(__v8hi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7};
}
__hone_intrinsic __m128i _mm_setr_epi16(short __e0, short __e1, short __e2, short __e3, short __e4, short __e5, short __e6, short __e7) {
  return (__m128i)(__v8hi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7};
}
__hone_intrinsic __m128i _mm_set1_epi16(short __x) { return (__m128i)((__v8hi){0} + __x); }
__hone_intrinsic __m128i _mm_set_epi32(int __e3, int __e2, int __e1, int __e0) { return (__m128i)(__v4si){__e0, __e1, __e2, __e3}; }
__hone_intrinsic __m128i _mm_setr_epi32(int __e0, int __e1, int __e2, int __e3) { return (__m128i)(__v4si){__e0, __e1, __e2, __e3}; }
__hone_intrinsic __m128i _mm_set1_epi32(int __x) { return (__m128i)((__v4si){0} + __x); }
__hone_intrinsic __m128i _mm_set_epi64x(long long __e1, long long __e0) { return (__m128i)(__v2di){__e0, __e1}; }
__hone_intrinsic __m128i _mm_set1_epi64x(long long __x) { return (__m128i)((__v2di){0} + __x); }
__hone_intrinsic __m128i _mm_set_epi64(__m64 __e1, __m64 __e0) { return (__m128i){(long long)__e0, (long long)__e1}; }
__hone_intrinsic __m128i _mm_setr_epi64(__m64 __e0, __m64 __e1) { return _mm_set_epi64(__e1, __e0); }
__hone_intrinsic __m128i _mm_set1_epi64(__m64 __x) { return _mm_set_epi64(__x, __x); }
__hone_intrinsic __m128i _mm_cvtsi32_si128(int __x) { return (__m128i)(__v4si){__x}; }
__hone_intrinsic int _mm_cvtsi128_si32(__m128i __a) { return ((__v4si)__a)[0]; }
__hone_intrinsic __m128i _mm_cvtsi64_si128(long long __x) { return (__m128i)(__v2di){__x}; }
__hone_intrinsic long long _mm_cvtsi128_si64(__m128i __a) { return ((__v2di)__a)[0]; }
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

/* Integer loads and stores. */
__hone_intrinsic __m128i _mm_load_si128(const __m128i *__p) { return *__p; }
__hone_intrinsic void _mm_store_si128(__m128i *__p, __m128i __a) { *__p = __a; }
__hone_intrinsic __m128i _mm_loadu_si128(const __m128i_u *__p) { return *__p; }
__hone_intrinsic void _mm_storeu_si128(__m128i_u *__p, __m128i __a) { *__p = __a; }
__hone_intrinsic __m128i _mm_loadu_si16(const void *__p) { return (__m128i)(__v8hi){*(const __hone_short_u *)__p}; }
__hone_intrinsic void _mm_storeu_si16(void *__p, __m128i __a) { *(__hone_short_u *)__p = ((__v8hi)__a)[0]; }
__hone_intrinsic __m128i _mm_loadu_si32(const void *__p) { return (__m128i)(__v4si){*(const __hone_int_u *)__p}; }
__hone_intrinsic void _mm_storeu_si32(void *__p, __m128i __a) { *(__hone_int_u *)__p = ((__v4si)__a)[0]; }
__hone_intrinsic __m128i _mm_loadu_si64(const void *__p) { return (__m128i)(__v2di){*(const __hone_long_u *)__p}; }
__hone_intrinsic void _mm_storeu_si64(void *__p, __m128i __a) { *(__hone_long_u *)__p = ((__v2di)__a)[0]; }
#define _mm_loadl_epi64 _mm_loadu_si64
#define _mm_storel_epi64 _mm_storeu_si64
#define _mm_stream_si128 _mm_store_si128
__hone_intrinsic void _mm_stream_si32(int *__p, int __x) { *__p = __x; }
__hone_intrinsic void _mm_stream_si64(long long *__p, long long __x) { *__p = __x; }
__hone_intrinsic void _mm_maskmoveu_si128(__m128i __a, __m128i __m, char *__p) {
  int __i;
  for (__i = 0; __i < 16; __i++)
    if (((__v16qs)__m)[__i] < 0) __p[__i] = ((__v16qi)__a)[__i];
}

/* Integer arithmetic. */
__hone_intrinsic __m128i _mm_add_epi8(__m128i __a, __m128i __b) { return (__m128i)((__v16qu)__a + (__v16qu)__b); }
__hone_intrinsic __m128i _mm_add_epi16(__m128i __a, __m128i __b) { return (__m128i)((__v8hu)__a + (__v8hu)__b); }
__hone_intrinsic __m128i _mm_add_epi32(__m128i __a, __m128i __b) { return (__m128i)((__v4su)__a + (__v4su)__b); }
__hone_intrinsic __m128i _mm_add_epi64(__m128i __a, __m128i __b) { return (__m128i)((__v2du)__a + (__v2du)__b); }
__hone_intrinsic __m128i _mm_adds_epi8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_paddsb128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_adds_epu8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_paddusb128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_adds_epi16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_paddsw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_adds_epu16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_paddusw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_sub_epi8(__m128i __a, __m128i __b) { return (__m128i)((__v16qu)__a - (__v16qu)__b); }
__hone_intrinsic __m128i _mm_sub_epi16(__m128i __a, __m128i __b) { return (__m128i)((__v8hu)__a - (__v8hu)__b); }
__hone_intrinsic __m128i _mm_sub_epi32(__m128i __a, __m128i __b) { return (__m128i)((__v4su)__a - (__v4su)__b); }
__hone_intrinsic __m128i _mm_sub_epi64(__m128i __a, __m128i __b) { return (__m128i)((__v2du)__a - (__v2du)__b); }
__hone_intrinsic __m128i _mm_subs_epi8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_psubsb128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_subs_epu8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_psubusb128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_subs_epi16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_psubsw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_subs_epu16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_psubusw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_mullo_epi16(__m128i __a, __m128i __b) { return (__m128i)((__v8hu)__a * (__v8hu)__b); }
__hone_intrinsic __m128i _mm_mulhi_epi16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pmulhw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_mulhi_epu16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pmulhuw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_mul_epu32(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pmuludq128((__v4si)__a, (__v4si)__b); }
__hone_intrinsic __m128i _mm_madd_epi16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pmaddwd128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_avg_epu8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pavgb128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_avg_epu16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pavgw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_max_epi16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pmaxsw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_min_epi16(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pminsw128((__v8hi)__a, (__v8hi)__b); }
__hone_intrinsic __m128i _mm_max_epu8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pmaxub128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_min_epu8(__m128i __a, __m128i __b) { return (__m128i)__builtin_ia32_pminub128((__v16qi)__a, (__v16qi)__b); }
__hone_intrinsic __m128i _mm_sad_epu8(__m128i __a, __m128i __b) {
  __v2du __x = (__v2du)(_mm_subs_epu8(__a, __b) | _mm_subs_epu8(__b, __a));
  __x = (__x & 0x00ff00ff00ff00ff) + (__x >> 8 & 0x00ff00ff00ff00ff);
  __x += __x >> 32;
  return (__m128i)((__x + (__x >> 16)) & 0xffff);
}
__hone_intrinsic __m128i _mm_and_si128(__m128i __a, __m128i __b) { return __a & __b; }
__hone_intrinsic __m128i _mm_andnot_si128(__m128i __a, __m128i __b) { return ~__a & __b; }
__hone_intrinsic __m128i _mm_or_si128(__m128i __a, __m128i __b) { return __a | __b; }
__hone_intrinsic __m128i _mm_xor_si128(__m128i __a, __m128i __b) { return __a ^ __b; }
__hone_intrinsic __m128i _mm_cmpeq_epi8(__m128i __a, __m128i __b) { return (__m128i)((__v16qs)__a == (__v16qs)__b); }
__hone_intrinsic __m128i _mm_cmpeq_epi16(__m128i __a, __m128i __b) { return (__m128i)((__v8hi)__a == (__v8hi)__b); }
__hone_intrinsic __m128i _mm_cmpeq_epi32(__m128i __a, __m128i __b) { return (__m128i)((__v4si)__a == (__v4si)__b); }
__hone_intrinsic __m128i _mm_cmpgt_epi8(__m128i __a, __m128i __b) { return (__m128i)((__v16qs)__a > (__v16qs)__b); }
__hone_intrinsic __m128i _mm_cmpgt_epi16(__m128i __a, __m128i __b) { return (__m128i)((__v8hi)__a > (__v8hi)__b); }
__hone_intrinsic __m128i _mm_cmpgt_epi32(__m128i __a, __m128i __b) { return (__m128i)((__v4si)__a > (__v4si)__b); }
__hone_intrinsic __m128i _mm_cmplt_epi8(__m128i __a, __m128i __b) { return (__m128i)((__v16qs)__a < (__v16qs)__b); }
__hone_intrinsic __m128i _mm_cmplt_epi16(__m128i __a, __m128i __b) { return (__m128i)((__v8hi)__a < (__v8hi)__b); }
__hone_intrinsic __m128i _mm_cmplt_epi32(__m128i __a, __m128i __b) { return (__m128i)((__v4si)__a < (__v4si)__b); }

/* Shifts. A count past the width shifts everything out. */
__hone_intrinsic int __hone_shift_count(__m128i __n) { return (unsigned long long)__n[0] < 64 ? (int)__n[0] : 64; }
__hone_intrinsic __m128i _mm_slli_epi16(__m128i __a, int __n) { return (unsigned)__n < 16 ? (__m128i)((__v8hu)__a << __n) : (__m128i){0}; }
__hone_intrinsic __m128i _mm_srli_epi16(__m128i __a, int __n) { return (unsigned)__n < 16 ? (__m128i)((__v8hu)__a >> __n) : (__m128i){0}; }
__hone_intrinsic __m128i _mm_srai_epi16(__m128i __a, int __n) { return (__m128i)((__v8hi)__a >> ((unsigned)__n < 16 ? __n : 15)); }
__hone_intrinsic __m128i _mm_sll_epi16(__m128i __a, __m128i __n) { return _mm_slli_epi16(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_srl_epi16(__m128i __a, __m128i __n) { return _mm_srli_epi16(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_sra_epi16(__m128i __a, __m128i __n) { return _mm_srai_epi16(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_slli_epi32(__m128i __a, int __n) { return (unsigned)__n < 32 ? (__m128i)((__v4su)__a << __n) : (__m128i){0}; }
__hone_intrinsic __m128i _mm_srli_epi32(__m128i __a, int __n) { return (unsigned)__n < 32 ? (__m128i)((__v4su)__a >> __n) : (__m128i){0}; }
__hone_intrinsic __m128i _mm_srai_epi32(__m128i __a, int __n) { return (__m128i)((__v4si)__a >> ((unsigned)__n < 32 ? __n : 31)); }
__hone_intrinsic __m128i _mm_sll_epi32(__m128i __a, __m128i __n) { return _mm_slli_epi32(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_srl_epi32(__m128i __a, __m128i __n) { return _mm_srli_epi32(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_sra_epi32(__m128i __a, __m128i __n) { return _mm_srai_epi32(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_slli_epi64(__m128i __a, int __n) { return (unsigned)__n < 64 ? (__m128i)((__v2du)__a << __n) : (__m128i){0}; }
__hone_intrinsic __m128i _mm_srli_epi64(__m128i __a, int __n) { return (unsigned)__n < 64 ? (__m128i)((__v2du)__a >> __n) : (__m128i){0}; }
__hone_intrinsic __m128i _mm_sll_epi64(__m128i __a, __m128i __n) { return _mm_slli_epi64(__a, __hone_shift_count(__n)); }
__hone_intrinsic __m128i _mm_srl_epi64(__m128i __a, __m128i __n) { return _mm_srli_epi64(__a, __hone_shift_count(__n)); }

#define __hone_sixteen_from(i) \
  i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6, i + 7, i + 8, i + 9, i + 10, i + 11, i + 12, i + 13, i + 14, i + 15
#define __hone_byte_count(n) ((unsigned char)(n) < 16 ? (unsigned char)(n) : 16)
#define _mm_srli_si128(a, n) \
  ((__m128i)__builtin_shufflevector((__v16qi)(a), (__v16qi){0}, __hone_sixteen_from(__hone_byte_count(n))))
#define _mm_slli_si128(a, n) \
  ((__m128i)__builtin_shufflevector((__v16qi){0}, (__v16qi)(a), __hone_sixteen_from(16 - __hone_byte_count(n))))
#define _mm_bsrli_si128 _mm_srli_si128
#define _mm_bslli_si128 _mm_slli_si128

/* Moving integer lanes. */
__hone_intrinsic __m128i _mm_packs_epi16(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_ia32_packsswb128((__v8hi)__a, (__v8hi)__b);
}
__hone_intrinsic __m128i _mm_packs_epi32(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_ia32_packssdw128((__v4si)__a, (__v4si)__b);
}
__hone_intrinsic __m128i _mm_packus_epi16(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_ia32_packuswb128((__v8hi)__a, (__v8hi)__b);
}
__hone_intrinsic __m128i _mm_unpacklo_epi8(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v16qs)__a, (__v16qs)__b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}
__hone_intrinsic __m128i _mm_unpackhi_epi8(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v16qs)__a, (__v16qs)__b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}
__hone_intrinsic __m128i _mm_unpacklo_epi16(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v8hi)__a, (__v8hi)__b, 0, 8, 1, 9, 2, 10, 3, 11);
}
__hone_intrinsic __m128i _mm_unpackhi_epi16(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v8hi)__a, (__v8hi)__b, 4, 12, 5, 13, 6, 14, 7, 15);
}
__hone_intrinsic __m128i _mm_unpacklo_epi32(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v4si)__a, (__v4si)__b, 0, 4, 1, 5);
}
__hone_intrinsic __m128i _mm_unpackhi_epi32(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v4si)__a, (__v4si)__b, 2, 6, 3, 7);
}
__hone_intrinsic __m128i _mm_unpacklo_epi64(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v2di)__a, (__v2di)__b, 0, 2);
}
__hone_intrinsic __m128i _mm_unpackhi_epi64(__m128i __a, __m128i __b) {
  return (__m128i)__builtin_shufflevector((__v2di)__a, (__v2di)__b, 1, 3);
}
__hone_intrinsic __m128i _mm_move_epi64(__m128i __a) { return (__m128i){__a[0]}; }
__hone_intrinsic int _mm_movemask_epi8(__m128i __a) { return __builtin_ia32_pmovmskb128((__v16qi)__a); }
__hone_intrinsic int _mm_extract_epi16(__m128i __a, int __n) { return ((__v8hu)__a)[__n & 7]; }
__hone_intrinsic __m128i _mm_insert_epi16(__m128i __a, int __x, int __n) {
  __v8hi __r = (__v8hi)__a;
  __r[__n & 7] = (short)__x;
  return (__m128i)__r;
}

#define __hone_four_of(i, n) i + ((n) & 3), i + ((n) >> 2 & 3), i + ((n) >> 4 & 3), i + ((n) >> 6 & 3)
#define _mm_shuffle_epi32(a, n) ((__m128i)__builtin_shufflevector((__v4si)(a), (__v4si){0}, __hone_four_of(0, n)))
#define _mm_shufflelo_epi16(a, n) ((__m128i)__builtin_shufflevector((__v8hi)(a), (__v8hi){0}, __hone_four_of(0, n), 4, 5, 6, 7))
#define _mm_shufflehi_epi16(a, n) ((__m128i)__builtin_shufflevector((__v8hi)(a), (__v8hi){0}, 0, 1, 2, 3, __hone_four_of(4, n)))

/* Caches and ordering. */
__hone_intrinsic void _mm_mfence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__hone_intrinsic void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__hone_intrinsic void _mm_clflush(const void *__p) { __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory"); }

#endif
