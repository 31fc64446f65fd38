/* The AVX-512 kernel on any processor, over SIMDe's portable versions of its instructions. With
   kernels.c, it takes the place of dispatch.c and of kernel_avx512.c. */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <math.h>
#include <simde/x86/avx512.h>
#include <string.h>

#include "train/train.h"

/* SIMDe 0.7 lacks these two. As on the processor, they touch no float that is masked out. */
#ifndef _mm512_maskz_loadu_ps
static __m512 _mm512_maskz_loadu_ps(unsigned mask, const float *from) {
    float lanes[16];
    for (int k = 0; k < 16; k++) lanes[k] = mask >> k & 1 ? from[k] : 0;
    return _mm512_loadu_ps(lanes);
}

static void _mm512_mask_storeu_ps(float *to, unsigned mask, __m512 a) {
    float lanes[16];
    _mm512_storeu_ps(lanes, a);
    for (int k = 0; k < 16; k++)
        if (mask >> k & 1) to[k] = lanes[k];
}
#endif

#ifndef _MM_FROUND_NO_EXC
#define _MM_FROUND_NO_EXC SIMDE_MM_FROUND_NO_EXC
#endif
#define __mmask16 simde__mmask16
#define __asm__(...) /* which asks for registers that are not there */

#define CT_AVX512
#define KERNEL emulated
#define KERNEL_NAME "avx512"
#include "train/kernel.h"

extern const ct_kernel ct_kernel_plain;

const ct_kernel *ct_kernel_at(int index) {
    return index == 0 ? &emulated : index == 1 ? &ct_kernel_plain : NULL;
}
