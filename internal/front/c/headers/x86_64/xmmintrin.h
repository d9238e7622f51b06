/* The SSE intrinsics, without those that work on MMX registers. */
#ifndef __HONE_XMMINTRIN_H
#define __HONE_XMMINTRIN_H

#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

#define __hone_intrinsic static __inline__ __attribute__((__always_inline__, __unused__))
#define __hone_select(mask, a, b) (((mask) & (a)) | (~(mask) & (b)))

typedef float __v4sf __attribute__((__vector_size__(16)));
typedef double __v2df __attribute__((__vector_size__(16)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef signed char __v16qs __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));

typedef short __hone_short_u __attribute__((__may_alias__, __aligned__(1)));
typedef int __hone_int_u __attribute__((__may_alias__, __aligned__(1)));
typedef long long __hone_long_u __attribute__((__may_alias__, __aligned__(1)));
typedef float __hone_float_u __attribute__((__may_alias__, __aligned__(1)));
typedef double __hone_double_u __attribute__((__may_alias__, __aligned__(1)));

/* Making vectors. */
__hone_intrinsic __m128 _mm_setzero_ps(void) { return (__m128){0}; }
__hone_intrinsic __m128 _mm_undefined_ps(void) { return (__m128){0}; }
__hone_intrinsic __m128 _mm_setr_ps(float __e0, float __e1, float __e2, float __e3) { return (__m128){__e0, __e1, __e2, __e3}; }
__hone_intrinsic __m128 _mm_set_ps(float __e3, float __e2, float __e1, float __e0) { return (__m128){__e0, __e1, __e2, __e3}; }
__hone_intrinsic __m128 _mm_set1_ps(float __x) { return (__m128){__x, __x, __x, __x}; }
__hone_intrinsic __m128 _mm_set_ss(float __x) { return (__m128){__x}; }

/* Loads and stores. */
__hone_intrinsic __m128 _mm_load_ps(const float *__p) { return *(const __m128 *)__p; }
__hone_intrinsic __m128 _mm_loadu_ps(const float *__p) { return *(const __m128_u *)__p; }
__hone_intrinsic __m128 _mm_load_ss(const float *__p) { return _mm_set_ss(*(const __hone_float_u *)__p); }
__hone_intrinsic __m128 _mm_load1_ps(const float *__p) { return _mm_set1_ps(*(const __hone_float_u *)__p); }
__hone_intrinsic __m128 _mm_loadr_ps(const float *__p) { return __builtin_shufflevector(_mm_load_ps(__p), (__m128){0}, 3, 2, 1, 0); }
__hone_intrinsic void _mm_store_ps(float *__p, __m128 __a) { *(__m128 *)__p = __a; }
__hone_intrinsic void _mm_storeu_ps(float *__p, __m128 __a) { *(__m128_u *)__p = __a; }
__hone_intrinsic void _mm_store_ss(float *__p, __m128 __a) { *(__hone_float_u *)__p = __a[0]; }
__hone_intrinsic void _mm_store1_ps(float *__p, __m128 __a) { *(__m128 *)__p = __builtin_shufflevector(__a, __a, 0, 0, 0, 0); }
__hone_intrinsic void _mm_storer_ps(float *__p, __m128 __a) { *(__m128 *)__p = __builtin_shufflevector(__a, __a, 3, 2, 1, 0); }
#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps
#define _mm_stream_ps _mm_store_ps

/* Moving lanes. */
__hone_intrinsic __m128 _mm_move_ss(__m128 __a, __m128 __b) { return __builtin_shufflevector(__a, __b, 4, 1, 2, 3); }
__hone_intrinsic __m128 _mm_unpacklo_ps(__m128 __a, __m128 __b) { return __builtin_shufflevector(__a, __b, 0, 4, 1, 5); }
__hone_intrinsic __m128 _mm_unpackhi_ps(__m128 __a, __m128 __b) { return __builtin_shufflevector(__a, __b, 2, 6, 3, 7); }
__hone_intrinsic int _mm_movemask_ps(__m128 __a) { return __builtin_ia32_movmskps(__a); }
__hone_intrinsic float _mm_cvtss_f32(__m128 __a) { return __a[0]; }

/* Bits. */
__hone_intrinsic __m128 _mm_and_ps(__m128 __a, __m128 __b) { return (__m128)((__v4si)__a & (__v4si)__b); }
__hone_intrinsic __m128 _mm_andnot_ps(__m128 __a, __m128 __b) { return (__m128)(~(__v4si)__a & (__v4si)__b); }
__hone_intrinsic __m128 _mm_or_ps(__m128 __a, __m128 __b) { return (__m128)((__v4si)__a | (__v4si)__b); }
__hone_intrinsic __m128 _mm_xor_ps(__m128 __a, __m128 __b) { return (__m128)((__v4si)__a ^ (__v4si)__b); }

