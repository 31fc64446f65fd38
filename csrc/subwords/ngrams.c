#include "ngrams.h"

static int continues_a_character(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* FNV-1a. fastText widens each byte as a signed one, and its published models depend on that. */
static uint32_t add_byte(uint32_t hash, uint8_t byte) {
    return (hash ^ (byte < 0x80 ? byte : byte | 0xFFFFFF00u)) * 16777619u;
}

size_t ct_ngram_buckets(const ct_ngrams *ngrams, const uint8_t *word, size_t size, uint32_t *out) {
    size_t count = 0;
    for (size_t start = 0; start < size; start++) {
        if (continues_a_character(word[start])) continue;
        uint32_t hash = 2166136261u;
        for (size_t end = start, length = 1; end < size && length <= ngrams->longest; length++) {
            do hash = add_byte(hash, word[end++]);
            while (end < size && continues_a_character(word[end]));
            int is_lone_bracket = length == 1 && (start == 0 || end == size);
            if (length < ngrams->shortest || is_lone_bracket) continue;
            if (out) out[count] = hash % ngrams->buckets;
            count++;
        }
    }
    return count;
}
