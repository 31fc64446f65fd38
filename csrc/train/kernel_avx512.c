#include "platform.h"

#if defined(CT_X86_64)

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx2,fma"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx512f,avx2,fma")
#endif

#define CT_AVX512
#define KERNEL ct_kernel_avx512
#define KERNEL_NAME "avx512"
#include "kernel.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif

#endif