/* Comparisons. */
__hone_intrinsic __m128 _mm_cmpeq_ps(__m128 __a, __m128 __b) { return (__m128)(__a == __b); }
__hone_intrinsic __m128 _mm_cmpneq_ps(__m128 __a, __m128 __b) { return (__m128)(__a != __b); }
__hone_intrinsic __m128 _mm_cmplt_ps(__m128 __a, __m128 __b) { return (__m128)(__a < __b); }
__hone_intrinsic __m128 _mm_cmple_ps(__m128 __a, __m128 __b) { return (__m128)(__a <= __b); }
__hone_intrinsic __m128 _mm_cmpgt_ps(__m128 __a, __m128 __b) { return (__m128)(__a > __b); }
__hone_intrinsic __m128 _mm_cmpge_ps(__m128 __a, __m128 __b) { return (__m128)(__a >= __b); }
__hone_intrinsic __m128 _mm_cmpnlt_ps(__m128 __a, __m128 __b) { return (__m128)(~(__a < __b)); }
__hone_intrinsic __m128 _mm_cmpnle_ps(__m128 __a, __m128 __b) { return (__m128)(~(__a <= __b)); }
__hone_intrinsic __m128 _mm_cmpngt_ps(__m128 __a, __m128 __b) { return (__m128)(~(__a > __b)); }
__hone_intrinsic __m128 _mm_cmpnge_ps(__m128 __a, __m128 __b) { return (__m128)(~(__a >= __b)); }
__hone_intrinsic __m128 _mm_cmpord_ps(__m128 __a, __m128 __b) { return (__m128)((__a == __a) & (__b == __b)); }
__hone_intrinsic __m128 _mm_cmpunord_ps(__m128 __a, __m128 __b) { return (__m128)((__a != __a) | (__b != __b)); }
__hone_intrinsic __m128 _mm_cmpeq_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpeq_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpneq_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpneq_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmplt_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmplt_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmple_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmple_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpgt_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpgt_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpge_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpge_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpnlt_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpnlt_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpnle_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpnle_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpngt_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpngt_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpnge_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpnge_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpord_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpord_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_cmpunord_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_cmpunord_ps(__a, __b)); }
__hone_intrinsic int _mm_comieq_ss(__m128 __a, __m128 __b) { return __a[0] == __b[0]; }
__hone_intrinsic int _mm_comineq_ss(__m128 __a, __m128 __b) { return __a[0] != __b[0]; }
__hone_intrinsic int _mm_comilt_ss(__m128 __a, __m128 __b) { return __a[0] < __b[0]; }
__hone_intrinsic int _mm_comile_ss(__m128 __a, __m128 __b) { return __a[0] <= __b[0]; }
__hone_intrinsic int _mm_comigt_ss(__m128 __a, __m128 __b) { return __a[0] > __b[0]; }
__hone_intrinsic int _mm_comige_ss(__m128 __a, __m128 __b) { return __a[0] >= __b[0]; }
#define _mm_ucomieq_ss _mm_comieq_ss
#define _mm_ucomineq_ss _mm_comineq_ss
#define _mm_ucomilt_ss _mm_comilt_ss
#define _mm_ucomile_ss _mm_comile_ss
#define _mm_ucomigt_ss _mm_comigt_ss
#define _mm_ucomige_ss _mm_comige_ss

/* Arithmetic. */
__hone_intrinsic __m128 _mm_add_ps(__m128 __a, __m128 __b) { return __a + __b; }
__hone_intrinsic __m128 _mm_sub_ps(__m128 __a, __m128 __b) { return __a - __b; }
__hone_intrinsic __m128 _mm_mul_ps(__m128 __a, __m128 __b) { return __a * __b; }
__hone_intrinsic __m128 _mm_div_ps(__m128 __a, __m128 __b) { return __a / __b; }
__hone_intrinsic __m128 _mm_add_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_set_ss(__a[0] + __b[0])); }
__hone_intrinsic __m128 _mm_sub_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_set_ss(__a[0] - __b[0])); }
__hone_intrinsic __m128 _mm_mul_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_set_ss(__a[0] * __b[0])); }
__hone_intrinsic __m128 _mm_div_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_set_ss(__a[0] / __b[0])); }
__hone_intrinsic __m128 _mm_min_ps(__m128 __a, __m128 __b) { return (__m128)__hone_select(__a < __b, (__v4si)__a, (__v4si)__b); }
__hone_intrinsic __m128 _mm_min_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_min_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_max_ps(__m128 __a, __m128 __b) { return (__m128)__hone_select(__a > __b, (__v4si)__a, (__v4si)__b); }
__hone_intrinsic __m128 _mm_max_ss(__m128 __a, __m128 __b) { return _mm_move_ss(__a, _mm_max_ps(__a, __b)); }
__hone_intrinsic __m128 _mm_sqrt_ps(__m128 __a) { return __builtin_ia32_sqrtps(__a); }
__hone_intrinsic __m128 _mm_rcp_ps(__m128 __a) { return 1.0f / __a; }
__hone_intrinsic __m128 _mm_rsqrt_ps(__m128 __a) { return 1.0f / _mm_sqrt_ps(__a); }
__hone_intrinsic __m128 _mm_sqrt_ss(__m128 __a) { return _mm_move_ss(__a, _mm_sqrt_ps(__a)); }
__hone_intrinsic __m128 _mm_rcp_ss(__m128 __a) { return _mm_move_ss(__a, _mm_rcp_ps(__a)); }
__hone_intrinsic __m128 _mm_rsqrt_ss(__m128 __a) { return _mm_move_ss(__a, _mm_rsqrt_ps(__a)); }

