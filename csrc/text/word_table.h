/* Numbers distinct words in the order they arrive, and counts them. One thread at a time. */
#ifndef CT_TEXT_WORD_TABLE_H
#define CT_TEXT_WORD_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "bits.h"

#define CT_MAX_WORD_BYTES (1u << 20)
#define CT_MAX_WORDS 0x7FFFFFFFu
#define CT_ABSENT 0xFFFFFFFEu

/* Every table starts with this word as number 0, so that a literal one is a line end for free. */
#define CT_LINE_END_WORD "</s>"

/* Up to this length a word is its own key, and one cache line answers the look-up. */
#define CT_INLINE_BYTES 11u
#define CT_LONG_WORD 0xFF000000u

/* A short word: its bytes, with its length plus one in the top byte of `tail`.
 * A long word: its hash, and CT_LONG_WORD plus its length.
 * So `tail` is 0 only in an empty slot. */
typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t id;
} ct_slot;

typedef struct {
    ct_slot *slots; /* open addressing with linear probing */
    size_t slot_count;
    unsigned shift; /* takes a hash down to a slot's index */

    size_t size;
    size_t capacity; /* words that fit before the table must grow */
    int64_t *counts;
    uint64_t *starts; /* size + 1 offsets into `spellings` */

    uint8_t *spellings; /* every word, each followed by a NUL */
    size_t spellings_capacity;
} ct_word_table;

/* These return false, or CT_ABSENT, when memory or numbers run out.
 * The table is then good only for freeing. */
bool ct_table_init(ct_word_table *table);
bool ct_table_reserve(ct_word_table *table, size_t more_words);
uint32_t ct_table_add(ct_word_table *table, ct_slot *empty, ct_slot key, const uint8_t *word,
                      size_t length);

void ct_table_free(ct_word_table *table);

/* The word's number, or CT_ABSENT. */
uint32_t ct_table_find(const ct_word_table *table, const uint8_t *word, size_t length);

/* The key of any word, without reading past its end. */
ct_slot ct_exact_key(const uint8_t *word, size_t length);

/* The key of a word. `readable` bytes from its start may be read, which spares a copy. */
static inline ct_slot ct_key(const uint8_t *word, size_t length, size_t readable) {
    static const uint64_t head_masks[CT_INLINE_BYTES + 1] = {
        0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF,
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    static const uint32_t tail_masks[CT_INLINE_BYTES + 1] = {[9] = 0xFF, 0xFFFF, 0xFFFFFF};

    if (length > CT_INLINE_BYTES || readable < 16) return ct_exact_key(word, length);
    uint32_t tail = (uint32_t)load_eight(word + 8) & tail_masks[length];
    return (ct_slot){load_eight(word) & head_masks[length], tail | (uint32_t)(length + 1) << 24, 0};
}

static inline uint64_t ct_mix(uint64_t bits) {
    bits *= 0x9E3779B97F4A7C15u;
    return (bits ^ bits >> 32) * 0xD6E8FEB86659FD93u;
}

/* Where the search for a key starts. */
static inline ct_slot *ct_table_home(const ct_word_table *table, ct_slot key) {
    return table->slots + (ct_mix(key.head + key.tail * 0xA0761D6478BD642Fu) >> table->shift);
}

/* The slot that holds the word, or the empty one where it belongs. */
static inline ct_slot *ct_table_probe(const ct_word_table *table, ct_slot *slot, ct_slot key,
                                      const uint8_t *word, size_t length) {
    for (;;) {
        if (slot->head == key.head && slot->tail == key.tail &&
            (length <= CT_INLINE_BYTES ||
             memcmp(table->spellings + table->starts[slot->id], word, length) == 0))
            return slot;
        if (slot->tail == 0) return slot;
        if (++slot == table->slots + table->slot_count) slot = table->slots;
    }
}

#endif
