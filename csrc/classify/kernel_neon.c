#include "platform.h"

#if defined(CT_ARM64)
#define CT_NEON
#define KERNEL ct_classify_neon
#define KERNEL_NAME "neon"
#include "kernel.h"
#endif