/* Conversions. What is out of range gives the least integer. */
/* Adding and subtracting the least number without a fraction rounds in the current mode. */
__hone_intrinsic __m128 __hone_nearest_ps(__m128 __a) {
  __m128 __m = _mm_or_ps(_mm_and_ps(__a, _mm_set1_ps(-0.0)), _mm_set1_ps(0x1p23f));
  return (__m128)__hone_select((__a > -0x1p23f) & (__a < 0x1p23f), (__v4si)(__a + __m - __m), (__v4si)__a);
}
__hone_intrinsic __m128 _mm_cvtsi32_ss(__m128 __a, int __x) { return _mm_move_ss(__a, _mm_set_ss((float)__x)); }
__hone_intrinsic int _mm_cvttss_si32(__m128 __a) { return __a[0] >= -0x1p31 && __a[0] < 0x1p31 ? (int)__a[0] : -__INT_MAX__ - 1; }
__hone_intrinsic int _mm_cvtss_si32(__m128 __a) { return _mm_cvttss_si32(__hone_nearest_ps(__a)); }
__hone_intrinsic __m128 _mm_cvtsi64_ss(__m128 __a, long long __x) { return _mm_move_ss(__a, _mm_set_ss((float)__x)); }
__hone_intrinsic long long _mm_cvttss_si64(__m128 __a) {
  return __a[0] >= -0x1p63 && __a[0] < 0x1p63 ? (long long)__a[0] : -__LONG_LONG_MAX__ - 1;
}
__hone_intrinsic long long _mm_cvtss_si64(__m128 __a) { return _mm_cvttss_si64(__hone_nearest_ps(__a)); }
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64
#define _mm_cvt_si2ss _mm_cvtsi32_ss
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32

/* Halves and shuffles. */
__hone_intrinsic __m128 _mm_movehl_ps(__m128 __a, __m128 __b) { return __builtin_shufflevector(__a, __b, 6, 7, 2, 3); }
__hone_intrinsic __m128 _mm_movelh_ps(__m128 __a, __m128 __b) { return __builtin_shufflevector(__a, __b, 0, 1, 4, 5); }
__hone_intrinsic __m128 _mm_loadl_pi(__m128 __a, const __m64 *__p) {
  return (__m128)(__v2di){*(const __hone_long_u *)__p, ((__v2di)__a)[1]};
}
__hone_intrinsic __m128 _mm_loadh_pi(__m128 __a, const __m64 *__p) {
  return (__m128)(__v2di){((__v2di)__a)[0], *(const __hone_long_u *)__p};
}
__hone_intrinsic void _mm_storel_pi(__m64 *__p, __m128 __a) { *(__hone_long_u *)__p = ((__v2di)__a)[0]; }
__hone_intrinsic void _mm_storeh_pi(__m64 *__p, __m128 __a) { *(__hone_long_u *)__p = ((__v2di)__a)[1]; }
#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, n) \
  ((__m128)__builtin_shufflevector((__v4sf)(a), (__v4sf)(b), (n) & 3, (n) >> 2 & 3, 4 + ((n) >> 4 & 3), 4 + ((n) >> 6 & 3)))
#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
  __m128 __ab_low = _mm_unpacklo_ps(a, b), __ab_high = _mm_unpackhi_ps(a, b); \
  __m128 __cd_low = _mm_unpacklo_ps(c, d), __cd_high = _mm_unpackhi_ps(c, d); \
  (a) = _mm_movelh_ps(__ab_low, __cd_low), (b) = _mm_movehl_ps(__cd_low, __ab_low); \
  (c) = _mm_movelh_ps(__ab_high, __cd_high), (d) = _mm_movehl_ps(__cd_high, __ab_high); \
} while (0)

/* Caches and ordering. */
enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(p, hint) __builtin_prefetch(p, (hint) >> 2 & 1, (hint) & 3)
__hone_intrinsic void _mm_sfence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__hone_intrinsic void _mm_pause(void) { __asm__ __volatile__("pause"); }

/* The control and status register. */
__hone_intrinsic unsigned _mm_getcsr(void) {
  unsigned __x;
  __asm__ __volatile__("stmxcsr %0" : "=m"(__x));
  return __x;
}
__hone_intrinsic void _mm_setcsr(unsigned __x) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__x)); }

#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(x) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (x))

#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(x) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (x))

#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(x) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (x))

#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(x) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (x))

#define _MM_DENORMALS_ZERO_OFF 0x0000
#define _MM_DENORMALS_ZERO_ON 0x0040
#define _MM_DENORMALS_ZERO_MASK 0x0040
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(x) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (x))

#include <emmintrin.h>

#endif
