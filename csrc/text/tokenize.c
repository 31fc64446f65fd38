/* Text is taken a stretch at a time, in two passes. The first finds the words and prefetches their
 * slots, and the second looks them up, by which time the slots are in the cache. */
#include "tokenize.h"

enum { STRETCH_BYTES = 512, MASK_BYTES = 64, INTEGERS_AHEAD = 32 };

/* A stretch ends at most one word that began before it. Every other token takes one of its bytes. */
enum { MAX_STRETCH_TOKENS = STRETCH_BYTES + 1 };

typedef struct {
    ct_slot key;
    ct_slot *home;
    const uint8_t *word;
    size_t length;
} token;

/* Bit i is set if byte i is a space or a control character, and so may end a word. */
static inline uint64_t low_byte_mask(const uint8_t *bytes, size_t readable) {
    const uint64_t each = 0x0101010101010101u;
    uint8_t padded[MASK_BYTES];
    if (readable < MASK_BYTES) {
        memset(padded, 0xFF, sizeof padded);
        bytes = memcpy(padded, bytes, readable);
    }
    uint64_t mask = 0;
    for (unsigned at = 0; at < MASK_BYTES; at += 8) {
        uint64_t eight = load_eight(bytes + at);
        /* Adding 0x5F carries into a byte's top bit exactly when its low seven exceed 0x20. */
        uint64_t tops = ~(((eight & 0x7F * each) + 0x5F * each) | eight) & 0x80 * each;
        /* The product gathers the eight top bits into the highest byte. */
        mask |= (tops * 0x0002040810204081u >> 56) << at;
    }
    return mask;
}

static inline token token_of(const ct_word_table *table, const uint8_t *word, size_t length,
                             size_t readable) {
    ct_slot key = ct_key(word, length, readable);
    ct_slot *home = ct_table_home(table, key);
    PREFETCH(home);
    return (token){key, home, word, length};
}

static bool look_up(ct_word_table *table, const token *tokens, size_t count, uint32_t *ids) {
    for (size_t i = 0; i < count; i++) {
        const token *next = tokens + i;
        ct_slot *slot = ct_table_probe(table, next->home, next->key, next->word, next->length);
        if (!slot->tail &&
            ct_table_add(table, slot, next->key, next->word, next->length) == CT_ABSENT)
            return false;
        ids[i] = slot->id;
    }
    /* In a loop of their own these misses overlap, since no branch waits on them. */
    for (size_t i = 0; i < count; i++) table->counts[ids[i]]++;
    return true;
}

static ct_tokenized fault(ct_text_status status, size_t offset) {
    return (ct_tokenized){.status = status, .fault_offset = offset};
}

ct_tokenized ct_tokenize(ct_word_table *table, const uint8_t *text, size_t size,
                         bool nul_separates, uint32_t *ids) {
    const uint8_t separator = nul_separates ? 0 : ' ';
    ct_tokenized result = {.status = CT_TEXT_OK};
    token tokens[MAX_STRETCH_TOKENS];
    size_t start = 0; /* of the word being read */

    for (size_t stretch = 0; stretch < size; stretch += STRETCH_BYTES) {
        /* Growing moves the slots, so it must not happen between the two passes. */
        if (!ct_table_reserve(table, MAX_STRETCH_TOKENS)) return fault(CT_TEXT_NO_MEMORY, 0);
        const ct_word_table fixed = *table; /* a copy that writing tokens cannot alias */
        size_t count = 0;

        for (size_t base = stretch; base < size && base < stretch + STRETCH_BYTES;
             base += MASK_BYTES) {
            for (uint64_t mask = low_byte_mask(text + base, size - base); mask; mask &= mask - 1) {
                size_t end = base + lowest_set_bit(mask);
                uint8_t byte = text[end];
                bool ends_line = false;
                if (byte != separator) {
                    if (byte == 0) return fault(CT_TEXT_NUL, end);
                    if (byte == '\n' || byte == '\r')
                        ends_line = byte == '\r' || end == 0 || text[end - 1] != '\r';
                    else if (byte != '\t' || nul_separates)
                        continue; /* part of a word */
                }
                if (end - start > CT_MAX_WORD_BYTES) return fault(CT_TEXT_LONG_WORD, start);
                if (end > start)
                    tokens[count++] = token_of(&fixed, text + start, end - start, size - start);
                if (ends_line) {
                    tokens[count++] = token_of(&fixed, (const uint8_t *)CT_LINE_END_WORD,
                                               sizeof CT_LINE_END_WORD - 1, 0);
                    result.line_breaks++;
                }
                start = end + 1;
            }
        }
        if (!look_up(table, tokens, count, ids + result.id_count))
            return fault(CT_TEXT_NO_MEMORY, 0);
        result.id_count += count;
    }
    return size - start > CT_MAX_WORD_BYTES ? fault(CT_TEXT_LONG_WORD, start) : result;
}

bool ct_number_integers(ct_word_table *table, ct_shortcut *shortcuts, size_t shortcut_count,
                        const uint64_t *values, size_t count, uint32_t *ids) {
    token tokens[MAX_STRETCH_TOKENS];
    size_t places[MAX_STRETCH_TOKENS];
    uint32_t found[MAX_STRETCH_TOKENS];
    for (size_t at = 0; at < count;) {
        if (!ct_table_reserve(table, MAX_STRETCH_TOKENS)) return false;
        const ct_word_table fixed = *table;
        size_t waiting = 0;
        for (; at < count && waiting < MAX_STRETCH_TOKENS; at++) {
            if (at + INTEGERS_AHEAD < count && values[at + INTEGERS_AHEAD] < shortcut_count)
                PREFETCH(shortcuts + values[at + INTEGERS_AHEAD]);
            if (values[at] < shortcut_count && shortcuts[values[at]].id) {
                ct_shortcut *shortcut = shortcuts + values[at];
                ids[at] = shortcut->id;
                if (++shortcut->uses == 0) fixed.counts[shortcut->id] += (int64_t)1 << 32;
                continue;
            }
            places[waiting] = at;
            tokens[waiting++] = token_of(&fixed, (const uint8_t *)(values + at), sizeof *values,
                                         (count - at) * sizeof *values);
        }
        if (!look_up(table, tokens, waiting, found)) return false;
        for (size_t i = 0; i < waiting; i++) {
            ids[places[i]] = found[i];
            if (values[places[i]] < shortcut_count) shortcuts[values[places[i]]].id = found[i];
        }
    }
    return true;
}
