#include "platform.h"

#if defined(CT_X86_64)

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,fma")
#endif

#define CT_AVX2
#define KERNEL ct_classify_avx2
#define KERNEL_NAME "avx2"
#include "kernel.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

#endif
