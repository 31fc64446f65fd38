/* Random numbers, and tables for drawing in proportion to weights. */
#ifndef CT_DRAWS_H
#define CT_DRAWS_H

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood). */
static inline uint64_t draw(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

/* Maps the high half of `bits` to 0..count - 1. */
static inline uint32_t below(uint64_t bits, uint32_t count) {
    return (uint32_t)((bits >> 32) * count >> 32);
}

/* One cell of Walker's alias table: the cell's own word below `threshold`, else `alias`. */
typedef struct {
    uint32_t threshold, alias;
} ct_alias;

/* Vose's method. Under-full cells stack up from the front, and over-full ones from the back.
   `shares` has a mean of 1 and is used up. `stack` is scratch for word_count values. */
static inline void ct_build_alias(double *shares, uint32_t word_count, ct_alias *table,
                                  uint32_t *stack) {
    uint32_t under = 0, over = word_count;
    for (uint32_t word = 0; word < word_count; word++) {
        table[word] = (ct_alias){UINT32_MAX, word};
        stack[shares[word] < 1 ? under++ : --over] = word;
    }
    while (under > 0 && over < word_count) {
        uint32_t word = stack[--under], donor = stack[over];
        double share = shares[word] > 0 ? shares[word] : 0;
        table[word] = (ct_alias){(uint32_t)(share * UINT32_MAX), donor};
        shares[donor] -= 1 - share;
        if (shares[donor] < 1) stack[under++] = donor, over++;
    }
}

#endif
