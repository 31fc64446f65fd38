/* The character n-grams of a word, hashed into buckets exactly as fastText hashes them. */
#ifndef CT_NGRAMS_H
#define CT_NGRAMS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t shortest, longest; /* in characters of UTF-8 */
    uint32_t buckets;
} ct_ngrams;

/* `word` stands between < and >. Returns its number of n-grams, and writes their buckets to `out`
   unless that is NULL. */
size_t ct_ngram_buckets(const ct_ngrams *, const uint8_t *word, size_t size, uint32_t *out);

#endif
