/* The few machine operations that compilers spell differently. */
#ifndef CT_TEXT_BITS_H
#define CT_TEXT_BITS_H

#include <stdint.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

static inline unsigned lowest_set_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
}

#if defined(_M_ARM64)
#define PREFETCH(address) __prefetch(address)
#else
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#endif

#else

static inline unsigned lowest_set_bit(uint64_t bits) { return (unsigned)__builtin_ctzll(bits); }

#define PREFETCH(address) __builtin_prefetch(address)

#endif

/* Eight bytes from any address, the first of them lowest. */
static inline uint64_t load_eight(const uint8_t *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    return value;
}

#endif
