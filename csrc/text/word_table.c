#include "word_table.h"

#include <stdlib.h>

enum { FIRST_SLOT_BITS = 12, REFILL_BATCH = 64 };

ct_slot ct_exact_key(const uint8_t *word, size_t length) {
    if (length <= CT_INLINE_BYTES) {
        uint8_t padded[16] = {0};
        memcpy(padded, word, length);
        return ct_key(padded, length, sizeof padded);
    }
    uint64_t hash = length;
    for (size_t at = 0; at + 8 < length; at += 8) hash = ct_mix(hash ^ load_eight(word + at));
    hash = ct_mix(hash ^ load_eight(word + length - 8));
    return (ct_slot){hash, CT_LONG_WORD | (uint32_t)length, 0};
}

static size_t length_of(const ct_word_table *table, size_t id) {
    return (size_t)(table->starts[id + 1] - table->starts[id] - 1);
}

/* Words go back in the order they came, so the common ones keep their first choice of slot. */
static void refill_slots(ct_word_table *table) {
    for (size_t first = 0; first < table->size; first += REFILL_BATCH) {
        ct_slot keys[REFILL_BATCH];
        size_t count = table->size - first < REFILL_BATCH ? table->size - first : REFILL_BATCH;
        for (size_t i = 0; i < count; i++) {
            size_t start = (size_t)table->starts[first + i];
            keys[i] = ct_key(table->spellings + start, length_of(table, first + i),
                             (size_t)table->starts[table->size] - start);
            keys[i].id = (uint32_t)(first + i);
            PREFETCH(ct_table_home(table, keys[i]));
        }
        for (size_t i = 0; i < count; i++) {
            const uint8_t *word = table->spellings + table->starts[first + i];
            ct_slot *home = ct_table_home(table, keys[i]);
            *ct_table_probe(table, home, keys[i], word, length_of(table, first + i)) = keys[i];
        }
    }
}

static bool resize(ct_word_table *table, unsigned slot_bits) {
    if (slot_bits + 5 > 8 * sizeof(size_t)) return false;
    table->slot_count = (size_t)1 << slot_bits;
    table->shift = 64 - slot_bits;
    table->capacity = table->slot_count / 8 * 5;

    /* The spellings say all that the old slots did, so the two sets of slots never coexist. */
    free(table->slots);
    table->slots = malloc(table->slot_count * sizeof *table->slots);
    int64_t *counts = realloc(table->counts, table->capacity * sizeof *counts);
    if (counts) table->counts = counts;
    uint64_t *starts = realloc(table->starts, (table->capacity + 1) * sizeof *starts);
    if (starts) table->starts = starts;
    if (!table->slots || !counts || !starts) return false;

    /* Not calloc: a fresh page that is read before it is written faults twice. */
    memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    refill_slots(table);
    return true;
}

bool ct_table_init(ct_word_table *table) {
    *table = (ct_word_table){0};
    if (!resize(table, FIRST_SLOT_BITS)) return false;
    table->starts[0] = 0;
    const uint8_t *word = (const uint8_t *)CT_LINE_END_WORD;
    size_t length = sizeof CT_LINE_END_WORD - 1;
    ct_slot key = ct_exact_key(word, length);
    return ct_table_add(table, ct_table_home(table, key), key, word, length) != CT_ABSENT;
}

void ct_table_free(ct_word_table *table) {
    free(table->slots);
    free(table->counts);
    free(table->starts);
    free(table->spellings);
    *table = (ct_word_table){0};
}

bool ct_table_reserve(ct_word_table *table, size_t more_words) {
    while (table->size + more_words > table->capacity)
        if (!resize(table, 64 - table->shift + 1)) return false;
    return true;
}

uint32_t ct_table_add(ct_word_table *table, ct_slot *empty, ct_slot key, const uint8_t *word,
                      size_t length) {
    if (table->size > CT_MAX_WORDS) return CT_ABSENT;
    size_t start = (size_t)table->starts[table->size];
    size_t end = start + length + 1;
    if (end > table->spellings_capacity) {
        uint8_t *grown = end > SIZE_MAX / 4 ? NULL : realloc(table->spellings, 2 * end);
        if (!grown) return CT_ABSENT;
        table->spellings = grown;
        table->spellings_capacity = 2 * end;
    }
    memcpy(table->spellings + start, word, length);
    table->spellings[end - 1] = 0;

    key.id = (uint32_t)table->size++;
    table->counts[key.id] = 0;
    table->starts[table->size] = end;
    *empty = key;
    return key.id;
}

uint32_t ct_table_find(const ct_word_table *table, const uint8_t *word, size_t length) {
    if (length > CT_MAX_WORD_BYTES) return CT_ABSENT;
    ct_slot key = ct_exact_key(word, length);
    const ct_slot *slot = ct_table_probe(table, ct_table_home(table, key), key, word, length);
    return slot->tail ? slot->id : CT_ABSENT;
}
