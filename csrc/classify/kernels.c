#include "platform.h"

const ct_classify_kernel *const ct_classify_kernels[] = {
#if defined(CT_X86_64)
    &ct_classify_avx2,
#elif defined(CT_ARM64)
    &ct_classify_neon,
#endif
    &ct_classify_plain,
    NULL,
};
