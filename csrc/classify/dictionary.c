#include <stdlib.h>

#include "classify.h"
#include "kept_buckets.h"

enum { WORDS_AT_ONCE = 32 };

/* For a word of which only `readable` bytes may be read. */
static uint64_t key_within(const uint8_t *word, size_t size, size_t readable) {
    if (size + 16 <= readable) return ct_word_key(word, size);
    size_t whole = ct_key_start_size(size);
    uint8_t rest[16] = {0};
    memcpy(rest, word + whole, size - whole);
    return ct_key_end(ct_key_start(word, size), rest, size - whole);
}

bool ct_dictionary_fill(ct_dictionary *dictionary, const uint8_t *spellings, size_t size,
                        size_t count) {
    if (!ct_index_init(&dictionary->index, count)) return false;
    dictionary->label_count = (uint32_t)count - dictionary->word_count;
    for (size_t first = 0, at = 0; first < count; first += WORDS_AT_ONCE) {
        size_t some = count - first < WORDS_AT_ONCE ? count - first : WORDS_AT_ONCE, place;
        uint64_t keys[WORDS_AT_ONCE];
        uint32_t hashes[WORDS_AT_ONCE];
        for (size_t i = 0; i < some; i++) {
            size_t length = strlen((const char *)spellings + at);
            keys[i] = key_within(spellings + at, length, size - at);
            PREFETCH(ct_index_home(dictionary->index, keys[i]));
            hashes[i] = ct_hash(spellings + at, length);
            at += length + 1;
        }
        /* Of two equal entries the later counts, as in fastText. */
        for (size_t i = 0; i < some; i++) {
            ct_index_line *line = ct_index_find(dictionary->index, keys[i], &place);
            if (line->keys[place] != keys[i]) place = ct_free_place(line);
            line->keys[place] = keys[i];
            line->numbers[place] = (uint32_t)(first + i), line->details[place] = hashes[i];
        }
    }
    return true;
}

bool ct_dictionary_prune(ct_dictionary *dictionary, const uint32_t *buckets, size_t count,
                         bool has_spare_row) {
    ct_kept_buckets *kept = &dictionary->kept;
    kept->spare_row = has_spare_row ? dictionary->word_count + (uint32_t)count : 0;
    size_t groups = dictionary->ngrams.buckets / 64 + 1;
    kept->bits = calloc(groups, sizeof *kept->bits);
    kept->before = calloc(groups, sizeof *kept->before);
    kept->rows = calloc(count + 1, sizeof *kept->rows);
    if (!kept->bits || !kept->before || !kept->rows) return false;
    for (size_t i = 0; i < count; i++)
        kept->bits[buckets[i] / 64] |= (uint64_t)1 << buckets[i] % 64;
    uint32_t before = 0;
    for (size_t group = 0; group < groups; group++)
        if (kept->bits[group]) { /* the others are never read, and so their pages stay unused */
            kept->before[group] = before;
            before += bit_count(kept->bits[group]);
        }
    for (size_t i = 0; i < count; i++)
        kept->rows[place_of(kept, buckets[i])] = dictionary->word_count + (uint32_t)i;
    return true;
}

void ct_dictionary_free(ct_dictionary *dictionary) {
    free(dictionary->index.memory);
    free(dictionary->kept.bits);
    free(dictionary->kept.before);
    free(dictionary->kept.rows);
}

uint32_t ct_dictionary_find(const ct_dictionary *dictionary, const uint8_t *word, size_t size) {
    uint64_t key = key_within(word, size, size);
    size_t place;
    const ct_index_line *line = ct_index_find(dictionary->index, key, &place);
    return line->keys[place] == key ? line->numbers[place] : CT_NO_ENTRY;
}
