#include "split_words.h"

enum {
    ALPHANUMERIC = CT_LETTER | CT_DIGIT,
    STARTS_WORD = ALPHANUMERIC | CT_KATAKANA | CT_ALONE,
    JOINS = CT_JOINS_LETTERS | CT_JOINS_DIGITS | CT_JOINS_ANY | CT_JOINS_HEBREW
};

/* The kind of the character at `*at`, which is then moved past it. */
static inline ct_kind read_kind(const ct_kind *kinds, const uint8_t *text, size_t size, size_t *at) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint8_t first = text[(*at)++];
    if (first < 0x80) return kinds[first];
    unsigned more = (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    if (!more || more > size - *at) return CT_LETTER;
    uint32_t code = first & (0x7Fu >> more);
    for (unsigned i = 0; i < more; i++) {
        if ((text[*at + i] & 0xC0) != 0x80) return CT_LETTER;
        code = code << 6 | (text[*at + i] & 0x3F);
    }
    *at += more;
    return code < least[more] || code >= CT_CODE_POINTS ? CT_LETTER : kinds[code];
}

/* Whether a word goes on from a character of kind `last`, over `joiner` or none, to `next`. */
static inline bool goes_on(ct_kind last, ct_kind joiner, ct_kind next) {
    if (!joiner) return (last & ALPHANUMERIC && next & ALPHANUMERIC) || last & next & CT_KATAKANA;
    if (joiner & CT_JOINS_ANY) return !((last | next) & CT_ALONE);
    return (joiner & CT_JOINS_LETTERS && last & next & CT_LETTER) ||
           (joiner & CT_JOINS_DIGITS && last & next & CT_DIGIT) ||
           (joiner & CT_JOINS_HEBREW && last & next & CT_HEBREW);
}

/* The end of the word whose first character, of kind `last`, ends at `end`. */
static inline size_t word_end(const ct_kind *kinds, const uint8_t *text, size_t size, size_t end,
                              ct_kind last) {
    ct_kind joiner = 0;
    for (size_t at = end; at < size;) {
        ct_kind kind = read_kind(kinds, text, size, &at);
        if (kind & STARTS_WORD) {
            if (!goes_on(last, joiner, kind)) break;
            last = kind, joiner = 0, end = at;
        } else if (kind & CT_EXTENDS) {
            if (!joiner || (joiner & CT_ENDS_HEBREW && last & CT_HEBREW)) end = at;
        } else if (kind & JOINS && (!joiner || joiner & kind & CT_JOINS_ANY)) {
            if (kind & CT_ENDS_HEBREW && last & CT_HEBREW) end = at;
            joiner = kind;
        } else {
            break;
        }
    }
    return end;
}

ct_tokenized ct_split_words(const ct_kind *kinds, const uint8_t *text, size_t size, uint8_t *words) {
    uint8_t *next = words;
    for (size_t at = 0; at < size;) {
        size_t start = at;
        ct_kind kind = read_kind(kinds, text, size, &at);
        uint8_t byte = text[start];
        if (kind & STARTS_WORD) {
            at = word_end(kinds, text, size, at, kind);
            if (at - start > CT_MAX_WORD_BYTES)
                return (ct_tokenized){.status = CT_TEXT_LONG_WORD, .fault_offset = start};
            /* A copy of a fixed length takes no branch, and most words are shorter. */
            if (at - start <= 16 && size - start >= 16)
                memcpy(next, text + start, 16);
            else
                memcpy(next, text + start, at - start);
            next += at - start;
            *next++ = 0;
        } else if (byte == '\r' || (byte == '\n' && (start == 0 || text[start - 1] != '\r'))) {
            *next++ = '\n';
        } else if (byte == 0) {
            return (ct_tokenized){.status = CT_TEXT_NUL, .fault_offset = start};
        }
    }
    return (ct_tokenized){.status = CT_TEXT_OK, .id_count = (size_t)(next - words)};
}
