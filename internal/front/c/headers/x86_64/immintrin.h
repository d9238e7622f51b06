/* All the vector intrinsics that there are: those of SSE and SSE2. */
#ifndef __HONE_IMMINTRIN_H
#define __HONE_IMMINTRIN_H

#include <emmintrin.h>

#endif
