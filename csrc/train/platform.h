/* The processor family, and the system headers that a kernel needs before it picks its target. */
#ifndef CT_PLATFORM_H
#define CT_PLATFORM_H

#include <math.h>
#include <string.h>

#include "train.h"

#if defined(__x86_64__) || defined(_M_X64)
#define CT_X86_64
#include <immintrin.h>
#elif defined(__aarch64__) || defined(_M_ARM64)
#define CT_ARM64
#include <arm_neon.h>
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#endif

extern const ct_kernel ct_kernel_avx512, ct_kernel_avx2, ct_kernel_neon, ct_kernel_plain;

#endif
