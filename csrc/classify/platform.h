/* What a kernel includes before it picks its target. */
#ifndef CT_CLASSIFY_PLATFORM_H
#define CT_CLASSIFY_PLATFORM_H

#include "../train/platform.h"
#include "scratch.h"

extern const ct_classify_kernel ct_classify_avx2, ct_classify_neon, ct_classify_plain;

#endif
