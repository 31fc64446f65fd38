/* Finds a bucket's row in a pruned dictionary. A kernel includes it after picking its target. */
#ifndef CT_KEPT_BUCKETS_H
#define CT_KEPT_BUCKETS_H

/* Compilers know this idiom, and use one instruction where the target has it. */
static inline uint32_t bit_count(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* The number of kept buckets before `bucket`. */
static inline uint32_t place_of(const ct_kept_buckets *kept, uint32_t bucket) {
    uint64_t lower = kept->bits[bucket / 64] & (((uint64_t)1 << bucket % 64) - 1);
    return kept->before[bucket / 64] + bit_count(lower);
}

#endif
