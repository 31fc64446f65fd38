/* Finds two numbers for a word in one cache line, without a branch that is hard to foresee.

   A word is known by a hash of 64 bits alone. Comparing its spelling too would cost two more reads
   of memory, to catch one unknown word in 10^12 even among millions of known ones. */
#ifndef CT_WORD_INDEX_H
#define CT_WORD_INDEX_H

#include <stdbool.h>
#include <stddef.h>

#include "../text/bits.h"

enum { CT_LINE_WORDS = 4 };

/* Its places fill in order. An empty one has the key 0. */
typedef struct {
    uint64_t keys[CT_LINE_WORDS];
    uint32_t numbers[CT_LINE_WORDS], details[CT_LINE_WORDS];
} ct_index_line;

typedef struct {
    ct_index_line *lines;
    size_t line_count;
    void *memory;
} ct_word_index;

/* For up to `words` words. It returns false when memory runs out. */
bool ct_index_init(ct_word_index *, size_t words);

/* Zeros that start a cache line, on huge pages if the system has them. `memory` is what to free. */
void *ct_table_memory(size_t size, void **memory);

static inline uint64_t ct_stir(uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15u;
    return bits ^ bits >> 32;
}

/* Takes in eight bytes at a time, until at most 16 are left. */
static inline uint64_t ct_key_start(const uint8_t *word, size_t size) {
    uint64_t key = (size + 1) * 0xA0761D6478BD642Fu;
    for (size_t at = 0; at + 16 < size; at += 8)
        key = ct_stir(ct_stir(key ^ load_eight(word + at)));
    return key;
}

/* Reads 16 bytes, and takes in `size` of them. */
static inline uint64_t ct_key_end(uint64_t key, const uint8_t *rest, size_t size) {
    static const uint8_t masks[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                      255, 255, 255, 255, 255, 255, 255, 255};
    key = ct_stir(ct_stir(key ^ (load_eight(rest + 8) & load_eight(masks + 24 - size))));
    key = ct_stir(key ^ (load_eight(rest) & load_eight(masks + 16 - size)));
    return key * 0xD6E8FEB86659FD93u | 1;
}

/* The bytes that ct_key_start takes in. */
static inline size_t ct_key_start_size(size_t size) { return size > 16 ? (size - 9) / 8 * 8 : 0; }

/* The 16 bytes after the word may be read. */
static inline uint64_t ct_word_key(const uint8_t *word, size_t size) {
    if (size <= 16) return ct_key_end(ct_key_start(word, size), word, size);
    size_t taken = ct_key_start_size(size);
    return ct_key_end(ct_key_start(word, size), word + taken, size - taken);
}

/* Where the search for a key starts. */
static inline ct_index_line *ct_index_home(ct_word_index index, uint64_t key) {
    return index.lines + ((key >> 32) * index.line_count >> 32);
}

/* Returns the line that has the key, with its `place` there, or else the line where it belongs. */
static inline ct_index_line *ct_index_find(ct_word_index index, uint64_t key, size_t *place) {
    for (ct_index_line *line = ct_index_home(index, key);;) {
        const uint64_t *keys = line->keys;
        *place =
            (size_t)(keys[1] == key) + 2 * (size_t)(keys[2] == key) + 3 * (size_t)(keys[3] == key);
        /* Keys are odd. So this asks in one branch whether the line is full and lacks the key. */
        if (!(keys[CT_LINE_WORDS - 1] & (keys[*place] != key))) return line;
        if (++line == index.lines + index.line_count) line = index.lines;
    }
}

static inline size_t ct_free_place(const ct_index_line *line) {
    return (size_t)(line->keys[0] != 0) + (line->keys[1] != 0) + (line->keys[2] != 0);
}

#endif
