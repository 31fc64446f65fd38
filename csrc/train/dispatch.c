/* Which kernels this processor and its operating system can run. */
#include "platform.h"

#if defined(CT_X86_64) && defined(_MSC_VER)

static int has_feature(int extended_bit, unsigned saved_registers) {
    enum { FMA = 1 << 12, OSXSAVE = 1 << 27 };
    int info[4];
    __cpuid(info, 0);
    if (info[0] < 7) return 0;
    __cpuid(info, 1);
    if ((info[2] & (FMA | OSXSAVE)) != (FMA | OSXSAVE)) return 0;
    if ((_xgetbv(0) & saved_registers) != saved_registers) return 0;
    __cpuidex(info, 7, 0);
    return info[1] >> extended_bit & 1;
}
static int has_avx2(void) { return has_feature(5, 0x06); }
static int has_avx512(void) { return has_feature(16, 0xE6); }

#elif defined(CT_X86_64)

static int has_avx2(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
static int has_avx512(void) { return __builtin_cpu_supports("avx512f"); }

#endif

const ct_kernel *ct_kernel_at(int index) {
    const ct_kernel *usable[3];
    int count = 0;
#if defined(CT_X86_64)
    if (has_avx2() && has_avx512()) usable[count++] = &ct_kernel_avx512;
    if (has_avx2()) usable[count++] = &ct_kernel_avx2;
#elif defined(CT_ARM64)
    usable[count++] = &ct_kernel_neon;
#endif
    usable[count++] = &ct_kernel_plain;
    return index < count ? usable[index] : NULL;
}
